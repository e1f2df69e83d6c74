/* The four sizes of a request: light, plain, full and delayed. Each pays only for what it uses. */
#ifndef TASKLAB_CORE_REQUEST_H
#define TASKLAB_CORE_REQUEST_H

#include "registered.h"
#include "timer.h"

enum tl__request_trait {
    TL__IS_FULL = 1 << 0,    /* It is a tl_request. */
    TL__IS_TRACKED = 1 << 1, /* It is listed in its task, and moves only under the task's lock. */
    TL__HAS_HANDLE = 1 << 2,
    TL__IS_DELAYED = 1 << 3, /* It is a tl__delayed. */
    TL__IS_TICK = 1 << 4,
    TL__IS_ON_STACK = 1 << 5, /* It stands in for a light request. */
};

/* A request without options, for a task with no link and at most one key. It is half the size of
 * the next, and its worker only reads it, so it crosses between two cores cheaply. It cannot be
 * parked: if its key is busy, a plain request takes its place. */
typedef struct tl__light_request {
    tl_task task;
    tl__registered *owner;
    int64_t key; /* TL__NO_KEY until the queue asks for it. */
} tl__light_request;

#define TL__NO_KEY INT64_MIN

/* A plain request, which has all that parking needs. */
struct tl__request {
    tl_task task;
    tl__registered *owner;
    tl__key_set *keys; /* NULL until its first attempt to start. */
    uint16_t keys_held;
    uint8_t misses; /* How often it was woken. */
    uint8_t traits;
    bool has_key;       /* `waiting.place.key` is its key in the queue too. */
    bool has_order;     /* `waiting.place.order` is set. */
    bool is_parked;     /* Under the obstacle's lock. */
    tl_waiting waiting; /* After a wake, the obstacle says what woke it. */
};

enum tl__stage {
    TL__NOT_DUE,
    TL__QUEUED,
    TL__AT_OBSTACLE, /* Parked, or woken and not yet pushed. */
    TL__STARTED,
};

/* A full request: one that has a rank or is tracked. */
struct tl_request {
    tl__request plain;
    int32_t priority;
    int32_t boost;
    int64_t ready_ns;
    int64_t deadline_ns;
    int64_t cost_ns;

    /* If it is tracked. */
    TAILQ_ENTRY(tl_request) listed;
    uint8_t stage;
    bool is_cancelled;

    /* If it has a handle. */
    _Atomic uint32_t owners; /* The user and the runtime. */
    int result;
    tl__latch latch;
};

typedef struct tl__delayed {
    tl_request request;
    tl__timer timer;
} tl__delayed;

static inline tl__obstacle *tl__obstacle_of(const tl__request *request)
{
    return TL_CONTAINER(request->waiting.obstacle, tl__obstacle, stored);
}

TL_INLINE void tl__init_request(tl__request *request, tl__registered *task, void *argument)
{
    tl__task_init(&request->task, TL__REQUEST, task->function, argument);
    request->owner = task;
    request->keys = NULL;
    request->keys_held = 0;
    request->misses = 0;
    request->traits = 0;
    request->has_key = false;
    request->has_order = false;
    request->waiting.obstacle = NULL;
}

/* Requests a task that the caller has locked, for a tick that was due at `due_ns`. */
int tl__request_tick_locked(tl__worker *seat, tl__registered *task, int64_t due_ns);

/* Returns every seat's favourites, for tl_host_free(), or NULL for want of memory. */
tl__favourite *tl__make_favourites(const tl_runtime *runtime);
void tl__forget_favourites(tl_runtime *runtime);

/* Frees a request that has ended and has no handle left. */
void tl__free_request(tl__worker *seat, tl__request *request);

/* A plain request gets its key when it first needs one, and keeps it. */
int64_t tl__key_of_request(tl__worker *seat, tl__request *request);

#endif
