/* The pool: its options, its size, its wake-ups and its counters. */
#include "suites.h"

static int create_with(tl_options options)
{
    tl_runtime *runtime = NULL;
    int error = tl_runtime_create(&runtime, &options);
    CHECK_EQUAL(runtime == NULL, error != 0);
    CHECK_OK(tl_runtime_destroy(runtime));
    return error;
}

static void wrong_options_are_refused(void)
{
    CHECK_EQUAL(create_with((tl_options){.threads = 3, .max_threads = 2}), TL_EINVAL);
    CHECK_EQUAL(create_with((tl_options){.threads = 1, .min_threads = 2}), TL_EINVAL);
    CHECK_EQUAL(create_with((tl_options){.threads = TL_MAX_THREADS + 1}), TL_EINVAL);
    CHECK_EQUAL(create_with((tl_options){.settings = "idle.nonsense=1"}), TL_ESETTING);
    CHECK_EQUAL(create_with((tl_options){.settings = "idle.spin_percent=-1"}), TL_ESETTING);
    CHECK_EQUAL(create_with((tl_options){.settings = "idle.spin_percent=5x"}), TL_ESETTING);
    CHECK_OK(create_with((tl_options){.settings = "idle.spin_percent=5, priority.step_ns=1"}));
}

static void the_default_size_is_the_cpus_within_the_limits(void)
{
    tl_runtime *runtime = start_runtime(0);
    CHECK_EQUAL(tl_runtime_threads(runtime), tl_host_cpu_count());
    CHECK_OK(tl_runtime_destroy(runtime));
    runtime = start_runtime_with((tl_options){.max_threads = 1});
    CHECK_EQUAL(tl_runtime_threads(runtime), 1);
    CHECK_OK(tl_runtime_destroy(runtime));
}

/* Each task arrives at another stage of the workers' way to sleep. A lost wake-up hangs the test.
 */
static void no_wake_up_is_lost(void)
{
    tl_runtime *runtime =
        start_runtime_with((tl_options){.threads = 2, .settings = "idle.spin_percent=5"});
    for (int round = 0; round < 1000; round++) {
        tl_group group;
        tl_group_init(&group, runtime);
        CHECK_OK(tl_group_spawn(&group, return_argument, NULL));
        tl_host_compute((int64_t)round * 25);
        CHECK_OK(tl_group_spawn(&group, return_argument, NULL));
        CHECK_OK(tl_group_wait(&group));
    }
    CHECK_OK(tl_runtime_destroy(runtime));
}

typedef struct crowd {
    atomic_int running;
    atomic_int most_running;
    atomic_int ended;
} crowd;

static int join_crowd(void *argument)
{
    crowd *self = argument;
    int running = atomic_fetch_add(&self->running, 1) + 1;
    int most = self->most_running;
    while (running > most && !atomic_compare_exchange_weak(&self->most_running, &most, running)) {
    }
    tl_host_compute(10 * TL_MICROSECOND);
    atomic_fetch_sub(&self->running, 1);
    return count_up(&self->ended);
}

static int fork_into_crowd(void *argument)
{
    tl_child child;
    CHECK_OK(tl_fork(&child, join_crowd, argument));
    join_crowd(argument);
    return tl_join(&child);
}

static void resizing_while_tasks_run_loses_none(void)
{
    tl_runtime *runtime = start_runtime_with((tl_options){.threads = 2, .max_threads = 6});
    crowd tasks = {0};
    tl_random random = {7};
    for (int round = 0; round < 100; round++) {
        for (int index = 0; index < 10; index++) {
            CHECK_OK(tl_spawn(runtime, fork_into_crowd, &tasks));
        }
        unsigned threads = 1 + tl_random_below(&random, 6);
        CHECK_OK(tl_runtime_resize(runtime, threads));
        CHECK_EQUAL(tl_runtime_threads(runtime), threads);
        tl_host_compute(30 * TL_MICROSECOND);
    }
    CHECK_EQUAL(tl_runtime_resize(runtime, 7), TL_EINVAL);
    CHECK_EQUAL(tl_runtime_resize(runtime, 0), TL_EINVAL);
    CHECK_OK(tl_runtime_destroy(runtime));
    CHECK_EQUAL(tasks.ended, 2000);
}

static void as_many_tasks_run_at_once_as_the_pool_has_workers(void)
{
    static const unsigned sizes[] = {2, 5, 1, 3};
    tl_runtime *runtime = start_runtime_with((tl_options){.threads = 2, .max_threads = 5});
    crowd tasks = {0};
    for (size_t step = 0; step < TL_LENGTH(sizes); step++) {
        CHECK_OK(tl_runtime_resize(runtime, sizes[step]));
        for (int index = 0; index < 300; index++) {
            CHECK_OK(tl_spawn(runtime, fork_into_crowd, &tasks));
        }
        tl_host_compute(100 * TL_MICROSECOND);
        tasks.most_running = 0;
        tl_host_compute(900 * TL_MICROSECOND);
        CHECK_EQUAL(tasks.most_running, sizes[step]);
    }
    tl_size_change changes[8];
    CHECK_EQUAL(tl_runtime_size_history(runtime, changes, 8), TL_LENGTH(sizes));
    for (size_t step = 0; step < TL_LENGTH(sizes); step++) {
        CHECK_EQUAL(changes[step].threads, sizes[step]);
        CHECK_EQUAL(changes[step].time_ns, step * TL_MILLISECOND);
    }
    CHECK(tl_runtime_mean_threads(runtime) == 2.75);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void the_counters_add_up(void)
{
    tl_runtime *runtime = start_runtime(2);
    int64_t began_ns = tl_now_ns();
    for (int index = 0; index < 9; index++) {
        CHECK_OK(tl_spawn(runtime, compute_for, AS_POINTER(TL_MILLISECOND)));
    }
    CHECK_EQUAL(counters_of(runtime, TL_ALL_WORKERS).queue_depth, 9);
    tl_host_sleep_until(began_ns + 20 * TL_MILLISECOND);

    tl_counters all = counters_of(runtime, TL_ALL_WORKERS);
    tl_counters each[2];
    each[0] = counters_of(runtime, 0);
    each[1] = counters_of(runtime, 1);
    CHECK_EQUAL(tl_runtime_counters(runtime, 2, &each[1]), TL_EINVAL);
    CHECK_EQUAL(each[0].tasks + each[1].tasks, 9);
    CHECK_EQUAL(each[0].busy_ns, each[0].tasks * TL_MILLISECOND);
    CHECK_EQUAL(all.busy_ns, 9 * TL_MILLISECOND);
    CHECK_EQUAL(all.sleep_ns, 31 * TL_MILLISECOND);
    CHECK_EQUAL(all.wakes, 2);
    CHECK_EQUAL(all.sleeps, 2);
    CHECK_EQUAL(all.queue_depth, 0);
    CHECK_OK(tl_runtime_destroy(runtime));
}

int test_pool(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_HOSTS(wrong_options_are_refused),
        ON_BOTH_HOSTS(the_default_size_is_the_cpus_within_the_limits),
        ON_BOTH_HOSTS(no_wake_up_is_lost),
        ON_BOTH_HOSTS(resizing_while_tasks_run_loses_none),
        IN_VIRTUAL_TIME(as_many_tasks_run_at_once_as_the_pool_has_workers, 8),
        IN_VIRTUAL_TIME(the_counters_add_up, 2),
    };
    return cmocka_run_group_tests_name("pool", tests, NULL, NULL);
}
