/* What varies between contests, and the names that follow from it. The caller frees the strings. */
#ifndef TASKLAB_BENCH_REPORT_DIMENSIONS_H
#define TASKLAB_BENCH_REPORT_DIMENSIONS_H

#include "bench/report/results.h"

/* A contest's `dimensions`, from the configuration of any of its runs. */
json_t *tl_dimensions_read(const tl_results *results, json_t *configuration);

/* Fills in `varying`, `threads_imply_cores` and `description`. */
void tl_part_name_dimensions(tl_part *part);

/* "rate" for "workload.rate"; not a copy. */
const char *tl_dimension_name(const char *dimension);

/* Only what varies, such as "rate=8000, 4 cores", leaving out `except`, which may be NULL. */
char *tl_contest_name(const tl_contest *contest, const char *except);

/* "load=0.5 or 0.9 and 4 cores", or NULL if no such short phrase names just these contests. */
char *tl_contests_name(const GPtrArray *contests);

/* What tells it from all others of its mode, whatever their part. */
char *tl_contest_full_name(const tl_contest *contest);

/* A name after the part's description: "Simulated on generic · fib:n=25 · 4 cores". */
char *tl_contest_describe(const tl_contest *contest, const char *except);

#endif
