/* The advice for a terminal: the curve, then the size and how sure it is. */
#include "bench/tune/advice.h"

#include <math.h>

#include "bench/report/table.h"
#include "bench/tune/confirm.h"
#include "bench/tune/scalability.h"
#include "bench/tune/spending.h"

enum {
    BAR_COLUMNS = 20,
    EIGHTHS = 8,
};

/* Past this error the law's parameters say little about the program. */
#define POOR_FIT 0.10

static const char *plural(unsigned count)
{
    return count == 1 ? "" : "s";
}

static tl_quantity median_text(const tl_size *size, const tl_measure *measure)
{
    return tl_quantity_of(tl_size_estimate(size, measure).value, measure->unit);
}

static void add_bar(tl_table *table, double merit)
{
    static const char *const ends[EIGHTHS] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    long eighths = lround(CLAMP(merit, 0, 1) * BAR_COLUMNS * EIGHTHS);
    g_autoptr(GString) bar = g_string_new(NULL);
    for (long column = 0; column < eighths / EIGHTHS; column++) {
        g_string_append(bar, "█");
    }
    tl_table_cell(table, "%3.0f%% %s%s", 100 * merit, bar->str, ends[eighths % EIGHTHS]);
}

static const char *remark_on(const tl_curve *curve, const tl_choice *choice, const tl_size *size)
{
    if (size == choice->pick) {
        return "◀ pick";
    }
    if (tl_curve_does_well(curve, choice, size)) {
        return "✓";
    }
    return tl_size_falls_behind(size, choice) ? "falls behind" : "";
}

/* `second` is another figure to show, or NULL. */
static void add_row(tl_table *table, const tl_curve *curve, const tl_choice *choice,
                    const tl_size *size, const tl_measure *second)
{
    const tl_measure *measure = curve->goal.measure;
    tl_estimate estimate = tl_size_estimate(size, measure);
    tl_table_cell(table, "%u", size->threads);
    tl_table_cell(table, "%s", median_text(size, measure).text);
    if (tl_estimate_has_interval(estimate)) {
        double margin = fmax(estimate.high - estimate.value, estimate.value - estimate.low);
        tl_table_cell(table, "±%.1f%%", estimate.value > 0 ? 100 * margin / estimate.value : 0);
    } else {
        tl_table_cell(table, "%s", "1 run");
    }
    if (second != NULL) {
        tl_table_cell(table, "%s", median_text(size, second).text);
    }
    tl_table_cell(table, "%s", median_text(size, &tl_cpu_measure).text);
    add_bar(table, tl_size_merit(size, choice->best, measure).value);
    tl_table_cell(table, "%s", remark_on(curve, choice, size));
}

static void append_curve(GString *text, const tl_advice *advice, const tl_curve *curve,
                         const char *caption)
{
    const tl_measure *measure = curve->goal.measure;
    const tl_measure *second = NULL;
    if (advice->scene != NULL && advice->scene->has_arrivals) {
        second = tl_measure_find(tl_workload_measures,
                                 tl_goal_is_latency(&curve->goal) ? "throughput" : "p99");
    }
    g_autoptr(tl_table) table = tl_table_new(caption);
    tl_table_column(table, "threads", TL_ALIGN_RIGHT);
    tl_table_column(table, measure->noun, TL_ALIGN_RIGHT);
    tl_table_column(table, "interval", TL_ALIGN_RIGHT);
    if (second != NULL) {
        tl_table_column(table, second->noun, TL_ALIGN_RIGHT);
    }
    tl_table_column(table, tl_cpu_measure.noun, TL_ALIGN_RIGHT);
    tl_table_column(table, "beside the best", TL_ALIGN_LEFT);
    tl_table_column(table, "", TL_ALIGN_LEFT);
    tl_choice choice = tl_curve_choose(curve);
    for (unsigned index = 0; index < curve->sizes->len; index++) {
        add_row(table, curve, &choice, curve->sizes->pdata[index], second);
    }
    tl_table_append_text(table, text);
    g_string_append_c(text, '\n');
}

static void describe_miss(GString *words, const tl_goal *goal, const tl_choice *choice)
{
    g_autofree char *wanted = tl_goal_describe(goal);
    if (tl_size_falls_behind(choice->best, choice)) {
        g_string_append_printf(words, "No size meets the goal of %s, because all fall behind.",
                               wanted);
        return;
    }
    const tl_size *closest = choice->best;
    g_string_append_printf(words, "No size meets the goal of %s. The closest is %u thread%s, at %s",
                           wanted, closest->threads, plural(closest->threads),
                           median_text(closest, goal->measure).text);
    unsigned meeting = tl_size_runs_meeting(closest, goal);
    if (meeting > 0) {
        g_string_append_printf(words, ", which met it in %u of %zu runs", meeting,
                               json_array_size(closest->runs));
    }
    g_string_append_c(words, '.');
}

static void describe_pick(GString *words, const tl_curve *curve, const tl_choice *choice)
{
    const tl_goal *goal = &curve->goal;
    const tl_size *pick = choice->pick;
    g_autofree char *wanted = tl_goal_describe(goal);
    g_string_append_printf(words, "Use %u thread%s: the %s ", pick->threads, plural(pick->threads),
                           goal->wants_least_cpu ? "least CPU time" : "smallest pool");
    if (!goal->wants_least_cpu && tl_size_falls_behind(tl_curve_smallest(curve), choice)) {
        g_string_append(words, "that keeps up, ");
    }
    if (tl_goal_has_bound(goal)) {
        g_string_append_printf(words, "with %s in every run.", wanted);
    } else {
        g_string_append_printf(words, "within %g%% of %s, or within noise of it.",
                               100 * goal->tolerance, wanted);
    }
    if (choice->last == pick) {
        return;
    }
    bool is_open = choice->last == tl_curve_largest(curve);
    g_string_append_printf(words, " Sizes from %u to %u%s do as well.", pick->threads,
                           choice->last->threads, is_open ? ", the most that were tried," : "");
}

static void describe_spending(GString *words, const tl_scene *scene, const tl_size *size)
{
    double shares[TL_EXPENSE_COUNT];
    tl_spending_shares(scene, size, shares);
    g_string_append_printf(words, "Where the workers' time goes with %u:", size->threads);
    for (tl_expense expense = 0; expense < TL_EXPENSE_COUNT; expense++) {
        g_string_append_printf(words, " %s %.1f%%%c", tl_expenses[expense].label,
                               100 * shares[expense], expense + 1 < TL_EXPENSE_COUNT ? ',' : '.');
    }
}

static void describe_law(GString *words, const tl_curve *curve)
{
    tl_scalability law;
    if (!tl_scalability_fit(curve, &law)) {
        g_string_append_printf(words, "A fit of the Universal Scalability Law needs %d sizes.",
                               TL_SCALABILITY_SIZES);
        return;
    }
    g_string_append_printf(words,
                           "Universal Scalability Law: contention %.3g, coherence %.3g, with an "
                           "error of %.1f%%. ",
                           law.contention, law.coherence, 100 * law.error);
    double peak = tl_scalability_peak(&law);
    if (law.error > POOR_FIT) {
        g_string_append(words, "It does not describe this curve.");
    } else if (isfinite(peak)) {
        g_string_append_printf(words, "It peaks at a size of %.0f.", peak);
    } else {
        g_string_append(words, "It has no peak.");
    }
}

static void describe_confirmation(GString *words, const tl_advice *advice)
{
    static const char *const openings[] = {
        [TL_CONFIRMED] = "Confirmed on real threads",
        [TL_INCONCLUSIVE] = "Inconclusive on real threads, whose runs vary too much",
        [TL_REFUTED] = "Refuted on real threads",
    };
    const tl_goal *goal = &advice->curve->goal;
    tl_choice predicted = tl_curve_choose(advice->curve);
    tl_choice found = tl_curve_choose(advice->measured);
    const tl_size *simulated = tl_choice_pick_or_best(&predicted);
    const tl_size *real = tl_curve_find(advice->measured, simulated->threads);
    g_string_append_printf(words, "%s: at a size of %u, %s is %s measured and %s simulated. ",
                           openings[tl_confirm_judge(advice->curve, advice->measured)],
                           real->threads, goal->measure->noun,
                           median_text(real, goal->measure).text,
                           median_text(simulated, goal->measure).text);
    if (found.pick != NULL) {
        g_string_append_printf(words, "Measurement alone would pick %u.", found.pick->threads);
    } else {
        g_string_append(words, "No measured size meets the goal in every run.");
    }
}

static void end_paragraph(GString *text, GString *words)
{
    tl_text_append_wrapped(text, "", words->str);
    g_string_truncate(words, 0);
}

char *tl_advice_text(const tl_advice *advice)
{
    GString *text = g_string_new(NULL);
    g_autofree char *origin = tl_advice_origin(advice);
    g_string_append_printf(text, "%s\n", advice->subject);
    append_curve(text, advice, advice->curve, origin);
    if (advice->measured != NULL) {
        append_curve(text, advice, advice->measured, "Measured on this machine");
    }

    g_autoptr(GString) words = g_string_new(NULL);
    tl_choice choice = tl_curve_choose(advice->curve);
    if (choice.pick != NULL) {
        describe_pick(words, advice->curve, &choice);
    } else {
        describe_miss(words, &advice->curve->goal, &choice);
    }
    end_paragraph(text, words);
    if (advice->measured != NULL) {
        describe_confirmation(words, advice);
        end_paragraph(text, words);
    }
    g_string_append_c(text, '\n');
    if (advice->scene != NULL) {
        describe_spending(words, advice->scene, tl_choice_pick_or_best(&choice));
    } else {
        describe_law(words, advice->curve);
    }
    end_paragraph(text, words);

    g_autoptr(GPtrArray) caveats = tl_advice_caveats(advice);
    for (unsigned index = 0; index < caveats->len; index++) {
        tl_text_append_wrapped(text, "- ", caveats->pdata[index]);
    }
    return g_string_free(text, FALSE);
}
