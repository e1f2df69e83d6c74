/* The runtime's rosters of futures that wait for something outside it, so that a discard can end
 * them too. */
#include "future.h"

int tl__list(tl__listing *listing, tl_future *future, bool is_stuck)
{
    tl__roster *roster = &future->runtime->futures->rosters[tl_host_thread_number() % TL__ROSTERS];
    tl_mutex_lock(&roster->lock);
    bool is_open = !roster->is_closed;
    if (is_open) {
        *listing = (tl__listing){future, is_stuck, roster, roster->first, &roster->first};
        if (listing->next != NULL) {
            listing->next->link = &listing->next;
        }
        roster->first = listing;
        roster->stuck += is_stuck;
    }
    tl_mutex_unlock(&roster->lock);
    return is_open ? 0 : TL_ESHUTDOWN;
}

int tl__admit_listed(tl__listing *listing, tl_future *future, bool is_stuck)
{
    tl__worker *seat = tl__enter(future->runtime);
    int error = tl__admit(seat);
    error = error != 0 ? error : tl__list(listing, future, is_stuck);
    tl__leave(seat);
    return error;
}

static void unlist_locked(tl__listing *listing)
{
    *listing->link = listing->next;
    if (listing->next != NULL) {
        listing->next->link = listing->link;
    }
    listing->link = NULL;
}

void tl__unlist(tl__listing *listing)
{
    tl_mutex_lock(&listing->roster->lock);
    if (listing->link != NULL) {
        unlist_locked(listing);
    }
    listing->roster->stuck -= listing->is_stuck;
    tl_mutex_unlock(&listing->roster->lock);
}

/* Closes a roster, and returns one of its futures with a reference, or NULL. */
static tl_future *take_listed(tl__roster *roster)
{
    tl_future *future = NULL;
    tl_mutex_lock(&roster->lock);
    roster->is_closed = true;
    if (roster->first != NULL) {
        future = roster->first->future;
        tl__future_keep(future);
        unlist_locked(roster->first);
    }
    tl_mutex_unlock(&roster->lock);
    return future;
}

static bool futures_are_stuck(tl_runtime *runtime)
{
    size_t stuck = 0;
    for (unsigned index = 0; index < TL__ROSTERS; index++) {
        tl__roster *roster = &runtime->futures->rosters[index];
        tl_mutex_lock(&roster->lock);
        stuck += roster->stuck;
        tl_mutex_unlock(&roster->lock);
    }
    return stuck > 0;
}

static void stop_futures(tl_runtime *runtime, enum tl__phase phase)
{
    if (phase != TL__DISCARDING) {
        return;
    }
    tl__hold(runtime);
    for (unsigned index = 0; index < TL__ROSTERS; index++) {
        tl__roster *roster = &runtime->futures->rosters[index];
        for (tl_future *future = take_listed(roster); future; future = take_listed(roster)) {
            tl__agenda agenda = {0};
            tl__agenda_cancel(&agenda, future);
            tl__agenda_run(&agenda);
        }
    }
    tl__release_hold(runtime);
    /* Some other thread has claimed a promise and is about to end it; the discard will try again.
     */
    if (futures_are_stuck(runtime)) {
        tl_host_sleep_until(tl_host_deadline_ns(10 * TL_MICROSECOND));
    }
}

static int create_futures(tl_runtime *runtime)
{
    struct tl__futures *futures = tl_host_alloc_lines(sizeof *futures);
    if (futures == NULL) {
        return TL_ENOMEM;
    }
    for (unsigned index = 0; index < TL__ROSTERS; index++) {
        tl_mutex_init(&futures->rosters[index].lock);
    }
    tl_atomic_init(&futures->helpless_waiters, 0);
    tl_mutex_init(&futures->stack_lock);
    runtime->futures = futures;
    return 0;
}

static int destroy_futures(tl_runtime *runtime)
{
    if (runtime->futures->free_stacks != NULL) {
        runtime->futures->free_stacks(runtime->futures);
    }
    tl_host_free(runtime->futures);
    return 0;
}

const tl__part tl__futures_part = {
    .create = create_futures,
    .destroy = destroy_futures,
    .stop = stop_futures,
    .is_stuck = futures_are_stuck,
};
