/* The whole API at once, on real threads: torture [TASKS [WORKERS [SEED]]]
 *
 * In each round, clients run random exercises on a new runtime, from outside and from inside tasks,
 * while the main thread resizes it, submits detached tasks, and then stops it under their feet.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "exercise.h"

enum {
    CLIENTS = 3,
    LEAST_ROUNDS = 20,
    LONGEST_ROUND = 2000000, /* In tasks. */
    DETACHED = 256,
    SMALL_SIZE = 200,
};

static struct {
    atomic_bool is_stopping;
    _Atomic uint64_t tasks;
    size_t exercise_count;
    size_t largest_size;
} crowd;

static void serve_as_client(void *argument)
{
    trial *self = argument;
    while (self->refusals == 0) {
        const exercise *chosen = exercise_at(choose(self, crowd.exercise_count));
        size_t largest_size = chosen->is_slow ? SMALL_SIZE : crowd.largest_size;
        self->size = 2 + choose(self, choose(self, 4) == 0 ? 8 : largest_size - 1);
        run_exercise(self, chosen, choose(self, 2) == 0);
        atomic_fetch_add_explicit(&crowd.tasks, self->tasks, memory_order_relaxed);
        self->tasks = 0;
    }
}

static void meddle(trial *self, unsigned most_workers)
{
    counters_of(self->runtime, TL_ALL_WORKERS); /* Only to race with the workers. */
    if (choose(self, 4) == 0) {
        CHECK_OK(tl_runtime_resize(self->runtime, 1 + choose(self, most_workers)));
    }
    if (self->used < DETACHED) {
        tl_spawn_options options = {.cancelled = cancel_cell};
        CHECK_OK(tl_spawn_with(self->runtime, run_cell, new_cell(self), &options));
    }
    int result = tl_runtime_wait_idle(self->runtime, choose(self, 100) * TL_MICROSECOND);
    CHECK(result == 0 || result == TL_ETIMEDOUT || result == TL_ESTUCK);
    sleep_for(choose(self, 1000) * TL_MICROSECOND);
}

static void stop(trial *self)
{
    crowd.is_stopping = true;
    if (choose(self, 2) == 0) {
        CHECK_OK(tl_runtime_discard(self->runtime));
    } else {
        int result = tl_runtime_drain(self->runtime, choose(self, 2) == 0 ? TL_FOREVER : 0);
        CHECK(result == 0 || result == TL_ETIMEDOUT || result == TL_ESTUCK);
    }
    CHECK_EQUAL(tl_spawn(self->runtime, run_cell, NULL), TL_ESHUTDOWN);
    expect_all_ended(self);
}

static struct {
    unsigned workers;
    uint64_t until_tasks;
} round_plan;

static int direct_round(void *argument)
{
    static trial clients[CLIENTS];
    trial *self = argument;
    tl_host_thread *threads[CLIENTS];
    size_t count = 1 + choose(self, CLIENTS);
    crowd.is_stopping = false;
    for (size_t index = 0; index < count; index++) {
        trial *client = &clients[index];
        client->runtime = self->runtime;
        client->random.state = tl_random_next(&self->random);
        client->is_stopping = &crowd.is_stopping;
        client->refusals = 0;
        threads[index] = start_thread(serve_as_client, client, false);
    }
    while (atomic_load_explicit(&crowd.tasks, memory_order_relaxed) < round_plan.until_tasks) {
        meddle(self, round_plan.workers);
    }
    stop(self);
    for (size_t index = 0; index < count; index++) {
        tl_host_thread_join(threads[index]);
    }
    return 0;
}

static uint64_t number_or(int count, char **arguments, int index, uint64_t standard)
{
    char *end = NULL;
    uint64_t number = index < count ? strtoull(arguments[index], &end, 10) : standard;
    if (number == 0 || (end != NULL && *end != '\0')) {
        fputs("usage: torture [TASKS [WORKERS [SEED]]], each a positive whole number\n", stderr);
        exit(2);
    }
    return number;
}

int main(int count, char **arguments)
{
    static trial director;
    uint64_t wanted = number_or(count, arguments, 1, 100000);
    round_plan.workers = (unsigned)number_or(count, arguments, 2, 4);
    director.random.state = number_or(count, arguments, 3, 1);
    uint64_t per_round =
        wanted / LEAST_ROUNDS < LONGEST_ROUND ? wanted / LEAST_ROUNDS : LONGEST_ROUND;
    crowd.largest_size = per_round / 10 > MOST_CELLS ? MOST_CELLS : SMALL_SIZE;
    while (exercise_at(crowd.exercise_count) != NULL) {
        crowd.exercise_count++;
    }

    unsigned rounds = 0;
    for (; crowd.tasks < wanted; rounds++) {
        round_plan.until_tasks = crowd.tasks + 1 + choose(&director, per_round);
        director.runtime = start_runtime(round_plan.workers);
        run_exercise(&director, &(exercise){.run = direct_round}, false);
        CHECK_OK(tl_runtime_destroy(director.runtime));
    }
    printf("%" PRIu64 " tasks in %u runtimes: none lost, none repeated\n", crowd.tasks, rounds);
    return 0;
}
