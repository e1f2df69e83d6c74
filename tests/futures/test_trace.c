/* What TASKLAB_TRACE records, as the reader sees it.
 *
 * Each program's tasks use whole units of CPU time, so its work and its critical path are known
 * however the threads are scheduled.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tasklab.h>
#include <tasklab/host.h>

#include "tests/support/loading.h"

#define UNIT_NS (8 * MS)

/* The programs run in a child process, which must not return to cmocka. */
#define MUST(call) ((call) == 0 ? (void)0 : _exit(__LINE__ % 100 + 1))

static int use_unit(void *unused)
{
    (void)unused;
    int64_t until_ns = tl_host_thread_cpu_ns() + UNIT_NS;
    while (tl_host_thread_cpu_ns() < until_ns) {
    }
    return 0;
}

static int use_unit_in_step(void *unused, tl_value *value)
{
    (void)value;
    return use_unit(unused);
}

static const char *run_recorded(void (*program)(tl_runtime *runtime), unsigned threads)
{
    const char *path = write_text("recording", "what the file held before\n");
    (void)fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        tl_runtime *runtime = NULL;
        MUST(setenv("TASKLAB_TRACE", path, true));
        MUST(tl_runtime_create(&runtime, &(tl_options){.threads = threads}));
        program(runtime);
        MUST(tl_runtime_destroy(runtime));
        _exit(0);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    return path;
}

static tl_workload *record(void (*program)(tl_runtime *runtime), unsigned threads)
{
    tl_workload *workload = load(run_recorded(program, threads), NULL);
    assert_int_equal(workload->notes->len, 0);
    return workload;
}

/* Returns the sum of a column, which may be absent, and clears it. */
static int64_t take_column(const tl_workload *workload, int64_t *column)
{
    int64_t sum = 0;
    uint64_t rows = column != NULL ? tl_workload_info(workload, 1).tasks : 0;
    for (uint64_t row = 0; row < rows; row++) {
        sum += column[row];
        column[row] = 0;
    }
    return sum;
}

static void assert_shape(void (*program)(tl_runtime *runtime), int work, int critical_path)
{
    for (unsigned threads = 1; threads <= 3; threads += 2) {
        g_autoptr(tl_workload) workload = record(program, threads);
        take_column(workload, workload->table.block_ns);
        tl_info info = tl_workload_info(workload, 1);
        assert_int_equal(info.work_ns / UNIT_NS, work);
        assert_int_equal(info.critical_path_ns / UNIT_NS, critical_path);
    }
}

/* ---- Dependencies ---- */

static int fork_between_units(void *unused)
{
    tl_child children[2];
    use_unit(unused);
    MUST(tl_fork(&children[0], use_unit, NULL));
    MUST(tl_fork(&children[1], use_unit, NULL));
    MUST(tl_join(&children[1]));
    MUST(tl_join(&children[0]));
    return use_unit(unused);
}

static void forks(tl_runtime *runtime)
{
    MUST(tl_run(runtime, fork_between_units, NULL));
}

static int use_unit_on_piece(size_t begin, size_t end, void *unused)
{
    return end == begin + 1 ? use_unit(unused) : 1;
}

/* The main thread's own unit lies between the loops. */
static void loops(tl_runtime *runtime)
{
    MUST(tl_parallel_for(runtime, 0, 3, 1, use_unit_on_piece, NULL));
    use_unit(NULL);
    MUST(tl_parallel_for(runtime, 0, 2, 1, use_unit_on_piece, NULL));
}

static int do_nothing(void *unused)
{
    (void)unused;
    return 0;
}

/* More tasks than one line can name. */
static int await_wide_group(void *unused)
{
    tl_group group;
    tl_group_init(&group, tl_current_runtime());
    for (int index = 0; index < 40; index++) {
        MUST(tl_group_spawn(&group, index % 39 == 0 ? use_unit : do_nothing, NULL));
    }
    MUST(tl_group_wait(&group));
    return use_unit(unused);
}

static void groups(tl_runtime *runtime)
{
    MUST(tl_run(runtime, await_wide_group, NULL));
}

/* The last node's longer path ends in a node without work. */
static void graphs(tl_runtime *runtime)
{
    static const tl_node edges[][2] = {{0, 1}, {1, 2}, {2, 4}, {3, 4}};
    tl_graph *graph = NULL;
    MUST(tl_graph_create(&graph));
    for (int node = 0; node < 5; node++) {
        MUST(tl_graph_add(graph, node == 2 ? do_nothing : use_unit, NULL, NULL));
    }
    for (size_t edge = 0; edge < TL_LENGTH(edges); edge++) {
        MUST(tl_graph_precede(graph, edges[edge][0], edges[edge][1]));
    }
    MUST(tl_graph_run(graph, runtime));
    MUST(tl_run(runtime, use_unit, NULL));
    MUST(tl_graph_destroy(graph));
}

static void batches(tl_runtime *runtime)
{
    const tl_item items[] = {{do_nothing, NULL}, {use_unit, NULL}, {do_nothing, NULL}};
    tl_batch *first = NULL;
    tl_batch *second = NULL;
    MUST(tl_batch_create(&first, runtime, items, 3, NULL));
    MUST(tl_batch_create(&second, runtime, items, 3, first));
    MUST(tl_spawn(runtime, use_unit, NULL));
    MUST(tl_batch_start(first));
    MUST(tl_batch_wait(second));
    MUST(tl_run(runtime, use_unit, NULL));
    tl_batch_release(first);
    tl_batch_release(second);
}

/* The third batch joins the chain after the first has ended. The other two are empty. */
static void late_permits(tl_runtime *runtime)
{
    const tl_item item = {use_unit, NULL};
    tl_batch *chain[4];
    MUST(tl_batch_create(&chain[0], runtime, &item, 1, NULL));
    MUST(tl_batch_create(&chain[1], runtime, NULL, 0, chain[0]));
    MUST(tl_batch_start(chain[0]));
    MUST(tl_runtime_wait_idle(runtime, TL_FOREVER));
    MUST(tl_batch_create(&chain[2], runtime, &item, 1, chain[1]));
    MUST(tl_batch_create(&chain[3], runtime, NULL, 0, chain[2]));
    MUST(tl_batch_wait(chain[3]));
    MUST(tl_run(runtime, use_unit, NULL));
    for (size_t index = 0; index < TL_LENGTH(chain); index++) {
        tl_batch_release(chain[index]);
    }
}

static int await_two(void *unused, tl_value *value)
{
    tl_future *inputs[2];
    tl_future *both = NULL;
    MUST(tl_async(&inputs[0], tl_current_runtime(), use_unit_in_step, NULL));
    MUST(tl_then(&inputs[0], inputs[0], use_unit_in_step, NULL));
    MUST(tl_async(&inputs[1], tl_current_runtime(), use_unit_in_step, NULL));
    MUST(tl_when_all_done(&both, tl_current_runtime(), inputs, 2));
    MUST(tl_await(both, value));
    MUST(tl_yield());
    return use_unit(unused);
}

static void futures(tl_runtime *runtime)
{
    tl_future *future = NULL;
    MUST(tl_coroutine_start(&future, runtime, await_two, NULL));
    MUST(tl_sync_wait(future, NULL));
    MUST(tl_run(runtime, use_unit, NULL));
}

/* The inputs have ended already, so both combinators end on the main thread. */
static void late_combinators(tl_runtime *runtime)
{
    tl_future *inputs[2];
    tl_future *future = NULL;
    MUST(tl_async(&inputs[0], runtime, use_unit_in_step, NULL));
    MUST(tl_then(&inputs[0], inputs[0], use_unit_in_step, NULL));
    MUST(tl_async(&inputs[1], runtime, use_unit_in_step, NULL));
    MUST(tl_runtime_wait_idle(runtime, TL_FOREVER));
    MUST(tl_when_all_done(&future, runtime, inputs, 2));
    MUST(tl_with_timeout(&future, future, TL_SECOND, NULL));
    MUST(tl_then(&future, future, use_unit_in_step, NULL));
    MUST(tl_sync_wait(future, NULL));
}

/* One dependant is parked first, and the next finds its dependency met. */
static void requests(tl_runtime *runtime)
{
    tl_task_id tasks[3];
    for (int index = 0; index < 3; index++) {
        MUST(tl_task_register(runtime, &(tl_task_spec){.function = use_unit}, &tasks[index]));
        MUST(index > 0 ? tl_task_depend(runtime, tasks[index], tasks[index - 1], 0) : 0);
    }
    MUST(tl_task_request(runtime, tasks[1]));
    MUST(tl_runtime_wait_idle(runtime, TL_FOREVER) != TL_ESTUCK);
    MUST(tl_task_request(runtime, tasks[0]));
    MUST(tl_runtime_wait_idle(runtime, TL_FOREVER));
    tl_request *last = NULL;
    MUST(tl_task_request_with(runtime, tasks[2], NULL, &last));
    MUST(tl_request_wait(last));
    tl_request_release(last);
    MUST(tl_run(runtime, use_unit, NULL));
}

static void light_work_keeps_its_shape(void **state)
{
    (void)state;
    assert_shape(forks, 4, 3);
    assert_shape(loops, 6, 3);
    assert_shape(groups, 3, 2);
    assert_shape(graphs, 5, 4);
    assert_shape(batches, 4, 3);
}

static void futures_and_requests_keep_their_shape(void **state)
{
    (void)state;
    assert_shape(futures, 5, 4);
    assert_shape(requests, 4, 4);
}

static void a_permit_keeps_its_order_when_late_or_passed_through_an_empty_batch(void **state)
{
    (void)state;
    assert_shape(late_permits, 3, 3);
}

static void a_combinator_keeps_its_order_when_it_ends_outside_a_task(void **state)
{
    (void)state;
    assert_shape(late_combinators, 4, 3);
}

/* ---- Times ---- */

static int block_with_and_without_marks(void *unused)
{
    g_usleep(3 * UNIT_NS / US);
    tl_blocking_begin();
    g_usleep(3 * UNIT_NS / US);
    tl_blocking_end();
    return use_unit(unused);
}

static void blocker(tl_runtime *runtime)
{
    MUST(tl_spawn(runtime, block_with_and_without_marks, NULL));
}

static void blocked_time_is_kept_apart_whether_marked_or_not(void **state)
{
    (void)state;
    g_autoptr(tl_workload) workload = record(blocker, 1);
    assert_true(take_column(workload, workload->table.block_ns) > 5 * UNIT_NS);
    assert_int_equal(tl_workload_info(workload, 1).work_ns / UNIT_NS, 1);
}

static void crowd_on_one_cpu(tl_runtime *unused)
{
    (void)unused;
    tl_runtime *runtime = NULL;
    tl_host_pin(0);
    MUST(tl_runtime_create(&runtime, &(tl_options){.threads = 8}));
    for (int index = 0; index < 8; index++) {
        MUST(tl_spawn(runtime, use_unit, NULL));
    }
    MUST(tl_runtime_destroy(runtime));
}

/* Each of the eight threads waits for the CPU far longer than it uses it. */
static void waiting_for_a_cpu_is_not_blocking(void **state)
{
    (void)state;
    if (access("/proc/thread-self/schedstat", R_OK) != 0) {
        skip();
    }
    g_autoptr(tl_workload) workload = record(crowd_on_one_cpu, 1);
    assert_true(take_column(workload, workload->table.block_ns) < 8 * UNIT_NS);
    assert_int_equal(tl_workload_info(workload, 1).work_ns / UNIT_NS, 8);
}

static void late_arrival(tl_runtime *runtime)
{
    MUST(tl_spawn(runtime, do_nothing, NULL));
    g_usleep(2 * UNIT_NS / US);
    MUST(tl_spawn(runtime, do_nothing, NULL));
}

static int block_for_long(void *unused)
{
    (void)unused;
    g_usleep(400 * MS / US);
    return 0;
}

static void arrival_after_a_wait(tl_runtime *runtime)
{
    MUST(tl_run(runtime, block_for_long, NULL));
    MUST(tl_spawn(runtime, do_nothing, NULL));
}

static void arrivals_count_a_threads_own_time_and_not_its_waits(void **state)
{
    (void)state;
    g_autoptr(tl_workload) late = record(late_arrival, 1);
    assert_int_equal(tl_workload_info(late, 1).tasks, 2);
    assert_true(take_column(late, late->table.arrival_ns) >= 2 * UNIT_NS);

    g_autoptr(tl_workload) prompt = record(arrival_after_a_wait, 1);
    assert_true(take_column(prompt, prompt->table.arrival_ns) < 400 * MS);
}

/* ---- The file ---- */

static bool leaks_on_purpose;

/* LeakSanitizer asks this at an exit. */
int __lsan_is_turned_off(void) // NOLINT(bugprone-reserved-identifier,cert-dcl*)
{
    return leaks_on_purpose;
}

static void exit_without_destroying(tl_runtime *runtime)
{
    leaks_on_purpose = true;
    MUST(tl_spawn(runtime, do_nothing, NULL));
    MUST(tl_runtime_wait_idle(runtime, TL_FOREVER));
    exit(0);
}

static void an_exit_writes_what_was_buffered(void **state)
{
    (void)state;
    g_autoptr(tl_workload) workload = record(exit_without_destroying, 1);
    assert_int_equal(tl_workload_info(workload, 1).tasks, 1);
}

/* The thread that forks has waited for recorded work, and used more CPU time than its child. */
static void the_child_of_a_fork_inherits_nothing_of_the_recording(void **state)
{
    (void)state;
    tl_runtime *runtime = NULL;
    assert_true(g_setenv("TASKLAB_TRACE", write_text("parent", ""), true));
    assert_int_equal(tl_runtime_create(&runtime, NULL), 0);
    g_unsetenv("TASKLAB_TRACE");
    use_unit(NULL);
    assert_int_equal(tl_run(runtime, do_nothing, NULL), 0);
    assert_int_equal(tl_runtime_destroy(runtime), 0);
    assert_shape(forks, 4, 3);
}

static void a_file_that_cannot_be_written_is_an_error(void **state)
{
    (void)state;
    tl_runtime *runtime = NULL;
    assert_true(g_setenv("TASKLAB_TRACE", scratch_folder(), true));
    assert_int_equal(tl_runtime_create(&runtime, NULL), TL_EIO);
    g_unsetenv("TASKLAB_TRACE");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(light_work_keeps_its_shape),
        cmocka_unit_test(futures_and_requests_keep_their_shape),
        cmocka_unit_test(a_permit_keeps_its_order_when_late_or_passed_through_an_empty_batch),
        cmocka_unit_test(a_combinator_keeps_its_order_when_it_ends_outside_a_task),
        cmocka_unit_test(blocked_time_is_kept_apart_whether_marked_or_not),
        cmocka_unit_test(waiting_for_a_cpu_is_not_blocking),
        cmocka_unit_test(arrivals_count_a_threads_own_time_and_not_its_waits),
        cmocka_unit_test(an_exit_writes_what_was_buffered),
        cmocka_unit_test(the_child_of_a_fork_inherits_nothing_of_the_recording),
        cmocka_unit_test(a_file_that_cannot_be_written_is_an_error),
    };
    return cmocka_run_group_tests_name("trace", tests, make_scratch_folder, remove_scratch_folder);
}
