/* Writes invented runs in the format of a results folder. */
#include "tests/report/folder.h"

#include <glib/gstdio.h>
#include <string.h>

#include "tests/support/remove.h"

folder *folder_new(void)
{
    folder *made = g_new(folder, 1);
    made->path = g_dir_make_tmp("tasklab-report-XXXXXX", NULL);
    assert_non_null(made->path);
    made->experiment = json_pack("{s:i, s:s, s:s, s:s, s:{s:[i]}, s:[]}", "format", 1, "id", "test",
                                 "title", "A test", "command", "tasklab compare --out here",
                                 "definition", "threads", 4, "inputs");
    made->lines = json_array();
    return made;
}

void folder_free(folder *made)
{
    remove_tree(made->path);
    g_free(made->path);
    json_decref(made->experiment);
    json_decref(made->lines);
    g_free(made);
}

static json_t *invent_result(invented run)
{
    json_t *latency = json_pack("{s:f, s:f}", "p50", run.p99_ns / 4, "p99", run.p99_ns);
    return json_pack(
        "{s:i, s:f, s:f, s:O, s:o, s:b, s:b, s:[{s:f, s:f}, {s:f, s:f}], s:{s:i, s:i}}", "tasks",
        1000, "throughput_per_s", run.throughput, "makespan_ns", 1e12 / run.throughput, "wait_ns",
        latency, "response_ns", latency, "open_loop", run.rate != NULL, "saturated", run.saturated,
        "percentiles", "percentile", 50.0, "response_ns", run.p99_ns / 4, "percentile", 99.0,
        "response_ns", run.p99_ns, "time_ns", "work", 750, "sleep", 250);
}

json_t *folder_add(folder *made, invented run)
{
    run.label = run.label != NULL ? run.label : "fifo";
    run.workload = run.workload != NULL ? run.workload : "fib:n=20";
    run.cores = run.cores > 0 ? run.cores : 4;
    run.threads = run.threads > 0 ? run.threads : run.cores;
    run.throughput = run.throughput > 0 ? run.throughput : 1000;
    run.p99_ns = run.p99_ns > 0 ? run.p99_ns : 1e6;
    g_autofree char *name =
        g_strconcat(run.workload, run.rate != NULL ? ":rate=" : NULL, run.rate, NULL);
    json_t *configuration =
        json_pack("{s:s, s:s, s:{s:s*}, s:s?, s:i, s:i}", "workload", name, "workload_family",
                  run.workload, "workload_parameters", "rate", run.rate, "machine",
                  run.measured ? NULL : "generic", "cores", run.cores, "threads", run.threads);
    json_t *line =
        json_pack("{s:i, s:s, s:i, s:s, s:s, s:i, s:o, s:{s:i}, s:{s:i}, s:s, s:s*, s:o*}",
                  "format", 1, "experiment", "test", "run", (int)json_array_size(made->lines),
                  "mode", run.measured ? "measured" : "simulated", "label", run.label, "seed",
                  run.seed, "configuration", configuration, "build", "model_version", 1, "host",
                  "cores", run.cores, "status", run.crash != NULL ? "crashed" : "ok", "message",
                  run.crash, "result", run.crash != NULL ? NULL : invent_result(run));
    assert_int_equal(json_array_append_new(made->lines, line), 0);
    return line;
}

void folder_add_repeats(folder *made, invented run, const double *factors, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        invented repeat = run;
        repeat.seed = (int)i + 1;
        repeat.throughput *= factors[i];
        repeat.p99_ns *= factors[i];
        folder_add(made, repeat);
    }
}

void set_result(json_t *line, const char *key, const char *text)
{
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    assert_int_equal(json_object_set_new(json_object_get(line, "result"), key, value), 0);
}

void folder_save(const folder *made)
{
    g_autofree char *experiment = g_build_filename(made->path, "experiment.json", NULL);
    assert_int_equal(json_dump_file(made->experiment, experiment, 0), 0);
    g_autofree char *results = g_build_filename(made->path, "results.jsonl", NULL);
    FILE *file = fopen(results, "w");
    assert_non_null(file);
    for (size_t i = 0; i < json_array_size(made->lines); i++) {
        json_dumpf(json_array_get(made->lines, i), file, JSON_COMPACT);
        fputc('\n', file);
    }
    assert_int_equal(fclose(file), 0);
}

tl_results *folder_load(const folder *made)
{
    folder_save(made);
    GError *error = NULL;
    tl_results *results = tl_results_load(made->path, &error);
    if (results == NULL) {
        fail_msg("%s", error->message);
    }
    return results;
}

/* On one line, so that a test need not know where a sentence wraps. */
char *folder_text(const folder *made)
{
    g_autoptr(tl_results) results = folder_load(made);
    g_autofree char *text = tl_report_text(results);
    g_autoptr(GRegex) space = g_regex_new("\\s+", 0, 0, NULL);
    return g_regex_replace_literal(space, text, -1, 0, " ", 0, NULL);
}

void folder_write_report(const folder *made)
{
    g_autoptr(tl_results) results = folder_load(made);
    GError *error = NULL;
    if (!tl_report_write(results, &error)) {
        fail_msg("%s", error->message);
    }
}

char *folder_read(const folder *made, const char *name)
{
    g_autofree char *path = g_build_filename(made->path, name, NULL);
    char *contents = NULL;
    if (!g_file_get_contents(path, &contents, NULL, NULL)) {
        fail_msg("there is no %s", name);
    }
    return contents;
}

bool folder_has(const folder *made, const char *name)
{
    g_autofree char *path = g_build_filename(made->path, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

void check_contains(const char *text, const char *part, bool expected)
{
    if ((strstr(text, part) != NULL) != expected) {
        fprintf(stderr, "%.3000s\n", text);
        fail_msg("the text above %s \"%s\"", expected ? "lacks" : "contains", part);
    }
}
