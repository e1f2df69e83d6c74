/* The file that TASKLAB_TRACE writes. */
#include "tests/readers/groups.h"
#include "tests/support/loading.h"

#define HEADING "# tasklab trace v1\n"

static void a_fork_and_join_becomes_a_graph(void **state)
{
    (void)state;
    const char *text = HEADING "3 1 5000 40 0 18446744073709551615 2 2\n"
                               "# another thread's buffer\n"
                               "18446744073709551615 18446744073709551615 5000 30 900 1\n"
                               "9 9 5700 50 0\n"
                               "1 1 5000 10 0\n"
                               "2 1 5000 20 0 1\n";
    g_autoptr(tl_workload) workload = load(write_text("run.json", text), NULL);
    assert_figures(workload, 5, 4, 150, 980);
    assert_int_equal(workload->notes->len, 0);
    const int64_t compute_ns[] = {10, 20, 40, 30, 50};
    const int64_t block_ns[] = {0, 0, 0, 900, 0};
    const int64_t arrival_ns[] = {0, 0, 0, 0, 700};
    assert_memory_equal(workload->table.compute_ns, compute_ns, sizeof compute_ns);
    assert_memory_equal(workload->table.block_ns, block_ns, sizeof block_ns);
    assert_memory_equal(workload->table.arrival_ns, arrival_ns, sizeof arrival_ns);
}

/* 4 and 5 gather 1 to 3 for 6. Two follow 7, so it stays, and nothing follows 10. */
static void joints_keep_the_order_and_are_no_tasks(void **state)
{
    (void)state;
    const char *text =
        HEADING "1 1 0 300 0\n2 2 0 10 0\n3 3 0 10 0\n4 4 0 0 0 1 2\n5 5 0 0 0 4 3\n"
                "6 6 0 20 0 5\n7 7 0 0 0 6 2\n8 8 0 1 0 7\n9 9 0 2 0 7\n10 10 0 0 0 8 9\n";
    g_autoptr(tl_workload) workload = load(write_text("run", text), NULL);
    assert_figures(workload, 7, 7, 343, 322);
}

static void a_killed_program_leaves_a_usable_file(void **state)
{
    (void)state;
    g_autoptr(tl_workload) workload =
        load(write_text("run", HEADING "2 2 0 10 0 1\n3 3 0 10 1"), NULL);
    assert_figures(workload, 1, 0, 10, 10);
    assert_true(has_note(workload, "line 3 has no end"));
    assert_true(has_note(workload, "not complete"));
}

static void faults_name_their_line(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"# tasklab trace v2\nanything\n", "version 2 needs a newer tasklab"},
        {HEADING, "ran no task"},
        {HEADING "1 1 0 10\n", "line 2: the blocked time is missing"},
        {HEADING "1 1 0 -10 0\n", "line 2: the CPU time \"-10\""},
        {HEADING "1 1 0 10 0 x\n", "line 2: \"x\" is not an id"},
        {HEADING "1 1 9 10 0\n1 1 0 10 0\n", "line 3: the id 1 is also on line 2"},
        {HEADING "1 1 0 10 0 2\n2 1 0 10 0 1\n", "cycle"},
    };
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        assert_refused(write_text("run", cases[index][0]), NULL, cases[index][1]);
    }
}

int run_recording_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fork_and_join_becomes_a_graph),
        cmocka_unit_test(joints_keep_the_order_and_are_no_tasks),
        cmocka_unit_test(a_killed_program_leaves_a_usable_file),
        cmocka_unit_test(faults_name_their_line),
    };
    return RUN_GROUP(tests);
}
