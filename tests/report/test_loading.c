/* Damaged, unfinished and reordered folders. */
#include "tests/report/folder.h"
#include "tests/report/groups.h"

static void assert_refused(const char *path, const char *cause)
{
    g_autoptr(GError) error = NULL;
    assert_null(tl_results_load(path, &error));
    assert_contains(error->message, cause);
    assert_lacks(error->message, "\n");
}

static void append_to_results(const folder *made, const char *text)
{
    g_autofree char *path = g_build_filename(made->path, "results.jsonl", NULL);
    g_autofree char *before = folder_read(made, "results.jsonl");
    g_autofree char *after = g_strconcat(before, text, NULL);
    assert_true(g_file_set_contents(path, after, -1, NULL));
}

static void what_is_not_a_folder_of_runs_is_refused(void **state)
{
    (void)state;
    g_autoptr(folder) made = folder_new();
    assert_refused(made->path, "is not a results folder");
    folder_save(made);
    assert_refused(made->path, "holds no finished run");
    json_t *line = folder_add(made, (invented){0});
    json_object_del(line, "result");
    folder_save(made);
    assert_refused(made->path, "results.jsonl: line 1: the run lacks");
    json_object_set_new(line, "experiment", json_string("other"));
    folder_save(made);
    assert_refused(made->path, "another experiment");
}

static void a_newer_format_is_refused(void **state)
{
    (void)state;
    g_autoptr(folder) made = folder_new();
    json_object_set_new(folder_add(made, (invented){0}), "format", json_integer(2));
    folder_save(made);
    assert_refused(made->path, "results.jsonl: line 1: its format is 2");
    json_object_set_new(made->experiment, "format", json_integer(3));
    folder_save(made);
    assert_refused(made->path, "experiment.json: its format is 3");
}

static void only_the_last_line_may_be_cut_short(void **state)
{
    (void)state;
    g_autoptr(folder) made = folder_new();
    folder_add(made, (invented){0});
    json_object_set_new(made->experiment, "runs", json_integer(2));
    folder_save(made);
    append_to_results(made, "\r\n{\"format\": 1, \"exper");
    g_autoptr(tl_results) results = tl_results_load(made->path, NULL);
    assert_non_null(results);
    g_autofree char *text = tl_report_text(results);
    assert_contains(text, "unfinished: 1 of its 2 runs");
    append_to_results(made, "\n");
    assert_refused(made->path, "results.jsonl: line 3:");
}

static void the_order_of_lines_and_a_repeated_line_change_nothing(void **state)
{
    (void)state;
    const double factors[] = {1, 1.1, 0.9};
    g_autoptr(folder) made = folder_new();
    for (int cores = 1; cores <= 2; cores++) {
        folder_add_repeats(made, (invented){.label = "a", .cores = cores, .throughput = 70},
                           factors, 3);
        folder_add_repeats(made, (invented){.label = "b", .cores = cores, .throughput = 70},
                           factors, 3);
    }
    g_autofree char *before = folder_text(made);
    json_t *reversed = json_array();
    for (size_t i = 0; i < json_array_size(made->lines); i++) {
        json_array_insert(reversed, 0, json_array_get(made->lines, i));
    }
    json_array_append(reversed, json_array_get(reversed, 0));
    json_decref(made->lines);
    made->lines = reversed;
    g_autofree char *after = folder_text(made);
    assert_string_equal(before, after);
}

int test_loading(void)
{
    const struct CMUnitTest loading[] = {
        cmocka_unit_test(what_is_not_a_folder_of_runs_is_refused),
        cmocka_unit_test(a_newer_format_is_refused),
        cmocka_unit_test(only_the_last_line_may_be_cut_short),
        cmocka_unit_test(the_order_of_lines_and_a_repeated_line_change_nothing),
    };
    return cmocka_run_group_tests(loading, NULL, NULL);
}
