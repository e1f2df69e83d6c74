/* The order in which runs are made, and how many at once. */
#include "bench/experiment/execute.h"

#include <signal.h>

#include "bench/experiment/failure.h"
#include "bench/experiment/run.h"

/* Whether someone ended it on purpose, which says nothing about its strategies. */
static bool was_interrupted(const tl_job *job)
{
    return job->end == TL_JOB_SIGNALED &&
           (job->code == SIGINT || job->code == SIGTERM || job->code == SIGHUP);
}

static bool run_all(const tl_execution *execution, const GArray *runs, unsigned at_once,
                    bool is_warm_up, GError **error)
{
    tl_run_options options = {.at_once = MIN(at_once, runs->len),
                              .trace = is_warm_up ? NULL : execution->trace,
                              .timelines = !is_warm_up};
    g_autoptr(GPtrArray) running = tl_jobs_new();
    unsigned started = 0;
    while (started < runs->len || running->len > 0) {
        if (started < runs->len && running->len < at_once) {
            unsigned run = g_array_index(runs, unsigned, started++);
            g_autoptr(tl_job) job = tl_run_job(execution->plan, run, &options, error);
            if (job == NULL || !tl_job_start(job, error)) {
                return false;
            }
            g_ptr_array_add(running, g_steal_pointer(&job));
            continue;
        }
        g_autoptr(tl_job) job = tl_jobs_wait(running);
        if (was_interrupted(job)) {
            return tl_give_up(error, "a run was interrupted; the same command resumes");
        }
        json_auto_t *line =
            is_warm_up ? NULL : tl_run_line(execution->plan, job, execution->origin);
        if (line != NULL && !execution->keep(line, execution->keeper, error)) {
            return false;
        }
    }
    return true;
}

/* One round of every configuration after another, so that a drift in the machine's speed falls on
 * all alike. Every other round goes backwards, so that none always follows the same neighbour. */
static int compare_turns(const void *one, const void *other, void *plan)
{
    unsigned repeats = ((const tl_plan *)plan)->repeats;
    int left = (int)*(const unsigned *)one;
    int right = (int)*(const unsigned *)other;
    int round = left % (int)repeats;
    int other_round = right % (int)repeats;
    if (round != other_round) {
        return round - other_round;
    }
    return round % 2 == 0 ? left - right : right - left;
}

/* The first run of each runner, to bring it into memory and the CPUs up to speed. */
static GArray *choose_warm_ups(const tl_plan *plan, const GArray *runs)
{
    GArray *warm_ups = g_array_new(FALSE, FALSE, sizeof(unsigned));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned index = 0; index < runs->len; index++) {
        unsigned run = g_array_index(runs, unsigned, index);
        if (g_hash_table_add(seen, tl_runner_path(&tl_plan_configuration(plan, run)->runner))) {
            g_array_append_val(warm_ups, run);
        }
    }
    return warm_ups;
}

bool tl_execute(const tl_execution *execution, const GArray *runs, GError **error)
{
    const tl_plan *plan = execution->plan;
    g_autoptr(GArray) simulated = g_array_new(FALSE, FALSE, sizeof(unsigned));
    g_autoptr(GArray) measured = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned index = 0; index < runs->len; index++) {
        unsigned run = g_array_index(runs, unsigned, index);
        g_array_append_val(tl_is_measured(tl_plan_configuration(plan, run)) ? measured : simulated,
                           run);
    }
    /* In rounds too: a sweep that is stopped early then has some of everything. */
    g_array_sort_with_data(simulated, compare_turns, (void *)plan);
    g_array_sort_with_data(measured, compare_turns, (void *)plan);
    g_autoptr(GArray) warm_ups = choose_warm_ups(plan, measured);
    return run_all(execution, simulated, execution->jobs, false, error) &&
           (execution->is_warm || run_all(execution, warm_ups, 1, true, error)) &&
           run_all(execution, measured, 1, false, error);
}
