/* Periods and delays. */
#include "support.h"

static int write_and_compute(void *work_ns)
{
    write_letter(AS_POINTER('t'));
    return compute_for(work_ns);
}

static void a_period_does_not_drift(void)
{
    tl_runtime *runtime = start_runtime(1);
    tl_task_id task = register_function(runtime, write_and_compute, AS_POINTER(3 * MS));
    clear_diary();
    int64_t first_ns = tl_now_ns() + 7 * MS;
    tl_period period = {.period_ns = 10 * MS, .first_ns = first_ns, .ticks = 1000};
    CHECK_OK(tl_task_set_period(runtime, task, &period));
    sleep_for(11 * TL_SECOND);
    CHECK_EQUAL(the_diary.count, 1000);
    /* On a machine with costs each tick is a little late, but no later than the ones before. */
    for (int tick = 0; tick < 1000; tick++) {
        int64_t late_ns = the_diary.times_ns[tick] - first_ns - 10 * MS * tick;
        CHECK_THAT(late_ns, >=, 0);
        CHECK_THAT(late_ns, <=, 40 * tl_host_wake_cost_ns());
    }
    CHECK_OK(tl_runtime_destroy(runtime));
}

static int overrun_once(void *unused)
{
    (void)unused;
    return write_and_compute(AS_POINTER(the_diary.count == 0 ? 35 * MS : MS));
}

/* Six ticks, 10 ms apart, of which the first runs for 35 ms. */
static void check_overrun(bool catch_up, const int *starts_ms, int count)
{
    tl_runtime *runtime = start_runtime(2);
    tl_task_id task = register_function(runtime, overrun_once, NULL);
    clear_diary();
    int64_t began_ns = tl_now_ns();
    tl_period period = {.period_ns = 10 * MS, .ticks = 6, .catch_up = catch_up};
    CHECK_OK(tl_task_set_period(runtime, task, &period));
    sleep_for(TL_SECOND);
    CHECK_EQUAL(the_diary.count, count);
    for (int run = 0; run < count; run++) {
        CHECK_EQUAL(the_diary.times_ns[run] - began_ns, starts_ms[run] * MS);
    }
    CHECK_EQUAL(history_of(runtime, task).ticks_skipped, 6 - count);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void missed_ticks_are_skipped_or_caught_up(void)
{
    check_overrun(false, (int[]){0, 40, 50}, 3);
    check_overrun(true, (int[]){0, 35, 36, 37, 40, 50}, 6);
}

static void a_period_can_be_replaced_and_stopped(void)
{
    tl_runtime *runtime = start_runtime(1);
    atomic_int ran = 0;
    tl_task_id task = register_function(runtime, count_up, &ran);
    CHECK_OK(tl_task_set_period(runtime, task, &(tl_period){.period_ns = 10 * MS}));
    sleep_for(25 * MS);
    settle(runtime); /* A tick to come is not work. */
    CHECK_EQUAL(ran, 3);
    CHECK_OK(tl_task_set_period(runtime, task, &(tl_period){.period_ns = 100 * MS}));
    sleep_for(150 * MS);
    CHECK_EQUAL(ran, 5);
    CHECK_OK(tl_task_set_period(runtime, task, NULL));
    sleep_for(TL_SECOND);
    CHECK_EQUAL(ran, 5);
    CHECK_OK(tl_task_set_period(runtime, task, &(tl_period){.period_ns = 10 * MS}));
    sleep_for(5 * MS);
    CHECK_OK(tl_task_remove(runtime, task));
    sleep_for(TL_SECOND);
    CHECK_EQUAL(ran, 6);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void a_drain_stops_the_periods(void)
{
    tl_runtime *runtime = start_runtime(2);
    gate ticked;
    gate_init(&ticked);
    tl_task_id task = register_function(runtime, open_gate, &ticked);
    tl_period period = {.period_ns = 100 * TL_MICROSECOND, .catch_up = true};
    CHECK_OK(tl_task_set_period(runtime, task, &period));
    gate_pass(&ticked);
    CHECK_OK(tl_runtime_drain(runtime, TL_FOREVER));
    CHECK_EQUAL(history_of(runtime, task).cancelled, 0);
    CHECK_EQUAL(tl_task_set_period(runtime, task, &period), TL_ESHUTDOWN);
    CHECK_OK(tl_runtime_destroy(runtime));
}

/* Ticks come ten times as fast as they run. The timer has more to come, or has had its last. */
static void a_drain_skips_the_ticks_that_were_to_be_caught_up(void)
{
    for (uint64_t ticks = 0; ticks <= 50; ticks += 50) {
        tl_runtime *runtime = start_runtime(1);
        tl_task_id task = register_function(runtime, compute_for, AS_POINTER(10 * MS));
        int64_t began_ns = tl_now_ns();
        tl_period period = {.period_ns = MS, .ticks = ticks, .catch_up = true};
        CHECK_OK(tl_task_set_period(runtime, task, &period));
        sleep_for(94 * MS + MS / 2);
        CHECK_OK(tl_runtime_drain(runtime, TL_FOREVER));
        CHECK_EQUAL(tl_now_ns() - began_ns, 100 * MS);
        tl_history history = history_of(runtime, task);
        CHECK_EQUAL(history.runs, 10);
        CHECK_EQUAL(history.ticks_skipped, ticks == 0 ? 85 : 40);
        CHECK_OK(tl_runtime_destroy(runtime));
    }
}

static void a_sooner_delay_overtakes_a_later_one(void)
{
    tl_runtime *runtime = start_runtime(1);
    tl_task_id task = register_function(runtime, write_letter, NULL);
    clear_diary();
    int64_t began_ns = tl_now_ns();
    request_options(runtime, task,
                    (tl_request_options){.argument = AS_POINTER('l'), .delay_ns = TL_SECOND});
    sleep_for(MS);
    request_options(runtime, task,
                    (tl_request_options){.argument = AS_POINTER('s'), .delay_ns = 2 * MS});
    CHECK_OK(tl_runtime_drain(runtime, TL_FOREVER));
    CHECK(diary_reads("sl"));
    CHECK_EQUAL(the_diary.times_ns[0] - began_ns, 3 * MS);
    CHECK_EQUAL(the_diary.times_ns[1] - began_ns, TL_SECOND);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void a_delay_is_cut_short_by_a_cancellation_or_a_discard(void)
{
    tl_runtime *runtime = start_runtime(1);
    ends counts = {0};
    tl_task_id task = register_spec(runtime, counting_spec(&counts));
    tl_request *request =
        request_handle(runtime, task, (tl_request_options){.delay_ns = TL_FOREVER});
    CHECK_EQUAL(tl_runtime_wait_idle(runtime, 0), TL_ETIMEDOUT);
    CHECK_OK(tl_request_cancel(request));
    CHECK_EQUAL(finish_request(request), TL_ECANCELED);
    settle(runtime);
    request_options(runtime, task, (tl_request_options){.delay_ns = TL_FOREVER});
    CHECK_OK(tl_runtime_discard(runtime));
    CHECK_EQUAL(counts.cancellations, 2);
    CHECK_EQUAL(counts.runs, 0);
    CHECK_OK(tl_runtime_destroy(runtime));
}

int test_periods(void)
{
    const struct CMUnitTest tests[] = {
#ifdef TL_SIMULATED
        ON_BOTH_HOSTS(a_period_does_not_drift),
#else
        IN_VIRTUAL_TIME(a_period_does_not_drift, 1),
#endif
        IN_VIRTUAL_TIME(missed_ticks_are_skipped_or_caught_up, 2),
        IN_VIRTUAL_TIME(a_period_can_be_replaced_and_stopped, 1),
        ON_BOTH_HOSTS(a_drain_stops_the_periods),
        IN_VIRTUAL_TIME(a_drain_skips_the_ticks_that_were_to_be_caught_up, 1),
        IN_VIRTUAL_TIME(a_sooner_delay_overtakes_a_later_one, 1),
        ON_BOTH_HOSTS(a_delay_is_cut_short_by_a_cancellation_or_a_discard),
    };
    return cmocka_run_group_tests_name("periods", tests, NULL, NULL);
}
