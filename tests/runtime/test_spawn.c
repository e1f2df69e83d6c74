/* Spawned tasks, groups, and the two ways to stop. */
#include "suites.h"

enum {
    SUBMITTERS = 3,
    TASKS_EACH = 2000
};

typedef struct submitter {
    tl_runtime *runtime;
    tl_host_thread *thread;
    gate *has_begun;
    int accepted;
    atomic_int endings[TASKS_EACH];
} submitter;

static void submit_until_refused(void *argument)
{
    submitter *self = argument;
    tl_spawn_options options = {.cancelled = count_call};
    for (; self->accepted < TASKS_EACH; self->accepted++) {
        int error =
            tl_spawn_with(self->runtime, count_up, &self->endings[self->accepted], &options);
        if (error != 0) {
            CHECK_EQUAL(error, TL_ESHUTDOWN);
            break;
        }
        if (self->accepted == TASKS_EACH / 4) {
            gate_open(self->has_begun);
        }
        tl_host_compute(100);
    }
}

/* Each task must end once if it was accepted, and never if it was refused. */
static void submit_while(int (*stop)(tl_runtime *runtime))
{
    tl_runtime *runtime = start_runtime(3);
    submitter *submitters = tl_host_alloc_lines(SUBMITTERS * sizeof *submitters);
    gate has_begun;
    gate_init(&has_begun);
    for (submitter *each = submitters; each < submitters + SUBMITTERS; each++) {
        each->runtime = runtime;
        each->has_begun = &has_begun;
        each->thread = start_thread(submit_until_refused, each, true);
    }
    gate_pass(&has_begun);
    CHECK_OK(stop(runtime));
    for (submitter *each = submitters; each < submitters + SUBMITTERS; each++) {
        tl_host_thread_join(each->thread);
    }
    CHECK_OK(tl_runtime_wait_idle(runtime, TL_FOREVER));
    for (submitter *each = submitters; each < submitters + SUBMITTERS; each++) {
        for (int index = 0; index < TASKS_EACH; index++) {
            CHECK_EQUAL(each->endings[index], index < each->accepted);
        }
    }
    CHECK_OK(tl_runtime_destroy(runtime));
    tl_host_free(submitters);
}

static int drain(tl_runtime *runtime)
{
    return tl_runtime_drain(runtime, TL_FOREVER);
}

static int wait_idle(tl_runtime *runtime)
{
    return tl_runtime_wait_idle(runtime, TL_FOREVER);
}

static void tasks_from_many_threads_each_run_once(void)
{
    submit_while(wait_idle);
}

static void a_submission_that_races_with_a_stop_is_refused_or_ends_once(void)
{
    submit_while(drain);
    submit_while(tl_runtime_discard);
}

static void a_group_reports_its_first_failure_and_is_then_as_new(void)
{
    tl_runtime *runtime = start_runtime(2);
    atomic_int ran = 0;
    tl_group group;
    tl_group_init(&group, runtime);
    CHECK_OK(tl_group_wait(&group));
    for (int index = 0; index < 50; index++) {
        CHECK_OK(tl_group_spawn(&group, count_up, &ran));
        CHECK_OK(tl_group_spawn(&group, return_argument, AS_POINTER(index == 20 ? -7 : 0)));
    }
    CHECK_EQUAL(tl_group_wait(&group), -7);
    CHECK_EQUAL(ran, 50);
    CHECK_OK(tl_group_spawn(&group, count_up, &ran));
    CHECK_OK(tl_group_wait(&group));
    CHECK_EQUAL(ran, 51);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static int must_not_run(void *unused)
{
    (void)unused;
    CHECK(!"a cancelled task ran");
    return 0;
}

static void a_cancelled_group_runs_the_callbacks_instead(void)
{
    tl_runtime *runtime = start_runtime(1);
    plug stopper;
    plug_worker(runtime, &stopper);
    atomic_int cancelled = 0;
    tl_group group;
    tl_group_init(&group, runtime);
    tl_spawn_options options = {.group = &group, .cancelled = count_call};
    for (int index = 0; index < 10; index++) {
        CHECK_OK(tl_spawn_with(runtime, must_not_run, &cancelled, &options));
    }
    tl_group_cancel(&group);
    gate_open(&stopper.release);
    CHECK_EQUAL(tl_group_wait(&group), TL_ECANCELED);
    CHECK_EQUAL(cancelled, 10);
    CHECK_OK(tl_group_spawn(&group, return_argument, NULL));
    CHECK_OK(tl_group_wait(&group));
    CHECK_OK(tl_runtime_destroy(runtime));
}

/* A sanitizer sees any access to the group after the wait has returned. */
static void a_waiter_may_free_its_group_at_once(void)
{
    tl_runtime *runtime = start_runtime(2);
    atomic_int ran = 0;
    for (int round = 1; round <= 300; round++) {
        tl_group *group = tl_host_alloc(sizeof *group);
        tl_group_init(group, runtime);
        CHECK_OK(tl_group_spawn(group, count_up, &ran));
        /* So that the next push meets a worker at every stage. */
        tl_host_compute((int64_t)round * 100);
        CHECK_OK(tl_group_spawn(group, count_up, &ran));
        CHECK_OK(tl_group_wait(group));
        tl_host_free(group);
        CHECK_EQUAL(ran, 2 * round);
    }
    CHECK_OK(tl_runtime_destroy(runtime));
}

static int misuse_from_a_task(void *group)
{
    tl_runtime *runtime = tl_current_runtime();
    CHECK_EQUAL(tl_group_wait(group), TL_ECONTEXT);
    CHECK_EQUAL(tl_runtime_wait_idle(runtime, 0), TL_ECONTEXT);
    CHECK_EQUAL(tl_runtime_discard(runtime), TL_ECONTEXT);
    CHECK_EQUAL(tl_runtime_destroy(runtime), TL_ECONTEXT);
    return tl_current_worker();
}

static void a_wait_for_oneself_is_an_error(void)
{
    tl_runtime *runtime = start_runtime(1);
    tl_group group;
    tl_group_init(&group, runtime);
    CHECK_OK(tl_group_spawn(&group, misuse_from_a_task, &group));
    CHECK_OK(tl_group_wait(&group));
    CHECK_EQUAL(tl_current_worker(), TL_ECONTEXT);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void a_submission_past_the_queue_limit_fails(void)
{
    tl_runtime *runtime = start_runtime_with((tl_options){.threads = 1, .queue_limit = 3});
    atomic_int ran = 0;
    for (int round = 1; round <= 2; round++) {
        plug stopper;
        plug_worker(runtime, &stopper);
        for (int index = 0; index < 3; index++) {
            CHECK_OK(tl_spawn(runtime, count_up, &ran));
        }
        CHECK_EQUAL(tl_spawn(runtime, must_not_run, NULL), TL_EFULL);
        gate_open(&stopper.release);
        CHECK_OK(wait_idle(runtime));
        CHECK_EQUAL(ran, 3 * round);
    }
    CHECK_OK(tl_runtime_destroy(runtime));
}

static int spawn_next_in_line(void *left)
{
    tl_host_compute(10 * TL_MICROSECOND);
    if (atomic_fetch_sub((atomic_int *)left, 1) > 1) {
        CHECK_OK(tl_spawn(tl_current_runtime(), spawn_next_in_line, left));
    }
    return 0;
}

static void a_drain_finishes_the_children_too(void)
{
    tl_runtime *runtime = start_runtime(2);
    atomic_int left = 200;
    CHECK_OK(tl_spawn(runtime, spawn_next_in_line, &left));
    CHECK_OK(drain(runtime));
    CHECK_EQUAL(left, 0);
    CHECK_EQUAL(tl_spawn(runtime, must_not_run, NULL), TL_ESHUTDOWN);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static int work_a_millisecond(void *counts)
{
    tl_host_compute(TL_MILLISECOND);
    return count_up(counts);
}

static void count_second(void *counts)
{
    count_up((atomic_int *)counts + 1);
}

static void a_drain_discards_what_is_left_at_its_deadline(void)
{
    tl_runtime *runtime = start_runtime(1);
    atomic_int counts[2] = {0, 0};
    int64_t began_ns = tl_now_ns();
    for (int index = 0; index < 10; index++) {
        CHECK_OK(tl_spawn_with(runtime, work_a_millisecond, counts,
                               &(tl_spawn_options){.cancelled = count_second}));
    }
    CHECK_EQUAL(tl_runtime_wait_idle(runtime, TL_MILLISECOND), TL_ETIMEDOUT);
    CHECK_EQUAL(tl_runtime_drain(runtime, 2500 * TL_MICROSECOND), TL_ETIMEDOUT);
    CHECK_EQUAL(tl_now_ns() - began_ns, 4 * TL_MILLISECOND);
    CHECK_EQUAL(counts[0], 4);
    CHECK_EQUAL(counts[1], 6);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static int outlast_a_discard(void *unused)
{
    (void)unused;
    tl_group group;
    tl_group_init(&group, tl_current_runtime());
    CHECK_OK(tl_group_spawn(&group, must_not_run, NULL));
    tl_host_compute(2 * TL_MILLISECOND);
    CHECK_EQUAL(tl_group_spawn(&group, must_not_run, NULL), TL_ESHUTDOWN);
    CHECK_EQUAL(tl_group_wait(&group), TL_ECANCELED);
    tl_child child;
    CHECK_OK(tl_fork(&child, return_argument, AS_POINTER(5)));
    return tl_join(&child);
}

static void a_discard_lets_running_tasks_finish_and_wakes_their_waits(void)
{
    tl_runtime *runtime = start_runtime(1);
    tl_group group;
    tl_group_init(&group, runtime);
    CHECK_OK(tl_group_spawn(&group, outlast_a_discard, NULL));
    tl_host_compute(TL_MILLISECOND);
    CHECK_OK(tl_runtime_discard(runtime));
    CHECK_EQUAL(tl_group_wait(&group), 5);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static int run_in_the_other(void *other)
{
    CHECK(tl_current_runtime() != other);
    return tl_run(other, return_argument, AS_POINTER(9));
}

static void two_runtimes_work_side_by_side(void)
{
    tl_runtime *first = start_runtime(1);
    tl_runtime *second = start_runtime(1);
    CHECK_EQUAL(tl_run(first, run_in_the_other, second), 9);
    CHECK_OK(tl_runtime_discard(first));
    CHECK_EQUAL(tl_run(second, return_argument, AS_POINTER(3)), 3);
    CHECK_OK(tl_runtime_destroy(first));
    CHECK_OK(tl_runtime_destroy(second));
}

int test_spawn(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_HOSTS(tasks_from_many_threads_each_run_once),
        ON_BOTH_HOSTS(a_submission_that_races_with_a_stop_is_refused_or_ends_once),
        ON_BOTH_HOSTS(a_group_reports_its_first_failure_and_is_then_as_new),
        ON_BOTH_HOSTS(a_cancelled_group_runs_the_callbacks_instead),
        ON_BOTH_HOSTS(a_waiter_may_free_its_group_at_once),
        ON_BOTH_HOSTS(a_wait_for_oneself_is_an_error),
        ON_BOTH_HOSTS(a_submission_past_the_queue_limit_fails),
        ON_BOTH_HOSTS(a_drain_finishes_the_children_too),
        IN_VIRTUAL_TIME(a_drain_discards_what_is_left_at_its_deadline, 1),
        IN_VIRTUAL_TIME(a_discard_lets_running_tasks_finish_and_wakes_their_waits, 1),
        ON_BOTH_HOSTS(two_runtimes_work_side_by_side),
    };
    return cmocka_run_group_tests_name("spawn", tests, NULL, NULL);
}
