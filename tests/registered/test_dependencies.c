/* Dependencies, their freshness, and requests that can never run. */
#include "support.h"

static void a_request_waits_for_the_success_of_every_dependency(void)
{
    tl_runtime *runtime = start_runtime(2);
    atomic_int ran = 0;
    tl_task_id first = register_function(runtime, return_argument, NULL);
    tl_task_id second = register_function(runtime, return_argument, NULL);
    tl_task_id task = register_function(runtime, count_up, &ran);
    CHECK_OK(tl_task_depend(runtime, task, first, 0));
    CHECK_OK(tl_task_depend(runtime, task, second, 0));
    request_times(runtime, task, 10);
    request_times(runtime, first, 1);
    request_options(runtime, second, (tl_request_options){.argument = AS_POINTER(1)});
    CHECK_EQUAL(tl_runtime_wait_idle(runtime, TL_FOREVER), TL_ESTUCK);
    CHECK_EQUAL(ran, 0);

    request_times(runtime, second, 1);
    settle(runtime);
    CHECK_EQUAL(ran, 10);

    CHECK_OK(tl_task_remove(runtime, first)); /* Its success still counts. */
    request_times(runtime, task, 1);
    settle(runtime);
    CHECK_EQUAL(ran, 11);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void a_stale_result_does_not_count(void)
{
    tl_runtime *runtime = start_runtime(1);
    tl_task_id source = register_function(runtime, write_letter, AS_POINTER('s'));
    tl_task_id user = register_function(runtime, write_letter, AS_POINTER('u'));
    CHECK_OK(tl_task_depend(runtime, user, source, 10 * MS));
    clear_diary();
    request_times(runtime, source, 1);
    request_options(runtime, user, (tl_request_options){.delay_ns = 10 * MS});
    request_options(runtime, user, (tl_request_options){.delay_ns = 10 * MS + 1});
    request_options(runtime, source, (tl_request_options){.delay_ns = 50 * MS});
    settle(runtime);
    CHECK(diary_reads("susu"));
    CHECK_EQUAL(the_diary.times_ns[3], the_diary.times_ns[2]);

    request_options(runtime, user, (tl_request_options){.delay_ns = 20 * MS});
    CHECK_EQUAL(tl_runtime_wait_idle(runtime, TL_FOREVER), TL_ESTUCK);
    CHECK_OK(tl_task_depend(runtime, user, source, 30 * MS));
    settle(runtime);
    CHECK(diary_reads("susuu"));
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void a_result_can_go_stale_during_the_wait_for_a_key(void)
{
    tl_runtime *runtime = start_runtime(2);
    atomic_int ran = 0;
    tl_task_id source = register_function(runtime, return_argument, NULL);
    tl_task_id user = register_with_key(runtime, count_up, &ran, 1);
    CHECK_OK(tl_task_depend(runtime, user, source, 10 * MS));
    request_times(runtime, source, 1);
    settle(runtime);
    request_times(runtime, register_with_key(runtime, compute_for, AS_POINTER(20 * MS), 1), 1);
    sleep_for(MS);
    request_times(runtime, user, 1);
    tl_task_id behind = register_with_key(runtime, return_argument, NULL, 1);
    request_times(runtime, behind, 1);
    CHECK_OK(tl_task_wait(runtime, behind));
    CHECK_EQUAL(tl_runtime_drain(runtime, TL_FOREVER), TL_ESTUCK);
    CHECK_EQUAL(ran, 0);
    CHECK_OK(tl_runtime_destroy(runtime));
}

enum {
    CHAIN_LENGTH = 200
};

static int extend_chain(void *link)
{
    int *self = link;
    self[0] = self[-1] + 1;
    return 0;
}

static void a_chain_runs_in_order_and_cannot_be_closed(void)
{
    tl_runtime *runtime = start_runtime(3);
    int links[CHAIN_LENGTH + 1] = {0};
    tl_task_id tasks[CHAIN_LENGTH];
    for (int index = 0; index < CHAIN_LENGTH; index++) {
        tasks[index] = register_function(runtime, extend_chain, &links[index + 1]);
        CHECK_OK(index > 0 ? tl_task_depend(runtime, tasks[index], tasks[index - 1], 0) : 0);
    }
    CHECK_EQUAL(tl_task_depend(runtime, tasks[0], tasks[CHAIN_LENGTH - 1], 0), TL_ECYCLE);
    CHECK_EQUAL(tl_task_depend(runtime, tasks[5], tasks[5], 0), TL_ECYCLE);
    CHECK_OK(tl_task_depend(runtime, tasks[9], tasks[5], 0));
    for (int index = CHAIN_LENGTH - 1; index >= 0; index--) {
        request_times(runtime, tasks[index], 1);
    }
    CHECK_OK(tl_runtime_drain(runtime, TL_FOREVER));
    CHECK_EQUAL(links[CHAIN_LENGTH], CHAIN_LENGTH);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void hopeless_requests_are_reported_and_can_be_ended(void)
{
    tl_runtime *runtime = start_runtime(2);
    ends counts = {0};
    tl_task_id never = register_function(runtime, return_argument, NULL);
    tl_task_id tasks[2];
    for (int index = 0; index < 2; index++) {
        tasks[index] = register_spec(runtime, counting_spec(&counts));
        CHECK_OK(tl_task_depend(runtime, tasks[index], never, 0));
        request_times(runtime, tasks[index], 4);
    }
    tl_request *request = request_handle(runtime, tasks[0], (tl_request_options){0});
    CHECK_EQUAL(tl_runtime_wait_idle(runtime, TL_FOREVER), TL_ESTUCK);
    CHECK_OK(tl_request_cancel(request));
    CHECK_EQUAL(finish_request(request), TL_ECANCELED);
    CHECK_OK(tl_task_remove_and_wait(runtime, tasks[0]));
    CHECK_EQUAL(counts.cancellations, 5);
    CHECK_EQUAL(tl_runtime_drain(runtime, TL_FOREVER), TL_ESTUCK);
    CHECK_EQUAL(counts.cancellations, 9);
    CHECK_EQUAL(counts.runs, 0);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void an_idle_wait_counts_on_a_tick_while_one_is_to_come(void)
{
    for (int result = 0; result < 2; result++) {
        tl_runtime *runtime = start_runtime(1);
        atomic_int ran = 0;
        tl_task_id source = register_function(runtime, return_argument, AS_POINTER(result));
        tl_task_id user = register_function(runtime, count_up, &ran);
        CHECK_OK(tl_task_depend(runtime, user, source, 0));
        tl_period period = {.period_ns = MS, .first_ns = tl_now_ns() + MS, .ticks = 2};
        CHECK_OK(tl_task_set_period(runtime, source, &period));
        request_times(runtime, user, 1);
        CHECK_EQUAL(tl_runtime_wait_idle(runtime, TL_FOREVER), result == 0 ? 0 : TL_ESTUCK);
        CHECK_EQUAL(ran, result == 0);
        CHECK_OK(tl_runtime_destroy(runtime));
    }
}

int test_dependencies(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_HOSTS(a_request_waits_for_the_success_of_every_dependency),
        IN_VIRTUAL_TIME(a_stale_result_does_not_count, 1),
        IN_VIRTUAL_TIME(a_result_can_go_stale_during_the_wait_for_a_key, 2),
        ON_BOTH_HOSTS(a_chain_runs_in_order_and_cannot_be_closed),
        ON_BOTH_HOSTS(hopeless_requests_are_reported_and_can_be_ended),
        ON_BOTH_HOSTS(an_idle_wait_counts_on_a_tick_while_one_is_to_come),
    };
    return cmocka_run_group_tests_name("dependencies", tests, NULL, NULL);
}
