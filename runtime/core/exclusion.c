/* Takes and releases a request's keys.
 *
 * A request takes its keys in one order that all share. If it meets a busy one, it gives back those
 * that it has, so as to hold nobody up, and parks at the busy one. A release wakes the first who is
 * parked there but leaves the key free, so that no key idles while its next user sits in the queue.
 *
 * Being so polite, a request could lose every time. So after a few wakes it *insists*: it keeps
 * the keys that come before the busy one, and a release hands it that key without freeing it.
 *
 * No deadlock. Whoever waits for a key holds only earlier keys, and whoever waits for a dependency
 * holds none. So going from a waiter to the holder of its key leads to ever later keys, and ends at
 * a request that is running or queued.
 *
 * A running request may itself wait, perhaps for one that needs a key which somebody who insists is
 * keeping. So for the length of a wait its keys are *stalled*: whoever parks at one keeps nothing.
 *
 * No starvation, if the formula lets nothing be overtaken for ever, as `aging` does not. A parked
 * request keeps its place, and each release wakes the first, so it is woken in the end. After
 * TL__PATIENCE wakes it insists, and from then on each wake brings it a key that it does not give
 * back.
 *
 * No lost wake. A request parks under the obstacle's lock, and only after it has set WANTED in a
 * word that still said HELD. The holder's release then finds WANTED, and takes the same lock.
 */
#include "exclusion.h"

#include "keys.h"
#include "request.h"

enum {
    HELD = 1 << 0,
    WANTED = 1 << 1, /* Somebody may be parked. */
};

#ifndef TL__PATIENCE
#define TL__PATIENCE 4
#endif

static bool insists(const tl__request *request)
{
    return request->misses >= TL__PATIENCE;
}

static bool try_to_take(tl__key *key)
{
    /* Acquires what the last holder did, from either release in release_key(). */
    return (tl_fetch_or(&key->state, HELD, TL_ACQUIRE) & HELD) == 0;
}

static TL_NOINLINE void release_to_parked(tl__worker *worker, tl__key *key, tl__woken *woken)
{
    tl_mutex_lock(&key->obstacle.lock);
    tl__request *next = tl__unpark_first(worker, &key->obstacle, woken);
    uint32_t state = key->obstacle.parked > 0 ? WANTED : 0;
    if (next != NULL && insists(next) && next->keys->keys[next->keys_held] == key) {
        next->keys_held++;
        state |= HELD;
    }
    tl_store(&key->state, state, TL_RELEASE);
    tl_mutex_unlock(&key->obstacle.lock);
}

static inline void release_key(tl__worker *worker, tl__key *key, tl__woken *woken)
{
    uint32_t expected = HELD;
    if (TL_UNLIKELY(!tl_compare_exchange(&key->state, &expected, 0, TL_RELEASE, TL_RELAXED))) {
        release_to_parked(worker, key, woken);
    }
}

static inline void release_held(tl__worker *worker, tl__request *request, tl__woken *woken)
{
    while (request->keys_held > 0) {
        tl__key *key = request->keys->keys[--request->keys_held];
        tl_store(&key->runner, NULL, TL_RELAXED);
        release_key(worker, key, woken);
    }
}

/* Passes on the turn at a key. If the key is busy, its holder will wake the next. */
static TL_NOINLINE void pass_turn(tl__worker *worker, tl__request *request, tl__woken *woken)
{
    tl__key *key = TL_CONTAINER(tl__obstacle_of(request), tl__key, obstacle);
    request->waiting.obstacle = NULL;
    if (try_to_take(key)) {
        release_key(worker, key, woken);
    }
}

void tl__release_keys(tl__worker *worker, tl__request *request, tl__woken *woken)
{
    /* The turn goes first: while the request holds that key, the release does for both. */
    const tl_obstacle *woken_at = request->waiting.obstacle;
    if (TL_UNLIKELY(woken_at != NULL) && woken_at != &request->owner->unmet.stored) {
        pass_turn(worker, request, woken);
    }
    release_held(worker, request, woken);
}

/* False if the key has come free meanwhile. */
static TL_NOINLINE bool park_at(tl__worker *worker, tl__request *request, tl__key *busy,
                                tl__woken *woken)
{
    if (request->waiting.obstacle != NULL && tl__obstacle_of(request) != &busy->obstacle) {
        pass_turn(worker, request, woken);
    }
    if (!insists(request)) {
        release_held(worker, request, woken);
    }
    tl__key_of_request(worker, request);

    tl_mutex_lock(&busy->obstacle.lock);
    if (busy->is_stalled && request->keys_held > 0) {
        tl_mutex_unlock(&busy->obstacle.lock);
        release_held(worker, request, woken);
        tl_mutex_lock(&busy->obstacle.lock);
    }
    uint32_t state = HELD;
    bool is_busy =
        tl_compare_exchange(&busy->state, &state, HELD | WANTED, TL_RELAXED, TL_RELAXED) ||
        (state & HELD) != 0;
    if (is_busy) {
        busy->has_keepers |= request->keys_held > 0;
        tl__park(worker, &busy->obstacle, request, woken);
    }
    tl_mutex_unlock(&busy->obstacle.lock);
    return is_busy;
}

bool tl__take_keys(tl__worker *worker, tl__request *request, tl__woken *woken)
{
    const tl__key_set *set = request->keys;
    if (request->waiting.obstacle != NULL && !insists(request)) {
        request->misses++;
    }
    while (request->keys_held < set->count) {
        tl__key *key = set->keys[request->keys_held];
        if (TL_LIKELY(try_to_take(key))) {
            request->keys_held++;
        } else if (park_at(worker, request, key, woken)) {
            return false;
        }
    }
    request->waiting.obstacle = NULL;
    for (uint16_t index = 0; index < set->count; index++) {
        tl_store(&set->keys[index]->runner, &request->owner->latch, TL_RELAXED);
    }
    return true;
}

bool tl__try_only_key(tl__request *request)
{
    if (request->keys->count == 0) {
        return true;
    }
    tl__key *key = request->keys->keys[0];
    if (TL_UNLIKELY(!try_to_take(key))) {
        return false;
    }
    request->keys_held = 1;
    tl_store(&key->runner, &request->owner->latch, TL_RELAXED);
    return true;
}

void tl__stall_keys(tl__worker *worker, const tl__request *request, bool is_stalled)
{
    tl__woken woken = {0};
    for (uint16_t index = 0; index < request->keys_held; index++) {
        tl__key *key = request->keys->keys[index];
        tl_mutex_lock(&key->obstacle.lock);
        key->is_stalled = is_stalled;
        while (key->has_keepers) {
            key->has_keepers = tl__unpark_first(worker, &key->obstacle, &woken) != NULL;
        }
        tl_mutex_unlock(&key->obstacle.lock);
    }
    tl__push_woken(worker, &woken);
}

bool tl__holds_key_of(const tl__worker *worker, tl__registered *task)
{
    bool holds = false;
    tl_mutex_lock(&task->lock);
    for (uint16_t index = 0; index < task->keys->count && !holds; index++) {
        const tl__latch *runner = tl_load(&task->keys->keys[index]->runner, TL_RELAXED);
        holds = runner != NULL && tl__frame_serves(worker->frame, runner);
    }
    tl_mutex_unlock(&task->lock);
    return holds;
}
