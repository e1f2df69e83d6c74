/* What the ways to play a graph share, and the plainest of them: the runtime's own graphs. */
#include "sim/workload/player/graph.h"

/* A node is ready once it has arrived and its last parent has ended. If no parent kept it, it came
 * as a request does, and counts in the backlog. */
static void note_readiness(const tl_graph_player *graph, tl_job *job)
{
    const uint32_t *parents = NULL;
    uint32_t count = tl_table_parents(graph->table, (uint32_t)job->number, &parents);
    for (uint32_t index = 0; index < count; index++) {
        job->ready_ns = MAX(job->ready_ns, graph->nodes[parents[index]].end_ns);
    }
    const int64_t *arrival_ns = graph->table->arrival_ns;
    job->is_arrival = arrival_ns != NULL && job->ready_ns == arrival_ns[job->number];
}

int tl_played_node_run(void *argument)
{
    tl_played_node *node = argument;
    tl_job job = tl_job_listed(node->graph->player, tl_played_node_task(node));
    int result = tl_job_result(&job);
    /* Only a timeline needs it this early, and reading the parents would slow a measured run. */
    if (job.player->options->spans > 0) {
        note_readiness(node->graph, &job);
    }
    node->end_ns = tl_job_run_phases(&job);
    node->start_ns = job.start_ns;
    node->worker = job.worker;
    node->outcome = tl_outcome_of(result);
    return result;
}

static TL_NOINLINE int rank_node(tl_graph_player *graph, uint32_t task)
{
    tl_job job = tl_job_listed(graph->player, task);
    tl_rank rank;
    return tl_graph_set_rank(graph->state, task, tl_job_rank(&job, &rank));
}

static int add_node(tl_graph_player *graph, uint32_t task)
{
    int error = tl_graph_add(graph->state, tl_played_node_run, &graph->nodes[task], NULL);
    if (error == 0) {
        int64_t cost_ns = graph->table->compute_ns[task] + tl_table_block_ns(graph->table, task);
        error = tl_graph_set_cost(graph->state, task, cost_ns);
    }
    return error == 0 && graph->player->has_ranks ? rank_node(graph, task) : error;
}

/* A node is added only as an edge needs it, so that it is still in the cache when it is linked. */
static int build_nodes(tl_graph_player *graph)
{
    tl_graph *built = NULL;
    int error = tl_graph_create(&built);
    graph->state = built;
    uint32_t added = 0;
    for (uint32_t task = 0; error == 0 && task < graph->table->count; task++) {
        const uint32_t *parents = NULL;
        uint32_t count = tl_table_parents(graph->table, task, &parents);
        uint32_t highest = task;
        for (uint32_t index = 0; index < count; index++) {
            highest = MAX(highest, parents[index]);
        }
        for (; error == 0 && added <= highest; added++) {
            error = add_node(graph, added);
        }
        for (uint32_t index = 0; error == 0 && index < count; index++) {
            error = tl_graph_precede(built, parents[index], task);
        }
    }
    return error != 0 ? error : tl_graph_check(built, NULL);
}

static int start_nodes(tl_graph_player *graph)
{
    return tl_graph_start(graph->state, graph->player->runtime);
}

static void release_nodes(tl_graph_player *graph)
{
    if (graph->state != NULL) {
        tl_graph_wait(graph->state); /* The nodes know how each of them ended. */
        tl_graph_destroy(graph->state);
    }
}

const tl_graph_method tl_as_nodes = {build_nodes, start_nodes, release_nodes};

static const tl_graph_method *const methods[] = {
    [TL_PLAY_NODES] = &tl_as_nodes,
    [TL_PLAY_FUTURES] = &tl_as_futures,
    [TL_PLAY_PERMITS] = &tl_as_permits,
};

void tl_graph_player_build(tl_player *player)
{
    const tl_table *table = &player->workload->table;
    /* From the host, whose large allocations are the cheapest to fill. */
    tl_played_node *nodes = tl_host_alloc(table->count * sizeof *nodes);
    if (nodes == NULL) {
        tl_player_check(player, TL_ENOMEM, "build the graph");
        return;
    }
    tl_graph_player *graph = g_new(tl_graph_player, 1);
    bool has_arrivals = table->arrival_ns != NULL;
    player->playback->play = has_arrivals ? TL_PLAY_NODES : player->options->play;
    *graph = (tl_graph_player){
        .player = player,
        .table = table,
        .nodes = nodes,
        .method = has_arrivals ? &tl_as_arrivals : methods[player->playback->play],
    };
    for (uint32_t task = 0; task < table->count; task++) {
        graph->nodes[task] = (tl_played_node){.graph = graph, .outcome = TL_NOT_RUN};
    }
    player->graph = graph;
    tl_player_check(player, graph->method->build(graph), "build the graph");
}

void tl_graph_player_start(tl_player *player)
{
    if (player->graph->method->start != NULL) {
        tl_player_check(player, player->graph->method->start(player->graph), "start the graph");
    }
}

/* Only a failure cancels tasks. So without one a task that never ran was lost, and stays out of the
 * count, where the caller will miss it. */
static void note_nodes(const tl_graph_player *graph)
{
    bool has_failure = false;
    for (uint32_t task = 0; task < graph->table->count; task++) {
        has_failure |= graph->nodes[task].outcome == TL_FAILED;
    }
    for (uint32_t task = 0; task < graph->table->count; task++) {
        const tl_played_node *node = &graph->nodes[task];
        tl_job job = tl_job_listed(graph->player, task);
        note_readiness(graph, &job);
        job.start_ns = node->start_ns;
        job.worker = node->worker;
        if (node->outcome != TL_NOT_RUN) {
            tl_job_end(&job, node->outcome, node->end_ns);
        } else if (has_failure) {
            tl_job_end(&job, TL_CANCELLED, 0);
        }
    }
}

void tl_graph_player_finish(tl_player *player)
{
    tl_graph_player *graph = g_steal_pointer(&player->graph);
    graph->method->release(graph);
    note_nodes(graph);
    player->playback->record->submitted += graph->table->count;
    tl_host_free(graph->nodes);
    g_free(graph);
}
