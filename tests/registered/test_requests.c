/* Requests: their order, their handles, and how they end. */
#include <stdlib.h>

#include "support.h"

static void a_request_runs_once_with_its_own_argument(void)
{
    tl_runtime *runtime = start_runtime(3);
    atomic_int usual = 0;
    atomic_int special = 0;
    tl_task_id task = register_function(runtime, count_up, &usual);
    request_times(runtime, task, 500);
    request_options(runtime, task, (tl_request_options){.argument = &special});
    CHECK_OK(tl_task_wait(runtime, task));
    CHECK_EQUAL(usual, 500);
    CHECK_EQUAL(special, 1);

    tl_request *failing =
        request_handle(runtime, register_function(runtime, return_argument, AS_POINTER(7)),
                       (tl_request_options){0});
    CHECK_EQUAL(tl_request_wait(failing), 7);
    CHECK_EQUAL(tl_request_cancel(failing), TL_EBUSY);
    CHECK_EQUAL(tl_request_set_priority(failing, 1), TL_EBUSY);
    CHECK_EQUAL(finish_request(failing), 7);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void bad_arguments_are_refused(void)
{
    tl_runtime *runtime = start_runtime(1);
    tl_task_id task = register_function(runtime, return_argument, NULL);
    const uint64_t key = 0;
    const tl_task_spec specs[] = {
        {.function = NULL},
        {.function = return_argument, .key_count = 1},
        {.function = return_argument, .attributes.importance = -1},
        {.function = return_argument, .attributes.time_limit_ns = -1},
        {.function = return_argument, .attributes.rules = TL_EVERY_RULE + 1},
    };
    tl_task_id refused = 0;
    for (size_t index = 0; index < TL_LENGTH(specs); index++) {
        CHECK_EQUAL(tl_task_register(runtime, &specs[index], &refused), TL_EINVAL);
    }
    tl_task_spec greedy = {.function = return_argument, .keys = &key, .key_count = TL_MAX_KEYS + 1};
    CHECK_EQUAL(tl_task_register(runtime, &greedy, &refused), TL_ELIMIT);
    CHECK_EQUAL(tl_task_request(NULL, task), TL_EINVAL);
    CHECK_EQUAL(tl_task_request(runtime, 0), TL_ESTALE);
    CHECK_EQUAL(tl_task_request_with(runtime, task, &(tl_request_options){.delay_ns = -1}, NULL),
                TL_EINVAL);
    CHECK_EQUAL(tl_task_set_period(runtime, task, &(tl_period){0}), TL_EINVAL);
    CHECK_EQUAL(tl_task_depend(runtime, task, task, -1), TL_EINVAL);
    CHECK_EQUAL(tl_task_accompany(runtime, task, task, 1), TL_EINVAL);
    CHECK_EQUAL(tl_task_history(runtime, task, NULL), TL_EINVAL);
    CHECK_EQUAL(tl_request_wait(NULL), TL_EINVAL);
    tl_request_release(NULL);
    CHECK_EQUAL(history_of(runtime, task).runs, 0);
    CHECK_OK(tl_runtime_destroy(runtime));
}

/* ---- Order ---- */

enum {
    TICKETS = 300,
    LEVELS = 3
};

static int places[TICKETS];
static int next_place;

static int take_place(void *place)
{
    *(int *)place = next_place++;
    return 0;
}

/* Ticket i goes to the task i % LEVELS, whose priority is that number. */
static int request_tickets(void *tasks)
{
    for (int index = 0; index < TICKETS; index++) {
        request_options(tl_current_runtime(), ((tl_task_id *)tasks)[index % LEVELS],
                        (tl_request_options){.argument = &places[index]});
    }
    return 0;
}

static void higher_requests_run_first_and_equals_in_turn(void)
{
    if (!queue_is(TL_HONOURS_PRIORITIES)) {
        return;
    }
    tl_runtime *runtime = start_runtime(1);
    tl_task_id tasks[LEVELS];
    for (int level = 0; level < LEVELS; level++) {
        tasks[level] = register_spec(
            runtime, (tl_task_spec){.function = take_place, .attributes.priority = 1000 * level});
    }
    next_place = 0;
    CHECK_OK(tl_run(runtime, request_tickets, tasks));
    CHECK_OK(tl_runtime_destroy(runtime));

    int total_error = 0;
    for (int index = 0; index < TICKETS; index++) {
        total_error += abs(places[index] - (LEVELS - 1 - index % LEVELS) * (TICKETS / LEVELS) -
                           index / LEVELS);
    }
    CHECK_THAT(total_error, <=, queue_is(TL_EXACT_ORDER) ? 0 : 4 * TICKETS);
}

static tl_request *request_letter(tl_runtime *runtime, tl_task_id task, char letter,
                                  int32_t priority)
{
    return request_handle(runtime, task,
                          (tl_request_options){.argument = AS_POINTER(letter),
                                               .rank = &(tl_rank){.priority = priority}});
}

static void a_waiting_request_can_be_moved_or_cancelled(void)
{
    tl_runtime *runtime = start_runtime(1);
    tl_task_id task = register_function(runtime, write_letter, NULL);
    plug stopper;
    plug_worker(runtime, &stopper);
    clear_diary();
    tl_request *sinking = request_letter(runtime, task, 's', 3000);
    tl_request *middle = request_letter(runtime, task, 'm', 2000);
    tl_request *dropped = request_letter(runtime, task, 'd', 2000);
    tl_request *rising = request_letter(runtime, task, 'r', 1000);
    CHECK_OK(tl_request_set_priority(sinking, -1000));
    CHECK_OK(tl_request_set_priority(rising, 4000));
    CHECK_OK(tl_request_cancel(dropped));
    CHECK_EQUAL(tl_request_cancel(dropped), TL_EBUSY);
    gate_open(&stopper.release);
    CHECK_EQUAL(finish_request(dropped), TL_ECANCELED);
    CHECK_OK(finish_request(sinking));
    CHECK_OK(finish_request(middle));
    CHECK_OK(finish_request(rising));
    CHECK_EQUAL(the_diary.count, 3);
    CHECK(!queue_is(TL_EXACT_ORDER) || diary_reads("rms"));
    CHECK_EQUAL(history_of(runtime, task).cancelled, 1);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void a_start_boosts_the_companions_requests_once(void)
{
    if (!queue_is(TL_EXACT_ORDER)) {
        return;
    }
    tl_runtime *runtime = start_runtime(1);
    tl_task_id leader = register_letter(runtime, 'l', (tl_attributes){.priority = 9000});
    tl_task_id high = register_letter(runtime, 'h', (tl_attributes){.priority = 3000});
    tl_task_id middle = register_letter(runtime, 'm', (tl_attributes){.priority = 1000});
    tl_task_id companion = register_letter(runtime, 'c', (tl_attributes){.priority = 0});
    CHECK_OK(tl_task_accompany(runtime, companion, leader, 2000));
    plug stopper;
    plug_worker(runtime, &stopper);
    clear_diary();
    request_times(runtime, middle, 1);
    request_times(runtime, companion, 2);
    request_times(runtime, high, 1);
    request_times(runtime, leader, 2);
    gate_open(&stopper.release);
    CHECK_OK(tl_runtime_destroy(runtime));
    CHECK(diary_reads("llhccm"));
}

static int request_itself(void *task)
{
    tl_host_compute(10 * TL_MICROSECOND);
    int error = tl_task_request(tl_current_runtime(), *(tl_task_id *)task);
    CHECK(error == 0 || error == TL_ESTALE);
    return 0;
}

static void an_endless_task_lets_outsiders_and_timers_in(void)
{
    tl_runtime *runtime = start_runtime(1);
    tl_task_id endless = 0;
    endless = register_function(runtime, request_itself, &endless);
    tl_task_id other = register_function(runtime, return_argument, NULL);
    request_times(runtime, endless, 2);
    sleep_for(MS);
    int64_t began_ns = tl_now_ns();
    request_times(runtime, other, 1);
    request_options(runtime, other, (tl_request_options){.delay_ns = MS});
    CHECK_OK(tl_task_wait(runtime, other));
    CHECK_THAT(tl_now_ns() - began_ns, <, 3 * MS);
    CHECK_OK(tl_task_remove_and_wait(runtime, endless));
    CHECK_OK(tl_runtime_destroy(runtime));
}

/* ---- Ends ---- */

static void removal_cancels_what_has_not_started(void)
{
    tl_runtime *runtime = start_runtime(1);
    ends counts = {0};
    tl_task_id task = register_spec(runtime, counting_spec(&counts));
    plug stopper;
    plug_worker(runtime, &stopper);
    request_times(runtime, task, 5);
    tl_request *late =
        request_handle(runtime, task, (tl_request_options){.delay_ns = 1000 * TL_SECOND});
    CHECK_OK(tl_task_remove(runtime, task));
    CHECK_EQUAL(tl_task_request(runtime, task), TL_ESTALE);
    CHECK_EQUAL(tl_task_request(runtime, task), TL_ESTALE);
    gate_open(&stopper.release);
    settle(runtime);
    CHECK_EQUAL(counts.runs, 0);
    CHECK_EQUAL(counts.cancellations, 6);
    CHECK_EQUAL(finish_request(late), TL_ECANCELED);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void the_queue_limit_counts_requests(void)
{
    tl_runtime *runtime = start_runtime_with((tl_options){.threads = 1, .queue_limit = 3});
    ends counts = {0};
    tl_task_id task = register_spec(runtime, counting_spec(&counts));
    for (int round = 1; round <= 2; round++) {
        plug stopper;
        plug_worker(runtime, &stopper);
        request_times(runtime, task, 3);
        CHECK_EQUAL(tl_task_request(runtime, task), TL_EFULL);
        gate_open(&stopper.release);
        settle(runtime);
        CHECK_EQUAL(counts.runs, 3 * round);
    }
    CHECK_OK(tl_runtime_destroy(runtime));
}

typedef struct race {
    tl_runtime *runtime;
    tl_task_id task;
    int (*stop)(struct race *self);
    ends counts;
    atomic_int arrivals;
    atomic_int accepted;
    int ended_at_stop;
} race;

/* The first thread to arrive stops the others. */
static void request_or_stop(void *argument)
{
    race *self = argument;
    if (self->arrivals++ == 0) {
        sleep_for(100 * TL_MICROSECOND);
        CHECK_OK(self->stop(self));
        self->ended_at_stop = self->counts.runs + self->counts.cancellations;
        return;
    }
    int error = 0;
    for (int64_t turn = 0; error == 0; turn++) {
        tl_host_compute(200);
        tl_request_options options = {.delay_ns = turn % 50 == 49 ? 1000 : 0};
        error = tl_task_request_with(self->runtime, self->task, &options, NULL);
        self->accepted += error == 0;
    }
    CHECK(error == TL_ESHUTDOWN || error == TL_ESTALE);
}

static int drain(race *self)
{
    return tl_runtime_drain(self->runtime, TL_FOREVER);
}

static int discard(race *self)
{
    return tl_runtime_discard(self->runtime);
}

static int remove_task(race *self)
{
    return tl_task_remove_and_wait(self->runtime, self->task);
}

static void a_request_that_races_with_a_stop_ends_once_or_is_refused(void)
{
    int (*const stops[])(race *) = {drain, discard, remove_task};
    for (size_t round = 0; round < 2 * TL_LENGTH(stops); round++) {
        race self = {.runtime = start_runtime(2), .stop = stops[round / 2]};
        tl_task_spec spec = counting_spec(&self.counts);
        spec.keys = &(uint64_t){1};
        spec.key_count = round % 2;
        self.task = register_spec(self.runtime, spec);
        join_crew(start_crew(3, request_or_stop, &self, true));
        CHECK_OK(tl_runtime_destroy(self.runtime));
        CHECK_EQUAL(self.ended_at_stop, self.accepted);
        CHECK_EQUAL(self.counts.runs + self.counts.cancellations, self.accepted);
        CHECK(self.stop != drain || self.counts.cancellations == 0);
    }
}

/* ---- Waiting in a task ---- */

static int request_and_wait(void *task)
{
    tl_runtime *runtime = tl_current_runtime();
    request_times(runtime, *(tl_task_id *)task, 3);
    int error = tl_task_wait(runtime, *(tl_task_id *)task);
    return error != 0 ? error
                      : finish_request(
                            request_handle(runtime, *(tl_task_id *)task, (tl_request_options){0}));
}

static int wait_for_task(void *task)
{
    return tl_task_wait(tl_current_runtime(), *(tl_task_id *)task);
}

static void a_task_can_wait_for_any_task_but_itself(void)
{
    tl_runtime *runtime = start_runtime(1);
    atomic_int ran = 0;
    tl_task_id inner = register_function(runtime, count_up, &ran);
    CHECK_OK(tl_run(runtime, request_and_wait, &inner));
    CHECK_EQUAL(ran, 4);
    tl_task_id vain = 0;
    vain = register_function(runtime, wait_for_task, &vain);
    CHECK_EQUAL(finish_request(request_handle(runtime, vain, (tl_request_options){0})),
                TL_ECONTEXT);
    CHECK_OK(tl_runtime_destroy(runtime));
}

int test_requests(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_HOSTS(a_request_runs_once_with_its_own_argument),
        ON_BOTH_HOSTS(bad_arguments_are_refused),
        ON_BOTH_HOSTS(higher_requests_run_first_and_equals_in_turn),
        ON_BOTH_HOSTS(a_waiting_request_can_be_moved_or_cancelled),
        ON_BOTH_HOSTS(a_start_boosts_the_companions_requests_once),
        IN_VIRTUAL_TIME(an_endless_task_lets_outsiders_and_timers_in, 1),
        ON_BOTH_HOSTS(removal_cancels_what_has_not_started),
        ON_BOTH_HOSTS(the_queue_limit_counts_requests),
        ON_BOTH_HOSTS(a_request_that_races_with_a_stop_ends_once_or_is_refused),
        ON_BOTH_HOSTS(a_task_can_wait_for_any_task_but_itself),
    };
    return cmocka_run_group_tests_name("requests", tests, NULL, NULL);
}
