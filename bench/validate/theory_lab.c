/* Runs the simulations that the checks against theory ask for. */
#include "bench/validate/theory_lab.h"

#include "bench/calibrate/draft.h"
#include "bench/experiment/choices.h"
#include "bench/experiment/failure.h"
#include "bench/experiment/run.h"
#include "sim/workload/draw.h"

/* The longest run takes a second or two, so this only catches a hang. */
#define TIMEOUT_NS (600 * TL_SECOND)

tl_lab tl_lab_open(const tl_theory_options *options)
{
    return (tl_lab){.options = options,
                    .rows = json_array(),
                    .jobs = tl_jobs_new(),
                    .drafts = g_ptr_array_new_with_free_func((GDestroyNotify)tl_draft_free)};
}

void tl_lab_close(tl_lab *lab)
{
    json_decref(lab->rows);
    g_clear_error(&lab->error);
    g_ptr_array_unref(lab->jobs);
    g_ptr_array_unref(lab->drafts);
}

const char *tl_lab_file(tl_lab *lab, const char *extension, const char *text)
{
    tl_draft *draft = lab->error == NULL ? tl_draft_new(extension, text, &lab->error) : NULL;
    if (draft == NULL) {
        return "";
    }
    g_ptr_array_add(lab->drafts, draft);
    return draft->path;
}

int64_t tl_lab_seed(const tl_lab *lab, unsigned repeat)
{
    return (int64_t)(tl_hash(tl_hash(0, (uint64_t)lab->options->seed), repeat) >> 1);
}

static char *link_runner(tl_lab *lab, tl_lab_strategies strategies)
{
    json_auto_t *definition = json_pack("{s:[s]}", "queue", strategies.queue);
    if (strategies.priority != NULL) {
        json_object_set_new(definition, "priority", json_pack("[s]", strategies.priority));
    }
    tl_runner runner = {.kind = "simulated"};
    g_autofree char *settings = NULL;
    if (!tl_choose_runner(definition, &runner, &settings, &lab->error)) {
        return NULL;
    }
    runner.allocator = NULL;
    return tl_runners_link(&runner, 1, lab->options->jobs, &lab->error) ? tl_runner_path(&runner)
                                                                        : NULL;
}

void tl_lab_add(tl_lab *lab, tl_lab_strategies strategies, tl_run_spec spec)
{
    g_autofree char *runner = lab->error == NULL ? link_runner(lab, strategies) : NULL;
    if (runner == NULL) {
        return;
    }
    spec.machine = "ideal";
    json_auto_t *request = tl_run_spec_to_json(&spec);
    if (request == NULL) {
        tl_refuse(&lab->error, "the path of a workload is not UTF-8");
        return;
    }
    tl_job *job = tl_job_new(runner, NULL);
    job->input = json_dumps(request, JSON_COMPACT);
    job->timeout_ns = TIMEOUT_NS;
    g_ptr_array_add(lab->jobs, job);
}

json_t *tl_lab_run(tl_lab *lab)
{
    json_auto_t *results = json_array();
    if (lab->error == NULL) {
        tl_jobs_run(lab->jobs, lab->options->jobs, &lab->error);
    }
    for (guint index = 0; lab->error == NULL && index < lab->jobs->len; index++) {
        tl_job *job = lab->jobs->pdata[index];
        if (json_array_append_new(results, tl_run_take_reply(job)) != 0) {
            g_autofree char *reason = tl_job_explain(job);
            tl_give_up(&lab->error, "%s: a run failed: %s", lab->result, reason);
        }
    }
    g_ptr_array_set_size(lab->jobs, 0);
    return lab->error == NULL ? json_incref(results) : NULL;
}

json_t *tl_lab_repeat(tl_lab *lab, tl_lab_strategies strategies, tl_run_spec spec, unsigned repeats)
{
    for (unsigned repeat = 0; repeat < repeats; repeat++) {
        spec.seed = tl_lab_seed(lab, repeat);
        tl_lab_add(lab, strategies, spec);
    }
    return tl_lab_run(lab);
}
