/* What the runtime must do under every idling strategy, and what sets each one apart. */
#include <string.h>

#include <tasklab/slot/idle.h>

#include "tests/support/hosted.h"

static int run_nested(void *depth)
{
    intptr_t left = (intptr_t)depth;
    return left == 0 ? 0 : tl_run(tl_current_runtime(), run_nested, AS_POINTER(left - 1));
}

static void work_is_found_and_the_pool_comes_to_rest(void)
{
    tl_runtime *runtime = start_runtime_with((tl_options){.threads = 2, .max_threads = 3});
    atomic_int ran = 0;
    for (int round = 1; round <= 30; round++) {
        CHECK_OK(tl_run(runtime, run_nested, AS_POINTER(3)));
        CHECK_OK(tl_runtime_resize(runtime, 1 + (unsigned)round % 3));
        CHECK_OK(tl_spawn(runtime, count_up, &ran));
        CHECK_OK(tl_runtime_wait_idle(runtime, TL_FOREVER));
        CHECK_EQUAL(ran, round);
    }
    CHECK_OK(tl_runtime_destroy(runtime));
}

#ifdef TL_SIMULATED

static bool idling_is(const char *name)
{
    return strcmp(tl_idle_strategy.name, name) == 0;
}

/* The counters after a hundred empty tasks, `gap_ns` apart. */
static tl_counters trickle(int64_t gap_ns)
{
    tl_runtime *runtime = start_runtime(1);
    for (int index = 0; index < 100; index++) {
        CHECK_OK(tl_spawn(runtime, return_argument, NULL));
        tl_host_compute(gap_ns);
    }
    tl_counters counters = counters_of(runtime, 0);
    CHECK_OK(tl_runtime_destroy(runtime));
    return counters;
}

static void gaps_are_bridged_as_the_strategy_says(void)
{
    int64_t wake_ns = tl_host_wake_cost_ns();
    if (wake_ns == 0) {
        return;
    }
    tl_counters brief = trickle(2 * wake_ns);
    tl_counters rare = trickle(2 * TL_MILLISECOND);
    CHECK_EQUAL(brief.sleeps, idling_is("block") ? 100 : 0);
    CHECK_EQUAL(rare.sleeps, idling_is("spin") ? 0 : 100);
    if (!idling_is("spin")) {
        CHECK_THAT(rare.search_ns, <, 100 * wake_ns / 2);
    }
}

static int sleep_a_second(void *unused)
{
    (void)unused;
    sleep_for(TL_SECOND);
    return 0;
}

static int wait_for_sleeper(void *unused)
{
    tl_child child;
    CHECK_OK(tl_fork(&child, sleep_a_second, unused));
    tl_host_compute(100 * TL_MICROSECOND);
    return tl_join(&child);
}

static void one_sleeping_task_keeps_nobody_busy(void)
{
    tl_runtime *runtime = start_runtime(4);
    CHECK_OK(tl_run(runtime, wait_for_sleeper, NULL));
    CHECK_EQUAL(tl_host_process_cpu_ns() > TL_MILLISECOND, idling_is("spin"));
    CHECK_OK(tl_runtime_destroy(runtime));
}

#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_HOSTS(work_is_found_and_the_pool_comes_to_rest),
#ifdef TL_SIMULATED
        ON_BOTH_HOSTS(gaps_are_bridged_as_the_strategy_says),
        ON_BOTH_HOSTS(one_sleeping_task_keeps_nobody_busy),
#endif
    };
    return cmocka_run_group_tests_name("idle", tests, NULL, NULL);
}
