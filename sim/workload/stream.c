/* Arrival times, and the expected size of what arrives. */
#include "sim/workload/stream.h"

#include <math.h>

static double draw_gap_ns(const tl_stream *stream, uint64_t request)
{
    uint64_t key = tl_hash(stream->source_key, request);
    return -(stream->gap_ns * tl_portable_log(tl_draw_uniform(key, TL_DRAW_GAP)));
}

tl_stream tl_stream_open(const tl_workload *workload, uint32_t source, uint64_t seed)
{
    tl_stream stream = {.source = tl_workload_source(workload, source),
                        .source_key = tl_source_key(seed, source)};
    if (stream.source->rate_per_s > 0) {
        stream.gap_ns = 1e9 / stream.source->rate_per_s * MAX(stream.source->burst, 1);
        stream.next_gap_ns = draw_gap_ns(&stream, 0);
    }
    return stream;
}

static int64_t next_offset_ns(tl_stream *stream)
{
    const tl_source *source = stream->source;
    if (source->arrivals == TL_PERIODIC) {
        return (int64_t)stream->count * source->period_ns;
    }
    if (source->arrivals == TL_EVEN) {
        stream->offset_ns = (double)stream->count * stream->gap_ns;
    } else if (source->arrivals == TL_POISSON ||
               (source->arrivals == TL_BURSTY && stream->count % source->burst == 0)) {
        stream->offset_ns += stream->next_gap_ns;
        stream->next_gap_ns = draw_gap_ns(stream, stream->count + MAX(source->burst, 1));
    }
    return stream->offset_ns < (double)TL_MAX_TIME_NS ? (int64_t)(stream->offset_ns + 0.5)
                                                      : TL_MAX_TIME_NS;
}

bool tl_stream_next(tl_stream *stream)
{
    const tl_source *source = stream->source;
    if (source->tasks > 0 && stream->count == source->tasks) {
        return false;
    }
    stream->key = tl_hash(stream->source_key, stream->count);
    int64_t offset_ns = next_offset_ns(stream);
    if (source->duration_ns > 0 && offset_ns >= source->duration_ns) {
        return false;
    }
    stream->arrival_ns = source->start_ns + offset_ns;
    stream->count++;
    return true;
}

static double mean_gap_ns(const tl_source *source)
{
    return source->rate_per_s > 0 ? 1e9 / source->rate_per_s : (double)source->period_ns;
}

double tl_source_expected_requests(const tl_source *source)
{
    double requests = source->tasks > 0 ? (double)source->tasks : INFINITY;
    if (source->duration_ns > 0 && source->arrivals != TL_AT_ONCE) {
        requests = fmin(requests, ceil((double)source->duration_ns / mean_gap_ns(source)));
    }
    return requests;
}

double tl_source_expected_end_ns(const tl_source *source)
{
    /* Evenly spaced arrivals begin at the start, and random ones a gap after it. */
    bool is_even = source->arrivals == TL_EVEN || source->arrivals == TL_PERIODIC;
    double gaps = tl_source_expected_requests(source) - (is_even ? 1 : 0);
    return (double)source->start_ns + gaps * mean_gap_ns(source);
}

static double expected_descendants(const tl_children *children)
{
    double below = 0;     /* The descendants of a task one level down, */
    double two_below = 0; /* and two. */
    for (uint32_t level = 1; level <= children->depth; level++) {
        double here = 0;
        if (children->shape == TL_FIBONACCI) {
            here = level >= 2 ? 2 + below + two_below : 0;
        } else if (children->shape == TL_REGULAR) {
            here = children->count * (1 + below);
        } else if (children->shape == TL_UNBALANCED) {
            double count = level == children->depth ? children->root_count
                                                    : children->probability * children->count;
            here = count * (1 + below);
        }
        two_below = below;
        /* Far past the limit on tasks, yet short of infinity, which 0 would turn into NaN. */
        below = fmin(here, 1e100);
    }
    return below;
}

tl_expectation tl_class_expectation(const tl_workload *workload, uint32_t class_index)
{
    const tl_class *class = tl_workload_class(workload, class_index);
    tl_expectation sum = {1, (double)class->compute.mean_ns, (double)class->block.mean_ns, 0};
    sum.path_ns = sum.work_ns + sum.blocked_ns;
    double descendants = expected_descendants(&class->children);
    if (descendants > 0) {
        const tl_class *child = tl_workload_class(workload, class->children.class_index);
        uint32_t levels = class->children.depth - (class->children.shape == TL_FIBONACCI ? 1 : 0);
        sum.tasks += descendants;
        sum.work_ns += descendants * (double)child->compute.mean_ns;
        sum.blocked_ns += descendants * (double)child->block.mean_ns;
        sum.path_ns += levels * (double)(child->compute.mean_ns + child->block.mean_ns);
    }
    return sum;
}
