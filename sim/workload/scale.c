/* Stretches a workload's times, and turns each load into a rate. */
#include "sim/workload/scale.h"

#include <math.h>

#include "sim/workload/stream.h"
#include "sim/workload/table.h"
#include "sim/workload/units.h"

/* A factor of 1 must leave a time alone, even one with more digits than a double holds. */
static bool scale_time(int64_t *time_ns, double factor)
{
    return factor == 1 || tl_time_from_number((double)*time_ns, factor, time_ns);
}

/* For a time where 0 means that there is none: it must not vanish. */
static bool scale_limit(int64_t *time_ns, double factor)
{
    int64_t least_ns = *time_ns > 0 ? 1 : 0;
    bool fits = scale_time(time_ns, factor);
    *time_ns = MAX(*time_ns, least_ns);
    return fits;
}

static bool scale_column(int64_t *column, uint32_t count, double factor)
{
    for (uint32_t task = 0; column != NULL && factor != 1 && task < count; task++) {
        if (!scale_time(&column[task], factor)) {
            return false;
        }
    }
    return true;
}

static bool scale_class(tl_class *class, double factor)
{
    return scale_time(&class->compute.mean_ns, factor) &&
           scale_time(&class->block.mean_ns, factor) && scale_limit(&class->deadline_ns, factor) &&
           scale_limit(&class->timeout_ns, factor) && scale_time(&class->cancel_after_ns, factor) &&
           scale_limit(&class->registration.freshness_ns, factor);
}

static bool scale_source(tl_source *source, double factor)
{
    source->rate_per_s /= factor;
    return scale_limit(&source->period_ns, factor) && scale_time(&source->start_ns, factor) &&
           scale_limit(&source->duration_ns, factor);
}

static bool scale_times(tl_workload *workload, double factor, double arrival_factor)
{
    tl_table *table = &workload->table;
    bool fits = scale_column(table->compute_ns, table->count, factor) &&
                scale_column(table->block_ns, table->count, factor) &&
                scale_column(table->arrival_ns, table->count, arrival_factor);
    for (uint32_t index = 0; fits && index < workload->classes->len; index++) {
        fits = scale_class(tl_workload_class(workload, index), factor);
    }
    for (uint32_t index = 0; fits && index < workload->sources->len; index++) {
        fits = scale_source(tl_workload_source(workload, index), arrival_factor);
    }
    return fits;
}

static bool resolve_loads(tl_workload *workload, unsigned cores, GError **error)
{
    for (uint32_t index = 0; index < workload->sources->len; index++) {
        tl_source *source = tl_workload_source(workload, index);
        if (source->load == 0) {
            continue;
        }
        double work_ns = tl_class_expectation(workload, source->class_index).work_ns;
        if (work_ns == 0) {
            return tl_workload_fail(error, "a load needs tasks that compute; give a rate");
        }
        source->rate_per_s = source->load * cores * 1e9 / work_ns;
        source->load = 0;
    }
    return true;
}

static bool check_totals(const tl_workload *workload, GError **error)
{
    const tl_table *table = &workload->table;
    double tasks = table->count;
    unsigned __int128 listed_ns = 0;
    for (uint32_t task = 0; task < table->count; task++) {
        listed_ns += (uint64_t)(table->compute_ns[task] + tl_table_block_ns(table, task));
    }
    double total_ns = (double)listed_ns;
    for (uint32_t index = 0; index < workload->sources->len; index++) {
        const tl_source *source = tl_workload_source(workload, index);
        double requests = tl_source_expected_requests(source);
        tl_expectation each = tl_class_expectation(workload, source->class_index);
        tasks += requests * each.tasks;
        total_ns += requests * (each.work_ns + each.blocked_ns);
        if (!(tl_source_expected_end_ns(source) <= (double)TL_MAX_TIME_NS)) {
            return tl_workload_fail(error, "the arrivals take more than 73 years");
        }
    }
    if (!(tasks <= TL_MAX_TASKS)) {
        return tl_workload_fail(error, "there would be more than %g tasks", TL_MAX_TASKS);
    }
    return total_ns <= (double)TL_MAX_TIME_NS ||
           tl_workload_fail(error, "the tasks take more than 73 years together");
}

bool tl_workload_scale(tl_workload *workload, const tl_load_options *options, GError **error)
{
    double time_scale = options->time_scale != 0 ? options->time_scale : 1;
    double rate_scale = options->rate_scale != 0 ? options->rate_scale : 1;
    if (!(isnormal(time_scale) && time_scale > 0 && isnormal(rate_scale) && rate_scale > 0)) {
        return tl_workload_fail(error, "a scale must be a number above 0");
    }
    if (!resolve_loads(workload, MAX(options->cores, 1), error)) {
        return false;
    }
    if (!scale_times(workload, time_scale, time_scale / rate_scale)) {
        return tl_workload_fail(error, "once scaled, a time is past the limit of 73 years");
    }
    return check_totals(workload, error);
}
