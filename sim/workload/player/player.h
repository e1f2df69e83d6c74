/* What the player's files share.
 *
 * The player's own accesses to memory are not host calls, so in a simulation it costs nothing: only
 * what it asks of the runtime takes time.
 */
#ifndef TASKLAB_SIM_WORKLOAD_PLAYER_PLAYER_H
#define TASKLAB_SIM_WORKLOAD_PLAYER_PLAYER_H

#include <pthread.h>

#include <tasklab/host.h>

#include "sim/workload/player/play.h"
#include "sim/workload/stream.h"
#include "sim/workload/table.h"

#ifdef TL_SIMULATED
#include "sim/machine/machine.h"
#define TL_PLAYER_SIMULATES true
#define tl_player_clock_ns tl_machine_now_ns
#else
#define TL_PLAYER_SIMULATES false
#define tl_player_clock_ns tl_host_now_ns
#endif

/* What a task returns when the workload says that it fails. */
#define TL_PLAYED_FAILURE (-1)

typedef struct tl_graph_player tl_graph_player;

typedef struct tl_player {
    const tl_workload *workload;
    const tl_play_options *options;
    tl_playback *playback;
    tl_runtime *runtime;
    int64_t origin_ns;                /* The clock at the workload's time 0. */
    int64_t quarters_ns[TL_QUARTERS]; /* All 0 unless tasks arrive over time. */
    uint64_t table_key;               /* From tl_whole_table_key(). */
    bool has_ranks;
    tl_record *
        *records; /* One for each worker, or just one on a simulation's single real thread. */
    pthread_mutex_t lock; /* Of the playback, which also takes what other threads note. */
    _Atomic bool has_failed;
    tl_graph_player *graph;
    tl_task_id **task_ids; /* Of each class's instances. */
} tl_player;

/* One task, from the draws that define it to its end. */
typedef struct tl_job {
    tl_player *player;
    uint64_t identity; /* The same under every seed, for the digest. */
    uint64_t number;
    tl_branch branch;
    const tl_children *children;
    int64_t compute_ns;
    int64_t block_ns;
    int64_t ready_ns;
    int64_t start_ns;
    uint32_t worker;
    uint16_t class_index;
    bool is_listed;  /* In the table. */
    bool is_arrival; /* A submitter brought it, and no task forked it. */
    bool is_warm_up;
} tl_job;

static inline int64_t tl_player_now_ns(const tl_player *player)
{
    return tl_player_clock_ns() - player->origin_ns;
}

static inline const tl_class *tl_job_class(const tl_job *job)
{
    return tl_workload_class(job->player->workload, job->class_index);
}

/* Inline, since a graph makes each job three times, and uses few of its fields each time. */
TL_INLINE tl_job tl_job_listed(tl_player *player, uint32_t task)
{
    static const tl_children no_children;
    const tl_table *table = &player->workload->table;
    int64_t arrival_ns = tl_table_arrival_ns(table, task);
    bool is_trace = table->arrival_ns != NULL && table->edges == 0;
    return (tl_job){
        .player = player,
        .identity = task,
        .number = task,
        .branch.key = tl_hash(player->table_key, task),
        .children = &no_children,
        .compute_ns = table->compute_ns[task],
        .block_ns = tl_table_block_ns(table, task),
        .ready_ns = arrival_ns,
        .class_index = (uint16_t)tl_table_class(table, task),
        .is_listed = true,
        .is_arrival = is_trace,
        .is_warm_up = is_trace && task + 1 <= player->options->warm_up * table->count,
    };
}

/* play.c. Returns whether `error` is 0, and otherwise keeps it if it is the first. */
bool tl_player_check(tl_player *player, int error, const char *action);

/* job.c: a task's making, its own phases, and the noting of its end. */
tl_job tl_job_arrived(tl_player *player, const tl_stream *stream, uint32_t source);
tl_job tl_job_child(const tl_job *parent, uint32_t child, int64_t ready_ns);

/* Fills in the job's rank and returns it, or returns NULL if the workload has none. */
const tl_rank *tl_job_rank(const tl_job *job, tl_rank *rank);

/* On a worker. Sets `start_ns` and `worker`, computes, blocks, and returns the time. */
int64_t tl_job_run_phases(tl_job *job);

/* 0, or TL_PLAYED_FAILURE if it is one of those that fail. */
int tl_job_result(const tl_job *job);

static inline tl_outcome tl_outcome_of(int result)
{
    return result == 0 ? TL_DONE : TL_FAILED;
}

/* Any thread, once for each job. */
void tl_job_end(const tl_job *job, tl_outcome outcome, int64_t end_ns);

static inline tl_record *tl_player_record(const tl_player *player, unsigned worker)
{
    return player->records[TL_PLAYER_SIMULATES ? 0 : worker];
}

/* request.c: runs a job with its children, and ends it. */
int tl_job_run(tl_job *job);

/* Submits a copy of a job as light work. Any thread. */
void tl_job_spawn(const tl_job *job);

/* How long after its arrival the job is withdrawn unless it has started, or TL_FOREVER. */
int64_t tl_job_patience_ns(const tl_job *job);

/* fan_out.c: starts a request's children as futures, and ends it later. On its worker. */
void tl_job_fan_out(const tl_job *request, tl_outcome outcome, uint32_t count, int64_t now_ns);

/* registered.c. The first registers every class's instances. A request returns its handle if the
 * job is one to withdraw, and otherwise NULL. */
void tl_player_register(tl_player *player);
tl_request *tl_job_request(const tl_job *job);
void tl_player_forget_tasks(tl_player *player);

/* submitter.c. A run brings every arrival at its time, and returns after the last. */
typedef struct tl_submitters tl_submitters;
tl_submitters *tl_submitters_new(tl_player *player);
void tl_submitters_run(tl_submitters *all);
void tl_submitters_finish(tl_submitters *all, tl_record *sum);

/* graph.c. The first prepares all that can be done before time 0. The last notes each task's
 * end and frees the rest, once the runtime is idle. */
void tl_graph_player_build(tl_player *player);
void tl_graph_player_start(tl_player *player);
void tl_graph_player_arrive(tl_player *player, uint32_t task);
void tl_graph_player_finish(tl_player *player);

#endif
