/* The order of contests and entries, and the groups in which they are reported. */
#ifndef TASKLAB_BENCH_REPORT_PARTS_H
#define TASKLAB_BENCH_REPORT_PARTS_H

#include "bench/report/results.h"

/* Orders the contests, divides them into parts, and ranks and names them. */
void tl_results_arrange(tl_results *results);

/* An array of contests for each workload, whatever its varied parameters. */
GPtrArray *tl_contests_by_workload(const GPtrArray *contests);

/* Whether any contest has more than one entry. */
bool tl_part_has_rivals(const tl_part *part);

/* Into the order in which the experiment names them. */
void tl_entries_sort_by_style(GPtrArray *entries);
GPtrArray *tl_contest_entries_by_style(const tl_contest *contest);

#endif
