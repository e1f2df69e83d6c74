/* What the checks against theory share: a way to run many simulations, and the rules of agreement.
 *
 * A lab keeps its first error and does nothing after it. Its results are then NULL, and read as 0
 * or NaN, so a check need not look for errors.
 */
#ifndef TASKLAB_BENCH_VALIDATE_THEORY_LAB_H
#define TASKLAB_BENCH_VALIDATE_THEORY_LAB_H

#include <tasklab/base.h>

#include "bench/report/statistics.h"
#include "bench/validate/theory.h"
#include "sim/runner/protocol.h"

typedef struct tl_lab {
    const tl_theory_options *options;
    const char *result; /* The name of the one that is being checked. */
    json_t *rows;
    GError *error;
    GPtrArray *jobs;
    GPtrArray *drafts;
} tl_lab;

/* Built-in strategies. All other slots have their defaults. */
typedef struct tl_lab_strategies {
    const char *queue;
    const char *priority; /* May be NULL. */
} tl_lab_strategies;

tl_lab tl_lab_open(const tl_theory_options *options);
void tl_lab_close(tl_lab *lab);

/* Returns the path of a temporary file with this text, which lasts as long as the lab. */
const char *tl_lab_file(tl_lab *lab, const char *extension, const char *text);

/* The seed of a repeat. No two choices of --seed share any. */
int64_t tl_lab_seed(const tl_lab *lab, unsigned repeat);

/* Plans a run on `ideal`, which the specification's profile may change. */
void tl_lab_add(tl_lab *lab, tl_lab_strategies strategies, tl_run_spec spec);

/* Makes the planned runs, and returns an array of their results, which the caller owns. */
json_t *tl_lab_run(tl_lab *lab);

/* Both, with a seed for each repeat. */
json_t *tl_lab_repeat(tl_lab *lab, tl_lab_strategies strategies, tl_run_spec spec,
                      unsigned repeats);

/* The mean of one sample for each seed, with its 99.9% interval. */
tl_estimate tl_lab_estimate(const double *samples, size_t count);

/* Each adds a row. The formats describe its setting. */

void tl_lab_expect_equal(tl_lab *lab, double expected, double simulated, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* The interval must hold the expected value, and be narrow enough for that to mean something. */
void tl_lab_expect_mean(tl_lab *lab, double expected, tl_estimate simulated, const char *format,
                        ...) G_GNUC_PRINTF(4, 5);

/* The same, and the mean must also be within 1% of a limit that a large machine approaches. */
void tl_lab_expect_limit(tl_lab *lab, double expected, tl_estimate simulated, const char *format,
                         ...) G_GNUC_PRINTF(4, 5);

/* All of the interval must lie between the bounds. */
void tl_lab_expect_between(tl_lab *lab, double low, double high, tl_estimate simulated,
                           const char *format, ...) G_GNUC_PRINTF(5, 6);

/* The same from 0 up, for a mean, whose interval must be narrow too. */
void tl_lab_expect_bounded_mean(tl_lab *lab, double high, tl_estimate simulated, const char *format,
                                ...) G_GNUC_PRINTF(4, 5);

/* The mean of some exact figures, between the least and the greatest of them. */
tl_estimate tl_lab_range(const GArray *figures);

/* The checks. theory_schedules.c: */
void tl_theory_greedy_bound(tl_lab *lab);
void tl_theory_anomalies(tl_lab *lab);
void tl_theory_dhall(tl_lab *lab);

/* theory_optima.c. The first only reads the user's folder, to refuse a bad one at once. */
bool tl_theory_check_graphs(const char *folder, GError **error);
void tl_theory_optima(tl_lab *lab);

/* theory_queueing.c: */
void tl_theory_erlang(tl_lab *lab);
void tl_theory_pollaczek(tl_lab *lab);
void tl_theory_cobham(tl_lab *lab);
void tl_theory_one_queue(tl_lab *lab);
void tl_theory_two_choices(tl_lab *lab);

/* theory_balancing.c: */
void tl_theory_multiqueue(tl_lab *lab);
void tl_theory_stealing(tl_lab *lab);

#endif
