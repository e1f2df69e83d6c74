/* Divides the contests into the parts that are reported together. */
#include "bench/report/parts.h"
#include "bench/experiment/json.h"
#include "bench/report/dimensions.h"
#include "bench/report/ranking.h"

/* With more workloads than this, a finding and a set of figures for each would be too many. */
#define SEPARATE_WORKLOAD_LIMIT 6

static int by_first_run(const void *first, const void *second)
{
    int64_t left = (*(tl_entry *const *)first)->first_run;
    int64_t right = (*(tl_entry *const *)second)->first_run;
    return (left > right) - (left < right);
}

/* By the experiment's order, not the file's, which depends on which run ended first. */
static void assign_styles(tl_results *results)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (guint i = 0; i < results->contests->len; i++) {
        const tl_contest *contest = results->contests->pdata[i];
        g_ptr_array_extend(entries, contest->entries, NULL, NULL);
    }
    g_autoptr(GHashTable) by_label = g_hash_table_new(g_str_hash, g_str_equal);
    g_ptr_array_sort(entries, by_first_run);
    for (guint i = 0; i < entries->len; i++) {
        tl_entry *entry = entries->pdata[i];
        const tl_entry *earliest = g_hash_table_lookup(by_label, entry->label);
        entry->style = earliest != NULL ? earliest->style : g_hash_table_size(by_label);
        g_hash_table_insert(by_label, (void *)entry->label, entry);
    }
}

static int in_experiment_order(const void *first, const void *second)
{
    int64_t left = (*(tl_contest *const *)first)->first_run;
    int64_t right = (*(tl_contest *const *)second)->first_run;
    return (left > right) - (left < right);
}

static void free_part(void *data)
{
    tl_part *part = data;
    g_ptr_array_unref(part->contests);
    g_ptr_array_unref(part->varying);
    g_free(part->description);
    g_free(part);
}

static void add_part(tl_results *results, GPtrArray *contests, bool is_one_workload)
{
    tl_mode mode = ((const tl_contest *)contests->pdata[0])->mode;
    tl_part *part = g_new(tl_part, 1);
    *part = (tl_part){
        .mode = mode,
        .mode_name = tl_mode_names[mode],
        .is_one_workload = is_one_workload,
        .contests = g_ptr_array_ref(contests),
        .varying = g_ptr_array_new(),
    };
    for (guint i = 0; i < contests->len; i++) {
        tl_contest_at(part, i)->part = part;
    }
    tl_part_rank(part);
    tl_part_name_dimensions(part);
    g_ptr_array_add(results->parts, part);
}

GPtrArray *tl_contests_by_workload(const GPtrArray *contests)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < contests->len; i++) {
        tl_contest *contest = contests->pdata[i];
        const char *name = tl_json_text_or_empty(contest->dimensions, "workload");
        GPtrArray *group = g_hash_table_lookup(by_name, name);
        if (group == NULL) {
            group = g_ptr_array_new();
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_name, (void *)name, group);
        }
        g_ptr_array_add(group, contest);
    }
    return groups;
}

static void add_mode(tl_results *results, tl_mode mode)
{
    g_autoptr(GPtrArray) contests = g_ptr_array_new();
    for (guint i = 0; i < results->contests->len; i++) {
        if (((const tl_contest *)results->contests->pdata[i])->mode == mode) {
            g_ptr_array_add(contests, results->contests->pdata[i]);
        }
    }
    /* Where the workload is all that varies, it is the workloads that belong side by side. */
    g_autoptr(GPtrArray) workloads = tl_contests_by_workload(contests);
    if (workloads->len <= SEPARATE_WORKLOAD_LIMIT && workloads->len < contests->len) {
        for (guint i = 0; i < workloads->len; i++) {
            add_part(results, workloads->pdata[i], workloads->len > 1);
        }
    } else if (contests->len > 0) {
        add_part(results, contests, false);
    }
}

void tl_results_arrange(tl_results *results)
{
    results->parts = g_ptr_array_new_with_free_func(free_part);
    g_ptr_array_sort(results->contests, in_experiment_order);
    assign_styles(results);
    for (tl_mode mode = 0; mode < TL_MODE_COUNT; mode++) {
        add_mode(results, mode);
    }
}

bool tl_part_has_rivals(const tl_part *part)
{
    for (guint i = 0; i < part->contests->len; i++) {
        if (tl_contest_at(part, i)->entries->len > 1) {
            return true;
        }
    }
    return false;
}

static int by_style(const void *first, const void *second)
{
    return (int)(*(tl_entry *const *)first)->style - (int)(*(tl_entry *const *)second)->style;
}

void tl_entries_sort_by_style(GPtrArray *entries)
{
    g_ptr_array_sort(entries, by_style);
}

GPtrArray *tl_contest_entries_by_style(const tl_contest *contest)
{
    GPtrArray *entries = g_ptr_array_new();
    g_ptr_array_extend(entries, contest->entries, NULL, NULL);
    tl_entries_sort_by_style(entries);
    return entries;
}
