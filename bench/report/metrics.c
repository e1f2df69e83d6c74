/* Names the metrics, and finds them in a result. */
#include "bench/report/metrics.h"

#include <math.h>

#include "bench/experiment/json.h"

static const tl_metric_info infos[TL_METRIC_COUNT] = {
    [TL_THROUGHPUT] = {"throughput_per_s", "Throughput", "throughput", TL_UNIT_PER_SECOND, true},
    [TL_MAKESPAN] = {"makespan_ns", "Makespan", "makespan", TL_UNIT_NANOSECONDS, false},
    [TL_RESPONSE_P50] = {"response_p50_ns", "p50 response", "median response time",
                         TL_UNIT_NANOSECONDS, false},
    [TL_RESPONSE_P99] = {"response_p99_ns", "p99 response", "p99 response time",
                         TL_UNIT_NANOSECONDS, false},
    [TL_WAIT_P99] = {"wait_p99_ns", "p99 wait", "p99 wait", TL_UNIT_NANOSECONDS, false},
    [TL_CLASS_WAIT_P99] = {"class_wait_p99_ns", "p99 wait", "p99 wait", TL_UNIT_NANOSECONDS, false},
    [TL_LONGEST_WAIT] = {"longest_wait_ns", "Longest wait", "longest wait", TL_UNIT_NANOSECONDS,
                         false},
    [TL_MISSED_SHARE] = {"missed_deadline_share", "Missed deadlines", "share of deadlines missed",
                         TL_UNIT_FRACTION, false},
    [TL_CPU] = {"cpu_ns", "CPU time", "CPU time", TL_UNIT_NANOSECONDS, false},
    [TL_MEAN_THREADS] = {"mean_threads", "Mean pool", "mean pool size", TL_UNIT_PLAIN, false},
};

const tl_metric_info *tl_metric_describe(tl_metric metric)
{
    return &infos[tl_metric_is_of_class(metric) ? TL_CLASS_WAIT_P99 : metric];
}

const json_t *tl_result_class(const json_t *result, size_t slot)
{
    const json_t *classes = json_object_get(result, "classes");
    size_t count = json_array_size(classes);
    return json_array_get(
        classes, count > TL_CLASS_LIMIT ? slot * (count - 1) / (TL_CLASS_LIMIT - 1) : slot);
}

void tl_metrics_read(const json_t *result, double values[TL_METRIC_COUNT])
{
    const json_t *response = json_object_get(result, "response_ns");
    double deadlines = tl_json_number(result, "deadlines");
    values[TL_THROUGHPUT] = tl_json_number(result, "throughput_per_s");
    values[TL_MAKESPAN] = tl_json_number(result, "makespan_ns");
    values[TL_RESPONSE_P50] = tl_json_number(response, "p50");
    values[TL_RESPONSE_P99] = tl_json_number(response, "p99");
    values[TL_WAIT_P99] = tl_json_number(json_object_get(result, "wait_ns"), "p99");
    for (size_t i = 0; i < TL_CLASS_LIMIT; i++) {
        const json_t *class = tl_result_class(result, i);
        values[TL_CLASS_WAIT_P99 + i] = tl_json_number(json_object_get(class, "wait_ns"), "p99");
    }
    values[TL_LONGEST_WAIT] = tl_json_number(result, "longest_wait_ns");
    values[TL_MISSED_SHARE] =
        deadlines > 0 ? tl_json_number(result, "missed_deadlines") / deadlines : NAN;
    values[TL_CPU] = tl_json_number(result, "cpu_ns");
    values[TL_MEAN_THREADS] = tl_json_number(json_object_get(result, "pool"), "mean_threads");
}
