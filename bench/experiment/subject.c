/* Loads an experiment's workloads, so that a bad one is refused before anything runs. */
#include "bench/experiment/subject.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include <glib/gstdio.h>

#include "bench/experiment/failure.h"
#include "sim/workload/packed.h"
#include "sim/workload/scale.h"

tl_load_options tl_definition_load_options(const json_t *definition)
{
    const json_t *cores = json_array_get(json_object_get(definition, "cores"), 0);
    return (tl_load_options){
        .unit = tl_json_text(definition, "unit"),
        .columns = tl_json_text(definition, "columns"),
        .time_scale = json_real_value(json_object_get(definition, "time_scale")),
        .rate_scale = json_real_value(json_object_get(definition, "load")),
        .seed = (uint64_t)tl_json_integer(definition, "seed"),
        .cores = (unsigned)json_integer_value(cores),
    };
}

void tl_note_workload(const tl_workload *workload)
{
    for (unsigned index = 0; index < workload->notes->len; index++) {
        tl_note("%s", (const char *)workload->notes->pdata[index]);
    }
}

/* A load is a share of the cores, so on fewer its arrivals take longer. The longest measured run
 * must not be taken for a hang. */
static tl_load_options sizing_options(const json_t *definition)
{
    tl_load_options options = tl_definition_load_options(definition);
    const json_t *measured = json_object_get(definition, "measured_cores");
    for (size_t index = 0; index < json_array_size(measured); index++) {
        unsigned cores = (unsigned)json_integer_value(json_array_get(measured, index));
        options.cores = index == 0 ? cores : MIN(options.cores, cores);
    }
    return options;
}

static void free_subject(void *argument)
{
    tl_subject *subject = argument;
    g_free(subject->name);
    g_free(subject->family);
    json_decref(subject->parameters);
    g_free(subject->argument);
    if (subject->pack >= 0) {
        close(subject->pack);
    }
    g_free(subject);
}

static tl_subject *add_subject(GPtrArray *subjects)
{
    tl_subject *subject = g_new0(tl_subject, 1);
    subject->parameters = json_object();
    subject->pack = -1;
    g_ptr_array_add(subjects, subject);
    return subject;
}

/* Runners open the pack through /proc, so it needs no name, and cannot be left behind. */
static bool pack(tl_subject *subject, const tl_workload *workload, GError **error)
{
    g_autofree char *path = NULL;
    int placeholder = g_file_open_tmp("tasklab-XXXXXX", &path, error);
    if (placeholder < 0) {
        return false;
    }
    close(placeholder);
    if (tl_workload_pack(workload, path, error)) {
        subject->pack = g_open(path, O_RDONLY | O_CLOEXEC, 0);
        if (subject->pack < 0) {
            tl_give_up_on_file(error, "read", path);
        }
    }
    g_unlink(path);
    subject->argument = g_strdup_printf("/proc/%d/fd/%d", getpid(), subject->pack);
    return subject->pack >= 0;
}

/* A load that lasts for a time, and not for a number of tasks, brings more to a larger machine. */
static bool grows_with_cores(const tl_workload *workload)
{
    for (uint32_t index = 0; index < workload->sources->len; index++) {
        const tl_source *source = tl_workload_source(workload, index);
        if (source->load > 0 && source->duration_ns > 0) {
            return true;
        }
    }
    return false;
}

static bool size_subject(tl_subject *subject, tl_workload *workload, const char *name,
                         const tl_load_options *options, GError **error)
{
    subject->sized_cores = grows_with_cores(workload) ? MAX(options->cores, 1) : 0;
    if (!tl_workload_scale(workload, options, error)) {
        g_prefix_error(error, "%s: ", name);
        return false;
    }
    subject->info = tl_workload_info(workload, options->seed);
    return true;
}

static bool add_file(GPtrArray *subjects, const tl_experiment *experiment, const char *name,
                     GError **error)
{
    tl_subject *subject = add_subject(subjects);
    subject->file = name;
    subject->name = tl_experiment_short_name(experiment, "workloads", name);
    subject->family = g_strdup(subject->name);

    const char *path = tl_experiment_locate(experiment, name);
    tl_load_options options = sizing_options(experiment->definition);
    g_autoptr(tl_workload) workload = tl_workload_read(path, &options, error);
    if (workload == NULL) {
        return false;
    }
    tl_note_workload(workload);
    /* Each run scales the pack for itself, and none sees a later change to the file. */
    return pack(subject, workload, error) && size_subject(subject, workload, path, &options, error);
}

static void append_parameter(GString *name, const char *key, const char *value)
{
    g_string_append_printf(name, "%c%s=%s", strchr(name->str, ':') ? ',' : ':', key, value);
}

/* Names the variant of that number, in which the last parameter changes fastest. */
static void name_variant(tl_subject *subject, const char *generator, json_t *parameters,
                         size_t variant, size_t variants)
{
    GString *name = g_string_new(generator);
    GString *family = g_string_new(generator);
    const char *key = NULL;
    json_t *values = NULL;
    json_object_foreach(parameters, key, values)
    {
        variants /= json_array_size(values);
        json_t *value = json_array_get(values, variant / variants % json_array_size(values));
        append_parameter(name, key, json_string_value(value));
        if (json_array_size(values) > 1) {
            json_object_set(subject->parameters, key, value);
        } else {
            append_parameter(family, key, json_string_value(value));
        }
    }
    subject->name = g_string_free(name, FALSE);
    subject->family = g_string_free(family, FALSE);
    subject->argument = g_strdup(subject->name);
}

static bool add_generated(GPtrArray *subjects, const tl_experiment *experiment, const char *text,
                          GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 2);
    json_auto_t *parameters = json_object();
    if (parts[1] != NULL && !tl_assignments_add(parameters, parts[1], error)) {
        g_prefix_error(error, "%s: ", parts[0]);
        return false;
    }
    size_t variants = 1;
    const char *key = NULL;
    json_t *values = NULL;
    json_object_foreach(parameters, key, values)
    {
        variants *= json_array_size(values);
        if (subjects->len + variants > TL_MAX_LIST_VALUES) {
            return tl_refuse(error, "%s: its lists make over %d workloads", parts[0],
                             TL_MAX_LIST_VALUES);
        }
    }
    tl_load_options options = sizing_options(experiment->definition);
    for (size_t variant = 0; variant < variants; variant++) {
        tl_subject *subject = add_subject(subjects);
        name_variant(subject, parts[0], parameters, variant, variants);
        g_autoptr(tl_workload) workload = tl_workload_read(subject->argument, &options, error);
        if (workload == NULL ||
            !size_subject(subject, workload, subject->argument, &options, error)) {
            return false;
        }
    }
    return true;
}

GPtrArray *tl_subjects_load(const tl_experiment *experiment, GError **error)
{
    g_autoptr(GPtrArray) subjects = g_ptr_array_new_with_free_func(free_subject);
    const json_t *names = json_object_get(experiment->definition, "workloads");
    for (size_t index = 0; index < json_array_size(names); index++) {
        const char *name = tl_json_text_at(names, index);
        if (tl_workload_is_generated(name) ? !add_generated(subjects, experiment, name, error)
                                           : !add_file(subjects, experiment, name, error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&subjects);
}
