/* Finds the contest in one folder that asks the same question as a contest in another. */
#ifndef TASKLAB_BENCH_REPORT_COUNTERPARTS_H
#define TASKLAB_BENCH_REPORT_COUNTERPARTS_H

#include "bench/report/results.h"

/* The caller frees it, before the results. */
GHashTable *tl_contests_index(const tl_results *results);

/* The indexed contest that matches one of another folder, or NULL. */
const tl_contest *tl_contest_counterpart(GHashTable *index, const tl_contest *contest);

#endif
