/* A graph whose tasks also have arrival times, as a recorded program has.
 *
 * The runtime's graphs start all at once, so here the player counts what each task still waits for,
 * its arrival and its parents, and whoever takes the count to zero spawns it.
 */
#include "sim/workload/group.h"
#include "sim/workload/player/graph.h"

typedef struct counting {
    _Atomic uint32_t *unmet; /* From the host: a program would pay for these counts too. */
    uint32_t *first_child;
    uint32_t *children;
} counting;

static int run_counted(void *argument);

static void meet(tl_graph_player *graph, uint32_t task)
{
    const counting *counts = graph->state;
    /* Releases this parent's end to whoever comes last, and acquires the others'. */
    if (tl_fetch_sub(&counts->unmet[task], 1, TL_ACQ_REL) != 1) {
        return;
    }
    tl_job job = tl_job_listed(graph->player, task);
    tl_rank rank;
    tl_spawn_options options = {.rank = tl_job_rank(&job, &rank),
                                .cost_ns = job.compute_ns + job.block_ns};
    int error = tl_spawn_with(graph->player->runtime, run_counted, &graph->nodes[task], &options);
    tl_player_check(graph->player, error, "spawn a task");
}

/* A task that fails tells its children nothing, so all that depends on it never runs. */
static int run_counted(void *argument)
{
    tl_played_node *node = argument;
    const counting *counts = node->graph->state;
    uint32_t task = tl_played_node_task(node);
    int result = tl_played_node_run(node);
    for (uint32_t edge = counts->first_child[task];
         result == 0 && edge < counts->first_child[task + 1]; edge++) {
        meet(node->graph, counts->children[edge]);
    }
    return result;
}

void tl_graph_player_arrive(tl_player *player, uint32_t task)
{
    meet(player->graph, task);
}

static void find_children(const tl_table *table, counting *counts)
{
    uint32_t *tasks = g_new(uint32_t, table->edges);
    for (uint32_t task = 0; task < table->count; task++) {
        for (uint32_t edge = table->first_parent[task]; edge < table->first_parent[task + 1];
             edge++) {
            tasks[edge] = task;
        }
    }
    counts->first_child = tl_group_starts(table->parents, table->edges, table->count);
    counts->children = tl_group_members(table->parents, tasks, counts->first_child, table->count);
    g_free(tasks);
}

static int build_counts(tl_graph_player *graph)
{
    const tl_table *table = graph->table;
    counting *counts = g_new0(counting, 1);
    graph->state = counts;
    find_children(table, counts);
    counts->unmet = tl_host_alloc(table->count * sizeof *counts->unmet);
    if (counts->unmet == NULL) {
        return TL_ENOMEM;
    }
    for (uint32_t task = 0; task < table->count; task++) {
        const uint32_t *parents = NULL;
        tl_atomic_init(&counts->unmet[task], 1 + tl_table_parents(table, task, &parents));
    }
    return 0;
}

static void release_counts(tl_graph_player *graph)
{
    counting *counts = graph->state;
    tl_host_free((void *)counts->unmet);
    g_free(counts->first_child);
    g_free(counts->children);
    g_free(counts);
}

const tl_graph_method tl_as_arrivals = {build_counts, NULL, release_counts};
