/* tasklab sim and tasklab run: an experiment of one run, printed rather than stored. */
#include <stdio.h>
#include <string.h>

#include "bench/cli/command.h"
#include "bench/cli/schedule.h"
#include "bench/cli/summary.h"
#include "bench/experiment/here.h"
#include "bench/experiment/run.h"
#include "bench/experiment/solo.h"
#include "sim/runner/protocol.h"

static gboolean wants_timeline;

static const GOptionEntry own_options[] = {
    {"timeline", 0, 0, G_OPTION_ARG_NONE, &wants_timeline, "Draw what each worker ran, and when",
     NULL},
    G_OPTION_ENTRY_NULL,
};

static bool refuse_lists(json_t *object, GError **error)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value)
    {
        if (json_array_size(value) > 1) {
            return tl_refuse(error, "%s is given several values; tasklab compare takes lists", key);
        }
    }
    return true;
}

static bool report_failure(const tl_combination *combination, const char *reason, GError **error)
{
    for (enum tl_slot slot = 0; slot < TL_SLOT_COUNT; slot++) {
        if (combination->modules[slot]->is_custom) {
            g_autofree char *check = tl_check_command_line(combination);
            return tl_give_up(error, "the run failed: %s; to look for the cause: %s", reason,
                              check);
        }
    }
    return tl_give_up(error, "the run failed: %s", reason);
}

static bool show_outcome(const tl_invocation *invocation, const tl_plan *plan, tl_job *job,
                         GError **error)
{
    json_auto_t *result = tl_run_take_result(plan, job);
    /* What a strategy printed must not spoil the JSON. */
    fputs(job->output->str, stderr);
    if (result == NULL) {
        g_autofree char *reason = tl_job_explain(job);
        /* The reason holds the last line. A longer account, such as a sanitizer's, goes first. */
        if (strchr(g_strchomp(job->errors->str), '\n') != NULL) {
            fprintf(stderr, "%s\n", job->errors->str);
        }
        bool is_bad_input = job->end == TL_JOB_EXITED && job->code == TL_RUNNER_BAD_INPUT;
        return is_bad_input ? tl_refuse(error, "%s", reason)
                            : report_failure(&tl_plan_configuration(plan, 0)->runner.combination,
                                             reason, error);
    }
    fputs(job->errors->str, stderr);
    if (tl_run_was_crowded(tl_plan_configuration(plan, 0), result)) {
        tl_note("the workers often waited for a CPU: " TL_CROWDED_ADVICE);
    }
    if (invocation->json) {
        tl_print_json(result);
    } else {
        tl_summary_print(tl_plan_configuration(plan, 0), result);
    }
    return true;
}

static bool run_once(tl_invocation *invocation, bool measured, GError **error)
{
    json_t *definition = invocation->definition;
    if (!tl_take_workloads(invocation, error) || !refuse_lists(definition, error) ||
        !refuse_lists(json_object_get(definition, "set"), error)) {
        return false;
    }
    json_auto_t *defaults = json_pack("{s:f}", "warm_up", 0.0);
    json_object_update_missing(definition, defaults);
    g_autoptr(tl_solo) solo = tl_solo_plan(definition, measured, error);
    if (solo == NULL) {
        return false;
    }
    const tl_plan *plan = solo->plan;
    if (plan->runs > 1) {
        return tl_refuse(error, "%s lists several values; tasklab compare takes lists",
                         invocation->operands[0]);
    }
    g_autoptr(GArray) runs = g_array_new(FALSE, TRUE, sizeof(unsigned));
    g_array_set_size(runs, 1);
    tl_plan_note_no_effect(plan);
    tl_runs_note_duration(plan, runs);
    if (!tl_plan_link(plan, runs, invocation->jobs ? invocation->jobs : tl_cores_here(), error)) {
        return false;
    }
    tl_run_options options = {
        .at_once = 1, .trace = invocation->trace, .spans = wants_timeline ? TL_SCHEDULE_SPANS : 0};
    g_autoptr(tl_job) job = tl_run_job(plan, 0, &options, error);
    return job != NULL && tl_job_run(job, error) && show_outcome(invocation, plan, job, error);
}

static bool simulate(tl_invocation *invocation, GError **error)
{
    return run_once(invocation, false, error);
}

static bool measure(tl_invocation *invocation, GError **error)
{
    return run_once(invocation, true, error);
}

const tl_command tl_sim_command = {
    .name = "sim",
    .operands = "WORKLOAD",
    .summary = "Make one run on a simulated machine",
    .details = "Example: tasklab sim requests:load=0.8,mean=100us --cores 64 --queue steal",
    .fewest_operands = 1,
    .most_operands = 1,
    .keys = TL_KEYS_ONE_RUN | TL_KEYS_MACHINE,
    .flags = TL_FLAG_JOBS | TL_FLAG_TRACE,
    .options = own_options,
    .run = simulate,
};

const tl_command tl_run_command = {
    .name = "run",
    .operands = "WORKLOAD",
    .summary = "Make one run on real threads",
    .details = "Example: tasklab run montage.json --time-scale 0.00005 --queue heap",
    .fewest_operands = 1,
    .most_operands = 1,
    .keys = TL_KEYS_ONE_RUN,
    .flags = TL_FLAG_JOBS | TL_FLAG_TRACE,
    .options = own_options,
    .run = measure,
};
