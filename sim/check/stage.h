/* The stage on which a scenario plays: a small runtime of a random shape, a rival thread that
 * stops, resizes or starves it meanwhile, and probes, which are tasks that check how they are run.
 *
 * Scenarios are compiled without instrumentation. Their own variables are outside the memory model,
 * so keeping score orders nothing and hides no race.
 */
#ifndef TASKLAB_SIM_CHECK_STAGE_H
#define TASKLAB_SIM_CHECK_STAGE_H

#include <tasklab.h>

#include "check.h"

#define TL_STAGE_WORKERS 3
#define TL_STAGE_PROBES 32
#define TL_PROBE_FAILURE 7 /* What a probe returns that is meant to fail. */

typedef struct tl_probe tl_probe;

typedef struct tl_scenario {
    const char *name;
    const char *summary;
    void (*play)(void);
    void (*finish)(void); /* Unless NULL, follows a play once the runtime is destroyed. */
    unsigned weight;      /* Its share of a search. */
    bool needs_no_runtime;
    bool varies_size;  /* The tuner and the scenario may resize the pool. */
    bool has_no_rival; /* And at least two workers. */
    bool limits_queue; /* Some runs have a queue limit. */
} tl_scenario;

#define TL_MOST_SCENARIOS 64

/* Ends with NULL. */
extern const tl_scenario *const tl_scenarios[];

typedef struct tl_stage_state {
    tl_runtime *runtime;
    tl_options options;
    bool is_stopping;   /* Submissions may be refused. */
    bool is_discarding; /* Accepted work may be cancelled. */
    bool has_stopped;
    bool is_scarce;    /* Memory and threads may run out. */
    bool may_be_stuck; /* The scenario has left, or may leave, work that can never run. */
    bool has_long_tasks;
    unsigned lulls; /* The moments so far at which no thread could move. */
} tl_stage_state;

extern tl_stage_state tl_stage;

/* Runs one interleaving. `settings` are as in tl_options; it varies the parameters not named. */
const tl_finding *tl_stage_run(const tl_scenario *scenario, const char *settings, uint64_t seed);

/* ---- For scenarios ---- */

static inline bool tl_by_chance(unsigned one_in)
{
    return tl_check_choose(one_in) == 0;
}

/* Fails the run unless the condition holds. */
void tl_expect(bool condition, const char *otherwise);

/* Whether a call succeeded. Fails the run on an error that nothing on the stage accounts for. */
bool tl_succeeds(int error);

/* Fails the run unless a wait gave this result, or an error that the stage accounts for. */
void tl_expect_result(int result, int expected);

/* Fails the run unless a wait found the runtime idle, or stuck where the scenario may leave it so.
 */
void tl_expect_idle(int result);

/* Starts a thread outside the pool, whatever the scarcity. */
tl_host_thread *tl_stage_thread(const char *name, void (*body)(void *), void *argument);

/* The caller is free to reuse this memory, so any access that is still to come is a race. */
void tl_stage_reclaim(const void *object, size_t bytes);

/* Says that the scenario may leave work that can never run, which a drain then cancels. */
void tl_stage_may_get_stuck(void);

/* Drains or discards, and checks that all accepted work is over. */
void tl_stage_stop(bool discards);

/* Plays a part here, or one time in three inside a task. The part's probe is then not NULL. */
void tl_stage_anywhere(void (*part)(tl_probe *probe));

/* Plain accesses to a scenario's data, which the runtime's promises should have ordered. */
void tl_stage_read(const int *data);
void tl_stage_write(int *data);

/* Counts towards the moment at which the rival acts. */
void tl_stage_progress(void);

/* ---- Probes ---- */

struct tl_probe {
    /* For the scenario to set. */
    void (*script)(tl_probe *probe); /* What it does between its start and its end. */
    void *context;
    int result;
    uint32_t after; /* The probes that must have ended before it starts, a bit for each. */
    bool may_be_skipped;
    bool must_be_skipped;
    bool has_callback; /* It is told if it is cancelled. */
    bool is_gated;     /* It may be waiting for a time, a key or anything else but a worker. */
    bool is_long;
    const unsigned *needs; /* Unless NULL, it is not ready while this is 0. */

    int number;
    bool is_accepted;
    bool is_closed; /* It was refused, or somebody was told that it is over. */
    bool has_started;
    bool has_ended;
    bool was_cancelled;
    int input; /* Plain data, on its way in and out. Only the accesses count. */
    int output;
};

tl_probe *tl_probe_new(void (*script)(tl_probe *probe), void *context);

static inline uint32_t tl_probe_bit(const tl_probe *probe)
{
    return UINT32_C(1) << probe->number;
}

/* A task's function and its `cancelled` callback. The argument is the probe. */
int tl_probe_run(void *argument);
void tl_probe_cancelled(void *argument);

/* Takes the result of its submission, and returns whether it was accepted. */
bool tl_probe_submitted(tl_probe *probe, int error);

/* The runtime has told the caller that the probe is over. */
void tl_probe_awaited(tl_probe *probe);

/* Spawns it, with or without a rank and a callback. `group` may be NULL. */
bool tl_probe_spawn(tl_probe *probe, tl_group *group);

/* ---- For the stage ---- */

void tl_probes_reset(void);

/* The runtime has told the caller that all accepted work is over. */
void tl_probes_awaited(void);

/* A probe that waits for nothing but a worker, or NULL. */
const tl_probe *tl_probes_find_ready(void);

/* Fails the run if work waits beside an idle worker. For when no thread can move. */
void tl_stage_inspect(void);

#endif
