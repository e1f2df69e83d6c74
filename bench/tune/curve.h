/* The runs made at each pool size, and the size that they recommend.
 *
 * Run r of every size had the same seed, or fell in the same round of measurement. So two sizes
 * are compared run by run, which removes the luck that they shared.
 */
#ifndef TASKLAB_BENCH_TUNE_CURVE_H
#define TASKLAB_BENCH_TUNE_CURVE_H

#include <jansson.h>

#include "bench/report/statistics.h"
#include "bench/tune/goal.h"

/* However noisy the runs, a size that trails the best by more than this does not do as well. */
#define TL_NOISE_LIMIT 0.10

typedef struct tl_size {
    unsigned threads;
    json_t *runs; /* An array of objects, by round. */
} tl_size;

typedef struct tl_curve {
    tl_goal goal;
    GPtrArray *sizes; /* Of tl_size, by rising threads. */
} tl_curve;

tl_curve *tl_curve_new(const tl_goal *goal);
void tl_curve_free(tl_curve *curve);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tl_curve, tl_curve_free)

/* Keeps a reference to the run. Rounds may come in any order, but all must come before the curve is
 * read. */
void tl_curve_add(tl_curve *curve, unsigned threads, unsigned round, json_t *run);

/* NULL, or 0, for a size that has not been tried. */
const tl_size *tl_curve_find(const tl_curve *curve, unsigned threads);
unsigned tl_curve_rounds(const tl_curve *curve, unsigned threads);

/* The curve has at least one size. */
const tl_size *tl_curve_smallest(const tl_curve *curve);
const tl_size *tl_curve_largest(const tl_curve *curve);

/* The threads of every size, as an array of unsigned. */
GArray *tl_curve_threads(const tl_curve *curve);

/* The median over a size's runs. */
tl_estimate tl_size_estimate(const tl_size *size, const tl_measure *measure);

/* How well it does beside another size: 0.9 is a tenth less throughput, or a ninth more time. */
tl_estimate tl_size_merit(const tl_size *size, const tl_size *other, const tl_measure *measure);

/* `leader` may be NULL, and keeps a tie. */
const tl_size *tl_size_better_of(const tl_size *leader, const tl_size *size,
                                 const tl_measure *measure);

/* Whether, in most of its runs, the backlog kept growing or the arrivals, if they went on, would
 * take all the threads or more than the cores. */
bool tl_size_is_saturated(const tl_size *size);

unsigned tl_size_runs_meeting(const tl_size *size, const tl_goal *goal);

typedef struct tl_choice {
    const tl_size *best;     /* By the goal's measure. */
    const tl_size *cheapest; /* In CPU time, of those that meet the goal, if it asks for that. */
    const tl_size *pick;     /* The smallest that does well. NULL if none does. */
    const tl_size *last;     /* All from `pick` to this one do well. */
    bool can_keep_up;        /* With the arrivals, at some size. */
    bool must_keep_up;       /* A saturated size won't do. */
} tl_choice;

/* The curve has at least one size. */
tl_choice tl_curve_choose(const tl_curve *curve);

/* The pick or, if there is none, the size that comes closest to the bound. */
const tl_size *tl_choice_pick_or_best(const tl_choice *choice);

/* Whether it is ruled out for being saturated. */
bool tl_size_falls_behind(const tl_size *size, const tl_choice *choice);

/* Whether it meets the bound in every run or, without one, is within noise of the best; and, if the
 * goal asks for the least CPU, is within noise of that too. */
bool tl_curve_does_well(const tl_curve *curve, const tl_choice *choice, const tl_size *size);

#endif
