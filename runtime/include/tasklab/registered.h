/* Registered tasks: registered once, then requested any number of times, by the user or a period.
 *
 * Every call may come from any thread, tasks included, and only the waits block. A call fails with
 * TL_EINVAL on a null pointer or a value out of range, and with TL_ESTALE on an id whose task has
 * been removed. Structures are read only during the call, and zero is the default of every field.
 */
#ifndef TASKLAB_REGISTERED_H
#define TASKLAB_REGISTERED_H

#include <tasklab/base.h>

TL_BEGIN_DECLARATIONS

/* Names a task of one runtime. It is never 0, and is never given out twice. */
typedef uint64_t tl_task_id;

/* The rules of the `feedback` formula. */
enum tl_rule {
    TL_RULE_IMPORTANCE = 1 << 0, /* It gains faster for being important or critical. */
    TL_RULE_RELATIVES = 1 << 1,  /* It gains when a dependency or a companion has just run. */
    TL_RULE_WAITING = 1 << 2,    /* It gains once it has waited past a threshold. */
    TL_RULE_HISTORY = 1 << 3,    /* Success on time raises it; failure or lateness lowers it. */
    TL_EVERY_RULE = (1 << 4) - 1,
};

/* What may change while a task is registered. Only `priority` may be negative. */
typedef struct tl_attributes {
    int32_t priority;   /* Higher runs first. */
    int32_t importance; /* These two are for the `product` and `feedback` formulas. */
    int32_t criticality;
    unsigned rules; /* A set of tl_rule. */
    /* A request's deadline is this long after it is due. A late run is counted, not stopped. */
    int64_t time_limit_ns;
    int64_t cost_ns;     /* The expected run time. Default: the mean of its runs so far. */
    bool time_every_run; /* See tl_history. */
} tl_attributes;

#define TL_MAX_KEYS 65535 /* Of one task, counting one for each tl_task_exclude(). */

typedef struct tl_task_spec {
    tl_function function;
    void *argument;
    /* Runs on a worker in place of the function, for each request that is cancelled. */
    void (*cancelled)(void *argument);
    /* Numbers of the user's choosing. Runs that share one never overlap, be they of one task or of
     * two. Without a key, a task's requests may run side by side. */
    const uint64_t *keys;
    size_t key_count;
    tl_attributes attributes;
} tl_task_spec;

/* ---- The registry ---- */

/* Registers a task, which the runtime owns until it is removed or the runtime is destroyed.
 * Fails with TL_ENOMEM, TL_ESHUTDOWN, TL_ELIMIT past TL_MAX_KEYS, or TL_EFULL if the registry is
 * full and was built not to grow. */
int tl_task_register(tl_runtime *runtime, const tl_task_spec *spec, tl_task_id *task);

/* Makes the id stale, stops the period, and cancels the requests that have not started. Runs and
 * `cancelled` callbacks may still be under way on return, and a request without a handle that is
 * blocked by a key may end only when its turn at the key comes. What depends on the task goes on
 * judging by its last success. */
int tl_task_remove(tl_runtime *runtime, tl_task_id task);

/* The same, and then waits as tl_task_wait() does, after which the argument can be freed. */
int tl_task_remove_and_wait(tl_runtime *runtime, tl_task_id task);

/* New attributes hold for the requests that are made afterwards. */
int tl_task_attributes(tl_runtime *runtime, tl_task_id task, tl_attributes *attributes);
int tl_task_set_attributes(tl_runtime *runtime, tl_task_id task, const tl_attributes *attributes);

typedef struct tl_history {
    uint64_t runs; /* That have ended: the successes and the failures. */
    uint64_t successes;
    uint64_t failures;
    uint64_t limits_missed; /* Runs that ended after their deadline. */
    uint64_t cancelled;     /* Requests that never ran. */
    uint64_t ticks_skipped;

    /* The rest covers the timed runs. That is every run, except where reading the clock would cost
     * as much as the task: once 64 runs have averaged under 2 us, only one in 64 is timed, unless
     * the request is a tick or has a deadline, a delay or a handle, the task has a link, or
     * `time_every_run` is set. */
    uint64_t timed_runs;
    int64_t last_finish_ns; /* A reading of tl_now_ns(), or 0. */
    int64_t mean_run_ns;
    int64_t shortest_run_ns;
    int64_t longest_run_ns;
} tl_history;

int tl_task_history(tl_runtime *runtime, tl_task_id task, tl_history *history);

/* ---- Links between tasks ----
 *
 * A link holds for the requests that are made after the call. Giving one again replaces its number.
 * Each call fails with TL_ENOMEM. */

/* The task's requests run only once `dependency` has succeeded, and unless `max_age_ns` is 0, only
 * while that success is at most so old. Of the dependency's runs before its first link, only those
 * that were timed have an age (see tl_history). Nothing is requested on their behalf.
 * Fails with TL_ECYCLE. */
int tl_task_depend(tl_runtime *runtime, tl_task_id task, tl_task_id dependency, int64_t max_age_ns);

/* Gives two tasks a key of their own, so that no two of their runs overlap.
 * Fails with TL_ELIMIT past TL_MAX_KEYS. */
int tl_task_exclude(tl_runtime *runtime, tl_task_id task, tl_task_id other);

/* Makes two different tasks companions: when one starts, each waiting request of the other gains
 * `boost` levels of priority, once. `boost` is positive. */
int tl_task_accompany(tl_runtime *runtime, tl_task_id task, tl_task_id other, int32_t boost);

/* ---- Periods ---- */

typedef struct tl_period {
    int64_t period_ns;
    int64_t first_ns; /* The first tick, as a reading of tl_now_ns(). Default: now. */
    uint64_t ticks;   /* How many, skipped ones included. Default: no end. */
    /* A tick is missed if the request of the one before has not ended, or if the next is due
     * already. Missed ticks are skipped; with this they run late, one after another. */
    bool catch_up;
} tl_period;

/* Requests the task at each tick, in place of any earlier period; NULL stops it. Ticks count from
 * the previous due time, so they do not drift. A tick whose request is refused is skipped, as are
 * those left to catch up when the period is stopped or the runtime is drained.
 * Fails with TL_ENOMEM, TL_ETHREAD or TL_ESHUTDOWN. */
int tl_task_set_period(tl_runtime *runtime, tl_task_id task, const tl_period *period);

/* ---- Requests ---- */

/* Asks for one run, which never takes place inside the call.
 * Fails with TL_ENOMEM, TL_EFULL past the queue limit, or TL_ESHUTDOWN. */
int tl_task_request(tl_runtime *runtime, tl_task_id task);

typedef struct tl_request tl_request;

typedef struct tl_request_options {
    void *argument;      /* In place of the task's, unless NULL. */
    const tl_rank *rank; /* In place of the task's priority, and with a deadline of its limit. */
    int64_t cost_ns;     /* In place of the task's expected run time. */
    int64_t delay_ns;    /* It is due this long from now. */
} tl_request_options;

/* The same with options, which may be NULL. Unless `request` is NULL it receives a handle, which
 * the caller owns. With a delay it can also fail with TL_ETHREAD. */
int tl_task_request_with(tl_runtime *runtime, tl_task_id task, const tl_request_options *options,
                         tl_request **request);

/* Waits for a moment at which all the task's requests have ended. Fails with TL_ECONTEXT in one of
 * its own runs, and in a run that holds a key which they need. */
int tl_task_wait(tl_runtime *runtime, tl_task_id task);

/* Gives a waiting request a new priority; it keeps what it has gained by waiting.
 * Fails with TL_EBUSY if it has started or been cancelled. */
int tl_request_set_priority(tl_request *request, int32_t priority);

/* After success the request will not run, and ends as cancelled when a worker comes to it.
 * Fails with TL_EBUSY if it has started or been cancelled. */
int tl_request_cancel(tl_request *request);

/* Waits for a request to end, and returns its function's result or TL_ECANCELED, as often as it is
 * asked. Fails with TL_ECONTEXT in its own run, and in a run that holds a key which it needs. */
int tl_request_wait(tl_request *request);

/* Gives up the handle, before the runtime is destroyed. The request goes on.
 * NULL is ignored; never fails. */
void tl_request_release(tl_request *request);

TL_END_DECLARATIONS

#endif
