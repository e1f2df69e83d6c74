/* What a request that cannot run is parked at: a key, or its task's unmet dependencies. */
#ifndef TASKLAB_CORE_OBSTACLE_H
#define TASKLAB_CORE_OBSTACLE_H

#include <tasklab/slot/blocked.h>

#include "core.h"

typedef struct tl__request tl__request;

typedef struct tl__obstacle {
    tl_mutex lock;  /* Guards the rest, and the places of the requests that are parked here. */
    bool is_closed; /* By a discard. Whoever parks here from then on is woken at once. */
    size_t parked;
    uint64_t last_order;
    tl_obstacle stored;
} tl__obstacle;

/* Requests that have been taken from obstacles, linked through `task.next`. They are pushed once no
 * lock is held. */
typedef struct tl__woken {
    tl_task *first;
    tl_task *last;
    size_t holds; /* Of those that came from the timer, to release after the push. */
} tl__woken;

void tl__add_woken(tl__woken *woken, tl__request *request);
void tl__push_woken(tl__worker *seat, tl__woken *woken);

/* The same at the end of a run. Returns what tl__pass_on() gave. */
tl_task *tl__pass_on_woken(tl__worker *worker, tl__woken *woken);

/* These two need the obstacle's lock. The second returns NULL if nobody is parked. */
void tl__park(tl__worker *seat, tl__obstacle *obstacle, tl__request *request, tl__woken *woken);
tl__request *tl__unpark_first(tl__worker *seat, tl__obstacle *obstacle, tl__woken *woken);

/* The rest take it. */
bool tl__has_parked(tl__obstacle *obstacle);
void tl__wake_first(tl__worker *seat, tl__obstacle *obstacle, tl__woken *woken);

/* Wakes everybody, now and for good. */
void tl__close_obstacle(tl__worker *seat, tl__obstacle *obstacle, tl__woken *woken);

/* These two are for a request that is parked, or was woken and has not been pushed yet. */
void tl__wake_request(tl__worker *seat, tl__request *request, tl__woken *woken);
void tl__rekey_at_obstacle(tl__worker *seat, tl__request *request, int64_t key);

#endif
