/* tl_when_all(), tl_when_any() and tl_with_timeout(). */
#include "support.h"

enum {
    INPUTS = 20
};

static void all_values_come_in_the_order_of_the_inputs(void)
{
    tl_runtime *runtime = start_runtime(3);
    tl_promise *promises[INPUTS];
    tl_future *inputs[INPUTS];
    for (int index = 0; index < INPUTS; index++) {
        inputs[index] = then(promised(runtime, &promises[index]), add_one, NULL);
    }
    tl_future *all = NULL;
    CHECK_OK(tl_when_all(&all, runtime, inputs, INPUTS));
    for (int index = INPUTS - 1; index >= 0; index--) {
        CHECK(!tl_future_is_ready(all));
        CHECK_OK(tl_promise_resolve(promises[index], (tl_value){.integer = index}));
    }
    tl_value value;
    CHECK_OK(tl_sync_wait(all, &value));
    CHECK_OK(tl_runtime_destroy(runtime));

    const tl_values *list = value.pointer;
    CHECK_EQUAL(list->count, INPUTS);
    for (int index = 0; index < INPUTS; index++) {
        CHECK_EQUAL(list->items[index].integer, index + 1);
    }
    tl_value_release(&value);
}

static void all_of_none_is_ready_at_once(void)
{
    tl_runtime *runtime = start_runtime(1);
    tl_future *all = NULL;
    tl_value value;
    CHECK_OK(tl_when_all(&all, runtime, NULL, 0));
    CHECK(tl_future_is_ready(all));
    CHECK_OK(tl_sync_wait(all, &value));
    CHECK_EQUAL(((const tl_values *)value.pointer)->count, 0);
    tl_value_release(&value);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void all_without_values_releases_them(void)
{
    tl_runtime *runtime = start_runtime(3);
    atomic_int releases = 0;
    tl_future *inputs[INPUTS];
    for (int index = 0; index < INPUTS; index++) {
        inputs[index] = async(runtime, give_counted, &releases);
    }
    tl_future *all = NULL;
    tl_value value;
    CHECK_OK(tl_when_all_done(&all, runtime, inputs, INPUTS));
    CHECK_OK(tl_sync_wait(all, &value));
    CHECK(value.pointer == NULL);
    CHECK_EQUAL(releases, INPUTS);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void all_waits_for_the_rest_and_reports_the_first_error(void)
{
    tl_runtime *runtime = start_runtime(1);
    atomic_int releases = 0;
    tl_promise *promises[3];
    tl_future *inputs[3];
    for (int index = 0; index < 3; index++) {
        inputs[index] = promised(runtime, &promises[index]);
    }
    tl_future *all = NULL;
    CHECK_OK(tl_when_all(&all, runtime, inputs, 3));
    CHECK_OK(tl_promise_reject(promises[2], FAILURE));
    CHECK_OK(tl_promise_reject(promises[0], FAILURE + 1));
    CHECK(!tl_future_is_ready(all));
    CHECK_OK(tl_promise_resolve(promises[1], counted_value(&releases)));
    CHECK_EQUAL(tl_sync_wait(all, NULL), FAILURE);
    CHECK_EQUAL(releases, 1);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void the_first_wins_and_each_loser_is_told(void)
{
    tl_runtime *runtime = start_runtime(1);
    gate started;
    gate_init(&started);
    tl_promise *quick = NULL;
    tl_promise *slow = NULL;
    tl_future *inputs[4];
    inputs[0] = async(runtime, compute_until_cancelled, &started);
    gate_pass(&started);
    inputs[1] = promised(runtime, &slow);
    inputs[2] = promised(runtime, &quick);
    inputs[3] = delay(runtime, 1000 * TL_SECOND);
    atomic_int notices[4] = {0};
    for (int index = 0; index < 4; index++) {
        CHECK_OK(tl_future_on_cancel(inputs[index], count_call, &notices[index]));
    }
    tl_future *any = NULL;
    size_t winner = 0;
    CHECK_OK(tl_when_any(&any, runtime, inputs, 4, &winner));
    CHECK(!tl_token_is_cancelled(tl_promise_token(slow)));
    CHECK_OK(tl_promise_resolve(quick, (tl_value){.integer = 9}));
    CHECK_EQUAL(wait_for_integer(any), 9);
    CHECK_EQUAL(winner, 2);
    for (int index = 0; index < 4; index++) {
        CHECK_EQUAL(notices[index], index != 2);
    }

    atomic_int releases = 0;
    CHECK(tl_token_is_cancelled(tl_promise_token(slow)));
    CHECK_OK(tl_promise_resolve(slow, counted_value(&releases)));
    CHECK_EQUAL(releases, 1);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static int give_and_count(void *counters, tl_value *value)
{
    atomic_int *given = counters;
    count_up(given);
    return give_counted(given + 1, value);
}

static void a_close_race_has_one_winner_and_loses_no_value(void)
{
    tl_runtime *runtime = start_runtime(3);
    atomic_int given_and_released[2] = {0};
    for (int round = 0; round < 200; round++) {
        tl_future *inputs[3];
        for (int index = 0; index < 3; index++) {
            inputs[index] = async(runtime, give_and_count, given_and_released);
        }
        tl_future *any = NULL;
        tl_value value;
        CHECK_OK(tl_when_any(&any, runtime, inputs, 3, NULL));
        CHECK_OK(tl_sync_wait(any, &value));
        CHECK(value.release != NULL);
        tl_value_release(&value);
    }
    CHECK_OK(tl_runtime_destroy(runtime));
    CHECK_EQUAL(given_and_released[1], given_and_released[0]);
}

static void a_failure_can_win_a_race(void)
{
    tl_runtime *runtime = start_runtime(1);
    tl_future *inputs[2];
    inputs[0] = delay(runtime, 1000 * TL_SECOND);
    inputs[1] = async(runtime, fail_step, NULL);
    tl_future *any = NULL;
    CHECK_OK(tl_when_any(&any, runtime, inputs, 2, NULL));
    CHECK_EQUAL(tl_sync_wait(any, NULL), FAILURE);
    CHECK_OK(tl_runtime_destroy(runtime));
}

typedef struct timed_work {
    int64_t expired_ns;
    int64_t lost_ns;
    atomic_int releases;
} timed_work;

static void note_expiry(void *work)
{
    ((timed_work *)work)->expired_ns += tl_now_ns();
}

static void note_loss(void *work)
{
    ((timed_work *)work)->lost_ns += tl_now_ns();
}

static int work_for_ten_milliseconds(void *releases, tl_value *value)
{
    tl_host_compute(10 * TL_MILLISECOND);
    return give_counted(releases, value);
}

static tl_future *start_timed_work(tl_runtime *runtime, timed_work *self, int64_t timeout_ns)
{
    tl_future *future = async(runtime, work_for_ten_milliseconds, &self->releases);
    tl_timeout_notices notices = {note_expiry, note_loss, self};
    CHECK_OK(tl_with_timeout(&future, future, timeout_ns, &notices));
    return future;
}

static void a_timeout_is_on_time_even_if_every_worker_is_busy(void)
{
    tl_runtime *runtime = start_runtime(1);
    int64_t began_ns = tl_now_ns();
    timed_work work = {0};
    tl_future *future = start_timed_work(runtime, &work, 3 * TL_MILLISECOND);
    CHECK_EQUAL(tl_sync_wait(future, NULL), TL_ETIMEDOUT);
    CHECK_EQUAL(tl_now_ns(), began_ns + 3 * TL_MILLISECOND);
    CHECK_EQUAL(work.expired_ns, began_ns + 3 * TL_MILLISECOND);
    CHECK_EQUAL(work.lost_ns, 0);
    CHECK_OK(tl_runtime_destroy(runtime));
    CHECK_EQUAL(work.lost_ns, began_ns + 10 * TL_MILLISECOND);
    CHECK_EQUAL(work.releases, 1);
}

static void work_that_is_in_time_takes_its_timer_away(void)
{
    tl_runtime *runtime = start_runtime(1);
    int64_t began_ns = tl_now_ns();
    timed_work work = {0};
    tl_value value;
    CHECK_OK(tl_sync_wait(start_timed_work(runtime, &work, TL_SECOND), &value));
    CHECK_OK(tl_runtime_destroy(runtime));
    CHECK_EQUAL(tl_now_ns(), began_ns + 10 * TL_MILLISECOND);
    CHECK(value.pointer == &work.releases && work.releases == 0);
    CHECK(work.expired_ns == 0 && work.lost_ns == 0);
}

static int wait_with_a_timeout(void *started)
{
    tl_future *future = async(tl_current_runtime(), compute_until_cancelled, started);
    CHECK_OK(tl_with_timeout(&future, future, TL_MILLISECOND, NULL));
    return tl_sync_wait(future, NULL);
}

static void a_timeout_stops_work_that_polls_its_token(void)
{
    tl_runtime *runtime = start_runtime(1);
    gate started;
    gate_init(&started);
    CHECK_EQUAL(tl_run(runtime, wait_with_a_timeout, &started), TL_ETIMEDOUT);
    CHECK_OK(tl_runtime_destroy(runtime));
}

int test_combinators(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_HOSTS(all_values_come_in_the_order_of_the_inputs),
        ON_BOTH_HOSTS(all_of_none_is_ready_at_once),
        ON_BOTH_HOSTS(all_without_values_releases_them),
        ON_BOTH_HOSTS(all_waits_for_the_rest_and_reports_the_first_error),
        ON_BOTH_HOSTS(the_first_wins_and_each_loser_is_told),
        ON_BOTH_HOSTS(a_close_race_has_one_winner_and_loses_no_value),
        ON_BOTH_HOSTS(a_failure_can_win_a_race),
        IN_VIRTUAL_TIME(a_timeout_is_on_time_even_if_every_worker_is_busy, 1),
        IN_VIRTUAL_TIME(work_that_is_in_time_takes_its_timer_away, 1),
        ON_BOTH_HOSTS(a_timeout_stops_work_that_polls_its_token),
    };
    return cmocka_run_group_tests_name("combinators", tests, NULL, NULL);
}
