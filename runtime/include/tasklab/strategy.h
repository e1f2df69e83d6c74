/* What a strategy declares about itself, and what it may know of the runtime.
 *
 * A strategy is one C file that defines the functions of one slot, declared in <tasklab/slot/...>,
 * and a tl_strategy named tl_<slot>_strategy. It reaches the outside only through <tasklab/host.h>.
 */
#ifndef TASKLAB_STRATEGY_H
#define TASKLAB_STRATEGY_H

#include <tasklab/error.h>
#include <tasklab/host.h>

#define TL_MAX_PARAMETERS 8
#define TL_MAX_COUNTERS 4

enum tl_property {
    TL_WORK_CONSERVING = 1 << 0,    /* queue: any worker can take any task. */
    TL_HONOURS_PRIORITIES = 1 << 1, /* queue: it asks the formula for keys. */
    TL_EXACT_ORDER = 1 << 2,        /* queue: the highest key, and of equals the oldest, is next. */
    TL_USES_COSTS = 1 << 3,         /* priority: a cost hint alone gives a task a rank. */
    TL_REKEYS = 1 << 4,             /* priority: the keys of waiting requests change on events. */
    TL_RESIZES = 1 << 5,            /* tuner: it moves the pool's size. */
};

/* An integer that the user can set without relinking. A name that ends in _ns is a time. */
typedef struct tl_parameter {
    const char *name;
    const char *summary;
    int64_t standard;
    int64_t minimum;
    int64_t maximum;
} tl_parameter;

/* Both arrays end at the first entry without a name. */
typedef struct tl_strategy {
    const char *name;
    const char *summary;
    unsigned properties;
    tl_parameter parameters[TL_MAX_PARAMETERS];
    const char *counters[TL_MAX_COUNTERS];
} tl_strategy;

enum tl_slot {
    TL_SLOT_QUEUE,
    TL_SLOT_REGISTRY,
    TL_SLOT_PRIORITY,
    TL_SLOT_BLOCKED,
    TL_SLOT_TUNER,
    TL_SLOT_IDLE,
    TL_SLOT_COUNT,
};

/* Their names, for an array that the enumeration indexes. */
#define TL_SLOT_NAMES "queue", "registry", "priority", "blocked", "tuner", "idle"

/* What a strategy is created from. It stays valid until the strategy is destroyed. */
typedef struct tl_setup {
    tl_runtime *runtime;
    unsigned min_workers;
    unsigned max_workers;
    unsigned seats;                        /* The workers' and the guests' together. */
    int64_t parameters[TL_MAX_PARAMETERS]; /* In the order of their declaration. */
} tl_setup;

/* Whoever calls a strategy sits on a seat, which no other thread uses meanwhile. So whatever a
 * strategy keeps per seat has one owner and needs no lock.
 *
 * Seats 0 to max_workers - 1 are the workers. The rest are for guests: outside threads, which hold
 * one for the length of a submission. A guest pushes and never pops.
 */
typedef struct tl_seat {
    unsigned index;
    bool is_guest;
    tl_random random;
    tl_tally steals;
    tl_tally failed_steals;
    tl_tally counters[TL_SLOT_COUNT][TL_MAX_COUNTERS]; /* As each strategy declared them. */
} tl_seat;

/* The number of workers in service, which are the lowest numbered. */
unsigned tl_pool_size(const tl_runtime *runtime);

/* Whether a worker had a task a moment ago. */
bool tl_pool_is_busy(const tl_runtime *runtime, unsigned worker);

/* How far apart two workers are, as tl_host_distance() counts. */
unsigned tl_pool_distance(const tl_runtime *runtime, unsigned worker, unsigned other);

#endif
