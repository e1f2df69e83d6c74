/* Tasks with values, continuations, promises and delays, and what a cancellation or a stop does. */
#include "support.h"

static int append_digit(void *digit, tl_value *value)
{
    CHECK(tl_current_runtime() != NULL);
    value->integer = 10 * value->integer + (intptr_t)digit;
    return 0;
}

static void a_value_passes_through_the_steps_in_order(void)
{
    tl_runtime *runtime = start_runtime(3);
    tl_future *chain = async(runtime, append_digit, AS_POINTER(1));
    chain = then(chain, append_digit, AS_POINTER(2));
    CHECK_OK(tl_runtime_wait_idle(runtime, TL_FOREVER));
    CHECK(tl_future_is_ready(chain));
    CHECK_EQUAL(wait_for_integer(then(chain, append_digit, AS_POINTER(3))), 123);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static int error_as_value(void *unused, int error, tl_value *value)
{
    (void)unused;
    CHECK(value->pointer == NULL && value->release == NULL);
    value->integer = error;
    return 0;
}

static void an_error_skips_the_steps_until_a_handler(void)
{
    tl_runtime *runtime = start_runtime(2);
    atomic_int releases = 0;
    tl_future *chain = then(async(runtime, give_counted, &releases), fail_step, NULL);
    chain = then(chain, never_runs, NULL);
    CHECK_OK(tl_finally(&chain, chain, error_as_value, NULL));
    CHECK_EQUAL(wait_for_integer(then(chain, add_one, NULL)), FAILURE + 1);
    CHECK_EQUAL(releases, 1);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void a_value_is_released_once_unless_it_is_taken(void)
{
    tl_runtime *runtime = start_runtime(2);
    atomic_int releases = 0;
    tl_value taken;
    CHECK_OK(tl_sync_wait(async(runtime, give_counted, &releases), &taken));
    CHECK_OK(tl_sync_wait(async(runtime, give_counted, &releases), NULL));
    tl_future_release(async(runtime, give_counted, &releases));
    tl_future *survivor = async(runtime, give_counted, &releases);
    CHECK_OK(tl_runtime_destroy(runtime));
    CHECK_EQUAL(releases, 2);
    tl_future_release(survivor);
    CHECK_EQUAL(releases, 3);
    tl_value_release(&taken);
    tl_value_release(&taken);
    CHECK_EQUAL(releases, 4);
}

static void a_long_chain_ends_on_a_small_stack_whatever_its_head_does(void)
{
    check_long_chains(10000);
}

static void a_refused_call_leaves_its_input_with_the_caller(void)
{
    tl_runtime *runtime = start_runtime_with((tl_options){.threads = 1, .queue_limit = 1});
    plug stopper;
    plug_worker(runtime, &stopper);
    tl_future *input = async(runtime, add_one, NULL);
    tl_future *result = NULL;
    CHECK_EQUAL(tl_async(&result, runtime, never_runs, NULL), TL_EFULL);
    CHECK_EQUAL(tl_coroutine_start(&result, runtime, never_runs, NULL), TL_EFULL);
    CHECK_EQUAL(tl_then(&result, input, NULL, NULL), TL_EINVAL);
    CHECK_EQUAL(tl_delay(&result, runtime, -1), TL_EINVAL);
    CHECK_EQUAL(tl_when_any(&result, runtime, &input, 0, NULL), TL_EINVAL);
    CHECK_EQUAL(tl_when_all(&result, runtime, &input, TL_INPUT_LIMIT + 1), TL_ELIMIT);
    tl_runtime *other = start_runtime(1);
    CHECK_EQUAL(tl_when_all(&result, other, &input, 1), TL_EINVAL);
    CHECK_OK(tl_runtime_destroy(other));
    gate_open(&stopper.release);

    CHECK_OK(tl_runtime_drain(runtime, TL_FOREVER));
    tl_promise *promise = NULL;
    CHECK_EQUAL(tl_then(&result, input, never_runs, NULL), TL_ESHUTDOWN);
    CHECK_EQUAL(tl_when_all(&result, runtime, &input, 1), TL_ESHUTDOWN);
    CHECK_EQUAL(tl_with_timeout(&result, input, TL_SECOND, NULL), TL_ESHUTDOWN);
    CHECK_EQUAL(tl_delay(&result, runtime, 0), TL_ESHUTDOWN);
    CHECK_EQUAL(tl_promise_create(&promise, &result, runtime), TL_ESHUTDOWN);
    CHECK_EQUAL(tl_coroutine_start(&result, runtime, never_runs, NULL), TL_ESHUTDOWN);
    CHECK(result == NULL);
    CHECK_EQUAL(wait_for_integer(input), 1);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void resolve_with_seven(void *promise)
{
    CHECK_OK(tl_promise_resolve(promise, (tl_value){.integer = 7}));
}

/* The resolver may still be inside its call when the runtime goes. */
static void any_thread_resolves_a_promise_and_the_waiter_may_destroy_all_at_once(void)
{
    for (int round = 0; round < 30; round++) {
        tl_runtime *runtime = start_runtime(1);
        tl_promise *promise = NULL;
        tl_future *future = then(promised(runtime, &promise), add_one, NULL);
        CHECK(!tl_future_is_ready(future));
        tl_host_thread *thread = start_thread(resolve_with_seven, promise, false);
        CHECK_EQUAL(wait_for_integer(future), 8);
        CHECK_OK(tl_runtime_destroy(runtime));
        tl_host_thread_join(thread);
    }
}

static void a_drain_reports_an_open_promise_which_outlives_the_runtime(void)
{
    tl_runtime *runtime = start_runtime(1);
    tl_promise *promise = NULL;
    atomic_int notices = 0;
    tl_future *future = promised(runtime, &promise);
    CHECK_OK(tl_future_on_cancel(future, count_call, &notices));
    CHECK_OK(tl_finally(&future, future, error_as_value, NULL));
    CHECK_EQUAL(tl_promise_reject(promise, 0), TL_EINVAL);
    CHECK_EQUAL(tl_runtime_wait_idle(runtime, TL_FOREVER), TL_ESTUCK);
    CHECK_EQUAL(tl_runtime_drain(runtime, TL_FOREVER), TL_ESTUCK);
    CHECK_EQUAL(notices, 1);
    CHECK_EQUAL(wait_for_integer(future), TL_ECANCELED);
    CHECK_OK(tl_runtime_destroy(runtime));

    atomic_int releases = 0;
    CHECK(tl_token_is_cancelled(tl_promise_token(promise)));
    CHECK_OK(tl_promise_resolve(promise, counted_value(&releases)));
    CHECK_EQUAL(releases, 1);
}

static int read_clock(void *unused, tl_value *value)
{
    (void)unused;
    value->integer = tl_now_ns();
    return 0;
}

static void delays_end_on_time_and_hold_no_worker(void)
{
    tl_runtime *runtime = start_runtime(1);
    int64_t began_ns = tl_now_ns();
    tl_future *late = then(delay(runtime, TL_SECOND), read_clock, NULL);
    tl_host_compute(TL_MILLISECOND);
    tl_future *soon = then(delay(runtime, 5 * TL_MILLISECOND), read_clock, NULL);
    CHECK_EQUAL(wait_for_integer(async(runtime, read_clock, NULL)), began_ns + TL_MILLISECOND);
    CHECK_EQUAL(wait_for_integer(soon), began_ns + 6 * TL_MILLISECOND);
    CHECK_OK(tl_runtime_drain(runtime, TL_FOREVER));
    CHECK_EQUAL(wait_for_integer(late), began_ns + TL_SECOND);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void a_cancellation_reaches_back_to_what_is_awaited(void)
{
    tl_runtime *runtime = start_runtime(1);
    gate started;
    gate_init(&started);
    atomic_int notices = 0;
    tl_future *inputs[] = {async(runtime, compute_until_cancelled, &started), NULL, NULL};
    gate_pass(&started);
    inputs[1] = async(runtime, never_runs, NULL);
    inputs[2] = delay(runtime, 1000 * TL_SECOND);
    CHECK_OK(tl_future_on_cancel(inputs[2], count_call, &notices));
    CHECK_EQUAL(tl_future_on_cancel(inputs[2], count_call, &notices), TL_EBUSY);
    tl_future *all = NULL;
    CHECK_OK(tl_when_all_done(&all, runtime, inputs, TL_LENGTH(inputs)));
    all = then(all, never_runs, NULL);
    CHECK_OK(tl_future_cancel(all));
    CHECK_OK(tl_future_cancel(all));
    CHECK_EQUAL(tl_sync_wait(all, NULL), TL_ECANCELED);
    CHECK_EQUAL(notices, 1);
    CHECK(tl_current_token() == NULL && !tl_token_is_cancelled(NULL));
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void a_result_that_is_there_survives_a_cancellation(void)
{
    tl_runtime *runtime = start_runtime(1);
    tl_future *future = async(runtime, add_one, NULL);
    CHECK_OK(tl_runtime_wait_idle(runtime, TL_FOREVER));
    CHECK_OK(tl_future_cancel(future));
    CHECK_EQUAL(wait_for_integer(future), 1);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void a_discard_tells_running_work_and_cancels_the_rest(void)
{
    tl_runtime *runtime = start_runtime(1);
    gate started;
    gate_init(&started);
    tl_future *running = async(runtime, compute_until_cancelled, &started);
    gate_pass(&started);
    tl_future *rest[] = {async(runtime, never_runs, NULL), delay(runtime, 1000 * TL_SECOND),
                         coroutine(runtime, never_runs, NULL), delay(runtime, 1000 * TL_SECOND)};
    CHECK_OK(tl_with_timeout(&rest[3], rest[3], 100 * TL_SECOND, NULL));
    CHECK_OK(tl_runtime_discard(runtime));
    CHECK_OK(tl_sync_wait(running, NULL));
    for (size_t index = 0; index < TL_LENGTH(rest); index++) {
        CHECK(tl_future_is_ready(rest[index]));
        CHECK_EQUAL(tl_sync_wait(rest[index], NULL), TL_ECANCELED);
    }
    CHECK_OK(tl_runtime_destroy(runtime));
}

typedef struct submitter {
    tl_runtime *runtime;
    gate has_begun;
    int accepted;
    atomic_int handled;
} submitter;

static int count_handling(void *handled, int error, tl_value *value)
{
    (void)value;
    count_up(handled);
    return error;
}

static int make_source(tl_future **future, tl_runtime *runtime, int turn)
{
    switch (turn % 3) {
    case 0:
        return tl_async(future, runtime, add_one, NULL);
    case 1:
        return tl_delay(future, runtime, 20 * TL_MICROSECOND);
    default:
        return tl_coroutine_start(future, runtime, add_one, NULL);
    }
}

static void submit_until_refused(void *argument)
{
    submitter *self = argument;
    int error = 0;
    for (int turn = 0; error == 0 && turn < 300; turn++) {
        tl_future *future = NULL;
        error = make_source(&future, self->runtime, turn);
        error = error != 0 ? error : tl_with_timeout(&future, future, 10 * TL_MICROSECOND, NULL);
        error = error != 0 ? error : tl_finally(&future, future, count_handling, &self->handled);
        self->accepted += error == 0;
        tl_future_release(future);
        gate_open(&self->has_begun);
        tl_host_compute(TL_MICROSECOND);
    }
    CHECK(error == 0 || error == TL_ESHUTDOWN);
}

static void a_future_that_races_with_a_stop_is_refused_or_ends_once(void)
{
    for (int round = 0; round < 20; round++) {
        submitter self = {.runtime = start_runtime(2)};
        gate_init(&self.has_begun);
        tl_host_thread *thread = start_thread(submit_until_refused, &self, false);
        gate_pass(&self.has_begun);
        tl_host_compute(3 * TL_MICROSECOND * round);
        CHECK_OK(round % 2 == 0 ? tl_runtime_discard(self.runtime)
                                : tl_runtime_drain(self.runtime, TL_FOREVER));
        int handled = self.handled;
        tl_host_thread_join(thread);
        CHECK_EQUAL(handled, self.accepted);
        CHECK_OK(tl_runtime_destroy(self.runtime));
    }
}

int test_steps(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_HOSTS(a_value_passes_through_the_steps_in_order),
        ON_BOTH_HOSTS(an_error_skips_the_steps_until_a_handler),
        ON_BOTH_HOSTS(a_value_is_released_once_unless_it_is_taken),
        ON_BOTH_HOSTS(a_long_chain_ends_on_a_small_stack_whatever_its_head_does),
        ON_BOTH_HOSTS(a_refused_call_leaves_its_input_with_the_caller),
        ON_BOTH_HOSTS(any_thread_resolves_a_promise_and_the_waiter_may_destroy_all_at_once),
        ON_BOTH_HOSTS(a_drain_reports_an_open_promise_which_outlives_the_runtime),
        IN_VIRTUAL_TIME(delays_end_on_time_and_hold_no_worker, 1),
        ON_BOTH_HOSTS(a_cancellation_reaches_back_to_what_is_awaited),
        ON_BOTH_HOSTS(a_result_that_is_there_survives_a_cancellation),
        ON_BOTH_HOSTS(a_discard_tells_running_work_and_cancels_the_rest),
        ON_BOTH_HOSTS(a_future_that_races_with_a_stop_is_refused_or_ends_once),
    };
    return cmocka_run_group_tests_name("steps", tests, NULL, NULL);
}
