/* The ways to play a graph. They differ only in how a task comes to start after its parents. */
#ifndef TASKLAB_SIM_WORKLOAD_PLAYER_GRAPH_H
#define TASKLAB_SIM_WORKLOAD_PLAYER_GRAPH_H

#include "sim/workload/player/player.h"

/* A running task writes only this. Its wait is worked out afterwards, from its parents' ends. */
typedef struct tl_played_node {
    tl_graph_player *graph;
    int64_t start_ns;
    int64_t end_ns;
    uint32_t worker;
    tl_outcome outcome;
} tl_played_node;

/* Each returns 0 or a TL_E code. `start` may be NULL. `release` is called once the runtime is
 * idle, whatever came of the others. */
typedef struct tl_graph_method {
    int (*build)(tl_graph_player *graph);
    int (*start)(tl_graph_player *graph);
    void (*release)(tl_graph_player *graph);
} tl_graph_method;

struct tl_graph_player {
    tl_player *player;
    const tl_table *table;
    tl_played_node *nodes;
    const tl_graph_method *method;
    void *state; /* The method's own. */
};

extern const tl_graph_method tl_as_nodes;
extern const tl_graph_method tl_as_futures;
extern const tl_graph_method tl_as_permits;
extern const tl_graph_method tl_as_arrivals;

static inline uint32_t tl_played_node_task(const tl_played_node *node)
{
    return (uint32_t)(node - node->graph->nodes);
}

/* The body of every task of a graph. Its argument is a tl_played_node. */
int tl_played_node_run(void *argument);

#endif
