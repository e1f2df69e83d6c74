/* Reaches requests that wait, to give them a new key or cancel them: through a handle, for a
 * companion, or for a formula that revises keys.
 *
 * Only tracked requests can be reached. They change stage only under their task's lock, so whoever
 * holds that knows where one is, and does not race with its push.
 */
#include "waiting.h"

#include "exclusion.h"
#include "history.h"
#include "request.h"

tl_facts tl__facts_locked(const tl_request *request)
{
    int64_t priority = (int64_t)request->priority + request->boost;
    return (tl_facts){
        .priority = priority < INT32_MAX ? (int32_t)priority : INT32_MAX,
        .ready_ns = request->ready_ns < TL_LATEST_READY_NS ? request->ready_ns : TL_LATEST_READY_NS,
        .deadline_ns = request->deadline_ns,
        .cost_ns = request->cost_ns,
        .path_ns = request->cost_ns,
        .background = &request->plain.owner->background,
    };
}

static void rekey_locked(tl__worker *seat, tl_request *request, int64_t key)
{
    if (key == request->plain.waiting.place.key) {
        return;
    }
    if (request->stage == TL__AT_OBSTACLE) {
        tl__rekey_at_obstacle(seat, &request->plain, key);
        return;
    }
    request->plain.waiting.place.key = key;
    if (request->stage == TL__QUEUED) {
        tl_queue_rekey(seat->queue, &seat->seat, &request->plain.task, key);
    }
}

/* Moves the key by as much as the change moves a first key, so that what revisions added is kept.
 */
static void rerank_locked(tl__worker *seat, tl_request *request, int32_t priority, int32_t boost)
{
    tl_facts before = tl__facts_locked(request);
    request->priority = priority;
    request->boost = boost;
    tl_facts after = tl__facts_locked(request);
    if (!tl__queue_is_ordered() || request->is_cancelled) {
        return;
    }
    int64_t key = tl_priority_key(seat->runtime->priority, &after);
    if (tl__formula_is(TL_REKEYS)) {
        int64_t first_key = tl_priority_key(seat->runtime->priority, &before);
        key = tl_saturate((double)request->plain.waiting.place.key +
                          ((double)key - (double)first_key));
    }
    rekey_locked(seat, request, key);
}

/* A request joins its list at the tail, so those that have had their boost are at the head, and
 * each is visited once. */
void tl__boost_tracked_locked(tl__worker *seat, tl__registered *task, int32_t boost)
{
    tl_request *request = TAILQ_LAST(&task->tracked, tl__tracked);
    while (request != NULL && request->boost == 0) {
        tl_host_touch(request, TL_WRITE);
        rerank_locked(seat, request, request->priority, boost);
        request = TAILQ_PREV(request, tl__tracked, listed);
    }
}

/* ---- Cancelling ---- */

/* Only a worker ends a request, so this hurries it towards one. */
static void cancel_locked(tl__worker *seat, tl_request *request, tl__woken *woken)
{
    request->is_cancelled = true;
    rekey_locked(seat, request, INT64_MAX);
    if (request->stage == TL__AT_OBSTACLE) {
        tl__wake_request(seat, &request->plain, woken);
    } else if (request->stage == TL__NOT_DUE) {
        /* The runtime must not look idle between the timer and the queue. */
        tl__hold(seat->runtime);
        woken->holds++;
        if (tl__timer_cancel(seat->runtime, &((tl__delayed *)request)->timer)) {
            tl__add_woken(woken, &request->plain);
        }
    }
}

void tl__cancel_tracked_locked(tl__worker *seat, tl__registered *task, tl__woken *woken)
{
    tl_request *request = NULL;
    TAILQ_FOREACH(request, &task->tracked, listed)
    {
        tl_host_touch(request, TL_WRITE);
        cancel_locked(seat, request, woken);
    }
}

/* ---- Revisions ---- */

/* Returns whether the task has any request that waits. */
static bool revise_task(tl__worker *seat, tl__registered *task, int64_t now_ns)
{
    tl_request *request = NULL;
    tl_mutex_lock(&task->lock);
    tl__book_quick_ends_locked(task);
    TAILQ_FOREACH(request, &task->tracked, listed)
    {
        tl_host_touch(request, TL_WRITE);
        if (request->stage != TL__NOT_DUE && !request->is_cancelled) {
            tl_facts facts = tl__facts_locked(request);
            facts.revision = &(tl_revision){request->plain.waiting.place.key, now_ns};
            rekey_locked(seat, request, tl_priority_key(seat->runtime->priority, &facts));
        }
    }
    bool is_needed = !TAILQ_EMPTY(&task->tracked) || task->period != NULL;
    tl_mutex_unlock(&task->lock);
    return is_needed;
}

static void forget_task(tl__registered **link)
{
    tl__registered *task = *link;
    *link = task->next_revised;
    task->is_revised = false;
    tl__drop_task(task);
}

void tl__begin_arrival(tl__worker *seat, tl__registered *task)
{
    if (!tl__formula_is(TL_REKEYS)) {
        return;
    }
    struct tl__requests *requests = seat->runtime->requests;
    tl_mutex_lock(&requests->revision_lock);
    int64_t now_ns = tl_host_now_ns();
    for (tl__registered **link = &requests->revised; *link != NULL;) {
        if (revise_task(seat, *link, now_ns)) {
            link = &(*link)->next_revised;
        } else {
            forget_task(link);
        }
    }
    if (!task->is_revised) {
        tl__keep_task(task);
        task->is_revised = true;
        task->next_revised = requests->revised;
        requests->revised = task;
    }
}

void tl__end_arrival(tl__worker *seat)
{
    if (tl__formula_is(TL_REKEYS)) {
        tl_mutex_unlock(&seat->runtime->requests->revision_lock);
    }
}

void tl__forget_revised(struct tl__requests *requests)
{
    while (requests->revised != NULL) {
        forget_task(&requests->revised);
    }
}

/* ---- Handles ---- */

static int check_handle(const tl_request *request)
{
    return request != NULL ? tl__check_runtime(request->plain.owner->runtime) : TL_EINVAL;
}

/* Gives a request that still waits a new priority, or with NULL cancels it. */
static int change_request(tl_request *request, const int32_t *priority)
{
    int error = check_handle(request);
    if (error != 0) {
        return error;
    }
    tl__registered *task = request->plain.owner;
    tl__woken woken = {0};
    tl__worker *seat = tl__enter(task->runtime);
    tl_mutex_lock(&task->lock);
    if (request->stage == TL__STARTED || request->is_cancelled) {
        error = TL_EBUSY;
    } else if (priority != NULL) {
        rerank_locked(seat, request, *priority, request->boost);
    } else {
        cancel_locked(seat, request, &woken);
    }
    tl_mutex_unlock(&task->lock);
    tl__push_woken(seat, &woken);
    tl__leave(seat);
    return error;
}

int tl_request_set_priority(tl_request *request, int32_t priority)
{
    return change_request(request, &priority);
}

int tl_request_cancel(tl_request *request)
{
    return change_request(request, NULL);
}

static bool needs_callers_key(tl_request *request)
{
    tl__registered *task = request->plain.owner;
    const tl__worker *worker = tl__worker_in(task->runtime);
    if (worker == NULL) {
        return false;
    }
    tl_mutex_lock(&task->lock);
    bool needs_keys = request->stage != TL__STARTED && !request->is_cancelled;
    tl_mutex_unlock(&task->lock);
    return needs_keys && tl__holds_key_of(worker, task);
}

int tl_request_wait(tl_request *request)
{
    int error = check_handle(request);
    if (error != 0) {
        return error;
    }
    if (needs_callers_key(request)) {
        return TL_ECONTEXT;
    }
    error = tl__latch_wait_checked(request->plain.owner->runtime, &request->latch);
    return error != 0 ? error : request->result;
}

void tl__drop_handle(tl__worker *seat, tl_request *request)
{
    /* Releases this owner's use of the request; the second acquires the first's. */
    if (tl_fetch_sub(&request->owners, 1, TL_ACQ_REL) == 1) {
        TL__TRACE(seat, tl__trace_forget(seat->runtime, &request->latch));
        tl__drop_task(request->plain.owner);
        tl__free_request(seat, &request->plain);
    }
}

void tl_request_release(tl_request *request)
{
    if (check_handle(request) == 0) {
        tl__worker *seat = tl__enter(request->plain.owner->runtime);
        tl__drop_handle(seat, request);
        tl__leave(seat);
    }
}
