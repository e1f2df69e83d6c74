#include "support.h"

tl_value counted_value(atomic_int *releases)
{
    return (tl_value){.pointer = releases, .release = count_call};
}

int add_one(void *unused, tl_value *value)
{
    (void)unused;
    value->integer++;
    return 0;
}

int give_counted(void *releases, tl_value *value)
{
    *value = counted_value(releases);
    return 0;
}

int fail_step(void *unused, tl_value *value)
{
    (void)unused;
    (void)value;
    return FAILURE;
}

int never_runs(void *unused, tl_value *value)
{
    (void)unused;
    (void)value;
    check_failed(__FILE__, __LINE__, "a step ran that was to be skipped", 0, 0);
}

int compute_until_cancelled(void *started, tl_value *value)
{
    (void)value;
    gate_open(started);
    while (!tl_token_is_cancelled(tl_current_token())) {
        tl_host_compute(10 * TL_MICROSECOND);
    }
    return 0;
}

tl_future *async(tl_runtime *runtime, tl_step step, void *argument)
{
    tl_future *future = NULL;
    CHECK_OK(tl_async(&future, runtime, step, argument));
    return future;
}

tl_future *then(tl_future *input, tl_step step, void *argument)
{
    CHECK_OK(tl_then(&input, input, step, argument));
    return input;
}

tl_future *delay(tl_runtime *runtime, int64_t delay_ns)
{
    tl_future *future = NULL;
    CHECK_OK(tl_delay(&future, runtime, delay_ns));
    return future;
}

tl_future *promised(tl_runtime *runtime, tl_promise **promise)
{
    tl_future *future = NULL;
    CHECK_OK(tl_promise_create(promise, &future, runtime));
    return future;
}

tl_future *coroutine(tl_runtime *runtime, tl_step body, void *argument)
{
    tl_future *future = NULL;
    CHECK_OK(tl_coroutine_start(&future, runtime, body, argument));
    return future;
}

int64_t wait_for_integer(tl_future *future)
{
    tl_value value;
    CHECK_OK(tl_sync_wait(future, &value));
    return value.integer;
}

static tl_future *chain_after(tl_promise **head, int links, tl_step step)
{
    tl_future *chain = promised(tl_current_runtime(), head);
    for (int link = 0; link < links; link++) {
        chain = then(chain, step, NULL);
    }
    return chain;
}

/* The links that end without a turn in the queue. */
static tl_future *nest_after(tl_promise **head, int links)
{
    tl_runtime *runtime = tl_current_runtime();
    tl_future *nest = promised(runtime, head);
    for (int link = 0; link < links; link++) {
        CHECK_OK(link % 2 == 0 ? tl_when_all(&nest, runtime, &nest, 1)
                               : tl_when_any(&nest, runtime, &nest, 1, NULL));
    }
    return nest;
}

static void cancel_from_the_tail(tl_future *tail, tl_promise *head)
{
    CHECK_OK(tl_future_cancel(tail));
    CHECK(tl_token_is_cancelled(tl_promise_token(head)));
    CHECK_EQUAL(tl_sync_wait(tail, NULL), TL_ECANCELED);
    CHECK_OK(tl_promise_reject(head, FAILURE));
}

static int end_chains_in_every_way(void *argument)
{
    int links = (int)(intptr_t)argument;
    tl_promise *head = NULL;
    tl_future *tail = chain_after(&head, links, add_one);
    CHECK_OK(tl_promise_resolve(head, (tl_value){0}));
    CHECK_EQUAL(wait_for_integer(tail), links);

    tail = chain_after(&head, links, never_runs);
    CHECK_OK(tl_promise_reject(head, FAILURE));
    CHECK_EQUAL(tl_sync_wait(tail, NULL), FAILURE);

    tail = chain_after(&head, links, never_runs);
    cancel_from_the_tail(tail, head);

    atomic_int releases = 0;
    tail = nest_after(&head, links);
    CHECK_OK(tl_promise_resolve(head, counted_value(&releases)));
    CHECK_OK(tl_sync_wait(tail, NULL));
    CHECK_EQUAL(releases, 1);

    tail = nest_after(&head, links);
    cancel_from_the_tail(tail, head);
    return 0;
}

void check_long_chains(int links)
{
    tl_runtime *runtime = start_runtime_with((tl_options){.threads = 2, .stack_bytes = 128 << 10});
    CHECK_OK(tl_run(runtime, end_chains_in_every_way, AS_POINTER(links)));
    CHECK_OK(tl_runtime_destroy(runtime));
}
