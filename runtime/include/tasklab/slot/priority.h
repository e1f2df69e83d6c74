/* The priority slot: the formula that turns what is known of a task into a key.
 *
 * A key does not change with time, so a heap of keys stays a heap. Higher runs first.
 *
 * A formula with the property TL_REKEYS is also asked to *revise* the key of every waiting request
 * whenever another request arrives. That costs O(n) a request, under one lock.
 *
 *   Call               Called by              At the same time as
 *   create, destroy    the runtime's owner    nothing
 *   key                any seat               anything on other seats
 */
#ifndef TASKLAB_SLOT_PRIORITY_H
#define TASKLAB_SLOT_PRIORITY_H

#include <tasklab/registered.h>
#include <tasklab/strategy.h>

#define TL_MAX_STANDING 16

/* A request may be delayed for ever. A formula is told this time at most, and has room to add. */
#define TL_LATEST_READY_NS (INT64_MAX / 2)

/* What is known of a registered task, beyond one request. For a formula without TL_REKEYS, the
 * counts may lag by a few dozen runs of under 2 us. */
typedef struct tl_background {
    tl_attributes attributes;
    uint64_t runs;
    uint64_t successes;
    /* One up for each success on time, one down for each other run, within TL_MAX_STANDING of 0. */
    int32_t standing;
    int64_t relative_ran_ns; /* When a dependency last succeeded or a companion started, or 0. */
} tl_background;

typedef struct tl_revision {
    int64_t key; /* Until now. */
    int64_t now_ns;
} tl_revision;

/* Whatever is not known is 0. */
typedef struct tl_facts {
    int32_t priority;
    int64_t ready_ns; /* Read it with tl_facts_ready_ns(). */
    int64_t deadline_ns;
    int64_t cost_ns;                 /* The expected run time. */
    int64_t path_ns;                 /* The longest chain of costs that starts with this task. */
    const tl_background *background; /* NULL except for a request with a rank. */
    const tl_revision *revision;     /* NULL for a first key. Comes with a background. */
} tl_facts;

/* When the task became ready. Most are keyed at that moment, and then only a formula that needs the
 * clock pays for reading it. */
static inline int64_t tl_facts_ready_ns(const tl_facts *facts)
{
    return facts->ready_ns != 0 ? facts->ready_ns : tl_host_now_ns();
}

/* Holds a key that was worked out in floating point within the range of keys. */
static inline int64_t tl_saturate(double key)
{
    if (key >= 0x1p63) {
        return INT64_MAX;
    }
    return key <= -0x1p63 ? -INT64_MAX : (int64_t)key;
}

typedef struct tl_priority tl_priority;

extern const tl_strategy tl_priority_strategy;

/* Stores the formula's state, which may be NULL. Returns 0 or TL_ENOMEM. */
int tl_priority_create(tl_priority **formula, const tl_setup *setup);
void tl_priority_destroy(tl_priority *formula);

int64_t tl_priority_key(tl_priority *formula, const tl_facts *facts);

#endif
