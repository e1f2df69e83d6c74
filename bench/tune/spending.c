/* Divides a result's time_ns further, into the parts that explain a pool's size. */
#include "bench/tune/spending.h"

#include <math.h>

#include "bench/experiment/json.h"

const tl_expense_info tl_expenses[TL_EXPENSE_COUNT] = {
    [TL_SPENT_WORKING] = {"work", "work", 0x0072B2},
    [TL_SPENT_BLOCKED] = {"blocked", "blocked", 0x56B4E9},
    [TL_SPENT_WITHOUT_CORE] = {"core_wait", "core waits", 0xCC79A7},
    [TL_SPENT_SCHEDULING] = {"overhead", "overhead", 0x009E73},
    [TL_SPENT_ON_LOCKS] = {"lock_wait", "lock waits", 0xD55E00},
    [TL_SPENT_STEALING] = {"stealing", "stealing", 0xE69F00},
    [TL_SPENT_WAKING] = {"waking", "waking", 0xF0E442},
    [TL_SPENT_IDLE] = {"idle", "idle", 0xCCCCCC},
};

static void add_run(const tl_scene *scene, const json_t *run, double spent_ns[TL_EXPENSE_COUNT])
{
    const json_t *time = json_object_get(run, "time_ns");
    double computing_ns = tl_json_number(time, "work");
    double work_ns =
        fmin(tl_json_number(json_object_get(run, "work"), "requested_ns"), computing_ns);
    /* A worker cannot tell when it was called, so to its own clock that time is sleep. */
    double sleep_ns = tl_json_number(time, "sleep");
    double wakes = tl_json_number(json_object_get(run, "counters"), "wakes");
    double waking_ns = fmin(wakes * (double)scene->wake_latency_ns, sleep_ns);

    spent_ns[TL_SPENT_WORKING] += work_ns;
    spent_ns[TL_SPENT_BLOCKED] += tl_json_number(time, "blocked");
    spent_ns[TL_SPENT_WITHOUT_CORE] += computing_ns - work_ns;
    spent_ns[TL_SPENT_SCHEDULING] += tl_json_number(time, "overhead");
    spent_ns[TL_SPENT_ON_LOCKS] += tl_json_number(time, "lock_wait");
    spent_ns[TL_SPENT_STEALING] += tl_json_number(time, "search");
    spent_ns[TL_SPENT_WAKING] += waking_ns;
    spent_ns[TL_SPENT_IDLE] += sleep_ns - waking_ns;
}

void tl_spending_shares(const tl_scene *scene, const tl_size *size, double shares[TL_EXPENSE_COUNT])
{
    double spent_ns[TL_EXPENSE_COUNT] = {0};
    for (size_t round = 0; round < json_array_size(size->runs); round++) {
        add_run(scene, json_array_get(size->runs, round), spent_ns);
    }
    double total_ns = 0;
    for (tl_expense expense = 0; expense < TL_EXPENSE_COUNT; expense++) {
        total_ns += spent_ns[expense];
    }
    for (tl_expense expense = 0; expense < TL_EXPENSE_COUNT; expense++) {
        shares[expense] = total_ns > 0 ? spent_ns[expense] / total_ns : 0;
    }
}
