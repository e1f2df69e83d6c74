/* Running a graph. A node counts the predecessors that have ended, and the last of them makes it
 * ready. It clears that count as it runs, so the next run needs no pass over the graph. */
#include "graph.h"
#include "task.h"

#ifndef TL__READY_AT_ONCE
#define TL__READY_AT_ONCE 64
#endif

#define PREFETCH_BYTES (12 * sizeof(tl__node))

/* Tells a node that one of its predecessors has ended. True if that was the last. */
static inline bool release_node(tl__node *node, bool doomed)
{
    if (TL_UNLIKELY(doomed)) {
        tl_fetch_or(&node->task.state, TL__NODE_DOOMED, TL_RELAXED);
    }
    /* The last predecessor need not count itself. It acquires what the others released. */
    uint32_t others = node->predecessors - 1;
    if ((tl_load(&node->task.state, TL_ACQUIRE) & ~TL__NODE_DOOMED) == others) {
        return true;
    }
    return (tl_fetch_add(&node->task.state, 1, TL_ACQ_REL) & ~TL__NODE_DOOMED) == others;
}

/* Successors come newest first, so the buffer fills from its end: the queue sees them in the order
 * in which the edges were added. */
static inline tl_task *release_successors(tl__worker *worker, const tl_graph *graph, tl__edge edge,
                                          bool doomed)
{
    tl_task *ready[TL__READY_AT_ONCE];
    uint32_t unused = TL__READY_AT_ONCE;
    while (edge.after != TL__NO_NODE) {
        tl__node *successor = tl__node_at(graph, edge.after);
        /* Nodes that were added together tend to run together. */
        __builtin_prefetch((const void *)((uintptr_t)successor + PREFETCH_BYTES));
        /* First, because the graph may end and be freed once its last successor is released. */
        edge = tl__next_successor(graph, edge);
        TL__TRACE(worker, tl__trace_precede(worker->runtime, &successor->task));
        if (release_node(successor, doomed)) {
            if (TL_UNLIKELY(unused == 0)) {
                tl__push_many(worker, ready, TL__READY_AT_ONCE, TL_PUSH_READY);
                unused = TL__READY_AT_ONCE;
            }
            ready[--unused] = &successor->task;
            __builtin_prefetch(successor->task.argument); /* It is mostly a pointer. */
        }
    }
    return tl__pass_on(worker, ready + unused, TL__READY_AT_ONCE - unused);
}

static tl__frame frame_of_node(tl_task *task)
{
    return (tl__frame){&tl__chunk_of((tl__node *)task)->graph->latch, NULL};
}

static TL_FAST_PATH tl_task *run_node(tl__worker *worker, tl_task *task)
{
    tl__node *node = (tl__node *)task;
    tl_graph *graph = tl__chunk_of(node)->graph;
    bool doomed = (tl_load(&task->state, TL_RELAXED) & TL__NODE_DOOMED) != 0;
    tl_store(&task->state, 0, TL_RELAXED);

    int result = TL_ECANCELED;
    task->detail = TL_CANCELLED;
    if (TL_LIKELY(!doomed && !tl__is_discarding(worker->runtime))) {
        tl__frame frame = {&graph->latch, NULL};
        result = tl__call(&worker, &frame, task->function, task->argument);
        task->detail = result == 0 ? TL_DONE : TL_FAILED;
    }
    tl__keep_first_failure(&graph->failure, result);

    if (node->first == TL__NO_NODE) {
        tl__owe(worker, &graph->latch);
        return NULL;
    }
    return release_successors(worker, graph, tl__successors_of(node), result != 0);
}

static int64_t key_of_node(tl__worker *seat, const tl_task *task)
{
    const tl__hint *hint = tl__hint_of((const tl__node *)task);
    if (hint == NULL) {
        return tl_plain_key(&seat->seat);
    }
    tl_facts facts = {
        .priority = hint->priority,
        .deadline_ns = hint->deadline_ns,
        .cost_ns = hint->cost_ns,
        .path_ns = hint->path_ns,
    };
    return tl_priority_key(seat->runtime->priority, &facts);
}

static int32_t priority_of_node(const tl_task *task)
{
    return tl__hint_of((const tl__node *)task)->priority;
}

const tl__kind tl__node_kind = {run_node, frame_of_node, key_of_node, priority_of_node};

int tl_graph_start(tl_graph *graph, tl_runtime *runtime)
{
    int error = tl__check_runtime(runtime);
    error = error != 0 ? error : tl_graph_check(graph, NULL);
    if (error != 0) {
        return error;
    }
    tl__worker *seat = tl__enter(runtime);
    error = tl__admit(seat);
    if (error == 0) {
        graph->runtime = runtime;
        tl_atomic_init(&graph->failure, 0);
        tl__latch_init(&graph->latch, graph->node_count - graph->non_sinks);
        tl__push_many(seat, graph->roots, graph->node_count - graph->non_roots, TL_PUSH_NEW);
    }
    tl__leave(seat);
    return error;
}

int tl_graph_wait(tl_graph *graph)
{
    int error = graph != NULL ? tl__check_runtime(graph->runtime) : TL_EINVAL;
    error = error != 0 ? error : tl__latch_wait_checked(graph->runtime, &graph->latch);
    if (error != 0) {
        return error;
    }
    graph->runtime = NULL;
    return tl_load(&graph->failure, TL_RELAXED);
}

int tl_graph_run(tl_graph *graph, tl_runtime *runtime)
{
    int error = tl_graph_start(graph, runtime);
    return error != 0 ? error : tl_graph_wait(graph);
}
