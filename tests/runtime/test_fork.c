/* Fork and join, parallel for, and what a task may count on while it waits. */
#include "suites.h"

typedef struct fib_call {
    int n;
    int value;
} fib_call;

static int fib_by_forks(void *argument)
{
    fib_call *call = argument;
    if (call->n < 2) {
        call->value = call->n;
        return 0;
    }
    fib_call first = {call->n - 1, 0};
    fib_call second = {call->n - 2, 0};
    tl_child child;
    CHECK_OK(tl_fork(&child, fib_by_forks, &first));
    fib_by_forks(&second);
    CHECK_OK(tl_join(&child));
    call->value = first.value + second.value;
    return 0;
}

static int fib_by_groups(void *argument)
{
    fib_call *call = argument;
    if (call->n < 2) {
        call->value = call->n;
        return 0;
    }
    fib_call calls[2] = {{call->n - 1, 0}, {call->n - 2, 0}};
    tl_group group;
    tl_group_init(&group, tl_current_runtime());
    CHECK_OK(tl_group_spawn(&group, fib_by_groups, &calls[0]));
    CHECK_OK(tl_group_spawn(&group, fib_by_groups, &calls[1]));
    CHECK_OK(tl_group_wait(&group));
    call->value = calls[0].value + calls[1].value;
    return 0;
}

static void recursion_ends_with_any_number_of_threads(void)
{
    for (unsigned threads = 1; threads <= 8; threads *= 2) {
        tl_runtime *runtime = start_runtime(threads);
        fib_call call = {18, 0};
        CHECK_OK(tl_run(runtime, fib_by_forks, &call));
        CHECK_EQUAL(call.value, 2584);
        CHECK_EQUAL(counters_of(runtime, TL_ALL_WORKERS).tasks,
                    4181); /* The root, and one fork for each inner call. */
        CHECK_OK(tl_runtime_destroy(runtime));
    }
}

/* In order of arrival this tree has a thousand tasks waiting at once. Nested on one stack they
 * would overflow it, and there are threads for only a few. */
static void recursion_ends_when_the_spare_threads_run_out(void)
{
    for (unsigned threads = 1; threads <= 3; threads++) {
        tl_runtime *runtime = start_runtime_with(
            (tl_options){.threads = threads, .spare_threads = threads, .stack_bytes = 256 << 10});
        fib_call by_groups = {16, 0};
        fib_call by_forks = {16, 0};
        CHECK_OK(tl_spawn(runtime, fib_by_forks, &by_forks));
        CHECK_OK(tl_run(runtime, fib_by_groups, &by_groups));
        CHECK_OK(tl_runtime_destroy(runtime));
        CHECK_EQUAL(by_groups.value, 987);
        CHECK_EQUAL(by_forks.value, 987);
    }
}

static int join_oldest_first(void *counter)
{
    tl_child children[100];
    for (int index = 0; index < 100; index++) {
        CHECK_OK(tl_fork(&children[index], return_argument, AS_POINTER(index)));
        CHECK_OK(tl_spawn(tl_current_runtime(), count_up, counter));
    }
    for (int index = 0; index < 100; index++) {
        CHECK_EQUAL(tl_join(&children[index]), index);
    }
    return 0;
}

static void children_can_be_joined_in_any_order(void)
{
    for (unsigned threads = 1; threads <= 3; threads++) {
        tl_runtime *runtime = start_runtime(threads);
        atomic_int spawned = 0;
        CHECK_OK(tl_run(runtime, join_oldest_first, &spawned));
        CHECK_OK(tl_runtime_destroy(runtime));
        CHECK_EQUAL(spawned, 100);
    }
}

static void a_fork_needs_a_task(void)
{
    tl_child child;
    CHECK_EQUAL(tl_fork(&child, return_argument, NULL), TL_ECONTEXT);
}

static int note_time(void *time_ns)
{
    *(int64_t *)time_ns = tl_now_ns();
    return 0;
}

static int offer_children_then_compute(void *unused)
{
    (void)unused;
    int64_t began_ns = tl_now_ns();
    int64_t forked_ns = 0;
    int64_t spawned_ns = 0;
    tl_child child;
    CHECK_OK(tl_fork(&child, note_time, &forked_ns));
    tl_host_compute(100 * TL_MILLISECOND);
    CHECK_OK(tl_spawn(tl_current_runtime(), note_time, &spawned_ns));
    tl_host_compute(100 * TL_MILLISECOND);
    CHECK_EQUAL(forked_ns, began_ns);
    CHECK_EQUAL(spawned_ns, began_ns + 100 * TL_MILLISECOND);
    return tl_join(&child);
}

static void a_lone_child_starts_at_once_on_an_idle_worker(void)
{
    if (queue_is(TL_WORK_CONSERVING)) {
        tl_runtime *runtime = start_runtime(2);
        CHECK_OK(tl_run(runtime, offer_children_then_compute, NULL));
        CHECK_OK(tl_runtime_destroy(runtime));
    }
}

/* With no thief about, a deque's owner stops using fences. Then it blocks until its child has run.
 */
static int fork_undisturbed_then_block(void *other_worker)
{
    fib_call call = {20, 0};
    CHECK_OK(fib_by_forks(&call));
    gate child_ran;
    gate_init(&child_ran);
    tl_child child;
    CHECK_OK(tl_fork(&child, open_gate, &child_ran));
    gate_open(&((plug *)other_worker)->release);
    gate_pass(&child_ran);
    return tl_join(&child);
}

static void a_child_is_taken_from_a_parent_that_has_long_been_alone(void)
{
    if (queue_is(TL_WORK_CONSERVING)) {
        tl_runtime *runtime = start_runtime(2);
        plug other_worker;
        plug_worker(runtime, &other_worker);
        CHECK_OK(tl_run(runtime, fork_undisturbed_then_block, &other_worker));
        CHECK_OK(tl_runtime_destroy(runtime));
    }
}

typedef struct lock_scene {
    _Atomic unsigned holder; /* 1 + the thread that is inside the pretended lock. */
    atomic_int rivals;
} lock_scene;

static int want_the_lock(void *argument)
{
    lock_scene *scene = argument;
    CHECK_THAT(scene->holder, !=, 1 + tl_host_thread_number());
    return count_up(&scene->rivals);
}

static int wait_inside_the_lock(void *argument)
{
    lock_scene *scene = argument;
    tl_group group;
    tl_group_init(&group, tl_current_runtime());
    scene->holder = 1 + tl_host_thread_number();
    for (int round = 0; round < 10; round++) {
        CHECK_OK(tl_spawn(tl_current_runtime(), want_the_lock, scene));
        CHECK_OK(tl_group_spawn(&group, compute_for, AS_POINTER(1000)));
        CHECK_OK(tl_spawn(tl_current_runtime(), want_the_lock, scene));
    }
    CHECK_OK(tl_group_wait(&group));
    scene->holder = 0;
    return 0;
}

static void a_waiter_runs_nothing_unrelated_on_its_own_thread(void)
{
    for (unsigned threads = 1; threads <= 2; threads++) {
        tl_runtime *runtime = start_runtime(threads);
        lock_scene scene = {0};
        CHECK_OK(tl_run(runtime, wait_inside_the_lock, &scene));
        CHECK_OK(tl_runtime_destroy(runtime));
        CHECK_EQUAL(scene.rivals, 20);
    }
}

static int wait_for_long_child(void *unused)
{
    (void)unused;
    tl_child child;
    CHECK_OK(tl_fork(&child, compute_for, AS_POINTER(10 * TL_MILLISECOND)));
    tl_host_compute(TL_MILLISECOND);
    CHECK_OK(tl_spawn(tl_current_runtime(), compute_for, AS_POINTER(9 * TL_MILLISECOND)));
    return tl_join(&child);
}

static void a_waiting_task_leaves_its_worker_to_other_work(void)
{
    if (queue_is(TL_WORK_CONSERVING)) {
        tl_runtime *runtime = start_runtime(2);
        int64_t began_ns = tl_now_ns();
        CHECK_OK(tl_run(runtime, wait_for_long_child, NULL));
        CHECK_OK(tl_runtime_wait_idle(runtime, TL_FOREVER));
        CHECK_EQUAL(tl_now_ns() - began_ns, 10 * TL_MILLISECOND);
        CHECK_OK(tl_runtime_destroy(runtime));
    }
}

typedef struct marking {
    unsigned char *visits;
    size_t grain;
} marking;

static int mark_range(size_t begin, size_t end, void *argument)
{
    const marking *job = argument;
    CHECK(begin < end && (job->grain == 0 || end - begin <= job->grain));
    for (size_t index = begin; index < end; index++) {
        job->visits[index]++;
    }
    return 0;
}

static void a_loop_visits_each_index_once(void)
{
    static const size_t grains[] = {0, 1, 7, 1000, SIZE_MAX};
    tl_runtime *runtime = start_runtime(3);
    for (size_t which = 0; which < TL_LENGTH(grains); which++) {
        unsigned char visits[1003] = {0};
        marking job = {visits, grains[which]};
        CHECK_OK(tl_parallel_for(runtime, 3, 1002, job.grain, mark_range, &job));
        CHECK_OK(tl_parallel_for(runtime, 5, 5, job.grain, mark_range, &job));
        for (size_t index = 0; index < sizeof visits; index++) {
            CHECK_EQUAL(visits[index], index >= 3 && index < 1002);
        }
    }
    CHECK_EQUAL(tl_parallel_for(runtime, 2, 1, 0, mark_range, NULL), TL_EINVAL);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static int fail_at_three(size_t begin, size_t end, void *pieces)
{
    (void)end;
    count_up(pieces);
    return begin == 3 ? 42 : 0;
}

static void a_loop_stops_at_a_failure(void)
{
    tl_runtime *runtime = start_runtime(1);
    atomic_int pieces = 0;
    CHECK_EQUAL(tl_parallel_for(runtime, 0, 1000, 1, fail_at_three, &pieces), 42);
    CHECK_EQUAL(pieces, 4);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static int compute_range(size_t begin, size_t end, void *unused)
{
    (void)unused;
    tl_host_compute((int64_t)(end - begin) * TL_MICROSECOND);
    return 0;
}

static void a_loop_uses_every_worker(void)
{
    if (queue_is(TL_WORK_CONSERVING)) {
        tl_runtime *runtime = start_runtime(4);
        int64_t began_ns = tl_now_ns();
        CHECK_OK(tl_parallel_for(runtime, 0, 3200, 0, compute_range, NULL));
        CHECK_EQUAL(tl_now_ns() - began_ns, 800 * TL_MICROSECOND);
        CHECK_OK(tl_runtime_destroy(runtime));
    }
}

int test_fork(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_HOSTS(recursion_ends_with_any_number_of_threads),
        ON_BOTH_HOSTS(recursion_ends_when_the_spare_threads_run_out),
        ON_BOTH_HOSTS(children_can_be_joined_in_any_order),
        ON_BOTH_HOSTS(a_fork_needs_a_task),
        IN_VIRTUAL_TIME(a_lone_child_starts_at_once_on_an_idle_worker, 2),
        ON_BOTH_HOSTS(a_child_is_taken_from_a_parent_that_has_long_been_alone),
        ON_BOTH_HOSTS(a_waiter_runs_nothing_unrelated_on_its_own_thread),
        IN_VIRTUAL_TIME(a_waiting_task_leaves_its_worker_to_other_work, 4),
        ON_BOTH_HOSTS(a_loop_visits_each_index_once),
        ON_BOTH_HOSTS(a_loop_stops_at_a_failure),
        IN_VIRTUAL_TIME(a_loop_uses_every_worker, 4),
    };
    return cmocka_run_group_tests_name("fork", tests, NULL, NULL);
}
