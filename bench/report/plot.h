/* Figures through gnuplot. Each is written as NAME.dat and NAME.gp, which stand alone, and drawn as
 * NAME.svg and NAME.pdf. All strings are copied, and are shown as text whatever they hold. */
#ifndef TASKLAB_BENCH_REPORT_PLOT_H
#define TASKLAB_BENCH_REPORT_PLOT_H

#include "bench/report/statistics.h"
#include "bench/report/units.h"

#include <glib.h>
#include <stdbool.h>

typedef enum tl_plot_kind {
    /* Filled by tl_plot_point. */
    TL_PLOT_LINES,   /* Markers with intervals, joined in order of x. */
    TL_PLOT_SCATTER, /* The same, not joined. */
    TL_PLOT_STEPS,   /* A level that holds until the next point. */
    /* Filled by tl_plot_row. Rows run down the side, in the order of their first mention. */
    TL_PLOT_DOTS,   /* In each row, a marker with its interval for each series. */
    TL_PLOT_STACKS, /* In each row, one bar made of the series end to end. */
    /* Filled by tl_plot_span. */
    TL_PLOT_SPANS, /* In each row, boxes along x. */
} tl_plot_kind;

typedef struct tl_axis {
    const char *label; /* The ticks carry the unit. */
    tl_unit unit;
    bool logarithmic; /* Values that are not positive are then left out. */
} tl_axis;

typedef struct tl_plot tl_plot;

/* `name` is the files' stem: letters, digits and dashes. `subtitle` is the place to say "Simulated"
 * or "Measured". Kinds with rows use only the label of `y`, which may be NULL. */
tl_plot *tl_plot_new(tl_plot_kind kind, const char *name, const char *title, const char *subtitle,
                     tl_axis x, tl_axis y);
void tl_plot_free(tl_plot *plot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tl_plot, tl_plot_free)

/* Starts a series, to which the next points belong. The same `style` (0, 1, 2...) gives the same
 * colour and marker in every figure. An empty label keeps the series out of the legend. */
void tl_plot_series(tl_plot *plot, const char *label, unsigned style);

/* Starts a series of bars or boxes, in a colour of the caller's choice (0xRRGGBB). */
void tl_plot_fill(tl_plot *plot, const char *label, unsigned colour);

/* Starts a series that is drawn as a thin grey line, such as a bound or y = x. */
void tl_plot_guide(tl_plot *plot, const char *label);

void tl_plot_point(tl_plot *plot, double x, tl_estimate y);
void tl_plot_row(tl_plot *plot, const char *row, tl_estimate x);
void tl_plot_span(tl_plot *plot, const char *row, double begin, double end);

/* Rings the latest point or row marker. The legend explains the rings by the latest `meaning`. */
void tl_plot_flag(tl_plot *plot, const char *meaning);

/* Names a place on the x axis. Named places replace the numeric ticks. */
void tl_plot_tick(tl_plot *plot, double x, const char *label);

/* Makes the axis of the values reach at least this far, so that plots can share a scale. */
void tl_plot_reach(tl_plot *plot, double value);

/* Draws a hair's gap after each span, and no span too thin to see. */
void tl_plot_separate_spans(tl_plot *plot);

/* Whether there is nothing to draw. */
bool tl_plot_is_empty(const tl_plot *plot);

/* Writes and draws the plots, with one gnuplot process. Makes the folder. An empty plot gets no
 * files, and loses those that an earlier call left under its name. */
bool tl_plots_draw(const char *folder, tl_plot *const *plots, size_t count, GError **error);

#endif
