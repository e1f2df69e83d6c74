/* Generators: coroutines that park after each value until the next one is asked for. */
#include "coroutine.h"

struct tl_generator {
    tl__coroutine coroutine; /* Its future's owner is the generator's. */
    tl_function body;
    tl_value yielded;

    tl_mutex lock;      /* Guards the rest. */
    tl_future *request; /* The future of the tl_generator_next() that is being served, or NULL. */
    bool is_parked;     /* Whoever clears this schedules the coroutine. */
    int ending;         /* 0 until the body has returned, and then what each request gets. */
};

/* It has a reference to the generator, which goes to whoever claims it. */
typedef struct request {
    tl_future future;
    tl_generator *generator;
} request;

static void cancel_request(tl_future *future, tl__agenda *agenda)
{
    tl__agenda_cancel(agenda, &((request *)future)->generator->coroutine.future);
}

static const tl__future_type request_type = {.cancel = cancel_request};

static void answer(tl_future *future, int error, tl__agenda *agenda)
{
    if (tl__future_claim(future)) {
        tl__future_drop(&((request *)future)->generator->coroutine.future);
    }
    tl__future_end(future, error, agenda);
}

static void cancel_generator(tl_future *future, tl__agenda *agenda)
{
    tl_generator *self = (tl_generator *)future;
    tl__coroutine_cancel(future, agenda);
    tl_mutex_lock(&self->lock);
    bool was_parked = self->is_parked;
    self->is_parked = false;
    tl_mutex_unlock(&self->lock);
    if (was_parked) {
        tl__agenda_schedule(agenda, future->runtime, future);
    }
}

static const tl__future_type generator_type = {
    .notify = tl__coroutine_notify,
    .run = tl__coroutine_run,
    .cancel = cancel_generator,
    .needs_all_inputs = true,
};

static tl_task *park_generator(tl__worker *worker, tl__coroutine *coroutine)
{
    tl_generator *self = (tl_generator *)coroutine;
    tl_value yielded = self->yielded;
    tl_mutex_lock(&self->lock);
    tl_future *asked = self->request;
    self->request = NULL;
    /* A canceller sets the flag before it takes the lock, so one of the two sees the other. */
    bool is_cancelled = tl__future_is_cancelled(&coroutine->future);
    self->is_parked = !is_cancelled;
    tl_mutex_unlock(&self->lock);

    tl__agenda agenda = {0};
    if (is_cancelled) {
        tl__agenda_schedule(&agenda, worker->runtime, &coroutine->future);
    }
    if (asked != NULL) {
        asked->value = yielded;
        answer(asked, 0, &agenda);
    } else {
        tl_value_release(&yielded);
    }
    return tl__agenda_pass_on(&agenda);
}

static tl_task *end_generator(tl__worker *worker, tl__coroutine *coroutine)
{
    tl_generator *self = (tl_generator *)coroutine;
    int result = coroutine->future.error;
    int ending = result != 0 ? result : TL_EEND;
    tl__return_stack(worker->runtime, coroutine->stack);
    tl__unlist(&coroutine->listing);
    tl_mutex_lock(&self->lock);
    tl_future *asked = self->request;
    self->request = NULL;
    self->ending = ending;
    tl_mutex_unlock(&self->lock);

    tl__agenda agenda = {0};
    tl__future_end(&coroutine->future, result, &agenda);
    if (asked != NULL) {
        answer(asked, ending, &agenda);
    }
    return tl__agenda_pass_on(&agenda);
}

static int call_body(void *argument, tl_value *value)
{
    return TL_CONTAINER(value, tl_generator, coroutine.future.value)->body(argument);
}

static int list_generator(tl__coroutine *coroutine)
{
    int error = tl__admit_listed(&coroutine->listing, &coroutine->future, false);
    if (error != 0) {
        tl__return_stack(coroutine->host, coroutine->stack);
    }
    return error;
}

int tl_generator_create(tl_generator **generator, tl_runtime *runtime, tl_function body,
                        void *argument)
{
    int error = generator != NULL && body != NULL ? tl__check_runtime(runtime) : TL_EINVAL;
    if (error != 0) {
        return error;
    }
    tl_generator *self = tl_host_alloc(sizeof *self);
    if (self == NULL) {
        return TL_ENOMEM;
    }
    error = tl__coroutine_init(&self->coroutine, &generator_type, runtime, argument);
    self->coroutine.is_generator = true;
    self->coroutine.body = call_body;
    self->coroutine.last_sequel = end_generator;
    self->body = body;
    tl_mutex_init(&self->lock);
    self->request = NULL;
    self->is_parked = true;
    self->ending = 0;
    error = error != 0 ? error : list_generator(&self->coroutine);
    if (error != 0) {
        tl_host_free(self);
        return error;
    }
    *generator = self;
    return 0;
}

/* Fails with TL_EBUSY. */
static int ask(tl_generator *self, tl_future *asked, tl__agenda *agenda)
{
    tl_mutex_lock(&self->lock);
    if (self->request != NULL) {
        tl_mutex_unlock(&self->lock);
        return TL_EBUSY;
    }
    tl__future_keep(&self->coroutine.future);
    int ending = self->ending;
    bool was_parked = self->is_parked;
    self->request = ending == 0 ? asked : NULL;
    self->is_parked = false;
    tl_mutex_unlock(&self->lock);
    if (ending != 0) {
        answer(asked, ending, agenda);
    } else if (was_parked) {
        tl__agenda_schedule(agenda, asked->runtime, &self->coroutine.future);
    }
    return 0;
}

int tl_generator_next(tl_future **future, tl_generator *generator)
{
    int error = future != NULL ? tl__check_future((tl_future *)generator) : TL_EINVAL;
    if (error != 0) {
        return error;
    }
    tl_runtime *runtime = generator->coroutine.future.runtime;
    request *asked = tl_host_alloc(sizeof *asked);
    error = asked != NULL ? tl__admit_visit(runtime) : TL_ENOMEM;
    if (error == 0) {
        tl__future_init(&asked->future, &request_type, runtime, NULL);
        asked->future.needs_others = true;
        asked->generator = generator;
        tl__agenda agenda = {0};
        error = ask(generator, &asked->future, &agenda);
        tl__agenda_run(&agenda);
        tl__end_visit(runtime);
    }
    if (error != 0) {
        tl_host_free(asked);
        return error;
    }
    *future = &asked->future;
    return 0;
}

int tl_generator_yield(tl_value value)
{
    tl__coroutine *coroutine = NULL;
    int error = tl__this_coroutine(&coroutine);
    if (error != 0 || !coroutine->is_generator) {
        return error != 0 ? error : TL_ECONTEXT;
    }
    ((tl_generator *)coroutine)->yielded = value;
    return tl__suspend(coroutine, park_generator);
}

tl_future *tl_generator_close(tl_generator *generator)
{
    tl_future *future = (tl_future *)generator;
    /* Once it has ended, the runtime may be gone. */
    if (future != NULL && !tl_future_is_ready(future)) {
        (void)tl_future_cancel(future);
    }
    return future;
}
