/* The report for another program. Nothing is left out, however large the experiment. */
#include "bench/report/dimensions.h"
#include "bench/report/names.h"
#include "bench/report/summary.h"

#include <math.h>

static const char *const standing_names[] = {
    [TL_BEST] = "best",
    [TL_IDENTICAL] = "identical",
    [TL_NEGLIGIBLE] = "negligible",
    [TL_UNCLEAR] = "no clear difference",
    [TL_UNPLACED] = "too noisy to place",
    [TL_UNREPEATED] = "unrepeated",
    [TL_BEHIND] = "behind",
    [TL_OVERLOADED] = "saturated",
    [TL_NO_RESULT] = "failed",
};

static json_t *entry_json(const tl_contest *contest, const tl_entry *entry)
{
    json_t *object = json_pack("{s:s, s:o?, s:s, s:o, s:i, s:i, s:i, s:o}", "label", entry->label,
                               "rank", entry->rank > 0 ? json_integer(entry->rank) : NULL,
                               "standing", standing_names[entry->standing], "ratio_to_best",
                               tl_estimate_json(entry->ratio), "runs", (int)entry->runs->len,
                               "failed_runs", (int)entry->failed, "saturated_runs",
                               (int)entry->saturated, "no_effect", tl_names_json(entry->no_effect));
    json_auto_t *classes = json_object();
    for (tl_metric metric = 0; metric < TL_METRIC_COUNT; metric++) {
        const char *key = tl_metric_describe(metric)->key;
        if (isnan(entry->means[metric].value)) {
            continue;
        }
        if (!tl_metric_is_of_class(metric)) {
            json_object_set_new(object, key, tl_estimate_json(entry->means[metric]));
        } else if (metric - TL_CLASS_WAIT_P99 < contest->classes->len) {
            json_object_set_new(classes, contest->classes->pdata[metric - TL_CLASS_WAIT_P99],
                                tl_estimate_json(entry->means[metric]));
            json_object_set(object, key, classes);
        }
    }
    return object;
}

static json_t *contest_json(const tl_contest *contest)
{
    json_t *ranking = json_array();
    for (guint i = 0; i < contest->entries->len; i++) {
        json_array_append_new(ranking, entry_json(contest, tl_entry_at(contest, i)));
    }
    g_autofree char *name = tl_contest_full_name(contest);
    return json_pack("{s:s, s:s, s:o, s:b, s:s, s:o}", "mode", contest->part->mode_name, "name",
                     name, "dimensions", json_deep_copy(contest->dimensions), "beyond_calibration",
                     contest->calibrated_cores > 0, "ranked_by",
                     tl_metric_describe(contest->ranked_by)->key, "ranking", ranking);
}

json_t *tl_report_json(const tl_results *results)
{
    json_t *findings = json_array();
    for (guint i = 0; i < results->parts->len; i++) {
        const tl_part *part = results->parts->pdata[i];
        g_autoptr(GPtrArray) sentences = tl_part_findings(part);
        json_array_append_new(findings,
                              json_pack("{s:s, s:s, s:o}", "mode", part->mode_name, "subject",
                                        part->description, "sentences", tl_names_json(sentences)));
    }
    json_t *cases = json_array();
    for (guint i = 0; i < results->contests->len; i++) {
        json_array_append_new(cases, contest_json(results->contests->pdata[i]));
    }
    g_autoptr(GPtrArray) caveats = tl_results_caveats(results);
    return json_pack("{s:I, s:I, s:o, s:o, s:o}", "runs", (json_int_t)results->run_count,
                     "failed_runs", (json_int_t)results->failed_runs, "findings", findings,
                     "caveats", tl_names_json(caveats), "cases", cases);
}
