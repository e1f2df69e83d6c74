/* Decides whether the results of one folder held in another. */
#include "bench/experiment/json.h"
#include "bench/report/counterparts.h"
#include "bench/report/dimensions.h"
#include "bench/report/judgement.h"
#include "bench/report/names.h"
#include "bench/report/parts.h"
#include "bench/report/ranking.h"
#include "bench/report/summary.h"

#include <math.h>
#include <string.h>

/* An entry of the old folder, and its counterpart in the new one. */
typedef struct pairing {
    const tl_contest *old_contest;
    const tl_contest *new_contest;
    const tl_entry *old_entry;
    const tl_entry *new_entry;
    tl_comparison *comparison;
} pairing;

/* Returns true, so that a check can end with it. */
G_GNUC_PRINTF(3, 4)
static bool decide(const pairing *pair, tl_verdict verdict, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    pair->comparison->verdict = verdict;
    pair->comparison->reason = tl_name_printable(reason);
    return true;
}

static double dimension_of(const tl_contest *contest, const char *key)
{
    return g_ascii_strtod(tl_json_text_or_empty(contest->dimensions, key), NULL);
}

/* How many threads could run at once. */
static double parallelism_of(const tl_contest *contest)
{
    return fmin(dimension_of(contest, "cores"), dimension_of(contest, "threads"));
}

/* Results name a file by the last part of its path, unless that is ambiguous. */
static const char *hash_of_input(const tl_results *results, const char *kind, const char *name)
{
    const json_t *inputs = json_object_get(results->experiment, "inputs");
    const char *hash = "";
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        const json_t *input = json_array_get(inputs, i);
        if (strcmp(tl_json_text_or_empty(input, "kind"), kind) != 0) {
            continue;
        }
        g_autofree char *path = tl_name_printable(tl_json_text_or_empty(input, "name"));
        g_autofree char *last_part = g_path_get_basename(path);
        if (strcmp(path, name) == 0) {
            return tl_json_text_or_empty(input, "sha256");
        }
        if (strcmp(last_part, name) == 0) {
            hash = tl_json_text_or_empty(input, "sha256");
        }
    }
    return hash;
}

/* A changed strategy is what a comparison is for, but any other change makes it another question.
 */
static bool rule_out(const pairing *pair, const tl_results *before, const tl_results *after)
{
    bool is_measured = pair->old_contest->mode == TL_MODE_MEASURED;
    double needed = parallelism_of(pair->old_contest);
    double cores = pair->new_contest != NULL
                       ? dimension_of(pair->new_contest, "cores")
                       : tl_json_number(json_array_get(after->hosts, 0), "cores");
    if (is_measured && cores < needed) {
        return decide(pair, TL_VERDICT_NOT_COMPARABLE, "too few cores: it needs %.0f, and had %.0f",
                      needed, cores);
    }
    if (pair->new_entry == NULL) {
        return decide(pair, TL_VERDICT_NOT_COMPARABLE, "the new results lack it");
    }
    if (is_measured && parallelism_of(pair->new_contest) > needed) {
        return decide(pair, TL_VERDICT_NOT_COMPARABLE,
                      "its threads shared %.0f cores, and now have %.0f", needed, cores);
    }
    double old_model = tl_json_number(json_array_get(before->builds, 0), "model_version");
    double new_model = tl_json_number(json_array_get(after->builds, 0), "model_version");
    if (!is_measured && islessgreater(old_model, new_model)) {
        return decide(pair, TL_VERDICT_NOT_COMPARABLE,
                      "the simulator's model was version %.0f, and is now %.0f", old_model,
                      new_model);
    }
    static const char *const inputs[] = {"workload", "machine"};
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
        const char *name = tl_json_text_or_empty(pair->old_contest->dimensions, inputs[i]);
        if (strcmp(hash_of_input(before, inputs[i], name), hash_of_input(after, inputs[i], name)) !=
            0) {
            return decide(pair, TL_VERDICT_NOT_COMPARABLE, "the %s file has other contents",
                          inputs[i]);
        }
    }
    return false;
}

static bool is_new_failure(const pairing *pair, const tl_run *run)
{
    const tl_run *old_run = tl_entry_find_run(pair->old_entry, run->seed);
    if (pair->old_contest->mode == TL_MODE_SIMULATED && old_run != NULL) {
        return old_run->message == NULL;
    }
    /* Which measured repeat meets a fault is chance, so only the entry as a whole can get worse. */
    return pair->old_entry->failed == 0 ||
           (pair->old_entry->rank > 0 && pair->new_entry->rank == 0);
}

static bool rule_on_failures(const pairing *pair)
{
    const tl_entry *entry = pair->new_entry;
    for (guint i = 0; i < entry->runs->len; i++) {
        const tl_run *run = tl_run_at(entry, i);
        if (run->message != NULL && is_new_failure(pair, run)) {
            return decide(pair, TL_VERDICT_FAILED,
                          "seed %" G_GINT64_FORMAT " now gives no result: %s", run->seed,
                          run->message);
        }
    }
    if (pair->old_entry->rank == 0) {
        return decide(pair, TL_VERDICT_NOT_COMPARABLE, "every old run failed");
    }
    return false;
}

static char *show(const json_t *value)
{
    char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    char *shown = tl_name_shortened(dumped == NULL ? "nothing" : dumped, 40);
    free(dumped);
    return shown;
}

/* Describes the first value of `before` that is not in `after`, or returns NULL. A key that only
 * `after` has is no difference: a later tasklab may report more. */
static char *first_difference(json_t *before, json_t *after, const char *path)
{
    if (json_equal(before, after)) {
        return NULL;
    }
    char *difference = NULL;
    if (json_is_object(before) && json_is_object(after)) {
        const char *key = NULL;
        json_t *value = NULL;
        json_object_foreach(before, key, value)
        {
            g_autofree char *inner = g_strconcat(path, path[0] != '\0' ? "." : "", key, NULL);
            difference = first_difference(value, json_object_get(after, key), inner);
            if (difference != NULL) {
                break;
            }
        }
    } else if (json_is_array(before) && json_is_array(after) &&
               json_array_size(before) == json_array_size(after)) {
        for (size_t i = 0; i < json_array_size(before) && difference == NULL; i++) {
            g_autofree char *inner = g_strdup_printf("%s[%zu]", path, i);
            difference =
                first_difference(json_array_get(before, i), json_array_get(after, i), inner);
        }
    } else {
        g_autofree char *was = show(before);
        g_autofree char *is = show(after);
        difference = g_strdup_printf("%s was %s, and is now %s", path, was, is);
    }
    return difference;
}

static void judge_simulated(const pairing *pair)
{
    guint compared = 0;
    guint expected = pair->old_entry->runs->len - pair->old_entry->failed;
    for (guint i = 0; i < pair->old_entry->runs->len; i++) {
        const tl_run *old_run = tl_run_at(pair->old_entry, i);
        const tl_run *new_run = tl_entry_find_run(pair->new_entry, old_run->seed);
        if (new_run == NULL || old_run->message != NULL) {
            continue;
        }
        json_auto_t *old_line = tl_run_parse(old_run);
        json_auto_t *new_line = tl_run_parse(new_run);
        /* Only some runs are asked for a timeline, and the digest covers it. */
        json_object_del(json_object_get(old_line, "result"), "timeline");
        g_autofree char *difference = first_difference(json_object_get(old_line, "result"),
                                                       json_object_get(new_line, "result"), "");
        if (difference != NULL) {
            decide(pair, TL_VERDICT_FAILED, "with seed %" G_GINT64_FORMAT ", %s", old_run->seed,
                   difference);
            return;
        }
        compared++;
    }
    if (compared == 0) {
        decide(pair, TL_VERDICT_NOT_COMPARABLE, "the runs have no seed in common");
    } else if (compared < expected) {
        decide(pair, TL_VERDICT_INCONCLUSIVE, "identical in %u of %u runs; the rest are missing",
               compared, expected);
    } else {
        decide(pair, TL_VERDICT_HELD, "identical in %u run%s", compared, compared == 1 ? "" : "s");
    }
}

/* The first strategy that the experiment names, of those with a result in both folders. */
static const tl_entry *baseline_of(const tl_contest *old_contest, const tl_contest *new_contest)
{
    const tl_entry *baseline = NULL;
    for (guint i = 0; i < old_contest->entries->len && new_contest != NULL; i++) {
        const tl_entry *entry = tl_entry_at(old_contest, i);
        const tl_entry *other = g_hash_table_lookup(new_contest->entry_by_label, entry->label);
        if (entry->rank > 0 && other != NULL && other->rank > 0 &&
            (baseline == NULL || entry->first_run < baseline->first_run)) {
            baseline = entry;
        }
    }
    return baseline;
}

/* Machines differ in speed, but a strategy's ratio to another should carry over. */
static void judge_measured(const pairing *pair, const tl_entry *baseline, double tolerance)
{
    if (baseline == NULL || baseline == pair->old_entry) {
        decide(pair, TL_VERDICT_NOT_COMPARABLE, "there is no other strategy to take a ratio to");
        return;
    }
    tl_metric metric = pair->old_contest->ranked_by;
    const tl_entry *new_baseline =
        g_hash_table_lookup(pair->new_contest->entry_by_label, baseline->label);
    g_autoptr(GArray) old_ratios = tl_entry_ratios(pair->old_entry, baseline, metric);
    g_autoptr(GArray) new_ratios = tl_entry_ratios(pair->new_entry, new_baseline, metric);
    tl_comparison *comparison = pair->comparison;
    comparison->before = tl_estimate_geometric_mean((void *)old_ratios->data, old_ratios->len);
    comparison->after = tl_estimate_geometric_mean((void *)new_ratios->data, new_ratios->len);
    comparison->change = tl_estimate_ratio((void *)new_ratios->data, new_ratios->len,
                                           (void *)old_ratios->data, old_ratios->len);

    /* Runs that are copies of each other are not independent samples, and cannot disagree. */
    bool is_copy =
        old_ratios->len == new_ratios->len && old_ratios->len > 0 &&
        memcmp(old_ratios->data, new_ratios->data, old_ratios->len * sizeof(double)) == 0;
    tl_estimate change = comparison->change;
    double limit = 1 + tolerance;
    tl_verdict verdict = TL_VERDICT_INCONCLUSIVE;
    const char *remark =
        tl_estimate_has_interval(change) ? "; too noisy to tell" : "; too few repeats to tell";
    if (is_copy || (change.low >= 1 / limit && change.high <= limit)) {
        verdict = TL_VERDICT_HELD;
        remark = "";
    } else if (change.high < 1 / limit || change.low > limit) {
        verdict = TL_VERDICT_FAILED;
        remark = "";
    }
    g_autofree char *was = tl_words_ratio_interval(comparison->before);
    g_autofree char *is = tl_words_ratio_interval(comparison->after);
    decide(pair, verdict, "%s over that of %s was %s, and is now %s%s",
           tl_metric_describe(metric)->noun, baseline->label, was, is, remark);
}

static void free_comparison(void *data)
{
    tl_comparison *comparison = data;
    g_free(comparison->contest);
    g_free(comparison->label);
    g_free(comparison->reason);
    g_free(comparison);
}

static void judge_contest(tl_judgement *judgement, const tl_results *before,
                          const tl_results *after, const tl_contest *old_contest,
                          const tl_contest *new_contest)
{
    const tl_entry *baseline = baseline_of(old_contest, new_contest);
    g_autoptr(GPtrArray) entries = tl_contest_entries_by_style(old_contest);
    for (guint i = 0; i < entries->len; i++) {
        const tl_entry *entry = entries->pdata[i];
        tl_comparison *comparison = g_new(tl_comparison, 1);
        *comparison = (tl_comparison){
            .mode = old_contest->mode,
            .contest = tl_contest_full_name(old_contest),
            .label = g_strdup(entry->label),
            .before = tl_estimate_of(NAN),
            .after = tl_estimate_of(NAN),
            .change = tl_estimate_of(NAN),
        };
        pairing pair = {old_contest, new_contest, entry, NULL, comparison};
        if (new_contest != NULL) {
            pair.new_entry = g_hash_table_lookup(new_contest->entry_by_label, entry->label);
        }
        if (!rule_out(&pair, before, after) && pair.new_entry != NULL && !rule_on_failures(&pair)) {
            if (old_contest->mode == TL_MODE_SIMULATED) {
                judge_simulated(&pair);
            } else if (entry != baseline || entries->len == 1) {
                judge_measured(&pair, baseline, judgement->tolerance);
            }
        }
        /* The baseline is judged through the others. */
        if (comparison->reason == NULL) {
            free_comparison(comparison);
        } else {
            g_ptr_array_add(judgement->comparisons, comparison);
        }
    }
}

static void note_missing_runs(tl_judgement *judgement, const tl_results *results, const char *age)
{
    size_t missing = tl_results_missing_runs(results);
    if (missing > 0) {
        tl_judgement_add_caveat(
            judgement,
            "The %s folder is unfinished: %zu of its %zu runs are missing, and are not judged.",
            age, missing, results->run_count + missing);
    }
}

tl_judgement *tl_judge(const tl_results *before, const tl_results *after, double tolerance)
{
    tl_judgement *judgement = g_new(tl_judgement, 1);
    judgement->tolerance = tolerance;
    judgement->comparisons = g_ptr_array_new_with_free_func(free_comparison);
    judgement->caveats = g_ptr_array_new_with_free_func(g_free);
    judgement->is_new_unfinished = tl_results_missing_runs(after) > 0;
    note_missing_runs(judgement, before, "old");
    note_missing_runs(judgement, after, "new");
    g_autoptr(GHashTable) index = tl_contests_index(after);
    for (guint i = 0; i < before->contests->len; i++) {
        const tl_contest *contest = before->contests->pdata[i];
        judge_contest(judgement, before, after, contest, tl_contest_counterpart(index, contest));
    }
    return judgement;
}

void tl_judgement_free(tl_judgement *judgement)
{
    if (judgement != NULL) {
        g_ptr_array_unref(judgement->comparisons);
        g_ptr_array_unref(judgement->caveats);
        g_free(judgement);
    }
}
