/* How a registered task is stored, and a map of the files that serve it.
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

#include <tasklab/slot/registry.h>

#include "obstacle.h"
#include "task.h"

typedef struct tl__favourite tl__favourite;
typedef struct tl__key_set tl__key_set;
typedef struct tl__period tl__period;
typedef struct tl__registered tl__registered;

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

struct tl__requests {
    tl_registry *registry;
    tl_blocked *blocked;
    tl__favourite *favourites;

    alignas(TL_CACHE_LINE) tl_rwlock links_lock;
    LIST_HEAD(, tl__registered) dependants; /* The tasks that have a dependency. */
    uint64_t searches;

    alignas(TL_CACHE_LINE) tl_mutex revision_lock;
    /* The tasks that may have requests to revise, each with a reference. */
    tl__registered *revised;

    alignas(TL_CACHE_LINE) tl_mutex keys_lock;
    struct tl__key **buckets;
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

/* The first step of a public call. Unless it fails, the caller has a reference to drop. */
int tl__find_task(tl_runtime *runtime, tl_task_id id, tl__registered **task);

/* The same search, which leaves the task locked and takes no reference. */
int tl__find_and_lock_task(tl_runtime *runtime, tl_task_id id, tl__registered **task);

static inline void tl__keep_task(tl__registered *task)
{
    tl_fetch_add(&task->references, 1, TL_RELAXED);
}

void tl__drop_task(tl__registered *task);

/* Counts the end of a request and unlocks. The task may then be gone. */
void tl__count_end_and_unlock(tl__registered *task);

#endif
