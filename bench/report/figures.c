/* Holds a report's figures, and makes the choices that all kinds share. */
#include "bench/report/figures.h"
#include "bench/experiment/json.h"
#include "bench/report/parts.h"
#include "bench/report/ranking.h"

#include <math.h>

/* On a linear axis, values that are further apart than this leave the small ones unreadable. */
#define LINEAR_RANGE 12

static bool any_pool_resized(const tl_results *results)
{
    for (guint i = 0; i < results->contests->len; i++) {
        if (((const tl_contest *)results->contests->pdata[i])->resized) {
            return true;
        }
    }
    return false;
}

tl_figures *tl_figures_new(const tl_results *results)
{
    tl_figures *figures = g_new(tl_figures, 1);
    figures->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t topic = 0; topic < TL_TOPIC_COUNT; topic++) {
        figures->plots[topic] = g_ptr_array_new_with_free_func((GDestroyNotify)tl_plot_free);
        figures->notes[topic] = g_ptr_array_new_with_free_func(g_free);
    }
    for (guint i = 0; i < results->parts->len; i++) {
        const tl_part *part = results->parts->pdata[i];
        if (!tl_figures_add_curves(figures, part)) {
            tl_figures_add_dots(figures, part);
        }
        tl_figures_add_details(figures, part);
        tl_figures_add_timelines(figures, part);
    }
    if (!any_pool_resized(results) && results->failed_runs < results->run_count) {
        tl_figures_note(figures, TL_TOPIC_POOL, "Every pool kept the size that it started with.");
    }
    return figures;
}

void tl_figures_free(tl_figures *figures)
{
    for (size_t topic = 0; topic < TL_TOPIC_COUNT; topic++) {
        g_ptr_array_unref(figures->plots[topic]);
        g_ptr_array_unref(figures->notes[topic]);
    }
    g_hash_table_unref(figures->names);
    g_free(figures);
}

/* "simulated-throughput-against-cores-fib-n-15". A number is the last resort. */
static const char *new_name(tl_figures *figures, tl_heading heading)
{
    const tl_part *part = heading.part;
    const char *workload =
        part->is_one_workload
            ? tl_json_text_or_empty(tl_contest_at(part, 0)->dimensions, "workload")
            : "";
    g_autofree char *words = g_strdup_printf("%s %.80s %.60s %.60s", part->mode_name, heading.stem,
                                             workload, heading.detail);
    g_strchomp(g_strcanon(words, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, ' '));
    g_auto(GStrv) pieces = g_regex_split_simple(" +", words, 0, 0);
    g_autofree char *plain = g_strjoinv("-", pieces);
    char *name = g_strdup(plain);
    for (unsigned number = 2; g_hash_table_contains(figures->names, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s-%u", plain, number);
    }
    g_hash_table_add(figures->names, name);
    return name;
}

tl_plot *tl_figures_add(tl_figures *figures, tl_heading heading, tl_plot_kind kind, tl_axis x,
                        tl_axis y)
{
    const char *name = new_name(figures, heading);
    tl_plot *plot = tl_plot_new(kind, name, heading.title, heading.subtitle, x, y);
    g_ptr_array_add(figures->plots[heading.topic], plot);
    return plot;
}

void tl_figures_note(tl_figures *figures, tl_topic topic, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_ptr_array_find_with_equal_func(figures->notes[topic], note, g_str_equal, NULL)) {
        g_ptr_array_add(figures->notes[topic], g_steal_pointer(&note));
    }
}

static int by_score(const void *first, const void *second, void *scores)
{
    const tl_entry *left = *(tl_entry *const *)first;
    const tl_entry *right = *(tl_entry *const *)second;
    return GPOINTER_TO_INT(g_hash_table_lookup(scores, right->label)) -
           GPOINTER_TO_INT(g_hash_table_lookup(scores, left->label));
}

GPtrArray *tl_figures_choose_entries(tl_figures *figures, tl_topic topic, const GPtrArray *contests)
{
    /* A strategy scores a point for each that it beats. */
    g_autoptr(GHashTable) scores = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *entries = g_ptr_array_new();
    for (guint i = 0; i < contests->len; i++) {
        const tl_contest *contest = contests->pdata[i];
        for (guint j = 0; j < contest->entries->len; j++) {
            tl_entry *entry = tl_entry_at(contest, j);
            guint score = GPOINTER_TO_UINT(g_hash_table_lookup(scores, entry->label));
            score += contest->entries->len - j;
            if (entry->rank > 0 &&
                g_hash_table_insert(scores, (void *)entry->label, GUINT_TO_POINTER(score))) {
                g_ptr_array_add(entries, entry);
            }
        }
    }
    if (entries->len > TL_SERIES_LIMIT) {
        tl_figures_note(figures, topic,
                        "Of %u strategies, a figure shows the best %d and the worst.", entries->len,
                        TL_SERIES_LIMIT - 1);
        g_ptr_array_sort_with_data(entries, by_score, scores);
        g_ptr_array_remove_range(entries, TL_SERIES_LIMIT - 1, entries->len - TL_SERIES_LIMIT);
    }
    tl_entries_sort_by_style(entries);
    return entries;
}

GPtrArray *tl_spread_out(const GPtrArray *items, guint limit)
{
    GPtrArray *chosen = g_ptr_array_new();
    guint count = MIN(items->len, limit);
    for (guint i = 0; i < count; i++) {
        size_t from_end = (size_t)(count - 1 - i) * (items->len - 1) / MAX(count - 1, 1);
        g_ptr_array_add(chosen, items->pdata[items->len - 1 - from_end]);
    }
    return chosen;
}

tl_axis tl_metric_axis(const GPtrArray *contests, tl_metric metric)
{
    double least = NAN;
    double most = NAN;
    for (guint i = 0; i < contests->len; i++) {
        tl_contest_widen(contests->pdata[i], metric, &least, &most);
    }
    const tl_metric_info *info = tl_metric_describe(metric);
    return (tl_axis){metric == TL_THROUGHPUT ? "Tasks per second" : info->heading, info->unit,
                     least > 0 && most > LINEAR_RANGE * least && info->unit != TL_UNIT_FRACTION};
}

tl_topic tl_metric_topic(tl_metric metric)
{
    return metric == TL_THROUGHPUT ? TL_TOPIC_THROUGHPUT
           : metric == TL_CPU      ? TL_TOPIC_TIME
                                   : TL_TOPIC_LATENCY;
}

void tl_plot_flag_saturated(tl_plot *plot, const tl_entry *entry)
{
    if (tl_entry_is_saturated(entry)) {
        tl_plot_flag(plot, "saturated");
    }
}
