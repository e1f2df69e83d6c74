/* Batches and permits. */
#include "suites.h"

enum {
    WIDTH = 20,
    STAGES = 30
};

typedef struct stage {
    atomic_int *ended;
    int number;
} stage;

static int check_stage(void *argument)
{
    const stage *self = argument;
    CHECK_EQUAL(atomic_fetch_add(self->ended, 1) / WIDTH, self->number);
    return 0;
}

static tl_batch *batch_of(tl_runtime *runtime, size_t count, tl_function function, void *argument,
                          tl_batch *after)
{
    tl_item items[WIDTH];
    for (size_t index = 0; index < count; index++) {
        items[index] = (tl_item){function, argument};
    }
    tl_batch *batch = NULL;
    CHECK_OK(tl_batch_create(&batch, runtime, items, count, after));
    return batch;
}

/* Half of the chain is built before it starts, and the rest while it runs. */
static void a_chain_runs_batch_after_batch(void)
{
    tl_runtime *runtime = start_runtime(3);
    atomic_int ended = 0;
    stage stages[STAGES];
    tl_batch *first = batch_of(runtime, 0, NULL, NULL, NULL);
    tl_batch *last = first;
    for (int number = 0; number < STAGES; number++) {
        stages[number] = (stage){&ended, number};
        tl_batch *next = batch_of(runtime, WIDTH, check_stage, &stages[number], last);
        if (last != first) {
            tl_batch_release(last);
        }
        last = next;
        if (number == STAGES / 2) {
            CHECK_OK(tl_runtime_wait_idle(runtime, TL_FOREVER));
            CHECK_EQUAL(ended, 0);
            CHECK_OK(tl_batch_start(first));
        }
    }
    CHECK_OK(tl_batch_wait(last));
    CHECK_EQUAL(ended, STAGES * WIDTH);
    CHECK_OK(tl_batch_wait(first));
    tl_batch_release(first);
    tl_batch_release(last);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void a_batch_has_one_permit(void)
{
    tl_runtime *runtime = start_runtime(2);
    atomic_int ran = 0;
    tl_batch *first = batch_of(runtime, 2, count_up, &ran, NULL);
    CHECK_OK(tl_batch_start(first));
    CHECK_EQUAL(tl_batch_start(first), TL_EBUSY);
    CHECK_OK(tl_batch_wait(first));

    tl_batch *late = batch_of(runtime, 3, count_up, &ran, first);
    CHECK_EQUAL(tl_batch_start(late), TL_EBUSY);
    tl_batch *rival = NULL;
    CHECK_EQUAL(tl_batch_create(&rival, runtime, &(tl_item){count_up, &ran}, 1, first), TL_EBUSY);
    CHECK_OK(tl_batch_wait(late));
    tl_batch_release(first);
    tl_batch_release(late);
    CHECK_OK(tl_runtime_destroy(runtime));
    CHECK_EQUAL(ran, 5);
}

static tl_batch *long_chain_after(tl_runtime *runtime, tl_batch *first, size_t width,
                                  atomic_int *ran)
{
    tl_batch *last = batch_of(runtime, width, count_up, ran, first);
    for (int link = 0; link < 20000; link++) {
        tl_batch *next = batch_of(runtime, width, count_up, ran, last);
        tl_batch_release(last);
        last = next;
    }
    return last;
}

static void a_long_chain_ends_on_a_small_stack_whatever_its_head_does(void)
{
    tl_runtime *runtime = start_runtime_with((tl_options){.threads = 2, .stack_bytes = 256 << 10});
    atomic_int ran = 0;
    for (int result = 0; result <= 1; result++) {
        tl_batch *first = batch_of(runtime, 2, return_argument, AS_POINTER(result), NULL);
        tl_batch *last = long_chain_after(runtime, first, (size_t)result, &ran);
        CHECK_OK(tl_batch_start(first));
        CHECK_EQUAL(tl_batch_wait(last), result == 0 ? 0 : TL_ECANCELED);
        CHECK_EQUAL(tl_batch_wait(first), result);
        tl_batch_release(first);
        tl_batch_release(last);
    }
    tl_batch *unstarted = batch_of(runtime, 1, count_up, &ran, NULL);
    tl_batch *last = long_chain_after(runtime, unstarted, 1, &ran);
    tl_batch_release(unstarted);
    CHECK_EQUAL(tl_batch_wait(last), TL_ECANCELED);
    tl_batch_release(last);
    CHECK_OK(tl_runtime_destroy(runtime));
    CHECK_EQUAL(ran, 0);
}

static void a_batch_is_queued_at_once_and_spreads_over_the_workers(void)
{
    if (!queue_is(TL_WORK_CONSERVING)) {
        return;
    }
    tl_runtime *runtime = start_runtime(4);
    tl_batch *batch = batch_of(runtime, WIDTH, compute_for, AS_POINTER(TL_MILLISECOND), NULL);
    int64_t began_ns = tl_now_ns();
    CHECK_OK(tl_batch_start(batch));
    tl_counters counters = counters_of(runtime, TL_ALL_WORKERS);
    CHECK_EQUAL(counters.queue_depth, WIDTH);
    CHECK_THAT(counters.wakes, <=, 2);
    CHECK_OK(tl_batch_wait(batch));
    CHECK_EQUAL(tl_now_ns() - began_ns, WIDTH / 4 * TL_MILLISECOND);
    tl_batch_release(batch);
    CHECK_OK(tl_runtime_destroy(runtime));
}

int test_batch(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_HOSTS(a_chain_runs_batch_after_batch),
        ON_BOTH_HOSTS(a_batch_has_one_permit),
        ON_BOTH_HOSTS(a_long_chain_ends_on_a_small_stack_whatever_its_head_does),
        IN_VIRTUAL_TIME(a_batch_is_queued_at_once_and_spreads_over_the_workers, 4),
    };
    return cmocka_run_group_tests_name("batch", tests, NULL, NULL);
}
