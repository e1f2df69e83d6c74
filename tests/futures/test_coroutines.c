/* Coroutines. */
#include "support.h"

static int count_by_awaiting(void *unused, tl_value *value)
{
    (void)unused;
    for (int turn = 0; turn < 50; turn++) {
        tl_value one;
        CHECK_OK(tl_await(async(tl_current_runtime(), add_one, NULL), &one));
        value->integer += one.integer;
        CHECK_OK(tl_yield());
    }
    CHECK_EQUAL(tl_await(coroutine(tl_current_runtime(), fail_step, NULL), NULL), FAILURE);
    return 0;
}

static void coroutines_await_values_and_errors(void)
{
    tl_runtime *runtime = start_runtime(3);
    tl_future *futures[8];
    for (size_t index = 0; index < TL_LENGTH(futures); index++) {
        futures[index] = coroutine(runtime, count_by_awaiting, NULL);
    }
    for (size_t index = 0; index < TL_LENGTH(futures); index++) {
        CHECK_EQUAL(wait_for_integer(futures[index]), 50);
    }
    CHECK_OK(tl_runtime_destroy(runtime));
}

static int sleep_twice(void *ended, tl_value *value)
{
    (void)value;
    CHECK_OK(tl_sleep(TL_MILLISECOND));
    CHECK_OK(tl_sleep(2 * TL_MILLISECOND));
    return count_up(ended);
}

static void detached_sleepers_hold_no_worker_and_no_thread(void)
{
    tl_runtime *runtime = start_runtime(1);
    int64_t began_ns = tl_now_ns();
    atomic_int ended = 0;
    for (int index = 0; index < 100; index++) {
        CHECK_OK(tl_coroutine_start(NULL, runtime, sleep_twice, &ended));
    }
    CHECK_OK(tl_runtime_drain(runtime, TL_FOREVER));
    CHECK_EQUAL(ended, 100);
    CHECK_EQUAL(tl_now_ns(), began_ns + 3 * TL_MILLISECOND);
    CHECK_EQUAL(counters_of(runtime, TL_ALL_WORKERS).lends, 0);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static int count_prompt_yields(void *unused, tl_value *value)
{
    (void)unused;
    for (int round = 0; round < 100; round++) {
        atomic_int runs = 0;
        CHECK_OK(tl_spawn(tl_current_runtime(), count_up, &runs));
        CHECK_OK(tl_yield());
        value->integer += runs;
        while (runs == 0) {
            CHECK_OK(tl_yield());
        }
    }
    return 0;
}

/* Not every time, since a queue may keep its order only roughly. */
static void a_yield_lets_a_waiting_task_go_first(void)
{
    tl_runtime *runtime = start_runtime(1);
    CHECK_THAT(wait_for_integer(coroutine(runtime, count_prompt_yields, NULL)), >, 50);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static int fork_and_suspend(void *unused, tl_value *value)
{
    (void)unused;
    (void)value;
    for (int round = 0; round < 20; round++) {
        tl_child child;
        CHECK_OK(tl_fork(&child, return_argument, AS_POINTER(round)));
        if (round % 2 == 0) {
            CHECK_OK(tl_yield());
        }
        CHECK_EQUAL(tl_run(tl_current_runtime(), return_argument, AS_POINTER(7)), 7);
        CHECK_EQUAL(wait_for_integer(async(tl_current_runtime(), add_one, NULL)), 1);
        CHECK_EQUAL(tl_join(&child), round);
    }
    return 0;
}

static void a_coroutine_can_fork_and_use_the_blocking_waits(void)
{
    for (unsigned threads = 1; threads <= 3; threads++) {
        tl_runtime *runtime = start_runtime(threads);
        tl_future *other = coroutine(runtime, fork_and_suspend, NULL);
        CHECK_OK(tl_sync_wait(coroutine(runtime, fork_and_suspend, NULL), NULL));
        CHECK_OK(tl_sync_wait(other, NULL));
        CHECK_OK(tl_runtime_destroy(runtime));
    }
}

static int try_to_suspend(void *unused, tl_value *value)
{
    (void)unused;
    CHECK_EQUAL(tl_yield(), TL_ECONTEXT);
    CHECK_EQUAL(tl_sleep(1), TL_ECONTEXT);
    CHECK_EQUAL(tl_await(NULL, value), TL_ECONTEXT);
    CHECK_EQUAL(tl_move_to(tl_current_runtime()), TL_ECONTEXT);
    CHECK_EQUAL(tl_generator_yield(*value), TL_ECONTEXT);
    return 0;
}

static int wait_for_a_task_that_tries(void *unused, tl_value *value)
{
    (void)unused;
    CHECK_EQUAL(tl_generator_yield(*value), TL_ECONTEXT);
    return tl_sync_wait(async(tl_current_runtime(), try_to_suspend, NULL), NULL);
}

static void only_a_coroutine_can_suspend(void)
{
    tl_runtime *runtime = start_runtime(1);
    CHECK_OK(try_to_suspend(NULL, &(tl_value){0}));
    CHECK_OK(tl_sync_wait(coroutine(runtime, wait_for_a_task_that_tries, NULL), NULL));
    CHECK_OK(tl_runtime_destroy(runtime));
}

static int commute(void *other, tl_value *value)
{
    tl_runtime *home = tl_current_runtime();
    for (int round = 0; round < 10; round++) {
        tl_runtime *next = round % 2 == 0 ? other : home;
        tl_future *left_behind = async(tl_current_runtime(), add_one, NULL);
        CHECK_OK(tl_move_to(next));
        CHECK(tl_current_runtime() == next);
        CHECK_EQUAL(tl_await(left_behind, NULL), TL_EINVAL);
        CHECK_OK(tl_await(async(next, add_one, NULL), value));
    }
    return tl_move_to(other);
}

static void a_coroutine_moves_between_runtimes_and_its_home_waits_for_it(void)
{
    tl_runtime *home = start_runtime(2);
    tl_runtime *other = start_runtime(2);
    tl_future *future = then(coroutine(home, commute, other), add_one, NULL);
    CHECK_OK(tl_runtime_drain(home, TL_FOREVER));
    CHECK(tl_future_is_ready(future));
    CHECK_EQUAL(wait_for_integer(future), 2);

    CHECK_OK(tl_runtime_destroy(home));
    CHECK_OK(tl_runtime_destroy(other));
}

typedef struct sleeper {
    tl_runtime *bed;
    gate has_arrived;
} sleeper;

static int sleep_for_long(void *argument, tl_value *value)
{
    sleeper *self = argument;
    int error = tl_move_to(self->bed);
    gate_open(&self->has_arrived);
    if (error != 0) {
        return error;
    }
    value->integer = tl_sleep(1000 * TL_SECOND);
    CHECK_EQUAL(tl_sleep(1), TL_ECANCELED);
    CHECK_EQUAL(tl_yield(), TL_ECANCELED);
    return 0;
}

static tl_future *start_sleeper(tl_runtime *home, sleeper *self)
{
    gate_init(&self->has_arrived);
    tl_future *future = coroutine(home, sleep_for_long, self);
    gate_pass(&self->has_arrived);
    return future;
}

static void a_cancelled_or_discarded_coroutine_is_resumed_to_clean_up(void)
{
    for (int is_away = 0; is_away <= 1; is_away++) {
        tl_runtime *home = start_runtime(1);
        tl_runtime *other = start_runtime(1);
        sleeper self = {.bed = is_away ? other : home};
        tl_future *future = start_sleeper(home, &self);
        CHECK_OK(tl_future_cancel(future));
        CHECK_EQUAL(wait_for_integer(future), TL_ECANCELED);

        future = start_sleeper(home, &self);
        CHECK_OK(tl_runtime_discard(home));
        CHECK_EQUAL(wait_for_integer(future), TL_ECANCELED);

        self.bed = home;
        CHECK_EQUAL(tl_sync_wait(start_sleeper(other, &self), NULL), TL_ESHUTDOWN);
        CHECK_OK(tl_runtime_destroy(other));
        CHECK_OK(tl_runtime_destroy(home));
    }
}

static int await_argument(void *future, tl_value *value)
{
    return tl_await(future, value);
}

static int locate_stack(void *unused, tl_value *value)
{
    (void)unused;
    value->pointer = __builtin_frame_address(0);
    return 0;
}

static void stacks_are_limited_and_used_again(void)
{
    tl_runtime *runtime = start_runtime_with((tl_options){.threads = 2, .max_coroutines = 2});
    tl_promise *promise = NULL;
    tl_future *inner = coroutine(runtime, await_argument, promised(runtime, &promise));
    tl_future *outer = coroutine(runtime, await_argument, inner);
    tl_generator *generator = NULL;
    CHECK_EQUAL(tl_coroutine_start(NULL, runtime, never_runs, NULL), TL_ELIMIT);
    CHECK_EQUAL(tl_generator_create(&generator, runtime, return_argument, NULL), TL_ELIMIT);
    CHECK_OK(tl_promise_resolve(promise, (tl_value){.integer = 3}));
    CHECK_EQUAL(wait_for_integer(outer), 3);

    int64_t first = wait_for_integer(coroutine(runtime, locate_stack, NULL));
    CHECK_EQUAL(wait_for_integer(coroutine(runtime, locate_stack, NULL)), first);
    CHECK_OK(tl_runtime_destroy(runtime));
}

int test_coroutines(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_HOSTS(coroutines_await_values_and_errors),
        IN_VIRTUAL_TIME(detached_sleepers_hold_no_worker_and_no_thread, 1),
        ON_BOTH_HOSTS(a_yield_lets_a_waiting_task_go_first),
        ON_BOTH_HOSTS(a_coroutine_can_fork_and_use_the_blocking_waits),
        ON_BOTH_HOSTS(only_a_coroutine_can_suspend),
        ON_BOTH_HOSTS(a_coroutine_moves_between_runtimes_and_its_home_waits_for_it),
        ON_BOTH_HOSTS(a_cancelled_or_discarded_coroutine_is_resumed_to_clean_up),
        ON_BOTH_HOSTS(stacks_are_limited_and_used_again),
    };
    return cmocka_run_group_tests_name("coroutines", tests, NULL, NULL);
}
