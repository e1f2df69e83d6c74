/* Reads the tallies that each seat keeps. */
#include "core.h"

/* Time in an activity, with the stretch that is still going on. */
static int64_t time_spent_ns(const tl__worker *worker, enum tl__activity activity, int64_t now_ns)
{
    int64_t spent_ns = (int64_t)tl_tally_read(&worker->spent_ns[activity]);
    int64_t since_ns = (int64_t)tl_tally_read(&worker->since_ns);
    if (tl_tally_read(&worker->charged_to) == activity && now_ns > since_ns) {
        spent_ns += now_ns - since_ns;
    }
    return spent_ns;
}

static void add_counters(tl_counters *sum, const tl__worker *worker, int64_t now_ns)
{
    sum->tasks += tl_tally_read(&worker->tasks);
    sum->steals += tl_tally_read(&worker->seat.steals);
    sum->failed_steals += tl_tally_read(&worker->seat.failed_steals);
    sum->sleeps += tl_tally_read(&worker->sleeps);
    sum->wakes += tl_tally_read(&worker->wakes);
    sum->lends += tl_tally_read(&worker->lends);
    sum->lock_waits += tl_tally_read(&worker->lock_waits);
    sum->queue_depth += tl_queue_depth(worker->queue, worker->seat.index);
    sum->busy_ns += time_spent_ns(worker, TL__BUSY, now_ns);
    sum->search_ns += time_spent_ns(worker, TL__SEARCHING, now_ns);
    sum->sleep_ns += time_spent_ns(worker, TL__ASLEEP, now_ns);
    sum->lock_wait_ns += (int64_t)tl_tally_read(&worker->lock_wait_ns);
}

int tl_runtime_counters(tl_runtime *runtime, int worker, tl_counters *counters)
{
    int error = tl__check_runtime(runtime);
    if (error != 0) {
        return error;
    }
    if (counters == NULL || worker < TL_ALL_WORKERS ||
        worker >= (int)runtime->options.max_threads) {
        return TL_EINVAL;
    }
    unsigned begin = worker == TL_ALL_WORKERS ? 0 : (unsigned)worker;
    unsigned end = worker == TL_ALL_WORKERS ? runtime->seat_count : begin + 1;
    int64_t now_ns = tl_host_now_ns();
    *counters = (tl_counters){0};
    for (unsigned index = begin; index < end; index++) {
        add_counters(counters, &runtime->seats[index], now_ns);
    }
    return 0;
}

int tl_runtime_strategy_counter(tl_runtime *runtime, size_t index, tl_strategy_counter *counter)
{
    int error = counter != NULL ? tl__check_runtime(runtime) : TL_EINVAL;
    if (error != 0) {
        return error;
    }
    for (unsigned slot = 0; slot < TL_SLOT_COUNT; slot++) {
        const tl_strategy *strategy = tl__strategies[slot];
        for (unsigned own = 0; own < TL_MAX_COUNTERS && strategy->counters[own]; own++) {
            if (index-- > 0) {
                continue;
            }
            *counter = (tl_strategy_counter){tl__slot_names[slot], strategy->counters[own], 0};
            for (unsigned seat = 0; seat < runtime->seat_count; seat++) {
                counter->value += tl_tally_read(&runtime->seats[seat].seat.counters[slot][own]);
            }
            return 0;
        }
    }
    return TL_EINVAL;
}
