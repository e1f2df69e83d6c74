/* What the runtime promises about costs, counters, hints and bad arguments. It is linked with the
 * formula `critical-path`. */
#include <string.h>

#include "tests/support/hosted.h"

#ifdef TL_SIMULATED
#include "sim/machine/machine.h"
#endif

static int fork_tree(void *depth)
{
    tl_host_compute(TL_MICROSECOND);
    if (depth == NULL) {
        return 0;
    }
    tl_child child;
    CHECK_OK(tl_fork(&child, fork_tree, AS_POINTER((intptr_t)depth - 1)));
    CHECK_OK(fork_tree(AS_POINTER((intptr_t)depth - 1)));
    return tl_join(&child);
}

#ifdef TL_SIMULATED

static int time_tree_of_forks(void *unused)
{
    (void)unused;
    CHECK_OK(fork_tree(AS_POINTER(8))); /* Lets the queue make room. */
    int64_t began_ns = tl_now_ns();
    CHECK_OK(fork_tree(AS_POINTER(8)));
    CHECK_THAT(tl_now_ns() - began_ns, <, TL_SECOND);
    tl_host_free(tl_host_alloc(1));
    CHECK_THAT(tl_now_ns() - began_ns, >, TL_SECOND);
    return 0;
}

static void run_tree_of_forks(void *unused)
{
    tl_runtime *runtime = start_runtime(1);
    CHECK_OK(tl_run(runtime, time_tree_of_forks, unused));
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void a_fork_allocates_nothing(void **state)
{
    (void)state;
    tl_machine machine = *tl_machine_find("generic");
    machine.cores = 1;
    machine.allocation_ns = TL_SECOND;
    assert_int_equal(tl_machine_run(&machine, run_tree_of_forks, NULL).verdict,
                     TL_MACHINE_FINISHED);
}

#endif

static bool queue_steals(void)
{
    return strcmp(tl_queue_strategy.name, "steal") == 0 ||
           strcmp(tl_queue_strategy.name, "hybrid") == 0;
}

static void steals_are_counted(void)
{
    tl_runtime *runtime = start_runtime(8);
    CHECK_OK(tl_run(runtime, fork_tree, AS_POINTER(10)));
    tl_counters counters = counters_of(runtime, TL_ALL_WORKERS);
    CHECK(queue_steals() ? counters.steals >= 7 : counters.steals == 0);
    CHECK_EQUAL(counters.failed_steals > 0, queue_steals());
    CHECK_OK(tl_runtime_destroy(runtime));
}

static int take_lock(void *lock)
{
    tl_mutex_lock(lock);
    tl_mutex_unlock(lock);
    return 0;
}

static void a_wait_for_a_lock_is_counted(void)
{
    tl_runtime *runtime = start_runtime(1);
    tl_mutex lock;
    tl_mutex_init(&lock);
    tl_mutex_lock(&lock);
    CHECK_OK(tl_spawn(runtime, take_lock, &lock));
    tl_host_compute(TL_MILLISECOND);
    tl_mutex_unlock(&lock);
    CHECK_OK(tl_runtime_wait_idle(runtime, TL_FOREVER));
    tl_counters counters = counters_of(runtime, 0);
    CHECK_THAT(counters.lock_waits, >=, 1);
    CHECK_EQUAL(counters.lock_wait_ns, TL_MILLISECOND);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static int start_batch_at_home(void *batch)
{
    CHECK_OK(tl_batch_start(batch));
    CHECK_EQUAL(counters_of(tl_current_runtime(), tl_current_worker()).queue_depth, 3);
    return 0;
}

static void a_batch_starts_on_its_workers_own_deque(void)
{
    if (!queue_steals()) {
        return;
    }
    tl_runtime *runtime = start_runtime(2);
    plug stopper;
    plug_worker(runtime, &stopper);
    const tl_item item = {return_argument, NULL};
    tl_batch *batch = NULL;
    CHECK_OK(tl_batch_create(&batch, runtime, (tl_item[]){item, item, item}, 3, NULL));
    CHECK_OK(tl_run(runtime, start_batch_at_home, batch));
    gate_open(&stopper.release);
    CHECK_OK(tl_batch_wait(batch));
    tl_batch_release(batch);
    CHECK_OK(tl_runtime_destroy(runtime));
}

/* Three lone nodes come first, and then a chain of three. In that order two workers need 4 ms. */
static void cost_hints_put_the_longest_path_first(void)
{
    if (!queue_is(TL_EXACT_ORDER)) {
        return;
    }
    tl_runtime *runtime = start_runtime(2);
    tl_graph *graph = NULL;
    CHECK_OK(tl_graph_create(&graph));
    for (tl_node node = 0; node < 6; node++) {
        CHECK_OK(tl_graph_add(graph, compute_for, AS_POINTER(TL_MILLISECOND), NULL));
        CHECK_OK(tl_graph_set_cost(graph, node, TL_MILLISECOND));
        CHECK_OK(node > 3 ? tl_graph_precede(graph, node - 1, node) : 0);
    }
    int64_t began_ns = tl_now_ns();
    CHECK_OK(tl_graph_run(graph, runtime));
    CHECK_EQUAL(tl_now_ns() - began_ns, 3 * TL_MILLISECOND);
    CHECK_OK(tl_graph_destroy(graph));
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void a_bad_argument_is_an_error_and_runs_nothing(void)
{
    tl_runtime *runtime = start_runtime(1);
    atomic_int runs = 0;
    tl_batch *batch = NULL;
    tl_graph *graph = NULL;
    CHECK_OK(tl_graph_create(&graph));
    CHECK_EQUAL(tl_runtime_create(NULL, NULL), TL_EINVAL);
    CHECK_EQUAL(tl_runtime_drain(runtime, -1), TL_EINVAL);
    CHECK_EQUAL(tl_spawn(NULL, count_up, &runs), TL_EINVAL);
    CHECK_EQUAL(tl_spawn(runtime, NULL, NULL), TL_EINVAL);
    CHECK_EQUAL(tl_spawn_with(runtime, count_up, &runs, &(tl_spawn_options){.cost_ns = -1}),
                TL_EINVAL);
    CHECK_EQUAL(tl_group_spawn(NULL, count_up, &runs), TL_EINVAL);
    CHECK_EQUAL(tl_parallel_for(runtime, 0, 1, 0, NULL, NULL), TL_EINVAL);
    CHECK_EQUAL(tl_batch_create(&batch, runtime, NULL, 1, NULL), TL_EINVAL);
    CHECK_EQUAL(tl_batch_wait(NULL), TL_EINVAL);
    CHECK_EQUAL(tl_graph_add(graph, NULL, NULL, NULL), TL_EINVAL);
    CHECK_EQUAL(tl_graph_precede(graph, 0, 1), TL_EINVAL);
    CHECK_EQUAL(tl_graph_wait(graph), TL_EINVAL);
    CHECK_OK(tl_graph_destroy(graph));
    CHECK_OK(tl_run(runtime, count_up, &runs));
    CHECK_OK(tl_runtime_destroy(runtime));
    CHECK_EQUAL(runs, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
#ifdef TL_SIMULATED
        cmocka_unit_test(a_fork_allocates_nothing),
#endif
        IN_VIRTUAL_TIME(steals_are_counted, 8),
        IN_VIRTUAL_TIME(a_wait_for_a_lock_is_counted, 1),
        ON_BOTH_HOSTS(a_batch_starts_on_its_workers_own_deque),
        IN_VIRTUAL_TIME(cost_hints_put_the_longest_path_first, 2),
        ON_BOTH_HOSTS(a_bad_argument_is_an_error_and_runs_nothing),
    };
    return cmocka_run_group_tests_name("guarantees", tests, NULL, NULL);
}
