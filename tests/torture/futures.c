/* Exercises of futures, coroutines and generators. */
#include <poll.h>

#include "exercise.h"

enum {
    WIDTH = 32
};

static int step_cell(void *task, tl_value *value)
{
    value->pointer = task;
    return run_cell(task);
}

/* A handler runs whatever happens, so every one of these cells must end. */
static int finish_cell(void *task, int error, tl_value *value)
{
    if (error != 0) {
        cancel_cell(task);
        return error;
    }
    return step_cell(task, value);
}

static bool start_cell(trial *self, tl_future **future)
{
    bool is_accepted = ACCEPTS(self, tl_async(future, self->runtime, step_cell, new_cell(self)));
    if (!is_accepted) {
        drop_cell(self);
    }
    return is_accepted;
}

static int exercise_chain(void *argument)
{
    trial *self = argument;
    tl_future *chain = NULL;
    if (!start_cell(self, &chain)) {
        return 0;
    }
    for (size_t left = self->size - 1; left > 0; left--) {
        cell *task = new_cell(self);
        task->after = task - 1;
        if (!ACCEPTS(self, choose(self, 4) ? tl_then(&chain, chain, step_cell, task)
                                           : tl_finally(&chain, chain, finish_cell, task))) {
            drop_cell(self);
        }
    }
    bool is_cancelled = choose(self, 8) == 0 && tl_future_cancel(chain) == 0;
    tl_value value;
    int result = tl_sync_wait(chain, &value);
    if ((result != TL_ECANCELED || !is_cancelled) && ACCEPTS(self, result)) {
        CHECK(value.pointer == &self->cells[self->used - 1]);
        expect_all_done(self);
    }
    return 0;
}

static void gather_some(trial *self, size_t wanted)
{
    tl_future *inputs[WIDTH];
    const cell *first = &self->cells[self->used];
    size_t count = 0;
    while (count < wanted && start_cell(self, &inputs[count])) {
        count++;
    }
    tl_future *all = NULL;
    tl_value value;
    if (!ACCEPTS(self, tl_when_all(&all, self->runtime, inputs, count))) {
        while (count > 0) {
            ACCEPTS(self, tl_sync_wait(inputs[--count], NULL));
        }
    } else if (ACCEPTS(self, tl_sync_wait(all, &value))) {
        const tl_values *list = value.pointer;
        for (size_t index = 0; index < count; index++) {
            CHECK(list->items[index].pointer == &first[index] && first[index].is_done);
        }
        tl_value_release(&value);
    }
}

static int exercise_gathering(void *argument)
{
    trial *self = argument;
    for (size_t left = self->size; left > 0; left -= left < WIDTH ? left : WIDTH) {
        gather_some(self, left < WIDTH ? left : WIDTH);
    }
    return 0;
}

/* ---- Races. A loser may outlive its exercise, so it has no cell. ---- */

static int make_value(void *argument, tl_value *value)
{
    (void)argument;
    *value = (tl_value){.pointer = tl_host_alloc(1), .release = tl_host_free};
    return 0;
}

static int exercise_race(void *argument)
{
    trial *self = argument;
    tl_future *runners[3];
    tl_promise *promise = NULL;
    size_t count = ACCEPTS(self, tl_async(&runners[0], self->runtime, make_value, NULL));
    count += ACCEPTS(self, tl_delay(&runners[count], self->runtime, choose(self, 20000)));
    count += ACCEPTS(self, tl_promise_create(&promise, &runners[count], self->runtime));
    tl_future *race = NULL;
    if (count == 0 || !ACCEPTS(self, tl_when_any(&race, self->runtime, runners, count, NULL))) {
        while (count > 0) {
            tl_future_release(runners[--count]);
        }
    } else {
        ACCEPTS(self, tl_with_timeout(&race, race, TL_SECOND * 1000, NULL));
    }
    if (promise != NULL) {
        tl_value value;
        make_value(NULL, &value);
        CHECK_OK(tl_promise_resolve(promise, value));
    }
    if (race != NULL) {
        ACCEPTS(self, tl_sync_wait(race, NULL));
    }
    return 0;
}

/* ---- The port ---- */

static void complete_cell(void *task, int error, tl_value value)
{
    CHECK(error != 0 || (value.pointer == task && ((cell *)task)->is_done));
}

static int exercise_port(void *argument)
{
    trial *self = argument;
    tl_port *port = NULL;
    /* A poll would block the worker that the tasks may need. */
    if (tl_current_runtime() != NULL || !ACCEPTS(self, tl_port_create(&port))) {
        return 0;
    }
    int open = 0;
    tl_future *future = NULL;
    for (size_t left = self->size; left > 0 && start_cell(self, &future); left--) {
        if (ACCEPTS(self, tl_port_add(port, future, complete_cell, &self->cells[self->used - 1]))) {
            open++;
        } else {
            ACCEPTS(self, tl_sync_wait(future, NULL));
        }
    }
    while (open > 0) {
        CHECK_EQUAL(poll(&(struct pollfd){tl_port_descriptor(port), POLLIN, 0}, 1, -1), 1);
        open -= tl_port_run(port);
    }
    CHECK_EQUAL(open, 0);
    CHECK_OK(tl_port_destroy(port));
    return 0;
}

/* ---- Coroutines and generators ---- */

static int await_cells(void *argument, tl_value *value)
{
    trial *self = argument;
    tl_future *future = NULL;
    ACCEPTS(self, tl_sleep(choose(self, 1000)));
    for (size_t left = self->size; left > 0 && start_cell(self, &future); left--) {
        if (choose(self, 8) == 0) {
            ACCEPTS(self, tl_yield());
        }
        if (ACCEPTS(self, tl_await(future, value))) {
            CHECK(((cell *)value->pointer)->is_done);
        }
    }
    return 0;
}

static int exercise_coroutine(void *argument)
{
    trial *self = argument;
    tl_future *future = NULL;
    if (ACCEPTS(self, tl_coroutine_start(&future, self->runtime, await_cells, self))) {
        ACCEPTS(self, tl_sync_wait(future, NULL));
    }
    return 0;
}

static int yield_cells(void *argument)
{
    cell *task = NULL;
    do {
        task = new_cell(argument);
        run_cell(task);
    } while (tl_generator_yield((tl_value){.pointer = task}) == 0);
    return 0;
}

static int exercise_generator(void *argument)
{
    trial *self = argument;
    tl_generator *generator = NULL;
    if (!ACCEPTS(self, tl_generator_create(&generator, self->runtime, yield_cells, self))) {
        return 0;
    }
    tl_future *next = NULL;
    tl_value value;
    for (size_t index = 0; index <= self->size / WIDTH; index++) {
        if (!ACCEPTS(self, tl_generator_next(&next, generator))) {
            break;
        }
        int result = tl_sync_wait(next, &value);
        if (!ACCEPTS(self, result == TL_EEND ? TL_ECANCELED : result)) {
            break;
        }
        CHECK(value.pointer == &self->cells[index]);
    }
    int result = tl_sync_wait(tl_generator_close(generator), NULL);
    CHECK(result == 0 || result == TL_ECANCELED);
    return 0;
}

const exercise future_exercises[] = {
    {"chain", exercise_chain, true},
    {"gathering", exercise_gathering, true},
    {"race", exercise_race, true},
    {"port", exercise_port, true},
    {"coroutine", exercise_coroutine, true},
    {"generator", exercise_generator, true},
    {0},
};
