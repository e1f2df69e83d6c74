/* Scenarios of registered tasks by themselves: the registry, and their requests. */
#include "cast.h"

/* ---- registry ---- */

static void replace(tl_post *post)
{
    (void)post;
    unsigned keys = tl_check_choose(2);
    tl_post *old = tl_post_new(keys);
    if (old == NULL) {
        return;
    }
    old->may_be_removed = true;
    if (tl_by_chance(3)) {
        tl_deed_request_plainly(old);
    }
    tl_deed_remove(old);
    tl_post_new(keys);
    tl_history history;
    tl_expect(tl_task_history(tl_stage.runtime, old->id, &history) == TL_ESTALE,
              "the id of a task that was removed names another");
}

static void play_registry(void)
{
    static const tl_deed deeds[] = {replace, tl_deed_remove, tl_deed_inspect,
                                    tl_deed_request_plainly};
    if (tl_cast_hire(1, 1)) {
        tl_cast_act(1, deeds, TL_LENGTH(deeds), 3);
    }
}

const tl_scenario tl_registry_scenario = {
    .name = "registry",
    .summary = "Tasks are registered, read and removed, and stale ids are tried",
    .play = play_registry,
    .finish = tl_posts_finish,
    .weight = 2,
};

/* ---- requests ---- */

static void play_requests(void)
{
    static const tl_deed deeds[] = {
        tl_deed_request_plainly, tl_deed_request, tl_deed_use_handle,
        tl_deed_use_handle,      tl_deed_wait,    tl_deed_inspect,
        tl_deed_remove,
    };
    unsigned count = 1 + tl_check_choose(2);
    if (tl_cast_hire(count, 0)) {
        tl_cast_act(count, deeds, TL_LENGTH(deeds), 3);
    }
}

const tl_scenario tl_requests_scenario = {
    .name = "requests",
    .summary = "Requests are delayed, raised, cancelled and awaited, and their task is removed",
    .play = play_requests,
    .finish = tl_posts_finish,
    .weight = 3,
    .limits_queue = true,
};

/* ---- repeats ---- */

static void play_repeats(void)
{
    static const tl_deed deeds[] = {tl_deed_request_plainly, tl_deed_wait, tl_deed_wait,
                                    tl_deed_inspect, tl_deed_remove};
    if (!tl_cast_hire(1, 1)) {
        return;
    }
    tl_deed_request_plainly(tl_cast[0]);
    tl_deed_request_plainly(tl_cast[0]);
    tl_succeeds(tl_task_wait(tl_stage.runtime, tl_cast[0]->id));
    tl_cast_act(1, deeds, TL_LENGTH(deeds), 2);
}

const tl_scenario tl_repeats_scenario = {
    .name = "repeats",
    .summary = "A task that has proved short ends without its lock, while it is awaited or removed",
    .play = play_repeats,
    .finish = tl_posts_finish,
    .weight = 2,
};
