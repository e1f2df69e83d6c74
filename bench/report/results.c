/* Reads a results folder, and sorts its lines into contests and entries. */
#include "bench/report/results.h"
#include "bench/experiment/json.h"
#include "bench/experiment/layout.h"
#include "bench/report/dimensions.h"
#include "bench/report/names.h"
#include "bench/report/parts.h"
#include "sim/input/text.h"

#include <math.h>
#include <string.h>

const char *const tl_mode_names[TL_MODE_COUNT] = {"simulated", "measured"};

static const char *keep(tl_results *results, const char *text)
{
    g_autofree char *printable = tl_name_printable(text);
    return g_string_chunk_insert_const(results->strings, printable);
}

static void free_entry(void *data)
{
    tl_entry *entry = data;
    g_array_unref(entry->runs);
    g_ptr_array_unref(entry->no_effect);
    g_free(entry);
}

static void free_contest(void *data)
{
    tl_contest *contest = data;
    json_decref(contest->dimensions);
    g_ptr_array_unref(contest->entries);
    g_hash_table_unref(contest->entry_by_label);
    g_ptr_array_unref(contest->classes);
    g_free(contest);
}

static tl_contest *contest_for(tl_results *results, tl_mode mode, json_t *configuration)
{
    json_auto_t *dimensions = tl_dimensions_read(results, configuration);
    char *dumped = json_dumps(dimensions, JSON_COMPACT | JSON_SORT_KEYS);
    g_autofree char *key = g_strconcat(tl_mode_names[mode], dumped, NULL);
    free(dumped);
    tl_contest *contest = g_hash_table_lookup(results->contest_by_key, key);
    if (contest == NULL) {
        contest = g_new0(tl_contest, 1);
        contest->mode = mode;
        contest->workload = keep(results, tl_json_text_or_empty(configuration, "workload"));
        contest->dimensions = g_steal_pointer(&dimensions);
        contest->entries = g_ptr_array_new_with_free_func(free_entry);
        contest->entry_by_label = g_hash_table_new(g_str_hash, g_str_equal);
        contest->classes = g_ptr_array_new();
        contest->first_run = INT64_MAX;
        g_ptr_array_add(results->contests, contest);
        g_hash_table_insert(results->contest_by_key, g_steal_pointer(&key), contest);
    }
    return contest;
}

static tl_entry *entry_for(tl_results *results, tl_contest *contest, const json_t *line)
{
    const char *label = keep(results, tl_json_text_or_empty(line, "label"));
    tl_entry *entry = g_hash_table_lookup(contest->entry_by_label, label);
    if (entry != NULL) {
        return entry;
    }
    entry = g_new0(tl_entry, 1);
    entry->label = label;
    entry->first_run = INT64_MAX;
    entry->runs = g_array_new(FALSE, FALSE, sizeof(tl_run));
    entry->no_effect = g_ptr_array_new();
    const json_t *choices = json_object_get(line, "no_effect");
    for (size_t i = 0; i < json_array_size(choices); i++) {
        const json_t *choice = json_array_get(choices, i);
        g_autofree char *sentence = g_strdup_printf("The choice of %s has no effect where %s",
                                                    tl_json_text_or_empty(choice, "choice"),
                                                    tl_json_text_or_empty(choice, "reason"));
        g_ptr_array_add(entry->no_effect, (void *)keep(results, sentence));
    }
    g_ptr_array_add(contest->entries, entry);
    g_hash_table_insert(contest->entry_by_label, (void *)label, entry);
    return entry;
}

static void note_workload(tl_results *results, tl_contest *contest, const json_t *result)
{
    contest->open_loop |= json_is_true(json_object_get(result, "open_loop"));
    if (json_is_true(json_object_get(result, "beyond_calibration"))) {
        contest->calibrated_cores = tl_json_integer(result, "calibrated_cores");
    }
    contest->resized |=
        json_array_size(json_object_get(json_object_get(result, "pool"), "sizes")) > 1;
    const json_t *classes = json_object_get(result, "classes");
    size_t count = json_array_size(classes) > 1 ? json_array_size(classes) : 0;
    for (size_t i = contest->classes->len; i < MIN(count, TL_CLASS_LIMIT); i++) {
        const char *name = tl_json_text_or_empty(tl_result_class(result, i), "name");
        g_ptr_array_add(contest->classes, (void *)keep(results, name));
    }
}

static void add_if_new(json_t *array, json_t *value)
{
    if (value != NULL && !tl_json_contains(array, value)) {
        json_array_append(array, value);
    }
}

/* The index of the first run whose seed is not below this one. */
static guint place_of_seed(const tl_entry *entry, int64_t seed)
{
    guint low = 0;
    guint high = entry->runs->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (tl_run_at(entry, middle)->seed < seed) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const tl_run *tl_entry_find_run(const tl_entry *entry, int64_t seed)
{
    guint index = place_of_seed(entry, seed);
    bool found = index < entry->runs->len && tl_run_at(entry, index)->seed == seed;
    return found ? tl_run_at(entry, index) : NULL;
}

static void read_run(tl_results *results, const json_t *line, tl_run *run)
{
    run->number = tl_json_integer(line, "run");
    run->seed = tl_json_integer(line, "seed");
    const char *status = tl_json_text_or_empty(line, "status");
    const json_t *result = NULL;
    if (strcmp(status, "ok") == 0) {
        result = json_object_get(line, "result");
    } else {
        g_autofree char *message = g_strdup(tl_json_text_or_empty(line, "message"));
        run->message = keep(results, g_strstrip(message)[0] != '\0' ? message : status);
    }
    run->has_timeline = json_object_get(result, "timeline") != NULL;
    run->saturated = json_is_true(json_object_get(result, "saturated"));
    run->schedule_digest = keep(results, tl_json_text_or_empty(result, "schedule_digest"));
    tl_metrics_read(result, run->metrics);
}

static bool check_format(const json_t *object, const char *path, size_t line, GError **error)
{
    int64_t format = tl_json_integer(object, "format");
    if (format > TL_RESULTS_FORMAT) {
        return tl_input_fail(error, path, line,
                             "its format is %" G_GINT64_FORMAT
                             ", and this tasklab reads up to %d; use a newer one",
                             format, TL_RESULTS_FORMAT);
    }
    return format > 0 || tl_input_fail(error, path, line, "it has no \"format\"");
}

static bool add_line(tl_results *results, tl_span text, const char *path, size_t number,
                     GError **error)
{
    json_error_t problem;
    json_auto_t *line = json_loadb(text.start, text.length, 0, &problem);
    if (line == NULL) {
        return tl_input_fail(error, path, number, "%s", problem.text);
    }
    if (!check_format(line, path, number, error)) {
        return false;
    }
    if (strcmp(tl_json_text_or_empty(line, "experiment"),
               tl_json_text_or_empty(results->experiment, "id")) != 0) {
        return tl_input_fail(error, path, number, "the run belongs to another experiment");
    }
    tl_mode mode = 0;
    while (mode < TL_MODE_COUNT &&
           strcmp(tl_json_text_or_empty(line, "mode"), tl_mode_names[mode]) != 0) {
        mode++;
    }
    json_t *configuration = json_object_get(line, "configuration");
    tl_run run = {.line = text.start, .line_length = text.length};
    read_run(results, line, &run);
    if (mode == TL_MODE_COUNT || !json_is_object(configuration) ||
        tl_json_text_or_empty(line, "status")[0] == '\0' ||
        (run.message == NULL && isnan(run.metrics[TL_THROUGHPUT]))) {
        return tl_input_fail(error, path, number,
                             "the run lacks its mode, configuration, status or result");
    }

    tl_contest *contest = contest_for(results, mode, configuration);
    tl_entry *entry = entry_for(results, contest, line);
    const tl_run *twin = tl_entry_find_run(entry, run.seed);
    if (twin != NULL) {
        /* Counting a run twice would narrow the intervals. */
        return twin->number == run.number ||
               tl_input_fail(error, path, number,
                             "another run has the same configuration, label and seed");
    }
    g_array_insert_val(entry->runs, place_of_seed(entry, run.seed), run);
    entry->first_run = MIN(entry->first_run, run.number);
    contest->first_run = MIN(contest->first_run, run.number);
    entry->failed += run.message != NULL;
    entry->saturated += run.saturated;
    results->run_count++;
    results->failed_runs += run.message != NULL;
    note_workload(results, contest, json_object_get(line, "result"));
    add_if_new(results->builds, json_object_get(line, "build"));
    add_if_new(results->hosts, json_object_get(line, "host"));
    return true;
}

/* For a path without the experiment's record, with a hint where it is a near miss. */
static bool refuse_folder(const char *folder, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    g_autofree char *neighbour = g_build_filename(parent, TL_RECORD_FILE, NULL);
    g_autofree char *summary = g_build_filename(folder, "summary.json", NULL);
    g_autofree char *name = g_path_get_basename(folder);
    g_autofree char *reason = NULL;
    if (!g_file_test(folder, G_FILE_TEST_EXISTS)) {
        reason = g_strdup("it does not exist");
    } else if (g_file_test(summary, G_FILE_TEST_EXISTS)) {
        reason = g_strdup_printf("it holds only the summary of one; in tasklab's source tree, "
                                 "scripts/reproduce %s reruns it",
                                 name);
    } else if (g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        reason = g_strdup("it has no " TL_RECORD_FILE);
    } else if (g_file_test(neighbour, G_FILE_TEST_EXISTS)) {
        reason = g_strdup_printf("it is a file; give its folder, %s", parent);
    } else {
        reason = g_strdup("it is a file");
    }
    return tl_input_fail(error, NULL, 0, "%s is not a results folder: %s", folder, reason);
}

static bool read_experiment(tl_results *results, GError **error)
{
    g_autofree char *path = g_build_filename(results->folder, TL_RECORD_FILE, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return refuse_folder(results->folder, error);
    }
    json_error_t problem;
    results->experiment = json_load_file(path, 0, &problem);
    if (results->experiment == NULL) {
        return tl_input_fail(error, path, (size_t)MAX(problem.line, 0), "%s", problem.text);
    }
    return check_format(results->experiment, path, 0, error);
}

static bool read_lines(tl_results *results, GError **error)
{
    g_autofree char *path = g_build_filename(results->folder, TL_RESULTS_FILE, NULL);
    gsize size = 0;
    if (!g_file_get_contents(path, &results->lines, &size, error)) {
        return false;
    }
    const char *start = results->lines;
    for (size_t number = 1;; number++) {
        const char *end = memchr(start, '\n', size - (size_t)(start - results->lines));
        if (end == NULL) {
            break; /* What is left, if anything, was cut short. */
        }
        tl_span text = {start, (size_t)(end - start)};
        if (tl_span_trim(text).length > 0 && !add_line(results, text, path, number, error)) {
            return false;
        }
        start = end + 1;
    }
    return results->run_count > 0 ||
           tl_input_fail(error, NULL, 0, "%s holds no finished run", path);
}

tl_results *tl_results_load(const char *folder, GError **error)
{
    tl_results *results = g_new0(tl_results, 1);
    results->folder = g_strdup(folder);
    results->strings = g_string_chunk_new(4096);
    results->contest_by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    results->contests = g_ptr_array_new_with_free_func(free_contest);
    results->builds = json_array();
    results->hosts = json_array();
    if (!read_experiment(results, error) || !read_lines(results, error)) {
        tl_results_free(results);
        return NULL;
    }
    tl_results_arrange(results);
    return results;
}

void tl_results_free(tl_results *results)
{
    if (results == NULL) {
        return;
    }
    g_clear_pointer(&results->parts, g_ptr_array_unref);
    g_hash_table_unref(results->contest_by_key);
    g_ptr_array_unref(results->contests);
    json_decref(results->builds);
    json_decref(results->hosts);
    json_decref(results->experiment);
    g_string_chunk_free(results->strings);
    g_free(results->lines);
    g_free(results->folder);
    g_free(results);
}

size_t tl_results_failed_runs(const tl_results *results)
{
    return results->failed_runs;
}

size_t tl_results_missing_runs(const tl_results *results)
{
    int64_t planned = tl_json_integer(results->experiment, "runs");
    return planned > (int64_t)results->run_count ? (size_t)planned - results->run_count : 0;
}

json_t *tl_run_parse(const tl_run *run)
{
    return json_loadb(run->line, run->line_length, 0, NULL);
}
