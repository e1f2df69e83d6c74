/* Under the defaults, a request costs O(log n) however many wait, and leaves nothing behind. The
 * cost is counted in simulated time, and the memory on real threads. */
#include <malloc.h>

#include "support.h"

#ifdef TL_SIMULATED

enum hindrance {
    BUSY_WORKER,
    BUSY_KEY,
    UNMET_DEPENDENCY,
    DELAY
};

/* The CPU time that the workers and the submitter need for each of `count` waiting requests. */
static int64_t cost_of_one_ns(enum hindrance hindrance, int count)
{
    tl_runtime *runtime = start_runtime(hindrance == BUSY_WORKER ? 1 : 2);
    plug stopper;
    plug_init(&stopper);
    tl_task_id blocker = register_with_key(runtime, hold_worker, &stopper, 1);
    tl_task_id task = register_with_key(runtime, return_argument, NULL, hindrance == BUSY_KEY);
    CHECK_OK(hindrance == UNMET_DEPENDENCY ? tl_task_depend(runtime, task, blocker, 0) : 0);
    request_times(runtime, blocker, 1);
    gate_pass(&stopper.started);

    int64_t began_ns = tl_host_process_cpu_ns() + tl_host_thread_cpu_ns();
    tl_random random = {1};
    for (int index = 0; index < count; index++) {
        tl_rank rank = {.priority = (int32_t)tl_random_below(&random, 1000000)};
        int64_t delay_ns = hindrance == DELAY ? 10 * TL_SECOND + rank.priority : 0;
        request_options(runtime, task, (tl_request_options){.rank = &rank, .delay_ns = delay_ns});
    }
    sleep_for(5 * TL_SECOND);
    CHECK_EQUAL(history_of(runtime, task).runs, 0);
    gate_open(&stopper.release);
    settle(runtime);
    int64_t spent_ns = tl_host_process_cpu_ns() + tl_host_thread_cpu_ns() - began_ns;
    CHECK_EQUAL(history_of(runtime, task).runs, count);
    CHECK_OK(tl_runtime_destroy(runtime));
    return spent_ns / count;
}

/* A thousand times as many doubles the logarithm. A square root would give thirty times the cost.
 */
static void a_million_waiting_requests_cost_little_more_each(void)
{
    if (tl_host_wake_cost_ns() == 0) {
        return;
    }
    for (enum hindrance hindrance = BUSY_WORKER; hindrance <= DELAY; hindrance++) {
        int64_t few_ns = cost_of_one_ns(hindrance, 1000);
        CHECK_THAT(cost_of_one_ns(hindrance, 1000000), <, 3 * few_ns);
    }
}

#else

static size_t bytes_in_use(void)
{
    struct mallinfo2 usage = mallinfo2();
    return usage.uordblks + usage.hblkhd;
}

/* Ten thousand requests of every kind, for tasks that then go. */
static void play_round(tl_runtime *runtime, tl_task_id lasting, uint64_t key)
{
    tl_task_id plain = register_with_key(runtime, return_argument, NULL, key);
    tl_task_id linked = register_function(runtime, return_argument, NULL);
    CHECK_OK(tl_task_depend(runtime, linked, lasting, 0));
    CHECK_OK(tl_task_exclude(runtime, linked, lasting));
    CHECK_OK(tl_task_set_period(runtime, linked, &(tl_period){.period_ns = MS}));
    request_times(runtime, linked, 8);
    request_times(runtime, lasting, 1);
    tl_request_release(
        request_handle(runtime, linked, (tl_request_options){.delay_ns = TL_SECOND}));
    request_times(runtime, plain, 9990);
    CHECK_OK(tl_task_wait(runtime, plain));
    CHECK_OK(tl_task_remove(runtime, plain));
    CHECK_OK(tl_task_remove_and_wait(runtime, linked));
}

static void memory_stays_flat_over_a_hundred_million_requests(void)
{
    tl_runtime *runtime = start_runtime(1);
    tl_task_id lasting = register_function(runtime, return_argument, NULL);
    size_t early_bytes = 0;
    for (uint64_t round = 0; round < 10000; round++) {
        play_round(runtime, lasting, round);
        early_bytes = round == 500 ? bytes_in_use() : early_bytes;
    }
    /* The cache of free records and the deques may still have grown. */
    CHECK_THAT(bytes_in_use(), <, early_bytes + 1500000);
    CHECK_OK(tl_runtime_destroy(runtime));
}

#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
#ifdef TL_SIMULATED
        ON_BOTH_HOSTS(a_million_waiting_requests_cost_little_more_each),
#else
        ON_BOTH_HOSTS(memory_stays_flat_over_a_hundred_million_requests),
#endif
    };
    return cmocka_run_group_tests_name("many requests", tests, NULL, NULL);
}
