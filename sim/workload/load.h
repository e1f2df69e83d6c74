/* Turns a WORKLOAD argument into a workload: a file, a build folder, or NAME:key=value,... */
#ifndef TASKLAB_SIM_WORKLOAD_LOAD_H
#define TASKLAB_SIM_WORKLOAD_LOAD_H

#include "sim/workload/model.h"

#define TL_MAX_FILE_BYTES (INT64_C(4) << 30)

/* Zero in any field chooses its default. */
typedef struct tl_load_options {
    const char *unit;    /* --unit: what a bare number in a file means, as "ms" or "0.5ns". */
    const char *columns; /* --columns, as typed. */
    double time_scale;   /* --time-scale: multiplies every time. */
    double rate_scale;   /* Multiplies the arrival rate alone. */
    uint64_t seed;       /* For generators that draw a graph. */
    unsigned cores;      /* What load= is a share of. Default: 1. */
} tl_load_options;

/* Returns a checked workload whose sources all have a rate or a period in place of a load, or NULL
 * with an error that starts with the argument. A generator's name wins over a
 * file's, so ./fib is the file. The caller prints the workload's notes. */
tl_workload *tl_workload_load(const char *argument, const tl_load_options *options, GError **error);

/* The first half of that, which uses neither the scales nor the cores. scale.h has the second. */
tl_workload *tl_workload_read(const char *argument, const tl_load_options *options, GError **error);

/* Whether the argument names a generator, so that there is no file to keep with the results. */
bool tl_workload_is_generated(const char *argument);

#endif
