/* Parks requests at obstacles, through the blocked slot, and sends them back to the queue.
 *
 * When an obstacle clears, only its first request is woken, so the cost does not grow with the
 * number that wait. That request then has *the turn*: unless it parks at the same obstacle again or
 * takes the key, it must wake the next. So nobody stays parked at an obstacle that is clear.
 *
 * A discard *closes* every obstacle. A request that missed the start of the discard either parks
 * before that and is woken by it, or finds its obstacle closed. Either way the obstacle's lock
 * shows it the discard by its next attempt. An obstacle that comes into use later is reached only
 * through the key table's lock or the links lock, which show the same.
 */
#include "obstacle.h"

#include "request.h"

void tl__park(tl__worker *seat, tl__obstacle *obstacle, tl__request *request, tl__woken *woken)
{
    /* Equal keys go by the time at which they were first blocked, here or at another obstacle. */
    if (!request->has_order) {
        uint64_t now_ns = (uint64_t)tl_host_now_ns();
        obstacle->last_order = now_ns > obstacle->last_order ? now_ns : obstacle->last_order + 1;
        request->waiting.place.order = obstacle->last_order;
        request->has_order = true;
    }
    request->waiting.obstacle = &obstacle->stored;
    request->is_parked = true;
    obstacle->parked++;
    tl_blocked_add(seat->runtime->requests->blocked, &seat->seat, &request->waiting);
    if (obstacle->is_closed) {
        tl__unpark_first(seat, obstacle, woken);
    }
}

void tl__add_woken(tl__woken *woken, tl__request *request)
{
    request->task.next = NULL;
    *(woken->first == NULL ? &woken->first : &woken->last->next) = &request->task;
    woken->last = &request->task;
}

/* For a request that the blocked strategy has given up. */
static void unpark(tl__obstacle *obstacle, tl__request *request, tl__woken *woken)
{
    obstacle->parked--;
    request->is_parked = false;
    tl__add_woken(woken, request);
}

tl__request *tl__unpark_first(tl__worker *seat, tl__obstacle *obstacle, tl__woken *woken)
{
    if (obstacle->parked == 0) {
        return NULL;
    }
    tl_waiting *first =
        tl_blocked_take(seat->runtime->requests->blocked, &seat->seat, &obstacle->stored);
    tl__request *request = TL_CONTAINER(first, tl__request, waiting);
    unpark(obstacle, request, woken);
    return request;
}

bool tl__has_parked(tl__obstacle *obstacle)
{
    tl_mutex_lock(&obstacle->lock);
    bool has_any = obstacle->parked > 0;
    tl_mutex_unlock(&obstacle->lock);
    return has_any;
}

TL_NOINLINE void tl__wake_first(tl__worker *seat, tl__obstacle *obstacle, tl__woken *woken)
{
    tl_mutex_lock(&obstacle->lock);
    tl__unpark_first(seat, obstacle, woken);
    tl_mutex_unlock(&obstacle->lock);
}

void tl__close_obstacle(tl__worker *seat, tl__obstacle *obstacle, tl__woken *woken)
{
    tl_mutex_lock(&obstacle->lock);
    obstacle->is_closed = true;
    while (obstacle->parked > 0) {
        tl__unpark_first(seat, obstacle, woken);
    }
    tl_mutex_unlock(&obstacle->lock);
}

void tl__wake_request(tl__worker *seat, tl__request *request, tl__woken *woken)
{
    tl__obstacle *obstacle = tl__obstacle_of(request);
    tl_mutex_lock(&obstacle->lock);
    if (request->is_parked) {
        tl_blocked_remove(seat->runtime->requests->blocked, &seat->seat, &request->waiting);
        unpark(obstacle, request, woken);
    }
    tl_mutex_unlock(&obstacle->lock);
}

void tl__rekey_at_obstacle(tl__worker *seat, tl__request *request, int64_t key)
{
    tl_blocked *blocked = seat->runtime->requests->blocked;
    tl__obstacle *obstacle = tl__obstacle_of(request);
    tl_mutex_lock(&obstacle->lock);
    if (request->is_parked) {
        tl_blocked_remove(blocked, &seat->seat, &request->waiting);
    }
    request->waiting.place.key = key;
    if (request->is_parked) {
        tl_blocked_add(blocked, &seat->seat, &request->waiting);
    }
    tl_mutex_unlock(&obstacle->lock);
}

static tl_task *requeue(tl__worker *seat, tl_task *task, bool may_keep)
{
    tl__request *request = (tl__request *)task;
    /* The lock keeps a change of key from racing with the push. */
    tl_mutex *lock = (request->traits & TL__IS_TRACKED) != 0 ? &request->owner->lock : NULL;
    if (lock != NULL) {
        tl_mutex_lock(lock);
        ((tl_request *)request)->stage = TL__QUEUED;
    }
    /* A queue may put a final task behind those that came after it. */
    task->flags = (uint8_t)((task->flags & ~TL_TASK_FINAL) | TL_TASK_SENIOR);
    tl_task *kept = NULL;
    if (may_keep) {
        kept = tl__pass_on(seat, &task, 1);
    } else {
        tl__push(seat, task, TL_PUSH_READY);
    }
    if (lock != NULL) {
        tl_mutex_unlock(lock);
    }
    return kept;
}

static tl_task *requeue_all(tl__worker *seat, tl__woken *woken, bool may_keep_last)
{
    tl_task *kept = NULL;
    while (woken->first != NULL) {
        tl_task *task = woken->first;
        woken->first = task->next;
        kept = requeue(seat, task, may_keep_last && woken->first == NULL);
    }
    for (; woken->holds > 0; woken->holds--) {
        tl__release_hold(seat->runtime);
    }
    return kept;
}

TL_NOINLINE void tl__push_woken(tl__worker *seat, tl__woken *woken)
{
    requeue_all(seat, woken, false);
}

TL_NOINLINE tl_task *tl__pass_on_woken(tl__worker *worker, tl__woken *woken)
{
    return requeue_all(worker, woken, true);
}
