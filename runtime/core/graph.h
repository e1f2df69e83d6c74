/* How a graph is stored. graph_build.c fills it, graph_plan.c readies it and graph_run.c runs it.
 *
 * A node takes 56 bytes, with room for two successors. Nodes lie in chunks that never move, and
 * refer to each other by number.
 */
#ifndef TASKLAB_CORE_GRAPH_H
#define TASKLAB_CORE_GRAPH_H

#include "core.h"

#ifndef TL__CHUNK_NODES
#define TL__CHUNK_NODES 1024
#endif

/* A node's `first` and `rest`, and an edge's `rest`, hold one of: a node's number, TL__NO_NODE, or,
 * except for `first`, TL__MORE plus the number of an edge with more successors. */
#define TL__NO_NODE TL_GRAPH_LIMIT
#define TL__MORE (UINT32_C(1) << 31)

/* In a task's `state`, beside the count of predecessors that have ended. */
#define TL__NODE_DOOMED (UINT32_C(1) << 31)

typedef struct tl__node {
    tl_task task; /* Its `detail` is the tl_outcome. */
    tl_node number;
    uint32_t predecessors;
    uint32_t first;
    uint32_t rest;
} tl__node;

typedef struct tl__edge {
    tl_node after;
    uint32_t rest;
} tl__edge;

typedef struct tl__hint {
    int64_t cost_ns;
    int64_t path_ns;
    int64_t deadline_ns;
    int32_t priority;
} tl__hint;

typedef struct tl__chunk {
    tl_graph *graph;
    tl__hint *hints; /* NULL until one of its nodes is given one. */
    tl__node nodes[TL__CHUNK_NODES];
} tl__chunk;

struct tl_graph {
    tl__chunk **chunks;
    tl__edge *edges;
    uint32_t node_count;
    uint32_t edge_count;
    uint32_t stored_edges;
    uint32_t chunk_capacity;
    uint32_t edge_capacity;
    uint32_t non_roots;
    uint32_t non_sinks;
    bool has_backward_edge; /* Without one, the numbers are a topological order. */
    bool has_costs;

    bool is_planned; /* The roots and the paths are up to date, and there is no cycle. */
    tl_task **roots;

    tl_runtime *runtime; /* From a start until its wait. */
    /* Counts the sinks: all else ends before one of them. */
    alignas(TL_CACHE_LINE) tl__latch latch;
    _Atomic int32_t failure;
};

static inline tl__node *tl__node_at(const tl_graph *graph, tl_node number)
{
    return &graph->chunks[number / TL__CHUNK_NODES]->nodes[number % TL__CHUNK_NODES];
}

static inline const tl__chunk *tl__chunk_of(const tl__node *node)
{
    return TL_CONTAINER(node - node->number % TL__CHUNK_NODES, const tl__chunk, nodes);
}

/* NULL if it has none. */
static inline tl__hint *tl__hint_of(const tl__node *node)
{
    tl__hint *hints = tl__chunk_of(node)->hints;
    return hints != NULL ? &hints[node->number % TL__CHUNK_NODES] : NULL;
}

/* Walks a node's successors: start with tl__successors_of(), and go on while `after` is a node. */
static inline tl__edge tl__successors_of(const tl__node *node)
{
    return (tl__edge){node->first, node->rest};
}

static inline tl__edge tl__next_successor(const tl_graph *graph, tl__edge edge)
{
    return edge.rest >= TL__MORE ? graph->edges[edge.rest - TL__MORE]
                                 : (tl__edge){edge.rest, TL__NO_NODE};
}

/* The first check of a public call. */
static inline int tl__check_graph(const tl_graph *graph)
{
    if (TL_UNLIKELY(graph == NULL)) {
        return TL_EINVAL;
    }
    return TL_UNLIKELY(graph->runtime != NULL) ? TL_EBUSY : 0;
}

/* Returns a node's hint, made if need be, or NULL for want of memory. */
tl__hint *tl__make_hint(tl_graph *graph, tl_node number);

#endif
