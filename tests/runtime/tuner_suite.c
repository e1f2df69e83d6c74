/* What every tuner must do. Those that resize are judged against the best fixed size. */
#include <tasklab/slot/tuner.h>

#include "tests/support/hosted.h"

enum {
    CORES = 4,
    MOST_THREADS = 64,
    CLIENTS = 200
};

/* Clients that each submit a task as soon as their last has ended, so that there is always a
 * backlog. */
typedef struct load {
    _Atomic int64_t compute_ns;
    _Atomic int64_t block_ns;
    atomic_int completed;
} load;

static int serve_client(void *argument)
{
    load *self = argument;
    tl_host_compute(self->compute_ns);
    tl_blocking_begin();
    sleep_for(self->block_ns);
    tl_blocking_end();
    count_up(&self->completed);
    int error = tl_spawn(tl_current_runtime(), serve_client, self);
    CHECK(error == 0 || error == TL_ESHUTDOWN);
    return 0;
}

static tl_runtime *start_load(load *clients, unsigned least, unsigned most)
{
    tl_runtime *runtime = start_runtime_with(
        (tl_options){.threads = least, .min_threads = least, .max_threads = most});
    for (int client = 0; client < CLIENTS; client++) {
        CHECK_OK(tl_spawn(runtime, serve_client, clients));
    }
    return runtime;
}

static void stop_load(tl_runtime *runtime)
{
    CHECK_OK(tl_runtime_discard(runtime));
    CHECK_OK(tl_runtime_destroy(runtime));
}

static int completed_in(load *clients, int64_t duration_ns)
{
    int before = clients->completed;
    sleep_for(duration_ns);
    return clients->completed - before;
}

static bool resizes(void)
{
    return (tl_tuner_strategy.properties & TL_RESIZES) != 0;
}

static size_t size_changes(tl_runtime *runtime)
{
    tl_size_change changes[TL_SIZE_HISTORY];
    return tl_runtime_size_history(runtime, changes, TL_SIZE_HISTORY) - 1;
}

static void the_size_stays_within_its_limits(void)
{
    load clients = {.compute_ns = 1000, .block_ns = 200 * TL_MICROSECOND};
    tl_runtime *runtime = start_load(&clients, 2, 5);
    while (clients.completed < 2000 || (resizes() && size_changes(runtime) == 0)) {
        completed_in(&clients, TL_MILLISECOND);
        unsigned threads = tl_runtime_threads(runtime);
        CHECK(threads >= 2 && threads <= (resizes() ? 5 : 2));
    }
    stop_load(runtime);
}

/* With a fifth of each task on a core, the best fixed size is 20, and keeps every core busy. */
static void it_follows_a_shifting_load_and_then_holds_still(void)
{
    if (!resizes()) {
        return;
    }
    load clients = {.compute_ns = 200 * TL_MICROSECOND, .block_ns = 800 * TL_MICROSECOND};
    tl_runtime *runtime = start_load(&clients, 1, MOST_THREADS);
    completed_in(&clients, 4 * TL_SECOND);
    size_t changes = size_changes(runtime);
    CHECK_THAT(completed_in(&clients, 2 * TL_SECOND), >, 2 * CORES * 5000 * 9 / 10);
    CHECK_THAT(tl_runtime_threads(runtime), <=, 40);
    CHECK_THAT(size_changes(runtime) - changes, <=, 4);

    clients.compute_ns = 50 * TL_MICROSECOND;
    clients.block_ns = 0;
    completed_in(&clients, 2 * TL_SECOND);
    CHECK_THAT(completed_in(&clients, TL_SECOND), >, CORES * 20000 * 9 / 10);
    CHECK_THAT(tl_runtime_threads(runtime), <=, 2 * CORES);
    stop_load(runtime);
}

static void a_lull_is_no_reason_to_grow(void)
{
    tl_runtime *runtime = start_runtime_with((tl_options){.threads = 2, .max_threads = 16});
    for (int index = 0; index < 5000; index++) {
        CHECK_OK(tl_spawn(runtime, compute_for, AS_POINTER(50 * TL_MICROSECOND)));
        sleep_for((100 + index) * TL_MICROSECOND);
        CHECK_THAT(tl_runtime_threads(runtime), <=, 2);
    }
    CHECK_OK(tl_runtime_destroy(runtime));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_HOSTS(the_size_stays_within_its_limits),
        IN_VIRTUAL_TIME(it_follows_a_shifting_load_and_then_holds_still, CORES),
        IN_VIRTUAL_TIME(a_lull_is_no_reason_to_grow, CORES),
    };
    return cmocka_run_group_tests_name("tuner", tests, NULL, NULL);
}
