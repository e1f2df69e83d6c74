/* The runtime: a pool of workers, from creation to shutdown. */
#ifndef TASKLAB_RUNTIME_H
#define TASKLAB_RUNTIME_H

#include <tasklab/base.h>

TL_BEGIN_DECLARATIONS

#define TL_MAX_THREADS 4096

/* Zero in any field chooses its default. */
typedef struct tl_options {
    /* Workers at the start. Default: the smaller of the affinity mask and the cgroup's CPU quota
     * rounded up, moved inside the limits below. */
    unsigned threads;
    /* The sizes between which the tuner and tl_runtime_resize() may move the pool.
     * Defaults: 1, and `threads`. */
    unsigned min_threads;
    unsigned max_threads;
    /* A task that waits lends its worker to a spare thread, started on demand. Once this many are
     * in use, a waiting task's worker runs only work that some task waits for.
     * Default: 256 + 8 * max_threads. */
    unsigned spare_threads;
    size_t stack_bytes; /* Of each thread. Default: that of pthreads. */
    bool pin;           /* Binds worker i to the i-th CPU of the affinity mask. */
    /* How many spawned tasks, requests, tl_async() steps and coroutines may wait to start; one
     * more is TL_EFULL. Default: no limit. */
    size_t queue_limit;
    /* How many coroutines and generators may live at once, and the stack of each.
     * Defaults: see <tasklab/coroutine.h>. */
    unsigned max_coroutines;
    size_t coroutine_stack_bytes;
    uint64_t seed; /* Of the strategies' random choices. */
    /* Parameters of the linked strategies, as "queue.block=8,idle.spin_percent=0". */
    const char *settings;
} tl_options;

/* Starts a runtime, which the caller owns. `options` may be NULL. Any thread.
 * Fails with TL_EINVAL, TL_ESETTING, TL_ENOMEM, TL_ETHREAD, or TL_EIO if the environment's
 * TASKLAB_TRACE names a file that cannot be written. */
int tl_runtime_create(tl_runtime **runtime, const tl_options *options);

/* Drains the runtime unless it has stopped, joins its threads and frees it. NULL is ignored.
 * Not from its own tasks (TL_ECONTEXT), and not while another thread is in a call on it.
 * TL_EIO says that the trace is incomplete; the runtime is freed all the same. */
int tl_runtime_destroy(tl_runtime *runtime);

/* Waits until no work is running, queued or delayed; the runtime stays open. A period that has yet
 * to tick is not work. Not from its own tasks (TL_ECONTEXT).
 * Fails with TL_ETIMEDOUT, or TL_ESTUCK if requests are left that nothing can unblock. */
int tl_runtime_wait_idle(tl_runtime *runtime, int64_t timeout_ns);

/* Stops the periods, refuses work from outside, and finishes all accepted work, with whatever that
 * spawns. What is left after `timeout_ns` (TL_FOREVER for no limit) is discarded, and the result is
 * TL_ETIMEDOUT. Requests that can never run are cancelled, and the result is TL_ESTUCK.
 * Not from its own tasks (TL_ECONTEXT). */
int tl_runtime_drain(tl_runtime *runtime, int64_t timeout_ns);

/* Refuses all new work, lets running tasks finish with their forks, cancels the rest, and returns
 * when all has ended. Not from its own tasks (TL_ECONTEXT). */
int tl_runtime_discard(tl_runtime *runtime);

/* Sets the number of workers. A worker that must go finishes its task first. Any thread.
 * Fails with TL_EINVAL outside the limits in the options, TL_ESHUTDOWN, TL_ENOMEM or TL_ETHREAD. */
int tl_runtime_resize(tl_runtime *runtime, unsigned threads);

/* The number of workers now, and the most there can be. Any thread; never fail. */
unsigned tl_runtime_threads(const tl_runtime *runtime);
unsigned tl_runtime_max_threads(const tl_runtime *runtime);

/* The runtime whose task is calling, or NULL. Any thread. */
tl_runtime *tl_current_runtime(void);

/* The calling task's worker, from 0 to max_threads - 1, or TL_ECONTEXT outside a task. No two
 * running tasks share a worker, so this can index per-worker data; a wait may change it. */
int tl_current_worker(void);

/* Bracket a stretch in which a task blocks outside the library, so that a tuner can make up for the
 * worker. They nest, and do nothing outside a task. */
void tl_blocking_begin(void);
void tl_blocking_end(void);

/* The monotonic clock that deadlines and delays refer to. Any thread; never fails. */
int64_t tl_now_ns(void);

TL_END_DECLARATIONS

#endif
