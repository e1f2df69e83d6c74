/* Finds large gaps in the metrics that do not decide the ranking. */
#include "bench/report/dimensions.h"
#include "bench/report/ranking.h"
#include "bench/report/summary.h"

#include <math.h>

/* The most sentences, and the smallest gap that is worth one. */
#define ASIDE_LIMIT 3
#define ASIDE_RATIO 1.25

typedef struct aside {
    const tl_contest *contest;
    const tl_entry *least;
    const tl_entry *most;
    tl_metric metric;
    double ratio;
} aside;

static aside find_aside(const tl_contest *contest, tl_metric metric)
{
    aside found = {contest, tl_entry_at(contest, 0), tl_entry_at(contest, 0), metric, 0};
    if (metric == contest->ranked_by || !tl_contest_shows(contest, metric)) {
        return found;
    }
    for (guint i = 1; i < contest->entries->len; i++) {
        const tl_entry *entry = tl_entry_at(contest, i);
        if (entry->standing < TL_OVERLOADED) {
            double value = entry->means[metric].value;
            found.least = value < found.least->means[metric].value ? entry : found.least;
            found.most = value > found.most->means[metric].value ? entry : found.most;
        }
    }
    double ratio = found.most->means[metric].value / found.least->means[metric].value;
    if (ratio >= ASIDE_RATIO && tl_entry_is_behind(contest, found.most, found.least, metric)) {
        found.ratio = ratio;
    }
    return found;
}

void tl_part_add_asides(const tl_part *part, double gap, GPtrArray *sentences)
{
    static const tl_metric metrics[] = {TL_MISSED_SHARE, TL_CLASS_WAIT_P99, TL_LONGEST_WAIT,
                                        TL_CPU,          TL_MEAN_THREADS,   TL_RESPONSE_P50};
    guint limit = sentences->len + ASIDE_LIMIT;
    for (size_t i = 0; i < G_N_ELEMENTS(metrics) && sentences->len < limit; i++) {
        guint variants = tl_metric_is_of_class(metrics[i]) ? TL_CLASS_LIMIT : 1;
        aside widest = {0};
        for (guint j = 0; j < part->contests->len * variants; j++) {
            aside found = find_aside(tl_contest_at(part, j / variants), metrics[i] + j % variants);
            widest = found.ratio > widest.ratio ? found : widest;
        }
        if (widest.contest != NULL) {
            g_autofree char *noun = tl_words_metric(widest.contest, widest.metric);
            g_autofree char *name = tl_contest_name(widest.contest, NULL);
            g_ptr_array_add(
                sentences,
                g_strdup_printf("The %s ranged from %s under %s to %s under %s%s%s.", noun,
                                tl_words_mean(widest.least, widest.metric).text,
                                widest.least->label, tl_words_mean(widest.most, widest.metric).text,
                                widest.most->label, name[0] != '\0' ? ", with " : "", name));
            /* Deadlines and classes are what such a workload is about, so a wider gap in them
             * leads, unless the ranking is itself decisive. */
            bool is_the_point = metrics[i] == TL_MISSED_SHARE ||
                                (tl_metric_is_of_class(metrics[i]) && widest.contest->open_loop);
            if (is_the_point && log(widest.ratio) > gap && gap < log(2)) {
                g_ptr_array_insert(sentences, 0,
                                   g_ptr_array_steal_index(sentences, sentences->len - 1));
                gap = INFINITY;
            }
        }
    }
}
