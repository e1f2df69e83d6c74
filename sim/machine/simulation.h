/* The state of the one simulation that a process runs at a time.
 *
 * Each thread is a fiber with a clock of its own. A fiber runs ahead freely through plain code, but
 * before anything that another could observe it *catches up*: it lets every fiber with an earlier
 * clock go first. So events happen in the order of virtual time, and ties in the order of
 * scheduling.
 *
 *   agenda.c    which fiber runs next        caches.c    what an access to memory costs
 *   cores.c     which fiber has which core   polls.c     busy-waiting
 *   topology.c  where a core is, how fast    arena.c     memory
 *   threads.c   threads, clocks and futexes  strays.c    objects outside that memory
 */
#ifndef TASKLAB_SIM_SIMULATION_H
#define TASKLAB_SIM_SIMULATION_H

#include <tasklab/host.h>

#include "machine.h"
#include "runtime/host/context.h"

#define TL_SIM_OUTSIDE_CORES 64 /* Shared in turn by the threads that have a core of their own. */
#define TL_SIM_GROUP_CORES 64   /* That one word has a bit for. */
#define TL_SIM_GROUPS ((TL_MAX_CORES + TL_SIM_OUTSIDE_CORES) / TL_SIM_GROUP_CORES)

typedef struct tl_host_thread tl_fiber;

struct tl_host_thread {
    int64_t clock_ns;
    bool is_on_agenda; /* At `clock_ns`, which only tl_agenda_add() may then change. */
    bool is_looking;   /* It is reading the condition of a poll, */
    bool is_polling;   /* or is parked until that may have changed. */
    uint32_t core;     /* The one it has, or had last. tl_fiber_move() sets it, with these three: */
    uint64_t *copies;  /* of tl_simulation.copies, the table of its group; */
    uint64_t core_bit; /* its bit in those words; */
    uint32_t group_bit; /* and its group's in tl_line.groups. */
    void *local;
    tl__context context;

    bool own_core;
    bool has_ended;
    uint32_t speed; /* At which it is computing on an uneven machine; else 0. */
    int64_t on_core_since_ns;
    int64_t cpu_ns; /* Up to then. */
    int64_t cpu_at_wake_ns;
    int64_t unfinished_ns; /* What it was in the middle of when it lost its core. */
    int64_t handicap_ns;   /* Added to its CPU time, when a fair scheduler compares threads. */
    tl_fiber *next_runnable;

    const void *futex; /* The word that it sleeps on, or NULL. */
    tl_fiber *next_sleeper;

    bool was_disturbed;
    uint32_t *watched; /* The lines that its condition read. */
    uint32_t watched_count;
    uint32_t watched_capacity;
    tl_fiber *next_poller;

    unsigned number;
    void (*body)(void *);
    void *argument;
    tl_fiber *joiner;
    tl_fiber *next_started;
    tl__stack stack;
};

/* What is known of one cache line of the arena. */
typedef struct tl_line {
    int64_t free_at_ns; /* It serves one taker at a time. */
    uint32_t groups;    /* A bit for each group of cores in which one has a copy. */
    uint16_t owner;     /* The core that wrote it last, if any has a copy. */
    bool is_watched;
    uint8_t size_class; /* Of the allocation that starts here. */
} tl_line;

/* Where a core is. */
typedef struct tl_place {
    uint16_t physical_core;
    uint16_t socket;
} tl_place;

typedef struct tl_simulation {
    tl_fiber *current;
    int64_t horizon_ns; /* The earliest time on the agenda. */
    int64_t quickest_fetch_ns;
    bool has_costs;
    bool is_flat;   /* Every core is as near as every other. */
    bool is_uneven; /* Not every core computes at full speed all the time. */
    tl_fiber *pollers;
    tl_machine_report report;

    char *arena;
    size_t arena_used;
    tl_line *lines;
    uint64_t *copies[TL_SIM_GROUPS]; /* For each group and line, the cores that have a copy. */

    tl__context caller; /* Of tl_machine_run(). */
    tl_machine machine;
    tl_place places[TL_MAX_CORES + TL_SIM_OUTSIDE_CORES];
} tl_simulation;

extern tl_simulation tl_sim;

/* Ends the simulation at once. */
_Noreturn void tl_sim_stop(tl_machine_verdict verdict);

static inline void tl_fiber_move(tl_fiber *fiber, uint32_t core)
{
    fiber->core = core;
    fiber->copies = tl_sim.copies[core / TL_SIM_GROUP_CORES];
    fiber->core_bit = UINT64_C(1) << core % TL_SIM_GROUP_CORES;
    fiber->group_bit = UINT32_C(1) << core / TL_SIM_GROUP_CORES;
}

/* Addresses differ between runs, so this may choose a place in a table, but never an order. */
static inline uint32_t tl_sim_hash_address(const void *address)
{
    return (uint32_t)((uintptr_t)address * UINT64_C(0x9e3779b97f4a7c15) >> 40);
}

/* ---- agenda.c ---- */

bool tl_agenda_reserve(unsigned fibers);
void tl_agenda_close(void);

/* Puts a fiber on the agenda, or moves it there, and sets its clock. */
void tl_agenda_add(tl_fiber *fiber, int64_t time_ns);
void tl_agenda_remove(tl_fiber *fiber);

/* Makes the earliest fiber current and returns it, or NULL if the agenda is empty. */
tl_fiber *tl_agenda_advance(void);

/* Runs others until the current fiber's turn comes, which somebody must put on the agenda. */
void tl_agenda_suspend(void);

/* Goes on the agenda at its present clock, and suspends. */
void tl_agenda_yield(void);

/* Whether some other fiber's turn comes before the current one's next step. */
static inline bool tl_sim_is_ahead(void)
{
    return tl_sim.horizon_ns < tl_sim.current->clock_ns;
}

static inline void tl_sim_catch_up(void)
{
    if (tl_sim_is_ahead()) {
        tl_agenda_yield();
    }
}

/* ---- topology.c ---- */

/* Speeds are in hundredths of a percent, so that two percentages multiply exactly. */
#define TL_SIM_FULL_SPEED (TL_FULL_SPEED_PERCENT * TL_FULL_SPEED_PERCENT)

void tl_topology_open(void);
uint32_t tl_topology_speed(uint32_t core, bool has_busy_sibling);

/* ---- cores.c: the caller has caught up ---- */

void tl_cores_open(void);
void tl_cores_take(void); /* Waits its turn if none is free. */
void tl_cores_take_after_timer(void);
void tl_cores_release(void);

/* Whether waking the fiber now would have to interrupt a core other than the caller's. */
bool tl_cores_would_interrupt(const tl_fiber *sleeper);

void tl_cores_compute_unevenly(int64_t work_ns);
int64_t tl_cores_cpu_ns(int64_t now_ns);

/* Stands on the agenda like a fiber; when its turn comes, tl_cores_slice() runs instead. */
extern tl_fiber tl_sim_slicer;
void tl_cores_slice(void);

/* ---- caches.c ---- */

void tl_caches_open(void);

/* ---- polls.c ---- */

/* Tells the pollers that watch a line that it was written. */
void tl_polls_disturb(uint32_t line, int64_t time_ns);

void tl_polls_grow_and_watch(tl_fiber *poller, uint32_t line);

static inline void tl_polls_watch(tl_fiber *poller, uint32_t line)
{
    if (TL_UNLIKELY(poller->watched_count == poller->watched_capacity)) {
        tl_polls_grow_and_watch(poller, line);
        return;
    }
    tl_sim.lines[line].is_watched = true;
    poller->watched[poller->watched_count++] = line;
}

/* ---- strays.c ---- */

uint32_t tl_strays_line(const void *object);
void tl_strays_close(void);

/* ---- arena.c ---- */

bool tl_arena_open(void);
void tl_arena_close(void);

/* The number of a line that no allocation uses. */
uint32_t tl_arena_spare_line(void);

#endif
