/* One run, as the runner's files pass it along. */
#ifndef TASKLAB_SIM_RUNNER_RUN_H
#define TASKLAB_SIM_RUNNER_RUN_H

#include "sim/runner/protocol.h"
#include "sim/workload/player/play.h"

typedef struct tl_run_state {
    tl_run_spec spec;
    unsigned cores;
    tl_workload *workload;
    tl_play_options options;
    tl_playback playback;
    json_t *strategies;
    json_t *result;
} tl_run_state;

/* native.c or simulated.c. The first fails on bad input, and sets `cores`. The second fails if the
 * run does, and adds what only this host knows to the result. */
extern const char tl_run_mode[];
bool tl_run_prepare_host(tl_run_state *run, GError **error);
bool tl_run_on_host(tl_run_state *run, GError **error);

/* strategies.c: those that are linked. The description fails on a setting that they refuse. */
json_t *tl_describe_strategies(const char *settings, GError **error);

/* result.c: adds all that both hosts report. Fails if a task was lost or ran twice. */
bool tl_run_add_result(tl_run_state *run, GError **error);

/* timeline.c */
json_t *tl_run_timeline(const tl_run_state *run);
bool tl_run_write_trace(const tl_run_state *run, GError **error);

#endif
