/* A run on the simulated machine. */
#include <inttypes.h>
#include <string.h>

#include <tasklab/host.h>

#include "sim/machine/machine.h"
#include "sim/runner/run.h"
#include "sim/workload/draw.h"
#include "sim/workload/units.h"

const char tl_run_mode[] = "simulated";

/* A process runs one simulation. */
static tl_machine machine;

static bool is_between(const json_t *json, int64_t minimum, int64_t maximum)
{
    return json_is_integer(json) && json_integer_value(json) >= minimum &&
           json_integer_value(json) <= maximum;
}

static bool replace_core_speeds(const json_t *speeds, GError **error)
{
    size_t count = json_array_size(speeds);
    bool is_valid = count > 0 && count <= TL_MAX_CORES;
    for (size_t core = 0; is_valid && core < count; core++) {
        const json_t *speed = json_array_get(speeds, core);
        is_valid = is_between(speed, 1, TL_MAX_SPEED_PERCENT);
        machine.core_speeds_percent[core] = (uint16_t)json_integer_value(speed);
    }
    machine.core_speed_count = (unsigned)count;
    return is_valid ||
           tl_workload_fail(error,
                            "the profile's core_speeds_percent must list 1 to %d whole numbers "
                            "from 1 to %d",
                            TL_MAX_CORES, TL_MAX_SPEED_PERCENT);
}

static bool replace_field(const char *key, const json_t *json, GError **error)
{
    if (strcmp(key, "core_speeds_percent") == 0) {
        return replace_core_speeds(json, error);
    }
    const tl_machine_field *field = tl_machine_field_find(key);
    if (field == NULL) {
        return tl_workload_fail(error, "unknown key \"%s\" in the machine's profile", key);
    }
    if (!is_between(json, 0, field->maximum)) {
        return tl_workload_fail(error, "the profile's %s must be a whole number from 0 to %" PRId64,
                                key, field->maximum);
    }
    tl_machine_set(&machine, field, json_integer_value(json));
    return true;
}

bool tl_run_prepare_host(tl_run_state *run, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (const tl_machine *known = tl_machines; known->name != NULL; known++) {
        g_ptr_array_add(names, (char *)known->name);
    }
    unsigned index = 0;
    if (run->spec.machine != NULL &&
        !tl_word_parse("machine", run->spec.machine, (const char **)names->pdata, &index, error)) {
        return false;
    }
    machine = tl_machines[index];
    json_t *profile = run->spec.profile;
    for (void *entry = json_object_iter(profile); entry != NULL;
         entry = json_object_iter_next(profile, entry)) {
        if (!replace_field(json_object_iter_key(entry), json_object_iter_value(entry), error)) {
            return false;
        }
    }
    if (machine.time_slice_ns <= machine.context_switch_ns) {
        return tl_workload_fail(
            error, "the profile's time_slice_ns must be longer than its "
                   "context_switch_ns, or threads that share a core would only switch");
    }
    machine.cores = run->spec.cores > 0 ? run->spec.cores : machine.cores;
    machine.player_ns = run->spec.mirror ? machine.player_ns : 0;
    run->cores = machine.cores;
    return true;
}

static void play(void *argument)
{
    tl_run_state *run = argument;
    tl_play_workload(run->workload, &run->options, &run->playback);
}

/* The first thread has a core of its own, so it hands the run to one that has not. */
static void play_on_shared_core(void *argument)
{
    tl_run_state *run = argument;
    tl_host_thread *thread = NULL;
    int error =
        tl_host_thread_start(&thread, &(tl_host_thread_options){.name = "submitter"}, play, run);
    if (error != 0) {
        run->playback.error = error;
        run->playback.action = "start a submitter";
        return;
    }
    tl_host_thread_join(thread);
}

static json_t *hexadecimal(uint64_t hash)
{
    return json_sprintf("%016" PRIx64, hash);
}

static json_t *describe_calibration(void)
{
    if (machine.calibrated_cores == 0) {
        return json_pack("{ss}", "costs", tl_machine_has_costs(&machine) ? "assumed" : "none");
    }
    return json_pack("{ss sI sb}", "costs", "measured", "calibrated_cores",
                     (json_int_t)machine.calibrated_cores, "beyond_calibration",
                     machine.cores > machine.calibrated_cores);
}

bool tl_run_on_host(tl_run_state *run, GError **error)
{
    tl_machine_report report =
        tl_machine_run(&machine, run->spec.mirror ? play_on_shared_core : play, run);
    if (report.verdict == TL_MACHINE_DEADLOCK) {
        return tl_workload_fail(error,
                                "deadlock after %s of simulated time: every thread waits, "
                                "and none is left to wake them",
                                tl_time_format((double)report.elapsed_ns).text);
    }
    if (report.verdict != TL_MACHINE_FINISHED) {
        return tl_workload_fail(error, "the simulator ran out of memory");
    }
    if (run->playback.error == 0) {
        uint64_t schedule = run->playback.record->digest;
        json_object_update_new(run->result,
                               json_pack("{ss si so so sI}", "machine", machine.name,
                                         "model_version", TL_MODEL_VERSION, "digest",
                                         hexadecimal(tl_hash(schedule, (uint64_t)run->spec.seed)),
                                         "schedule_digest", hexadecimal(schedule),
                                         "context_switches", (json_int_t)report.context_switches));
        json_object_update_new(run->result, describe_calibration());
    }
    return true;
}
