/* One run of a plan: the process that makes it, and what comes of it. */
#ifndef TASKLAB_BENCH_RUN_H
#define TASKLAB_BENCH_RUN_H

#include "bench/experiment/job.h"
#include "bench/experiment/plan.h"

typedef struct tl_run_options {
    unsigned at_once;  /* How many runs share the memory. */
    const char *trace; /* A file for the schedule of run 0, or NULL. */
    bool timelines;    /* Whether to record those that the plan chose. */
    unsigned spans;    /* If not 0, every run records a timeline of up to this many tasks. */
} tl_run_options;

/* The job, not yet started, whose `owner` is the run's number. Its runner has been linked. */
tl_job *tl_run_job(const tl_plan *plan, unsigned run, const tl_run_options *options,
                   GError **error);

/* What an ended runner answered, or NULL. A strategy's own printing is left in the job's output. */
json_t *tl_run_take_reply(tl_job *job);

/* The same for a run of a plan. */
json_t *tl_run_take_result(const tl_plan *plan, tl_job *job);

/* The run's line of results.jsonl. `origin` holds its "experiment", "build" and "host". */
json_t *tl_run_line(const tl_plan *plan, tl_job *job, json_t *origin);

/* Whether a measured run's workers spent much of their busy time waiting for a CPU. */
bool tl_run_was_crowded(const tl_configuration *configuration, const json_t *result);

#define TL_CROWDED_ADVICE                                                                          \
    "other programs were busy, or the kernel left cores idle, which --pin prevents"

/* As "heap, 4 cores, fib:n=20, seed 3, simulated". */
char *tl_run_name(const tl_plan *plan, unsigned run);

/* About how long it takes on real threads, at the least. */
int64_t tl_run_estimate_ns(const tl_configuration *configuration);

/* Says how long the measured ones among some runs will take, if that is over a minute. */
void tl_runs_note_duration(const tl_plan *plan, const GArray *runs);

#endif
