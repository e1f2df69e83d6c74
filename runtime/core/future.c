/* Ending, cancelling and freeing futures of any type. future.h gives the rules. */
#include "future.h"

void tl_value_release(tl_value *value)
{
    if (value == NULL) {
        return;
    }
    tl_value old = *value;
    *value = (tl_value){0};
    if (old.release != NULL) {
        old.release(old.pointer);
    }
}

void tl__future_drop(tl_future *future)
{
    /* Releases this use of the future, and the last one acquires all the others. Nobody can add a
     * reference to the only one, so that case needs no write. */
    if (tl_load(&future->references, TL_ACQUIRE) != 1 &&
        tl_fetch_sub(&future->references, 1, TL_ACQ_REL) != 1) {
        return;
    }
    tl_value_release(&future->value);
    if (future->type->free != NULL) {
        future->type->free(future);
    } else {
        tl_host_free(future);
    }
}

int tl__future_take(tl_future *future, tl_value *value)
{
    TL__TRACE_IF(future->ended_by != 0, tl__trace_follow(future->ended_by));
    int error = future->error;
    tl_value taken = future->value;
    future->value = (tl_value){0};
    tl__future_drop(future);
    if (value != NULL) {
        *value = taken;
    } else {
        tl_value_release(&taken);
    }
    return error;
}

void tl_future_release(tl_future *future)
{
    if (future != NULL) {
        tl__future_drop(future);
    }
}

bool tl_future_is_ready(const tl_future *future)
{
    /* Acquires the result from tl__future_end(). */
    return future != NULL && (tl_load(&future->task.state, TL_ACQUIRE) & TL__ENDED) != 0;
}

void tl__future_end(tl_future *future, int error, tl__agenda *agenda)
{
    if (error != 0) {
        tl_value_release(&future->value);
    }
    future->error = error;
    TL__TRACE_IN(future->runtime, future->ended_by = tl__trace_mark_end(future->runtime, future));
    /* Releases the result; acquires the consumer from tl__future_attach(). */
    uint32_t state = tl_fetch_or(&future->task.state, TL__ENDED, TL_ACQ_REL);
    if ((state & TL__ATTACHED) != 0) {
        future->consumer->type->notify(future->consumer, future, agenda);
    } else if ((state & TL__WAITED) != 0) {
        tl__latch_subtract(future->runtime, &future->latch, 1);
    }
    tl__future_drop(future);
}

/* ---- Agendas ---- */

static void push_ready(tl__agenda *agenda)
{
    if (agenda->ready != NULL) {
        tl__worker *seat = tl__enter(agenda->ready_on);
        tl__push(seat, &agenda->ready->task, TL_PUSH_READY);
        tl__leave(seat);
        agenda->ready = NULL;
    }
}

void tl__agenda_schedule(tl__agenda *agenda, tl_runtime *runtime, tl_future *future)
{
    push_ready(agenda);
    agenda->ready = future;
    agenda->ready_on = runtime;
}

void tl__agenda_cancel(tl__agenda *agenda, tl_future *future)
{
    /* Acquires the notice from tl_future_on_cancel(). */
    uint32_t state = tl_fetch_or(&future->task.state, TL__CANCELLED | TL__CLAIMED, TL_ACQUIRE);
    if ((state & TL__CANCELLED) != 0) {
        tl__future_drop(future);
        return;
    }
    future->state_when_cancelled = (uint8_t)state;
    future->next_to_cancel = agenda->to_cancel;
    agenda->to_cancel = future;
}

static void cancel_next(tl__agenda *agenda)
{
    tl_future *future = agenda->to_cancel;
    agenda->to_cancel = future->next_to_cancel;
    if ((future->state_when_cancelled & TL__HAS_NOTICE) != 0) {
        future->notice(future->notice_argument);
    }
    if ((future->state_when_cancelled & (TL__CLAIMED | TL__ENDED)) == 0) {
        future->type->cancel(future, agenda);
    }
    tl__future_drop(future);
}

static bool has_items(const tl__agenda *agenda)
{
    return agenda->to_cancel != NULL || agenda->to_finish != NULL;
}

static TL_NOINLINE void work_through(tl__agenda *agenda)
{
    while (has_items(agenda)) {
        if (agenda->to_cancel != NULL) {
            cancel_next(agenda);
        } else {
            tl_future *future = agenda->to_finish;
            agenda->to_finish = (tl_future *)future->task.next;
            future->type->finish(future, agenda);
        }
    }
}

void tl__agenda_run(tl__agenda *agenda)
{
    if (has_items(agenda)) {
        work_through(agenda);
    }
    push_ready(agenda);
}

tl_task *tl__agenda_pass_on(tl__agenda *agenda)
{
    if (has_items(agenda)) {
        work_through(agenda);
    }
    tl_task *next = (tl_task *)agenda->ready;
    return tl__pass_on(tl__this_worker(), &next, next != NULL);
}

int tl__admit_visit(tl_runtime *runtime)
{
    tl__worker *seat = tl__enter(runtime);
    int error = tl__admit(seat);
    if (error == 0) {
        tl__begin_visit(runtime);
    }
    tl__leave(seat);
    return error;
}

/* ---- Cancelling ---- */

int tl_future_cancel(tl_future *future)
{
    int error = tl__check_future(future);
    if (error != 0) {
        return error;
    }
    tl_runtime *runtime = future->runtime;
    tl__agenda agenda = {0};
    tl__begin_visit(runtime);
    tl__future_keep(future);
    tl__agenda_cancel(&agenda, future);
    tl__agenda_run(&agenda);
    tl__end_visit(runtime);
    return 0;
}

int tl_future_on_cancel(tl_future *future, tl_notice notice, void *argument)
{
    int error = notice != NULL ? tl__check_future(future) : TL_EINVAL;
    if (error != 0) {
        return error;
    }
    uint32_t state = tl_load(&future->task.state, TL_RELAXED);
    while ((state & (TL__HAS_NOTICE | TL__CANCELLED)) == 0) {
        future->notice = notice;
        future->notice_argument = argument;
        /* Releases the notice to tl__agenda_cancel(). */
        if (tl_compare_exchange(&future->task.state, &state, state | TL__HAS_NOTICE, TL_RELEASE,
                                TL_RELAXED)) {
            return 0;
        }
    }
    return TL_EBUSY;
}

/* Stands above the frame of every future's work, and marks it as such. */
static const tl__frame above_futures = {NULL, NULL};

tl__frame tl__future_frame(tl_future *future)
{
    return (tl__frame){&future->latch, &above_futures};
}

const tl_token *tl_current_token(void)
{
    const tl__worker *worker = tl__this_worker();
    const tl__frame *frame = worker != NULL ? worker->frame : NULL;
    while (frame != NULL && frame->parent != &above_futures) {
        frame = frame->parent;
    }
    return frame != NULL ? (const tl_token *)TL_CONTAINER(frame->latch, tl_future, latch) : NULL;
}

bool tl_token_is_cancelled(const tl_token *token)
{
    const tl_future *future = (const tl_future *)token;
    if (future == NULL || tl__future_is_cancelled(future)) {
        return future != NULL;
    }
    /* A promise may outlive its runtime, which cancels it outright when it discards. */
    return future->type->run != NULL && tl__is_discarding(future->runtime);
}
