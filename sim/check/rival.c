/* The rival waits for its cue, which comes after a random amount of the scenario's progress. */
#include "rival.h"

#include "stage.h"

static struct {
    tl_rival_part part;
    unsigned until_cue;
    _Atomic uint32_t cue; /* Relaxed, so that it orders nothing. */
} rival;

void tl_rival_reset(void)
{
    rival.until_cue = 0;
}

tl_rival_part tl_rival_choose(void)
{
    static const tl_rival_part parts[] = {
        TL_RIVAL_ABSENT,  TL_RIVAL_ABSENT,  TL_RIVAL_ABSENT,      TL_RIVAL_ABSENT,
        TL_RIVAL_RESIZES, TL_RIVAL_RESIZES, TL_RIVAL_DRAINS,      TL_RIVAL_DISCARDS,
        TL_RIVAL_WATCHES, TL_RIVAL_HOARDS,  TL_RIVAL_STOPS_TWICE,
    };
    return parts[tl_check_choose(TL_LENGTH(parts))];
}

static void give_cue(void)
{
    rival.until_cue = 0;
    tl_store(&rival.cue, true, TL_RELAXED);
    tl_host_futex_wake(&rival.cue, 1);
}

void tl_stage_progress(void)
{
    if (rival.until_cue > 0 && --rival.until_cue == 0) {
        give_cue();
    }
}

static void discard_runtime(void *argument)
{
    (void)argument;
    tl_stage_stop(true);
}

static void resize_runtime(void)
{
    for (unsigned left = 1 + tl_check_choose(3); left > 0; left--) {
        tl_succeeds(tl_runtime_resize(tl_stage.runtime, 1 + tl_check_choose(TL_STAGE_WORKERS)));
        if (tl_by_chance(4)) {
            tl_check_linger();
        }
    }
}

static void watch_runtime(void)
{
    tl_counters counters;
    tl_succeeds(tl_runtime_counters(tl_stage.runtime, TL_ALL_WORKERS, &counters));
    bool is_hurried = tl_by_chance(2);
    int result = tl_runtime_wait_idle(tl_stage.runtime, is_hurried ? 2000 : TL_FOREVER);
    tl_expect_idle(is_hurried && result == TL_ETIMEDOUT ? 0 : result);
}

static void play_rival(void *argument)
{
    (void)argument;
    while (!tl_load(&rival.cue, TL_RELAXED)) {
        tl_host_futex_wait(&rival.cue, false, TL_FOREVER);
    }
    if (rival.part == TL_RIVAL_RESIZES) {
        resize_runtime();
    } else if (rival.part == TL_RIVAL_WATCHES) {
        watch_runtime();
    } else if (rival.part == TL_RIVAL_STOPS_TWICE) {
        tl_host_thread *second = tl_stage_thread("rival", discard_runtime, NULL);
        tl_stage_stop(false);
        tl_host_thread_join(second);
    } else {
        tl_stage_stop(rival.part == TL_RIVAL_DISCARDS);
    }
}

void tl_rival_play_beside(tl_rival_part part, void (*play)(void))
{
    if (part == TL_RIVAL_ABSENT || part == TL_RIVAL_HOARDS) {
        play();
        return;
    }
    rival.part = part;
    rival.until_cue = tl_check_choose(8);
    tl_atomic_init(&rival.cue, rival.until_cue == 0);
    tl_host_thread *thread = tl_stage_thread("rival", play_rival, NULL);
    play();
    if (rival.until_cue > 0) {
        give_cue();
    }
    tl_host_thread_join(thread);
}
