/* Unfolds a source into its requests, and a request into its tree of children, one at a time. */
#ifndef TASKLAB_SIM_WORKLOAD_STREAM_H
#define TASKLAB_SIM_WORKLOAD_STREAM_H

#include "sim/workload/draw.h"

typedef struct tl_stream {
    const tl_source *source;
    uint64_t source_key;
    double gap_ns;      /* The mean, from one arrival or burst to the next. */
    double next_gap_ns; /* Drawn a step early, so that nothing waits for the logarithm. */
    double offset_ns;   /* From the start. Not rounded, so that short gaps still add up. */
    /* The request that tl_stream_next() last gave. */
    uint64_t count; /* It is number count - 1. */
    uint64_t key;
    int64_t arrival_ns;
} tl_stream;

tl_stream tl_stream_open(const tl_workload *workload, uint32_t source, uint64_t seed);

/* Moves to the next request, or returns false after the last. */
bool tl_stream_next(tl_stream *stream);

/* How many requests a source makes, and when the last comes, on average. */
double tl_source_expected_requests(const tl_source *source);
double tl_source_expected_end_ns(const tl_source *source);

/* A task in a request's tree. The request itself has the level `depth`. */
typedef struct tl_branch {
    uint64_t key;
    uint32_t level;
} tl_branch;

static inline uint32_t tl_branch_count(const tl_children *children, tl_branch parent)
{
    switch (children->shape) {
    case TL_NO_CHILDREN:
        break;
    case TL_REGULAR:
        return parent.level > 0 ? children->count : 0;
    case TL_FIBONACCI:
        return parent.level >= 2 ? 2 : 0;
    case TL_UNBALANCED:
        if (parent.level == 0) {
            return 0;
        }
        if (parent.level == children->depth) {
            return children->root_count;
        }
        return tl_draw_chance(parent.key, TL_DRAW_BRANCH, children->probability) ? children->count
                                                                                 : 0;
    }
    return 0;
}

static inline tl_branch tl_branch_child(const tl_children *children, tl_branch parent,
                                        uint32_t child)
{
    uint32_t drop = children->shape == TL_FIBONACCI ? 1 + child : 1;
    return (tl_branch){tl_hash(parent.key, (uint64_t)TL_DRAW_CHILD + child), parent.level - drop};
}

/* What one request of a class amounts to with its descendants, on average. */
typedef struct tl_expectation {
    double tasks;
    double work_ns;
    double blocked_ns;
    double path_ns; /* If every phase takes its mean and the tree reaches its depth. */
} tl_expectation;

tl_expectation tl_class_expectation(const tl_workload *workload, uint32_t class_index);

#endif
