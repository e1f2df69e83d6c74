/* Reads machine profiles, and knows the machines that need no file. */
#include "bench/experiment/machines.h"

#include <string.h>

#include "bench/experiment/failure.h"
#include "bench/experiment/kit.h"
#include "sim/workload/units.h"

static char **profile_keys(void)
{
    g_autoptr(GStrvBuilder) keys = g_strv_builder_new();
    g_strv_builder_add_many(keys, "version", "base", "summary", "costs", "cores",
                            "core_speeds_percent", NULL);
    for (const tl_machine_field *field = tl_machine_fields; field->key != NULL; field++) {
        g_strv_builder_add(keys, field->key);
    }
    return g_strv_builder_end(keys);
}

static char **machine_names(void)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (const tl_machine *machine = tl_machines; machine->name != NULL; machine++) {
        g_strv_builder_add(names, machine->name);
    }
    return g_strv_builder_end(names);
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(*(char *const *)one, *(char *const *)other);
}

char **tl_target_names(void)
{
    GPtrArray *names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    g_autofree char *folder = tl_kit_path("machines", NULL);
    g_autoptr(GDir) examples = g_dir_open(folder, 0, NULL);
    for (const char *file; examples != NULL && (file = g_dir_read_name(examples)) != NULL;) {
        g_ptr_array_add(names, g_strndup(file, strcspn(file, ".")));
    }
    g_ptr_array_sort(names, compare_names);
    for (int index = 0; tl_machines[index].name != NULL; index++) {
        g_ptr_array_insert(names, index, g_strdup(tl_machines[index].name));
    }
    return (char **)g_ptr_array_free(names, FALSE);
}

bool tl_target_is_named(const char *name)
{
    g_auto(GStrv) names = tl_target_names();
    return g_strv_contains((const char *const *)names, name);
}

static int64_t read_field(tl_document *document, const tl_machine_field *field, const json_t *value)
{
    if (!g_str_has_suffix(field->key, "_ns")) {
        return tl_document_integer(document, value, 0, field->maximum, 0);
    }
    int64_t time_ns = tl_document_time_ns(document, value, 1, 0);
    if (time_ns > field->maximum) {
        tl_document_fail(document, value, "%s is over %s", field->key,
                         tl_time_format((double)field->maximum).text);
    }
    return time_ns;
}

static json_t *read_core_speeds(tl_document *document, json_t *list)
{
    size_t count = tl_document_length(list);
    if (count == 0 || count > TL_MAX_CORES) {
        tl_document_fail(document, list, "core_speeds_percent must list 1 to %d speeds",
                         TL_MAX_CORES);
    }
    json_t *speeds = json_array();
    for (size_t core = 0; core < MIN(count, TL_MAX_CORES); core++) {
        int64_t percent = tl_document_integer(document, tl_document_item(list, core), 1,
                                              TL_MAX_SPEED_PERCENT, TL_FULL_SPEED_PERCENT);
        json_array_append_new(speeds, json_integer(percent));
    }
    return speeds;
}

/* The runner needs only calibrated_cores; `costs` says the same to whoever reads the file. */
static void check_origin(tl_document *document, const json_t *profile)
{
    const json_t *costs = json_object_get(document->root, "costs");
    bool is_measured = tl_document_choice(document, costs, TL_NAMES("assumed", "measured"), 0) == 1;
    bool is_calibrated = json_integer_value(json_object_get(profile, "calibrated_cores")) > 0;
    if (is_measured && !is_calibrated) {
        tl_document_fail(document, costs, "measured costs need calibrated_cores");
    } else if (is_calibrated && !is_measured) {
        tl_document_fail(document, json_object_get(document->root, "calibrated_cores"),
                         "calibrated_cores needs \"costs: measured\"");
    }
}

static bool read_profile(tl_target *target, const char *path, GError **error)
{
    g_autoptr(tl_document) document = tl_document_load(path, error);
    if (document == NULL) {
        return false;
    }
    json_t *root = document->root;
    tl_document_version(document, TL_PROFILE_VERSION);
    g_auto(GStrv) keys = profile_keys();
    tl_document_keys(document, root, (const char *const *)keys);
    g_auto(GStrv) bases = machine_names();
    target->base = &tl_machines[tl_document_choice(document, json_object_get(root, "base"),
                                                   (const char *const *)bases, 0)];
    target->summary = g_strdup(tl_document_string(document, json_object_get(root, "summary"), ""));
    target->cores = (unsigned)tl_document_integer(document, json_object_get(root, "cores"), 1,
                                                  TL_MAX_CORES, target->base->cores);
    target->profile = json_object();
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(root, key, value)
    {
        const tl_machine_field *field = tl_machine_field_find(key);
        if (field != NULL) {
            json_object_set_new(target->profile, key,
                                json_integer(read_field(document, field, value)));
        } else if (strcmp(key, "core_speeds_percent") == 0) {
            json_object_set_new(target->profile, key, read_core_speeds(document, value));
        }
    }
    check_origin(document, target->profile);
    return tl_document_check(document, error);
}

static bool read_named(tl_target *target, const char *name, GError **error)
{
    target->base = tl_machine_find(name);
    if (target->base != NULL) {
        target->cores = target->base->cores;
        target->summary = g_strdup(target->base->summary);
        return true;
    }
    g_autofree char *file = g_strconcat(name, ".yaml", NULL);
    g_autofree char *path = tl_kit_path("machines", file, NULL);
    return read_profile(target, path, error);
}

static bool read_file(tl_target *target, const char *name, const char *path, GError **error)
{
    if (strpbrk(name, "./") == NULL && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_auto(GStrv) known = tl_target_names();
        return tl_refuse_unknown(error, "machine", name, "machines", (const char *const *)known);
    }
    return read_profile(target, path, error);
}

tl_target *tl_target_load(const tl_experiment *experiment, const char *name, GError **error)
{
    tl_target *target = g_new0(tl_target, 1);
    bool is_named = tl_target_is_named(name);
    target->name =
        is_named ? g_strdup(name) : tl_experiment_short_name(experiment, "machine", name);
    if (is_named ? read_named(target, name, error)
                 : read_file(target, name, tl_experiment_locate(experiment, name), error)) {
        return target;
    }
    tl_target_free(target);
    return NULL;
}

void tl_target_free(tl_target *target)
{
    g_free(target->name);
    g_free(target->summary);
    json_decref(target->profile);
    g_free(target);
}
