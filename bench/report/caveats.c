/* What a reader must know before trusting the findings. */
#include "bench/experiment/json.h"
#include "bench/report/names.h"
#include "bench/report/summary.h"

#include <string.h>

#define NO_EFFECT_LIMIT 8

static void add_no_effects(const tl_results *results, GPtrArray *caveats)
{
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) sentences = g_ptr_array_new();
    for (guint i = 0; i < results->contests->len; i++) {
        const tl_contest *contest = results->contests->pdata[i];
        for (guint j = 0; j < contest->entries->len; j++) {
            const GPtrArray *no_effect = tl_entry_at(contest, j)->no_effect;
            for (guint k = 0; k < no_effect->len; k++) {
                if (g_hash_table_add(told, no_effect->pdata[k])) {
                    g_ptr_array_add(sentences, no_effect->pdata[k]);
                }
            }
        }
    }
    for (guint i = 0; i < MIN(sentences->len, NO_EFFECT_LIMIT); i++) {
        g_ptr_array_add(caveats,
                        g_strdup_printf("%s (marked *).", (const char *)sentences->pdata[i]));
    }
}

static void add_run_counts(const tl_results *results, GPtrArray *caveats)
{
    size_t saturated = 0;
    bool unrepeated = false;
    bool unplaced = false;
    for (guint i = 0; i < results->contests->len; i++) {
        const tl_contest *contest = results->contests->pdata[i];
        for (guint j = 0; j < contest->entries->len; j++) {
            saturated += tl_entry_at(contest, j)->saturated;
            unplaced |= tl_entry_at(contest, j)->standing == TL_UNPLACED;
            unrepeated |= tl_entry_at(contest, j)->runs->len == 1 && contest->entries->len > 1;
        }
    }
    size_t missing = tl_results_missing_runs(results);
    if (missing > 0) {
        g_ptr_array_add(caveats, g_strdup_printf("The experiment is unfinished: %zu of its %zu "
                                                 "runs are here. Its command resumes it.",
                                                 results->run_count, results->run_count + missing));
    }
    if (results->failed_runs > 0) {
        g_ptr_array_add(caveats,
                        g_strdup_printf("%zu of the %zu runs failed. The means leave them out.",
                                        results->failed_runs, results->run_count));
    }
    if (saturated > 0) {
        g_ptr_array_add(
            caveats,
            g_strdup_printf("%zu of the %zu runs saturated: tasks arrived faster than they were "
                            "served, so those latencies grow with the length of the run.",
                            saturated, results->run_count));
    }
    if (unplaced) {
        g_ptr_array_add(caveats,
                        g_strdup("A strategy that is too noisy to place is listed by its mean, "
                                 "and may belong higher. More --repeats would tell."));
    }
    if (unrepeated) {
        g_ptr_array_add(caveats, g_strdup("A single run gives no interval, and its lead may be "
                                          "chance. More --repeats would tell."));
    }
}

static void add_sanitizer(const tl_results *results, GPtrArray *caveats)
{
    const tl_part *last = results->parts->pdata[results->parts->len - 1];
    g_autofree char *sanitizer =
        tl_name_printable(tl_json_text_or_empty(json_array_get(results->builds, 0), "sanitizer"));
    if (last->mode == TL_MODE_MEASURED && sanitizer[0] != '\0' && strcmp(sanitizer, "none") != 0) {
        g_ptr_array_add(
            caveats,
            g_strdup_printf("The measured runs were slowed by a sanitizer (%s).", sanitizer));
    }
}

static void add_calibrations(const tl_results *results, GPtrArray *caveats)
{
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < results->contests->len; i++) {
        const tl_contest *contest = results->contests->pdata[i];
        const char *machine = tl_json_text_or_empty(contest->dimensions, "machine");
        if (contest->calibrated_cores > 0 && g_hash_table_add(told, (void *)machine)) {
            g_ptr_array_add(
                caveats,
                g_strdup_printf("The costs of %s were measured on %" G_GINT64_FORMAT " core%s. "
                                "Predictions for more (marked †) are beyond calibration.",
                                machine, contest->calibrated_cores,
                                contest->calibrated_cores == 1 ? "" : "s"));
        }
    }
}

GPtrArray *tl_results_caveats(const tl_results *results)
{
    GPtrArray *caveats = g_ptr_array_new_with_free_func(g_free);
    add_run_counts(results, caveats);
    add_calibrations(results, caveats);
    add_sanitizer(results, caveats);
    add_no_effects(results, caveats);
    return caveats;
}
