/* The runs of posts, and the deeds that can be done to them. */
#include "posts.h"

enum {
    MOST_POSTS = 16
};

static struct {
    tl_post posts[MOST_POSTS];
    unsigned count;
    tl_ticket tickets[TL_STAGE_PROBES];
    unsigned held_keys;
    unsigned is_last_key_free;
    int key_data[TL_POST_KEYS];
} office;

void tl_posts_reset(void)
{
    office.count = 0;
    office.held_keys = 0;
    office.is_last_key_free = true;
}

void tl_posts_finish(void)
{
    for (const tl_post *post = office.posts; post < office.posts + office.count; post++) {
        tl_expect(post->ended >= post->requested, "a request never ends");
    }
}

/* ---- Runs ---- */

static void hold_keys(unsigned keys)
{
    office.held_keys = keys;
    office.is_last_key_free = (keys & TL_LAST_KEY) == 0;
}

static void use_keys(const tl_post *post)
{
    for (unsigned key = 0; key < TL_POST_KEYS; key++) {
        if ((post->keys & 1U << key) != 0) {
            tl_stage_write(&office.key_data[key]);
        }
    }
}

static void count_end(tl_post *post)
{
    tl_stage_read(&post->input);
    tl_expect(!post->is_gone, "a request is still there after its task was removed and awaited");
    tl_expect(post->ended++ < post->requested + post->ticks, "a request ends twice");
}

static void wait_for_itself(const tl_post *post)
{
    int error = tl_task_wait(tl_stage.runtime, post->id);
    tl_expect(error == TL_ECONTEXT || (error == TL_ESTALE && post->may_be_removed),
              "a run may wait for its own task");
}

static int run_ticket(void *argument)
{
    const tl_ticket *ticket = argument;
    tl_post *post = ticket->post;
    tl_expect((office.held_keys & post->keys) == 0, "two runs that exclude each other overlap");
    hold_keys(office.held_keys | post->keys);
    use_keys(post);
    if (post->dependency != NULL) {
        tl_expect(post->dependency->successes > 0, "a run starts before its dependency succeeds");
        tl_stage_read(&post->dependency->first_result);
    }
    int result = 0;
    if (ticket->probe != NULL) {
        result = tl_probe_run(ticket->probe);
    } else {
        tl_check_note(TL_NO_TASK, "a plain request or a tick runs", 0);
        tl_stage_progress();
        result = !post->always_succeeds && tl_by_chance(6) ? TL_PROBE_FAILURE : 0;
    }
    if (tl_by_chance(12)) {
        wait_for_itself(post);
    }
    if (result == 0 && post->successes++ == 0 && post->is_depended_on) {
        tl_stage_write(&post->first_result);
    }
    use_keys(post);
    hold_keys(office.held_keys & ~post->keys);
    count_end(post);
    return result;
}

static void cancel_ticket(void *argument)
{
    const tl_ticket *ticket = argument;
    if (ticket->probe != NULL) {
        if (ticket->probe->is_long) {
            tl_check_linger();
        }
        tl_probe_cancelled(ticket->probe);
    } else {
        tl_expect(ticket->post->may_be_removed || tl_stage.is_discarding,
                  "a request is cancelled, though nobody asked for that");
    }
    count_end(ticket->post);
}

/* ---- Registering and requesting ---- */

static tl_attributes choose_attributes(void)
{
    tl_attributes attributes = {.rules = TL_EVERY_RULE};
    if (tl_by_chance(3)) {
        attributes.priority = (int32_t)tl_check_choose(3);
        attributes.importance = attributes.priority;
        attributes.time_limit_ns = tl_check_choose(2) * TL_MICROSECOND;
    }
    return attributes;
}

tl_post *tl_post_new(unsigned keys)
{
    tl_expect(office.count < MOST_POSTS, "the scenario needs too many registered tasks");
    tl_post *post = &office.posts[office.count++];
    *post = (tl_post){.keys = keys, .plain.post = post};
    tl_stage_write(&post->input);
    uint64_t numbers[TL_POST_KEYS];
    tl_task_spec spec = {run_ticket, &post->plain, cancel_ticket, numbers, 0, choose_attributes()};
    for (unsigned key = 0; key < TL_POST_KEYS; key++) {
        numbers[spec.key_count] = key;
        spec.key_count += keys >> key & 1;
    }
    if (!tl_succeeds(tl_task_register(tl_stage.runtime, &spec, &post->id))) {
        return NULL;
    }
    return post;
}

bool tl_post_succeeds(const tl_post *post, int error)
{
    return (error != TL_ESTALE || !post->may_be_removed) && tl_succeeds(error);
}

tl_probe *tl_post_request(tl_post *post, tl_request **handle)
{
    tl_probe *probe = tl_probe_new(post->script, post);
    post->script = NULL;
    office.tickets[probe->number] = (tl_ticket){post, probe};
    tl_rank rank = {.priority = (int32_t)tl_check_choose(3)};
    tl_request_options options = {.argument = &office.tickets[probe->number]};
    options.rank = tl_by_chance(3) ? &rank : NULL;
    options.delay_ns = tl_by_chance(6) ? TL_MICROSECOND : 0;
    probe->result = !post->always_succeeds && tl_by_chance(6) ? TL_PROBE_FAILURE : 0;
    probe->has_callback = true;
    probe->may_be_skipped = post->may_be_removed;
    probe->is_gated =
        options.delay_ns > 0 || (post->keys != 0 && !post->has_last_key) || post->may_be_blocked;
    probe->needs = post->dependency != NULL ? &post->dependency->successes : NULL;
    probe->needs = post->has_last_key ? &office.is_last_key_free : probe->needs;
    post->requested++;
    int error = tl_task_request_with(tl_stage.runtime, post->id, &options, handle);
    if (tl_post_succeeds(post, error) && tl_probe_submitted(probe, 0)) {
        return probe;
    }
    post->requested--;
    probe->is_closed = true;
    return NULL;
}

void tl_post_await(tl_request *handle, tl_probe *probe)
{
    int result = tl_request_wait(handle);
    tl_probe_awaited(probe);
    tl_expect(result == (probe->has_ended ? probe->result : TL_ECANCELED),
              "a request's result is not how it ended");
    tl_request_release(handle);
}

/* ---- Deeds ---- */

void tl_deed_request_plainly(tl_post *post)
{
    post->requested++;
    if (!tl_post_succeeds(post, tl_task_request(tl_stage.runtime, post->id))) {
        post->requested--;
    }
    tl_stage_progress();
}

void tl_deed_request(tl_post *post)
{
    tl_post_request(post, NULL);
}

void tl_deed_use_handle(tl_post *post)
{
    tl_request *handle = NULL;
    tl_probe *probe = tl_post_request(post, &handle);
    if (probe == NULL) {
        return;
    }
    if (tl_by_chance(4)) {
        tl_check_linger();
    }
    if (tl_by_chance(2)) {
        int error = tl_request_set_priority(handle, 5);
        tl_expect(error == 0 || error == TL_EBUSY, "a request's priority cannot be changed");
    }
    if (tl_by_chance(2)) {
        probe->may_be_skipped = true;
        probe->must_be_skipped = tl_request_cancel(handle) == 0;
        tl_expect(!probe->must_be_skipped || !probe->has_started, "a cancelled request has run");
    }
    if ((post->may_never_run && !probe->must_be_skipped) || tl_by_chance(3)) {
        tl_request_release(handle);
    } else {
        tl_post_await(handle, probe);
    }
}

void tl_deed_wait(tl_post *post)
{
    tl_probe *probe = tl_post_request(post, NULL);
    if (probe != NULL && !post->may_never_run &&
        tl_post_succeeds(post, tl_task_wait(tl_stage.runtime, post->id))) {
        tl_probe_awaited(probe);
    }
}

void tl_deed_inspect(tl_post *post)
{
    tl_attributes attributes = choose_attributes();
    tl_history history;
    if (tl_by_chance(2)) {
        tl_post_succeeds(post, tl_task_set_attributes(tl_stage.runtime, post->id, &attributes));
    } else if (tl_by_chance(2)) {
        tl_post_succeeds(post, tl_task_attributes(tl_stage.runtime, post->id, &attributes));
    } else if (tl_post_succeeds(post, tl_task_history(tl_stage.runtime, post->id, &history))) {
        tl_expect(history.runs + history.cancelled <= post->ended,
                  "a task's history counts a request that has not ended");
    }
}

void tl_deed_remove(tl_post *post)
{
    bool waits = tl_by_chance(2);
    if (!post->may_be_removed) {
        return;
    }
    if (tl_post_succeeds(post, waits ? tl_task_remove_and_wait(tl_stage.runtime, post->id)
                                     : tl_task_remove(tl_stage.runtime, post->id))) {
        tl_expect(!post->was_removed, "a task is removed twice");
        post->was_removed = true;
        post->is_gone = waits;
        if (waits) {
            tl_stage_reclaim(&post->input, sizeof post->input);
        }
    }
}
