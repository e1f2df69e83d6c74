/* How futures are built. future.c ends and cancels them; each other file adds a type.
 *
 * Futures form trees, since each has one *consumer* at most. Ending flows from the inputs to the
 * consumer, and cancelling flows back. Three meetings are settled by one atomic OR on the state:
 *
 *   ENDED and ATTACHED   Whichever of the ender and the consumer comes second tells the consumer.
 *   ENDED and WAITED     Only a future that somebody waits for needs its latch opened.
 *   CLAIMED              A consumer owns its inputs. Whichever comes first, its own work or a
 *                        canceller, takes them over, and the other leaves them alone.
 *
 * A future is freed with the last reference. Its owner has one, and its work has one until it ends.
 */
#ifndef TASKLAB_CORE_FUTURE_H
#define TASKLAB_CORE_FUTURE_H

#include "task.h"

/* In the task's `state`. */
enum {
    TL__ENDED = 1 << 0,
    TL__ATTACHED = 1 << 1,
    TL__WAITED = 1 << 2,
    TL__CLAIMED = 1 << 3,
    TL__CANCELLED = 1 << 4,
    TL__HAS_NOTICE = 1 << 5,
};

/* What one ending or cancellation has set off, and its thread has yet to do. Working through lists
 * is what lets a tree of any depth end on a small stack. */
typedef struct tl__agenda {
    tl_future *to_cancel;
    tl_future *to_finish;
    tl_future *ready; /* The last task to become ready, which is not in the queue yet. */
    tl_runtime *ready_on;
} tl__agenda;

/* Any of the functions may be NULL if it has no cause to be called. */
typedef struct tl__future_type {
    /* An input has ended. */
    void (*notify)(tl_future *self, tl_future *input, tl__agenda *agenda);
    /* Its turn in the queue has come. Returns the worker's next task, or NULL. */
    tl_task *(*run)(tl__worker *worker, tl_future *self);
    /* Its turn has come after tl__agenda_finish(). */
    void (*finish)(tl_future *self, tl__agenda *agenda);
    /* A canceller has claimed it. */
    void (*cancel)(tl_future *self, tl__agenda *agenda);
    /* Replaces tl_host_free(). */
    void (*free)(tl_future *self);
    bool needs_all_inputs; /* It cannot end before each of its inputs has. */
} tl__future_type;

struct tl_future {
    tl_task task;
    const tl__future_type *type;
    tl_runtime *runtime;
    tl_value value;
    int32_t error;
    _Atomic uint32_t references;
    tl_future *consumer;
    _Atomic(tl_future *) root; /* A short cut along the consumers, or NULL. */
    tl__latch latch;
    tl_notice notice;
    void *notice_argument;
    tl_future *next_to_cancel;
    uint64_t ended_by; /* A stretch of the trace, or 0. */
    uint8_t state_when_cancelled;
    bool has_inputs;
    bool needs_others; /* A waiter cannot finish it alone. */
};

/* Prepares a future with two references. */
static inline void tl__future_init(tl_future *future, const tl__future_type *type,
                                   tl_runtime *runtime, void *argument)
{
    tl_host_touch(future, TL_WRITE);
    tl__task_init(&future->task, TL__FUTURE, NULL, argument);
    future->type = type;
    future->runtime = runtime;
    future->value = (tl_value){0};
    future->error = 0;
    future->ended_by = 0;
    tl_atomic_init(&future->references, 2);
    tl_atomic_init(&future->root, NULL);
    tl__latch_init(&future->latch, 1);
    future->has_inputs = false;
    future->needs_others = false;
}

static inline int tl__check_future(const tl_future *future)
{
    return future != NULL ? tl__check_runtime(future->runtime) : TL_EINVAL;
}

/* Adds a reference, for a caller that has one. */
static inline void tl__future_keep(tl_future *future)
{
    tl_fetch_add(&future->references, 1, TL_RELAXED);
}

/* Gives up a reference. The last one releases the value, so never on a guest seat or under a lock.
 */
void tl__future_drop(tl_future *future);

/* Moves the result out of a future that has ended, drops it, and returns its error. */
int tl__future_take(tl_future *future, tl_value *value);

/* The same at the end of a wait, which may have failed with `error` and gives it up even so. */
int tl__end_wait(tl_future *future, int error, tl_value *value);

/* True if the caller has come before any canceller. */
static inline bool tl__future_claim(tl_future *future)
{
    /* Only decides who goes on, and passes no data. */
    return (tl_fetch_or(&future->task.state, TL__CLAIMED, TL_RELAXED) & TL__CLAIMED) == 0;
}

static inline bool tl__future_is_cancelled(const tl_future *future)
{
    return (tl_load(&future->task.state, TL_RELAXED) & TL__CANCELLED) != 0;
}

/* Makes `consumer` the one to be notified. False if the input has ended, and nobody will be. */
static inline bool tl__future_attach(tl_future *input, tl_future *consumer)
{
    input->consumer = consumer;
    /* Releases the consumer to tl__future_end(), or acquires the result from it. */
    return (tl_fetch_or(&input->task.state, TL__ATTACHED, TL_ACQ_REL) & TL__ENDED) == 0;
}

/* Publishes the result, notifies the consumer, and drops the work's reference. */
void tl__future_end(tl_future *future, int error, tl__agenda *agenda);

/* The frame for a step or coroutine, by which tl_current_token() finds it. */
tl__frame tl__future_frame(tl_future *future);

/* ---- Agendas ----
 *
 * Their thread is on no guest seat, holds no lock, and keeps the runtime from looking idle: it is a
 * worker, or it has a hold. */

/* Takes over a reference to the future. */
void tl__agenda_cancel(tl__agenda *agenda, tl_future *future);

/* Has the type's `finish` called, after all the cancellations that are due. */
static inline void tl__agenda_finish(tl__agenda *agenda, tl_future *future)
{
    future->task.next = (tl_task *)agenda->to_finish;
    agenda->to_finish = future;
}

/* Has the type's `run` called, through the queue. */
void tl__agenda_schedule(tl__agenda *agenda, tl_runtime *runtime, tl_future *future);

/* Does all that is on it. */
void tl__agenda_run(tl__agenda *agenda);

/* The same for the end of a type's `run`: returns what tl__pass_on() gave. */
tl_task *tl__agenda_pass_on(tl__agenda *agenda);

/* Give an outside thread the hold that an agenda needs. */
static inline void tl__begin_visit(tl_runtime *runtime)
{
    if (tl__worker_in(runtime) == NULL) {
        tl__hold(runtime);
    }
}

static inline void tl__end_visit(tl_runtime *runtime)
{
    if (tl__worker_in(runtime) == NULL) {
        tl__release_hold(runtime);
    }
}

/* Begins a visit if the caller may submit work. Fails with TL_ESHUTDOWN. */
int tl__admit_visit(tl_runtime *runtime);

/* ---- rosters.c: futures that a discard could not reach through the queue or the timer ---- */

#ifndef TL__ROSTERS
#define TL__ROSTERS 8
#endif

typedef struct tl__listing {
    tl_future *future;
    bool is_stuck; /* It counts as work that is left over. */
    struct tl__roster *roster;
    struct tl__listing *next;
    struct tl__listing **link; /* NULL while it is off the roster. */
} tl__listing;

typedef struct tl__roster {
    alignas(TL_CACHE_LINE) tl_mutex lock;
    tl__listing *first;
    size_t stuck;
    bool is_closed;
} tl__roster;

struct tl__futures {
    tl__roster rosters[TL__ROSTERS]; /* Each thread keeps to one, so they seldom meet. */

    alignas(TL_CACHE_LINE) _Atomic uint32_t helpless_waiters;

    tl_mutex stack_lock; /* Guards the rest, which is stacks.c's. */
    unsigned stacks_in_use;
    unsigned idle_stack_count;
    struct tl__pooled_stack *idle_stacks;
    /* Set on first use, so that only programs with coroutines need Boost.Context. */
    void (*free_stacks)(struct tl__futures *futures);
};

/* Has a discard cancel the future. Fails with TL_ESHUTDOWN if it is too late for that. */
int tl__list(tl__listing *listing, tl_future *future, bool is_stuck);

/* The same for a new future, if the caller may submit work. */
int tl__admit_listed(tl__listing *listing, tl_future *future, bool is_stuck);

/* Once for each successful listing, before the future ends. */
void tl__unlist(tl__listing *listing);

#endif
