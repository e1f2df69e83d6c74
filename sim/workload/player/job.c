/* One task: what it is, its compute and blocking phases, and what is noted of it. */
#include "sim/workload/player/player.h"

/* A thread's CPU clock is a system call, so only phases this long can afford to read it. */
#define LONG_PHASE_NS (100 * TL_MICROSECOND)

static void draw_phases(tl_job *job)
{
    const tl_class *class = tl_job_class(job);
    job->compute_ns = tl_draw_ns(job->branch.key, TL_DRAW_COMPUTE, &class->compute);
    job->block_ns = tl_draw_ns(job->branch.key, TL_DRAW_BLOCK, &class->block);
}

tl_job tl_job_arrived(tl_player *player, const tl_stream *stream, uint32_t source)
{
    const tl_class *class = tl_workload_class(player->workload, stream->source->class_index);
    tl_job job = {
        .player = player,
        .identity = ((uint64_t)(source + 1) << 48) + stream->count,
        .number = stream->count - 1,
        .branch = {stream->key, class->children.depth},
        .children = &class->children,
        .ready_ns = stream->arrival_ns,
        .class_index = (uint16_t)stream->source->class_index,
        .is_arrival = true,
    };
    draw_phases(&job);
    return job;
}

tl_job tl_job_child(const tl_job *parent, uint32_t child, int64_t ready_ns)
{
    tl_job job = {
        .player = parent->player,
        .identity = tl_hash(parent->identity, child),
        .number = parent->number,
        .branch = tl_branch_child(parent->children, parent->branch, child),
        .children = parent->children,
        .ready_ns = ready_ns,
        .class_index = (uint16_t)parent->children->class_index,
        .is_warm_up = parent->is_warm_up,
    };
    draw_phases(&job);
    return job;
}

/* A node's deadline counts from its arrival, which may be long before its parents end. */
static int64_t deadline_of(const tl_job *job)
{
    const tl_table *table = &job->player->workload->table;
    int64_t from_ns =
        job->is_listed ? tl_table_arrival_ns(table, (uint32_t)job->number) : job->ready_ns;
    return from_ns + tl_job_class(job)->deadline_ns;
}

const tl_rank *tl_job_rank(const tl_job *job, tl_rank *rank)
{
    if (!job->player->has_ranks) {
        return NULL;
    }
    const tl_class *class = tl_job_class(job);
    rank->priority = class->priority;
    rank->deadline_ns = class->deadline_ns > 0 ? job->player->origin_ns + deadline_of(job) : 0;
    return rank;
}

int tl_job_result(const tl_job *job)
{
    bool fails = tl_draw_chance(job->branch.key, TL_DRAW_FAILURE, tl_job_class(job)->failure);
    return fails ? TL_PLAYED_FAILURE : 0;
}

/* Returns the time at which it ended. */
static int64_t compute(const tl_job *job, tl_record *record)
{
    bool is_long = !TL_PLAYER_SIMULATES && job->compute_ns >= LONG_PHASE_NS;
    int64_t cpu_ns = is_long ? tl_host_thread_cpu_ns() : 0;
    tl_host_compute(job->compute_ns);
    cpu_ns = is_long ? tl_host_thread_cpu_ns() - cpu_ns : 0;
    int64_t end_ns = tl_player_now_ns(job->player);
    int64_t elapsed_ns = end_ns - job->start_ns;
    if (!is_long) {
        /* A short phase that took long lost its core meanwhile, and the clock says nothing. */
        bool is_known = !TL_PLAYER_SIMULATES && elapsed_ns < job->compute_ns + LONG_PHASE_NS;
        cpu_ns = is_known ? elapsed_ns : job->compute_ns;
    }
    record->requested_ns += job->compute_ns;
    record->achieved_ns += cpu_ns;
    record->computing_ns += elapsed_ns;
    return end_ns;
}

static int64_t block(const tl_job *job, tl_record *record, int64_t from_ns)
{
    tl_blocking_begin();
    tl_host_sleep_until(job->player->origin_ns + from_ns + job->block_ns);
    tl_blocking_end();
    int64_t end_ns = tl_player_now_ns(job->player);
    record->blocked_ns += end_ns - from_ns;
    return end_ns;
}

/* A span takes its place as it starts, so that those which fit are the earliest. */
static bool open_span(const tl_job *job, tl_record *record)
{
    if (record->spans->len >= job->player->options->spans) {
        record->spans_are_cut = true;
        return false;
    }
    tl_timeline_span span = {.ready_ns = job->ready_ns,
                             .start_ns = job->start_ns,
                             .task = job->number,
                             .worker = job->worker,
                             .class_index = job->class_index,
                             .is_listed = job->is_listed};
    g_array_append_val(record->spans, span);
    return true;
}

int64_t tl_job_run_phases(tl_job *job)
{
    job->worker = (uint32_t)tl_current_worker();
    job->start_ns = tl_player_now_ns(job->player);
    tl_record *record = tl_player_record(job->player, job->worker);
    guint span = record->spans->len;
    bool has_span = open_span(job, record);
    int64_t computed_ns = job->compute_ns > 0 ? compute(job, record) : job->start_ns;
    int64_t end_ns = job->block_ns > 0 ? block(job, record, computed_ns) : computed_ns;
    if (has_span) {
        g_array_index(record->spans, tl_timeline_span, span).computed_ns = computed_ns;
        g_array_index(record->spans, tl_timeline_span, span).end_ns = end_ns;
    }
    return end_ns;
}

static void note_latencies(const tl_job *job, tl_class_record *class, int64_t end_ns)
{
    int64_t wait_ns = MAX(job->start_ns - job->ready_ns, 0);
    class->longest_wait_ns = MAX(class->longest_wait_ns, wait_ns);
    if (!job->is_warm_up) {
        tl_histogram_add(&class->wait, wait_ns);
        tl_histogram_add(&class->response, MAX(end_ns - job->ready_ns, 0));
    }
}

/* Only tasks that wait count: in a short run on many cores, a large share may be running. */
static void note_backlog(const tl_job *job, tl_record *record, int64_t waited_until_ns)
{
    for (unsigned quarter = 0; quarter < TL_QUARTERS; quarter++) {
        int64_t moment_ns = job->player->quarters_ns[quarter];
        record->backlog[quarter] += job->ready_ns < moment_ns && moment_ns < waited_until_ns;
    }
}

static void note_end(const tl_job *job, tl_record *record, tl_outcome outcome, int64_t end_ns)
{
    const tl_class *class = tl_job_class(job);
    tl_class_record *noted = tl_record_class(record, job->class_index);
    noted->outcomes[outcome]++;
    record->last_end_ns = MAX(record->last_end_ns, end_ns);
    if (outcome != TL_CANCELLED) {
        note_latencies(job, noted, end_ns);
    }
    if (job->is_arrival) {
        record->arrivals++;
        note_backlog(job, record, outcome == TL_CANCELLED ? end_ns : job->start_ns);
    }
    if (class->deadline_ns > 0) {
        noted->missed_deadlines += outcome == TL_CANCELLED || end_ns > deadline_of(job);
    }
    if (class->timeout_ns > 0) {
        noted->timed_out += end_ns - job->ready_ns >= class->timeout_ns;
    }
    if (TL_PLAYER_SIMULATES) {
        /* A sum, so that the order in which ends are noted plays no part. */
        uint64_t hash = tl_hash(job->identity, (uint64_t)job->worker * 4 + outcome);
        record->digest += tl_hash(tl_hash(hash, (uint64_t)job->start_ns), (uint64_t)end_ns);
    }
}

void tl_job_end(const tl_job *job, tl_outcome outcome, int64_t end_ns)
{
    tl_player *player = job->player;
    int worker = TL_PLAYER_SIMULATES ? 0 : tl_current_worker();
    if (worker >= 0) {
        note_end(job, tl_player_record(player, (unsigned)worker), outcome, end_ns);
        return;
    }
    pthread_mutex_lock(&player->lock);
    note_end(job, player->playback->record, outcome, end_ns);
    pthread_mutex_unlock(&player->lock);
}
