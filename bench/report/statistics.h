/* Estimates with 95% intervals, and comparisons that say when there is no clear difference. */
#ifndef TASKLAB_BENCH_REPORT_STATISTICS_H
#define TASKLAB_BENCH_REPORT_STATISTICS_H

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>

/* One sample gives no interval: `low` and `high` are then NaN. No sample makes `value` NaN too. */
typedef struct tl_estimate {
    double value;
    double low;
    double high;
} tl_estimate;

/* A value that comes with no interval. */
tl_estimate tl_estimate_of(double value);
bool tl_estimate_has_interval(tl_estimate estimate);

/* The mean, with Student's interval. */
tl_estimate tl_estimate_mean(const double *samples, size_t count);

/* The geometric mean of positive samples, with Student's interval on their logarithms. */
tl_estimate tl_estimate_geometric_mean(const double *samples, size_t count);

/* The median, between two order statistics, which assumes no distribution. Under six samples no
 * pair of them reaches 95%, and the interval is their whole range. */
tl_estimate tl_estimate_median(const double *samples, size_t count);

/* The ratio of the geometric means of two independent samples, with Welch's interval. */
tl_estimate tl_estimate_ratio(const double *numerators, size_t numerator_count,
                              const double *denominators, size_t denominator_count);

/* By how much to widen an interval from `count` samples, so that all of `comparisons` such
 * intervals hold at once with 95% confidence (Bonferroni). Among many equals, the luckiest would
 * otherwise look clearly the best. */
double tl_interval_widening(size_t count, size_t comparisons);

/* Whether there is an interval, and `value` lies outside it. A ratio that excludes 1 is a clear
 * difference. */
bool tl_estimate_excludes(tl_estimate estimate, double value);

/* {value, low, high}, with null for what is unknown. The caller owns it. */
json_t *tl_estimate_json(tl_estimate estimate);

#endif
