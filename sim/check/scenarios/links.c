/* Scenarios of registered tasks that depend on each other, or on the ticks of a period. */
#include "cast.h"

/* ---- links ---- */

/* Hires a dependency, its dependant and a bystander. */
static bool hire_with_dependency(int64_t max_age_ns)
{
    tl_stage_may_get_stuck();
    if (!tl_cast_hire(TL_CAST_SIZE - 1, 1)) {
        return false;
    }
    tl_cast[2] = tl_cast[0];
    tl_cast[0] = tl_post_new(2);
    if (tl_cast[0] == NULL || !tl_succeeds(tl_task_depend(tl_stage.runtime, tl_cast[1]->id,
                                                          tl_cast[0]->id, max_age_ns))) {
        return false;
    }
    tl_cast[0]->is_depended_on = true;
    tl_cast[0]->may_be_removed = tl_by_chance(3);
    tl_cast[1]->dependency = tl_cast[0];
    tl_cast[1]->may_never_run = true;
    tl_cast[2]->may_be_blocked = true;
    tl_cast[2]->may_never_run = true;
    return true;
}

static void accompany(tl_post *post)
{
    const tl_post *other = tl_cast_another(post);
    tl_expect_linked(post, other, tl_task_accompany(tl_stage.runtime, post->id, other->id, 1));
}

static void depend(tl_post *post)
{
    int error = tl_task_depend(tl_stage.runtime, post->id, tl_cast[post == tl_cast[0]]->id, 0);
    if (post == tl_cast[0]) {
        tl_expect(error != 0, "a cycle of dependencies is accepted");
    } else {
        tl_expect_linked(post, tl_cast[0], error);
    }
}

/* The dependency succeeds, that grows too old to count, and at last the limit may be lifted. */
static void outlive_success(void)
{
    int64_t max_age_ns = 5 * TL_MICROSECOND;
    tl_request *handle = NULL;
    tl_probe *probe =
        hire_with_dependency(max_age_ns) ? tl_post_request(tl_cast[0], &handle) : NULL;
    if (probe == NULL) {
        return;
    }
    tl_post_await(handle, probe);
    tl_host_sleep_until(tl_host_deadline_ns(max_age_ns + 1));
    unsigned successes = tl_cast[0]->successes;
    tl_cast[0]->successes = 0;
    tl_cast[1]->may_be_blocked = true;
    probe = tl_post_request(tl_cast[1], &handle);
    if (probe == NULL) {
        return;
    }
    if (tl_by_chance(2)) {
        tl_check_linger();
    }
    if (successes > 0 && tl_by_chance(2)) {
        tl_cast[0]->successes = successes;
        depend(tl_cast[1]);
        tl_post_await(handle, probe);
    } else {
        tl_request_release(handle);
        tl_deed_request(tl_cast[0]);
    }
}

static void play_links(void)
{
    static const tl_deed deeds[] = {
        tl_deed_request_plainly, tl_deed_request, tl_deed_use_handle, tl_deed_use_handle,
        tl_deed_remove,          accompany,       tl_deed_inspect,    depend,
    };
    if (tl_by_chance(6)) {
        outlive_success();
        return;
    }
    if (!hire_with_dependency(0)) {
        return;
    }
    if (tl_by_chance(3)) {
        accompany(tl_cast[0]);
    }
    tl_cast[0]->always_succeeds = tl_by_chance(2);
    tl_request *handle = NULL;
    tl_probe *dependant = tl_post_request(tl_cast[1], &handle);
    if (tl_by_chance(2)) {
        tl_deed_request(tl_cast[1]);
    }
    bool is_met = tl_by_chance(2) && tl_post_request(tl_cast[0], NULL) != NULL &&
                  tl_cast[0]->always_succeeds && !tl_cast[0]->may_be_removed;
    tl_cast_act(TL_CAST_SIZE, deeds, TL_LENGTH(deeds), 3);
    if (dependant != NULL && is_met) {
        tl_post_await(handle, dependant);
    } else {
        tl_request_release(handle);
    }
}

const tl_scenario tl_links_scenario = {
    .name = "links",
    .summary = "Requests wait for a dependency, or for ever, while links come and go",
    .play = play_links,
    .finish = tl_posts_finish,
    .weight = 4,
};

/* ---- unlinking ---- */

static void link_somehow(tl_post *post)
{
    if (tl_by_chance(2)) {
        tl_expect_linked(post, tl_cast[0],
                         tl_task_accompany(tl_stage.runtime, tl_cast[0]->id, tl_cast[1]->id, 1));
    } else {
        tl_expect_linked(post, tl_cast[0],
                         tl_task_depend(tl_stage.runtime, tl_cast[1]->id, tl_cast[0]->id, 0));
    }
}

static void play_unlinking(void)
{
    static const tl_deed deeds[] = {link_somehow, tl_deed_remove};
    if (tl_cast_hire(2, 0)) {
        tl_cast[0]->may_be_removed = true;
        tl_cast[1]->may_be_removed = true;
        tl_cast_act(2, deeds, TL_LENGTH(deeds), 2);
        tl_deed_request(tl_cast[0]);
    }
}

const tl_scenario tl_unlinking_scenario = {
    .name = "unlinking",
    .summary = "Two tasks are linked while either is removed",
    .play = play_unlinking,
    .finish = tl_posts_finish,
    .weight = 1,
};

/* ---- periods ---- */

static bool set_period(tl_post *post)
{
    tl_period period = {.period_ns = 1500, .ticks = 1 + tl_check_choose(3)};
    int64_t delay_ns = tl_by_chance(2) ? 3 * TL_MICROSECOND : TL_SECOND;
    period.first_ns = tl_by_chance(3) ? 0 : tl_now_ns() + delay_ns;
    period.catch_up = tl_by_chance(2);
    post->ticks += (unsigned)period.ticks;
    return tl_post_succeeds(post, tl_task_set_period(tl_stage.runtime, post->id, &period));
}

static void restart_period(tl_post *post)
{
    set_period(post);
}

static void stop_period(tl_post *post)
{
    tl_post_succeeds(post, tl_task_set_period(tl_stage.runtime, post->id, NULL));
}

static void pass_time(tl_post *post)
{
    (void)post;
    tl_check_pass_time();
}

/* It waits as long as a request may yet get its tick, and must be told when none will come. */
static void watch(void *argument)
{
    (void)argument;
    tl_expect_idle(tl_runtime_wait_idle(tl_stage.runtime, TL_FOREVER));
}

static void play_periods(void)
{
    static const tl_deed deeds[] = {restart_period, stop_period,     tl_deed_remove,
                                    pass_time,      tl_deed_inspect, tl_deed_request};
    if (!hire_with_dependency(0)) {
        return;
    }
    tl_cast[0]->always_succeeds = tl_by_chance(2); /* Before any tick can draw its result. */
    if (!set_period(tl_cast[0])) {
        return;
    }
    tl_request *handle = NULL;
    tl_probe *dependant = tl_post_request(tl_cast[1], &handle);
    if (tl_stage.options.queue_limit != 0) {
        tl_deed_request(tl_cast[1]); /* The queue is then too full for a tick. */
    }
    if (dependant != NULL && tl_cast[0]->always_succeeds && !tl_stage.is_scarce &&
        tl_stage.options.queue_limit == 0 && tl_by_chance(2)) {
        tl_post_await(handle, dependant); /* Only a tick can end this. */
    } else {
        tl_request_release(handle);
    }
    tl_host_thread *watcher = tl_by_chance(2) ? tl_stage_thread("client", watch, NULL) : NULL;
    if (tl_by_chance(4)) {
        tl_check_linger();
        stop_period(tl_cast[0]);
    } else if (!tl_by_chance(3)) {
        tl_cast_act(1, deeds, TL_LENGTH(deeds), 2);
    }
    if (watcher != NULL) {
        tl_host_thread_join(watcher);
    }
}

const tl_scenario tl_periods_scenario = {
    .name = "periods",
    .summary = "A period ticks for a dependant, and is replaced, stopped or removed",
    .play = play_periods,
    .finish = tl_posts_finish,
    .limits_queue = true,
    .weight = 3,
};
