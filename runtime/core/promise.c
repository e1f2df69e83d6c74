/* Promises: futures that any thread ends, by a call. */
#include "future.h"

/* Whoever claims a promise's future ends it: the promise's owner, or a canceller. */
struct tl_promise {
    tl_future future;
    tl__listing listing;
};

static void cancel_promise(tl_future *future, tl__agenda *agenda)
{
    tl__unlist(&((tl_promise *)future)->listing);
    tl__future_end(future, TL_ECANCELED, agenda);
}

static const tl__future_type promise_type = {.cancel = cancel_promise};

int tl_promise_create(tl_promise **promise, tl_future **future, tl_runtime *runtime)
{
    int error = promise != NULL && future != NULL ? tl__check_runtime(runtime) : TL_EINVAL;
    if (error != 0) {
        return error;
    }
    tl_promise *self = tl_host_alloc(sizeof *self);
    if (self == NULL) {
        return TL_ENOMEM;
    }
    tl__future_init(&self->future, &promise_type, runtime, NULL);
    tl_atomic_init(&self->future.references, 3); /* The promise's owner has one too. */
    self->future.needs_others = true;

    error = tl__admit_listed(&self->listing, &self->future, true);
    if (error != 0) {
        tl_host_free(self);
        return error;
    }
    *promise = self;
    *future = &self->future;
    return 0;
}

static int settle_promise(tl_promise *promise, int result, tl_value value)
{
    tl_future *future = &promise->future;
    /* If a canceller came first, the runtime may be gone. If not, it cannot finish stopping before
     * the promise is off its roster. */
    if (!tl__future_claim(future)) {
        tl_value_release(&value);
        tl__future_drop(future);
        return 0;
    }
    tl_runtime *runtime = future->runtime;
    if (tl__is_forked(runtime)) {
        tl_fetch_and(&future->task.state, ~(uint32_t)TL__CLAIMED, TL_RELAXED);
        return TL_EFORKED;
    }
    tl__agenda agenda = {0};
    tl__begin_visit(runtime);
    tl__unlist(&promise->listing);
    future->value = value;
    tl__future_end(future, result, &agenda);
    tl__agenda_run(&agenda);
    tl__end_visit(runtime);
    tl__future_drop(future);
    return 0;
}

int tl_promise_resolve(tl_promise *promise, tl_value value)
{
    return promise != NULL ? settle_promise(promise, 0, value) : TL_EINVAL;
}

int tl_promise_reject(tl_promise *promise, int error)
{
    return promise != NULL && error != 0 ? settle_promise(promise, error, (tl_value){0})
                                         : TL_EINVAL;
}

const tl_token *tl_promise_token(const tl_promise *promise)
{
    return (const tl_token *)promise;
}
