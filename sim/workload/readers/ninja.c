/* A Ninja build folder, as the clean build of its default targets. Nothing in it is changed, and
 * none of its commands is run. */
#include "sim/workload/readers/ninja.h"

#include "sim/workload/readers/formats.h"

#include <string.h>

/* The value of "builddir" in build.ninja, where Ninja keeps its records; "." if it is not set. */
static char *find_records_folder(tl_span manifest)
{
    tl_span found = tl_span_of(".");
    tl_span line;
    while (tl_span_next_line(&manifest, &line)) {
        if (tl_span_skip(&line, "builddir")) {
            line = tl_span_trim(line);
            found = tl_span_skip(&line, "=") ? tl_span_trim(line) : found;
        }
    }
    return g_strndup(found.start, found.length);
}

static char *locate_records(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "build.ninja", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        tl_workload_fail(error,
                         "a folder has to be a Ninja build folder, and this has no build.ninja");
        return NULL;
    }
    g_autoptr(GBytes) manifest = tl_text_load(path, TL_MAX_FILE_BYTES, error);
    if (manifest == NULL) {
        return NULL;
    }
    g_autofree char *records = find_records_folder(tl_text_span(manifest));
    return g_path_is_absolute(records) ? g_steal_pointer(&records)
                                       : g_build_filename(folder, records, NULL);
}

static bool read_log(const char *records, tl_ninja_log *log, GError **error)
{
    g_autofree char *path = g_build_filename(records, ".ninja_log", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        return tl_workload_fail(error, "there is no .ninja_log to give the times; run ninja first");
    }
    g_autoptr(GBytes) text = tl_text_load(path, TL_MAX_FILE_BYTES, error);
    return text != NULL && tl_ninja_log_parse(tl_text_span(text), log, error);
}

static char *ask_for_graph(const char *folder, GError **error)
{
    const char *arguments[] = {"ninja", "-t", "graph", NULL};
    g_autofree char *output = NULL;
    g_autofree char *complaint = NULL;
    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (g_spawn_sync(folder, (char **)arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                     &complaint, &status, &cause) &&
        g_spawn_check_wait_status(status, &cause)) {
        return g_steal_pointer(&output);
    }
    const char *reason = complaint != NULL && complaint[0] != '\0' ? complaint : cause->message;
    tl_workload_fail(error, "ninja -t graph failed: %.*s", (int)strcspn(reason, "\n"), reason);
    return NULL;
}

static bool add_headers(const char *records, const tl_ninja_log *log, tl_builder *builder,
                        tl_workload *workload, GError **error)
{
    g_autofree char *path = g_build_filename(records, ".ninja_deps", NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return true;
    }
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, &cause);
    if (file == NULL) {
        return tl_workload_fail(error, "%s", cause->message);
    }
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    return tl_ninja_add_headers(tl_text_span(bytes), log, builder, workload, error);
}

static void note_other_targets(const tl_ninja_log *log, tl_workload *workload)
{
    size_t left_out = 0;
    GHashTableIter outputs;
    void *path = NULL;
    void *run = NULL;
    g_hash_table_iter_init(&outputs, log->outputs);
    while (g_hash_table_iter_next(&outputs, &path, &run)) {
        /* Nobody misses the step that regenerates the build's own description. */
        bool is_missed = !((const tl_ninja_run *)run)->has_task && strcmp(path, "build.ninja") != 0;
        left_out += is_missed ? 1 : 0;
    }
    if (left_out > 0) {
        tl_workload_note(workload,
                         "logged outputs that no default target needs are left out: %zu of them",
                         left_out);
    }
}

static bool read_ninja(const tl_input *input, tl_workload *workload, GError **error)
{
    if (!input->is_folder) {
        g_autofree char *folder = g_path_get_dirname(input->path);
        return tl_workload_fail(error, "give the build folder, %s, rather than a file in it",
                                folder);
    }
    g_autofree char *records = locate_records(input->path, error);
    g_auto(tl_ninja_log) log = {0};
    if (records == NULL || !read_log(records, &log, error)) {
        return false;
    }
    g_autofree char *graph = ask_for_graph(input->path, error);
    g_autoptr(tl_builder) builder = tl_builder_new(workload);
    if (graph == NULL || !tl_ninja_add_graph(tl_span_of(graph), &log, builder, workload, error) ||
        !add_headers(records, &log, builder, workload, error)) {
        return false;
    }
    note_other_targets(&log, workload);
    return tl_builder_finish(builder, error);
}

static bool is_ninja(const tl_input *input)
{
    return input->is_folder || strcmp(input->suffix, "ninja") == 0 ||
           g_str_has_suffix(input->path, ".ninja_log");
}

const tl_reader tl_ninja_reader = {
    .name = "ninja",
    .summary = "a Ninja build folder that has been built",
    .recognises = is_ninja,
    .read = read_ninja,
};
