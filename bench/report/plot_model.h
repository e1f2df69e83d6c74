/* What a plot holds, for the files that lay it out and write its script. */
#ifndef TASKLAB_BENCH_REPORT_PLOT_MODEL_H
#define TASKLAB_BENCH_REPORT_PLOT_MODEL_H

#include "bench/report/plot.h"

/* A span keeps its ends in `value.low` and `value.high`. */
typedef struct tl_mark {
    double place; /* x, or the row's number. */
    tl_estimate value;
    bool flagged;
} tl_mark;

typedef struct tl_series {
    const char *label;
    unsigned style;
    unsigned colour;
    bool is_guide;
    GArray *marks; /* Of tl_mark. */
} tl_series;

typedef struct tl_tick {
    double place;
    const char *label;
} tl_tick;

/* All its text is printable, and lives in `strings`. */
struct tl_plot {
    tl_plot_kind kind;
    const char *name;
    const char *title;
    const char *subtitle;
    const char *flag_meaning; /* NULL while nothing is flagged. */
    tl_axis x;
    tl_axis y;
    double reach; /* NaN unless set. */
    bool separates_spans;
    GArray *series; /* Of tl_series. None is empty, but perhaps the last. */
    GArray *ticks;  /* Of tl_tick. */
    GPtrArray *rows;
    GHashTable *row_numbers; /* From a row's full name. */
    bool kept_latest;        /* Whether the latest point could be drawn. */
    guint latest;            /* If so, its index in the last series. */
    GStringChunk *strings;
};

static inline bool tl_plot_has_rows(const tl_plot *plot)
{
    return plot->kind >= TL_PLOT_DOTS;
}

/* The part of an axis that is shown. */
typedef struct tl_range {
    double low;
    double high;
} tl_range;

/* The range of the marks' places, and of their values, with room around them. */
tl_range tl_plot_place_range(const tl_plot *plot);
tl_range tl_plot_value_range(const tl_plot *plot);

bool tl_axis_shows(tl_axis axis, double value);

/* Round numbers within the range, as doubles. */
GArray *tl_axis_ticks(tl_axis axis, tl_range range);

/* How far along the axis a value lies, from 0 to 1. */
double tl_axis_share(tl_axis axis, tl_range range, double value);

/* The contents of NAME.dat and of NAME.gp. */
char *tl_plot_data(const tl_plot *plot);
char *tl_plot_script(const tl_plot *plot);

#endif
