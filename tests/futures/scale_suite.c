/* A million links and timers, ten thousand coroutines, and a hundred million tasks. */
#include <sys/resource.h>

#include "support.h"

enum {
    MILLION = 1000 * 1000
};

static void a_chain_of_a_million_ends_on_a_small_stack(void)
{
    check_long_chains(MILLION);
}

static int await_own_promise(void *promise, tl_value *value)
{
    return tl_await(promised(tl_current_runtime(), promise), value);
}

static void as_many_coroutines_as_the_limit_are_suspended_at_once(void)
{
    enum {
        COUNT = TL_DEFAULT_MAX_COROUTINES
    };
    _Static_assert(COUNT >= 10000, "the documentation promises ten thousand");
    static tl_promise *promises[COUNT];
    static tl_future *futures[COUNT];
    tl_runtime *runtime = start_runtime(2);
    for (int index = 0; index < COUNT; index++) {
        futures[index] = coroutine(runtime, await_own_promise, &promises[index]);
    }
    CHECK_EQUAL(tl_runtime_wait_idle(runtime, TL_FOREVER), TL_ESTUCK);
    CHECK_EQUAL(tl_coroutine_start(NULL, runtime, never_runs, NULL), TL_ELIMIT);
    for (int index = 0; index < COUNT; index++) {
        CHECK_OK(tl_promise_resolve(promises[index], (tl_value){.integer = index}));
        CHECK_EQUAL(wait_for_integer(futures[index]), index);
    }
    CHECK_EQUAL(wait_for_integer(coroutine(runtime, add_one, NULL)), 1);
    CHECK_OK(tl_runtime_destroy(runtime));
}

#ifdef TL_SIMULATED

/* All are pending at once; then half are cancelled, and half fire. */
static int set_timers(void *argument)
{
    static tl_future *delays[MILLION];
    intptr_t count = (intptr_t)argument;
    tl_random random = {1};
    for (intptr_t index = 0; index < count; index++) {
        int64_t delay_ns = 100 * TL_SECOND + tl_random_below(&random, TL_SECOND);
        delays[index] = delay(tl_current_runtime(), delay_ns);
    }
    sleep_for(TL_SECOND);
    for (intptr_t index = 0; index < count; index++) {
        CHECK_OK(index % 2 == 0 ? tl_future_cancel(delays[index]) : 0);
        tl_future_release(delays[index]);
    }
    return 0;
}

/* The waiter asks of each link whether it needs it. */
static int await_chain(void *argument)
{
    intptr_t count = (intptr_t)argument;
    tl_future *chain = async(tl_current_runtime(), add_one, NULL);
    for (intptr_t link = 1; link < count; link++) {
        chain = then(chain, add_one, NULL);
    }
    CHECK_EQUAL(wait_for_integer(chain), count);
    return 0;
}

static int64_t cost_of_each_ns(tl_function work, intptr_t count)
{
    tl_runtime *runtime = start_runtime(1);
    int64_t before_ns = tl_host_process_cpu_ns();
    CHECK_OK(tl_run(runtime, work, AS_POINTER(count)));
    CHECK_OK(tl_runtime_wait_idle(runtime, TL_FOREVER));
    int64_t cost_ns = tl_host_process_cpu_ns() - before_ns;
    CHECK_OK(tl_runtime_destroy(runtime));
    return cost_ns / count;
}

/* From a thousand to a million the logarithm doubles. The machine charges for each node touched. */
static void each_of_a_million_timers_or_continuations_costs_a_logarithm(void)
{
    CHECK_THAT(cost_of_each_ns(set_timers, MILLION), <=, 2 * cost_of_each_ns(set_timers, 1000));
    CHECK_THAT(cost_of_each_ns(await_chain, MILLION), <=, 2 * cost_of_each_ns(await_chain, 1000));
}

#else

/* Ten thousand tasks, with every kind of future among them. */
static int run_round(void *unused)
{
    (void)unused;
    tl_runtime *runtime = tl_current_runtime();
    tl_future *inputs[10];
    for (size_t index = 0; index < TL_LENGTH(inputs); index++) {
        tl_promise *promise = NULL;
        inputs[index] = index % 2 == 0 ? coroutine(runtime, add_one, NULL)
                                       : then(promised(runtime, &promise), add_one, NULL);
        for (int link = 1; link < 100; link++) {
            inputs[index] = then(inputs[index], add_one, NULL);
        }
        CHECK_OK(promise != NULL ? tl_promise_resolve(promise, (tl_value){0}) : 0);
    }
    tl_future *all = NULL;
    CHECK_OK(tl_when_all(&all, runtime, inputs, TL_LENGTH(inputs)));
    CHECK_OK(tl_with_timeout(&all, all, 1000 * TL_SECOND, NULL));
    tl_group group;
    tl_group_init(&group, runtime);
    for (int index = 0; index < 9000; index++) {
        CHECK_OK(tl_group_spawn(&group, return_argument, NULL));
    }
    CHECK_OK(tl_group_wait(&group));
    return tl_sync_wait(all, NULL);
}

static long peak_kibibytes_after(tl_runtime *runtime, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        CHECK_OK(tl_run(runtime, run_round, NULL));
    }
    struct rusage usage;
    CHECK_OK(getrusage(RUSAGE_SELF, &usage));
    return usage.ru_maxrss;
}

static void memory_stays_flat_over_a_hundred_million_tasks(void)
{
    tl_runtime *runtime = start_runtime(2);
    long early_kibibytes = peak_kibibytes_after(runtime, 100);
    CHECK_THAT(peak_kibibytes_after(runtime, 9900), <, early_kibibytes + 4096);
    CHECK_THAT(counters_of(runtime, TL_ALL_WORKERS).tasks, >=, 100 * MILLION);
    CHECK_OK(tl_runtime_destroy(runtime));
}

#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
#ifdef TL_SIMULATED
        ON_BOTH_HOSTS(each_of_a_million_timers_or_continuations_costs_a_logarithm),
#else
        /* First, while the process's peak is still low. */
        ON_BOTH_HOSTS(memory_stays_flat_over_a_hundred_million_tasks),
#endif
        ON_BOTH_HOSTS(a_chain_of_a_million_ends_on_a_small_stack),
        ON_BOTH_HOSTS(as_many_coroutines_as_the_limit_are_suspended_at_once),
    };
    return cmocka_run_group_tests_name("scale", tests, NULL, NULL);
}
