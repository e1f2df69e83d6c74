/* Exercises of light work. */
#include "exercise.h"

static int exercise_group(void *argument)
{
    trial *self = argument;
    tl_group group;
    tl_group_init(&group, self->runtime);
    for (size_t left = self->size; left > 0; left--) {
        if (!ACCEPTS(self, tl_group_spawn(&group, run_cell, new_cell(self)))) {
            drop_cell(self);
        }
    }
    if (ACCEPTS(self, tl_group_wait(&group))) {
        expect_all_done(self);
    }
    return 0;
}

static int exercise_ranks(void *argument)
{
    trial *self = argument;
    tl_group group;
    tl_group_init(&group, self->runtime);
    size_t cancel_at = choose(self, 2 * self->size);
    for (size_t index = 0; index < self->size; index++) {
        tl_rank rank = {.priority = (int32_t)choose(self, 8) - 2};
        tl_spawn_options options = {&group, choose(self, 4) ? &rank : NULL, 0, cancel_cell};
        if (!ACCEPTS(self, tl_spawn_with(self->runtime, run_cell, new_cell(self), &options))) {
            drop_cell(self);
        }
        if (index == cancel_at) {
            tl_group_cancel(&group);
        }
    }
    int result = tl_group_wait(&group);
    if (result != TL_ECANCELED || cancel_at >= self->size) {
        ACCEPTS(self, result);
    }
    expect_all_ended(self);
    return 0;
}

/* ---- Forks and loops ---- */

typedef struct span {
    cell *cells;
    size_t count;
} span;

static span take_cells(trial *self)
{
    for (size_t left = self->size; left > 0; left--) {
        new_cell(self);
    }
    return (span){self->cells, self->used};
}

/* Each cell is one forked task, but for the first. */
static int fork_over(void *argument)
{
    span own = *(span *)argument;
    size_t half = own.count / 2;
    span parts[2] = {{own.cells + 1, half}, {own.cells + 1 + half, own.count - 1 - half}};
    tl_child children[2];
    size_t count = (size_t)(parts[0].count > 0) + (parts[1].count > 0);
    for (size_t index = 0; index < count; index++) {
        CHECK_OK(tl_fork(&children[index], fork_over, &parts[index]));
    }
    run_cell(own.cells);
    for (size_t index = 0; index < count; index++) {
        CHECK_OK(tl_join(&children[own.count % 5 == 0 ? index : count - 1 - index]));
    }
    return 0;
}

static int exercise_forks(void *argument)
{
    trial *self = argument;
    span all = take_cells(self);
    if (ACCEPTS(self, tl_run(self->runtime, fork_over, &all))) {
        expect_all_done(self);
    }
    return 0;
}

static int run_piece(size_t begin, size_t end, void *cells)
{
    CHECK_EQUAL(end - begin, 1);
    return run_cell((cell *)cells + begin);
}

static int exercise_loop(void *argument)
{
    trial *self = argument;
    span all = take_cells(self);
    if (ACCEPTS(self, tl_parallel_for(self->runtime, 0, all.count, 1, run_piece, all.cells))) {
        expect_all_done(self);
    }
    return 0;
}

/* ---- Batches and graphs ---- */

enum {
    MOST_ITEMS = 64
};

/* NULL if it is refused. */
static tl_batch *add_batch(trial *self, tl_batch *before, size_t count)
{
    tl_item items[MOST_ITEMS];
    size_t earlier = self->used;
    for (size_t index = 0; index < count; index++) {
        cell *task = new_cell(self);
        task->after = earlier > 0 ? &self->cells[choose(self, earlier)] : NULL;
        items[index] = (tl_item){run_cell, task};
    }
    tl_batch *batch = NULL;
    if (!ACCEPTS(self, tl_batch_create(&batch, self->runtime, items, count, before))) {
        while (self->used > earlier) {
            drop_cell(self);
        }
    }
    return batch;
}

static int exercise_batches(void *argument)
{
    trial *self = argument;
    tl_batch *last = add_batch(self, NULL, 1);
    if (last == NULL || !ACCEPTS(self, tl_batch_start(last))) {
        tl_batch_release(last);
        return 0;
    }
    while (self->used < self->size) {
        size_t room = self->size - self->used;
        tl_batch *next =
            add_batch(self, last, choose(self, 1 + (room < MOST_ITEMS ? room : MOST_ITEMS)));
        if (next == NULL) {
            break;
        }
        tl_batch_release(last);
        last = next;
    }
    if (ACCEPTS(self, tl_batch_wait(last))) {
        expect_all_done(self);
    }
    tl_batch_release(last);
    return 0;
}

static void add_nodes(trial *self, tl_graph *graph)
{
    bool is_ranked = choose(self, 8) == 0;
    while (self->used < self->size) {
        tl_node node = 0;
        cell *task = new_cell(self);
        if (!ACCEPTS(self, tl_graph_add(graph, run_cell, task, &node))) {
            drop_cell(self);
            continue;
        }
        for (uint32_t left = node > 0 ? choose(self, 3) : 0; left > 0; left--) {
            tl_node parent = choose(self, node);
            if (ACCEPTS(self, tl_graph_precede(graph, parent, node))) {
                task->after = &self->cells[parent];
            }
        }
        if (is_ranked) {
            ACCEPTS(self, tl_graph_set_cost(graph, node, 1 + choose(self, 100)));
            ACCEPTS(self,
                    tl_graph_set_rank(graph, node, &(tl_rank){.priority = (int32_t)node % 3}));
        }
    }
}

static int exercise_graph(void *argument)
{
    trial *self = argument;
    tl_graph *graph = NULL;
    if (!ACCEPTS(self, tl_graph_create(&graph))) {
        return 0;
    }
    add_nodes(self, graph);
    if (ACCEPTS(self, tl_graph_run(graph, self->runtime))) {
        tl_outcome outcome = TL_NOT_RUN;
        expect_all_done(self);
        CHECK_OK(tl_graph_outcome(graph, choose(self, self->used), &outcome));
        CHECK_EQUAL(outcome, TL_DONE);
    }
    CHECK_OK(tl_graph_destroy(graph));
    return 0;
}

const exercise light_exercises[] = {
    {"group", exercise_group, false},
    {"ranks", exercise_ranks, false},
    {"forks", exercise_forks, false},
    {"loop", exercise_loop, false},
    {"batches", exercise_batches, false},
    {"graph", exercise_graph, false},
    {0},
};
