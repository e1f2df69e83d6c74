/* Other people's workload files, where they are at hand. */
#include "tests/readers/groups.h"
#include "tests/support/loading.h"

#include "sim/input/quantity.h"

#include <string.h>

static void require_public_files(void)
{
    if (!g_file_test(PUBLIC_WORKLOADS, G_FILE_TEST_IS_DIR)) {
        skip();
    }
}

/* file, tasks, edges, work, critical path, unit */
static void check_public_graph(char **cells)
{
    g_autofree char *path = g_build_filename(PUBLIC_WORKLOADS, cells[0], NULL);
    if (strcmp(cells[4], "CYCLE") == 0) {
        assert_refused(path, NULL, "cycle");
        assert_refused(path, NULL, "\"5\" -> \"6\"");
        return;
    }
    double unit_ns = strcmp(cells[5], "s") == 0 ? 1e9 : 1e3;
    int64_t figures[4];
    for (size_t index = 0; index < G_N_ELEMENTS(figures); index++) {
        tl_span cell = tl_span_of(cells[index + 1]);
        assert_int_equal(tl_parse_time(cell, index < 2 ? 1 : unit_ns, &figures[index]), TL_PARSED);
    }
    g_autoptr(tl_workload) workload = load(path, NULL);
    assert_figures(workload, figures[0], figures[1], figures[2], figures[3]);
}

static void public_graphs_give_their_figures(void **state)
{
    (void)state;
    require_public_files();
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(PUBLIC_WORKLOADS "/expected.csv", &text, NULL, NULL));
    g_auto(GStrv) rows = g_strsplit(g_strstrip(text), "\n", -1);
    assert_true(g_strv_length(rows) > 1);
    for (char **row = rows + 1; *row != NULL; row++) {
        g_auto(GStrv) cells = g_strsplit(g_strstrip(*row), ",", -1);
        check_public_graph(cells);
    }
}

static void public_traces_give_their_figures(void **state)
{
    (void)state;
    require_public_files();
    g_autoptr(tl_workload) sample =
        load(PUBLIC_WORKLOADS "/csv/azure-functions-2021-doc-sample.csv", NULL);
    assert_figures(sample, 6, 0, 85076 * MS, 42372 * MS);
    assert_int_equal(sample->table.arrival_ns[5], 60005720964);

    g_autoptr(tl_workload) excerpt =
        load(PUBLIC_WORKLOADS "/csv/azure-functions-2021-first500-rounded.csv", NULL);
    assert_figures(excerpt, 500, 0, 13699 * US, 405 * US);
    assert_int_equal(excerpt->table.arrival_ns[499], 2940 * US);
}

int run_public_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(public_graphs_give_their_figures),
        cmocka_unit_test(public_traces_give_their_figures),
    };
    return cmocka_run_group_tests_name("public", tests, NULL, NULL);
}
