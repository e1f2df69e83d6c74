/* Keeps a worker away, for a moment, from a thread that is submitting a stream of tiny tasks.
 *
 * Each visit takes cache lines from the submitter. A worker that came back for every task would
 * slow the stream to the speed of those transfers; one that stays away finds a block. Tasks that
 * last longer than the moment never wait for it.
 */
#ifndef TASKLAB_CONTAINERS_PACE_H
#define TASKLAB_CONTAINERS_PACE_H

#include <tasklab/host.h>

typedef struct tl_pace {
    int64_t until_ns; /* 0 while the worker may visit. */
} tl_pace;

static inline int64_t tl_pace_moment_ns(void)
{
    return tl_host_wake_cost_ns() / 8;
}

static inline void tl_pace_start(tl_pace *pace, int64_t now_ns)
{
    pace->until_ns = now_ns + tl_pace_moment_ns();
}

static inline bool tl_pace_holds(tl_pace *pace)
{
    if (pace->until_ns != 0 && tl_host_now_ns() >= pace->until_ns) {
        pace->until_ns = 0;
    }
    return pace->until_ns != 0;
}

/* For a worker that has nothing else to do. */
static inline void tl_pace_wait(tl_pace *pace)
{
    if (tl_pace_holds(pace)) {
        tl_host_spin_until(pace->until_ns);
        pace->until_ns = 0;
    }
}

#endif
