/* Keys and pairs: no overlap, no deadlock, no starvation, and nobody held up. */
#include "support.h"

enum {
    SEATS = 5
};

typedef struct diner {
    atomic_int *forks[2];
    int meals; /* Plain, so that ThreadSanitizer checks what the keys order. */
} diner;

static int dine(void *argument)
{
    diner *self = argument;
    CHECK_EQUAL((*self->forks[0])++, 0);
    CHECK_EQUAL((*self->forks[1])++, 0);
    self->meals++;
    tl_host_compute(1000 + 100 * (self->meals % 7));
    (*self->forks[0])--;
    (*self->forks[1])--;
    return self->meals % 3; /* A failure releases the keys too. */
}

static void feed_diners(bool in_pairs)
{
    tl_runtime *runtime = start_runtime(4);
    atomic_int forks[SEATS] = {0};
    diner diners[SEATS];
    tl_task_id tasks[SEATS];
    for (unsigned seat = 0; seat < SEATS; seat++) {
        unsigned next = (seat + 1) % SEATS;
        diners[seat] = (diner){{&forks[seat], &forks[next]}, 0};
        tasks[seat] = register_spec(runtime, (tl_task_spec){.function = dine,
                                                            .argument = &diners[seat],
                                                            .keys = (uint64_t[]){seat, next, seat},
                                                            .key_count = in_pairs ? 0 : 3});
    }
    for (unsigned seat = 0; in_pairs && seat < SEATS; seat++) {
        CHECK_OK(tl_task_exclude(runtime, tasks[seat], tasks[(seat + 1) % SEATS]));
    }
    for (unsigned turn = 0; turn < 200 * SEATS; turn++) {
        request_times(runtime, tasks[turn * 3 % SEATS], 1);
    }
    CHECK_OK(tl_runtime_drain(runtime, TL_FOREVER));
    for (unsigned seat = 0; seat < SEATS; seat++) {
        CHECK_EQUAL(diners[seat].meals, 200);
    }
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void tasks_that_share_a_key_never_overlap(void)
{
    feed_diners(false);
}

static void pairs_never_overlap(void)
{
    feed_diners(true);
}

static void other_keys_and_no_key_run_side_by_side(void)
{
    if (!queue_is(TL_WORK_CONSERVING)) {
        return;
    }
    tl_runtime *runtime = start_runtime(4);
    int64_t began_ns = tl_now_ns();
    request_times(runtime, register_with_key(runtime, compute_for, AS_POINTER(MS), 1), 10);
    request_times(runtime, register_with_key(runtime, compute_for, AS_POINTER(MS), 2), 10);
    request_times(runtime, register_function(runtime, compute_for, AS_POINTER(MS)), 2);
    settle(runtime);
    CHECK_EQUAL(tl_now_ns() - began_ns, 10 * MS);
    CHECK_EQUAL(counters_of(runtime, TL_ALL_WORKERS).tasks, 22);
    CHECK_OK(tl_runtime_destroy(runtime));
}

/* Holds a key, and no worker, until the request that it waits for is cancelled. */
typedef struct holder {
    gate started;
    tl_request *release;
} holder;

static int hold_key(void *argument)
{
    holder *self = argument;
    gate_open(&self->started);
    CHECK_EQUAL(tl_request_wait(self->release), TL_ECANCELED);
    return 0;
}

static void take_key(tl_runtime *runtime, holder *self, uint64_t key)
{
    gate_init(&self->started);
    self->release = request_handle(runtime, register_function(runtime, return_argument, NULL),
                                   (tl_request_options){.delay_ns = TL_FOREVER});
    request_times(runtime, register_with_key(runtime, hold_key, self, key), 1);
    gate_pass(&self->started);
}

static void give_key_back(tl_runtime *runtime, holder *self)
{
    CHECK_OK(tl_request_cancel(self->release));
    settle(runtime);
    tl_request_release(self->release);
}

/* With one worker and an exact order, all that was requested before has had its turn afterwards. */
static void pass_the_blocked(tl_runtime *runtime)
{
    tl_task_id unkeyed = register_function(runtime, write_letter, AS_POINTER('-'));
    CHECK_OK(finish_request(request_handle(
        runtime, unkeyed, (tl_request_options){.rank = &(tl_rank){.priority = -9000}})));
}

static void blocked_requests_hold_nobody_up_and_keep_their_places(void)
{
    tl_runtime *runtime = start_runtime(1);
    holder owner;
    take_key(runtime, &owner, 1);
    tl_task_id task = register_with_key(runtime, write_letter, NULL, 1);
    clear_diary();
    const int32_t priorities[] = {0, 0, 1000, 0, -1000, 1000, 0};
    tl_request *requests[TL_LENGTH(priorities)];
    for (size_t index = 0; index < TL_LENGTH(requests); index++) {
        requests[index] =
            request_handle(runtime, task,
                           (tl_request_options){.argument = AS_POINTER('a' + index),
                                                .rank = &(tl_rank){.priority = priorities[index]}});
    }
    pass_the_blocked(runtime);
    CHECK(diary_reads("-"));
    CHECK_OK(tl_request_set_priority(requests['e' - 'a'], 2000));
    CHECK_OK(tl_request_cancel(requests['b' - 'a']));
    CHECK_EQUAL(tl_request_wait(requests['b' - 'a']), TL_ECANCELED);
    give_key_back(runtime, &owner);
    CHECK_EQUAL(the_diary.count, 7);
    CHECK(!queue_is(TL_EXACT_ORDER) || diary_reads("-ecfadg"));
    for (size_t index = 0; index < TL_LENGTH(requests); index++) {
        tl_request_release(requests[index]);
    }
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void a_woken_request_goes_before_later_equals(void)
{
    if (!queue_is(TL_EXACT_ORDER)) {
        return;
    }
    tl_runtime *runtime = start_runtime(2);
    clear_diary();
    request_times(runtime, register_with_key(runtime, compute_for, AS_POINTER(MS), 1), 1);
    request_times(runtime, register_with_key(runtime, write_letter, AS_POINTER('w'), 1), 1);
    request_times(runtime, register_function(runtime, compute_for, AS_POINTER(2 * MS)), 1);
    request_times(runtime, register_function(runtime, write_letter, AS_POINTER('l')), 2);
    CHECK_OK(tl_runtime_destroy(runtime));
    CHECK(diary_reads("wll"));
}

static void cancelled_requests_pass_the_key_on(void)
{
    tl_runtime *runtime = start_runtime(1);
    holder owner;
    take_key(runtime, &owner, 1);
    atomic_int ran = 0;
    tl_task_id doomed = register_with_key(runtime, count_up, &ran, 1);
    request_times(runtime, doomed, 3);
    request_times(runtime, register_with_key(runtime, count_up, &ran, 1), 2);
    pass_the_blocked(runtime);
    CHECK_OK(tl_task_remove(runtime, doomed));
    give_key_back(runtime, &owner);
    CHECK_EQUAL(ran, 2);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void a_discard_cancels_blocked_requests(void)
{
    tl_runtime *runtime = start_runtime(1);
    holder owner;
    take_key(runtime, &owner, 1);
    ends counts = {0};
    tl_task_spec spec = counting_spec(&counts);
    spec.keys = &(uint64_t){1};
    spec.key_count = 1;
    request_times(runtime, register_spec(runtime, spec), 20);
    pass_the_blocked(runtime);
    CHECK_OK(tl_runtime_discard(runtime));
    CHECK_EQUAL(counts.cancellations, 20);
    tl_request_release(owner.release);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void release_plug(void *self)
{
    gate_open(&((plug *)self)->release);
}

/* The holder of the key ends only after the cancellation, so a request that is left parked means a
 * deadlock. The request takes many free keys on its way to the busy one, and the discard comes a
 * little later in each round, so that in some it falls between the worker's look and the parking.
 */
static void a_discard_cancels_a_request_that_is_about_to_park(void)
{
    if (!queue_is(TL_WORK_CONSERVING)) {
        return;
    }
    uint64_t keys[500];
    for (size_t index = 0; index < TL_LENGTH(keys); index++) {
        keys[index] = index + 1;
    }
    for (int64_t round = 0; round < 20; round++) {
        tl_runtime *runtime = start_runtime(2);
        plug owner;
        plug_init(&owner);
        tl_task_id task = register_spec(runtime, (tl_task_spec){.function = return_argument,
                                                                .argument = &owner,
                                                                .cancelled = release_plug,
                                                                .keys = keys,
                                                                .key_count = TL_LENGTH(keys)});
        request_times(runtime, register_with_key(runtime, hold_worker, &owner, TL_LENGTH(keys)), 1);
        gate_pass(&owner.started);
        tl_request *request = request_handle(runtime, task, (tl_request_options){0});
        tl_host_compute(round * tl_host_wake_cost_ns() / 4);
        CHECK_OK(tl_runtime_discard(runtime));
        CHECK_EQUAL(finish_request(request), TL_ECANCELED);
        CHECK_OK(tl_runtime_destroy(runtime));
    }
}

/* ---- A request with two keys, each of which has a stream of requests of its own ---- */

enum {
    STREAM_LENGTH = 200
};

static void request_streams(tl_runtime *runtime, tl_task_id second_stream)
{
    tl_task_id first_stream = register_with_key(runtime, compute_for, AS_POINTER(MS), 1);
    request_times(runtime, first_stream, 1);
    sleep_for(MS / 2);
    request_times(runtime, second_stream, 1);
    sleep_for(MS / 4);
    request_times(runtime,
                  register_spec(runtime, (tl_task_spec){.function = write_letter,
                                                        .argument = AS_POINTER('g'),
                                                        .keys = (uint64_t[]){1, 2},
                                                        .key_count = 2}),
                  1);
    sleep_for(MS / 8);
    for (int index = 0; index < STREAM_LENGTH; index++) {
        request_times(runtime, first_stream, 1);
        request_times(runtime, second_stream, 1);
    }
}

static void a_request_with_two_busy_keys_does_not_starve(void)
{
    if (!queue_is(TL_WORK_CONSERVING)) {
        return;
    }
    tl_runtime *runtime = start_runtime(4);
    clear_diary();
    int64_t began_ns = tl_now_ns();
    request_streams(runtime, register_with_key(runtime, compute_for, AS_POINTER(MS), 2));
    CHECK_OK(tl_runtime_destroy(runtime));
    CHECK(diary_reads("g"));
    CHECK_THAT(the_diary.times_ns[0] - began_ns, <, 10 * MS);
}

static int compute_and_wait_for(void *task)
{
    tl_host_compute(MS);
    return finish_request(
        request_handle(tl_current_runtime(), *(tl_task_id *)task, (tl_request_options){0}));
}

static int runs_before_the_wait;

static int wait_in_one_run(void *task)
{
    return runs_before_the_wait-- == 0 ? compute_and_wait_for(task) : compute_for(AS_POINTER(MS));
}

/* The request with both keys comes to keep the first while it is parked at the second. In one of
 * the rounds, the holder of that then waits for a task that needs the first. */
static void a_holder_can_wait_for_a_task_with_another_key(void)
{
    for (int round = 0; round < 8; round++) {
        tl_runtime *runtime = start_runtime(4);
        clear_diary();
        runs_before_the_wait = round;
        tl_task_id helper = register_with_key(runtime, return_argument, NULL, 1);
        tl_task_id waiter = register_with_key(runtime, wait_in_one_run, &helper, 2);
        request_streams(runtime, waiter);
        CHECK_OK(tl_task_wait(runtime, waiter));
        CHECK_EQUAL(history_of(runtime, waiter).successes, STREAM_LENGTH + 1);
        CHECK_OK(tl_runtime_destroy(runtime));
        CHECK(diary_reads("g"));
    }
}

static void a_holder_cannot_wait_for_its_own_key(void)
{
    tl_runtime *runtime = start_runtime(1);
    atomic_int ran = 0;
    tl_task_id rival = register_with_key(runtime, count_up, &ran, 1);
    tl_task_id waiter = register_with_key(runtime, compute_and_wait_for, &rival, 1);
    CHECK_EQUAL(finish_request(request_handle(runtime, waiter, (tl_request_options){0})),
                TL_ECONTEXT);
    CHECK_OK(tl_runtime_destroy(runtime));
    CHECK_EQUAL(ran, 1);
}

static int run_alone(void *running)
{
    CHECK_EQUAL(atomic_fetch_add((atomic_int *)running, 1), 0);
    tl_host_compute(TL_MILLISECOND);
    atomic_fetch_sub((atomic_int *)running, 1);
    return 0;
}

static void a_run_keeps_its_task_excluded_while_partners_come_and_go(void)
{
    tl_runtime *runtime = start_runtime(4);
    atomic_int running = 0;
    tl_task_spec spec = {.function = run_alone, .argument = &running};
    tl_task_id task = 0;
    CHECK_OK(tl_task_register(runtime, &spec, &task));
    for (int round = 0; round < 4; round++) {
        tl_task_id partner = 0;
        CHECK_OK(tl_task_register(runtime, &spec, &partner));
        CHECK_OK(tl_task_exclude(runtime, task, partner));
        CHECK_OK(round % 3 == 0 ? tl_task_request(runtime, task) : 0);
        tl_host_compute(TL_MICROSECOND);
        CHECK_OK(tl_task_remove(runtime, partner));
    }
    CHECK_OK(tl_runtime_destroy(runtime));
}

int test_exclusion(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_HOSTS(tasks_that_share_a_key_never_overlap),
        ON_BOTH_HOSTS(pairs_never_overlap),
        IN_VIRTUAL_TIME(other_keys_and_no_key_run_side_by_side, 4),
        ON_BOTH_HOSTS(blocked_requests_hold_nobody_up_and_keep_their_places),
        IN_VIRTUAL_TIME(a_woken_request_goes_before_later_equals, 2),
        ON_BOTH_HOSTS(cancelled_requests_pass_the_key_on),
        ON_BOTH_HOSTS(a_discard_cancels_blocked_requests),
        ON_BOTH_HOSTS(a_discard_cancels_a_request_that_is_about_to_park),
        IN_VIRTUAL_TIME(a_request_with_two_busy_keys_does_not_starve, 4),
        IN_VIRTUAL_TIME(a_holder_can_wait_for_a_task_with_another_key, 4),
        ON_BOTH_HOSTS(a_holder_cannot_wait_for_its_own_key),
        IN_VIRTUAL_TIME(a_run_keeps_its_task_excluded_while_partners_come_and_go, 4),
    };
    return cmocka_run_group_tests_name("exclusion", tests, NULL, NULL);
}
