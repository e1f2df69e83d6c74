/* What can be said about a results folder from its contents alone: a ranked table, figures and a
 * page, and whether a second folder agrees with it. */
#ifndef TASKLAB_BENCH_REPORT_REPORT_H
#define TASKLAB_BENCH_REPORT_REPORT_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

typedef struct tl_results tl_results;

/* Reads a folder and gathers the repeats of each configuration. Returns NULL, with an error of
 * one line, for what is not a results folder, is damaged or has a newer format. */
tl_results *tl_results_load(const char *folder, GError **error);
void tl_results_free(tl_results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tl_results, tl_results_free)

/* How many runs crashed, hung or otherwise gave no result. */
size_t tl_results_failed_runs(const tl_results *results);

/* The ranked table and the finding in words, for a terminal. The caller frees it with g_free. */
char *tl_report_text(const tl_results *results);

/* The same as one object, which the caller owns. */
json_t *tl_report_json(const tl_results *results);

/* Writes figures/ and report.html into the folder that the results came from. */
bool tl_report_write(const tl_results *results, GError **error);

/* In rising order of gravity. */
typedef enum tl_verdict {
    TL_VERDICT_HELD,
    TL_VERDICT_NOT_COMPARABLE,
    TL_VERDICT_INCONCLUSIVE,
    TL_VERDICT_FAILED,
} tl_verdict;

/* How far a measured ratio to the baseline may move and still hold. */
#define TL_DEFAULT_TOLERANCE 0.15

typedef struct tl_judgement tl_judgement;

/* Judges each configuration of `before` against the same one in `after`. Simulated results must be
 * identical; measured ones must keep their ratio to a baseline. One that `after` lacks is not
 * comparable. The judgement does not refer to either argument. */
tl_judgement *tl_judge(const tl_results *before, const tl_results *after, double tolerance);
void tl_judgement_free(tl_judgement *judgement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tl_judgement, tl_judgement_free)

/* The gravest verdict among the comparisons. */
tl_verdict tl_judgement_verdict(const tl_judgement *judgement);

/* Why too little was compared for a check to pass even if nothing failed, or NULL. Static. */
const char *tl_judgement_shortfall(const tl_judgement *judgement);

/* Adds a sentence on what the verdicts do not cover. */
G_GNUC_PRINTF(2, 3)
void tl_judgement_add_caveat(tl_judgement *judgement, const char *format, ...);

/* The caller owns what these return. */
char *tl_judgement_text(const tl_judgement *judgement);
json_t *tl_judgement_json(const tl_judgement *judgement);

#endif
