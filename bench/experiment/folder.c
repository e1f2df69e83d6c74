/* Creates a results folder, resumes one, reads one back, and discards one. */
#include "bench/experiment/folder.h"

#include <errno.h>
#include <ftw.h>
#include <string.h>

#include <glib/gstdio.h>

#include "bench/experiment/failure.h"
#include "bench/experiment/files.h"
#include "bench/experiment/here.h"
#include "bench/experiment/inputs.h"
#include "bench/experiment/kit.h"
#include "bench/experiment/layout.h"

static json_t *make_origin(const tl_plan *plan, const json_t *inputs)
{
    g_autofree char *definition = json_dumps(plan->experiment->definition, TL_JSON_FLAGS);
    g_autoptr(GString) identity = g_string_new(definition);
    for (size_t index = 0; index < json_array_size(inputs); index++) {
        g_string_append(identity, tl_json_text(json_array_get(inputs, index), "sha256"));
    }
    g_string_append(identity, tl_kit_id());
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity->str, -1);
    return json_pack("{s:s#, s:o, s:o}", "experiment", hash, 16, "build", tl_build_json(), "host",
                     tl_host_json());
}

json_t *tl_plan_origin(const tl_plan *plan, GError **error)
{
    json_auto_t *inputs = tl_inputs_describe(plan, error);
    return inputs != NULL ? make_origin(plan, inputs) : NULL;
}

static json_t *load_record(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, TL_RECORD_FILE, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        tl_refuse(error, "%s is not a results folder: it has no " TL_RECORD_FILE, folder);
        return NULL;
    }
    json_error_t problem;
    json_auto_t *record = json_load_file(path, JSON_REJECT_DUPLICATES, &problem);
    int64_t format = tl_json_integer(record, "format");
    if (record == NULL) {
        tl_refuse(error, "%s: line %d: %s", path, problem.line, problem.text);
    } else if (format > TL_RESULTS_FORMAT) {
        tl_refuse(error, "%s: format %" G_GINT64_FORMAT " needs a newer tasklab; this one reads %d",
                  path, format, TL_RESULTS_FORMAT);
    } else if (format < 1 || !json_is_object(json_object_get(record, "definition"))) {
        tl_refuse(error, "%s is not tasklab's: it lacks \"format\" or \"definition\"", path);
    } else {
        return json_incref(record);
    }
    return NULL;
}

tl_experiment *tl_folder_experiment(const char *path, GError **error)
{
    json_auto_t *record = load_record(path, error);
    if (record == NULL) {
        return NULL;
    }
    /* The document only gathers errors, under the record's name. */
    g_autofree char *name = g_build_filename(path, TL_RECORD_FILE, NULL);
    g_autoptr(tl_document) document = tl_document_parse(name, tl_span_of("version: 1"), error);
    json_auto_t *definition = tl_definition_read(document, json_object_get(record, "definition"));
    const char *command = tl_json_text(record, "command");
    g_autoptr(tl_experiment) experiment = tl_experiment_new(definition, command ? command : "");
    if (!tl_document_check(document, error) ||
        !tl_inputs_adopt(experiment, json_object_get(record, "inputs"), path, error)) {
        return NULL;
    }
    return g_steal_pointer(&experiment);
}

static char *name_the_difference(const json_t *record, const json_t *definition,
                                 const json_t *inputs)
{
    for (const tl_key *key = tl_keys; key->name != NULL; key++) {
        const json_t *before = json_object_get(json_object_get(record, "definition"), key->name);
        const json_t *now = json_object_get(definition, key->name);
        if (before != now && !json_equal(before, now)) {
            return g_strdup_printf("its \"%s\" differs", key->name);
        }
    }
    for (size_t index = 0; index < json_array_size(inputs); index++) {
        const json_t *before = json_array_get(json_object_get(record, "inputs"), index);
        const json_t *now = json_array_get(inputs, index);
        if (g_strcmp0(tl_json_text(before, "sha256"), tl_json_text(now, "sha256")) != 0) {
            return g_strdup_printf("%s has changed", tl_json_text(now, "name"));
        }
    }
    return g_strdup("another build of tasklab made it, or its settings came in another order");
}

static bool has_entry(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GStatBuf status;
    return g_lstat(path, &status) == 0 && status.st_size > 0;
}

/* Whether the folder may be written: it holds this experiment, or nothing that would be lost. */
static bool check_is_ours(const tl_folder *folder, const json_t *inputs, GError **error)
{
    if (!has_entry(folder->path, TL_RECORD_FILE)) {
        const char *const *ours = TL_NAMES(TL_RESULTS_FILE, TL_SPREADSHEET_FILE, "report.html",
                                           "figures", "inputs", "slurm");
        for (const char *const *name = ours; *name != NULL; name++) {
            if (has_entry(folder->path, *name)) {
                return tl_refuse(error, "%s already holds %s; choose another --out", folder->path,
                                 *name);
            }
        }
        return true;
    }
    json_auto_t *record = load_record(folder->path, error);
    if (record == NULL) {
        return false;
    }
    if (json_equal(json_object_get(record, "id"), json_object_get(folder->origin, "experiment")) ||
        (!has_entry(folder->path, TL_RESULTS_FILE) && !has_entry(folder->path, "slurm"))) {
        return true;
    }
    g_autofree char *difference =
        name_the_difference(record, folder->plan->experiment->definition, inputs);
    return tl_refuse(error, "%s holds another experiment (%s); choose another --out", folder->path,
                     difference);
}

static bool write_record(const tl_folder *folder, json_t *inputs, GError **error)
{
    const tl_experiment *experiment = folder->plan->experiment;
    // clang-format off
    json_auto_t *record = json_pack("{s:i, s:O, s:s*, s:s, s:i, s:O, s:O}",
        "format", TL_RESULTS_FORMAT,
        "id", json_object_get(folder->origin, "experiment"),
        "title", tl_json_text(experiment->definition, "title"),
        "command", experiment->command,
        "runs", (int)folder->plan->runs,
        "definition", experiment->definition,
        "inputs", inputs);
    // clang-format on
    g_autofree char *text = json_dumps(record, JSON_INDENT(2) | TL_JSON_FLAGS);
    g_autofree char *lines = g_strconcat(text, "\n", NULL);
    return tl_write_file(folder->path, TL_RECORD_FILE, lines, error);
}

static bool check_line(const tl_folder *folder, const json_t *line, unsigned *run, GError **error)
{
    int64_t number = tl_json_integer(line, "run");
    if (!json_equal(json_object_get(line, "experiment"),
                    json_object_get(folder->origin, "experiment")) ||
        number < 0 || number >= folder->plan->runs) {
        return tl_refuse(error, "the run belongs to another experiment");
    }
    *run = (unsigned)number;
    return true;
}

static bool count_line(json_t *line, void *argument, GError **error)
{
    tl_folder *folder = argument;
    unsigned run = 0;
    if (!check_line(folder, line, &run, error)) {
        return false;
    }
    folder->finished += !folder->is_finished[run];
    folder->is_finished[run] = true;
    if (folder->measuring_host == NULL &&
        tl_is_measured(tl_plan_configuration(folder->plan, run))) {
        folder->measuring_host = json_incref(json_object_get(line, "host"));
    }
    return true;
}

bool tl_folder_keep(tl_folder *folder, json_t *line, GError **error)
{
    unsigned run = 0;
    if (!check_line(folder, line, &run, error)) {
        return false;
    }
    return folder->is_finished[run] ||
           (tl_journal_append(folder->journal, line, error) && count_line(line, folder, error));
}

static bool take_over(tl_folder *folder, json_t *inputs, GError **error)
{
    if (!check_is_ours(folder, inputs, error)) {
        return false;
    }
    if (g_mkdir_with_parents(folder->path, 0777) != 0) {
        return tl_refuse(error, "cannot create %s: %s", folder->path, g_strerror(errno));
    }
    g_autofree char *results = g_build_filename(folder->path, TL_RESULTS_FILE, NULL);
    folder->journal = tl_journal_open(results, error);
    /* Again, since another command may have come and gone before the lock was taken. */
    if (folder->journal == NULL || !check_is_ours(folder, inputs, error) ||
        !tl_journal_recover(folder->journal, count_line, folder, error)) {
        return false;
    }
    /* The record comes first as well, to mark the folder as ours should the copying be cut off. */
    return folder->finished > 0 ||
           (write_record(folder, inputs, error) && tl_inputs_copy(inputs, folder->path, error) &&
            write_record(folder, inputs, error));
}

tl_folder *tl_folder_open(const tl_plan *plan, const char *path, GError **error)
{
    json_auto_t *inputs = tl_inputs_describe(plan, error);
    if (inputs == NULL) {
        return NULL;
    }
    tl_folder *folder = g_new0(tl_folder, 1);
    folder->plan = plan;
    folder->origin = make_origin(plan, inputs);
    folder->is_finished = g_new0(bool, plan->runs);
    folder->path = path != NULL ? g_strdup(path)
                                : g_strdup_printf("tasklab-results-%.8s",
                                                  tl_json_text(folder->origin, "experiment"));
    if (!take_over(folder, inputs, error)) {
        tl_folder_close(folder);
        return NULL;
    }
    return folder;
}

void tl_folder_close(tl_folder *folder)
{
    g_clear_pointer(&folder->journal, tl_journal_close);
    json_decref(folder->origin);
    json_decref(folder->measuring_host);
    g_free(folder->is_finished);
    g_free(folder->path);
    g_free(folder);
}

GArray *tl_folder_pending(const tl_folder *folder)
{
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned run = 0; run < folder->plan->runs; run++) {
        if (!folder->is_finished[run]) {
            g_array_append_val(runs, run);
        }
    }
    return runs;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return g_remove(path);
}

void tl_folder_discard(const char *path)
{
    enum {
        OPEN_FOLDER_LIMIT = 8
    };
    nftw(path, remove_entry, OPEN_FOLDER_LIMIT, FTW_DEPTH | FTW_PHYS);
}
