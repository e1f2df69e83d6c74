/* Chooses the figures that a folder's results call for. */
#ifndef TASKLAB_BENCH_REPORT_FIGURES_H
#define TASKLAB_BENCH_REPORT_FIGURES_H

#include "bench/report/plot.h"
#include "bench/report/results.h"

/* More lines than this cannot be told apart. */
#define TL_SERIES_LIMIT 8

/* The metrics that get figures of their own, where a contest shows them. */
static const tl_metric tl_drawn_metrics[] = {TL_THROUGHPUT, TL_RESPONSE_P99, TL_MISSED_SHARE,
                                             TL_CPU};

/* The sections of the page, in order. */
typedef enum tl_topic {
    TL_TOPIC_THROUGHPUT,
    TL_TOPIC_LATENCY,
    TL_TOPIC_PERCENTILES,
    TL_TOPIC_TIME,
    TL_TOPIC_POOL,
    TL_TOPIC_TIMELINE,
    TL_TOPIC_COUNT,
} tl_topic;

typedef struct tl_figures {
    GPtrArray *plots[TL_TOPIC_COUNT];
    GPtrArray *notes[TL_TOPIC_COUNT]; /* Sentences on what was left out. */
    GHashTable *names;
} tl_figures;

/* figures.c */

tl_figures *tl_figures_new(const tl_results *results);
void tl_figures_free(tl_figures *figures);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tl_figures, tl_figures_free)

/* What a new figure is called and where it goes. */
typedef struct tl_heading {
    tl_topic topic;
    const tl_part *part;
    const char *stem;   /* Of its files' name, which also says which part it belongs to. */
    const char *detail; /* What tells it from the part's other figures of that stem, or "". */
    const char *title;
    const char *subtitle;
} tl_heading;

/* The plot belongs to `figures`. */
tl_plot *tl_figures_add(tl_figures *figures, tl_heading heading, tl_plot_kind kind, tl_axis x,
                        tl_axis y);

/* A note that is already there is not repeated. */
G_GNUC_PRINTF(3, 4)
void tl_figures_note(tl_figures *figures, tl_topic topic, const char *format, ...);

/* An entry for each strategy to draw across these contests: all, or the best few and the worst. */
GPtrArray *tl_figures_choose_entries(tl_figures *figures, tl_topic topic,
                                     const GPtrArray *contests);

/* At most `limit` of the items, evenly spaced, with the last and, if there is room, the first. */
GPtrArray *tl_spread_out(const GPtrArray *items, guint limit);

/* An axis for a metric: logarithmic if the contests' values span a wide range. */
tl_axis tl_metric_axis(const GPtrArray *contests, tl_metric metric);

tl_topic tl_metric_topic(tl_metric metric);

/* Rings the latest mark if the entry saturated. */
void tl_plot_flag_saturated(tl_plot *plot, const tl_entry *entry);

/* curves.c: metrics against cores, threads, load or any other number that varies. Returns whether
 * every contest lies on some curve. */
bool tl_figures_add_curves(tl_figures *figures, const tl_part *part);

/* The ranking metric against each numeric parameter of the strategies that varies. */
void tl_figures_add_setting_curves(tl_figures *figures, tl_contest *contest);

/* dots.c: metrics side by side, where no number varies. */
void tl_figures_add_dots(tl_figures *figures, const tl_part *part);

/* details.c: percentiles, classes, time and pool size, for the most telling contests. */
void tl_figures_add_details(tl_figures *figures, const tl_part *part);

/* timeline.c */
void tl_figures_add_timelines(tl_figures *figures, const tl_part *part);

#endif
