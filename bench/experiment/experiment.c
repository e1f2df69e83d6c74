/* An experiment's files and defaults. */
#include "bench/experiment/experiment.h"

#include <string.h>

#include "bench/experiment/choices.h"
#include "bench/experiment/failure.h"
#include "bench/experiment/here.h"
#include "bench/experiment/machines.h"
#include "sim/workload/load.h"

tl_experiment *tl_experiment_new(json_t *definition, const char *command)
{
    tl_experiment *experiment = g_new(tl_experiment, 1);
    experiment->definition = json_incref(definition);
    experiment->locations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    experiment->command = g_utf8_make_valid(command, -1);
    return experiment;
}

void tl_experiment_free(tl_experiment *experiment)
{
    json_decref(experiment->definition);
    g_hash_table_unref(experiment->locations);
    g_free(experiment->command);
    g_free(experiment);
}

static bool names_file(tl_file_kind kind, const char *name)
{
    if (kind == TL_FILE_WORKLOAD) {
        return !tl_workload_is_generated(name);
    }
    return kind == TL_FILE_MACHINE ? !tl_target_is_named(name) : tl_choice_is_file(name);
}

static void add_files(GArray *files, const json_t *definition, const char *key, tl_file_kind kind)
{
    const json_t *names = json_object_get(definition, key);
    for (size_t index = 0; index < json_array_size(names); index++) {
        tl_named_file file = {key, tl_json_text_at(names, index), kind};
        if (names_file(kind, file.name)) {
            g_array_append_val(files, file);
        }
    }
}

GArray *tl_experiment_files(const tl_experiment *experiment)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(tl_named_file));
    add_files(files, experiment->definition, "workloads", TL_FILE_WORKLOAD);
    add_files(files, experiment->definition, "machine", TL_FILE_MACHINE);
    for (enum tl_slot slot = 0; slot < TL_SLOT_COUNT; slot++) {
        add_files(files, experiment->definition, tl_slot_names[slot], TL_FILE_STRATEGY);
    }
    return files;
}

/* Scenarios are YAML too, and easily taken for experiments. */
static bool is_scenario(const json_t *root)
{
    return json_object_get(root, "workloads") == NULL &&
           (json_object_get(root, "classes") != NULL || json_object_get(root, "tasks") != NULL);
}

tl_experiment *tl_experiment_load(const char *path, json_t *overrides, const char *command,
                                  GError **error)
{
    g_autoptr(tl_document) document = tl_document_load(path, error);
    if (document == NULL) {
        return NULL;
    }
    if (is_scenario(document->root)) {
        tl_refuse(error,
                  "%s is a workload, and no experiment; tasklab sim and tasklab compare take it",
                  path);
        return NULL;
    }
    tl_document_version(document, TL_EXPERIMENT_VERSION);
    json_auto_t *definition = tl_definition_read(document, document->root);
    if (!tl_document_check(document, error)) {
        return NULL;
    }
    json_object_update(definition, overrides);
    tl_experiment *experiment = tl_experiment_new(definition, command);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GArray) files = tl_experiment_files(experiment);
    for (unsigned index = 0; index < files->len; index++) {
        const tl_named_file *file = &g_array_index(files, tl_named_file, index);
        if (json_object_get(overrides, file->key) == NULL && !g_path_is_absolute(file->name)) {
            g_hash_table_replace(experiment->locations, g_strdup(file->name),
                                 g_build_filename(folder, file->name, NULL));
        }
    }
    return experiment;
}

const char *tl_experiment_locate(const tl_experiment *experiment, const char *name)
{
    const char *location = g_hash_table_lookup(experiment->locations, name);
    return location != NULL ? location : name;
}

char *tl_experiment_short_name(const tl_experiment *experiment, const char *key, const char *name)
{
    g_autofree char *last = g_path_get_basename(name);
    const json_t *names = json_object_get(experiment->definition, key);
    for (size_t index = 0; index < json_array_size(names); index++) {
        const char *other = tl_json_text_at(names, index);
        g_autofree char *other_last = g_path_get_basename(other);
        if (strcmp(other, name) != 0 && strcmp(other_last, last) == 0) {
            return g_strdup(name);
        }
    }
    return g_steal_pointer(&last);
}

bool tl_experiment_has_mode(const tl_experiment *experiment, const char *mode)
{
    json_auto_t *wanted = json_string(mode);
    return tl_json_contains(json_object_get(experiment->definition, "modes"), wanted);
}

static json_t *cores_that_fit(const json_t *cores)
{
    json_t *fitting = json_array();
    for (size_t index = 0; index < json_array_size(cores); index++) {
        if (json_integer_value(json_array_get(cores, index)) <= tl_cores_here()) {
            json_array_append(fitting, json_array_get(cores, index));
        }
    }
    return fitting;
}

static json_t *default_measured_cores(const json_t *definition)
{
    const json_t *cores = json_object_get(definition, "cores");
    json_t *fitting = cores_that_fit(cores);
    bool some_do_not_fit = json_array_size(fitting) < json_array_size(cores);
    json_auto_t *all = json_integer(tl_cores_here());
    if ((cores == NULL || some_do_not_fit) && !tl_json_contains(fitting, all)) {
        json_array_append(fitting, all);
    }
    if (some_do_not_fit) {
        tl_note("measured runs go up to %u cores, which is all that there are here",
                tl_cores_here());
    }
    return fitting;
}

void tl_experiment_resolve(tl_experiment *experiment)
{
    json_t *definition = experiment->definition;
    json_auto_t *defaults =
        json_pack("{s:[s], s:f, s:f, s:i, s:i}", "modes", "simulated", "time_scale", 1.0, "warm_up",
                  0.1, "repeats", 5, "seed", TL_DEFAULT_SEED);
    json_object_update_missing(definition, defaults);
    if (tl_experiment_has_mode(experiment, "simulated")) {
        json_object_set_new(defaults, "machine", json_pack("[s]", tl_machines[0].name));
    }
    if (tl_experiment_has_mode(experiment, "measured")) {
        json_object_set_new(defaults, "allocator", json_pack("[s]", tl_allocators()[0]));
        if (json_object_get(definition, "measured_cores") == NULL) {
            json_object_set_new(defaults, "measured_cores", default_measured_cores(definition));
        }
    }
    /* A slot's key would override every preset. */
    if (json_object_get(definition, "preset") == NULL) {
        for (enum tl_slot slot = 0; slot < TL_SLOT_COUNT; slot++) {
            json_object_set_new(defaults, tl_slot_names[slot],
                                json_pack("[s]", tl_default_choice(slot, NULL)));
        }
    }
    json_object_update_missing(definition, defaults);

    /* One order of keys, so that the order of flags does not make another experiment. */
    experiment->definition = json_object();
    for (const tl_key *key = tl_keys; key->name != NULL; key++) {
        if (json_object_get(definition, key->name) != NULL) {
            json_object_set(experiment->definition, key->name,
                            json_object_get(definition, key->name));
        }
    }
    json_decref(definition);
}

void tl_experiment_fit_here(tl_experiment *experiment)
{
    const json_t *wanted = json_object_get(experiment->definition, "measured_cores");
    json_auto_t *fitting = cores_that_fit(wanted);
    if (json_array_size(fitting) == json_array_size(wanted)) {
        return;
    }
    tl_note("measured runs on more than %u cores cannot be repeated here", tl_cores_here());
    if (json_array_size(fitting) > 0) {
        json_object_set(experiment->definition, "measured_cores", fitting);
    } else if (tl_experiment_has_mode(experiment, "simulated")) {
        json_object_del(experiment->definition, "measured_cores");
        json_object_set_new(experiment->definition, "modes", json_pack("[s]", "simulated"));
    } else {
        /* Something has to be run, so that the verdict can be that it does not compare. */
        json_object_set_new(experiment->definition, "measured_cores",
                            json_pack("[i]", (int)tl_cores_here()));
    }
}
