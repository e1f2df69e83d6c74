/* Running, suspending and ending coroutines. coroutine.h gives the scheme. */
#include "coroutine.h"

static bool must_clean_up(const tl__coroutine *self)
{
    return tl_token_is_cancelled((const tl_token *)&self->future) || tl__is_discarding(self->host);
}

/* ---- The worker's side ---- */

static void enter_body(void *argument)
{
    tl__coroutine *self = argument;
    self->future.error = self->body(self->future.task.argument, &self->future.value);
    self->sequel = self->last_sequel;
    tl__context_exit(&self->worker_side);
}

/* Returns when the coroutine has named a sequel. Its blocking waits are served from here, so that
 * the tasks which a waiter helps with get the thread's stack, and do not pass for the coroutine. */
static int resume(void *argument)
{
    tl__coroutine *self = argument;
    tl__thread *thread = tl__this_worker()->thread;
    for (;;) {
        thread->detour = &self->detour;
        tl__context_switch(&self->worker_side, &self->own);
        thread->detour = NULL;
        if (self->sequel != NULL) {
            return 0;
        }
        tl__latch_wait(self->host, self->operand.latch, self->operand.taker);
    }
}

static void wait_on_worker_side(tl__detour *detour, tl__latch *latch, const _Atomic uint32_t *taker)
{
    tl__coroutine *self = TL_CONTAINER(detour, tl__coroutine, detour);
    self->sequel = NULL;
    self->operand.latch = latch;
    self->operand.taker = taker;
    tl__context_switch(&self->own, &self->worker_side);
}

TL_FAST_PATH tl_task *tl__coroutine_run(tl__worker *worker, tl_future *future)
{
    tl__coroutine *self = (tl__coroutine *)future;
    tl__pay(worker);
    if (!self->has_started) {
        self->has_started = true;
        if (!self->is_generator) {
            tl__uncount_queued(future->runtime);
        }
        if (must_clean_up(self)) {
            future->error = TL_ECANCELED;
            return self->last_sequel(worker, self);
        }
        tl__context_init(&self->own, &self->stack->stack, enter_body, self);
    }
    tl__call(&worker, &self->frame, resume, self);
    if (self->sequel != self->last_sequel && worker->runtime == self->host) {
        TL__TRACE(worker, tl__trace_precede(worker->runtime, &future->task));
    }
    return self->sequel(worker, self);
}

void tl__coroutine_notify(tl_future *future, tl_future *input, tl__agenda *agenda)
{
    tl__agenda_schedule(agenda, input->runtime, future);
}

/* A coroutine that is away may wake by itself and leave, and the runtime that it visited may then
 * be destroyed. So a canceller takes its future and a hold on that runtime in one step, which the
 * coroutine waits out. */
static tl_future *take_awaited(tl__coroutine *self)
{
    tl_mutex_lock(&self->taking_lock);
    /* Acquires the future that tl_await() released. It releases nothing: what it stores is a mark,
     * which is compared and never followed. */
    tl_future *awaited = tl_exchange(&self->awaited, &self->future, TL_ACQUIRE);
    if (awaited != NULL && awaited->runtime != self->future.runtime) {
        tl__hold(awaited->runtime);
    }
    tl_mutex_unlock(&self->taking_lock);
    return awaited;
}

static void wait_out_taking(tl__coroutine *self)
{
    tl_mutex_lock(&self->taking_lock);
    tl_mutex_unlock(&self->taking_lock);
}

void tl__coroutine_cancel(tl_future *future, tl__agenda *agenda)
{
    tl_future *awaited = take_awaited((tl__coroutine *)future);
    if (awaited != NULL && awaited->runtime == future->runtime) {
        tl__agenda_cancel(agenda, awaited);
    } else if (awaited != NULL) {
        (void)tl_future_cancel(awaited); /* An agenda serves one runtime. */
        tl__release_hold(awaited->runtime);
        tl__future_drop(awaited);
    }
}

static const tl__future_type coroutine_type = {
    .notify = tl__coroutine_notify,
    .run = tl__coroutine_run,
    .cancel = tl__coroutine_cancel,
    .needs_all_inputs = true,
};

/* ---- Starting and ending ---- */

int tl__coroutine_init(tl__coroutine *self, const tl__future_type *type, tl_runtime *runtime,
                       void *argument)
{
    tl__future_init(&self->future, type, runtime, argument);
    self->future.needs_others = true;
    self->frame = tl__future_frame(&self->future);
    self->detour.wait = wait_on_worker_side;
    self->host = runtime;
    self->worker_side = (tl__context){0};
    self->has_started = false;
    self->is_generator = false;
    tl_atomic_init(&self->awaited, NULL);
    tl_mutex_init(&self->taking_lock);
    return tl__take_stack(runtime, &self->stack);
}

static tl_task *end_coroutine(tl__worker *worker, tl__coroutine *self)
{
    (void)worker;
    tl_runtime *home = self->future.runtime;
    bool is_away = self->host != home;
    tl__return_stack(home, self->stack);
    if (is_away) {
        tl__unlist(&self->listing);
    }
    tl__agenda agenda = {0};
    tl__future_end(&self->future, self->future.error, &agenda);
    if (!is_away) {
        return tl__agenda_pass_on(&agenda);
    }
    tl__agenda_run(&agenda);
    tl__release_hold(home);
    return NULL;
}

static int submit_coroutine(tl_future **future, tl__coroutine *self)
{
    tl__worker *seat = tl__enter(self->host);
    int error = tl__admit(seat);
    error = error != 0 ? error : tl__count_queued(self->host);
    if (error == 0) {
        if (future != NULL) {
            *future = &self->future;
        } else {
            tl_atomic_init(&self->future.references, 1);
        }
        tl__push(seat, &self->future.task, TL_PUSH_NEW);
    }
    tl__leave(seat);
    if (error != 0) {
        tl__return_stack(self->host, self->stack);
    }
    return error;
}

int tl_coroutine_start(tl_future **future, tl_runtime *runtime, tl_step body, void *argument)
{
    int error = body != NULL ? tl__check_runtime(runtime) : TL_EINVAL;
    if (error != 0) {
        return error;
    }
    tl__coroutine *self = tl_host_alloc(sizeof *self);
    if (self == NULL) {
        return TL_ENOMEM;
    }
    self->body = body;
    self->last_sequel = end_coroutine;
    error = tl__coroutine_init(self, &coroutine_type, runtime, argument);
    error = error != 0 ? error : submit_coroutine(future, self);
    if (error != 0) {
        tl_host_free(self);
    }
    return error;
}

/* ---- The coroutine's side ---- */

int tl__this_coroutine(tl__coroutine **self)
{
    const tl__worker *worker = tl__this_worker();
    if (worker == NULL || worker->thread->detour == NULL) {
        return TL_ECONTEXT;
    }
    *self = TL_CONTAINER(worker->thread->detour, tl__coroutine, detour);
    return tl__check_runtime(worker->runtime);
}

int tl__suspend(tl__coroutine *self, tl__sequel sequel)
{
    self->sequel = sequel;
    tl__context_switch(&self->own, &self->worker_side);
    return must_clean_up(self) ? TL_ECANCELED : 0;
}

static tl_task *attach_to_awaited(tl__worker *worker, tl__coroutine *self)
{
    tl_task *task = &self->future.task;
    return tl__future_attach(self->operand.future, &self->future) ? NULL
                                                                  : tl__pass_on(worker, &task, 1);
}

static void suspend_until_ready(tl__coroutine *self, tl_future *future)
{
    tl_future *expected = NULL;
    tl__future_keep(future);
    /* Releases the future to tl__coroutine_cancel(). */
    if (!tl_compare_exchange(&self->awaited, &expected, future, TL_RELEASE, TL_RELAXED)) {
        tl__agenda agenda = {0};
        tl__agenda_cancel(&agenda, future);
        tl__agenda_run(&agenda);
    }
    self->operand.future = future;
    tl__suspend(self, attach_to_awaited);
    expected = future;
    if (tl_compare_exchange(&self->awaited, &expected, NULL, TL_RELAXED, TL_RELAXED)) {
        tl_fetch_sub(&future->references, 1, TL_RELAXED); /* The owner's is left. */
    } else {
        wait_out_taking(self);
    }
}

TL_FAST_PATH int tl_await(tl_future *future, tl_value *value)
{
    tl__coroutine *self = NULL;
    int error = tl__this_coroutine(&self);
    if (error == 0 &&
        (future == NULL || future->runtime != self->host || future == &self->future)) {
        error = TL_EINVAL;
    }
    if (error == 0 && !tl_future_is_ready(future)) {
        suspend_until_ready(self, future);
    }
    return tl__end_wait(future, error, value);
}

int tl_sleep(int64_t delay_ns)
{
    tl__coroutine *self = NULL;
    tl_future *delay = NULL;
    int error = tl__this_coroutine(&self);
    if (error == 0 && must_clean_up(self)) {
        error = TL_ECANCELED;
    }
    error = error != 0 ? error : tl_delay(&delay, self->host, delay_ns);
    error = error != 0 ? error : tl_await(delay, NULL);
    return error == TL_ESHUTDOWN ? TL_ECANCELED : error;
}

static TL_FAST_PATH tl_task *queue_again(tl__worker *worker, tl__coroutine *self)
{
    tl__push(worker, &self->future.task, TL_PUSH_YIELD);
    return NULL;
}

TL_FAST_PATH int tl_yield(void)
{
    tl__coroutine *self = NULL;
    int error = tl__this_coroutine(&self);
    return error != 0 ? error : tl__suspend(self, queue_again);
}

/* tl_move_to() has begun a visit there. */
static tl_task *queue_at_host(tl__worker *worker, tl__coroutine *self)
{
    (void)worker;
    tl_runtime *host = self->host;
    bool is_home = host == self->future.runtime;
    tl__worker *seat = tl__enter(host);
    tl__push(seat, &self->future.task, TL_PUSH_NEW);
    tl__leave(seat);
    if (is_home) {
        tl__release_hold(host);
    }
    tl__end_visit(host);
    return NULL;
}

int tl_move_to(tl_runtime *runtime)
{
    tl__coroutine *self = NULL;
    int error = tl__this_coroutine(&self);
    error = error != 0 ? error : tl__check_runtime(runtime);
    if (error != 0 || self->is_generator) {
        return error != 0 ? error : TL_ECONTEXT;
    }
    if (must_clean_up(self) || runtime == self->host) {
        return must_clean_up(self) ? TL_ECANCELED : 0;
    }
    /* While it is away its home has a hold for it, and so must take it back even in a drain. */
    tl_runtime *home = self->future.runtime;
    if (runtime == home) {
        tl__begin_visit(home);
        tl__unlist(&self->listing);
    } else if (tl__admit_visit(runtime) != 0) {
        return TL_ESHUTDOWN;
    } else if (self->host == home) {
        if (tl__list(&self->listing, &self->future, false) != 0) {
            tl__end_visit(runtime);
            return TL_ECANCELED;
        }
        tl__hold(home);
    }
    self->host = runtime;
    tl__suspend(self, queue_at_host);
    return 0;
}
