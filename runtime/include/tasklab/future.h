/* Futures: a value or an error that comes later, and the ways to combine them.
 *
 * A future has one owner, who gives it up exactly once: to a combinator, a port, a wait, or
 * tl_future_release(). A combinator that fails has had no effect: its inputs are still the
 * caller's, and `*future` is unchanged. So tl_then(&chain, chain, ...) is safe either way.
 *
 * Every call may come from any thread. One that makes a future fails with TL_EINVAL, TL_ENOMEM or
 * TL_ESHUTDOWN. The inputs of a combinator are distinct, and belong to one runtime. Once that
 * is destroyed, a future can only be released.
 *
 * Tasks and continuations run on workers, never inside the call that adds them. A *notice* (a
 * tl_notice, or a value's `release`) runs at once on the thread that causes it, which may be the
 * caller's or the timer's. It may submit work and resolve promises, but must not wait.
 */
#ifndef TASKLAB_FUTURE_H
#define TASKLAB_FUTURE_H

#include <tasklab/base.h>

TL_BEGIN_DECLARATIONS

typedef struct tl_future tl_future;

/* What a future carries. Whoever holds a value owns it. All zeroes is the empty value. */
typedef struct tl_value {
    union {
        void *pointer;
        int64_t integer;
        double real;
    };
    void (*release)(void *pointer); /* Frees a value that nobody takes. May be NULL. */
} tl_value;

/* Calls the value's `release`, if it has one, and empties it. Never fails. */
void tl_value_release(tl_value *value);

/* The body of a task with a value. `*value` comes in as its input's, or else empty, and goes out as
 * the result: release the one before replacing it with the other. If the step returns anything but
 * 0, that is the future's error, and whatever is left in `*value` is released. */
typedef int (*tl_step)(void *argument, tl_value *value);

/* A step that also sees failures. After one, `error` is not 0 and `*value` comes in empty. */
typedef int (*tl_handler)(void *argument, int error, tl_value *value);

typedef void (*tl_notice)(void *argument);

/* ---- Sources ---- */

/* Submits a task. Also fails with TL_EFULL past the queue limit. */
int tl_async(tl_future **future, tl_runtime *runtime, tl_step step, void *argument);

/* Ends, without a value, after `delay_ns`. It holds no worker meanwhile, and a drain waits for it.
 * Also fails with TL_ETHREAD if the timer's thread cannot start. */
int tl_delay(tl_future **future, tl_runtime *runtime, int64_t delay_ns);

typedef struct tl_promise tl_promise;

/* Makes a future that ends when its promise is kept or broken; the caller owns both. The runtime
 * cannot know whether that will happen, so once nothing else is left to do, an idle wait or a drain
 * reports an open promise as TL_ESTUCK, and the drain cancels its future. */
int tl_promise_create(tl_promise **promise, tl_future **future, tl_runtime *runtime);

/* Give up the promise, and end its future with a value or with an error other than 0. If the future
 * has been cancelled, they release the value and succeed, even after the runtime is destroyed.
 * Fail with TL_EINVAL. */
int tl_promise_resolve(tl_promise *promise, tl_value value);
int tl_promise_reject(tl_promise *promise, int error);

/* ---- Combinators ---- */

/* Runs `step` on the input's value. An error or a cancellation skips the step and is passed on. */
int tl_then(tl_future **future, tl_future *input, tl_step step, void *argument);

/* Runs `handler` once the input has ended, whatever happened, even a cancellation or a discard: the
 * place to recover, or to free the arguments of the steps before. */
int tl_finally(tl_future **future, tl_future *input, tl_handler handler, void *argument);

/* The value of tl_when_all(), through its `pointer`. Releasing that value releases the items: to
 * keep one, copy it and leave an empty value in its place. */
typedef struct tl_values {
    size_t count;
    tl_value *items; /* In the order of the inputs. */
} tl_values;

/* The most inputs of one combinator; one more is TL_ELIMIT. */
#define TL_INPUT_LIMIT (UINT32_C(1) << 30)

/* End when all inputs have ended, or at once if there are none, with the first error if there was
 * one. tl_when_all() gives a tl_values; tl_when_all_done() releases the values and gives none.
 * The array is read only during the call. */
int tl_when_all(tl_future **future, tl_runtime *runtime, tl_future *const *inputs, size_t count);
int tl_when_all_done(tl_future **future, tl_runtime *runtime, tl_future *const *inputs,
                     size_t count);

/* Ends as the first of one or more inputs does. Before that, it stores the winner's index, unless
 * `winner` is NULL, and cancels the others. It does not wait for them; their values are released.
 */
int tl_when_any(tl_future **future, tl_runtime *runtime, tl_future *const *inputs, size_t count,
                size_t *winner);

/* Either notice may be NULL. Both run once if the time runs out, and neither runs otherwise. */
typedef struct tl_timeout_notices {
    tl_notice expired; /* Before the future ends. */
    tl_notice lost;    /* After `expired`, once the cancelled work has ended. */
    void *argument;
} tl_timeout_notices;

/* Ends as `work` does, or after `timeout_ns` cancels it and ends with TL_ETIMEDOUT, even if all
 * workers are busy. `notices` is copied, and may be NULL. Also fails with TL_ETHREAD. */
int tl_with_timeout(tl_future **future, tl_future *work, int64_t timeout_ns,
                    const tl_timeout_notices *notices);

/* ---- Taking the result ---- */

/* Waits for a future and returns its error, or 0. Its value goes to `*value`, which is empty after
 * an error; with NULL it is released. The future is given up whatever the call returns.
 *
 * Inside a task it is a wait like those of <tasklab/work.h>, and needs no second worker. A wait
 * that involves a promise, a race, a timeout or a coroutine cannot help, and ties up a spare
 * thread: one more of those than `spare_threads` fails with TL_ELIMIT. Coroutines wait without a
 * thread. Fails with TL_EINVAL, or TL_ECONTEXT in the future's own task. */
int tl_sync_wait(tl_future *future, tl_value *value);

/* Whether the future has ended, so that a wait would return at once. For its owner; never fails. */
bool tl_future_is_ready(const tl_future *future);

/* Gives up a future, before or after its runtime is destroyed. The work goes on, and its value is
 * released. NULL is ignored; never fails. */
void tl_future_release(tl_future *future);

/* ---- Cancellation ---- */

/* Cancels a future and all that it still waits for; the caller still owns it. Promises and delays
 * end at once with TL_ECANCELED, and so in their turn do steps that have not started. Running work
 * goes on, and can poll its token. A result that is already there stays. Fails with TL_EINVAL. */
int tl_future_cancel(tl_future *future);

/* Has `notice` run once if the future is cancelled, as the losers of a race are, whether or not it
 * has ended by then. A stop is sure to run it only for an open promise. For the future's owner.
 * Fails with TL_EINVAL, or TL_EBUSY if the future has a notice or has been cancelled. */
int tl_future_on_cancel(tl_future *future, tl_notice notice, void *argument);

/* Lets work see that its result is no longer wanted. Any thread may poll it. */
typedef struct tl_token tl_token;

/* The token of the calling step or coroutine, also from its forks, and NULL anywhere else. It is
 * valid until that step or coroutine returns. Never fails. */
const tl_token *tl_current_token(void);

/* The token of a promise's future, valid until the promise is given up. Never fails. */
const tl_token *tl_promise_token(const tl_promise *promise);

/* True once the future is cancelled or its runtime discards. False for NULL; never fails. */
bool tl_token_is_cancelled(const tl_token *token);

/* ---- The completion port: results for an event loop ---- */

typedef struct tl_port tl_port;

/* Owns `value`, which is empty if `error` is not 0. */
typedef void (*tl_completion)(void *argument, int error, tl_value value);

/* Makes a port, which the caller owns. It can serve several runtimes, and outlive them.
 * Fails with TL_EINVAL, TL_ENOMEM, or TL_EIO if there is no descriptor to be had. */
int tl_port_create(tl_port **port);

/* Frees a port and closes its descriptor. NULL is ignored.
 * Fails with TL_EBUSY while a completion has yet to run, or is running. */
int tl_port_destroy(tl_port *port);

/* A descriptor for poll() or epoll, readable while completions are ready. It stays the port's: do
 * not read or close it. Fails with TL_EINVAL. */
int tl_port_descriptor(const tl_port *port);

/* Hands a future to the port. Once it has ended, for whatever reason, tl_port_run() calls
 * `completion`. Fails with TL_EINVAL or TL_ENOMEM, and the future is then still the caller's. */
int tl_port_add(tl_port *port, tl_future *future, tl_completion completion, void *argument);

/* Runs the completions that are ready, oldest first, on the calling thread, and returns how many.
 * It never waits. Fails with TL_EINVAL. */
int tl_port_run(tl_port *port);

TL_END_DECLARATIONS

#endif
