/* Scores predictions against measurements.
 *
 * A figure that cannot be worked out is not finite. json_real() gives NULL for that, which "o?"
 * packs as null.
 */
#include "bench/validate/score.h"

#include <math.h>
#include <string.h>

#include <glib.h>

#include <tasklab/base.h>

#include "bench/experiment/json.h"
#include "bench/report/statistics.h"
#include "bench/validate/cases.h"

#define LONG_TASK_NS (10 * TL_MICROSECOND)
#define OVERHEADS_MATTER 0.15 /* Where the ideal machine is wrong by more than this. */
#define CLEAR_DIFFERENCE 0.10 /* The least by which a pair counts as separated. */

static GArray *new_samples(void)
{
    return g_array_new(FALSE, FALSE, sizeof(double));
}

static const double *values_of(const GArray *samples)
{
    return (const double *)(void *)samples->data;
}

static double median_of(const GArray *samples)
{
    return tl_estimate_median(values_of(samples), samples->len).value;
}

static double worst_of(const GArray *samples)
{
    double worst = NAN;
    for (unsigned index = 0; index < samples->len; index++) {
        worst = fmax(worst, values_of(samples)[index]);
    }
    return worst;
}

/* ---- One trial ---- */

static const json_t *repeats_of(const json_t *trial)
{
    return json_object_get(json_object_get(trial, "runs"), "measured");
}

static bool holds_in_most(const json_t *repeats, const char *key)
{
    size_t count = 0;
    for (size_t index = 0; index < json_array_size(repeats); index++) {
        count += json_is_true(json_object_get(json_array_get(repeats, index), key));
    }
    return 2 * count > json_array_size(repeats);
}

/* A pool that keeps up has the throughput of its arrivals, which any model gets right. One that
 * does not has a latency that grows with the run. The measurement alone decides which it was. */
static const char *metric_of(const json_t *trial)
{
    if (!holds_in_most(repeats_of(trial), "open_loop")) {
        return "makespan";
    }
    return holds_in_most(repeats_of(trial), "saturated") ? "throughput" : "latency";
}

static double figure_of(const json_t *figures, const char *metric)
{
    if (strcmp(metric, "latency") == 0) {
        return tl_json_number(json_object_get(figures, "response_ns"), "p50");
    }
    return tl_json_number(figures,
                          strcmp(metric, "makespan") == 0 ? "makespan_ns" : "throughput_per_s");
}

static double simulated_figure(const json_t *trial, const char *machine, const char *metric)
{
    return figure_of(json_object_get(json_object_get(trial, "runs"), machine), metric);
}

static GArray *measured_figures(const json_t *trial, const char *metric)
{
    GArray *samples = new_samples();
    for (size_t index = 0; index < json_array_size(repeats_of(trial)); index++) {
        double figure = figure_of(json_array_get(repeats_of(trial), index), metric);
        g_array_append_val(samples, figure);
    }
    return samples;
}

/* The error that the median would typically make as a prediction of one repeat. */
static double repeat_error(const GArray *samples, double median)
{
    g_autoptr(GArray) errors = new_samples();
    for (unsigned index = 0; index < samples->len; index++) {
        double error = fabs(values_of(samples)[index] / median - 1);
        g_array_append_val(errors, error);
    }
    return median_of(errors);
}

static void score_trial(json_t *trial)
{
    const char *metric = metric_of(trial);
    g_autoptr(GArray) samples = measured_figures(trial, metric);
    tl_estimate measured = tl_estimate_median(values_of(samples), samples->len);
    double predicted = simulated_figure(trial, "predicted", metric);
    double ideal = simulated_figure(trial, "ideal", metric);
    // clang-format off
    json_object_update_new(trial, json_pack(
        "{s:s, s:o?, s:o?, s:o?, s:o?, s:o?, s:o?, s:o?, s:o?, s:b}",
        "metric", metric,
        "measured", json_real(measured.value),
        "measured_low", json_real(measured.low),
        "measured_high", json_real(measured.high),
        "repeat_error", json_real(repeat_error(samples, measured.value)),
        "predicted", json_real(predicted),
        "error", json_real(predicted / measured.value - 1),
        "ideal", json_real(ideal),
        "ideal_error", json_real(ideal / measured.value - 1),
        "crowded", holds_in_most(repeats_of(trial), "crowded")));
    // clang-format on
}

/* ---- Contests ---- */

/* Its ratios are of the first contender's figure to the second's. */
static json_t *score_pair(const json_t *one, const json_t *other)
{
    /* If only one of them kept up, they still differ in throughput. */
    bool are_alike = strcmp(metric_of(one), metric_of(other)) == 0;
    const char *metric = are_alike ? metric_of(one) : "throughput";
    g_autoptr(GArray) above = measured_figures(one, metric);
    g_autoptr(GArray) below = measured_figures(other, metric);
    tl_estimate measured =
        tl_estimate_ratio(values_of(above), above->len, values_of(below), below->len);
    double predicted =
        simulated_figure(one, "predicted", metric) / simulated_figure(other, "predicted", metric);
    bool is_clear = tl_estimate_excludes(measured, 1) &&
                    fmax(measured.value, 1 / measured.value) >= 1 + CLEAR_DIFFERENCE;
    // clang-format off
    return json_pack("{s:s, s:s, s:s, s:s, s:o?, s:o?, s:o?, s:o?, s:b, s:b}",
        "contest", tl_json_text(one, "name"),
        "first", tl_json_text(one, "contender"),
        "second", tl_json_text(other, "contender"),
        "metric", metric,
        "measured", json_real(measured.value),
        "measured_low", json_real(measured.low),
        "measured_high", json_real(measured.high),
        "predicted", json_real(predicted),
        "clear", is_clear,
        "agrees", (predicted - 1) * (measured.value - 1) > 0);
    // clang-format on
}

static json_t *score_pairs(const json_t *trials)
{
    json_t *pairs = json_array();
    for (size_t second = 0; second < json_array_size(trials); second++) {
        for (size_t first = 0; first < second; first++) {
            const json_t *one = json_array_get(trials, first);
            const json_t *other = json_array_get(trials, second);
            if (tl_trial_is_contender(one) && tl_trial_is_contender(other) &&
                json_equal(json_object_get(one, "name"), json_object_get(other, "name"))) {
                json_array_append_new(pairs, score_pair(one, other));
            }
        }
    }
    return pairs;
}

/* ---- All together ---- */

typedef enum selection {
    EVERY_CASE,
    LONG_RATES, /* Throughput or makespan, of long tasks. */
    LONG_LATENCIES,
    SHORT_TASKS,
} selection;

static selection selection_of(const json_t *trial)
{
    if (tl_json_integer(trial, "task_ns") < LONG_TASK_NS) {
        return SHORT_TASKS;
    }
    return strcmp(metric_of(trial), "latency") == 0 ? LONG_LATENCIES : LONG_RATES;
}

/* The sizes of one kind of error. One that could not be worked out counts as boundless. */
static GArray *errors_of(const json_t *trials, selection wanted, const char *key)
{
    GArray *errors = new_samples();
    for (size_t index = 0; index < json_array_size(trials); index++) {
        const json_t *trial = json_array_get(trials, index);
        if (!tl_trial_is_contender(trial) &&
            (wanted == EVERY_CASE || wanted == selection_of(trial))) {
            double signed_error = tl_json_number(trial, key);
            double error = isnan(signed_error) ? HUGE_VAL : fabs(signed_error);
            g_array_append_val(errors, error);
        }
    }
    return errors;
}

/* A criterion that nothing was run for has no figure, and has not held. */
static void add_criterion(json_t *criteria, const char *name, const char *text, size_t count,
                          double figure, const char *bound, double limit)
{
    bool has_held = strcmp(bound, "at_most") == 0 ? figure <= limit : figure >= limit;
    json_array_append_new(criteria, json_pack("{s:s, s:s, s:I, s:o?, s:f, s:b}", "name", name,
                                              "text", text, "count", (json_int_t)count, "figure",
                                              json_real(figure), bound, limit, "held", has_held));
}

static double share_of(size_t part, size_t whole)
{
    return whole > 0 ? (double)part / (double)whole : NAN;
}

static void judge_cases(json_t *criteria, const json_t *trials)
{
    g_autoptr(GArray) ideal = errors_of(trials, EVERY_CASE, "ideal_error");
    size_t telling = 0;
    for (unsigned index = 0; index < ideal->len; index++) {
        telling += values_of(ideal)[index] > OVERHEADS_MATTER;
    }
    add_criterion(criteria, "overheads_matter", "Cases in which ideal is over 15% wrong",
                  ideal->len, share_of(telling, ideal->len), "at_least", 0.5);

    g_autoptr(GArray) rates = errors_of(trials, LONG_RATES, "error");
    add_criterion(criteria, "rate_median", "Tasks from 10 us, throughput or makespan: median error",
                  rates->len, median_of(rates), "at_most", 0.05);
    add_criterion(criteria, "rate_worst", "Tasks from 10 us, throughput or makespan: worst error",
                  rates->len, worst_of(rates), "at_most", 0.15);

    g_autoptr(GArray) latencies = errors_of(trials, LONG_LATENCIES, "error");
    add_criterion(criteria, "latency_median", "Tasks from 10 us, median latency: median error",
                  latencies->len, median_of(latencies), "at_most", 0.2);
    add_criterion(criteria, "latency_worst", "Tasks from 10 us, median latency: worst error",
                  latencies->len, worst_of(latencies), "at_most", 0.2);

    g_autoptr(GArray) brief = errors_of(trials, SHORT_TASKS, "error");
    add_criterion(criteria, "short_median", "Shorter tasks: median error", brief->len,
                  median_of(brief), "at_most", 0.25);
}

static void judge_pairs(json_t *criteria, const json_t *pairs)
{
    size_t clear = 0;
    size_t agreed = 0;
    for (size_t index = 0; index < json_array_size(pairs); index++) {
        const json_t *pair = json_array_get(pairs, index);
        if (json_is_true(json_object_get(pair, "clear"))) {
            clear++;
            agreed += json_is_true(json_object_get(pair, "agrees"));
        }
    }
    add_criterion(criteria, "order", "Clearly separated pairs that are predicted in that order",
                  clear, share_of(agreed, clear), "at_least", 0.9);
}

static json_t *summarise(const json_t *trials)
{
    g_autoptr(GArray) errors = errors_of(trials, EVERY_CASE, "error");
    g_autoptr(GArray) repeats = errors_of(trials, EVERY_CASE, "repeat_error");
    g_autoptr(GArray) ideal = errors_of(trials, EVERY_CASE, "ideal_error");
    // clang-format off
    return json_pack("{s:i, s:o?, s:o?, s:o?, s:o?, s:o?, s:o?}",
        "cases", (int)errors->len,
        "median_error", json_real(median_of(errors)),
        "worst_error", json_real(worst_of(errors)),
        "median_repeat_error", json_real(median_of(repeats)),
        "worst_repeat_error", json_real(worst_of(repeats)),
        "median_ideal_error", json_real(median_of(ideal)),
        "worst_ideal_error", json_real(worst_of(ideal)));
    // clang-format on
}

json_t *tl_trials_score(json_t *trials)
{
    for (size_t index = 0; index < json_array_size(trials); index++) {
        score_trial(json_array_get(trials, index));
    }
    json_t *pairs = score_pairs(trials);
    json_t *criteria = json_array();
    judge_cases(criteria, trials);
    judge_pairs(criteria, pairs);
    bool have_held = true;
    for (size_t index = 0; index < json_array_size(criteria); index++) {
        have_held &= json_is_true(json_object_get(json_array_get(criteria, index), "held"));
    }
    return json_pack("{s:o, s:o, s:o, s:b}", "pairs", pairs, "summary", summarise(trials),
                     "criteria", criteria, "held", have_held);
}
