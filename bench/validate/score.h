/* From the runs of trials to errors, and from those to a verdict. docs/accuracy.md has the keys. */
#ifndef TASKLAB_BENCH_VALIDATE_SCORE_H
#define TASKLAB_BENCH_VALIDATE_SCORE_H

#include "bench/experiment/json.h"

/* Adds its metric, figures and errors to each trial. Returns an object with the `pairs` of
 * contenders, the `summary`, the `criteria`, and whether all of those `held`. */
json_t *tl_trials_score(json_t *trials);

#endif
