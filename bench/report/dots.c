/* Figures that set strategies side by side, for experiments in which no number varies. */
#include "bench/report/dimensions.h"
#include "bench/report/figures.h"
#include "bench/report/parts.h"
#include "bench/report/ranking.h"

enum {
    ENTRY_ROW_LIMIT = 24,
    CONTEST_ROW_LIMIT = 12
};

static tl_plot *start_plot(tl_figures *figures, const tl_part *part, tl_metric metric,
                           const char *title, tl_axis x)
{
    g_autofree char *stem = g_ascii_strdown(title, -1);
    tl_heading heading = {tl_metric_topic(metric), part, stem, "", title, part->description};
    return tl_figures_add(figures, heading, TL_PLOT_DOTS, x, (tl_axis){0});
}

/* One contest: a row for each entry, best first. */
static void add_entries(tl_figures *figures, const tl_part *part, tl_metric metric)
{
    const tl_contest *contest = tl_contest_at(part, 0);
    tl_plot *plot = start_plot(figures, part, metric, tl_metric_describe(metric)->heading,
                               tl_metric_axis(part->contests, metric));
    g_autoptr(GPtrArray) entries = tl_spread_out(contest->entries, ENTRY_ROW_LIMIT);
    if (entries->len < contest->entries->len) {
        tl_figures_note(figures, tl_metric_topic(metric),
                        "Of %u strategies, %u are drawn, evenly spread from the best to the worst.",
                        contest->entries->len, entries->len);
    }
    for (guint i = 0; i < entries->len; i++) {
        const tl_entry *entry = entries->pdata[i];
        if (entry->rank > 0) {
            tl_plot_series(plot, "", entry->style);
            tl_plot_row(plot, entry->label, entry->means[metric]);
            tl_plot_flag_saturated(plot, entry);
        }
    }
}

/* A row for each contest. Workloads differ in scale, so rivals are drawn as ratios to the best. */
static void add_contests(tl_figures *figures, const tl_part *part, tl_metric metric)
{
    g_autoptr(GPtrArray) ranked = g_ptr_array_new();
    for (guint i = 0; i < part->contests->len; i++) {
        if (tl_contest_at(part, i)->ranked_by == metric) {
            g_ptr_array_add(ranked, tl_contest_at(part, i));
        }
    }
    tl_topic topic = tl_metric_topic(metric);
    g_autoptr(GPtrArray) contests = tl_spread_out(ranked, CONTEST_ROW_LIMIT);
    if (contests->len < ranked->len) {
        tl_figures_note(figures, topic, "Of %u %s cases, %u are drawn, evenly spread.", ranked->len,
                        part->mode_name, contests->len);
    }
    bool is_relative = tl_part_has_rivals(part);
    g_autofree char *title = g_strconcat(tl_metric_describe(metric)->heading,
                                         is_relative ? " relative to the best" : "", NULL);
    tl_axis ratios = {"Ratio to the best strategy", TL_UNIT_PLAIN, true};
    tl_plot *plot = start_plot(figures, part, metric, title,
                               is_relative ? ratios : tl_metric_axis(contests, metric));
    g_autoptr(GPtrArray) chosen = tl_figures_choose_entries(figures, topic, contests);
    for (guint i = 0; i < chosen->len; i++) {
        const tl_entry *strategy = chosen->pdata[i];
        tl_plot_series(plot, strategy->label, strategy->style);
        for (guint j = 0; j < contests->len; j++) {
            const tl_contest *contest = contests->pdata[j];
            const tl_entry *entry = g_hash_table_lookup(contest->entry_by_label, strategy->label);
            if (entry != NULL) {
                g_autofree char *name = tl_contest_name(contest, NULL);
                tl_plot_row(plot, name, is_relative ? entry->ratio : entry->means[metric]);
                tl_plot_flag_saturated(plot, entry);
            }
        }
    }
}

void tl_figures_add_dots(tl_figures *figures, const tl_part *part)
{
    if (part->contests->len > 1) {
        add_contests(figures, part, TL_THROUGHPUT);
        add_contests(figures, part, TL_RESPONSE_P99);
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(tl_drawn_metrics); i++) {
        tl_metric metric = tl_drawn_metrics[i];
        if (tl_contest_shows(tl_contest_at(part, 0), metric)) {
            add_entries(figures, part, metric);
        }
    }
}
