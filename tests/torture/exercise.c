/* Runs an exercise, and keeps the cells in which its tasks count their ends. */
#include "exercise.h"

#include <string.h>

const exercise *exercise_at(size_t index)
{
    const exercise *const lists[] = {light_exercises, registered_exercises, future_exercises};
    for (size_t list = 0; list < TL_LENGTH(lists); list++) {
        for (const exercise *each = lists[list]; each->name != NULL; each++) {
            if (index-- == 0) {
                return each;
            }
        }
    }
    return NULL;
}

static int ends_of(const cell *task)
{
    return atomic_load_explicit(&task->runs, memory_order_relaxed) +
           atomic_load_explicit(&task->cancellations, memory_order_relaxed);
}

void run_exercise(trial *self, const exercise *chosen, bool is_inside)
{
    if (is_inside) {
        ACCEPTS(self, tl_run(self->runtime, chosen->run, self));
    } else {
        chosen->run(self);
    }
    for (size_t index = 0; index < self->used; index++) {
        CHECK_THAT(ends_of(&self->cells[index]), <=, 1);
        self->tasks += (uint64_t)ends_of(&self->cells[index]);
    }
    memset(self->cells, 0, self->used * sizeof(cell));
    self->used = 0;
}

bool accepts(trial *self, int error, const char *file, int line, const char *text)
{
    if (error == 0) {
        return true;
    }
    bool is_excused = error == TL_ENOMEM || error == TL_ETHREAD
                          ? self->is_scarce
                          : (error == TL_ESHUTDOWN || error == TL_ECANCELED) && *self->is_stopping;
    if (!is_excused) {
        check_failed(file, line, text, error, 0);
    }
    self->refusals++;
    return false;
}

/* A task that ran after it was refused, or after its exercise, shows in the cell's next use. */
cell *new_cell(trial *self)
{
    CHECK_THAT(self->used, <, MOST_CELLS);
    CHECK_EQUAL(ends_of(&self->cells[self->used]), 0);
    return &self->cells[self->used++];
}

void drop_cell(trial *self)
{
    cell *refused = &self->cells[--self->used];
    CHECK_EQUAL(ends_of(refused), 0);
    refused->after = NULL;
    refused->exclusive = NULL;
}

int run_cell(void *argument)
{
    cell *task = argument;
    CHECK(task->after == NULL || task->after->is_done);
    if (task->exclusive != NULL) {
        CHECK_EQUAL(++*task->exclusive, 1);
    }
    atomic_fetch_add_explicit(&task->runs, 1, memory_order_relaxed);
    task->is_done = true;
    if (task->exclusive != NULL) {
        CHECK_EQUAL(--*task->exclusive, 0);
    }
    return 0;
}

void cancel_cell(void *argument)
{
    count_up(&((cell *)argument)->cancellations);
}

void expect_all_done(const trial *self)
{
    for (size_t index = 0; index < self->used; index++) {
        CHECK(self->cells[index].is_done);
    }
}

void expect_all_ended(const trial *self)
{
    for (size_t index = 0; index < self->used; index++) {
        CHECK_EQUAL(ends_of(&self->cells[index]), 1);
    }
}
