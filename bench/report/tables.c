/* The tables of a report. */
#include "bench/report/dimensions.h"
#include "bench/report/names.h"
#include "bench/report/parts.h"
#include "bench/report/ranking.h"
#include "bench/report/summary.h"

#include <math.h>

enum {
    LABEL_LIMIT = 60,
    CLASS_NAME_LIMIT = 16,
    CLASS_COLUMN_LIMIT = 4,
    MESSAGE_LIMIT = 160
};

#define MEANS "Values are means over the repeats; ± is the 95% interval."

const char *tl_table_legend(const tl_results *results)
{
    bool has_rivals = false;
    for (guint i = 0; i < results->parts->len; i++) {
        has_rivals |= tl_part_has_rivals(results->parts->pdata[i]);
    }
    if (!has_rivals) {
        return results->run_count > results->contests->len ? MEANS : "";
    }
    return MEANS " Ratios to the best are taken seed by seed, with intervals widened for the "
                 "number of strategies. Strategies that cannot be told apart share a rank.";
}

static void add_value(tl_table *table, const tl_entry *entry, tl_metric metric, bool with_interval)
{
    tl_estimate mean = entry->means[metric];
    tl_quantity value = tl_quantity_of(mean.value, tl_metric_describe(metric)->unit);
    if (with_interval && tl_estimate_has_interval(mean) && mean.value > 0) {
        double percent = (mean.high - mean.value) / mean.value * 100;
        tl_table_cell(table, "%s ±%.*f%%", value.text, percent < 9.95, percent);
    } else {
        tl_table_cell(table, "%s", value.text);
    }
}

static void append_remark(GString *remarks, const char *remark)
{
    g_string_append_printf(remarks, "%s%s", remarks->len > 0 ? "; " : "", remark);
}

static void append_mishaps(GString *remarks, const tl_entry *entry)
{
    if (entry->saturated > 0) {
        append_remark(remarks, "saturated");
        if (entry->saturated < entry->runs->len) {
            g_string_append_printf(remarks, " in %u of %u runs", entry->saturated,
                                   entry->runs->len);
        }
    }
    if (entry->failed > 0) {
        append_remark(remarks, "");
        g_string_append_printf(remarks, "%u of %u runs failed", entry->failed, entry->runs->len);
    }
}

static void add_standing(tl_table *table, const tl_contest *contest, const tl_entry *entry)
{
    g_autoptr(GString) remarks = g_string_new(NULL);
    g_autofree char *ratio = tl_words_ratio_interval(entry->ratio);
    switch (entry->standing) {
    case TL_BEST:
        append_remark(remarks, contest->entries->len > 1 ? "best" : "");
        break;
    case TL_IDENTICAL:
        append_remark(remarks, "the same schedule");
        break;
    case TL_NEGLIGIBLE:
        append_remark(remarks, "under 1% apart");
        break;
    case TL_UNCLEAR:
        append_remark(remarks, "no clear difference");
        break;
    case TL_UNPLACED:
        append_remark(remarks, "too noisy to place");
        break;
    case TL_UNREPEATED:
        g_string_printf(remarks, "%s in one run", ratio);
        break;
    case TL_BEHIND:
        append_remark(remarks, ratio);
        break;
    case TL_OVERLOADED:
    case TL_NO_RESULT:
        break;
    }
    append_mishaps(remarks, entry);
    tl_table_cell(table, "%s", remarks->str);
}

/* Of many classes, the table has room for the first, the middle one and the last. */
static bool has_room(const tl_contest *contest, tl_metric metric)
{
    guint count = contest->classes->len;
    guint slot = metric - TL_CLASS_WAIT_P99;
    return !tl_metric_is_of_class(metric) || count <= CLASS_COLUMN_LIMIT || slot == 0 ||
           slot == count / 2 || slot == count - 1;
}

/* The ranking metric comes first. */
static GArray *add_metric_columns(tl_table *table, const tl_contest *contest)
{
    GArray *metrics = g_array_new(FALSE, FALSE, sizeof(tl_metric));
    g_array_append_val(metrics, contest->ranked_by);
    for (tl_metric metric = 0; metric < TL_METRIC_COUNT; metric++) {
        if (metric != contest->ranked_by && tl_contest_shows(contest, metric) &&
            has_room(contest, metric)) {
            g_array_append_val(metrics, metric);
        }
    }
    for (guint i = 0; i < metrics->len; i++) {
        tl_metric metric = g_array_index(metrics, tl_metric, i);
        g_autoptr(GString) heading = g_string_new(tl_metric_describe(metric)->heading);
        if (tl_metric_is_of_class(metric)) {
            g_autofree char *class = tl_name_shortened(
                contest->classes->pdata[metric - TL_CLASS_WAIT_P99], CLASS_NAME_LIMIT);
            g_string_append_printf(heading, ": %s", class);
        }
        tl_table_column(table, heading->str, TL_ALIGN_RIGHT);
    }
    return metrics;
}

static void note_rows_left_out(tl_table *table, guint count, guint limit)
{
    if (count > limit) {
        tl_table_note(table, "%u more rows are left out; results.csv has every run.",
                      count - limit);
    }
}

tl_table *tl_ranking_table(const tl_contest *contest, guint row_limit)
{
    g_autofree char *caption = tl_contest_describe(contest, NULL);
    tl_table *table = tl_table_new(caption);
    tl_table_column(table, "#", TL_ALIGN_RIGHT);
    tl_table_column(table, "Strategy", TL_ALIGN_LEFT);
    g_autoptr(GArray) metrics = add_metric_columns(table, contest);
    tl_table_column(table, contest->entries->len > 1 ? "Against the best" : "", TL_ALIGN_LEFT);

    for (guint i = 0; i < MIN(contest->entries->len, row_limit); i++) {
        const tl_entry *entry = tl_entry_at(contest, i);
        if (entry->rank > 0) {
            tl_table_cell(table, "%u", entry->rank);
        } else {
            tl_table_cell(table, "–");
        }
        if (entry->rank == 1 && tl_contest_last(contest)->rank > 1) {
            tl_table_stress_row(table);
        }
        g_autofree char *label = tl_name_shortened(entry->label, LABEL_LIMIT);
        tl_table_cell(table, "%s%s", label, entry->no_effect->len > 0 ? " *" : "");
        for (guint j = 0; j < metrics->len; j++) {
            add_value(table, entry, g_array_index(metrics, tl_metric, j), j == 0);
        }
        add_standing(table, contest, entry);
    }
    if (contest->classes->len > CLASS_COLUMN_LIMIT &&
        tl_contest_shows(contest, TL_CLASS_WAIT_P99)) {
        tl_table_note(table, "Three classes are shown; results.jsonl has them all.");
    }
    note_rows_left_out(table, contest->entries->len, row_limit);
    return table;
}

static void add_best_and_last(tl_table *table, const tl_contest *contest)
{
    g_autoptr(GPtrArray) leaders = tl_contest_leaders(contest);
    const tl_entry *last = tl_contest_last(contest);
    g_autofree char *joined = tl_names_join(leaders, "and", 2);
    g_autofree char *best = tl_name_shortened(joined, LABEL_LIMIT);
    if (leaders->len > 1 && leaders->len == contest->entries->len) {
        tl_table_cell(table, "no clear difference");
    } else {
        tl_table_cell(table, "%s", best);
    }
    if (last == NULL || tl_standing_is_level(last->standing)) {
        tl_table_cell(table, "%s", "");
        return;
    }
    g_autofree char *label = tl_name_shortened(last->label, LABEL_LIMIT);
    g_autofree char *ratio = tl_words_ratio_interval(tl_estimate_of(last->ratio.value));
    const char *remark = last->standing == TL_OVERLOADED ? "saturated"
                         : last->standing == TL_UNPLACED ? "too noisy to place"
                                                         : ratio;
    tl_table_cell(table, "%s, %s%s", label, remark,
                  last->standing == TL_UNREPEATED ? " in one run" : "");
}

/* Those that any contest is ranked by or, for a lone strategy, shows. Classes differ by workload.
 */
static void choose_overview_metrics(const tl_part *part, bool chosen[TL_METRIC_COUNT])
{
    bool has_rivals = tl_part_has_rivals(part);
    for (guint i = 0; i < part->contests->len; i++) {
        const tl_contest *contest = tl_contest_at(part, i);
        for (tl_metric metric = 0; metric < TL_METRIC_COUNT; metric++) {
            chosen[metric] |=
                has_rivals ? metric == contest->ranked_by
                           : tl_contest_shows(contest, metric) && !tl_metric_is_of_class(metric);
        }
    }
}

tl_table *tl_overview_table(const tl_part *part, guint row_limit)
{
    bool has_rivals = tl_part_has_rivals(part);
    bool chosen[TL_METRIC_COUNT] = {false};
    choose_overview_metrics(part, chosen);
    g_autofree char *caption = g_strdup_printf(
        "%s · %s", part->description,
        has_rivals ? "the best in each case" : tl_entry_at(tl_contest_at(part, 0), 0)->label);
    tl_table *table = tl_table_new(caption);
    tl_table_column(table, "Case", TL_ALIGN_LEFT);
    for (tl_metric metric = 0; metric < TL_METRIC_COUNT; metric++) {
        if (chosen[metric]) {
            tl_table_column(table, tl_metric_describe(metric)->heading, TL_ALIGN_RIGHT);
        }
    }
    if (has_rivals) {
        tl_table_column(table, "Best", TL_ALIGN_LEFT);
        tl_table_column(table, "Last", TL_ALIGN_LEFT);
    }
    tl_table_column(table, "", TL_ALIGN_LEFT);

    for (guint i = 0; i < MIN(part->contests->len, row_limit); i++) {
        const tl_contest *contest = tl_contest_at(part, i);
        const tl_entry *best = tl_entry_at(contest, 0);
        g_autofree char *name = tl_contest_name(contest, NULL);
        tl_table_cell(table, "%s", name);
        for (tl_metric metric = 0; metric < TL_METRIC_COUNT; metric++) {
            if (chosen[metric]) {
                add_value(table, best, metric, metric == contest->ranked_by);
            }
        }
        if (has_rivals) {
            add_best_and_last(table, contest);
        }
        g_autoptr(GString) remarks = g_string_new(NULL);
        append_mishaps(remarks, best);
        tl_table_cell(table, "%s", remarks->str);
    }
    note_rows_left_out(table, part->contests->len, row_limit);
    return table;
}

static void add_failure(tl_table *table, const tl_contest *contest, const tl_entry *entry)
{
    guint first = 0;
    while (tl_run_at(entry, first)->message == NULL) {
        first++;
    }
    const tl_run *run = tl_run_at(entry, first);
    g_autofree char *name = tl_contest_full_name(contest);
    g_autofree char *label = tl_name_shortened(entry->label, LABEL_LIMIT);
    g_autofree char *message = tl_name_shortened(run->message, MESSAGE_LIMIT);
    tl_table_cell(table, "%s%s%s", contest->part->mode_name, name[0] != '\0' ? ", " : "", name);
    tl_table_cell(table, "%s", label);
    tl_table_cell(table, "%u of %u", entry->failed, entry->runs->len);
    tl_table_cell(table, "seed %" G_GINT64_FORMAT ": %s", run->seed, message);
}

tl_table *tl_failure_table(const tl_results *results, guint row_limit)
{
    if (results->failed_runs == 0) {
        return NULL;
    }
    tl_table *table = tl_table_new("Failed runs");
    tl_table_column(table, "Case", TL_ALIGN_LEFT);
    tl_table_column(table, "Strategy", TL_ALIGN_LEFT);
    tl_table_column(table, "Runs", TL_ALIGN_RIGHT);
    tl_table_column(table, "The first failure", TL_ALIGN_LEFT);
    guint rows = 0;
    for (guint i = 0; i < results->contests->len; i++) {
        const tl_contest *contest = results->contests->pdata[i];
        for (guint j = 0; j < contest->entries->len; j++) {
            if (tl_entry_at(contest, j)->failed > 0 && rows++ < row_limit) {
                add_failure(table, contest, tl_entry_at(contest, j));
            }
        }
    }
    note_rows_left_out(table, rows, row_limit);
    return table;
}
