/* When a simulated figure agrees with theory. */
#include <math.h>

#include "bench/validate/theory_lab.h"

#define WIDEST_SHARE 0.02 /* Of the mean, for half of its interval. */
#define LIMIT_SHARE 0.01

tl_estimate tl_lab_estimate(const double *samples, size_t count)
{
    tl_estimate mean = tl_estimate_mean(samples, count);
    /* 0.1% is a fiftieth of the 5% that the usual interval leaves out. */
    double margin = (mean.high - mean.value) * tl_interval_widening(count, 50);
    return (tl_estimate){mean.value, mean.value - margin, mean.value + margin};
}

tl_estimate tl_lab_range(const GArray *figures)
{
    tl_estimate range = {.value = 0, .low = NAN, .high = NAN};
    for (guint index = 0; index < figures->len; index++) {
        double figure = g_array_index(figures, double, index);
        range.value += figure / figures->len;
        range.low = fmin(range.low, figure);
        range.high = fmax(range.high, figure);
    }
    return range;
}

typedef struct verdict {
    const char *rule;
    double low;
    double high;
    tl_estimate simulated;
    bool agrees;
} verdict;

G_GNUC_PRINTF(3, 0)
static void add_row(tl_lab *lab, verdict row, const char *format, va_list arguments)
{
    json_array_append_new(
        lab->rows, json_pack("{s:s, s:o, s:s, s:{s:f, s:f}, s:o, s:b}", "result", lab->result,
                             "setting", json_vsprintf(format, arguments), "rule", row.rule,
                             "expected", "low", row.low, "high", row.high, "simulated",
                             tl_estimate_json(row.simulated), "agrees", row.agrees));
}

static bool is_narrow(tl_estimate mean)
{
    return mean.high - mean.value < WIDEST_SHARE * mean.value;
}

static verdict judge_bounds(double low, double high, tl_estimate simulated)
{
    return (verdict){"bounds", low, high, simulated,
                     low <= simulated.low && simulated.high <= high};
}

static verdict judge_mean(double expected, tl_estimate simulated)
{
    return (verdict){"interval", expected, expected, simulated,
                     is_narrow(simulated) && !tl_estimate_excludes(simulated, expected)};
}

void tl_lab_expect_equal(tl_lab *lab, double expected, double simulated, const char *format, ...)
{
    verdict row = {"equal", expected, expected, tl_estimate_of(simulated), expected == simulated};
    va_list arguments;
    va_start(arguments, format);
    add_row(lab, row, format, arguments);
    va_end(arguments);
}

void tl_lab_expect_mean(tl_lab *lab, double expected, tl_estimate simulated, const char *format,
                        ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_row(lab, judge_mean(expected, simulated), format, arguments);
    va_end(arguments);
}

void tl_lab_expect_limit(tl_lab *lab, double expected, tl_estimate simulated, const char *format,
                         ...)
{
    verdict row = judge_mean(expected, simulated);
    row.rule = "limit";
    row.agrees &= fabs(simulated.value - expected) <= LIMIT_SHARE * expected;
    va_list arguments;
    va_start(arguments, format);
    add_row(lab, row, format, arguments);
    va_end(arguments);
}

void tl_lab_expect_between(tl_lab *lab, double low, double high, tl_estimate simulated,
                           const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_row(lab, judge_bounds(low, high, simulated), format, arguments);
    va_end(arguments);
}

void tl_lab_expect_bounded_mean(tl_lab *lab, double high, tl_estimate simulated, const char *format,
                                ...)
{
    verdict row = judge_bounds(0, high, simulated);
    row.agrees &= is_narrow(simulated);
    va_list arguments;
    va_start(arguments, format);
    add_row(lab, row, format, arguments);
    va_end(arguments);
}
