/* What a worker does with a request: it starts, parks or cancels it, and records how it ended. */
#include "exclusion.h"
#include "history.h"
#include "keys.h"
#include "links.h"
#include "period.h"
#include "record.h"
#include "request.h"
#include "waiting.h"

enum verdict {
    MAY_RUN,
    WAS_PARKED, /* It may be gone already, unless it is tracked and its task is locked. */
    MUST_CANCEL,
};

static bool has_trait(const tl__request *request, enum tl__request_trait trait)
{
    return (request->traits & trait) != 0;
}

/* The worker counts a task as it takes it, which is too soon for one that has to come back. */
static void uncount_task(tl__worker *worker)
{
    tl_tally_add(&worker->tasks, UINT64_MAX);
}

/* ---- Starting ---- */

/* False if they have been met meanwhile. */
static bool park_for_dependencies(tl__worker *worker, tl__request *request, tl__woken *woken)
{
    tl__registered *task = request->owner;
    tl__release_keys(worker, request, woken);
    tl__key_of_request(worker, request);
    tl_mutex_lock(&task->unmet.lock);
    bool is_unmet = !tl__dependencies_are_met(task);
    if (is_unmet) {
        tl__park(worker, &task->unmet, request, woken);
    }
    tl_mutex_unlock(&task->unmet.lock);
    return is_unmet;
}

TL_INLINE bool is_unwanted(const tl__worker *worker, const tl__registered *task)
{
    return tl__is_discarding(worker->runtime) || (tl__marks(task) & TL__REMOVED) != 0;
}

TL_INLINE enum verdict judge(tl__worker *worker, tl__request *request, bool is_linked,
                             tl__woken *woken)
{
    tl__registered *task = request->owner;
    bool must_cancel = is_unwanted(worker, task) ||
                       (has_trait(request, TL__IS_FULL) && ((tl_request *)request)->is_cancelled);
    if (is_linked && !must_cancel && !tl__dependencies_are_met(task) &&
        park_for_dependencies(worker, request, woken)) {
        return WAS_PARKED;
    }
    if (TL_UNLIKELY(request->waiting.obstacle == &task->unmet.stored)) {
        request->waiting.obstacle = NULL;
        tl__wake_first(worker, &task->unmet, woken); /* Passes on the turn. */
    }
    if (TL_UNLIKELY(must_cancel)) {
        tl__release_keys(worker, request, woken);
        return MUST_CANCEL;
    }
    return tl__take_keys(worker, request, woken) ? MAY_RUN : WAS_PARKED;
}

static TL_NOINLINE enum verdict judge_under_locks(tl__worker *worker, tl__request *request,
                                                  bool is_linked, tl__woken *woken)
{
    tl__registered *task = request->owner;
    tl_request *tracked = has_trait(request, TL__IS_TRACKED) ? (tl_request *)request : NULL;
    tl_rwlock *links_lock = &worker->runtime->requests->links_lock;
    if (is_linked) {
        tl_rwlock_read_lock(links_lock);
    }
    tl_mutex_lock(&task->lock);
    if (request->keys == NULL) {
        request->keys = task->keys;
        if (task->keys != task->own_keys) {
            task->keys->references++;
        }
    }
    enum verdict verdict = judge(worker, request, is_linked, woken);
    if (tracked != NULL && verdict == WAS_PARKED) {
        tracked->stage = TL__AT_OBSTACLE;
    } else if (tracked != NULL) {
        tracked->stage = TL__STARTED;
        TAILQ_REMOVE(&task->tracked, tracked, listed);
    }
    tl_mutex_unlock(&task->lock);
    if (is_linked) {
        if (verdict == MAY_RUN) {
            tl__boost_companions(worker, task);
        }
        tl_rwlock_read_unlock(links_lock);
    }
    return verdict;
}

/* ---- Ending ---- */

static void tell_dependants(tl__worker *worker, tl__registered *task, tl__woken *woken)
{
    tl_rwlock *links_lock = &worker->runtime->requests->links_lock;
    tl_mutex_unlock(&task->lock);
    tl_rwlock_read_lock(links_lock);
    tl__wake_dependants(worker, task, woken);
    tl_rwlock_read_unlock(links_lock);
    tl_mutex_lock(&task->lock);
}

/* `run` is NULL for a request that was cancelled. */
static TL_NOINLINE void end_request(tl__worker *worker, tl__request *request,
                                    const tl__outcome *run, tl__woken *woken)
{
    int result = run != NULL ? run->result : TL_ECANCELED;
    tl__registered *task = request->owner;
    tl_mutex_lock(&task->lock);
    if (run != NULL) {
        tl__book_run_locked(task, run);
    } else {
        task->cancellations++;
    }
    if (TL_UNLIKELY((tl__marks(task) & TL__LINKED) != 0) && result == 0) {
        tell_dependants(worker, task, woken);
    }
    if (TL_UNLIKELY(request->keys != task->own_keys)) {
        tl__drop_key_set(worker->runtime, request->keys);
    }
    if (TL_UNLIKELY(has_trait(request, TL__IS_TICK))) {
        tl__end_tick_locked(worker, task);
    }
    tl__count_end_and_unlock(task);

    if (TL_UNLIKELY(has_trait(request, TL__HAS_HANDLE))) {
        tl_request *handle = (tl_request *)request;
        handle->result = result;
        tl__latch_subtract(worker->runtime, &handle->latch, 1);
        tl__drop_handle(worker, handle);
    } else {
        tl__free_request(worker, request);
    }
}

/* ---- The kind ---- */

static tl__frame frame_of_request(tl_task *task)
{
    const tl__request *request = (tl__request *)task;
    if (has_trait(request, TL__HAS_HANDLE)) {
        return (tl__frame){&((tl_request *)task)->latch, &request->owner->frame};
    }
    return request->owner->frame;
}

static int call_cancellation(void *argument)
{
    const tl__request *request = argument;
    request->owner->cancelled(request->task.argument);
    return TL_ECANCELED;
}

/* Calls the function of a request that holds its keys, and releases them. */
TL_INLINE int call_request(tl__worker **worker, tl__request *request, tl__outcome *timing,
                           tl__woken *woken)
{
    tl__frame frame = frame_of_request(&request->task);
    tl__thread *thread = (*worker)->thread;
    tl__uncount_queued((*worker)->runtime);
    thread->request = request;
    if (timing != NULL) {
        timing->began_ns = tl_host_now_ns();
    }
    int result = tl__call(worker, &frame, request->task.function, request->task.argument);
    if (timing != NULL) {
        timing->ended_ns = tl_host_now_ns();
    }
    thread->request = NULL;
    tl__release_keys(*worker, request, woken);
    return result;
}

static int64_t deadline_of(const tl__request *request)
{
    return has_trait(request, TL__IS_FULL) ? ((const tl_request *)request)->deadline_ns : 0;
}

static TL_NOINLINE tl_task *cancel_request(tl__worker *worker, tl__request *request,
                                           tl__woken *woken)
{
    tl__push_woken(worker, woken);
    tl__uncount_queued(worker->runtime);
    if (request->owner->cancelled != NULL) {
        tl__frame frame = frame_of_request(&request->task);
        tl__call(&worker, &frame, call_cancellation, request);
    }
    end_request(worker, request, NULL, woken);
    return tl__pass_on_woken(worker, woken);
}

TL_INLINE tl_task *run_with_keys(tl__worker *worker, tl__request *request, int64_t deadline_ns,
                                 bool must_time)
{
    const uint32_t timing_marks = TL__TIMED | TL__LINKED;
    tl__registered *task = request->owner;
    tl__woken woken = {0};
    tl__outcome run = {.deadline_ns = deadline_ns};
    bool is_timed = must_time || (tl__marks(task) & timing_marks) != 0 || run.deadline_ns != 0 ||
                    !tl__skips_timing(task);
    run.result = call_request(&worker, request, is_timed ? &run : NULL, &woken);
    if (TL_LIKELY(!is_timed && run.result == 0 && (tl__marks(task) & timing_marks) == 0 &&
                  tl__end_quickly(task))) {
        tl__free_request(worker, request);
    } else {
        end_request(worker, request, &run, &woken);
    }
    return woken.first != NULL ? tl__pass_on_woken(worker, &woken) : NULL;
}

static TL_NOINLINE TL_FAST_PATH tl_task *run_request(tl__worker *worker, tl_task *head)
{
    tl__request *request = (tl__request *)head;
    tl__registered *task = request->owner;
    uint32_t marks = tl__marks(task);
    tl__woken woken = {0};

    bool is_simple =
        (marks & (TL__LINKED | TL__PAIRED)) == 0 && !has_trait(request, TL__IS_TRACKED);
    enum verdict verdict = MAY_RUN;
    if (TL_LIKELY(is_simple)) {
        request->keys = task->own_keys;
        verdict = judge(worker, request, false, &woken);
    } else {
        verdict = judge_under_locks(worker, request, (marks & TL__LINKED) != 0, &woken);
    }
    if (TL_UNLIKELY(verdict == WAS_PARKED)) {
        uncount_task(worker);
        return tl__pass_on_woken(worker, &woken);
    }
    if (TL_UNLIKELY(verdict == MUST_CANCEL)) {
        return cancel_request(worker, request, &woken);
    }
    if (TL_UNLIKELY(woken.first != NULL)) {
        tl__push_woken(worker, &woken);
    }

    return run_with_keys(worker, request, deadline_of(request), !is_simple);
}

static int64_t key_of_request(tl__worker *seat, const tl_task *task)
{
    return tl__key_of_request(seat, (tl__request *)task);
}

static int32_t priority_of_request(const tl_task *task)
{
    return has_trait((const tl__request *)task, TL__IS_FULL) ? ((const tl_request *)task)->priority
                                                             : 0;
}

const tl__kind tl__request_kind = {run_request, frame_of_request, key_of_request,
                                   priority_of_request};

/* ---- The light kind ---- */

static TL_NOINLINE tl_task *replace_light_request(tl__worker *worker, tl__light_request *light)
{
    tl__request *request = (tl__request *)tl__record_alloc(worker, sizeof *request);
    if (request == NULL) {
        /* It tries again later, and needs no memory once the key is free. */
        uncount_task(worker);
        tl__push(worker, &light->task, TL_PUSH_YIELD);
        return NULL;
    }
    tl__init_request(request, light->owner, light->task.argument);
    request->task.flags = light->task.flags;
    request->has_key = light->key != TL__NO_KEY;
    request->waiting.place.key = light->key;
    tl__record_free(worker, &light->task);
    return run_request(worker, &request->task);
}

static TL_FAST_PATH tl_task *run_light_request(tl__worker *worker, tl_task *head)
{
    tl__light_request *light = (tl__light_request *)head;
    tl__request request;
    tl__init_request(&request, light->owner, head->argument);
    request.traits = TL__IS_ON_STACK;
    request.keys = light->owner->own_keys;
    bool must_cancel = is_unwanted(worker, light->owner);
    if (TL_UNLIKELY(!must_cancel && !tl__try_only_key(&request))) {
        return replace_light_request(worker, light);
    }
    tl__record_free(worker, head);
    return TL_UNLIKELY(must_cancel) ? cancel_request(worker, &request, &(tl__woken){0})
                                    : run_with_keys(worker, &request, 0, false);
}

static tl__frame frame_of_light_request(tl_task *task)
{
    return ((tl__light_request *)task)->owner->frame;
}

static int64_t key_of_light_request(tl__worker *seat, const tl_task *task)
{
    tl__light_request *light = (tl__light_request *)task;
    light->key = tl_plain_key(&seat->seat);
    return light->key;
}

static int32_t priority_of_light_request(const tl_task *task)
{
    (void)task;
    return 0;
}

const tl__kind tl__light_request_kind = {run_light_request, frame_of_light_request,
                                         key_of_light_request, priority_of_light_request};
