/* tl_when_any() and tl_with_timeout(): races, of which a timeout has a timer for a runner.
 *
 * The thread that ends the winner decides the race on the spot. It must not wait for a worker,
 * since the losers may be occupying them all until their tokens tell them to stop.
 */
#include "inputs.h"
#include "timer.h"

typedef struct race {
    tl_future future; /* Each runner has a reference to it, until that runner has ended. */
    /* The first to end: an input, or for the timer the race itself. */
    _Atomic(tl_future *) winner;
    _Atomic uint32_t until_decided; /* It needs a winner, and the end of its building, */
    _Atomic uint32_t until_lost;    /* and its `lost` needs the expiry, and the work's end. */
    bool is_decided;
    bool has_timer;
    size_t *winner_index;
    tl_timeout_notices notices;
    tl__timer timer;
    uint32_t count;
    tl_future *inputs[];
} race;

static void approach_decision(race *self, tl__agenda *agenda)
{
    /* Releases the winner's result, or the finished race; the second acquires the first. */
    if (tl_fetch_sub(&self->until_decided, 1, TL_ACQ_REL) == 1) {
        tl__agenda_finish(agenda, &self->future);
    }
}

static void approach_loss(race *self)
{
    /* Releases what the work or `expired` did; the second acquires the first. */
    if (self->notices.lost != NULL && tl_fetch_sub(&self->until_lost, 1, TL_ACQ_REL) == 1) {
        self->notices.lost(self->notices.argument);
    }
}

static bool cross_line(race *self, tl_future *runner)
{
    tl_future *nobody = NULL;
    return tl_compare_exchange(&self->winner, &nobody, runner, TL_RELAXED, TL_RELAXED);
}

static void notify_race(tl_future *future, tl_future *input, tl__agenda *agenda)
{
    race *self = (race *)future;
    if (cross_line(self, input)) {
        approach_decision(self, agenda);
    } else {
        approach_loss(self);
    }
    tl__future_drop(future);
}

static void fire_race(tl_runtime *runtime, tl__timer *timer, bool cancelled)
{
    (void)runtime;
    race *self = TL_CONTAINER(timer, race, timer);
    tl__agenda agenda = {0};
    if (cross_line(self, &self->future)) {
        self->future.error = cancelled ? TL_ECANCELED : TL_ETIMEDOUT;
        approach_decision(self, &agenda);
    }
    tl__agenda_run(&agenda);
    tl__future_drop(&self->future);
}

/* Sets the race's result, and cancels the losers. */
static void decide(race *self, tl__agenda *agenda)
{
    tl_future *future = &self->future;
    tl_future *winner = tl_load(&self->winner, TL_RELAXED);
    if (self->has_timer && winner != future && tl__timer_cancel(future->runtime, &self->timer)) {
        tl_fetch_sub(&future->references, 1, TL_RELAXED); /* The timer's, and never the last. */
    }
    if (!tl__future_claim(future)) {
        future->error = TL_ECANCELED;
        return;
    }
    for (uint32_t index = 0; index < self->count && self->winner_index != NULL; index++) {
        if (self->inputs[index] == winner) {
            *self->winner_index = index;
        }
    }
    tl__cancel_inputs(self->inputs, self->count, winner, agenda);
    if (winner != future) {
        future->error = tl__take_input(future, winner, &future->value);
    } else if (future->error == TL_ETIMEDOUT) {
        if (self->notices.expired != NULL) {
            self->notices.expired(self->notices.argument);
        }
        approach_loss(self);
    }
}

/* Takes two turns, so that the losers' notices have run when the race ends. */
static void finish_race(tl_future *future, tl__agenda *agenda)
{
    race *self = (race *)future;
    if (self->is_decided) {
        tl__future_end(future, future->error, agenda);
        return;
    }
    self->is_decided = true;
    decide(self, agenda);
    tl__agenda_finish(agenda, future);
}

static void cancel_race(tl_future *future, tl__agenda *agenda)
{
    race *self = (race *)future;
    tl__cancel_inputs(self->inputs, self->count, NULL, agenda);
}

static const tl__future_type race_type = {
    .notify = notify_race,
    .finish = finish_race,
    .cancel = cancel_race,
};

static race *build_race(tl_runtime *runtime, tl_future *const *inputs, uint32_t count,
                        bool has_timer)
{
    race *self = tl_host_alloc(sizeof *self + count * sizeof(tl_future *));
    if (self == NULL) {
        return NULL;
    }
    tl__future_init(&self->future, &race_type, runtime, NULL);
    tl_atomic_init(&self->future.references, 2 + count + has_timer);
    self->future.needs_others = true;
    tl_atomic_init(&self->winner, NULL);
    tl_atomic_init(&self->until_decided, 2);
    tl_atomic_init(&self->until_lost, 2);
    self->is_decided = false;
    self->has_timer = has_timer;
    self->winner_index = NULL;
    self->notices = (tl_timeout_notices){0};
    self->timer = (tl__timer){.fire = fire_race, .purpose = TL__TIMER_DELAY};
    self->count = count;
    for (uint32_t index = 0; index < count; index++) {
        self->inputs[index] = inputs[index];
    }
    return self;
}

/* Frees the race if it fails. */
static int start_race(tl_future **future, race *self, int64_t timeout_ns)
{
    tl_runtime *runtime = self->future.runtime;
    int error = tl__admit_visit(runtime);
    if (error != 0) {
        tl_host_free(self);
        return error;
    }
    if (self->has_timer) {
        error = tl__timer_start(runtime, &self->timer, tl_host_deadline_ns(timeout_ns));
    }
    if (error == 0) {
        *future = &self->future;
        tl__agenda agenda = {0};
        tl__attach_inputs(&self->future, self->inputs, self->count, &agenda);
        approach_decision(self, &agenda);
        tl__agenda_run(&agenda);
    } else {
        tl_host_free(self);
    }
    tl__end_visit(runtime);
    return error;
}

int tl_when_any(tl_future **future, tl_runtime *runtime, tl_future *const *inputs, size_t count,
                size_t *winner)
{
    int error = future != NULL && count > 0 ? tl__check_inputs(runtime, inputs, count) : TL_EINVAL;
    if (error != 0) {
        return error;
    }
    race *self = build_race(runtime, inputs, (uint32_t)count, false);
    if (self == NULL) {
        return TL_ENOMEM;
    }
    self->winner_index = winner;
    return start_race(future, self, TL_FOREVER);
}

int tl_with_timeout(tl_future **future, tl_future *work, int64_t timeout_ns,
                    const tl_timeout_notices *notices)
{
    int error = future != NULL && timeout_ns >= 0 ? tl__check_future(work) : TL_EINVAL;
    if (error != 0) {
        return error;
    }
    /* Work that is done has met any timeout, even one of 0. */
    bool needs_timer = timeout_ns != TL_FOREVER && !tl_future_is_ready(work);
    race *self = build_race(work->runtime, &work, 1, needs_timer);
    if (self == NULL) {
        return TL_ENOMEM;
    }
    if (notices != NULL) {
        self->notices = *notices;
    }
    return start_race(future, self, timeout_ns);
}
