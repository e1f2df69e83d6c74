/* The life of a registered task: from registration, through reads and waits, to its removal.
 *
 * Submitters count a task's requests and workers count their ends, on separate cache lines. The two
 * counts are compared only while the task is *watched*, by a waiter or since its removal.
 */
#include "registered.h"

#include "exclusion.h"
#include "history.h"
#include "keys.h"
#include "links.h"
#include "period.h"
#include "request.h"
#include "waiting.h"

/* A removal takes the task's lock before it drops the registry's reference. So the lock keeps a
 * task alive as well as a reference does. */
TL_INLINE int find_task(tl_runtime *runtime, tl_task_id id, tl__registered **task, bool locks)
{
    int error = tl__check_runtime(runtime);
    if (error != 0) {
        return error;
    }
    tl__worker *seat = tl__enter(runtime);
    *task = tl_registry_open(runtime->requests->registry, &seat->seat, id);
    if (*task != NULL) {
        if (locks) {
            tl_mutex_lock(&(*task)->lock);
        } else {
            tl__keep_task(*task);
        }
        tl_registry_close(runtime->requests->registry, &seat->seat, id);
    }
    tl__leave(seat);
    return *task != NULL ? 0 : TL_ESTALE;
}

int tl__find_task(tl_runtime *runtime, tl_task_id id, tl__registered **task)
{
    return find_task(runtime, id, task, false);
}

int tl__find_and_lock_task(tl_runtime *runtime, tl_task_id id, tl__registered **task)
{
    return find_task(runtime, id, task, true);
}

void tl__drop_task(tl__registered *task)
{
    /* Releases this thread's use of the task; the last one acquires everybody's. */
    if (tl_fetch_sub(&task->references, 1, TL_ACQ_REL) == 1) {
        tl__free_keys_of(task);
        tl_host_free(task);
    }
}

static bool is_quiet_locked(tl__registered *task)
{
    tl__book_quick_ends_locked(task);
    return task->ended == (tl_load(&task->requested, TL_RELAXED) & ~TL__CLOSED);
}

static void watch_locked(tl__registered *task)
{
    if (task->is_watched || is_quiet_locked(task)) {
        return;
    }
    /* From here on every end takes the lock. The last may have slipped in just before. */
    tl_fetch_or(&task->quick_ends, TL__CLOSED, TL_RELAXED);
    if (is_quiet_locked(task)) {
        tl_fetch_and(&task->quick_ends, ~TL__CLOSED, TL_RELAXED);
        return;
    }
    task->is_watched = true;
    tl__keep_task(task);
    tl__latch_add(&task->latch, 1);
}

void tl__count_end_and_unlock(tl__registered *task)
{
    task->ended++;
    if (TL_LIKELY(!task->is_watched) || !is_quiet_locked(task)) {
        tl_mutex_unlock(&task->lock);
        return;
    }
    task->is_watched = false;
    tl_fetch_and(&task->quick_ends, ~TL__CLOSED, TL_RELAXED);
    tl__latch_subtract(task->runtime, &task->latch, 1);
    tl_mutex_unlock(&task->lock);
    tl__drop_task(task);
}

/* ---- Registering, reading and changing ---- */

static bool are_valid(const tl_attributes *attributes)
{
    return attributes != NULL && attributes->importance >= 0 && attributes->criticality >= 0 &&
           attributes->rules <= TL_EVERY_RULE && attributes->time_limit_ns >= 0 &&
           attributes->cost_ns >= 0;
}

static void set_attributes_locked(tl__registered *task, const tl_attributes *attributes)
{
    task->background.attributes = *attributes;
    bool ranks = attributes->priority != 0 || attributes->time_limit_ns != 0 ||
                 tl__formula_is(TL_REKEYS) || tl__formula_is(TL_USES_COSTS);
    uint32_t marks = tl__marks(task) & ~(uint32_t)(TL__RANKS | TL__TIMED);
    marks |= (ranks ? TL__RANKS : 0U) | (attributes->time_every_run ? TL__TIMED : 0U);
    tl_store(&task->marks, marks, TL_RELAXED);
}

static tl__registered *make_task(tl_runtime *runtime, const tl_task_spec *spec)
{
    tl__registered *task = tl_host_alloc_lines(sizeof *task);
    if (task == NULL) {
        return NULL;
    }
    task->own_keys = tl__make_key_set(runtime, spec->keys, spec->key_count);
    if (task->own_keys == NULL) {
        tl_host_free(task);
        return NULL;
    }
    task->keys = task->own_keys;
    task->runtime = runtime;
    task->function = spec->function;
    task->argument = spec->argument;
    task->cancelled = spec->cancelled;
    task->frame.latch = &task->latch;
    tl_atomic_init(&task->marks, 0);
    tl_atomic_init(&task->requested, 0);
    tl_atomic_init(&task->references, 1); /* The registry's. */
    tl_atomic_init(&task->quick_ends, 0);
    tl_atomic_init(&task->last_success_ns, 0);
    tl_mutex_init(&task->lock);
    tl_mutex_init(&task->unmet.lock);
    tl__latch_init(&task->latch, 0);
    TAILQ_INIT(&task->tracked);
    set_attributes_locked(task, &spec->attributes);
    return task;
}

int tl_task_register(tl_runtime *runtime, const tl_task_spec *spec, tl_task_id *task)
{
    if (spec == NULL || task == NULL || spec->function == NULL || !are_valid(&spec->attributes) ||
        (spec->keys == NULL && spec->key_count > 0)) {
        return TL_EINVAL;
    }
    int error = spec->key_count <= TL_MAX_KEYS ? tl__check_runtime(runtime) : TL_ELIMIT;
    if (error != 0) {
        return error;
    }
    tl__registered *made = make_task(runtime, spec);
    if (made == NULL) {
        return TL_ENOMEM;
    }
    tl__worker *seat = tl__enter(runtime);
    error = tl__admit(seat);
    error =
        error != 0 ? error : tl_registry_add(runtime->requests->registry, &seat->seat, made, task);
    tl__leave(seat);
    if (error != 0) {
        tl__drop_task(made);
    }
    return error;
}

int tl_task_attributes(tl_runtime *runtime, tl_task_id task, tl_attributes *attributes)
{
    tl__registered *found = NULL;
    int error = attributes != NULL ? tl__find_and_lock_task(runtime, task, &found) : TL_EINVAL;
    if (error == 0) {
        *attributes = found->background.attributes;
        tl_mutex_unlock(&found->lock);
    }
    return error;
}

int tl_task_set_attributes(tl_runtime *runtime, tl_task_id task, const tl_attributes *attributes)
{
    tl__registered *found = NULL;
    int error = are_valid(attributes) ? tl__find_and_lock_task(runtime, task, &found) : TL_EINVAL;
    if (error == 0) {
        set_attributes_locked(found, attributes);
        tl_mutex_unlock(&found->lock);
    }
    return error;
}

/* ---- Waiting and removing ---- */

static int check_may_wait(tl__registered *task)
{
    const tl__worker *worker = tl__worker_in(task->runtime);
    if (worker == NULL) {
        return 0;
    }
    tl_mutex_lock(&task->lock);
    bool is_quiet = is_quiet_locked(task);
    tl_mutex_unlock(&task->lock);
    bool would_hang = !is_quiet && (tl__frame_serves(worker->frame, &task->latch) ||
                                    tl__holds_key_of(worker, task));
    return would_hang ? TL_ECONTEXT : 0;
}

static void wait_until_quiet(tl__registered *task)
{
    tl_mutex_lock(&task->lock);
    watch_locked(task);
    tl_mutex_unlock(&task->lock);
    tl__latch_wait(task->runtime, &task->latch, NULL);
}

/* Ends the life of a task that has left the registry. */
static void retire_task(tl__worker *seat, tl__registered *task)
{
    tl__woken woken = {0};
    tl_mutex_lock(&task->lock);
    tl_fetch_or(&task->requested, TL__CLOSED, TL_RELAXED);
    tl__mark_locked(task, TL__REMOVED);
    bool is_linked = (tl__marks(task) & TL__LINKED) != 0;
    tl__stop_period_locked(task);
    tl__cancel_tracked_locked(seat, task, &woken);
    watch_locked(task);
    tl_mutex_unlock(&task->lock);
    if (is_linked) {
        tl__unlink_task(task);
        tl__wake_first(seat, &task->unmet, &woken);
    }
    tl__push_woken(seat, &woken);
    tl__drop_task(task);
}

int tl_task_remove(tl_runtime *runtime, tl_task_id task)
{
    int error = tl__check_runtime(runtime);
    if (error != 0) {
        return error;
    }
    tl__worker *seat = tl__enter(runtime);
    tl__registered *removed = tl_registry_remove(runtime->requests->registry, &seat->seat, task);
    if (removed != NULL) {
        retire_task(seat, removed);
    }
    tl__leave(seat);
    return removed != NULL ? 0 : TL_ESTALE;
}

static int wait_for_task(tl_runtime *runtime, tl_task_id id, bool removes)
{
    tl__registered *task = NULL;
    int error = tl__find_task(runtime, id, &task);
    if (error != 0) {
        return error;
    }
    error = check_may_wait(task);
    if (error == 0 && removes) {
        error = tl_task_remove(runtime, id);
    }
    if (error == 0) {
        wait_until_quiet(task);
    }
    tl__drop_task(task);
    return error;
}

int tl_task_wait(tl_runtime *runtime, tl_task_id task)
{
    return wait_for_task(runtime, task, false);
}

int tl_task_remove_and_wait(tl_runtime *runtime, tl_task_id task)
{
    return wait_for_task(runtime, task, true);
}

/* ---- The part ---- */

/* A discard wakes every parked request, for the workers to cancel. */
static void stop_requests(tl_runtime *runtime, enum tl__phase phase)
{
    if (phase != TL__DISCARDING) {
        return;
    }
    tl__woken woken = {0};
    tl__worker *seat = tl__enter(runtime);
    tl__close_keys(seat, &woken);
    tl__close_dependencies(seat, &woken);
    tl__push_woken(seat, &woken);
    tl__leave(seat);
}

static bool requests_are_stuck(tl_runtime *runtime)
{
    /* A discard that has begun is about to end them. */
    return !tl__is_discarding(runtime) && tl__judge_dependencies(runtime) == TL__HOPELESS;
}

static bool requests_await_tick(tl_runtime *runtime)
{
    return tl__judge_dependencies(runtime) != TL__NONE_UNMET;
}

static int create_requests(tl_runtime *runtime)
{
    struct tl__requests *requests = tl_host_alloc_lines(sizeof *requests);
    if (requests == NULL) {
        return TL_ENOMEM;
    }
    tl_rwlock_init(&requests->links_lock);
    tl_mutex_init(&requests->revision_lock);
    tl_mutex_init(&requests->keys_lock);
    requests->favourites = tl__make_favourites(runtime);
    int error = requests->favourites != NULL
                    ? tl_blocked_create(&requests->blocked, &runtime->setups[TL_SLOT_BLOCKED])
                    : TL_ENOMEM;
    if (error == 0) {
        requests->registry = tl_registry_create(&runtime->setups[TL_SLOT_REGISTRY]);
        if (requests->registry != NULL) {
            runtime->requests = requests;
            return 0;
        }
        error = TL_ENOMEM;
        tl_blocked_destroy(requests->blocked);
    }
    tl_host_free(requests->favourites);
    tl_host_free(requests);
    return error;
}

/* Every request has ended, and no other thread is left. */
static void dispose_of_task(void *entry)
{
    tl__registered *task = entry;
    tl__stop_period_locked(task);
    tl__unlink_task(task);
    tl__drop_task(task);
}

static int destroy_requests(tl_runtime *runtime)
{
    struct tl__requests *requests = runtime->requests;
    tl__forget_revised(requests);
    tl__forget_favourites(runtime);
    tl_registry_destroy(requests->registry, dispose_of_task);
    tl_blocked_destroy(requests->blocked);
    tl_host_free(requests->buckets);
    tl_host_free(requests->favourites);
    tl_host_free(requests);
    return 0;
}

const tl__part tl__requests_part = {
    .create = create_requests,
    .destroy = destroy_requests,
    .stop = stop_requests,
    .is_stuck = requests_are_stuck,
    .is_waiting = requests_await_tick,
};
