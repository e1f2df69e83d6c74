/* What a pool's size is chosen for: a figure of each run, and perhaps a bound on it. */
#ifndef TASKLAB_BENCH_TUNE_GOAL_H
#define TASKLAB_BENCH_TUNE_GOAL_H

#include <stdbool.h>

#include <glib.h>

#include "bench/report/units.h"

/* The share by which a size may trail the best, and still do as well. */
#define TL_GOAL_TOLERANCE 0.02

/* A number in a run's JSON object. */
typedef struct tl_measure {
    const char *name; /* In --goal. */
    const char *noun;
    const char *key;
    const char *part; /* Of the object at `key`, or NULL if that is the number. */
    tl_unit unit;
    bool higher_is_better;
    double percentile; /* If above 0, `key` is an array, and the object is its point for this. */
} tl_measure;

/* What a goal can name. Each list has its default first, and ends with a nameless entry. */
extern const tl_measure tl_workload_measures[];
extern const tl_measure tl_timed_measures[];
extern const tl_measure tl_maximised_measures[];
extern const tl_measure tl_minimised_measures[];

extern const tl_measure tl_cpu_measure;

/* NULL if the list has none of that name. */
const tl_measure *tl_measure_find(const tl_measure *measures, const char *name);

typedef struct tl_goal {
    const tl_measure *measure;
    double bound; /* NaN asks for the best that any size can do. */
    bool bound_is_included;
    bool wants_least_cpu; /* Among the sizes that meet it, rather than the fewest threads. */
    double tolerance;
} tl_goal;

/* Reads "p99", "p99<2ms" or "throughput>=5e4". NULL stands for the first of the measures. */
bool tl_goal_parse(const char *text, const tl_measure *measures, tl_goal *goal, GError **error);

bool tl_goal_has_bound(const tl_goal *goal);
bool tl_goal_is_latency(const tl_goal *goal);
bool tl_goal_is_makespan(const tl_goal *goal);
bool tl_goal_is_met_by(const tl_goal *goal, double value);

/* As "p99 response under 2 ms" or "the highest throughput". The caller frees it. */
char *tl_goal_describe(const tl_goal *goal);

#endif
