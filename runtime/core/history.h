/* How the end of a run enters its task's history. */
#ifndef TASKLAB_CORE_HISTORY_H
#define TASKLAB_CORE_HISTORY_H

#include "registered.h"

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

static inline int64_t tl__mean_run_ns_locked(const tl__registered *task)
{
    return task->timed.count > 0 ? task->timed.total_ns / (int64_t)task->timed.count : 0;
}

#endif
