/* Scenarios of registered tasks that exclude each other. */
#include <tasklab/slot/queue.h>

#include "cast.h"

/* ---- keys ---- */

static void exclude(tl_post *post)
{
    const tl_post *other = tl_cast_another(post);
    tl_expect_linked(post, other, tl_task_exclude(tl_stage.runtime, post->id, other->id));
}

/* A run that holds a key asks for more of its kind, and must not be let wait for them. */
static void request_and_wait_in_vain(tl_probe *probe)
{
    tl_request *handle = NULL;
    if (tl_post_request(probe->context, &handle) != NULL) {
        int result = tl_request_wait(handle);
        tl_expect(result == TL_ECONTEXT || result == TL_ECANCELED,
                  "a run may wait for a request that needs its key");
        tl_request_release(handle);
    }
}

static void nest(tl_post *post)
{
    if ((post->keys & ~TL_PAIR_KEY) != 0 && !post->may_be_removed) {
        post->script = request_and_wait_in_vain;
    }
    tl_deed_request(post);
}

static void play_keys(void)
{
    static const tl_deed deeds[] = {
        tl_deed_request_plainly, tl_deed_request,    tl_deed_request, tl_deed_request, nest,
        tl_deed_use_handle,      tl_deed_use_handle, exclude,         tl_deed_remove,
    };
    if (!tl_cast_hire(TL_CAST_SIZE, 3)) {
        return;
    }
    if (tl_by_chance(3) &&
        tl_succeeds(tl_task_exclude(tl_stage.runtime, tl_cast[0]->id, tl_cast[1]->id))) {
        tl_cast[0]->keys |= TL_PAIR_KEY;
        tl_cast[1]->keys |= TL_PAIR_KEY;
    }
    for (unsigned index = 0; index < TL_CAST_SIZE; index++) {
        tl_cast[index]->may_be_blocked = true;
    }
    tl_cast_act(TL_CAST_SIZE, deeds, TL_LENGTH(deeds), 4);
}

const tl_scenario tl_keys_scenario = {
    .name = "keys",
    .summary = "Requests that share keys, or exclude each other, park, fail and are cancelled",
    .play = play_keys,
    .finish = tl_posts_finish,
    .weight = 4,
};

/* ---- contention ---- */

/* It holds the second key and waits for the first, which one who insists on both may be keeping. */
static void wait_for_other_key(tl_probe *probe)
{
    (void)probe;
    tl_request *handle = NULL;
    if (tl_by_chance(2)) {
        tl_check_linger();
    }
    tl_probe *awaited = tl_post_request(tl_cast[0], &handle);
    if (awaited != NULL) {
        tl_post_await(handle, awaited);
    }
}

static void request_one_that_waits(tl_post *post)
{
    (void)post;
    tl_cast[1]->script = wait_for_other_key;
    tl_deed_request(tl_cast[1]);
}

static void play_contention(void)
{
    static const tl_deed deeds[] = {tl_deed_request, tl_deed_request, tl_deed_use_handle,
                                    request_one_that_waits};
    tl_posts_reset();
    for (unsigned index = 0; index < TL_CAST_SIZE; index++) {
        tl_cast[index] = tl_post_new(index + 1);
    }
    tl_cast[1]->has_last_key = true;
    tl_stage.has_long_tasks = true;
    tl_deed_request(tl_cast[tl_check_choose(2)]);
    tl_deed_request(tl_cast[2]);
    tl_cast_act(TL_CAST_SIZE, deeds, TL_LENGTH(deeds), 3);
}

const tl_scenario tl_contention_scenario = {
    .name = "contention",
    .summary = "Long runs fight over two keys, and wait for each other while they hold one",
    .play = play_contention,
    .finish = tl_posts_finish,
    .weight = 5,
    .has_no_rival = true,
};

/* ---- gridlock ---- */

static void await_lull(void)
{
    for (unsigned lulls = tl_stage.lulls; tl_stage.lulls == lulls;) {
        tl_check_linger();
    }
}

static void hold_key_until_cancellation(tl_probe *holder)
{
    const tl_probe *parked = tl_post_request(holder->context, NULL);
    while (parked != NULL && !parked->was_cancelled) {
        tl_check_note(holder->number, "still has its key", 0);
        tl_check_linger();
    }
}

static void play_gridlock(void)
{
    tl_posts_reset();
    tl_post *post = tl_post_new(1);
    if ((tl_queue_strategy.properties & TL_WORK_CONSERVING) == 0) {
        return; /* The parked request may belong to the holder's worker. */
    }
    post->script = hold_key_until_cancellation;
    tl_post_request(post, NULL);
    while (post->requested < 2) {
        tl_check_linger();
    }
    if (tl_by_chance(2)) {
        await_lull();
        tl_check_pass_time(); /* It may have a delay. */
        await_lull();
    }
    tl_stage_stop(true);
}

const tl_scenario tl_gridlock_scenario = {
    .name = "gridlock",
    .summary = "A discard cancels a parked request, for which the holder of its key waits",
    .play = play_gridlock,
    .finish = tl_posts_finish,
    .weight = 1,
    .has_no_rival = true,
};
