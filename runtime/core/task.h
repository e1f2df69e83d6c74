/* What every kind of task goes through: admission, the queue, the call of its function, its end. */
#ifndef TASKLAB_CORE_TASK_H
#define TASKLAB_CORE_TASK_H

#include "pool.h"
#include "trace.h"

enum tl__kind_index {
    TL__JOB,
    TL__FORK,
    TL__NODE,
    TL__ITEM,
    TL__REQUEST,
    TL__LIGHT_REQUEST,
    TL__FUTURE,
    TL__KIND_COUNT,
};

/* A kind of task is a record that begins with a tl_task, and these. parts.c lists them. */
typedef struct tl__kind {
    /* Runs or cancels the task, and ends it. Returns what tl__pass_on() gave, or NULL. */
    tl_task *(*run)(tl__worker *worker, tl_task *task);
    /* Who needs it. Asked while it is out of the queue and has not started. */
    tl__frame (*frame)(tl_task *task);
    /* Its place under the formula. NULL for a kind of which nothing is known. */
    int64_t (*key)(tl__worker *seat, const tl_task *task);
    /* As tl_task_priority(). NULL for a kind that is never TL_TASK_FINAL. */
    int32_t (*priority)(const tl_task *task);
} tl__kind;

extern const tl__kind *const tl__kinds[TL__KIND_COUNT];

/* Leaves `detail` alone, which tl__record_alloc() uses. */
static inline void tl__task_init(tl_task *task, enum tl__kind_index kind, tl_function function,
                                 void *argument)
{
    tl_atomic_init(&task->state, 0);
    task->kind = (uint8_t)kind;
    task->flags = 0;
    task->function = function;
    task->argument = argument;
}

/* ---- Taking a seat ---- */

TL_NOINLINE void tl__await_vacancy(tl__worker *seat);

/* Locks a guest seat. Threads seldom share one, so a rival retries instead of waiting to be woken,
 * and leaving is a plain store. */
TL_INLINE void tl__occupy(tl__worker *seat)
{
    /* Acquires the seat from the release in tl__leave(). */
    while (TL_UNLIKELY(tl_exchange(&seat->is_occupied, true, TL_ACQUIRE))) {
        tl__await_vacancy(seat);
    }
}

/* Returns the caller's worker, or else a guest seat to hold until tl__leave(). A guest must not
 * enter again, wait, or run user code meanwhile. */
TL_INLINE tl__worker *tl__enter(tl_runtime *runtime)
{
    tl__worker *seat = tl__worker_in(runtime);
    if (seat == NULL) {
        /* A thread always gets the same one, so that its submissions stay in order. */
        seat = &runtime->seats[runtime->options.max_threads + tl_host_thread_number() % TL__GUESTS];
        tl__occupy(seat);
    }
    return seat;
}

TL_INLINE void tl__leave(tl__worker *seat)
{
    if (seat->seat.is_guest) {
        tl_store(&seat->is_occupied, false, TL_RELEASE);
    }
}

/* Whether this seat may submit new work: 0 or TL_ESHUTDOWN. A stop changes the phase and then takes
 * each guest seat in turn, so a submission is either refused or in the queue before the stop looks.
 */
TL_INLINE int tl__admit(const tl__worker *seat)
{
    uint32_t phase = tl_load(&seat->runtime->phase, TL_RELAXED);
    if (TL_LIKELY(phase == TL__RUNNING)) {
        return 0;
    }
    return phase == TL__DRAINING && !seat->seat.is_guest ? 0 : TL_ESHUTDOWN;
}

/* Counts a task against the queue limit until tl__uncount_queued(). Fails with TL_EFULL. */
TL_INLINE int tl__count_queued(tl_runtime *runtime)
{
    if (TL_LIKELY(runtime->options.queue_limit == 0)) {
        return 0;
    }
    uint64_t queued = tl_load(&runtime->queued, TL_RELAXED);
    while (queued < runtime->options.queue_limit) {
        if (tl_compare_exchange(&runtime->queued, &queued, queued + 1, TL_RELAXED, TL_RELAXED)) {
            return 0;
        }
    }
    return TL_EFULL;
}

TL_INLINE void tl__uncount_queued(tl_runtime *runtime)
{
    if (TL_UNLIKELY(runtime->options.queue_limit != 0)) {
        tl_fetch_sub(&runtime->queued, 1, TL_RELAXED);
    }
}

/* ---- The queue ---- */

/* Makes tasks ready, and wakes whom the queue names. It cannot fail: the core holds any task for
 * which the queue has no memory. */
TL_INLINE void tl__push_many(tl__worker *seat, tl_task *const *tasks, uint32_t count,
                             tl_push_reason reason)
{
    TL__TRACE(seat, tl__trace_push(seat->runtime, tasks, count, reason));
    while (count > 0) {
        tl_pushed pushed = tl_queue_push(seat->queue, &seat->seat, tasks, count, reason);
        if (TL_UNLIKELY(pushed.taken == 0)) {
            tl__hold_task(seat->runtime, tasks[0]);
            pushed.taken = 1;
        } else if (pushed.wake == TL_ANY_WORKER) {
            tl__announce_work(seat);
        } else {
            tl__wake_worker(seat, (unsigned)pushed.wake);
        }
        tasks += pushed.taken;
        count -= pushed.taken;
    }
}

TL_INLINE void tl__push(tl__worker *seat, tl_task *task, tl_push_reason reason)
{
    tl__push_many(seat, &task, 1, reason);
}

/* Takes a pushed task back if the queue still has it at hand. */
TL_INLINE bool tl__retract(tl__worker *seat, tl_task *task)
{
    bool retracted = tl_queue_retract(seat->queue, &seat->seat, task);
    tl__after_taking(seat);
    return retracted;
}

/* For the end of a kind's `run`: pushes the tasks that it has made ready, except the first if the
 * queue hands that back. Returns it then, or else NULL. */
TL_INLINE tl_task *tl__pass_on(tl__worker *worker, tl_task *const *ready, uint32_t count)
{
    if (count == 0) {
        return NULL;
    }
    tl_task *first = ready[0];
    uint32_t notices = tl_load(&worker->runtime->notices, TL_RELAXED);
    bool keep = (notices & (TL__RESUMABLE | TL__HELD)) == 0 && !tl__must_retire(worker) &&
                tl_queue_offer(worker->queue, &worker->seat, first);
    TL__TRACE(worker, tl__trace_push(worker->runtime, ready, keep, TL_PUSH_READY));
    tl__push_many(worker, ready + keep, count - keep, TL_PUSH_READY);
    return keep ? first : NULL;
}

/* ---- Running and ending ---- */

TL_INLINE void tl__pay(tl__worker *worker)
{
    uint64_t owed = worker->owed;
    if (owed != 0) {
        worker->owed = 0;
        tl__latch_subtract(worker->runtime, worker->owed_latch, owed);
    }
}

/* Subtracts one from a latch, but not yet. Workers that finish many tasks of one latch would fight
 * over its cache line; so each runs up a debt, and pays before it turns to anything else. The delay
 * costs nothing, since the latch cannot open while another of its tasks runs. */
TL_INLINE void tl__owe(tl__worker *worker, tl__latch *latch)
{
    if (worker->owed_latch != latch) {
        tl__pay(worker);
        worker->owed_latch = latch;
    }
    worker->owed++;
}

/* Runs a task that has left the queue. Returns the next one, as its kind's `run` does. */
TL_INLINE tl_task *tl__run(tl__worker *worker, tl_task *task)
{
    return TL__IS_TRACED(worker) ? tl__trace_run(worker, task)
                                 : tl__kinds[task->kind]->run(worker, task);
}

/* Calls a task's function. It may wait and come back on another worker, so *worker is updated. */
TL_INLINE int tl__call(tl__worker **worker, const tl__frame *frame, tl_function function,
                       void *argument)
{
    if ((*worker)->owed_latch != frame->latch) {
        tl__pay(*worker);
    }
    (*worker)->frame = frame;
    int result = TL__IS_TRACED(*worker) ? tl__trace_call(function, argument) : function(argument);
    *worker = tl__this_worker();
    (*worker)->frame = NULL;
    return result;
}

#endif
