/* A walk over every way to take one value from each of a definition's lists. For the plan alone. */
#ifndef TASKLAB_BENCH_AXES_H
#define TASKLAB_BENCH_AXES_H

#include "bench/experiment/plan.h"

/* From the slowest to change to the fastest. An axis for each setting follows these. */
enum tl_axis_number {
    TL_AXIS_WORKLOAD,
    TL_AXIS_MACHINE,
    TL_AXIS_CORES,
    TL_AXIS_THREADS,
    TL_AXIS_PRESET,
    TL_AXIS_FIRST_SLOT,
    TL_AXIS_PLAY = TL_AXIS_FIRST_SLOT + TL_SLOT_COUNT,
    TL_AXIS_ALLOCATOR,
    TL_AXIS_FIRST_SETTING,
};

typedef struct tl_plan_axis {
    const char *name;
    const json_t *values; /* NULL where the definition has no such key. */
    size_t length;        /* At least 1. */
    size_t at;
    bool is_known;            /* Of a setting: some strategy so far had that parameter. */
    const tl_module *lacking; /* And the last one that did not. */
} tl_plan_axis;

/* Fills in the configuration at which the axes stand. *is_repeat says that it differs from an
 * earlier one only in choices that have no effect. */
bool tl_configure(const tl_plan *plan, GArray *axes, bool measured, tl_configuration *configuration,
                  bool *is_repeat, GError **error);

void tl_configuration_clear(tl_configuration *configuration);

#endif
