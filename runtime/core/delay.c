/* tl_delay(): a future that the timer ends. */
#include "future.h"
#include "timer.h"

typedef struct delay {
    tl_future future;
    tl__timer timer;
} delay;

static void fire_delay(tl_runtime *runtime, tl__timer *timer, bool cancelled)
{
    (void)runtime;
    tl__agenda agenda = {0};
    tl__future_end(&TL_CONTAINER(timer, delay, timer)->future, cancelled ? TL_ECANCELED : 0,
                   &agenda);
    tl__agenda_run(&agenda);
}

static void cancel_delay(tl_future *future, tl__agenda *agenda)
{
    if (tl__timer_cancel(future->runtime, &((delay *)future)->timer)) {
        tl__future_end(future, TL_ECANCELED, agenda);
    }
}

static const tl__future_type delay_type = {.cancel = cancel_delay};

int tl_delay(tl_future **future, tl_runtime *runtime, int64_t delay_ns)
{
    int error = future != NULL && delay_ns >= 0 ? tl__check_runtime(runtime) : TL_EINVAL;
    if (error != 0) {
        return error;
    }
    delay *self = tl_host_alloc(sizeof *self);
    if (self == NULL) {
        return TL_ENOMEM;
    }
    tl__future_init(&self->future, &delay_type, runtime, NULL);
    self->timer = (tl__timer){.fire = fire_delay, .purpose = TL__TIMER_DELAY};
    int64_t due_ns = tl_host_deadline_ns(delay_ns);

    tl__worker *seat = tl__enter(runtime);
    error = tl__admit(seat);
    error = error != 0 ? error : tl__timer_start(runtime, &self->timer, due_ns);
    tl__leave(seat);
    if (error != 0) {
        tl_host_free(self);
        return error;
    }
    *future = &self->future;
    return 0;
}
