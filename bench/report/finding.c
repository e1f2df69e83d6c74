/* Says in words what the results show, and no more than they show. */
#include "bench/report/dimensions.h"
#include "bench/report/names.h"
#include "bench/report/parts.h"
#include "bench/report/ranking.h"
#include "bench/report/summary.h"

#include <math.h>
#include <string.h>

/* The most names in a list, and the most outcomes that get a sentence. */
enum {
    NAME_LIMIT = 4,
    OUTCOME_LIMIT = 5
};

#define SAY(sentences, ...) g_ptr_array_add(sentences, g_strdup_printf(__VA_ARGS__))

/* Contests that ended alike: with the same leaders, on the same metric. */
typedef struct outcome {
    GPtrArray *contests;
    const tl_contest *widest; /* The one whose last entry is furthest behind. */
} outcome;

static void free_outcome(void *data)
{
    g_ptr_array_unref(((outcome *)data)->contests);
    g_free(data);
}

static const char *superlative(tl_metric metric)
{
    return tl_metric_describe(metric)->higher_is_better ? "highest" : "lowest";
}

/* "With 4 or 16 cores, ", or nothing where there is only one contest. */
static char *opening(const tl_part *part, const GPtrArray *contests)
{
    if (part->contests->len == 1) {
        return g_strdup("");
    }
    if (contests->len == part->contests->len) {
        return g_strdup_printf(contests->len == 2 ? "In both cases, " : "In all %u cases, ",
                               contests->len);
    }
    g_autofree char *name = tl_contests_name(contests);
    if (name == NULL) {
        return g_strdup_printf("In %u of the %u cases, ", contests->len, part->contests->len);
    }
    return g_strdup_printf("With %s, ", name);
}

static void append_unplaced(GString *sentence, const tl_contest *contest)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (guint i = 0; i < contest->entries->len; i++) {
        if (tl_entry_at(contest, i)->standing == TL_UNPLACED) {
            g_ptr_array_add(labels, (void *)tl_entry_at(contest, i)->label);
        }
    }
    g_autofree char *names = tl_names_join(labels, "and", NAME_LIMIT);
    g_string_append_printf(sentence, " The runs of %s were too noisy to place", names);
    g_string_append_printf(sentence, ", with %s %s.",
                           labels->len > 1 ? "means as poor as" : "a mean of",
                           tl_words_mean(tl_contest_last(contest), contest->ranked_by).text);
}

static void append_gap(GString *sentence, const outcome *group)
{
    const tl_contest *contest = group->widest;
    const tl_entry *last = tl_contest_last_placed(contest);
    g_autofree char *name = tl_contest_name(contest, NULL);
    if (group->contests->len > 1) {
        g_string_append_printf(sentence, " The gap was widest with %s: ", name);
    } else if (last == tl_contest_last(contest)) {
        g_string_append(sentence, " At the other end, ");
    } else {
        g_string_append(sentence, " Further down, ");
    }
    if (last->standing == TL_OVERLOADED) {
        g_string_append_printf(sentence, "%s could not keep up with the arrivals.", last->label);
        return;
    }
    g_autofree char *ratio = tl_words_ratio(last->ratio.value);
    g_string_append_printf(sentence, "under %s it was %s, at %s against %s.", last->label, ratio,
                           tl_words_mean(last, contest->ranked_by).text,
                           tl_words_mean(tl_entry_at(contest, 0), contest->ranked_by).text);
}

static char *tell_outcome(const tl_part *part, const outcome *group)
{
    const tl_contest *contest = group->widest;
    const tl_entry *last = tl_contest_last_placed(contest);
    const char *noun = tl_metric_describe(contest->ranked_by)->noun;
    g_autoptr(GPtrArray) leaders = tl_contest_leaders(contest);
    g_autofree char *names = tl_names_join(leaders, "and", NAME_LIMIT);
    g_autofree char *start = opening(part, group->contests);
    const char *there = start[0] == '\0' ? "There" : "there";
    GString *sentence = g_string_new(start);

    if (last == NULL) {
        g_string_append_printf(sentence, "%s was no result: every run failed.", there);
    } else if (last == tl_entry_at(contest, 0)) {
        g_string_append_printf(sentence, "%s was the only strategy with a result.", names);
    } else if (leaders->len == contest->entries->len && leaders->len > 2) {
        g_string_append_printf(sentence,
                               "%s was no clear difference in %s among the %u strategies.", there,
                               noun, leaders->len);
    } else if (tl_contest_gap(contest) == 0) {
        g_string_append_printf(sentence, "%s was no clear difference in %s between %s.", there,
                               noun, names);
    } else {
        g_string_append_printf(sentence, "%s %s the %s %s%s.", names,
                               leaders->len > 1 ? "shared" : "had", superlative(contest->ranked_by),
                               noun,
                               !tl_estimate_has_interval(last->ratio) ? ", in a single run" : "");
        append_gap(sentence, group);
        if (last != tl_contest_last(contest)) {
            append_unplaced(sentence, contest);
        }
    }
    return g_string_free(sentence, FALSE);
}

static int widest_first(const void *first, const void *second)
{
    double left = tl_contest_gap((*(outcome *const *)first)->widest);
    double right = tl_contest_gap((*(outcome *const *)second)->widest);
    return (left < right) - (left > right);
}

static GPtrArray *group_by_outcome(const tl_part *part)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func(free_outcome);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < part->contests->len; i++) {
        tl_contest *contest = tl_contest_at(part, i);
        g_autoptr(GPtrArray) leaders = tl_contest_leaders(contest);
        g_autofree char *names = tl_names_join(leaders, "and", G_MAXUINT);
        g_autofree char *key =
            g_strdup_printf("%d %d %s", contest->ranked_by, tl_contest_gap(contest) > 0, names);
        outcome *group = g_hash_table_lookup(by_key, key);
        if (group == NULL) {
            group = g_new(outcome, 1);
            *group = (outcome){g_ptr_array_new(), contest};
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_key, g_steal_pointer(&key), group);
        }
        g_ptr_array_add(group->contests, contest);
        if (tl_contest_gap(contest) > tl_contest_gap(group->widest)) {
            group->widest = contest;
        }
    }
    g_ptr_array_sort(groups, widest_first);
    return groups;
}

/* Names the strategies that were most often at the top. */
static void tell_overall(const tl_part *part, GPtrArray *sentences)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) top = g_ptr_array_new();
    guint most = 0;
    bool has_one_metric = true;
    for (guint i = 0; i < part->contests->len; i++) {
        has_one_metric &= tl_contest_at(part, i)->ranked_by == tl_contest_at(part, 0)->ranked_by;
        g_autoptr(GPtrArray) leaders = tl_contest_leaders(tl_contest_at(part, i));
        for (guint j = 0; j < leaders->len; j++) {
            guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, leaders->pdata[j])) + 1;
            g_hash_table_insert(counts, leaders->pdata[j], GUINT_TO_POINTER(count));
            if (count > most) {
                most = count;
                g_ptr_array_set_size(top, 0);
            }
            if (count == most) {
                g_ptr_array_add(top, leaders->pdata[j]);
            }
        }
    }
    g_autofree char *names = tl_names_join(top, "and", NAME_LIMIT);
    const char *verb = top->len > 1 ? "were each" : "was";
    const char *measure = has_one_metric
                              ? tl_metric_describe(tl_contest_at(part, 0)->ranked_by)->noun
                              : "throughput or latency";
    if (most == part->contests->len) {
        SAY(sentences, "On %s, %s %s the best, or level with the best, in every case.", measure,
            names, verb);
    } else {
        SAY(sentences,
            "On %s, %s %s the best, or level with the best, in %u of the %u cases. No strategy was "
            "in all of them.",
            measure, names, verb, most, part->contests->len);
    }
}

static void tell_lone_result(const tl_contest *contest, GPtrArray *sentences)
{
    const tl_entry *entry = tl_entry_at(contest, 0);
    SAY(sentences, "%s took %s, at a throughput of %s and with a p99 response time of %s.",
        entry->label, tl_words_mean(entry, TL_MAKESPAN).text,
        tl_words_mean(entry, TL_THROUGHPUT).text, tl_words_mean(entry, TL_RESPONSE_P99).text);
}

/* With one strategy, it is the cases that are compared. */
static void tell_range(const tl_part *part, tl_metric metric, GPtrArray *sentences)
{
    const tl_contest *least = NULL;
    const tl_contest *most = NULL;
    for (guint i = 0; i < part->contests->len; i++) {
        const tl_contest *contest = tl_contest_at(part, i);
        double value = tl_entry_at(contest, 0)->means[metric].value;
        if (isnan(value) || (metric != TL_THROUGHPUT && contest->ranked_by != metric)) {
            continue;
        }
        /* Of cases that do as well, the first is usually the one with the fewest cores or threads.
         */
        double margin = 1 + TL_NEGLIGIBLE_SHARE;
        if (least == NULL || value * margin < tl_entry_at(least, 0)->means[metric].value) {
            least = contest;
        }
        if (most == NULL || value > margin * tl_entry_at(most, 0)->means[metric].value) {
            most = contest;
        }
    }
    if (least == NULL) {
        return;
    }
    const tl_entry *low = tl_entry_at(least, 0);
    const tl_entry *high = tl_entry_at(most, 0);
    const char *noun = tl_metric_describe(metric)->noun;
    g_autofree char *low_name = tl_contest_name(least, NULL);
    g_autofree char *high_name = tl_contest_name(most, NULL);
    if (least == most) {
        SAY(sentences, "Under %s, the %s was %s.", low->label, noun,
            tl_words_mean(low, metric).text);
    } else {
        SAY(sentences, "Under %s, the %s ranged from %s with %s to %s with %s.", low->label, noun,
            tl_words_mean(low, metric).text, low_name, tl_words_mean(high, metric).text, high_name);
    }
}

/* A strategy that is fast when it does not crash must not pass for a winner. */
static void tell_failures(const tl_part *part, GPtrArray *sentences)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (guint i = 0; i < part->contests->len; i++) {
        const tl_contest *contest = tl_contest_at(part, i);
        for (guint j = 0; j < contest->entries->len && contest->entries->len > 1; j++) {
            const tl_entry *entry = tl_entry_at(contest, j);
            if (entry->failed > 0 && g_hash_table_add(seen, (void *)entry->label)) {
                g_ptr_array_add(labels, (void *)entry->label);
            }
        }
    }
    if (labels->len > 0) {
        g_autofree char *names = tl_names_join(labels, "and", NAME_LIMIT);
        char *first = sentences->pdata[0];
        sentences->pdata[0] = g_strdup_printf("%s Runs failed under %s.", first, names);
        g_free(first);
    }
}

static void tell_outcomes(const tl_part *part, const GPtrArray *groups, GPtrArray *sentences)
{
    if (groups->len > 1) {
        tell_overall(part, sentences);
    }
    guint untold = 0;
    for (guint i = 0; i < groups->len; i++) {
        const outcome *group = groups->pdata[i];
        if (i < OUTCOME_LIMIT) {
            g_ptr_array_add(sentences, tell_outcome(part, group));
        } else {
            untold += group->contests->len;
        }
    }
    if (untold > 0) {
        SAY(sentences, "The tables have the other %u case%s.", untold, untold > 1 ? "s" : "");
    }
}

GPtrArray *tl_part_findings(const tl_part *part)
{
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    if (!tl_part_has_rivals(part)) {
        if (part->contests->len > 1) {
            tell_range(part, TL_THROUGHPUT, sentences);
            tell_range(part, TL_RESPONSE_P99, sentences);
        } else if (tl_contest_last(tl_contest_at(part, 0)) != NULL) {
            tell_lone_result(tl_contest_at(part, 0), sentences);
        }
        if (sentences->len > 0) {
            return sentences;
        }
    }
    g_autoptr(GPtrArray) groups = group_by_outcome(part);
    double gap = tl_contest_gap(((const outcome *)groups->pdata[0])->widest);
    if (groups->len > 1 && gap == 0) {
        SAY(sentences, "No strategy was clearly ahead in any of the %u cases.",
            part->contests->len);
    } else {
        tell_outcomes(part, groups, sentences);
    }
    tell_failures(part, sentences);
    tl_part_add_asides(part, gap, sentences);
    return sentences;
}
