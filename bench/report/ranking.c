/* Ranks the entries of each contest, and decides which gaps are real. */
#include "bench/report/ranking.h"
#include "bench/report/parts.h"

#include <math.h>
#include <string.h>

/* Stands in for zero, which has no logarithm. */
#define TINY 1e-9

/* A metric that is not always shown earns a column when the entries are this far apart on it. */
#define NOTABLE_CPU_RATIO 1.1
#define NOTABLE_WAIT_RATIO 2.0

/* More classes than this in a task graph are kinds of task, not levels of service. */
#define GRAPH_CLASS_LIMIT 4

static void take_means(tl_entry *entry)
{
    g_autofree double *samples = g_new(double, entry->runs->len);
    for (size_t metric = 0; metric < TL_METRIC_COUNT; metric++) {
        size_t count = 0;
        for (guint i = 0; i < entry->runs->len; i++) {
            samples[count] = tl_run_at(entry, i)->metrics[metric];
            count += isnan(samples[count]) ? 0 : 1;
        }
        entry->means[metric] = tl_estimate_mean(samples, count);
    }
}

static double ratio_of(double value, double other)
{
    return fmax(value, TINY) / fmax(other, TINY);
}

static double difference_of(double value, double other)
{
    return value - other;
}

static GArray *combine_pairs(const tl_entry *entry, const tl_entry *other, tl_metric metric,
                             double (*combine)(double, double))
{
    GArray *combined = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < entry->runs->len; i++) {
        const tl_run *run = tl_run_at(entry, i);
        const tl_run *partner = tl_entry_find_run(other, run->seed);
        if (partner != NULL && !isnan(run->metrics[metric]) && !isnan(partner->metrics[metric])) {
            double value = combine(run->metrics[metric], partner->metrics[metric]);
            g_array_append_val(combined, value);
        }
    }
    return combined;
}

GArray *tl_entry_ratios(const tl_entry *entry, const tl_entry *other, tl_metric metric)
{
    return combine_pairs(entry, other, metric, ratio_of);
}

/* The best is only known after the runs, so any pair of entries could have been the one compared.
 */
static double widening(const tl_contest *contest, size_t samples)
{
    size_t entries = contest->entries->len;
    return tl_interval_widening(samples, entries * (entries - 1) / 2);
}

static tl_estimate paired_ratio(const tl_contest *contest, const tl_entry *entry,
                                const tl_entry *other, tl_metric metric)
{
    g_autoptr(GArray) ratios = tl_entry_ratios(entry, other, metric);
    if (ratios->len == 0) {
        return tl_estimate_of(ratio_of(entry->means[metric].value, other->means[metric].value));
    }
    tl_estimate ratio = tl_estimate_geometric_mean((void *)ratios->data, ratios->len);
    if (tl_estimate_has_interval(ratio)) {
        double factor = pow(ratio.high / ratio.value, widening(contest, ratios->len));
        ratio = (tl_estimate){ratio.value, ratio.value / factor, ratio.value * factor};
    }
    return ratio;
}

static tl_standing standing_by_ratio(tl_estimate ratio, tl_metric metric)
{
    bool is_small = fabs(ratio.value - 1) < TL_NEGLIGIBLE_SHARE;
    if (!tl_estimate_has_interval(ratio)) {
        return is_small ? TL_NEGLIGIBLE : TL_UNREPEATED;
    }
    if (tl_metric_describe(metric)->higher_is_better ? ratio.high < 1 : ratio.low > 1) {
        return is_small ? TL_NEGLIGIBLE : TL_BEHIND;
    }
    return TL_UNCLEAR;
}

bool tl_entry_is_behind(const tl_contest *contest, const tl_entry *entry, const tl_entry *other,
                        tl_metric metric)
{
    if (entry->means[metric].value > 0 && other->means[metric].value > 0 &&
        metric != TL_MISSED_SHARE) {
        return standing_by_ratio(paired_ratio(contest, entry, other, metric), metric) == TL_BEHIND;
    }
    /* Ratios mean nothing for a quantity that is often zero. */
    g_autoptr(GArray) differences = combine_pairs(entry, other, metric, difference_of);
    tl_estimate gap = tl_estimate_mean((void *)differences->data, differences->len);
    double margin = (gap.high - gap.value) * widening(contest, differences->len);
    double loss = tl_metric_describe(metric)->higher_is_better ? -gap.value : gap.value;
    return loss > margin && loss > TL_NEGLIGIBLE_SHARE * other->means[metric].value;
}

static bool has_same_schedules(const tl_entry *entry, const tl_entry *other)
{
    for (guint i = 0; i < entry->runs->len; i++) {
        const tl_run *run = tl_run_at(entry, i);
        const tl_run *partner = tl_entry_find_run(other, run->seed);
        if (partner == NULL || run->schedule_digest[0] == '\0' ||
            strcmp(run->schedule_digest, partner->schedule_digest) != 0) {
            return false;
        }
    }
    return true;
}

/* Until it saturates, an open loop's throughput is just its arrival rate; after that, its latency
 * is just the length of the run. */
static tl_metric ranking_metric(const tl_contest *contest)
{
    for (guint i = 0; i < contest->entries->len && contest->open_loop; i++) {
        const tl_entry *entry = tl_entry_at(contest, i);
        if (!isnan(entry->means[TL_RESPONSE_P99].value) && !tl_entry_is_saturated(entry)) {
            return TL_RESPONSE_P99;
        }
    }
    return TL_THROUGHPUT;
}

static int tier_of(const tl_contest *contest, const tl_entry *entry)
{
    if (isnan(entry->means[contest->ranked_by].value)) {
        return 2;
    }
    return contest->ranked_by != TL_THROUGHPUT && tl_entry_is_saturated(entry);
}

static int best_first(const void *first, const void *second, void *data)
{
    const tl_contest *contest = data;
    const tl_entry *left = *(tl_entry *const *)first;
    const tl_entry *right = *(tl_entry *const *)second;
    if (tier_of(contest, left) != tier_of(contest, right)) {
        return tier_of(contest, left) - tier_of(contest, right);
    }
    double gap = left->means[contest->ranked_by].value - right->means[contest->ranked_by].value;
    if (gap < 0 || gap > 0) {
        return (gap > 0) == tl_metric_describe(contest->ranked_by)->higher_is_better ? -1 : 1;
    }
    return (left->first_run > right->first_run) - (left->first_run < right->first_run);
}

static void place_entry(const tl_contest *contest, guint index)
{
    tl_entry *entry = tl_entry_at(contest, index);
    const tl_entry *best = tl_entry_at(contest, 0);
    if (tier_of(contest, entry) == 2) {
        entry->standing = TL_NO_RESULT;
        entry->ratio = tl_estimate_of(NAN);
        return;
    }
    entry->ratio = paired_ratio(contest, entry, best, contest->ranked_by);
    if (index == 0) {
        entry->standing = TL_BEST;
    } else if (tier_of(contest, entry) == 1 && best->saturated == 0) {
        entry->standing = TL_OVERLOADED;
    } else if (has_same_schedules(entry, best)) {
        entry->standing = TL_IDENTICAL;
    } else {
        entry->standing = standing_by_ratio(entry->ratio, contest->ranked_by);
    }

    /* Noise must not lift an entry over one with a better mean. */
    if (index > 0 && tl_standing_is_level(entry->standing) &&
        tl_entry_at(contest, index - 1)->rank > 1) {
        entry->standing = TL_UNPLACED;
    }

    /* Neighbours that cannot be told apart share a rank, below the top as well. */
    entry->rank = 1;
    if (!tl_standing_is_level(entry->standing)) {
        const tl_entry *above = tl_entry_at(contest, index - 1);
        const tl_entry *head = tl_entry_at(contest, above->rank - 1);
        tl_estimate ratio = paired_ratio(contest, entry, head, contest->ranked_by);
        bool is_tied = above->rank > 1 && tier_of(contest, entry) == tier_of(contest, head) &&
                       tl_standing_is_level(standing_by_ratio(ratio, contest->ranked_by));
        entry->rank = is_tied ? above->rank : index + 1;
    }
}

static void rank_contest(tl_contest *contest)
{
    for (guint i = 0; i < contest->entries->len; i++) {
        take_means(tl_entry_at(contest, i));
    }
    contest->ranked_by = ranking_metric(contest);
    g_ptr_array_sort_with_data(contest->entries, best_first, contest);
    for (guint i = 0; i < contest->entries->len; i++) {
        place_entry(contest, i);
    }
}

void tl_contest_widen(const tl_contest *contest, tl_metric metric, double *least, double *most)
{
    for (guint i = 0; i < contest->entries->len; i++) {
        *least = fmin(*least, tl_entry_at(contest, i)->means[metric].value);
        *most = fmax(*most, tl_entry_at(contest, i)->means[metric].value);
    }
}

static double spread_of(const tl_contest *contest, tl_metric metric)
{
    double least = NAN;
    double most = NAN;
    tl_contest_widen(contest, metric, &least, &most);
    return ratio_of(most, least);
}

static void note_what_matters(tl_part *part, const tl_contest *contest)
{
    part->matters[TL_CPU] |= spread_of(contest, TL_CPU) >= NOTABLE_CPU_RATIO;
    part->matters[TL_LONGEST_WAIT] |=
        spread_of(contest, TL_LONGEST_WAIT) >= NOTABLE_WAIT_RATIO && contest->open_loop;
    part->matters[TL_MEAN_THREADS] |= contest->resized;
    part->matters[TL_CPU] |= part->matters[TL_MEAN_THREADS];
}

void tl_part_rank(tl_part *part)
{
    for (guint i = 0; i < part->contests->len; i++) {
        rank_contest(tl_contest_at(part, i));
        note_what_matters(part, tl_contest_at(part, i));
    }
}

const tl_entry *tl_contest_last(const tl_contest *contest)
{
    const tl_entry *last = NULL;
    for (guint i = 0; i < contest->entries->len; i++) {
        if (tl_entry_at(contest, i)->rank > 0) {
            last = tl_entry_at(contest, i);
        }
    }
    return last;
}

const tl_entry *tl_contest_last_placed(const tl_contest *contest)
{
    const tl_entry *last = NULL;
    for (guint i = 0; i < contest->entries->len; i++) {
        const tl_entry *entry = tl_entry_at(contest, i);
        if (entry->rank > 0 && entry->standing != TL_UNPLACED) {
            last = entry;
        }
    }
    return last;
}

double tl_contest_gap(const tl_contest *contest)
{
    const tl_entry *last = tl_contest_last_placed(contest);
    return last == NULL || last->rank == 1 ? 0 : fmax(fabs(log(last->ratio.value)), TINY);
}

bool tl_contest_shows(const tl_contest *contest, tl_metric metric)
{
    if (isnan(tl_entry_at(contest, 0)->means[metric].value)) {
        return metric == contest->ranked_by;
    }
    bool by_class = contest->classes->len > 0 &&
                    (contest->open_loop || contest->classes->len <= GRAPH_CLASS_LIMIT);
    if (tl_metric_is_of_class(metric)) {
        return by_class && metric - TL_CLASS_WAIT_P99 < contest->classes->len;
    }
    switch (metric) {
    case TL_THROUGHPUT:
    case TL_MISSED_SHARE:
        return true;
    case TL_MAKESPAN:
        return !contest->open_loop;
    case TL_RESPONSE_P50:
        return contest->open_loop && !by_class;
    case TL_RESPONSE_P99:
        return contest->open_loop;
    case TL_WAIT_P99:
        return !contest->open_loop && !by_class;
    case TL_LONGEST_WAIT:
        return by_class || contest->part->matters[metric];
    default:
        return contest->part->matters[metric];
    }
}

GPtrArray *tl_contest_leaders(const tl_contest *contest)
{
    GPtrArray *leaders = g_ptr_array_new();
    for (guint i = 0; i < contest->entries->len; i++) {
        if (tl_standing_is_level(tl_entry_at(contest, i)->standing)) {
            g_ptr_array_add(leaders, tl_entry_at(contest, i));
        }
    }
    tl_entries_sort_by_style(leaders);
    for (guint i = 0; i < leaders->len; i++) {
        leaders->pdata[i] = (void *)((const tl_entry *)leaders->pdata[i])->label;
    }
    return leaders;
}
