/* A run from start to end: prepare, let the pool fall idle, play, and read the counters. */
#include "sim/workload/player/player.h"

bool tl_player_check(tl_player *player, int error, const char *action)
{
    if (TL_UNLIKELY(error != 0) && !atomic_exchange(&player->has_failed, true)) {
        player->playback->error = error;
        player->playback->action = action;
    }
    return error == 0;
}

static void survey(tl_player *player)
{
    const tl_workload *workload = player->workload;
    player->table_key = tl_whole_table_key(player->options->runtime.seed);
    player->has_ranks = tl_workload_has_ranks(workload);
    int64_t horizon_ns = 0;
    for (uint32_t index = 0; index < workload->sources->len; index++) {
        double end_ns = tl_source_expected_end_ns(tl_workload_source(workload, index));
        horizon_ns = MAX(horizon_ns, (int64_t)end_ns);
    }
    for (uint32_t task = 0; workload->table.arrival_ns != NULL && task < workload->table.count;
         task++) {
        horizon_ns = MAX(horizon_ns, workload->table.arrival_ns[task]);
    }
    for (int quarter = 0; quarter < TL_QUARTERS; quarter++) {
        player->quarters_ns[quarter] =
            horizon_ns - horizon_ns / TL_QUARTERS * (TL_QUARTERS - 1 - quarter);
    }
}

static void subtract_counters(tl_counters *counters, const tl_counters *before)
{
    counters->tasks -= before->tasks;
    counters->steals -= before->steals;
    counters->failed_steals -= before->failed_steals;
    counters->sleeps -= before->sleeps;
    counters->wakes -= before->wakes;
    counters->lends -= before->lends;
    counters->lock_waits -= before->lock_waits;
    counters->busy_ns -= before->busy_ns;
    counters->search_ns -= before->search_ns;
    counters->sleep_ns -= before->sleep_ns;
    counters->lock_wait_ns -= before->lock_wait_ns;
}

/* `lead_ns` is how long the runtime had lived at the workload's time 0. */
static void read_pool(tl_player *player, int64_t lead_ns)
{
    tl_playback *playback = player->playback;
    tl_strategy_counter counter;
    while (tl_runtime_strategy_counter(player->runtime, playback->strategy_counters->len,
                                       &counter) == 0) {
        g_array_append_val(playback->strategy_counters, counter);
    }
    g_array_set_size(playback->sizes, TL_SIZE_HISTORY);
    tl_size_change *sizes = &g_array_index(playback->sizes, tl_size_change, 0);
    size_t count = tl_runtime_size_history(player->runtime, sizes, TL_SIZE_HISTORY);
    g_array_set_size(playback->sizes, (guint)count);
    for (size_t index = 0; index < count; index++) {
        sizes[index].time_ns = MAX(sizes[index].time_ns - lead_ns, 0);
    }
    playback->mean_threads =
        count == 1 ? sizes[0].threads : tl_runtime_mean_threads(player->runtime);
}

/* Requests that can never run are a result, and end as cancelled. */
static bool check_idle(tl_player *player, int error)
{
    return tl_player_check(player, error == TL_ESTUCK ? 0 : error, "wait for the tasks");
}

static void measure(tl_player *player, tl_submitters *submitters, int64_t created_ns)
{
    tl_playback *playback = player->playback;
    /* Starting the threads is no part of the workload. */
    if (!check_idle(player, tl_runtime_wait_idle(player->runtime, TL_FOREVER))) {
        return;
    }
    tl_counters before;
    tl_runtime_counters(player->runtime, TL_ALL_WORKERS, &before);
    int64_t cpu_before_ns = tl_host_process_cpu_ns();
    player->origin_ns = tl_player_clock_ns();

    if (player->graph != NULL) {
        tl_graph_player_start(player);
    }
    tl_submitters_run(submitters);
    check_idle(player, tl_runtime_wait_idle(player->runtime, TL_FOREVER));

    playback->cpu_ns = tl_host_process_cpu_ns() - cpu_before_ns;
    tl_runtime_counters(player->runtime, TL_ALL_WORKERS, &playback->counters);
    subtract_counters(&playback->counters, &before);
    read_pool(player, player->origin_ns - created_ns);
}

static void play_on_runtime(tl_player *player, int64_t created_ns)
{
    /* Until time 0 is known. Deadlines that are set while building count from here. */
    player->origin_ns = tl_player_clock_ns();
    if (tl_workload_has_graph(player->workload)) {
        tl_graph_player_build(player);
    }
    tl_player_register(player);
    tl_submitters *submitters = tl_submitters_new(player);
    if (!player->has_failed) {
        measure(player, submitters, created_ns);
    }
    check_idle(player, tl_runtime_drain(player->runtime, TL_FOREVER));
    if (player->graph != NULL) {
        tl_graph_player_finish(player);
    }
    tl_submitters_finish(submitters, player->playback->record);
    tl_player_forget_tasks(player);
}

void tl_play_workload(const tl_workload *workload, const tl_play_options *options,
                      tl_playback *playback)
{
    *playback = (tl_playback){
        .record = tl_record_new(workload->classes->len),
        .strategy_counters = g_array_new(FALSE, FALSE, sizeof(tl_strategy_counter)),
        .sizes = g_array_new(FALSE, FALSE, sizeof(tl_size_change)),
    };
    unsigned records = TL_PLAYER_SIMULATES ? 1 : options->runtime.max_threads;
    tl_player player = {.workload = workload,
                        .options = options,
                        .playback = playback,
                        .records = g_new(tl_record *, records),
                        .lock = PTHREAD_MUTEX_INITIALIZER};
    for (unsigned worker = 0; worker < records; worker++) {
        player.records[worker] = tl_record_new(workload->classes->len);
    }
    survey(&player);

    int64_t created_ns = tl_player_clock_ns();
    int error = tl_runtime_create(&player.runtime, &options->runtime);
    if (tl_player_check(&player, error, "create the runtime")) {
        play_on_runtime(&player, created_ns);
        tl_player_check(&player, tl_runtime_destroy(player.runtime), "destroy the runtime");
    }
    for (unsigned worker = 0; worker < records; worker++) {
        tl_record_merge(playback->record, player.records[worker]);
        tl_record_free(player.records[worker]);
    }
    tl_record_cut_spans(playback->record, options->spans);
    g_free(player.records);
}

void tl_playback_clear(tl_playback *playback)
{
    if (playback->record != NULL) {
        tl_record_free(playback->record);
        g_array_unref(playback->strategy_counters);
        g_array_unref(playback->sizes);
    }
    *playback = (tl_playback){0};
}
