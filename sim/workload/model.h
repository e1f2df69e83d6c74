/* The workload model: what a reader or a generator fills in, and what the player plays.
 *
 * A workload has two parts, and may use both:
 *
 *   - sources, lazy streams of requests whose times are drawn from a class;
 *   - a table of tasks listed one by one, with dependencies (a graph), arrivals (a trace) or both.
 *
 * Zero is the default of every field, so fill in only what is stated.
 */
#ifndef TASKLAB_SIM_WORKLOAD_MODEL_H
#define TASKLAB_SIM_WORKLOAD_MODEL_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define TL_MAX_CLASSES 1024
#define TL_MAX_SOURCES 4096
#define TL_MAX_SUBMITTERS 256
#define TL_MAX_LINKS 16 /* Keys, dependencies or companions of one class. */
#define TL_MAX_INSTANCES 1000000
#define TL_MAX_CHILDREN 4096 /* Of one task. */
#define TL_MAX_DEPTH 200     /* Of forks within forks. */
#define TL_MAX_TABLE_TASKS 100000000
#define TL_MAX_TABLE_EDGES 500000000
#define TL_MAX_TASKS 1e12
/* Of any one time, and of all the work together: 73 years, so that sums of a few cannot wrap. */
#define TL_MAX_TIME_NS (INT64_C(1) << 61)

/* Every error of this library is one line for the user, and means bad input. This sets one, with
 * control characters escaped, and returns false. */
bool tl_workload_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

typedef enum tl_distribution {
    TL_CONSTANT,
    TL_EXPONENTIAL,
    TL_BIMODAL,   /* One in ten takes 5.5 times the mean, the rest half of it. */
    TL_LOGNORMAL, /* Sigma is 1. */
    TL_PARETO,    /* Shape 2.1: a heavy tail, with a variance that is only just finite. */
    TL_UNIFORM,   /* From 0 to twice the mean. */
} tl_distribution;

/* The users' words for the values of an enumeration: in order, and ending with NULL. */
extern const char *const tl_distribution_names[];

typedef struct tl_duration {
    int64_t mean_ns;
    tl_distribution distribution;
} tl_duration;

typedef enum tl_shape {
    TL_NO_CHILDREN,
    TL_REGULAR,    /* `count` children each, `depth` levels down. */
    TL_FIBONACCI,  /* The calls of fib(depth). */
    TL_UNBALANCED, /* `root_count` children, then `count` more with `probability`, to `depth`. */
} tl_shape;

extern const char *const tl_shape_names[];

/* What a request forks after its own phases, and joins before it ends. */
typedef struct tl_children {
    tl_shape shape;
    uint32_t class_index; /* Of all descendants. That class's own `children` are not used. */
    uint32_t count;
    uint32_t depth;
    uint32_t root_count;
    double probability;
} tl_children;

typedef struct tl_links {
    uint32_t count;
    uint32_t items[TL_MAX_LINKS];
} tl_links;

enum tl_feedback_rule {
    TL_CLASS_RULE_IMPORTANCE = 1 << 0,
    TL_CLASS_RULE_RELATIVES = 1 << 1,
    TL_CLASS_RULE_WAITING = 1 << 2,
    TL_CLASS_RULE_HISTORY = 1 << 3,
    TL_CLASS_EVERY_RULE = (1 << 4) - 1,
};

/* Makes a class into registered tasks, and its arrivals into requests for them. */
typedef struct tl_registration {
    /* How many tasks; each request draws one. tl_workload_check() raises 0 to 1 if any field below
     * is set, or if another class names this one. */
    uint32_t instances;
    int32_t importance;
    int32_t criticality;
    unsigned rules;        /* A set of tl_feedback_rule. */
    tl_links keys;         /* Exclusion keys that every instance holds: numbers below 2^31. */
    uint32_t key_pool;     /* Instance i also holds key i % key_pool of a pool of the class. */
    tl_links dependencies; /* Classes whose first instance must have succeeded, */
    int64_t freshness_ns;  /* at most this long ago; 0 for at any time. */
    tl_links companions;   /* Classes. */
    double churn;          /* The share of requests that register a task, and remove it after. */
    uint32_t lookups;      /* Reads of the registry that the submitter makes with each request. */
} tl_registration;

/* A kind of task. Results give the waits of each. */
typedef struct tl_class {
    const char *name;
    tl_duration compute; /* Tasks in the table have their own two times. */
    tl_duration block;   /* Follows the compute phase, and uses no core. */
    int32_t priority;    /* Higher runs first. */
    int64_t deadline_ns; /* To end by, from the arrival. */
    double failure;      /* The probability that a task fails, after its phases. */
    /* The rest is for sources; only a timeout also applies to children. */
    int64_t timeout_ns;      /* Whoever waits gives up this long after the arrival. */
    double cancel;           /* The probability that the submitter cancels a request, */
    int64_t cancel_after_ns; /* this long after its arrival, unless it has started. */
    tl_children children;
    tl_registration registration;
} tl_class;

typedef enum tl_arrivals {
    TL_AT_ONCE,  /* All at `start_ns`, as fast as they can be submitted. */
    TL_POISSON,  /* At a rate. */
    TL_EVEN,     /* At a rate, evenly spaced. */
    TL_BURSTY,   /* At a rate, in Poisson bursts of `burst` requests. */
    TL_PERIODIC, /* Every `period_ns`, from `start_ns`. */
} tl_arrivals;

extern const char *const tl_arrivals_names[];

/* A stream of requests of one class. Several with different starts make a load that shifts. */
typedef struct tl_source {
    uint32_t class_index;
    tl_arrivals arrivals;
    double rate_per_s;
    double load; /* In place of a rate: the share of the cores that the compute phases fill. */
    int64_t period_ns;
    uint32_t burst;
    int64_t start_ns;
    uint64_t tasks;      /* It ends after this many requests, */
    int64_t duration_ns; /* or this long after its start: one of the two at least. */
} tl_source;

/* Made by builder.h. Task i follows parents[first_parent[i]] to parents[first_parent[i + 1] - 1].
 */
typedef struct tl_table {
    uint32_t count;
    uint32_t edges; /* Distinct ones. */
    int64_t *compute_ns;
    int64_t *block_ns;      /* NULL if all are 0, */
    int64_t *arrival_ns;    /* and so is this. The earliest is 0; without edges they are sorted. */
    uint16_t *class_index;  /* NULL if all are 0. */
    uint32_t *first_parent; /* These two are NULL without edges. */
    uint32_t *parents;
    uint32_t *order;    /* Every task, each after its parents; NULL if their numbers will do. */
    const char **names; /* NULL if no task has one. */
} tl_table;

typedef enum tl_play {
    TL_PLAY_NODES,
    TL_PLAY_FUTURES,
    TL_PLAY_PERMITS, /* Level by level, each a batch that follows the one before. */
} tl_play;

extern const char *const tl_play_names[];

typedef struct tl_workload {
    GArray *classes; /* Of tl_class. tl_workload_check() adds one if there is none. */
    GArray *sources; /* Of tl_source. */
    tl_table table;
    unsigned submitters;   /* Threads that take turns at each source's arrivals; 0 means 1. */
    tl_play play;          /* How to play the graph, unless the run says otherwise. */
    const char *format;    /* The name of the reader, or "generator". Static. */
    GPtrArray *notes;      /* Lines for standard error. */
    GStringChunk *strings; /* Holds the names. */
} tl_workload;

tl_workload *tl_workload_new(void);
void tl_workload_free(tl_workload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tl_workload, tl_workload_free)

/* Each appends a copy, name included, and returns its index. */
uint32_t tl_workload_add_class(tl_workload *workload, const tl_class *class);
uint32_t tl_workload_add_source(tl_workload *workload, const tl_source *source);

/* The pointers last until the next addition. */
static inline tl_class *tl_workload_class(const tl_workload *workload, uint32_t index)
{
    return &g_array_index(workload->classes, tl_class, index);
}

static inline tl_source *tl_workload_source(const tl_workload *workload, uint32_t index)
{
    return &g_array_index(workload->sources, tl_source, index);
}

/* Whether the table is a graph. One with arrivals and no edges is a trace. */
static inline bool tl_workload_has_graph(const tl_workload *workload)
{
    const tl_table *table = &workload->table;
    return table->edges > 0 || (table->count > 0 && table->arrival_ns == NULL);
}

/* Whether some class has a priority or a deadline. */
bool tl_workload_has_ranks(const tl_workload *workload);

/* Adds a note, unless the same one is there already. */
void tl_workload_note(tl_workload *workload, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Fills in what is implied, and refuses what is out of range, contradictory or empty, naming the
 * class or source. tl_workload_load() calls it, so readers and generators need not. */
bool tl_workload_check(tl_workload *workload, GError **error);

#endif
