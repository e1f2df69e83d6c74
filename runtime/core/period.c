/* Periods: a timer that requests a task at each tick.
 *
 * A task has at most one tick's request open. Ticks that are to be caught up are only counted, so
 * a task that cannot keep up, or cannot run at all, does not fill the memory.
 */
#include "period.h"

#include "request.h"
#include "waiting.h"

/* Under the task's lock. It holds a reference to the task. */
struct tl__period {
    tl__timer timer;
    tl__registered *task;
    int64_t period_ns;
    bool catch_up;
    bool is_armed;       /* The timer is pending or firing. */
    int64_t next_ns;     /* When the timer is due. */
    uint64_t ticks_left; /* That are not due yet. */
    int64_t owed_ns;     /* When the oldest of the owed ticks was due. */
    uint64_t owed;       /* Ticks that are due and not requested yet. */
};

static void free_period(tl__period *period)
{
    tl__drop_task(period->task);
    tl_host_free(period);
}

/* Whoever waits for the runtime to be idle may be counting on a tick, and must look again. */
static void tell_of_last_tick(tl_runtime *runtime)
{
    tl__hold(runtime);
    tl__release_hold(runtime);
}

static void skip_ticks(tl__period *period, uint64_t count)
{
    period->owed -= count;
    period->owed_ns = tl_add_ns(period->owed_ns, (int64_t)count * period->period_ns);
    period->task->ticks_skipped += count;
}

static void request_owed_tick(tl__worker *seat, tl__period *period)
{
    if (period->owed == 0 || period->task->has_open_tick) {
        return;
    }
    if (tl__request_tick_locked(seat, period->task, period->owed_ns) != 0) {
        skip_ticks(period, period->owed);
        return;
    }
    period->task->has_open_tick = true;
    period->owed--;
    period->owed_ns = tl_add_ns(period->owed_ns, period->period_ns);
}

void tl__end_tick_locked(tl__worker *worker, tl__registered *task)
{
    task->has_open_tick = false;
    if (task->period != NULL) {
        request_owed_tick(worker, task->period);
    }
}

static void tick_locked(tl__worker *seat, tl__period *period)
{
    int64_t late_ns = tl_host_now_ns() - period->next_ns;
    uint64_t due = 1 + (uint64_t)(late_ns / period->period_ns);
    due = due < period->ticks_left ? due : period->ticks_left;
    period->ticks_left -= due;
    period->owed += due;
    period->next_ns = tl_add_ns(period->next_ns, (int64_t)due * period->period_ns);
    if (!period->catch_up) {
        skip_ticks(period, period->task->has_open_tick ? due : due - 1);
    }
    request_owed_tick(seat, period);
}

static void fire(tl_runtime *runtime, tl__timer *timer, bool cancelled)
{
    tl__period *period = TL_CONTAINER(timer, tl__period, timer);
    tl__registered *task = period->task;
    tl__worker *seat = tl__enter(runtime);
    tl__begin_arrival(seat, task);
    tl_mutex_lock(&task->lock);
    bool was_stopped = task->period != period;
    bool goes_on = !was_stopped && !cancelled;
    if (goes_on) {
        tick_locked(seat, period);
        goes_on = period->ticks_left > 0 && tl__timer_start(runtime, timer, period->next_ns) == 0;
    }
    period->is_armed = goes_on;
    if (!goes_on) {
        tell_of_last_tick(runtime);
    }
    tl_mutex_unlock(&task->lock);
    tl__end_arrival(seat);
    if (was_stopped) {
        free_period(period);
    }
    tl__leave(seat);
}

void tl__stop_period_locked(tl__registered *task)
{
    tl__period *period = task->period;
    if (period == NULL) {
        return;
    }
    task->period = NULL;
    skip_ticks(period, period->owed);
    /* If the timer is firing at this moment, fire() finds the period stopped, and frees it. */
    if (!period->is_armed || tl__timer_cancel(task->runtime, &period->timer)) {
        free_period(period);
    }
    tell_of_last_tick(task->runtime);
}

bool tl__will_tick(tl__registered *task)
{
    tl_mutex_lock(&task->lock);
    bool will_tick = task->period != NULL && task->period->is_armed;
    tl_mutex_unlock(&task->lock);
    return will_tick;
}

static int start_period_locked(tl__registered *task, const tl_period *wanted)
{
    tl__period *period = tl_host_alloc(sizeof *period);
    if (period == NULL) {
        return TL_ENOMEM;
    }
    int64_t first_ns = wanted->first_ns != 0 ? wanted->first_ns : tl_host_now_ns();
    *period = (tl__period){
        .timer = {.fire = fire, .purpose = TL__TIMER_PERIOD},
        .task = task,
        .period_ns = wanted->period_ns,
        .catch_up = wanted->catch_up,
        .is_armed = true,
        .next_ns = first_ns,
        .ticks_left = wanted->ticks != 0 ? wanted->ticks : UINT64_MAX,
        .owed_ns = first_ns,
    };
    tl__keep_task(task);
    int error = tl__timer_start(task->runtime, &period->timer, first_ns);
    if (error != 0) {
        free_period(period);
        return error;
    }
    tl__stop_period_locked(task);
    task->period = period;
    return 0;
}

int tl_task_set_period(tl_runtime *runtime, tl_task_id task, const tl_period *period)
{
    if (period != NULL && (period->period_ns <= 0 || period->first_ns < 0)) {
        return TL_EINVAL;
    }
    tl__registered *found = NULL;
    int error = tl__find_task(runtime, task, &found);
    if (error != 0) {
        return error;
    }
    tl_mutex_lock(&found->lock);
    if ((tl__marks(found) & TL__REMOVED) != 0) {
        error = TL_ESTALE;
    } else if (period != NULL) {
        error = start_period_locked(found, period);
    } else {
        tl__stop_period_locked(found);
    }
    tl_mutex_unlock(&found->lock);
    tl__drop_task(found);
    return error;
}
