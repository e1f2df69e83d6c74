/* What a registered task's runs add up to.
 *
 * Two readings of the clock and a lock would cost more than all the rest of a request. So a task
 * that has proved short is timed only now and then, and an untimed success is a *quick end*: one
 * addition to a count, which whoever next needs the history books under the lock.
 */
#include "history.h"

enum {
    SHORT_RUN_NS = 2000,
};

#ifndef TL__RUNS_PER_SAMPLE
#define TL__RUNS_PER_SAMPLE 64
#endif

static void move_standing(tl_background *background, int64_t change)
{
    int64_t standing = background->standing + change;
    standing = standing < TL_MAX_STANDING ? standing : TL_MAX_STANDING;
    background->standing = (int32_t)(standing > -TL_MAX_STANDING ? standing : -TL_MAX_STANDING);
}

void tl__book_quick_ends_locked(tl__registered *task)
{
    uint64_t count =
        (tl_load(&task->quick_ends, TL_ACQUIRE) & ~TL__CLOSED) - task->quick_ends_booked;
    task->quick_ends_booked += count;
    task->ended += count;
    task->background.runs += count;
    task->background.successes += count;
    move_standing(&task->background, (int64_t)count);
}

static void book_time(tl__registered *task, const tl__outcome *end)
{
    int64_t run_ns = end->ended_ns - end->began_ns;
    if (task->timed.count++ == 0 || run_ns < task->timed.shortest_ns) {
        task->timed.shortest_ns = run_ns;
    }
    if (run_ns > task->timed.longest_ns) {
        task->timed.longest_ns = run_ns;
    }
    if (end->ended_ns > task->timed.last_finish_ns) {
        task->timed.last_finish_ns = end->ended_ns;
    }
    task->timed.total_ns += run_ns;
    /* Not before a success, since a quick end could not tell a later dependant of the first. */
    bool is_sampled = task->timed.count >= TL__RUNS_PER_SAMPLE && run_ns < SHORT_RUN_NS &&
                      tl__mean_run_ns_locked(task) < SHORT_RUN_NS && task->background.successes > 0;
    tl_tally_set(&task->untimed_runs_left, is_sampled ? TL__RUNS_PER_SAMPLE - 1 : 0);
}

static void book_success(tl__registered *task, int64_t ended_ns)
{
    task->background.successes++;
    /* The link may have been made while the run was under way. */
    if (ended_ns == 0 && (tl__marks(task) & TL__LINKED) != 0) {
        ended_ns = tl_host_now_ns();
    }
    int64_t last_ns = tl_load(&task->last_success_ns, TL_RELAXED);
    /* Releases the run's results to the acquire in links.c. */
    tl_store(&task->last_success_ns, ended_ns > last_ns ? ended_ns : last_ns, TL_RELEASE);
}

void tl__book_run_locked(tl__registered *task, const tl__outcome *end)
{
    bool is_late = end->deadline_ns != 0 && end->ended_ns > end->deadline_ns;
    tl__book_quick_ends_locked(task);
    task->background.runs++;
    task->limits_missed += is_late;
    move_standing(&task->background, end->result == 0 && !is_late ? 1 : -1);
    if (end->result == 0) {
        book_success(task, end->ended_ns);
    }
    if (end->ended_ns != 0) {
        book_time(task, end);
    }
}

int tl_task_history(tl_runtime *runtime, tl_task_id task, tl_history *history)
{
    tl__registered *found = NULL;
    int error = history != NULL ? tl__find_and_lock_task(runtime, task, &found) : TL_EINVAL;
    if (error != 0) {
        return error;
    }
    tl__book_quick_ends_locked(found);
    *history = (tl_history){
        .runs = found->background.runs,
        .successes = found->background.successes,
        .failures = found->background.runs - found->background.successes,
        .limits_missed = found->limits_missed,
        .cancelled = found->cancellations,
        .ticks_skipped = found->ticks_skipped,
        .timed_runs = found->timed.count,
        .last_finish_ns = found->timed.last_finish_ns,
        .mean_run_ns = tl__mean_run_ns_locked(found),
        .shortest_run_ns = found->timed.shortest_ns,
        .longest_run_ns = found->timed.longest_ns,
    };
    tl_mutex_unlock(&found->lock);
    return 0;
}
