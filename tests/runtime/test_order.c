/* The order in which tasks run, and that none is passed over for ever. */
#include <stdlib.h>

#include "suites.h"

enum {
    TASKS = 600,
    LEVELS = 6
};

typedef struct ticket {
    int *next_place;
    int place;
} ticket;

static int take_place(void *argument)
{
    ticket *self = argument;
    self->place = (*self->next_place)++;
    return 0;
}

static void higher_priorities_run_first_and_equals_in_turn(void)
{
    if (!queue_is(TL_HONOURS_PRIORITIES)) {
        return;
    }
    /* With so long a step, waiting does not reorder the levels. */
    tl_runtime *runtime =
        start_runtime_with((tl_options){.threads = 1, .settings = "priority.step_ns=2000000000"});
    plug stopper;
    plug_worker(runtime, &stopper);
    int next_place = 0;
    ticket tickets[TASKS];
    for (int index = 0; index < TASKS; index++) {
        tickets[index] = (ticket){&next_place, 0};
        tl_rank rank = {.priority = (index % LEVELS - 2) * 1000};
        CHECK_OK(tl_spawn_with(runtime, take_place, &tickets[index],
                               &(tl_spawn_options){.rank = &rank}));
    }
    gate_open(&stopper.release);
    CHECK_OK(tl_runtime_destroy(runtime));

    int total_error = 0;
    for (int index = 0; index < TASKS; index++) {
        int proper_place = (LEVELS - 1 - index % LEVELS) * (TASKS / LEVELS) + index / LEVELS;
        total_error += abs(tickets[index].place - proper_place);
    }
    CHECK_THAT(total_error, <=, queue_is(TL_EXACT_ORDER) ? 0 : 4 * TASKS);
}

static int priority_for(int index)
{
    return index * 7 % 40 * 512; /* Alike in their low bits, which a table might go by. */
}

static int spawn_second_half(void *tickets)
{
    for (int index = TASKS / 2; index < TASKS; index++) {
        tl_rank rank = {.priority = priority_for(index)};
        CHECK_OK(tl_spawn_with(tl_current_runtime(), take_place, (ticket *)tickets + index,
                               &(tl_spawn_options){.rank = &rank}));
    }
    return 0;
}

static void tasks_from_inside_and_outside_share_one_order(void)
{
    if (!queue_is(TL_HONOURS_PRIORITIES)) {
        return;
    }
    tl_runtime *runtime = start_runtime(1);
    plug stopper;
    plug_worker(runtime, &stopper);
    int next_place = 0;
    ticket tickets[TASKS];
    for (int index = 0; index < TASKS; index++) {
        tickets[index] = (ticket){&next_place, 0};
    }
    tl_spawn_options first = {.rank = &(tl_rank){.priority = INT32_MAX}};
    CHECK_OK(tl_spawn_with(runtime, spawn_second_half, tickets, &first));
    for (int index = 0; index < TASKS / 2; index++) {
        tl_rank rank = {.priority = priority_for(index)};
        CHECK_OK(tl_spawn_with(runtime, take_place, &tickets[index],
                               &(tl_spawn_options){.rank = &rank}));
    }
    CHECK_EQUAL(counters_of(runtime, TL_ALL_WORKERS).queue_depth, TASKS / 2 + 1);
    gate_open(&stopper.release);
    CHECK_OK(tl_runtime_wait_idle(runtime, TL_FOREVER));
    CHECK_EQUAL(counters_of(runtime, TL_ALL_WORKERS).queue_depth, 0);
    CHECK_OK(tl_runtime_destroy(runtime));

    int overtaken = 0;
    for (int one = 0; one < TASKS; one++) {
        for (int other = 0; other < TASKS; other++) {
            overtaken += priority_for(one) > priority_for(other) &&
                         tickets[one].place > tickets[other].place;
        }
    }
    CHECK_THAT(overtaken, <=, queue_is(TL_EXACT_ORDER) ? 0 : 4 * TASKS);
}

static void a_plain_task_counts_as_priority_zero(void)
{
    if (!queue_is(TL_HONOURS_PRIORITIES)) {
        return;
    }
    tl_runtime *runtime = start_runtime(1);
    int next_place = 0;
    ticket tickets[TASKS];
    for (int index = 0; index < TASKS; index++) {
        tickets[index] = (ticket){&next_place, 0};
        tl_rank rank = {.priority = index % 3 - 1};
        tl_spawn_options options = {.rank = rank.priority != 0 ? &rank : NULL};
        CHECK_OK(tl_spawn_with(runtime, take_place, &tickets[index], &options));
    }
    CHECK_OK(tl_runtime_destroy(runtime));
    int in_their_third = 0;
    for (int index = 0; index < TASKS; index++) {
        in_their_third += tickets[index].place / (TASKS / 3) == 2 - index % 3;
    }
    CHECK_THAT(in_their_third, >=, TASKS * 9 / 10);
}

typedef struct rally {
    const tl_rank *rank;
    atomic_int passed_over; /* Tasks that the rally must let through. */
    int strokes;
} rally;

static int let_through(void *argument)
{
    atomic_fetch_sub(&((rally *)argument)->passed_over, 1);
    return 0;
}

static int keep_rallying(void *argument)
{
    rally *self = argument;
    tl_host_compute(100 * TL_MICROSECOND);
    if (self->strokes++ == 0) {
        CHECK_OK(tl_spawn(tl_current_runtime(), let_through, self));
    }
    CHECK_THAT(self->strokes, <, 5000);
    if (self->passed_over > 0) {
        tl_spawn_options options = {.rank = self->rank};
        CHECK_OK(tl_spawn_with(tl_current_runtime(), keep_rallying, self, &options));
    }
    return 0;
}

static int rally_until_others_ran(const tl_rank *rally_rank, const tl_rank *other_rank)
{
    tl_runtime *runtime = start_runtime(1);
    rally game = {.rank = rally_rank, .passed_over = 2};
    CHECK_OK(tl_spawn(runtime, keep_rallying, &game));
    tl_host_compute(TL_MILLISECOND);
    CHECK_OK(tl_spawn_with(runtime, let_through, &game, &(tl_spawn_options){.rank = other_rank}));
    CHECK_OK(tl_runtime_destroy(runtime));
    return game.strokes;
}

static void tasks_that_spawn_each_other_for_ever_starve_nobody(void)
{
    CHECK_THAT(rally_until_others_ran(NULL, NULL), <, 200);
    /* One level of priority is worth 1,000 strokes. */
    CHECK_THAT(rally_until_others_ran(&(tl_rank){.priority = 1}, NULL), <, 1200);
    CHECK_THAT(rally_until_others_ran(NULL, &(tl_rank){.priority = -1}), <, 1200);
}

static int note_delay(void *time_ns)
{
    *(int64_t *)time_ns = tl_now_ns() - *(int64_t *)time_ns;
    return 0;
}

static void a_long_chain_of_successors_lets_outside_work_in(void)
{
    tl_runtime *runtime = start_runtime(1);
    tl_graph *graph = NULL;
    CHECK_OK(tl_graph_create(&graph));
    for (tl_node node = 0; node < 2000; node++) {
        CHECK_OK(tl_graph_add(graph, compute_for, AS_POINTER(TL_MICROSECOND), NULL));
        CHECK_OK(node > 0 ? tl_graph_precede(graph, node - 1, node) : 0);
    }
    CHECK_OK(tl_graph_start(graph, runtime));
    tl_host_compute(100 * TL_MICROSECOND);
    int64_t delay_ns = tl_now_ns();
    CHECK_OK(tl_run(runtime, note_delay, &delay_ns));
    CHECK_THAT(delay_ns, <, 100 * TL_MICROSECOND);
    CHECK_OK(tl_graph_wait(graph));
    CHECK_OK(tl_graph_destroy(graph));
    CHECK_OK(tl_runtime_destroy(runtime));
}

int test_order(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_HOSTS(higher_priorities_run_first_and_equals_in_turn),
        ON_BOTH_HOSTS(tasks_from_inside_and_outside_share_one_order),
        IN_VIRTUAL_TIME(a_plain_task_counts_as_priority_zero, 1),
        IN_VIRTUAL_TIME(tasks_that_spawn_each_other_for_ever_starve_nobody, 1),
        IN_VIRTUAL_TIME(a_long_chain_of_successors_lets_outside_work_in, 1),
    };
    return cmocka_run_group_tests_name("order", tests, NULL, NULL);
}
