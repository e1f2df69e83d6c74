/* The numbers that are taken from each run's result. */
#ifndef TASKLAB_BENCH_REPORT_METRICS_H
#define TASKLAB_BENCH_REPORT_METRICS_H

#include "bench/report/units.h"

#include <jansson.h>
#include <stdbool.h>

/* The most classes whose waits are compared. */
#define TL_CLASS_LIMIT 8

/* In the order of a table's columns. */
typedef enum tl_metric {
    TL_THROUGHPUT,
    TL_MAKESPAN,
    TL_RESPONSE_P50,
    TL_RESPONSE_P99,
    TL_WAIT_P99,
    TL_CLASS_WAIT_P99, /* The first class's; the others follow. */
    TL_LONGEST_WAIT = TL_CLASS_WAIT_P99 + TL_CLASS_LIMIT,
    TL_MISSED_SHARE,
    TL_CPU,
    TL_MEAN_THREADS,
    TL_METRIC_COUNT,
} tl_metric;

typedef struct tl_metric_info {
    const char *key;     /* In JSON. */
    const char *heading; /* Of a column. */
    const char *noun;    /* In a sentence. */
    tl_unit unit;
    bool higher_is_better;
} tl_metric_info;

const tl_metric_info *tl_metric_describe(tl_metric metric);

static inline bool tl_metric_is_of_class(tl_metric metric)
{
    return metric >= TL_CLASS_WAIT_P99 && metric < TL_LONGEST_WAIT;
}

/* The class in a slot from 0 to TL_CLASS_LIMIT, or NULL. Of too many classes, the slots hold the
 * first, the last and others evenly between. */
const json_t *tl_result_class(const json_t *result, size_t slot);

/* What the result lacks is NaN. `result` may be NULL. */
void tl_metrics_read(const json_t *result, double values[TL_METRIC_COUNT]);

#endif
