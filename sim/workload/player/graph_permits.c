/* A graph as a permit chain: each level is a batch, and follows the level before.
 *
 * A task's level is the length of its longest chain of parents. A level starts only when all of the
 * one before has ended, so the slowest task of each holds up the rest, and one failure cancels
 * every later level. Batches carry no ranks.
 */
#include "sim/workload/group.h"
#include "sim/workload/player/graph.h"

/* Returns the number of levels. */
static uint32_t find_levels(const tl_table *table, uint32_t *levels)
{
    uint32_t count = 0;
    for (uint32_t place = 0; place < table->count; place++) {
        uint32_t task = tl_table_in_order(table, place);
        const uint32_t *parents = NULL;
        uint32_t edges = tl_table_parents(table, task, &parents);
        for (uint32_t index = 0; index < edges; index++) {
            levels[task] = MAX(levels[task], levels[parents[index]] + 1);
        }
        count = MAX(count, levels[task] + 1);
    }
    return count;
}

static int build_permits(tl_graph_player *graph)
{
    uint32_t tasks = graph->table->count;
    uint32_t *levels = g_new0(uint32_t, tasks);
    uint32_t count = find_levels(graph->table, levels);
    uint32_t *first = tl_group_starts(levels, tasks, count);
    uint32_t *by_level = tl_group_members(levels, NULL, first, count);
    tl_item *items = g_new(tl_item, tasks);
    for (uint32_t place = 0; place < tasks; place++) {
        items[place] = (tl_item){tl_played_node_run, &graph->nodes[by_level[place]]};
    }

    /* Only the first batch's handle is kept: the others run without theirs. */
    tl_batch *latest = NULL;
    int error = 0;
    for (uint32_t level = 0; error == 0 && level < count; level++) {
        tl_batch *batch = NULL;
        error = tl_batch_create(&batch, graph->player->runtime, &items[first[level]],
                                first[level + 1] - first[level], latest);
        if (level == 0) {
            graph->state = batch;
        } else if (level > 1) {
            tl_batch_release(latest);
        }
        latest = batch;
    }
    if (latest != graph->state) {
        tl_batch_release(latest);
    }
    g_free(levels);
    g_free(first);
    g_free(by_level);
    g_free(items);
    return error;
}

static int start_permits(tl_graph_player *graph)
{
    return tl_batch_start(graph->state);
}

static void release_permits(tl_graph_player *graph)
{
    tl_batch_release(graph->state);
}

const tl_graph_method tl_as_permits = {build_permits, start_permits, release_permits};
