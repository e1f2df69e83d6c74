/* Who won a contest, and which gaps are real. */
#ifndef TASKLAB_BENCH_REPORT_RANKING_H
#define TASKLAB_BENCH_REPORT_RANKING_H

#include "bench/report/results.h"

/* Fills in every mean, rank and standing. */
void tl_part_rank(tl_part *part);

/* The entry's metric over the other's, as doubles, for each seed with which both gave a result. */
GArray *tl_entry_ratios(const tl_entry *entry, const tl_entry *other, tl_metric metric);

/* Whether the entry is clearly, and more than negligibly, worse than the other. */
bool tl_entry_is_behind(const tl_contest *contest, const tl_entry *entry, const tl_entry *other,
                        tl_metric metric);

/* The last entry with a result, or NULL. */
const tl_entry *tl_contest_last(const tl_contest *contest);

/* The same, passing over those that are too noisy to place. */
const tl_entry *tl_contest_last_placed(const tl_contest *contest);

/* How far that entry is behind the best, as the logarithm of a ratio. It is 0 if, and only if,
 * all that have a result are level. */
double tl_contest_gap(const tl_contest *contest);

/* Whether the metric deserves a column in this contest's table. */
bool tl_contest_shows(const tl_contest *contest, tl_metric metric);

/* The labels of the entries that are level with the best, in the experiment's order. */
GPtrArray *tl_contest_leaders(const tl_contest *contest);

/* Widens the range to hold every entry's mean. Both ends may start as NaN. */
void tl_contest_widen(const tl_contest *contest, tl_metric metric, double *least, double *most);

#endif
