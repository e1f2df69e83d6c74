/* Speaks the runner's protocol: from a configuration to a request, and from a reply to a line. */
#include "bench/experiment/run.h"

#include <string.h>
#include <unistd.h>

#include "bench/experiment/failure.h"
#include "bench/experiment/kit.h"
#include "bench/experiment/layout.h"
#include "sim/runner/protocol.h"
#include "sim/workload/units.h"

#define MINUTE_NS 60e9

enum {
    TIMELINE_SPANS = 2000,
    SHORTEST_JUDGED_NS = 10000000,
};

static int64_t seed_of(const tl_plan *plan, unsigned run)
{
    return tl_json_integer(plan->experiment->definition, "seed") + run % plan->repeats;
}

int64_t tl_run_estimate_ns(const tl_configuration *configuration)
{
    return tl_info_estimate_ns(&configuration->subject->info, configuration->threads,
                               configuration->cores);
}

void tl_runs_note_duration(const tl_plan *plan, const GArray *runs)
{
    double total_ns = 0;
    for (unsigned index = 0; index < runs->len; index++) {
        const tl_configuration *configuration =
            tl_plan_configuration(plan, g_array_index(runs, unsigned, index));
        total_ns += tl_is_measured(configuration) ? (double)tl_run_estimate_ns(configuration) : 0;
    }
    if (total_ns > MINUTE_NS) {
        double scale = json_real_value(json_object_get(plan->experiment->definition, "time_scale"));
        tl_note("on real threads this will take %s or more; --time-scale %.1g would make it "
                "about 10 s",
                tl_time_format(total_ns).text, scale * 10e9 / total_ns);
    }
}

/* Far more than a sound run needs, even on a busy machine, since it only has to catch a hang. */
static int64_t default_timeout_ns(const tl_configuration *configuration)
{
    const tl_info *info = &configuration->subject->info;
    unsigned sized_cores = configuration->subject->sized_cores;
    double growth = sized_cores > 0 ? MAX((double)configuration->cores / sized_cores, 1) : 1;
    double timeout_ns = 30e9 + 1e6 * (double)info->tasks * growth;
    if (tl_is_measured(configuration)) {
        timeout_ns += 5 * (double)tl_info_estimate_ns(info, 1, 1);
    }
    return (int64_t)MIN(timeout_ns * (tl_kit_is_sanitized() ? 10 : 1), (double)TL_MAX_TIME_NS);
}

static json_t *make_request(const tl_plan *plan, unsigned run, const tl_run_options *options)
{
    const json_t *definition = plan->experiment->definition;
    const tl_configuration *configuration = tl_plan_configuration(plan, run);
    const tl_target *target = configuration->target;
    tl_load_options load = tl_definition_load_options(definition);
    bool is_packed = configuration->subject->pack >= 0;
    bool has_timeline =
        options->timelines && configuration->has_timeline && run % plan->repeats == 0;
    g_autofree char *settings = tl_settings_text(configuration->settings);
    return tl_run_spec_to_json(&(tl_run_spec){
        .workload = configuration->subject->argument,
        .unit = is_packed ? NULL : load.unit,
        .columns = is_packed ? NULL : load.columns,
        .time_scale = load.time_scale,
        .rate_scale = load.rate_scale,
        .seed = seed_of(plan, run),
        .machine = target != NULL ? target->base->name : NULL,
        .profile = target != NULL ? target->profile : NULL,
        .mirror = target != NULL && json_is_true(json_object_get(definition, "mirror")),
        .cores = configuration->cores,
        .threads = configuration->threads,
        .min_threads = configuration->min_threads,
        .max_threads = configuration->max_threads,
        .pin = json_is_true(json_object_get(definition, "pin")),
        .settings = settings[0] != '\0' ? settings : NULL,
        .play = configuration->play,
        .warm_up = json_real_value(json_object_get(definition, "warm_up")),
        .timeline = has_timeline ? TIMELINE_SPANS : options->spans,
        .trace = run == 0 ? options->trace : NULL,
    });
}

tl_job *tl_run_job(const tl_plan *plan, unsigned run, const tl_run_options *options, GError **error)
{
    json_auto_t *request = make_request(plan, run, options);
    if (request == NULL) {
        tl_refuse(error, "the path of the workload or of the trace is not UTF-8");
        return NULL;
    }
    const tl_configuration *configuration = tl_plan_configuration(plan, run);
    g_autofree char *runner = tl_runner_path(&configuration->runner);
    tl_job *job = tl_job_new(runner, NULL);
    job->input = json_dumps(request, JSON_COMPACT);
    job->owner = GUINT_TO_POINTER(run);
    job->cpus = tl_is_measured(configuration) ? configuration->cores : 0;
    job->timeout_ns = tl_definition_timeout_ns(plan->experiment->definition);
    job->memory_bytes = tl_definition_memory_bytes(plan->experiment->definition);
    if (job->timeout_ns == 0) {
        job->timeout_ns = default_timeout_ns(configuration);
    }
    if (job->memory_bytes == 0) {
        int64_t installed_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
        job->memory_bytes = installed_bytes / 4 * 3 / options->at_once;
    }
    return job;
}

json_t *tl_run_take_reply(tl_job *job)
{
    if (!tl_job_succeeded(job)) {
        return NULL;
    }
    /* The result is the last line, but a strategy's printing may have left that line open. */
    const char *line = strrchr(g_strchomp(job->output->str), '\n');
    for (const char *start = strchr(line != NULL ? line : job->output->str, '{'); start != NULL;
         start = strchr(start + 1, '{')) {
        json_t *result = json_loads(start, 0, NULL);
        if (result != NULL) {
            g_string_truncate(job->output, (size_t)(start - job->output->str));
            return result;
        }
    }
    return NULL;
}

json_t *tl_run_take_result(const tl_plan *plan, tl_job *job)
{
    json_t *result = tl_run_take_reply(job);
    const tl_target *target = tl_plan_configuration(plan, GPOINTER_TO_UINT(job->owner))->target;
    if (result != NULL && target != NULL) {
        /* The runner knows a profile only as changes to a built-in machine. */
        json_object_set_new(result, "machine", json_string(target->name));
    }
    return result;
}

/* Sets every parameter of a strategy to its default. */
static void add_defaults(json_t *settings, const tl_module *module)
{
    const tl_parameter *parameters = module->declared.parameters;
    for (size_t index = 0; index < TL_MAX_PARAMETERS && parameters[index].name != NULL; index++) {
        g_autofree char *name =
            g_strconcat(tl_slot_names[module->slot], ".", parameters[index].name, NULL);
        json_object_set_new(settings, name, json_integer(parameters[index].standard));
    }
}

static json_t *describe(const tl_plan *plan, const tl_configuration *configuration)
{
    const json_t *definition = plan->experiment->definition;
    json_t *strategies = json_object();
    json_t *settings = json_object();
    for (enum tl_slot slot = 0; slot < TL_SLOT_COUNT; slot++) {
        const tl_module *module = configuration->runner.combination.modules[slot];
        json_object_set_new(strategies, tl_slot_names[slot], json_string(module->name));
        add_defaults(settings, module);
    }
    json_object_update(settings, configuration->settings);
    const tl_subject *subject = configuration->subject;
    // clang-format off
    return json_pack("{s:s, s:s, s:O, s:s?, s:i, s:i, s:i, s:i, s:s?, s:o, s:o, s:s?, s:s?, s:b, s:O, s:O*}",
        "workload", subject->name,
        "workload_family", subject->family,
        "workload_parameters", subject->parameters,
        "machine", configuration->target != NULL ? configuration->target->name : NULL,
        "cores", (int)configuration->cores,
        "threads", (int)configuration->threads,
        "min_threads", (int)configuration->min_threads,
        "max_threads", (int)configuration->max_threads,
        "preset", configuration->preset != NULL ? configuration->preset->name : NULL,
        "strategies", strategies,
        "settings", settings,
        "play", configuration->play,
        "allocator", configuration->runner.allocator,
        "pin", json_is_true(json_object_get(definition, "pin")),
        "time_scale", json_object_get(definition, "time_scale"),
        "load", json_object_get(definition, "load"));
    // clang-format on
}

static const char *status_of(const tl_job *job)
{
    if (job->end == TL_JOB_OUT_OF_TIME) {
        return "timeout";
    }
    return job->end == TL_JOB_SIGNALED ? "crashed" : "failed";
}

json_t *tl_run_line(const tl_plan *plan, tl_job *job, json_t *origin)
{
    unsigned run = GPOINTER_TO_UINT(job->owner);
    const tl_configuration *configuration = tl_plan_configuration(plan, run);
    json_t *result = tl_run_take_result(plan, job);
    // clang-format off
    json_t *line = json_pack("{s:i, s:O, s:i, s:s, s:s, s:i, s:I, s:o, s:O, s:O, s:O, s:s}",
        "format", TL_RESULTS_FORMAT,
        "experiment", json_object_get(origin, "experiment"),
        "run", (int)run,
        "mode", configuration->runner.kind,
        "label", configuration->label,
        "repeat", (int)(run % plan->repeats),
        "seed", (json_int_t)seed_of(plan, run),
        "configuration", describe(plan, configuration),
        "no_effect", configuration->no_effect,
        "build", json_object_get(origin, "build"),
        "host", json_object_get(origin, "host"),
        "status", result != NULL ? "ok" : status_of(job));
    // clang-format on
    if (result != NULL) {
        json_object_set_new(line, "result", result);
    } else {
        g_autofree char *message = tl_job_explain(job);
        json_object_set_new(line, "message", json_string(message));
    }
    return line;
}

bool tl_run_was_crowded(const tl_configuration *configuration, const json_t *result)
{
    const json_t *time = json_object_get(result, "time_ns");
    int64_t busy_ns = tl_json_integer(time, "work") + tl_json_integer(time, "overhead");
    /* More threads than cores wait by design, and a short run is all noise. */
    return tl_is_measured(configuration) && configuration->max_threads <= configuration->cores &&
           busy_ns > SHORTEST_JUDGED_NS && tl_json_integer(result, "cpu_ns") < busy_ns / 4 * 3;
}

char *tl_run_name(const tl_plan *plan, unsigned run)
{
    const tl_configuration *configuration = tl_plan_configuration(plan, run);
    return g_strdup_printf("%s, %u core%s, %s, seed %" G_GINT64_FORMAT ", %s", configuration->label,
                           configuration->cores, configuration->cores == 1 ? "" : "s",
                           configuration->subject->name, seed_of(plan, run),
                           configuration->runner.kind);
}
