/* Chooses the range and the ticks of an axis. gnuplot's own ticks could not carry a unit that
 * changes along the axis, as in 100 µs, 1 ms, 10 ms. */
#include "bench/report/plot_model.h"

#include <math.h>

/* The script's numbers have seven digits, and gnuplot refuses an axis whose ends are the same. */
#define NARROWEST_SHARE 1e-4

bool tl_axis_shows(tl_axis axis, double value)
{
    return isfinite(value) && (value > 0 || !axis.logarithmic);
}

static void include(tl_range *range, tl_axis axis, double value)
{
    if (tl_axis_shows(axis, value)) {
        range->low = fmin(range->low, value);
        range->high = fmax(range->high, value);
    }
}

static tl_range padded(tl_range range, tl_axis axis, double share)
{
    if (axis.logarithmic) {
        double factor = fmax(pow(range.high / range.low, share), 1.05);
        return (tl_range){range.low / factor, range.high * factor};
    }
    double width = range.high > range.low ? range.high - range.low : fmax(fabs(range.high), 1);
    width = fmax(width, fabs(range.high) * NARROWEST_SHARE);
    return (tl_range){range.low - width * share, range.high + width * share};
}

tl_range tl_plot_place_range(const tl_plot *plot)
{
    tl_range range = {INFINITY, -INFINITY};
    for (guint i = 0; i < plot->series->len; i++) {
        const GArray *marks = g_array_index(plot->series, tl_series, i).marks;
        for (guint j = 0; j < marks->len; j++) {
            include(&range, plot->x, g_array_index(marks, tl_mark, j).place);
        }
    }
    bool is_flush = plot->kind == TL_PLOT_STEPS && range.high > range.low;
    return is_flush ? range : padded(range, plot->x, 0.06);
}

static tl_range range_of_stacks(const tl_plot *plot)
{
    double *totals = g_new0(double, plot->rows->len);
    tl_range range = {0, 0};
    for (guint i = 0; i < plot->series->len; i++) {
        const GArray *marks = g_array_index(plot->series, tl_series, i).marks;
        for (guint j = 0; j < marks->len; j++) {
            const tl_mark *mark = &g_array_index(marks, tl_mark, j);
            totals[(size_t)mark->place] += mark->value.value;
            range.high = fmax(range.high, totals[(size_t)mark->place]);
        }
    }
    g_free(totals);
    return range;
}

static tl_range range_of_values(const tl_plot *plot, tl_axis axis)
{
    tl_range values = {INFINITY, -INFINITY};
    tl_range intervals = values;
    for (guint i = 0; i < plot->series->len; i++) {
        const tl_series *series = &g_array_index(plot->series, tl_series, i);
        /* A bound far above the data would squeeze it, so a guide may run off the top. */
        for (guint j = 0; j < series->marks->len && !series->is_guide; j++) {
            tl_estimate value = g_array_index(series->marks, tl_mark, j).value;
            include(&values, axis, value.value);
            include(&intervals, axis, value.low);
            include(&intervals, axis, value.high);
        }
    }
    if (plot->kind == TL_PLOT_SPANS) {
        return (tl_range){fmin(intervals.low, 0), intervals.high};
    }
    /* So may the vast interval that two or three repeats can give. */
    double floor = values.low > 0 ? values.low / 3 : values.low - fabs(values.low);
    double ceiling = values.high + fabs(values.high);
    return (tl_range){fmax(fmin(values.low, intervals.low), floor),
                      fmin(fmax(values.high, intervals.high), ceiling)};
}

tl_range tl_plot_value_range(const tl_plot *plot)
{
    tl_axis axis = tl_plot_has_rows(plot) ? plot->x : plot->y;
    tl_range range =
        plot->kind == TL_PLOT_STACKS ? range_of_stacks(plot) : range_of_values(plot, axis);
    include(&range, axis, plot->reach);
    if (plot->kind >= TL_PLOT_STACKS && range.high > range.low) {
        return range;
    }
    if (axis.logarithmic || range.low < 0) {
        return padded(range, axis, 0.06);
    }
    /* An axis from zero does not make a small difference look large. */
    return (tl_range){0, range.high > 0 ? range.high * 1.08 : 1};
}

static void add_linear_ticks(GArray *ticks, tl_range range)
{
    double rough = (range.high - range.low) / 7;
    double decade = pow(10, floor(log10(rough)));
    double step = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : 2);
    double first = ceil(range.low / step);
    for (int i = 0; i < 10 && (first + i) * step <= range.high + step * 1e-6; i++) {
        double place = (first + i) * step + 0.0; /* Adding zero turns -0 into 0. */
        g_array_append_val(ticks, place);
    }
}

static void add_logarithmic_ticks(GArray *ticks, tl_range range)
{
    static const double leading_digits[] = {1, 2, 5};
    double decades = log10(range.high / range.low);
    /* Only three whole decades are sure to hold three powers of ten. */
    size_t per_decade = decades < 3 ? G_N_ELEMENTS(leading_digits) : 1;
    int stride = (int)ceil(decades / 9);
    for (int power = (int)floor(log10(range.low)); power <= log10(range.high); power += stride) {
        for (size_t i = 0; i < per_decade; i++) {
            double place = leading_digits[i] * pow(10, power);
            if (place >= range.low && place <= range.high) {
                g_array_append_val(ticks, place);
            }
        }
    }
}

GArray *tl_axis_ticks(tl_axis axis, tl_range range)
{
    GArray *ticks = g_array_new(FALSE, FALSE, sizeof(double));
    if (axis.logarithmic) {
        add_logarithmic_ticks(ticks, range);
    }
    if (ticks->len < 3) {
        g_array_set_size(ticks, 0);
        add_linear_ticks(ticks, range);
    }
    return ticks;
}

double tl_axis_share(tl_axis axis, tl_range range, double value)
{
    if (axis.logarithmic) {
        return log(value / range.low) / log(range.high / range.low);
    }
    return (value - range.low) / (range.high - range.low);
}
