/* The results as tables and sentences, which the terminal and the page share. The caller owns all
 * that these return. */
#ifndef TASKLAB_BENCH_REPORT_SUMMARY_H
#define TASKLAB_BENCH_REPORT_SUMMARY_H

#include "bench/report/results.h"
#include "bench/report/table.h"

/* tables.c */

/* One row for each entry, best first. */
tl_table *tl_ranking_table(const tl_contest *contest, guint row_limit);

/* One row for each contest, with its best entry. */
tl_table *tl_overview_table(const tl_part *part, guint row_limit);

/* One row for each entry that has failed runs. NULL if there are none. */
tl_table *tl_failure_table(const tl_results *results, guint row_limit);

/* How to read the tables. Static, and empty if there is nothing to explain. */
const char *tl_table_legend(const tl_results *results);

/* finding.c */

/* Sentences on who won, where and by how much. There is at least one, and it can stand alone. */
GPtrArray *tl_part_findings(const tl_part *part);

/* asides.c */

/* The ranking rests on one metric, and a strategy may have been chosen for another. `gap` is the
 * widest tl_contest_gap of the part. */
void tl_part_add_asides(const tl_part *part, double gap, GPtrArray *sentences);

/* caveats.c */

/* Sentences on what limits the findings: missing, failed and saturated runs, and so on. */
GPtrArray *tl_results_caveats(const tl_results *results);

/* wording.c */

tl_quantity tl_words_mean(const tl_entry *entry, tl_metric metric);

/* "12% lower", "3.4× as high": a ratio, to follow the name of what was compared. */
char *tl_words_ratio(double ratio);

/* "0.88× (0.85–0.91)" */
char *tl_words_ratio_interval(tl_estimate ratio);

/* "p99 wait of the class urgent" */
char *tl_words_metric(const tl_contest *contest, tl_metric metric);

#endif
