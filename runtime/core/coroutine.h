/* How coroutines are built: coroutine.c runs them, generator.c adds a variety, and stacks.c keeps
 * their stacks.
 *
 * A coroutine is a future whose task is queued again after each suspension. To suspend, it names a
 * *sequel* and switches back to its worker's stack, where the sequel arranges for its resumption.
 * Doing that any earlier would let another worker resume a coroutine that is still running.
 */
#ifndef TASKLAB_CORE_COROUTINE_H
#define TASKLAB_CORE_COROUTINE_H

#include "../host/context.h"
#include "future.h"

typedef struct tl__pooled_stack {
    tl__stack stack;
    struct tl__pooled_stack *next;
} tl__pooled_stack;

/* Fails with TL_ELIMIT or TL_ENOMEM. */
int tl__take_stack(tl_runtime *runtime, tl__pooled_stack **stack);
void tl__return_stack(tl_runtime *runtime, tl__pooled_stack *stack);

typedef struct tl__coroutine tl__coroutine;

/* Returns the worker's next task, or NULL. */
typedef tl_task *(*tl__sequel)(tl__worker *worker, tl__coroutine *self);

struct tl__coroutine {
    tl_future future;
    tl__frame frame; /* Here, because its forks point to it while it is suspended. */
    tl__detour detour;
    tl_runtime *host; /* Where it runs now; the future's runtime is its home. */
    tl__pooled_stack *stack;
    tl__context own;
    tl__context worker_side;
    bool has_started;
    bool is_generator;
    tl__listing listing; /* While it is away from home, and all along for a generator. */
    tl_step body;
    tl__sequel last_sequel; /* Follows the body's return, whose result is in `future.error`. */

    /* What the coroutine asks of the worker's side. Without a sequel, it is a blocking wait. */
    tl__sequel sequel;
    union {
        tl_future *future;
        struct {
            tl__latch *latch;
            const _Atomic uint32_t *taker;
        };
    } operand;

    /* What a canceller is to cancel too, with a reference. The canceller leaves the coroutine's own
     * future here, for good. */
    _Atomic(tl_future *) awaited;
    tl_mutex taking_lock; /* See take_awaited(). */
};

/* Prepares one, with a stack, and two references. Fails with TL_ELIMIT or TL_ENOMEM. */
int tl__coroutine_init(tl__coroutine *self, const tl__future_type *type, tl_runtime *runtime,
                       void *argument);

/* The calling coroutine. Fails with TL_ECONTEXT or TL_EFORKED. */
int tl__this_coroutine(tl__coroutine **self);

/* Returns once the coroutine is resumed: 0, or TL_ECANCELED if it should clean up. */
int tl__suspend(tl__coroutine *self, tl__sequel sequel);

/* The functions of a coroutine's tl__future_type. */
void tl__coroutine_notify(tl_future *future, tl_future *input, tl__agenda *agenda);
tl_task *tl__coroutine_run(tl__worker *worker, tl_future *future);
void tl__coroutine_cancel(tl_future *future, tl__agenda *agenda);

#endif
