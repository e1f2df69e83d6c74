/* The half of tasklab validate that holds the simulator against this machine. */
#ifndef TASKLAB_BENCH_VALIDATE_VALIDATION_H
#define TASKLAB_BENCH_VALIDATE_VALIDATION_H

#include <glib.h>

#include "bench/calibrate/draft.h"
#include "bench/experiment/json.h"

#define TL_VALIDATION_REPEATS 7

typedef struct tl_validation_options {
    const char *machine; /* NULL calibrates first, or with `reuse` takes that folder's machine. */
    const char *reuse;   /* A folder whose measurements stand in for new ones, or NULL. */
    const char *only;    /* Keeps the trials whose name has this in it. NULL keeps all. */
    const char *out;     /* A folder, or NULL. */
    int64_t seed;
    unsigned cores;
    unsigned repeats;
    unsigned jobs;
    bool pin;
} tl_validation_options;

/* Returns the scored validation, whose keys docs/accuracy.md lists. */
json_t *tl_validation_run(const tl_validation_options *options, GError **error);

/* A fresh profile of this machine. */
tl_draft *tl_validation_calibrate(GError **error);

#endif
