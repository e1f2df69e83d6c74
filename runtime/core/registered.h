/* How registered tasks and their requests are stored, and what their files ask of each other.
 *
 * A request goes into the queue like any task, whatever it needs. Only the worker that pops it
 * looks at dependencies and keys, so a submitter and a worker have no cache line to fight over. If
 * it cannot run it is *parked* at an obstacle, and pushed again when that clears.
 *
 *   registered.c   the life of a task             links.c      dependencies and companions
 *   request.c      making a request               exclusion.c  taking and releasing keys
 *   request_run.c  starting and ending it         keys.c       which keys a task has
 *   waiting.c      reaching one that waits        obstacle.c   parking and waking
 *   period.c       ticks                          history.c    what a task's runs add up to
 *
 * A name that ends in _locked needs the task's lock. Within the order of core.h, the locks go:
 * revision or links or registry, one task, the key table, one obstacle, the blocked strategy's.
 */
#ifndef TASKLAB_CORE_REGISTERED_H
#define TASKLAB_CORE_REGISTERED_H

#include <sys/queue.h>

#include <tasklab/slot/blocked.h>
#include <tasklab/slot/registry.h>

#include "task.h"
#include "timer.h"

typedef struct tl__registered tl__registered;
typedef struct tl__period tl__period;

typedef struct tl__obstacle {
    tl_mutex lock;  /* Guards the rest, and the places of the requests that are parked here. */
    bool is_closed; /* By a discard. Whoever parks here from then on is woken at once. */
    size_t parked;
    uint64_t last_order;
    tl_obstacle stored;
} tl__obstacle;

typedef struct tl__key {
    _Atomic uint32_t state;
    _Atomic(const tl__latch *) runner; /* The latch of the task that runs with it, or NULL. */
    tl__obstacle obstacle;

    /* Under the obstacle's lock. */
    bool is_stalled;  /* Its holder is in a wait. */
    bool has_keepers; /* Somebody may be parked here with earlier keys. */

    /* Under the key table's lock. */
    uint64_t number;
    bool is_for_pair; /* Then the runtime chose the number. */
    unsigned members; /* Those of the pair that still exist. */
    size_t references;
    struct tl__key *next;
} tl__key;

/* Never changed once made, and sorted in the order in which keys are taken. */
typedef struct tl__key_set {
    size_t references; /* Under the task's lock. */
    uint16_t count;
    tl__key *keys[];
} tl__key_set;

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
typedef struct tl__request {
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
} tl__request;

enum tl__stage {
    TL__NOT_DUE,
    TL__QUEUED,
    TL__AT_OBSTACLE, /* Parked, or woken and not yet pushed. */
    TL__STARTED,
};

/* Only a request with a rank, a handle or a delay pays for these. */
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

/* One side's view of a link. */
typedef struct tl__link_end {
    LIST_ENTRY(tl__link_end) listed;
    tl__registered *other;
    struct tl__link *link;
} tl__link_end;

enum tl__role {
    TL__DEPENDENCIES,
    TL__DEPENDANTS,
    TL__COMPANIONS,
    TL__ROLES,
};

enum tl__task_mark {
    TL__REMOVED = 1 << 0,
    TL__LINKED = 1 << 1,      /* It has or had a dependency, a dependant or a companion. */
    TL__ACCOMPANIED = 1 << 2, /* It has or had a companion. */
    TL__PAIRED = 1 << 3,      /* It has keys from tl_task_exclude(). */
    TL__RANKS = 1 << 4,       /* Its attributes or the formula give every request a rank. */
    TL__TIMED = 1 << 5,       /* Its attributes ask for every run to be timed. */
};

/* In a task's two counts. */
#define TL__CLOSED (UINT64_C(1) << 63)

/* Groups of fields that different threads write lie on different cache lines. */
struct tl__registered {
    /* Read often, written seldom or never. */
    tl_runtime *runtime;
    tl_function function;
    void *argument;
    void (*cancelled)(void *argument);
    tl__key_set *own_keys;
    _Atomic uint32_t marks; /* Written under the lock. */
    tl__frame frame;

    /* The submitters'. The task lives while a request has not ended, or a reference is left. */
    alignas(TL_CACHE_LINE) _Atomic uint64_t requested; /* Closed by the task's removal. */
    _Atomic uint64_t references;

    /* The workers'. See history.c. */
    alignas(TL_CACHE_LINE) _Atomic uint64_t quick_ends; /* Closed while the task is watched. */
    tl_tally untimed_runs_left;
    _Atomic int64_t last_success_ns; /* 0 for never. Written under the lock. */

    /* The lock guards the fields from here to `unmet`. */
    alignas(TL_CACHE_LINE) tl_mutex lock;
    bool is_watched; /* The latch is closed, and a reference is held, until all requests end. */
    uint64_t ended;
    uint64_t quick_ends_booked;
    tl_background background;
    uint64_t limits_missed;
    uint64_t cancellations;
    uint64_t ticks_skipped;
    struct {
        uint64_t count;
        int64_t total_ns;
        int64_t shortest_ns;
        int64_t longest_ns;
        int64_t last_finish_ns;
    } timed;
    tl__latch latch;
    tl__key_set *keys; /* Its own keys, and those of its pairs. */
    TAILQ_HEAD(tl__tracked, tl_request) tracked;
    tl__period *period;
    bool has_open_tick;

    tl__obstacle unmet; /* Where its requests wait for their dependencies. */

    /* Under the links lock. */
    LIST_HEAD(, tl__link_end) links[TL__ROLES];
    LIST_ENTRY(tl__registered) among_dependants;
    uint64_t last_search;
    tl__registered *next_in_search;

    /* Under the revision lock. */
    bool is_revised;
    tl__registered *next_revised;
};

/* One of the tasks that a seat keeps at hand, with a reference. See request.c. */
typedef struct tl__favourite {
    tl_task_id id;
    tl__registered *task; /* NULL if there is none. */
    tl_task_id last_miss;
} tl__favourite;

#ifndef TL__FAVOURITES
#define TL__FAVOURITES 32 /* For each seat. */
#endif

struct tl__requests {
    tl_registry *registry;
    tl_blocked *blocked;
    tl__favourite *favourites;

    alignas(TL_CACHE_LINE) tl_rwlock links_lock;
    LIST_HEAD(, tl__registered) dependants; /* The tasks that have a dependency. */
    uint64_t searches;

    alignas(TL_CACHE_LINE) tl_mutex revision_lock;
    tl__registered
        *revised; /* The tasks that may have requests to revise, each with a reference. */

    alignas(TL_CACHE_LINE) tl_mutex keys_lock;
    tl__key **buckets;
    size_t bucket_count; /* 0, or a power of two. */
    size_t key_count;
    uint64_t pairs_made;
};

static inline uint32_t tl__marks(const tl__registered *task)
{
    return tl_load(&task->marks, TL_RELAXED);
}

static inline void tl__mark_locked(tl__registered *task, uint32_t marks)
{
    tl_fetch_or(&task->marks, marks, TL_RELAXED);
}

static inline bool tl__queue_is_ordered(void)
{
    return (tl_queue_strategy.properties & TL_HONOURS_PRIORITIES) != 0;
}

/* Whether the formula has a property, under a queue where that matters. */
static inline bool tl__formula_is(enum tl_property property)
{
    return tl__queue_is_ordered() && (tl_priority_strategy.properties & property) != 0;
}

static inline int64_t tl__add_saturating(int64_t one, int64_t other)
{
    int64_t sum = 0;
    if (__builtin_add_overflow(one, other, &sum)) {
        return other > 0 ? INT64_MAX : INT64_MIN;
    }
    return sum;
}

static inline int64_t tl__mean_run_ns_locked(const tl__registered *task)
{
    return task->timed.count > 0 ? task->timed.total_ns / (int64_t)task->timed.count : 0;
}

/* ---- registered.c ---- */

/* The first step of a public call. Unless it fails, the caller has a reference to drop. */
int tl__find_task(tl_runtime *runtime, tl_task_id id, tl__registered **task);

static inline void tl__keep_task(tl__registered *task)
{
    tl_fetch_add(&task->references, 1, TL_RELAXED);
}

void tl__drop_task(tl__registered *task);

/* Counts the end of a request and unlocks. The task may then be gone. */
void tl__count_end_and_unlock(tl__registered *task);

/* The same search, which leaves the task locked and takes no reference. */
int tl__find_and_lock_task(tl_runtime *runtime, tl_task_id id, tl__registered **task);

/* ---- history.c ---- */

typedef struct tl__outcome {
    int result;
    int64_t deadline_ns;
    int64_t began_ns; /* Both 0 unless the run was timed. */
    int64_t ended_ns;
} tl__outcome;

/* Whether the next run can go untimed, as far as the task's record goes. Counts it if so. */
TL_INLINE bool tl__skips_timing(tl__registered *task)
{
    /* Runs side by side may lose a count, which only moves the next sample. */
    uint64_t left = tl_tally_read(&task->untimed_runs_left);
    if (left > 0) {
        tl_tally_set(&task->untimed_runs_left, left - 1);
    }
    return left > 0;
}

/* Counts an untimed success and the end of its request, if that needs no lock. The task may then be
 * gone. */
TL_INLINE bool tl__end_quickly(tl__registered *task)
{
    uint64_t ends = tl_load(&task->quick_ends, TL_RELAXED) & ~TL__CLOSED;
    /* Releases the run's results to the acquire in tl__book_quick_ends_locked(). */
    return tl_compare_exchange(&task->quick_ends, &ends, ends + 1, TL_RELEASE, TL_RELAXED);
}

void tl__book_quick_ends_locked(tl__registered *task);
void tl__book_run_locked(tl__registered *task, const tl__outcome *end);

/* ---- obstacle.c ---- */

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

/* These two take it. The second wakes everybody, now and for good. */
void tl__wake_first(tl__worker *seat, tl__obstacle *obstacle, tl__woken *woken);
void tl__close_obstacle(tl__worker *seat, tl__obstacle *obstacle, tl__woken *woken);

static inline tl__obstacle *tl__obstacle_of(const tl__request *request)
{
    return TL_CONTAINER(request->waiting.obstacle, tl__obstacle, stored);
}

/* ---- exclusion.c ---- */

/* Takes all the request's keys, or parks it and returns false; then it may be gone. */
bool tl__take_keys(tl__worker *worker, tl__request *request, tl__woken *woken);

/* For a request with at most one key: takes it unless it is busy. */
bool tl__try_only_key(tl__request *request);

/* Gives up the keys that it holds, and the turn at a key for which it was woken. */
void tl__release_keys(tl__worker *worker, tl__request *request, tl__woken *woken);

/* Whether the calling task holds a key that the task's requests need. */
bool tl__holds_key_of(tl__registered *task);

/* ---- keys.c ---- */

/* Returns a set with one reference, or NULL for want of memory. */
tl__key_set *tl__make_key_set(tl_runtime *runtime, const uint64_t *numbers, size_t count);
void tl__drop_key_set(tl_runtime *runtime, tl__key_set *set);
void tl__free_keys_of(tl__registered *task);
void tl__close_keys(tl__worker *seat, tl__woken *woken);

/* Needs the links lock, for writing. Fails with TL_ENOMEM or TL_ELIMIT. */
int tl__pair_tasks(tl__registered *task, tl__registered *other);

/* ---- links.c. The first three need the links lock, for reading. ---- */

bool tl__dependencies_are_met(const tl__registered *task);
void tl__boost_companions(tl__worker *worker, const tl__registered *task);
void tl__wake_dependants(tl__worker *worker, const tl__registered *task, tl__woken *woken);
void tl__unlink_task(tl__registered *task);
void tl__close_dependencies(tl__worker *seat, tl__woken *woken);

enum tl__outlook {
    TL__NONE_UNMET,
    TL__AWAITS_TICK,
    TL__HOPELESS,
};

/* What will become of the requests that wait for dependencies, if nobody makes another. */
enum tl__outlook tl__judge_dependencies(tl_runtime *runtime);

/* ---- request.c ---- */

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

void tl__forget_favourites(tl_runtime *runtime);

/* Frees a request that has ended and has no handle left. */
void tl__free_request(tl__worker *seat, tl__request *request);
int64_t tl__key_of_request(tl__worker *seat, tl__request *request);

/* ---- waiting.c ---- */

tl_facts tl__facts_locked(const tl_request *request);
void tl__drop_handle(tl__worker *seat, tl_request *request);
void tl__cancel_tracked_locked(tl__worker *seat, tl__registered *task, tl__woken *woken);
void tl__boost_tracked_locked(tl__worker *seat, tl__registered *task, int32_t boost);

/* Around the arrival of a request, under a formula with TL_REKEYS: the first takes the revision
 * lock and revises all that wait, and the second drops the lock. */
void tl__begin_arrival(tl__worker *seat, tl__registered *task);
void tl__end_arrival(tl__worker *seat);
void tl__forget_revised(struct tl__requests *requests);

/* ---- period.c ---- */

void tl__stop_period_locked(tl__registered *task);
void tl__end_tick_locked(tl__worker *worker, tl__registered *task);
bool tl__will_tick(tl__registered *task);

#endif
