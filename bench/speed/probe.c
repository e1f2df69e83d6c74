/* One run of one contender: the process, and the score that comes of it. */
#include <math.h>
#include <string.h>

#include "bench/experiment/definition.h"
#include "bench/experiment/failure.h"
#include "bench/experiment/json.h"
#include "bench/experiment/run.h"
#include "bench/micro/bounds.h"
#include "bench/speed/speed.h"
#include "sim/input/document.h"
#include "sim/runner/protocol.h"

#define DEFAULT_TIMEOUT_NS 60e9 /* At scale 1. */
#define PASSES_NS 30e6          /* A quick shape makes passes for about so long, */
#define MAX_PASSES 8            /* but no more than these. */

tl_estimate tl_contender_counter(const tl_contender *contender, size_t place, const char *name)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t round = 0; round < json_array_size(contender->reports); round++) {
        double value =
            tl_json_number(json_array_get(json_array_get(contender->reports, round), place), name);
        if (!isnan(value)) {
            g_array_append_val(values, value);
        }
    }
    return tl_estimate_median((const void *)values->data, values->len);
}

double tl_contender_figure(const tl_contender *contender, const char *name)
{
    return tl_contender_counter(contender, 0, name).value;
}

double tl_contender_share(const tl_contender *contender, unsigned place)
{
    g_autofree char *name = g_strdup_printf("share%u", place);
    return tl_contender_figure(contender, name);
}

double tl_contender_cpus(const tl_contender *contender)
{
    return tl_contender_figure(contender, "cpu_time") / tl_contender_figure(contender, "real_time");
}

size_t tl_contender_sizes(const tl_contender *contender)
{
    return json_array_size(json_array_get(contender->reports, 0));
}

/* Where the efficiency first reaches one half, on a logarithmic scale of sizes, or infinity. A
 * later dip does not count: a disturbance can lower any point, but can raise none. */
static double smallest_efficient_ns(const json_t *results)
{
    double smaller_ns = NAN;
    double lower = NAN;
    for (size_t place = 0; place < json_array_size(results); place++) {
        double size_ns = tl_json_number(json_array_get(results, place), "body_ns");
        double efficiency = tl_json_number(json_array_get(results, place), "efficiency");
        if (efficiency >= TL_EFFICIENT) {
            double part = (TL_EFFICIENT - lower) / (efficiency - lower);
            return place == 0 ? size_ns : smaller_ns * pow(size_ns / smaller_ns, part);
        }
        smaller_ns = size_ns;
        lower = efficiency;
    }
    return INFINITY;
}

double tl_score_of(const tl_bench_shape *shape, const json_t *results)
{
    const json_t *first = json_array_get(results, 0);
    switch (shape->score) {
    case TL_SCORE_GRAIN:
        return smallest_efficient_ns(results);
    case TL_SCORE_LATENCY:
        return tl_json_number(first, "latency_ns");
    case TL_SCORE_MEMORY:
        return tl_json_number(first, "bytes_per_node");
    case TL_SCORE_COMMAND:
        return tl_json_number(first, "real_time");
    case TL_SCORE_TIME:
        break;
    }
    return tl_json_number(first, "real_time") / tl_json_number(first, "tasks");
}

static void G_GNUC_PRINTF(2, 3) add_flag(tl_job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *flag = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    tl_job_add(job, flag);
}

static bool wants_jemalloc(const tl_contender *contender)
{
    return g_strcmp0(contender->allocator, "jemalloc") == 0;
}

static tl_job *benchmark_job(const tl_bench_shape *shape, const tl_contender *contender,
                             double scale)
{
    double passes = 1;
    if (shape->score == TL_SCORE_TIME && contender->pass_ns > 0) {
        passes = CLAMP(round(PASSES_NS / contender->pass_ns), 1, MAX_PASSES);
    }
    /* The shell, and not env, which would take a path with an equals sign for a variable. */
    tl_job *job =
        tl_job_new("sh", "-c", "export LD_PRELOAD=$0 OMP_MAX_TASK_PRIORITY=1023; exec \"$@\"",
                   wants_jemalloc(contender) ? "libjemalloc.so.2" : "", contender->program,
                   "--benchmark_format=json", NULL);
    add_flag(job, "--benchmark_filter=^%s/", tl_shape_benchmark(shape));
    add_flag(job, "--workers=%u", contender->workers);
    add_flag(job, "--passes=%.0f", passes);
    add_flag(job, "--scale=%g", scale);
    if (contender->settings != NULL) {
        add_flag(job, "--settings=%s", contender->settings);
    }
    return job;
}

/* The workloads of bench/peers/simgrid.cpp. On more cores they are wider, to keep the load. */
static tl_job *simulator_job(const tl_bench_shape *shape, const tl_contender *contender,
                             double scale)
{
    unsigned cores = contender->virtual_cores;
    double tasks = ceil(BENCH_SIMULATED_TASKS * scale);
    g_autofree char *workload =
        strcmp(shape->benchmark, "sim-layers") == 0
            ? g_strdup_printf("layered:layers=%.0f,width=%u,parents=2,mean=%dus,service=exp",
                              ceil(tasks / cores), cores, BENCH_SIMULATED_MEAN_US)
            : g_strdup_printf("requests:tasks=%.0f,load=%g,mean=%dus,service=exp", tasks,
                              BENCH_SIMULATED_LOAD, BENCH_SIMULATED_MEAN_US);
    tl_run_spec spec = {
        .workload = workload,
        .seed = TL_DEFAULT_SEED,
        .machine = shape->machine,
        .cores = cores,
        .settings = contender->settings,
    };
    json_auto_t *request = tl_run_spec_to_json(&spec);
    tl_job *job = tl_job_new(contender->program, NULL);
    job->input = json_dumps(request, TL_JSON_FLAGS);
    return job;
}

static tl_job *command_job(const tl_bench_shape *shape, const tl_contender *contender)
{
    static const char with_empty_cache[] =
        "XDG_CACHE_HOME=$(mktemp -d) || exit; export XDG_CACHE_HOME; "
        "trap 'rm -r \"$XDG_CACHE_HOME\"' EXIT; \"$0\" \"$@\"";
    tl_job *job = shape->has_empty_cache
                      ? tl_job_new("sh", "-c", with_empty_cache, contender->program, NULL)
                      : tl_job_new(contender->program, NULL);
    tl_job_add_all(job, TL_NAMES(shape->command, "/dev/stdin", "--json"));
    job->input = g_strdup("digraph { node [weight=\"10us\"]; a -> {b c d e} -> {f g h i} -> j }\n");
    return job;
}

static tl_job *job_of(const tl_bench_shape *shape, const tl_contender *contender, double scale)
{
    if (shape->command != NULL) {
        return command_job(shape, contender);
    }
    return contender->virtual_cores != 0 ? simulator_job(shape, contender, scale)
                                         : benchmark_job(shape, contender, scale);
}

/* The simulator and the command are charged with their whole process, from start to exit. */
static json_t *process_results(tl_job *job, int64_t elapsed_us)
{
    json_auto_t *result = tl_run_take_reply(job);
    int64_t tasks = tl_json_integer(result, "tasks");
    if (tasks == 0 || tl_json_integer(result, "completed") != tasks) {
        return NULL;
    }
    return json_pack("[{s:f, s:I}]", "real_time", 1e3 * (double)elapsed_us, "tasks",
                     (json_int_t)tasks);
}

static json_t *benchmark_results(const tl_job *job)
{
    json_auto_t *report = tl_job_succeeded(job) ? json_loads(job->output->str, 0, NULL) : NULL;
    return json_incref(json_object_get(report, "benchmarks"));
}

static const char *objection_in(const json_t *results, const tl_contender *contender)
{
    for (size_t place = 0; place < json_array_size(results); place++) {
        const json_t *result = json_array_get(results, place);
        if (tl_json_text(result, "label") != NULL) {
            return tl_json_text(result, "label");
        }
        if ((tl_json_number(result, "jemalloc") == 1) != wants_jemalloc(contender)) {
            return "it ran with another allocator than the one asked for";
        }
    }
    return NULL;
}

bool tl_contender_run(const tl_bench *bench, const tl_bench_shape *shape, tl_contender *contender,
                      double scale, json_t **report, GError **error)
{
    g_autoptr(tl_job) job = job_of(shape, contender, scale);
    job->cpus = bench->cpus;
    job->memory_bytes = tl_definition_memory_bytes(bench->definition);
    job->timeout_ns = tl_definition_timeout_ns(bench->definition);
    if (job->timeout_ns == 0) {
        job->timeout_ns = (int64_t)(DEFAULT_TIMEOUT_NS * fmax(scale, 1));
    }
    int64_t start_us = g_get_monotonic_time();
    if (!tl_job_run(job, error)) {
        return false;
    }
    int64_t elapsed_us = g_get_monotonic_time() - start_us;
    bool is_timed_whole = shape->command != NULL || contender->virtual_cores != 0;
    json_auto_t *results =
        is_timed_whole ? process_results(job, elapsed_us) : benchmark_results(job);
    if (json_array_size(results) == 0) {
        contender->has_failed = true;
        contender->objection = tl_job_succeeded(job) ? g_strdup("its report is unreadable or wrong")
                                                     : tl_job_explain(job);
        tl_note("%s failed on %s (%s): %s", contender->library, shape->name, contender->variant,
                contender->objection);
        return true;
    }
    contender->objection = g_strdup(objection_in(results, contender));
    *report = json_incref(results);
    contender->pass_ns =
        tl_json_number(json_array_get(results, 0), "real_time") * bench->scale / scale;
    return true;
}
