/* The runtime's state.
 *
 * Three words recur. A *worker* is a seat: the right to run one task at a time, with the counters
 * and the part of the queue that go with it. A *thread* sits on a worker, or is parked without one.
 * A *guest* is a seat that an outside thread holds while it submits.
 *
 * Lock order, outermost first:
 *   resize lock, guest seat, the locks of a part (requests, futures), timer lock, pool lock,
 *   and innermost any one lock of the queue or of the record cache.
 * No user code runs under any of them. pool.c explains how workers sleep and wake.
 */
#ifndef TASKLAB_CORE_H
#define TASKLAB_CORE_H

#include <tasklab.h>
#include <tasklab/slot/idle.h>
#include <tasklab/slot/priority.h>
#include <tasklab/slot/queue.h>
#include <tasklab/slot/tuner.h>

#include "latch.h"
#include "settings.h"

/* Here and elsewhere, a size under #ifndef is one that the check runner makes tiny. */
#ifndef TL__GUESTS
#define TL__GUESTS 8
#endif
#ifndef TL__WAIT_LISTS
#define TL__WAIT_LISTS 128
#endif

typedef struct tl__worker tl__worker;
typedef struct tl__thread tl__thread;
typedef struct tl__waiter tl__waiter;
typedef struct tl__block tl__block;

enum tl__phase {
    TL__FORKED, /* Zero, which is how the child of a fork() finds the whole runtime. */
    TL__RUNNING,
    TL__DRAINING,
    TL__DISCARDING, /* Also after either kind of stop has returned. */
};

enum tl__activity {
    TL__BUSY,
    TL__SEARCHING,
    TL__ASLEEP,
    TL__RETIRED, /* Outside the pool's present size. */
    TL__ACTIVITIES,
};

/* What the core itself has for the workers, in tl_runtime.notices. */
enum tl__notice {
    TL__RESUMABLE = 1 << 0, /* A parked thread can go on, and needs a worker. */
    TL__HELD = 1 << 1,      /* The core holds tasks. */
    TL__LENDABLE = 1 << 2,  /* It does, and a spare thread could run one. */
    TL__WATCHED = 1 << 3,   /* Somebody waits for all workers to fall asleep. */
};

struct tl__worker {
    /* Used only by the thread that sits here, though any thread may read a tally. */
    tl_seat seat;
    tl_runtime *runtime;
    tl_queue *queue;
    tl__thread *thread;
    const tl__frame *frame; /* Of the running task. */
    tl__latch *owed_latch;  /* See tl__owe(). */
    uint64_t owed;
    tl_tally tasks;
    struct {
        tl__block *filling;
        tl__block *next; /* Taken early, so that it can be prefetched. May be NULL. */
        uint32_t used_bytes;
        uint32_t handed_out;
        tl__block *emptying;
        uint32_t freed;
    } records;
    uint32_t search_share; /* What this worker has added to tl_runtime.searchers. */
    bool is_traced;
    tl_tally sleeps;
    tl_tally wakes;
    tl_tally lends;
    tl_tally lock_waits;
    tl_tally lock_wait_ns;
    tl_tally blocking_depth;
    tl_tally charged_to; /* The activity that has gone on since `since_ns`. */
    tl_tally since_ns;
    tl_tally spent_ns[TL__ACTIVITIES];
    _Atomic uint32_t is_occupied; /* A guest seat's lock. */

    /* Shared. Moves to and from ASLEEP and RETIRED, and the links, are under the pool lock. */
    alignas(TL_CACHE_LINE) _Atomic uint32_t activity;
    tl__worker *next_sleeper;
    tl__worker *previous_sleeper;
};

/* Takes a wait off a coroutine's small stack, and onto its thread's. */
typedef struct tl__detour {
    void (*wait)(struct tl__detour *self, tl__latch *latch, const _Atomic uint32_t *taker);
} tl__detour;

struct tl__thread {
    tl_runtime *runtime;
    tl_host_thread *host;
    tl__thread *next_started;
    tl__detour *detour;                /* NULL unless the thread is on a coroutine's stack. */
    const struct tl__request *request; /* That it runs now, or NULL. */
    struct tl__stretch *stretch;       /* What the trace knows of the running task, or NULL. */

    /* Written under the pool lock. */
    tl__worker *worker;      /* NULL while parked. */
    _Atomic uint32_t seated; /* What a parked thread sleeps on. */
    tl_task *first_task;     /* Comes with a lent worker. */
    bool is_resumable;
    tl__thread *next; /* Among the spare or the resumable threads. */
};

/* One wait in progress, in the waiting thread's frame. */
struct tl__waiter {
    tl__latch *latch;
    const _Atomic uint32_t *taker;
    bool is_patient;         /* See watch_child(). */
    tl__thread *thread;      /* NULL for an outside thread, */
    _Atomic uint32_t signal; /* which sleeps on this. */
    tl__waiter **list;       /* NULL until enlisted. */
    tl__waiter *next;
};

typedef struct tl__wakes {
    unsigned count;
    _Atomic uint32_t *words[2];
} tl__wakes;

/* Groups of fields that different threads write lie on different cache lines. */
struct tl_runtime {
    /* Read often, written seldom or never. */
    _Atomic uint32_t phase;
    _Atomic uint32_t size;
    _Atomic uint32_t notices;
    _Atomic uint32_t exiting;
    tl_options options; /* With the defaults filled in. */
    unsigned cpus;
    unsigned seat_count;
    tl__worker *seats; /* The workers, then the guests. */
    tl_queue *queue;
    tl_priority *priority;
    tl_idle *idle;
    int64_t created_ns;
    unsigned parts_created;
    tl_setup setups[TL_SLOT_COUNT];

    /* Each part keeps its state to itself. */
    struct tl__futures *futures;
    struct tl__requests *requests;
    struct tl__sizing *sizing;
    struct tl__timers *timers;
    struct tl__trace *trace; /* NULL unless it records. */
    struct tl__tuning *tuning;

    alignas(TL_CACHE_LINE) _Atomic uint32_t sleepers;
    alignas(TL_CACHE_LINE) _Atomic uint32_t searchers;
    alignas(TL_CACHE_LINE) _Atomic uint64_t queued; /* Counted only under a queue limit. */
    alignas(TL_CACHE_LINE) _Atomic uint64_t holds;  /* See tl__hold(). */

    alignas(TL_CACHE_LINE) tl_mutex record_lock;
    tl__block *free_blocks;
    unsigned free_block_count;

    alignas(TL_CACHE_LINE) tl_mutex pool_lock; /* Guards all that follows. */
    tl__wakes owed_wakes;
    tl__worker *last_asleep;
    unsigned awake;
    unsigned watchers;
    _Atomic uint32_t quiet_epoch; /* What the watchers sleep on. */
    unsigned waiting_tasks;
    tl__thread *started;
    tl__thread *spares;
    unsigned spares_started;
    bool spare_failed;
    tl__thread *first_resumable;
    tl__thread *last_resumable;
    tl_task *held;
    unsigned next_ticket;
    tl__waiter *waiters[TL__WAIT_LISTS];
};

static inline tl__worker *tl__this_worker(void)
{
    return tl_host_local();
}

/* The calling thread's worker if it is one of this runtime's, or else NULL. */
static inline tl__worker *tl__worker_in(const tl_runtime *runtime)
{
    tl__worker *worker = tl__this_worker();
    return worker != NULL && worker->runtime == runtime ? worker : NULL;
}

static inline bool tl__is_forked(const tl_runtime *runtime)
{
    return runtime->seats == NULL;
}

/* Whether a task that has not started must be cancelled. */
TL_INLINE bool tl__is_discarding(const tl_runtime *runtime)
{
    return tl_load(&runtime->phase, TL_RELAXED) == TL__DISCARDING;
}

/* The first check of a public call. */
static inline int tl__check_runtime(const tl_runtime *runtime)
{
    if (TL_UNLIKELY(runtime == NULL)) {
        return TL_EINVAL;
    }
    return TL_UNLIKELY(tl__is_forked(runtime)) ? TL_EFORKED : 0;
}

/* A part is a piece of the runtime with a life of its own. parts.c lists them. */
typedef struct tl__part {
    int (*create)(tl_runtime *runtime);  /* Leaves nothing behind if it fails. */
    int (*destroy)(tl_runtime *runtime); /* The workers have been joined. */

    /* The rest may be NULL. `stop` follows a move to DRAINING or DISCARDING, perhaps more than once
     * and on several threads; no submission that saw the earlier phase is still on a guest seat. */
    void (*stop)(tl_runtime *runtime, enum tl__phase phase);
    bool (*is_stuck)(tl_runtime *runtime);   /* Asked when all is quiet: is work left over? */
    bool (*is_waiting)(tl_runtime *runtime); /* The same: is there work that a tick may free? */
} tl__part;

extern const tl__part *const tl__parts[];
extern const unsigned tl__part_count;

/* stop.c: a hold is accepted work that is neither queued nor running, such as a delay. While there
 * is one, the runtime is not idle. Release it after pushing whatever it has turned into. */
void tl__hold(tl_runtime *runtime);
void tl__release_hold(tl_runtime *runtime);

/* exclusion.c: around a wait on a thread that is running a request. */
TL_NOINLINE void tl__stall_keys(tl__worker *worker, const struct tl__request *request,
                                bool is_stalled);

/* resize.c: as tl_runtime_resize(), without the checks. */
int tl__resize(tl_runtime *runtime, unsigned threads);

/* tuning.c: starts the tuner's timer, if it wants one. */
int tl__start_tuning(tl_runtime *runtime);

#endif
