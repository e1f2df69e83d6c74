/* The advice as figures: the curve, and where the time goes. */
#include "bench/tune/advice.h"

#include <math.h>

#include "bench/report/names.h"
#include "bench/report/plot.h"
#include "bench/tune/scalability.h"
#include "bench/tune/spending.h"

enum {
    LAW_POINTS = 60,
    TITLE_CHARACTERS = 60,
};

static void add_curve(tl_plot *plot, const tl_curve *curve, const char *label, unsigned style,
                      const tl_size *pick)
{
    tl_plot_series(plot, label, style);
    for (unsigned index = 0; index < curve->sizes->len; index++) {
        const tl_size *size = curve->sizes->pdata[index];
        tl_plot_point(plot, size->threads, tl_size_estimate(size, curve->goal.measure));
        if (size == pick) {
            g_autofree char *meaning = g_strdup_printf("the pick: %u", pick->threads);
            tl_plot_flag(plot, meaning);
        }
    }
}

static void add_guides(tl_plot *plot, const tl_advice *advice)
{
    const tl_curve *curve = advice->curve;
    const tl_size *smallest = tl_curve_smallest(curve);
    const tl_size *largest = tl_curve_largest(curve);
    if (tl_goal_has_bound(&curve->goal)) {
        tl_plot_guide(plot, "the goal");
        tl_plot_point(plot, smallest->threads, tl_estimate_of(curve->goal.bound));
        tl_plot_point(plot, largest->threads, tl_estimate_of(curve->goal.bound));
    }
    tl_scalability law;
    if (advice->scene == NULL && tl_scalability_fit(curve, &law)) {
        tl_plot_guide(plot, "Universal Scalability Law");
        double span = (double)largest->threads / smallest->threads;
        for (int step = 0; step <= LAW_POINTS; step++) {
            double threads = smallest->threads * pow(span, (double)step / LAW_POINTS);
            tl_plot_point(
                plot, threads,
                tl_estimate_of(tl_scalability_predict(&law, curve->goal.measure, threads)));
        }
    }
}

static tl_plot *plot_curve(const tl_advice *advice, const char *origin)
{
    const tl_measure *measure = advice->curve->goal.measure;
    g_autofree char *title = tl_name_shortened(advice->subject, TITLE_CHARACTERS);
    /* A pool that is too small has latencies thousands of times those that matter. */
    tl_plot *plot = tl_plot_new(
        TL_PLOT_LINES, "curve", title, origin, (tl_axis){"threads", TL_UNIT_PLAIN, true},
        (tl_axis){measure->noun, measure->unit, tl_goal_is_latency(&advice->curve->goal)});
    add_guides(plot, advice);
    add_curve(plot, advice->curve, advice->scene != NULL ? "simulated" : "measured", 0,
              tl_curve_choose(advice->curve).pick);
    if (advice->measured != NULL) {
        add_curve(plot, advice->measured, "measured", 1, NULL);
    }
    return plot;
}

static tl_plot *plot_spending(const tl_advice *advice, const char *origin)
{
    tl_plot *plot = tl_plot_new(TL_PLOT_STACKS, "time", "Where the workers' time goes", origin,
                                (tl_axis){"share of the time", TL_UNIT_FRACTION, false},
                                (tl_axis){"threads", TL_UNIT_PLAIN, false});
    for (tl_expense expense = 0; expense < TL_EXPENSE_COUNT; expense++) {
        tl_plot_fill(plot, tl_expenses[expense].label, tl_expenses[expense].colour);
        for (unsigned index = 0; index < advice->curve->sizes->len; index++) {
            const tl_size *size = advice->curve->sizes->pdata[index];
            double shares[TL_EXPENSE_COUNT];
            tl_spending_shares(advice->scene, size, shares);
            g_autofree char *row = g_strdup_printf("%u", size->threads);
            tl_plot_row(plot, row, tl_estimate_of(shares[expense]));
        }
    }
    return plot;
}

bool tl_advice_draw(const tl_advice *advice, const char *folder, GError **error)
{
    g_autofree char *origin = tl_advice_origin(advice);
    g_autoptr(tl_plot) curve = plot_curve(advice, origin);
    g_autoptr(tl_plot) spending = advice->scene != NULL ? plot_spending(advice, origin) : NULL;
    tl_plot *plots[] = {curve, spending};
    return tl_plots_draw(folder, plots, spending != NULL ? 2 : 1, error);
}
