/* The parts of tasklab validate that hold a choice of pool size against real threads: that of
 * tasklab tune, and those of the tuners. */
#ifndef TASKLAB_BENCH_VALIDATE_SIZING_H
#define TASKLAB_BENCH_VALIDATE_SIZING_H

#include "bench/report/table.h"
#include "bench/tune/rig.h"
#include "bench/validate/validation.h"

/* The default. The time that it takes to try every size grows with the cores. */
#define TL_SIZING_MOST_CORES 4

/* Its workload is `head`, a number in proportion to the cores, and `tail`. */
typedef struct tl_sizing_case {
    const char *head;
    unsigned per_core;
    const char *tail;
    const char *goal;
    unsigned threads_per_core; /* The most that are tried. */
} tl_sizing_case;

/* A case, ready to run. */
typedef struct tl_sizing_run {
    json_t *definition; /* Its own, to change. */
    tl_goal goal;
    unsigned most_threads;
    unsigned jobs;
    bool measured; /* Or else the simulator stands in for real threads. */
} tl_sizing_run;

typedef struct tl_sizing_check {
    const char *name; /* Of its flag, its key and its files. */
    const char *title;
    const tl_sizing_case *cases; /* Ends with an entry that has no head. */
    unsigned usual_repeats;
    bool predicts; /* So it needs this machine's profile. */
    /* Returns the case's row, with `held`. */
    json_t *(*judge)(const tl_sizing_run *run, GError **error);
    void (*append_rows)(GString *text, const json_t *rows);
} tl_sizing_check;

extern const tl_sizing_check tl_picks_check;
extern const tl_sizing_check tl_tuners_check;

/* Refuses bad options, and makes the folder. It takes no time, so a caller with several checks can
 * prepare them all before it runs the first. */
bool tl_sizing_prepare(const tl_sizing_check *check, const tl_validation_options *options,
                       GError **error);

/* Returns an object with `held` and `cases`, and stores it if the options name a folder. */
json_t *tl_sizing_validate(const tl_sizing_check *check, const tl_validation_options *options,
                           bool measured, GError **error);

/* For a check's tables: "held" or "MISSED"; and the share at `key` with its `low` and `high`. */
const char *tl_sizing_verdict(const json_t *row);
void tl_sizing_add_share(tl_table *table, const json_t *object, const char *key);

/* The caller frees it. */
char *tl_sizing_text(const tl_sizing_check *check, const json_t *outcome);

#endif
