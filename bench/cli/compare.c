/* tasklab compare and tasklab sweep: an experiment from flags, or from a file. */
#include "bench/cli/command.h"
#include "bench/experiment/choices.h"
#include "bench/experiment/here.h"
#include "bench/experiment/slurm.h"
#include "bench/experiment/sweep.h"

static gboolean also_native;
static char *place;

static const GOptionEntry options[] = {
    {"native", 0, 0, G_OPTION_ARG_NONE, &also_native, "Measure on real threads too", NULL},
    {"on", 0, 0, G_OPTION_ARG_FILENAME, &place, "Where to run: local (the default) or slurm",
     "PLACE"},
    G_OPTION_ENTRY_NULL,
};

/* Two workloads on which the default queue's simpler rivals each lose. With short tasks that
 * fork, workers queue for the one lock of fifo. With requests from outside, partitioned leaves some
 * waiting beside an idle core. */
static void add_built_in_comparison(json_t *definition)
{
    // clang-format off
    json_auto_t *built_in = json_pack("{s:s, s:[s,s], s:[i,i,i,i]}",
        "title", "Short forked tasks, and a stream of requests",
        "workloads", "fib:n=20", "requests:load=0.4,0.6,0.8,mean=50us,tasks=3000",
        "cores", 1, 4, 16, 64);
    // clang-format on
    if (also_native && json_object_get(definition, "cores") == NULL) {
        /* Measured runs go one at a time, so one size has to do. */
        json_object_set_new(built_in, "measured_cores",
                            json_pack("[i]", (int)MIN(tl_cores_here(), 16)));
    }
    if (!tl_definition_names_strategy(definition)) {
        json_object_set_new(built_in, "queue",
                            json_pack("[s,s,s]", "fifo", "partitioned", "hybrid"));
    }
    json_object_update_missing(definition, built_in);
}

static bool run_experiment(tl_invocation *invocation, tl_experiment *experiment, GError **error)
{
    const char *const *places = TL_NAMES("local", "slurm");
    if (place != NULL && !g_strv_contains(places, place)) {
        return tl_refuse_unknown(error, "place", place, "places for --on", places);
    }
    tl_sweep_options how = {
        .out = invocation->out,
        .jobs = invocation->jobs,
        .on_slurm = g_strcmp0(place, "slurm") == 0,
        .trace = invocation->trace,
    };
    if (how.on_slurm && how.trace != NULL) {
        return tl_refuse(error, "--trace does not go with --on slurm; use it with tasklab sim");
    }
    if (also_native) {
        json_object_set_new(experiment->definition, "modes",
                            json_pack("[s,s]", "simulated", "measured"));
    }
    g_autofree char *folder = tl_sweep(experiment, &how, error);
    return folder != NULL && tl_present_folder(invocation, folder, error);
}

static bool compare(tl_invocation *invocation, GError **error)
{
    if (invocation->operand_count == 0) {
        add_built_in_comparison(invocation->definition);
    } else if (!tl_take_workloads(invocation, error)) {
        return false;
    }
    g_autoptr(tl_experiment) experiment =
        tl_experiment_new(invocation->definition, invocation->command_line);
    return run_experiment(invocation, experiment, error);
}

static bool sweep(tl_invocation *invocation, GError **error)
{
    g_autoptr(tl_experiment) experiment = tl_experiment_load(
        invocation->operands[0], invocation->definition, invocation->command_line, error);
    return experiment != NULL && run_experiment(invocation, experiment, error);
}

static bool work_in_array(tl_invocation *invocation, GError **error)
{
    char **operands = invocation->operands;
    return tl_slurm_work(operands[0], operands[1], operands[2], error);
}

const tl_command tl_compare_command = {
    .name = "compare",
    .operands = "[WORKLOAD...]",
    .summary = "Rank strategies, and write a report",
    .details = "Strategies, settings, machines, cores, threads and a generator's parameters take "
               "lists.\nWithout a workload it runs a built-in comparison. The same command resumes "
               "one that was stopped.\n\n"
               "Example: tasklab compare requests:load=0.5,0.9 --queue fifo,steal --cores 4,64 "
               "--out tails",
    .most_operands = TL_MAX_LIST_VALUES,
    .keys = TL_KEYS_ONE_RUN | TL_KEYS_MACHINE | TL_KEYS_SWEEP,
    .flags = TL_FLAG_JOBS | TL_FLAG_TRACE | TL_FLAG_OUT,
    .options = options,
    .run = compare,
};

const tl_command tl_sweep_command = {
    .name = "sweep",
    .operands = "EXPERIMENT.yaml",
    .summary = "Compare as a file says, here or on a cluster",
    .details = "A flag replaces the file's key of the same name. The same command resumes a sweep "
               "that was stopped.",
    .fewest_operands = 1,
    .most_operands = 1,
    .keys = TL_KEYS_ONE_RUN | TL_KEYS_MACHINE | TL_KEYS_SWEEP,
    .flags = TL_FLAG_JOBS | TL_FLAG_TRACE | TL_FLAG_OUT,
    .options = options,
    .run = sweep,
};

const tl_command tl_array_task_command = {
    .name = "array-task",
    .operands = "DIR BATCH TASK",
    .details = "What --on slurm has each task of its job array run.",
    .fewest_operands = 3,
    .most_operands = 3,
    .run = work_in_array,
};
