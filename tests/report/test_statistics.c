/* Intervals against values from statistical tables, and against their promised coverage. */
#include "bench/report/statistics.h"
#include "tests/report/folder.h"
#include "tests/report/groups.h"

#include <math.h>

static void assert_estimate(tl_estimate estimate, double value, double low, double high)
{
    assert_true(fabs(estimate.value - value) < 1e-3);
    assert_true(fabs(estimate.low - low) < 1e-3);
    assert_true(fabs(estimate.high - high) < 1e-3);
}

static void mean_has_students_interval(void **state)
{
    (void)state;
    const double samples[] = {1, 2, 3, 4, 5};
    double margin = 2.7764 * sqrt(2.5 / 5);
    assert_estimate(tl_estimate_mean(samples, 5), 3, 3 - margin, 3 + margin);
    assert_false(tl_estimate_has_interval(tl_estimate_mean(samples, 1)));
    assert_false(tl_estimate_excludes(tl_estimate_mean(samples, 1), 7));
    assert_true(isnan(tl_estimate_mean(NULL, 0).value));
}

static void median_lies_between_order_statistics(void **state)
{
    (void)state;
    double samples[20];
    for (int i = 0; i < 20; i++) {
        samples[i] = (i * 7) % 20 + 1;
    }
    assert_estimate(tl_estimate_median(samples, 20), 10.5, 6, 15);
    assert_estimate(tl_estimate_median((double[]){9, 1, 2}, 3), 2, 1, 9);
}

static void pairing_removes_shared_noise(void **state)
{
    (void)state;
    const double slower[] = {100, 300, 200, 500};
    const double faster[] = {110, 331, 219, 550};
    const double ratios[] = {110.0 / 100, 331.0 / 300, 219.0 / 200, 550.0 / 500};
    assert_true(tl_estimate_excludes(tl_estimate_geometric_mean(ratios, 4), 1));
    assert_false(tl_estimate_excludes(tl_estimate_ratio(faster, 4, slower, 4), 1));
    assert_estimate(tl_estimate_ratio((double[]){4, 4}, 2, (double[]){2, 2, 2}, 3), 2, 2, 2);
}

static void widening_follows_the_t_table(void **state)
{
    (void)state;
    assert_true(fabs(tl_interval_widening(10, 5) - 3.2498 / 2.2622) < 1e-3);
    assert_true(tl_interval_widening(10, 1) == 1);
}

static void intervals_miss_the_truth_one_time_in_twenty(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int misses[3] = {0};
    for (int trial = 0; trial < 2000; trial++) {
        double first[8];
        double second[8];
        double ratios[8];
        for (int i = 0; i < 8; i++) {
            first[i] = exp(g_rand_double(random) - g_rand_double(random));
            second[i] = exp(3 * (g_rand_double(random) - g_rand_double(random)));
            ratios[i] = first[i] / second[i];
        }
        misses[0] += tl_estimate_excludes(tl_estimate_geometric_mean(first, 8), 1);
        misses[1] += tl_estimate_excludes(tl_estimate_geometric_mean(ratios, 8), 1);
        misses[2] += tl_estimate_excludes(tl_estimate_ratio(first, 8, second, 5), 1);
    }
    for (int i = 0; i < 3; i++) {
        assert_in_range(misses[i], 70, 140);
    }
}

int test_statistics(void)
{
    const struct CMUnitTest statistics[] = {
        cmocka_unit_test(mean_has_students_interval),
        cmocka_unit_test(median_lies_between_order_statistics),
        cmocka_unit_test(pairing_removes_shared_noise),
        cmocka_unit_test(widening_follows_the_t_table),
        cmocka_unit_test(intervals_miss_the_truth_one_time_in_twenty),
    };
    return cmocka_run_group_tests(statistics, NULL, NULL);
}
