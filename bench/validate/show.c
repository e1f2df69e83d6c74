/* The tables and the plot of a validation. */
#include "bench/validate/show.h"

#include <string.h>

#include "bench/experiment/json.h"
#include "bench/experiment/run.h"
#include "bench/report/plot.h"
#include "bench/report/table.h"
#include "bench/validate/cases.h"

static tl_quantity quantity_at(const json_t *object, const char *key, tl_unit unit)
{
    return tl_quantity_of(tl_json_number(object, key), unit);
}

static bool is_true(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static bool is_rate(const json_t *trial)
{
    return strcmp(tl_json_text(trial, "metric"), "throughput") == 0;
}

/* The first `words` columns hold words, and the rest numbers. */
static tl_table *new_table(const char *caption, unsigned words, const char *const *headings)
{
    tl_table *table = tl_table_new(caption);
    for (unsigned column = 0; headings[column] != NULL; column++) {
        tl_table_column(table, headings[column], column < words ? TL_ALIGN_LEFT : TL_ALIGN_RIGHT);
    }
    return table;
}

static void add_case(tl_table *table, const json_t *trial)
{
    tl_unit unit = is_rate(trial) ? TL_UNIT_PER_SECOND : TL_UNIT_NANOSECONDS;
    tl_table_cell(table, "%s%s", tl_json_text(trial, "name"), is_true(trial, "crowded") ? "*" : "");
    tl_table_cell(table, "%s", json_string_value(tl_trial_choice(trial, "queue")));
    tl_table_cell(table, "%s", tl_json_text(trial, "metric"));
    tl_table_cell(table, "%s",
                  tl_quantity_brief(tl_json_number(trial, "task_ns"), TL_UNIT_NANOSECONDS).text);
    tl_table_cell(table, "%d", (int)json_integer_value(tl_trial_choice(trial, "threads")));
    tl_table_cell(table, "%s", quantity_at(trial, "measured", unit).text);
    tl_table_cell(table, "%.1f%%", 100 * tl_json_number(trial, "repeat_error"));
    tl_table_cell(table, "%s", quantity_at(trial, "predicted", unit).text);
    tl_table_cell(table, "%+.1f%%", 100 * tl_json_number(trial, "error"));
    tl_table_cell(table, "%+.0f%%", 100 * tl_json_number(trial, "ideal_error"));
}

static void append_cases(GString *text, const json_t *validation)
{
    int cores = (int)tl_json_integer(validation, "cores");
    g_autofree char *caption =
        g_strdup_printf("Measured on %d core%s, and simulated with %s", cores,
                        cores == 1 ? "" : "s", tl_json_text(validation, "machine"));
    g_autoptr(tl_table) table =
        new_table(caption, 3,
                  TL_NAMES("Case", "Queue", "Figure", "Task", "Threads", "Measured", "Repeat error",
                           "Predicted", "Error", "Ideal's"));
    const json_t *trials = json_object_get(validation, "trials");
    bool was_crowded = false;
    for (size_t index = 0; index < json_array_size(trials); index++) {
        const json_t *trial = json_array_get(trials, index);
        if (!tl_trial_is_contender(trial)) {
            add_case(table, trial);
            was_crowded |= is_true(trial, "crowded");
        }
    }
    const json_t *summary = json_object_get(validation, "summary");
    tl_table_note(table, "Over %d cases the error is %s in the median and %s at worst.",
                  (int)tl_json_integer(summary, "cases"),
                  quantity_at(summary, "median_error", TL_UNIT_FRACTION).text,
                  quantity_at(summary, "worst_error", TL_UNIT_FRACTION).text);
    tl_table_note(table, "The repeat error is %s and %s, and the ideal machine's error %s and %s.",
                  quantity_at(summary, "median_repeat_error", TL_UNIT_FRACTION).text,
                  quantity_at(summary, "worst_repeat_error", TL_UNIT_FRACTION).text,
                  quantity_at(summary, "median_ideal_error", TL_UNIT_FRACTION).text,
                  quantity_at(summary, "worst_ideal_error", TL_UNIT_FRACTION).text);
    if (was_crowded) {
        tl_table_note(table, "* The workers often waited for a CPU: " TL_CROWDED_ADVICE ".");
    }
    tl_table_append_text(table, text);
}

static void append_pairs(GString *text, const json_t *pairs)
{
    g_autoptr(tl_table) table = new_table(
        "The order of strategies: the ratio of the first's figure to the second's", 3,
        TL_NAMES("Contest", "Pair", "Figure", "Measured", "95% interval", "Predicted", "Order"));
    for (size_t index = 0; index < json_array_size(pairs); index++) {
        const json_t *pair = json_array_get(pairs, index);
        const char *order = is_true(pair, "agrees") ? "same" : "WRONG";
        tl_table_cell(table, "%s", tl_json_text(pair, "contest"));
        tl_table_cell(table, "%s / %s", tl_json_text(pair, "first"), tl_json_text(pair, "second"));
        tl_table_cell(table, "%s", tl_json_text(pair, "metric"));
        tl_table_cell(table, "%.2f", tl_json_number(pair, "measured"));
        tl_table_cell(table, "%.2f to %.2f", tl_json_number(pair, "measured_low"),
                      tl_json_number(pair, "measured_high"));
        tl_table_cell(table, "%.2f", tl_json_number(pair, "predicted"));
        tl_table_cell(table, "%s", is_true(pair, "clear") ? order : "not clear");
    }
    tl_table_append_text(table, text);
}

static void append_criteria(GString *text, const json_t *criteria)
{
    g_autoptr(tl_table) table =
        new_table("The simulator against this machine", 1,
                  TL_NAMES("Criterion", "Of", "Figure", "Wanted", "Verdict"));
    for (size_t index = 0; index < json_array_size(criteria); index++) {
        const json_t *criterion = json_array_get(criteria, index);
        bool is_ceiling = json_object_get(criterion, "at_most") != NULL;
        const char *failure = tl_json_integer(criterion, "count") > 0 ? "MISSED" : "UNTESTED";
        tl_table_cell(table, "%s", tl_json_text(criterion, "text"));
        tl_table_cell(table, "%d", (int)tl_json_integer(criterion, "count"));
        tl_table_cell(table, "%s", quantity_at(criterion, "figure", TL_UNIT_FRACTION).text);
        tl_table_cell(table, "%s %.0f%%", is_ceiling ? "at most" : "at least",
                      100 * tl_json_number(criterion, is_ceiling ? "at_most" : "at_least"));
        tl_table_cell(table, "%s", is_true(criterion, "held") ? "held" : failure);
    }
    tl_table_append_text(table, text);
}

char *tl_validation_text(const json_t *validation)
{
    GString *text = g_string_new(NULL);
    if (tl_json_integer(json_object_get(validation, "summary"), "cases") > 0) {
        append_cases(text, validation);
        g_string_append_c(text, '\n');
    }
    if (json_array_size(json_object_get(validation, "pairs")) > 0) {
        append_pairs(text, json_object_get(validation, "pairs"));
        g_string_append_c(text, '\n');
    }
    append_criteria(text, json_object_get(validation, "criteria"));
    return g_string_free(text, FALSE);
}

/* A throughput is drawn as the time per task, so that every case has the same unit. */
static double time_ns_at(const json_t *trial, const char *key)
{
    return is_rate(trial) ? 1e9 / tl_json_number(trial, key) : tl_json_number(trial, key);
}

static void add_points(tl_plot *plot, const json_t *trials, const char *kind, const char *key)
{
    for (size_t index = 0; index < json_array_size(trials); index++) {
        const json_t *trial = json_array_get(trials, index);
        if (!tl_trial_is_contender(trial) &&
            (kind == NULL || g_strcmp0(tl_json_text(trial, "kind"), kind) == 0)) {
            tl_plot_point(plot, time_ns_at(trial, "measured"),
                          tl_estimate_of(time_ns_at(trial, key)));
        }
    }
}

static tl_plot *plot_against_measured(const json_t *validation, const char *name, const char *key,
                                      const char *title)
{
    static const char *const kinds[] = {"graph", "fork-join", "requests", "blocking"};
    const json_t *trials = json_object_get(validation, "trials");
    int cores = (int)tl_json_integer(validation, "cores");
    g_autofree char *subtitle = g_strdup_printf(
        "Simulated against measured on %d core%s: makespan, median latency or time per task", cores,
        cores == 1 ? "" : "s");
    tl_plot *plot = tl_plot_new(TL_PLOT_SCATTER, name, title, subtitle,
                                (tl_axis){"Measured", TL_UNIT_NANOSECONDS, true},
                                (tl_axis){"Predicted", TL_UNIT_NANOSECONDS, true});
    tl_plot_guide(plot, "No error");
    add_points(plot, trials, NULL, "measured");
    for (unsigned kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        tl_plot_series(plot, kinds[kind], kind);
        add_points(plot, trials, kinds[kind], key);
    }
    return plot;
}

bool tl_validation_plot(const json_t *validation, const char *folder, GError **error)
{
    g_autoptr(tl_plot) profile =
        plot_against_measured(validation, "accuracy", "predicted", "The profile's predictions");
    g_autoptr(tl_plot) ideal = plot_against_measured(validation, "accuracy-ideal", "ideal",
                                                     "The ideal machine's predictions");
    return tl_plots_draw(folder, (tl_plot *[]){profile, ideal}, 2, error);
}
