/* Times in a histogram, and as text. */
#include "sim/workload/histogram.h"
#include "sim/workload/units.h"
#include "tests/support/loading.h"
#include "tests/workload/groups.h"

static void percentiles_are_within_half_a_percent(void **state)
{
    (void)state;
    const double percents[] = {1, 50, 90, 99, 99.9};
    for (int64_t step_ns = 1; step_ns < TL_MAX_TIME_NS / 7000; step_ns *= 7) {
        g_autofree tl_histogram *halves = g_new0(tl_histogram, 2);
        for (int64_t rank = 1; rank <= 1000; rank++) {
            tl_histogram_add(&halves[rank % 2], rank * step_ns);
        }
        tl_histogram_merge(&halves[0], &halves[1]);
        for (size_t index = 0; index < G_N_ELEMENTS(percents); index++) {
            assert_near((double)tl_histogram_percentile_ns(halves, percents[index]),
                        percents[index] * 10 * (double)step_ns, 0.004);
        }
        assert_int_equal(tl_histogram_percentile_ns(halves, 100), 1000 * step_ns);
        assert_near(tl_histogram_mean_ns(halves), 500.5 * (double)step_ns, 1e-15);
    }
    g_autofree tl_histogram *extremes = g_new0(tl_histogram, 1);
    assert_int_equal(tl_histogram_percentile_ns(extremes, 50), 0);
    tl_histogram_add(extremes, 0);
    tl_histogram_add(extremes, INT64_MAX);
    assert_int_equal(tl_histogram_percentile_ns(extremes, 50), 0);
    assert_int_equal(tl_histogram_percentile_ns(extremes, 99), INT64_MAX);
}

static void times_read_back_as_written(void **state)
{
    (void)state;
    const int64_t times_ns[] = {0, 999, 1500, 2250 * US, 90 * SECOND, 150 * SECOND, 9000 * SECOND};
    for (size_t index = 0; index < G_N_ELEMENTS(times_ns); index++) {
        tl_time_text text = tl_time_format((double)times_ns[index]);
        int64_t read_ns = -1;
        assert_true(tl_time_parse(text.text, 0, &read_ns, NULL));
        assert_int_equal(read_ns, times_ns[index]);
    }
    double unit_ns = 0;
    assert_true(tl_unit_parse("ms", &unit_ns, NULL) && unit_ns == 1e6);
    assert_true(tl_unit_parse("0.5ns", &unit_ns, NULL) && unit_ns == 0.5);
    const char *const no_units[] = {"", "5", "0s", "-1s", "nans", "infs", "parsec"};
    for (size_t index = 0; index < G_N_ELEMENTS(no_units); index++) {
        assert_false(tl_unit_parse(no_units[index], &unit_ns, NULL));
    }
}

int run_time_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_are_within_half_a_percent),
        cmocka_unit_test(times_read_back_as_written),
    };
    return RUN_GROUP(tests);
}
