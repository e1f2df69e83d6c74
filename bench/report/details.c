/* A closer look at the contest in which the strategies differ most, for each workload: latency
 * percentiles, waits by class, where the time went, and the pool's size. */
#include "bench/experiment/json.h"
#include "bench/report/dimensions.h"
#include "bench/report/figures.h"
#include "bench/report/parts.h"
#include "bench/report/ranking.h"

#include <math.h>
#include <string.h>

/* The most workloads to look at, and the most repeats to read for each line. */
enum {
    WORKLOAD_LIMIT = 4,
    REPEAT_LIMIT = 100
};

/* One line or bar of a figure. */
typedef struct subject {
    char *label;
    unsigned style;
    const tl_entry *entry;
    json_t *results; /* An array, with the result of each run that gave one. */
} subject;

typedef struct study {
    tl_figures *figures;
    const tl_contest *contest;
    char *subtitle;
    subject subjects[TL_SERIES_LIMIT];
    guint count;
} study;

static void add_subject(study *view, const char *label, unsigned style, const tl_entry *entry)
{
    if (entry->rank == 0) {
        return;
    }
    json_t *results = json_array();
    for (guint i = 0; i < entry->runs->len && json_array_size(results) < REPEAT_LIMIT; i++) {
        if (tl_run_at(entry, i)->message == NULL) {
            json_auto_t *line = tl_run_parse(tl_run_at(entry, i));
            json_array_append(results, json_object_get(line, "result"));
        }
    }
    char *marked = g_strconcat(label, tl_entry_is_saturated(entry) ? " (saturated)" : "", NULL);
    view->subjects[view->count++] = (subject){marked, style, entry, results};
}

static tl_plot *start_plot(const study *view, tl_topic topic, const char *stem, const char *title,
                           tl_plot_kind kind, tl_axis x, tl_axis y)
{
    const tl_part *part = view->contest->part;
    bool workload_varies =
        g_ptr_array_find_with_equal_func(part->varying, "workload", g_str_equal, NULL);
    const char *detail =
        workload_varies ? tl_json_text_or_empty(view->contest->dimensions, "workload") : "";
    tl_heading heading = {topic, part, stem, detail, title, view->subtitle};
    return tl_figures_add(view->figures, heading, kind, x, y);
}

static const json_t *percentile_at(const json_t *result, size_t index)
{
    return json_array_get(json_object_get(result, "percentiles"), index);
}

/* A place on the axis: one task in this many is slower. */
static double rarity_of(double percentile)
{
    return 100 / (100 - percentile);
}

static void add_percentile_line(tl_plot *plot, const subject *line)
{
    size_t repeats = json_array_size(line->results);
    const json_t *first = json_array_get(line->results, 0);
    tl_plot_series(plot, line->label, line->style);
    for (size_t i = 0; percentile_at(first, i) != NULL; i++) {
        double percentile = tl_json_number(percentile_at(first, i), "percentile");
        /* Beyond the slowest task, a percentile would only repeat the maximum. */
        if (!(percentile >= 50 &&
              rarity_of(percentile) <= fmax(tl_json_number(first, "tasks"), 2))) {
            continue;
        }
        double samples[REPEAT_LIMIT];
        for (size_t j = 0; j < repeats; j++) {
            samples[j] =
                tl_json_number(percentile_at(json_array_get(line->results, j), i), "response_ns");
        }
        tl_plot_point(plot, rarity_of(percentile), tl_estimate_mean(samples, repeats));

        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_autofree char *tick =
            g_strconcat("p", g_ascii_formatd(digits, sizeof digits, "%g", percentile), NULL);
        tl_plot_tick(plot, rarity_of(percentile), tick);
    }
}

static void add_percentiles(const study *view)
{
    tl_plot *plot =
        start_plot(view, TL_TOPIC_PERCENTILES, "latency-percentiles", "Latency percentiles",
                   TL_PLOT_LINES, (tl_axis){"Percentile", TL_UNIT_PLAIN, true},
                   (tl_axis){"Response time, from ready to done", TL_UNIT_NANOSECONDS, true});
    for (guint i = 0; i < view->count; i++) {
        add_percentile_line(plot, &view->subjects[i]);
    }
}

static void add_classes(const study *view)
{
    const GPtrArray *classes = view->contest->classes;
    if (!tl_contest_shows(view->contest, TL_CLASS_WAIT_P99)) {
        return;
    }
    bool any_zero = false;
    for (guint i = 0; i < view->count * classes->len; i++) {
        any_zero |= view->subjects[i % view->count]
                        .entry->means[TL_CLASS_WAIT_P99 + i / view->count]
                        .value == 0;
    }
    tl_plot *plot = start_plot(
        view, TL_TOPIC_PERCENTILES, "wait-by-class", "p99 wait by class", TL_PLOT_DOTS,
        (tl_axis){"p99 wait, from ready to started", TL_UNIT_NANOSECONDS, !any_zero}, (tl_axis){0});
    for (guint i = 0; i < view->count; i++) {
        const subject *dots = &view->subjects[i];
        tl_plot_series(plot, dots->label, dots->style);
        for (guint j = 0; j < classes->len; j++) {
            tl_plot_row(plot, classes->pdata[j], dots->entry->means[TL_CLASS_WAIT_P99 + j]);
        }
    }
}

/* Paul Tol's colours, so that they are not taken for strategies. Waste is warm, and rest is pale.
 */
static const struct {
    const char *key;
    const char *label;
    unsigned colour;
} time_uses[] = {
    {"work", "working", 0x4477AA},
    {"blocked", "blocked in a task", 0x88CCEE},
    {"overhead", "scheduling", 0xCC6677},
    {"lock_wait", "waiting for locks", 0x882255},
    {"search", "looking for work", 0xDDCC77},
    {"sleep", "asleep", 0xDDDDDD},
};

/* Anything thinner would be in the legend and not in the bars. */
#define VISIBLE_SHARE 0.0005

static double time_spent_ns(const subject *bar, size_t use)
{
    double sum = 0;
    for (size_t i = 0; i < json_array_size(bar->results); i++) {
        const json_t *times = json_object_get(json_array_get(bar->results, i), "time_ns");
        sum += fmax(tl_json_number(times, time_uses[use].key), 0);
    }
    return sum;
}

static void add_time(const study *view)
{
    tl_plot *plot =
        start_plot(view, TL_TOPIC_TIME, "time", "Where the workers' time went", TL_PLOT_STACKS,
                   (tl_axis){"Share of the workers' time", TL_UNIT_FRACTION, false}, (tl_axis){0});
    tl_plot_reach(plot, 1);
    double totals[TL_SERIES_LIMIT] = {0};
    for (size_t use = 0; use < G_N_ELEMENTS(time_uses); use++) {
        for (guint i = 0; i < view->count; i++) {
            totals[i] += time_spent_ns(&view->subjects[i], use);
        }
    }
    for (size_t use = 0; use < G_N_ELEMENTS(time_uses); use++) {
        tl_plot_fill(plot, time_uses[use].label, time_uses[use].colour);
        for (guint i = 0; i < view->count; i++) {
            double share = time_spent_ns(&view->subjects[i], use) / totals[i];
            tl_plot_row(plot, view->subjects[i].label,
                        tl_estimate_of(share >= VISIBLE_SHARE ? share : NAN));
        }
    }
}

static void add_pool(const study *view)
{
    if (!view->contest->resized) {
        return;
    }
    tl_plot *plot = start_plot(
        view, TL_TOPIC_POOL, "pool-size", "Pool size over time, in the first repeat", TL_PLOT_STEPS,
        (tl_axis){"Time", TL_UNIT_NANOSECONDS, false}, (tl_axis){"Threads", TL_UNIT_PLAIN, false});
    for (guint i = 0; i < view->count; i++) {
        const json_t *result = json_array_get(view->subjects[i].results, 0);
        const json_t *sizes = json_object_get(json_object_get(result, "pool"), "sizes");
        double end_ns = tl_json_number(result, "makespan_ns");
        double threads = NAN;
        tl_plot_series(plot, view->subjects[i].label, view->subjects[i].style);
        for (size_t j = 0; j < json_array_size(sizes); j++) {
            double time_ns = json_number_value(json_array_get(json_array_get(sizes, j), 0));
            if (time_ns <= end_ns) {
                threads = json_number_value(json_array_get(json_array_get(sizes, j), 1));
                tl_plot_point(plot, fmax(time_ns, 0), tl_estimate_of(threads));
            }
        }
        tl_plot_point(plot, end_ns, tl_estimate_of(threads));
    }
}

/* One in which a pool resized, if there is any. Latencies mean little where everything saturated.
 * Of equals, the last is usually the largest. */
static tl_contest *most_telling(const GPtrArray *contests)
{
    tl_contest *best = contests->pdata[0];
    double best_score = -INFINITY;
    for (guint i = 0; i < contests->len; i++) {
        tl_contest *contest = contests->pdata[i];
        const tl_entry *first = tl_entry_at(contest, 0);
        double score = first->rank == 0               ? -2
                       : tl_entry_is_saturated(first) ? -1
                                                      : tl_contest_gap(contest);
        bool is_livelier = contest->resized && !best->resized;
        bool is_duller = !contest->resized && best->resized;
        if (is_livelier || (!is_duller && score >= best_score)) {
            best = contest;
            best_score = score;
        }
    }
    return best;
}

/* Compares the strategies in one contest or, if there is only one strategy, the contests. */
static void study_workload(tl_figures *figures, const GPtrArray *contests)
{
    tl_contest *contest = most_telling(contests);
    study view = {.figures = figures, .contest = contest};
    if (contests->len == 1 || tl_part_has_rivals(contest->part)) {
        view.subtitle = tl_contest_describe(contest, NULL);
        g_autoptr(GPtrArray) only = g_ptr_array_new();
        g_ptr_array_add(only, contest);
        g_autoptr(GPtrArray) entries =
            tl_figures_choose_entries(figures, TL_TOPIC_PERCENTILES, only);
        for (guint i = 0; i < entries->len; i++) {
            const tl_entry *entry = entries->pdata[i];
            add_subject(&view, entry->label, entry->style, entry);
        }
        tl_figures_add_setting_curves(figures, contest);
    } else {
        view.subtitle =
            g_strconcat(contest->part->description, " · ", tl_entry_at(contest, 0)->label, NULL);
        g_autoptr(GPtrArray) chosen = tl_spread_out(contests, TL_SERIES_LIMIT);
        for (guint i = 0; i < chosen->len; i++) {
            g_autofree char *name = tl_contest_name(chosen->pdata[i], NULL);
            add_subject(&view, name, i, tl_entry_at(chosen->pdata[i], 0));
        }
    }
    add_percentiles(&view);
    add_classes(&view);
    add_time(&view);
    add_pool(&view);
    for (guint i = 0; i < view.count; i++) {
        g_free(view.subjects[i].label);
        json_decref(view.subjects[i].results);
    }
    g_free(view.subtitle);
}

void tl_figures_add_details(tl_figures *figures, const tl_part *part)
{
    g_autoptr(GPtrArray) workloads = tl_contests_by_workload(part->contests);
    for (guint i = 0; i < MIN(workloads->len, WORKLOAD_LIMIT); i++) {
        study_workload(figures, workloads->pdata[i]);
    }
    if (workloads->len > WORKLOAD_LIMIT) {
        tl_figures_note(figures, TL_TOPIC_PERCENTILES,
                        "This section and the next two show the first %d of the %u workloads.",
                        WORKLOAD_LIMIT, workloads->len);
    }
}
