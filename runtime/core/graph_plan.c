/* What a graph needs once after each change: the proof that it has no cycle, its roots, and for a
 * formula that uses costs each node's longest remaining path. */
#include "graph.h"

/* Finds a node on a cycle, given each node's count of predecessors that could not be ordered. Such
 * a node has such a predecessor, so a walk backwards never ends, and must be on a cycle after as
 * many steps as there are nodes. */
static tl_node find_cycle(const tl_graph *graph, const uint32_t *unmet, tl_node *predecessor)
{
    tl_node number = 0;
    for (tl_node before = 0; before < graph->node_count; before++) {
        if (unmet[before] == 0) {
            continue;
        }
        number = before;
        for (tl__edge edge = tl__successors_of(tl__node_at(graph, before));
             edge.after != TL__NO_NODE; edge = tl__next_successor(graph, edge)) {
            predecessor[edge.after] = before;
        }
    }
    for (uint32_t step = 0; step < graph->node_count; step++) {
        number = predecessor[number];
    }
    return number;
}

/* Kahn's algorithm. `order` has room for two numbers for each node, and gets them in its first
 * half. */
static int sort_nodes(const tl_graph *graph, tl_node *order, tl_node *on_cycle)
{
    uint32_t *unmet = order + graph->node_count;
    uint32_t ordered = 0;
    for (tl_node number = 0; number < graph->node_count; number++) {
        unmet[number] = tl__node_at(graph, number)->predecessors;
        if (unmet[number] == 0) {
            order[ordered++] = number;
        }
    }
    for (uint32_t visited = 0; visited < ordered; visited++) {
        for (tl__edge edge = tl__successors_of(tl__node_at(graph, order[visited]));
             edge.after != TL__NO_NODE; edge = tl__next_successor(graph, edge)) {
            if (--unmet[edge.after] == 0) {
                order[ordered++] = edge.after;
            }
        }
    }
    if (ordered == graph->node_count) {
        return 0;
    }
    if (on_cycle != NULL) {
        *on_cycle = find_cycle(graph, unmet, order);
    }
    return TL_ECYCLE;
}

/* `order` is NULL if the nodes' numbers are a topological order. */
static int measure_paths(tl_graph *graph, const tl_node *order)
{
    for (uint32_t left = graph->node_count; left > 0; left--) {
        tl__node *node = tl__node_at(graph, order != NULL ? order[left - 1] : left - 1);
        tl__hint *hint = tl__make_hint(graph, node->number);
        if (hint == NULL) {
            return TL_ENOMEM;
        }
        int64_t longest_ns = 0;
        for (tl__edge edge = tl__successors_of(node); edge.after != TL__NO_NODE;
             edge = tl__next_successor(graph, edge)) {
            int64_t path_ns = tl__hint_of(tl__node_at(graph, edge.after))->path_ns;
            longest_ns = path_ns > longest_ns ? path_ns : longest_ns;
        }
        hint->path_ns = tl_add_ns(longest_ns, hint->cost_ns);
        node->task.flags |= TL_TASK_RANKED | TL_TASK_FINAL;
    }
    return 0;
}

static int collect_roots(tl_graph *graph)
{
    uint32_t count = graph->node_count - graph->non_roots;
    tl_task **roots = tl_host_alloc((count + 1) * sizeof *roots);
    if (roots == NULL) {
        return TL_ENOMEM;
    }
    uint32_t found = 0;
    for (tl_node number = 0; found < count; number++) {
        tl__node *node = tl__node_at(graph, number);
        if (node->predecessors == 0) {
            roots[found++] = &node->task;
        }
    }
    tl_host_free(graph->roots);
    graph->roots = roots;
    return 0;
}

int tl_graph_check(tl_graph *graph, tl_node *on_cycle)
{
    int error = tl__check_graph(graph);
    if (error != 0 || graph->is_planned) {
        return error;
    }
    tl_node *order = NULL;
    if (graph->has_backward_edge) {
        order = tl_host_alloc((size_t)graph->node_count * 2 * sizeof *order);
        error = order != NULL ? sort_nodes(graph, order, on_cycle) : TL_ENOMEM;
    }
    if (error == 0 && graph->has_costs) {
        error = measure_paths(graph, order);
    }
    tl_host_free(order);
    error = error != 0 ? error : collect_roots(graph);
    graph->is_planned = error == 0;
    return error;
}
