/* Estimates and their intervals, on GSL. */
#include "bench/report/statistics.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* The probability left outside a 95% interval on each side. */
#define TAIL 0.025

tl_estimate tl_estimate_of(double value)
{
    return (tl_estimate){value, NAN, NAN};
}

bool tl_estimate_has_interval(tl_estimate estimate)
{
    return !isnan(estimate.low) && !isnan(estimate.high);
}

bool tl_estimate_excludes(tl_estimate estimate, double value)
{
    return value < estimate.low || value > estimate.high;
}

static tl_estimate student(double value, double standard_error, double degrees_of_freedom)
{
    if (standard_error == 0) {
        return (tl_estimate){value, value, value};
    }
    double margin = gsl_cdf_tdist_Qinv(TAIL, degrees_of_freedom) * standard_error;
    return (tl_estimate){value, value - margin, value + margin};
}

double tl_interval_widening(size_t count, size_t comparisons)
{
    if (count < 2 || comparisons < 2) {
        return 1;
    }
    double freedom = (double)(count - 1);
    return gsl_cdf_tdist_Qinv(TAIL / (double)comparisons, freedom) /
           gsl_cdf_tdist_Qinv(TAIL, freedom);
}

tl_estimate tl_estimate_mean(const double *samples, size_t count)
{
    if (count < 2) {
        return tl_estimate_of(count == 1 ? samples[0] : NAN);
    }
    double mean = gsl_stats_mean(samples, 1, count);
    double deviation = gsl_stats_sd_m(samples, 1, count, mean);
    return student(mean, deviation / sqrt((double)count), (double)(count - 1));
}

static double *logarithms_of(const double *samples, size_t count)
{
    double *logarithms = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        logarithms[i] = log(samples[i]);
    }
    return logarithms;
}

static tl_estimate exponential_of(tl_estimate estimate)
{
    return (tl_estimate){exp(estimate.value), exp(estimate.low), exp(estimate.high)};
}

tl_estimate tl_estimate_geometric_mean(const double *samples, size_t count)
{
    double *logarithms = logarithms_of(samples, count);
    tl_estimate mean = tl_estimate_mean(logarithms, count);
    g_free(logarithms);
    return exponential_of(mean);
}

tl_estimate tl_estimate_median(const double *samples, size_t count)
{
    if (count < 2) {
        return tl_estimate_mean(samples, count);
    }
    g_autofree double *sorted = g_memdup2(samples, count * sizeof *samples);
    gsl_sort(sorted, 1, count);

    /* The median lies below sorted[k] only if at most k samples fell below it, and each does so
     * with probability one half. */
    unsigned rank = 0;
    while (gsl_cdf_binomial_P(rank + 1, 0.5, (unsigned)count) <= TAIL) {
        rank++;
    }
    return (tl_estimate){gsl_stats_median_from_sorted_data(sorted, 1, count), sorted[rank],
                         sorted[count - 1 - rank]};
}

/* The mean of the samples' logarithms, and the variance of that mean. */
static double logarithmic_mean(const double *samples, size_t count, double *variance)
{
    double *logarithms = logarithms_of(samples, count);
    double mean = tl_estimate_mean(logarithms, count).value;
    *variance = count < 2 ? NAN : gsl_stats_variance(logarithms, 1, count) / (double)count;
    g_free(logarithms);
    return mean;
}

tl_estimate tl_estimate_ratio(const double *numerators, size_t numerator_count,
                              const double *denominators, size_t denominator_count)
{
    double first = 0;
    double second = 0;
    double difference = logarithmic_mean(numerators, numerator_count, &first) -
                        logarithmic_mean(denominators, denominator_count, &second);
    if (isnan(first + second)) {
        return tl_estimate_of(exp(difference));
    }
    /* Satterthwaite's degrees of freedom for the sum of the two variances. */
    double freedom = (first + second) * (first + second) /
                     (first * first / (double)(numerator_count - 1) +
                      second * second / (double)(denominator_count - 1));
    return exponential_of(student(difference, sqrt(first + second), freedom));
}

/* json_real gives NULL for what is not finite, and "o?" packs that as null. */
json_t *tl_estimate_json(tl_estimate estimate)
{
    return json_pack("{s:o?, s:o?, s:o?}", "value", json_real(estimate.value), "low",
                     json_real(estimate.low), "high", json_real(estimate.high));
}
