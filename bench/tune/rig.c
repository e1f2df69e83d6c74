/* Runs a plan's one configuration at other sizes. The workload is read once for all of them. */
#include "bench/tune/rig.h"

#include <math.h>

#include "bench/experiment/execute.h"
#include "bench/experiment/failure.h"
#include "bench/experiment/here.h"
#include "bench/experiment/run.h"
#include "bench/experiment/solo.h"
#include "bench/tune/status.h"

enum {
    /* Up to this many tasks a run costs so little that every size gets all its repeats. */
    CHEAP_TASKS = 10000,
};

/* Exact up to 50 threads. */
#define RESOLUTION 0.02

struct tl_rig {
    tl_solo *solo;
    unsigned jobs;
    bool is_warm;
    tl_scene scene;
};

static const tl_configuration *configuration_of(const tl_rig *rig)
{
    return tl_plan_configuration(rig->solo->plan, 0);
}

static int64_t field_of(const tl_target *target, const char *key)
{
    return json_object_get(target->profile, key) != NULL
               ? tl_json_integer(target->profile, key)
               : tl_machine_get(target->base, tl_machine_field_find(key));
}

static void describe_scene(tl_rig *rig)
{
    const tl_configuration *configuration = configuration_of(rig);
    const tl_combination *combination = &configuration->runner.combination;
    const tl_target *target = configuration->target;
    const tl_info *info = &configuration->subject->info;
    rig->scene = (tl_scene){
        .workload = configuration->subject->name,
        .queue = combination->modules[TL_SLOT_QUEUE]->name,
        .cores = configuration->cores,
        .repeats = rig->solo->plan->repeats,
        .arrivals_ns = info->last_arrival_ns,
        .has_arrivals = info->last_arrival_ns > 0,
        .resizes = tl_combination_has(combination, TL_SLOT_TUNER, TL_RESIZES),
    };
    if (rig->scene.has_arrivals) {
        double arrivals_ns = (double)info->last_arrival_ns;
        rig->scene.offered_cores = (double)info->work_ns / arrivals_ns;
        rig->scene.offered_threads =
            rig->scene.offered_cores + (double)info->blocked_ns / arrivals_ns;
    }
    if (target != NULL) {
        rig->scene.machine = target->name;
        rig->scene.calibrated_cores = (unsigned)field_of(target, "calibrated_cores");
        rig->scene.wake_latency_ns = field_of(target, "wake_latency_ns");
    }
}

static bool prepare(tl_rig *rig, GError **error)
{
    if (rig->solo->plan->configurations->len > 1) {
        return tl_refuse(error, "tune varies the threads alone; tasklab compare takes other lists");
    }
    describe_scene(rig);
    if (!tl_is_measured(configuration_of(rig))) {
        tl_plan_note_no_effect(rig->solo->plan);
    }
    return tl_runners_link(&configuration_of(rig)->runner, 1, rig->jobs, error);
}

tl_rig *tl_rig_new(const json_t *definition, bool measured, unsigned jobs, GError **error)
{
    json_auto_t *whole = json_pack("{s:i, s:[s]}", "repeats", TL_TUNE_REPEATS, "tuner", "fixed");
    json_object_update_new(whole, json_deep_copy(definition));
    tl_solo *solo = tl_solo_plan(whole, measured, error);
    if (solo == NULL) {
        return NULL;
    }
    tl_rig *rig = g_new(tl_rig, 1);
    *rig = (tl_rig){.solo = solo, .jobs = jobs > 0 ? jobs : tl_cores_here()};
    if (!prepare(rig, error)) {
        tl_rig_free(rig);
        return NULL;
    }
    return rig;
}

void tl_rig_free(tl_rig *rig)
{
    tl_solo_free(rig->solo);
    g_free(rig);
}

const tl_scene *tl_rig_scene(const tl_rig *rig)
{
    return &rig->scene;
}

static bool keep_line(json_t *line, void *curve, GError **error)
{
    unsigned threads = (unsigned)tl_json_integer(json_object_get(line, "configuration"), "threads");
    json_t *result = json_object_get(line, "result");
    if (result == NULL) {
        return tl_give_up(error, "the %s run at a pool size of %u failed: %s",
                          tl_json_text(line, "mode"), threads, tl_json_text(line, "message"));
    }
    tl_curve_add(curve, threads, (unsigned)tl_json_integer(line, "repeat"), result);
    tl_status_show(curve, threads);
    return true;
}

/* The copy borrows from the plan's own. */
static tl_configuration at_size(const tl_rig *rig, unsigned threads)
{
    tl_configuration configuration = *configuration_of(rig);
    configuration.has_timeline = false;
    configuration.threads = threads;
    if (!rig->scene.resizes) {
        configuration.min_threads = threads;
        configuration.max_threads = threads;
    }
    return configuration;
}

bool tl_rig_run(tl_rig *rig, tl_curve *curve, const GArray *sizes, unsigned rounds, GError **error)
{
    g_autoptr(GArray) configurations = g_array_new(FALSE, FALSE, sizeof(tl_configuration));
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(unsigned));
    tl_plan plan = *rig->solo->plan;
    plan.configurations = configurations;
    plan.runs = sizes->len * plan.repeats;
    for (unsigned index = 0; index < sizes->len; index++) {
        unsigned threads = g_array_index(sizes, unsigned, index);
        tl_configuration configuration = at_size(rig, threads);
        g_array_append_val(configurations, configuration);
        for (unsigned round = tl_curve_rounds(curve, threads); round < rounds; round++) {
            unsigned run = index * plan.repeats + round;
            g_array_append_val(runs, run);
        }
    }
    tl_runs_note_duration(&plan, runs);
    /* The lines are not stored, so nobody will ask where they came from. */
    json_auto_t *origin = json_pack("{s:n, s:n, s:n}", "experiment", "build", "host");
    tl_execution execution = {&plan, origin, rig->jobs, NULL, keep_line, curve, rig->is_warm};
    rig->is_warm = true;
    bool has_run = tl_execute(&execution, runs, error);
    tl_status_clear();
    return has_run;
}

static bool probe_rig(void *rig, tl_curve *curve, const GArray *sizes, unsigned rounds,
                      GError **error)
{
    return tl_rig_run(rig, curve, sizes, rounds, error);
}

/* By Little's law, this many threads keep every core busy, if tasks never wait for each other. */
static double threads_to_fill_cores(const tl_info *info, unsigned cores)
{
    return cores * (1 + (double)info->blocked_ns / (double)MAX(info->work_ns, 1));
}

bool tl_rig_explore(tl_rig *rig, tl_curve *curve, unsigned fewest, unsigned most, GError **error)
{
    const tl_scene *scene = &rig->scene;
    const tl_info *info = &configuration_of(rig)->subject->info;
    /* A short run may have fewer tasks than its rate needs threads. */
    double usable = fmax((double)info->tasks,
                         tl_goal_is_latency(&curve->goal) ? 2 * scene->offered_threads : 0);
    double plenty = fmin(2 * threads_to_fill_cores(info, scene->cores), usable);
    tl_exploration exploration = {
        .fewest = fewest,
        .most = most,
        .cores = scene->cores,
        .plenty = (unsigned)fmin(plenty, most),
        .first_rounds = info->tasks <= CHEAP_TASKS && scene->machine != NULL ? scene->repeats : 1,
        .rounds = scene->repeats,
        .resolution = RESOLUTION,
    };
    return tl_explore(&exploration, &(tl_probe){probe_rig, rig}, curve, error);
}
