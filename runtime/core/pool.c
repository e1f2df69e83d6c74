/* How workers search, sleep and wake.
 *
 * A worker that finds no task becomes a *searcher*: it polls for a while, and then sleeps. Waking
 * is dear, so a push wakes a sleeper only if no searcher is polling. Why no wake-up is lost:
 *
 *   The pusher                          The worker that gives up
 *   1. makes the task visible           a. adds itself to `sleepers`
 *   2. reads `sleepers`                 b. takes itself out of `searchers`
 *   3. reads `searchers`                c. looks for work once more
 *   4. wakes one, unless 2 or 3         d. sleeps, unless it saw some
 *      found no need
 *
 * All of 1 to 3 and a to c are sequentially consistent, so they happen in one order. If 2 finds no
 * sleeper, then any later sleeper's c comes after 1, and sees the task. If 3 finds a searcher, then
 * that searcher's b is still to come, and what it does next also comes after 1: either c, or, if it
 * stops because it has found another task, tl__after_taking(), which wakes a sleeper for whatever
 * is left. So a ready task always has a searcher on its way, or no sleeper to ask.
 *
 * A push for one worker in particular pairs 1 with that worker's `activity` in the same way.
 * Everything else that a sleeper waits for is written under the pool lock, which covers a to c.
 */
#include "task.h"

/* `searchers` holds two counts: those that poll, and those that are on their way up. */
enum {
    POLLING = 1,
    WAKING = 1 << 16,
};

static bool is_resting(uint32_t activity)
{
    return activity == TL__ASLEEP || activity == TL__RETIRED;
}

static bool queue_is_shared(void)
{
    return (tl_queue_strategy.properties & TL_WORK_CONSERVING) != 0;
}

/* Books the time since the last call, and returns the clock. */
static int64_t charge_time(tl__worker *worker, enum tl__activity next)
{
    int64_t now_ns = tl_host_now_ns();
    uint64_t spent_ns = (uint64_t)now_ns - tl_tally_read(&worker->since_ns);
    tl_tally_set(&worker->since_ns, (uint64_t)now_ns);
    tl_tally_add(&worker->spent_ns[tl_tally_read(&worker->charged_to)], spent_ns);
    tl_tally_set(&worker->charged_to, next);
    return now_ns;
}

/* More pollers would only slow down the queue that they watch, or the workers whose CPUs they use.
 */
static uint32_t most_pollers(const tl_runtime *runtime)
{
    uint32_t size = tl_load(&runtime->size, TL_RELAXED);
    return size > runtime->cpus ? 1 : 32 - (uint32_t)__builtin_clz(size | 1);
}

/* ---- Waking ---- */

static void link_sleeper(tl_runtime *runtime, tl__worker *worker)
{
    worker->previous_sleeper = NULL;
    worker->next_sleeper = runtime->last_asleep;
    if (worker->next_sleeper != NULL) {
        worker->next_sleeper->previous_sleeper = worker;
    }
    runtime->last_asleep = worker;
    tl_store(&worker->activity, TL__ASLEEP, TL_SEQ_CST);
    tl_fetch_add(&runtime->sleepers, 1, TL_SEQ_CST);
}

static void unlink_sleeper(tl_runtime *runtime, tl__worker *worker)
{
    if (worker->previous_sleeper != NULL) {
        worker->previous_sleeper->next_sleeper = worker->next_sleeper;
    } else {
        runtime->last_asleep = worker->next_sleeper;
    }
    if (worker->next_sleeper != NULL) {
        worker->next_sleeper->previous_sleeper = worker->previous_sleeper;
    }
    tl_fetch_sub(&runtime->sleepers, 1, TL_RELAXED);
}

/* Turns a resting worker into a searcher. True says that it now needs its futex wake. */
static bool mark_awake(tl__worker *worker)
{
    tl_runtime *runtime = worker->runtime;
    uint32_t activity = tl_load(&worker->activity, TL_RELAXED);
    if (!is_resting(activity)) {
        return false;
    }
    tl_fetch_add(&runtime->searchers, WAKING, TL_RELAXED);
    if (activity == TL__ASLEEP) {
        unlink_sleeper(runtime, worker);
    }
    runtime->awake++;
    /* Releases to the acquire in tl__rest(): the worker finds itself counted. */
    tl_store(&worker->activity, TL__SEARCHING, TL_RELEASE);
    return true;
}

void tl__wake_later_locked(tl_runtime *runtime, _Atomic uint32_t *word)
{
    if (runtime->owed_wakes.count < TL_LENGTH(runtime->owed_wakes.words)) {
        runtime->owed_wakes.words[runtime->owed_wakes.count++] = word;
    } else {
        tl_host_futex_wake(word, 1);
    }
}

void tl__unlock_pool(tl_runtime *runtime)
{
    tl__wakes wakes = runtime->owed_wakes;
    runtime->owed_wakes.count = 0;
    tl_mutex_unlock(&runtime->pool_lock);
    for (unsigned index = 0; index < wakes.count; index++) {
        tl_host_futex_wake(wakes.words[index], 1);
    }
}

bool tl__rouse_locked(tl__worker *worker)
{
    bool was_resting = mark_awake(worker);
    if (was_resting) {
        tl__wake_later_locked(worker->runtime, &worker->activity);
    }
    return was_resting;
}

/* Wakes `worker`, or with NULL the sleeper whose cache is warmest. */
static void wake(tl__worker *waker, tl__worker *worker)
{
    tl_runtime *runtime = waker->runtime;
    tl_mutex_lock(&runtime->pool_lock);
    worker = worker != NULL ? worker : runtime->last_asleep;
    tl_tally_add(&waker->wakes, worker != NULL && tl__rouse_locked(worker));
    tl__unlock_pool(runtime);
}

/* A worker on its way up is microseconds from its first look, so a few may be sent for at once. */
static bool needs_searcher(const tl_runtime *runtime)
{
    uint32_t searchers = tl_load(&runtime->searchers, TL_SEQ_CST);
    return searchers % WAKING == 0 && searchers / WAKING <= runtime->cpus / 4;
}

void tl__wake_one(tl__worker *waker)
{
    if (needs_searcher(waker->runtime)) {
        wake(waker, NULL);
    }
}

void tl__wake_worker(tl__worker *waker, unsigned index)
{
    tl__worker *worker = &waker->runtime->seats[index];
    if (is_resting(tl_load(&worker->activity, TL_SEQ_CST))) {
        wake(waker, worker);
    }
}

void tl__wake_if_work_is_left(tl__worker *worker)
{
    tl_runtime *runtime = worker->runtime;
    if (!needs_searcher(runtime)) {
        return;
    }
    if ((tl_load(&runtime->notices, TL_RELAXED) & (TL__RESUMABLE | TL__LENDABLE)) != 0 ||
        (queue_is_shared() && tl_queue_has_work(worker->queue, worker->seat.index))) {
        wake(worker, NULL);
    }
}

void tl__wake_one_locked(tl_runtime *runtime)
{
    if (runtime->last_asleep != NULL) {
        tl__rouse_locked(runtime->last_asleep);
    }
}

void tl__wake_all_locked(tl_runtime *runtime)
{
    while (runtime->last_asleep != NULL) {
        tl__rouse_locked(runtime->last_asleep);
    }
}

void tl__reinstate_locked(tl__worker *worker)
{
    if (tl_load(&worker->activity, TL_RELAXED) == TL__RETIRED) {
        link_sleeper(worker->runtime, worker);
        /* Its thread wakes only to book its time as sleep from here on. */
        tl_host_futex_wake(&worker->activity, 1);
    }
}

/* ---- Searching and sleeping ---- */

typedef struct lookout {
    const tl__worker *worker;
    const tl__waiter *waiter;
    uint32_t notices; /* Those that concern it. */
} lookout;

static bool sees_cause(void *argument)
{
    const lookout *look = argument;
    const tl__worker *worker = look->worker;
    if (look->waiter != NULL ? tl__is_stirred(look->waiter) : tl__must_retire(worker)) {
        return true;
    }
    return (tl_load(&worker->runtime->notices, TL_RELAXED) & look->notices) != 0 ||
           tl_queue_has_work(worker->queue, worker->seat.index);
}

/* Changes what the worker counts for in `searchers`, and returns the new total. */
static uint32_t count_as(tl__worker *worker, uint32_t share)
{
    uint32_t change = share - worker->search_share;
    worker->search_share = share;
    return tl_fetch_add(&worker->runtime->searchers, change, TL_SEQ_CST) + change;
}

static void note_rest_locked(tl_runtime *runtime)
{
    runtime->awake--;
    if (runtime->awake == 0) {
        tl__tell_watchers_locked(runtime);
    }
}

void tl__rest(tl__worker *worker)
{
    uint32_t activity = tl_load(&worker->activity, TL_ACQUIRE);
    while (is_resting(activity)) {
        charge_time(worker, activity);
        tl_host_futex_wait(&worker->activity, activity, TL_FOREVER);
        activity = tl_load(&worker->activity, TL_ACQUIRE);
    }
    worker->search_share = WAKING;
}

static void fall_asleep(tl__worker *worker, tl__waiter *waiter, lookout *look)
{
    tl_runtime *runtime = worker->runtime;
    tl_mutex_lock(&runtime->pool_lock);
    if (waiter != NULL) {
        tl__enlist_locked(runtime, waiter);
    }
    link_sleeper(runtime, worker);
    count_as(worker, 0);
    if (sees_cause(look)) {
        mark_awake(worker);
    } else {
        tl_tally_add(&worker->sleeps, 1);
    }
    note_rest_locked(runtime);
    tl__unlock_pool(runtime);
    tl__rest(worker);
}

/* Whoever waits for the pool to fall asleep cuts a long search short, but not a brief one: the pool
 * may well be working hard, with gaps of a microsecond. */
static bool poll_for_cause(lookout look, const tl__search *search)
{
    int64_t grace_end_ns = search->looking_since_ns + 4 * tl_host_wake_cost_ns();
    if (search->give_up_ns <= grace_end_ns) {
        return tl_host_poll(sees_cause, &look, search->give_up_ns);
    }
    if (tl_host_poll(sees_cause, &look, grace_end_ns)) {
        return true;
    }
    lookout wary = look;
    wary.notices |= TL__WATCHED;
    return tl_host_poll(sees_cause, &wary, search->give_up_ns) && sees_cause(&look);
}

static void start_looking(tl__worker *worker, tl__search *search)
{
    search->looking_since_ns = charge_time(worker, TL__SEARCHING);
    int64_t patience_ns = tl_idle_patience_ns(worker->runtime->idle, &worker->seat);
    search->give_up_ns = tl_add_ns(search->looking_since_ns, patience_ns);
}

void tl__idle(tl__worker *worker, tl__waiter *waiter, tl__search *search)
{
    /* A worker that wakes to find its task gone looks afresh, since work is arriving again. */
    if (search->looking_since_ns == 0) {
        start_looking(worker, search);
    }
    if (search->began_ns == 0) {
        search->began_ns = search->looking_since_ns;
        tl_store(&worker->activity, TL__SEARCHING, TL_RELAXED);
    }
    lookout look = {worker, waiter, TL__RESUMABLE | (waiter != NULL ? TL__LENDABLE : TL__HELD)};
    if (search->give_up_ns > search->looking_since_ns) {
        uint32_t pollers = count_as(worker, POLLING) % WAKING;
        if (pollers <= most_pollers(worker->runtime) && poll_for_cause(look, search)) {
            return;
        }
    }
    fall_asleep(worker, waiter, &look);
    search->looking_since_ns = 0;
}

void tl__end_search(tl__worker *worker, tl__search *search)
{
    bool was_woken = worker->search_share == WAKING;
    if (worker->search_share != 0) {
        count_as(worker, 0);
    }
    tl_store(&worker->activity, TL__BUSY, TL_RELAXED);
    int64_t now_ns = charge_time(worker, TL__BUSY);
    if (search->began_ns != 0) {
        tl_idle_learn(worker->runtime->idle, &worker->seat, now_ns - search->began_ns);
    }
    *search = (tl__search){0};
    /* With the caller's own tl__after_taking() that makes two: a large pool wakes as a tree. */
    if (was_woken && tl_load(&worker->runtime->sleepers, TL_RELAXED) > 4) {
        tl__wake_if_work_is_left(worker);
    }
}

void tl__retire(tl__worker *worker)
{
    tl_runtime *runtime = worker->runtime;
    tl_mutex_lock(&runtime->pool_lock);
    if (!tl__must_retire(worker) || tl_load(&runtime->exiting, TL_RELAXED)) {
        tl__unlock_pool(runtime);
        return;
    }
    /* As for sleep: announce, then look again. A pusher may have read the old size. */
    tl_store(&worker->activity, TL__RETIRED, TL_SEQ_CST);
    if (!queue_is_shared() && tl_queue_has_work(worker->queue, worker->seat.index)) {
        mark_awake(worker);
    }
    note_rest_locked(runtime);
    tl__unlock_pool(runtime);
    tl__rest(worker);
}

unsigned tl_pool_size(const tl_runtime *runtime)
{
    /* The size publishes nothing. Every seat is ready before the runtime has a second thread, and
     * all else about a new worker is atomic or read under the pool lock. */
    return tl_load(&runtime->size, TL_RELAXED);
}

bool tl_pool_is_busy(const tl_runtime *runtime, unsigned worker)
{
    return tl_load(&runtime->seats[worker].activity, TL_RELAXED) == TL__BUSY;
}

unsigned tl_pool_distance(const tl_runtime *runtime, unsigned worker, unsigned other)
{
    (void)runtime;
    return tl_host_distance(worker, other);
}
