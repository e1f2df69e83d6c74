/* Holds the size that tune picks from the simulator against every size on real threads. */
#include "bench/validate/sizing.h"

#include <tasklab/runtime.h>

#include "bench/tune/confirm.h"

/* A size below the pick that does worse than this beside the best is not repeated. */
#define CONTENDING_MERIT 0.75

/* Each takes about a tenth of a second at its best size. */
static const tl_sizing_case cases[] = {
    {"requests:arrivals=at-once,mean=100us,tasks=", 1000, "", NULL, 3},
    {"fib:n=19,mean=", 7, "us", NULL, 3},
    {"cholesky:tiles=16,mean=", 150, "us", NULL, 3},
    {"wavefront:n=50,mean=", 40, "us", NULL, 3},
    {"chain:tasks=1000,mean=", 50, "us", NULL, 3},
    {"requests:arrivals=at-once,mean=200us,block=200us,tasks=", 500, "", NULL, 6},
    {"requests:arrivals=at-once,mean=100us,block=300us,tasks=", 1000, "", NULL, 9},
    {"requests:arrivals=at-once,mean=250us,block=1ms,service=constant,tasks=", 400, "", NULL, 9},
    {"blocking:load=0.5,tasks=", 400, "", NULL, 6},
    {"fanout:load=2,block=100us,timeout=0,tasks=", 120, "", NULL, 6},
    {"phases:load=1.2,block=400us,mean=", 100, "us,length=25ms", NULL, 8},
    {0},
};

static bool try_every_size(tl_rig *rig, tl_curve *curve, unsigned most_threads, unsigned pick,
                           GError **error)
{
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned threads = 1; threads <= MAX(most_threads, pick); threads++) {
        tl_sizes_add(sizes, threads);
    }
    /* This round only sorts out the hopeless: its luck must not count twice. */
    g_autoptr(tl_curve) first = tl_curve_new(&curve->goal);
    if (!tl_rig_run(rig, first, sizes, 1, error)) {
        return false;
    }
    const tl_size *best = tl_curve_choose(first).best;
    g_array_set_size(sizes, 0);
    for (unsigned index = 0; index < first->sizes->len; index++) {
        const tl_size *size = first->sizes->pdata[index];
        if (size->threads >= pick ||
            tl_size_merit(size, best, curve->goal.measure).value >= CONTENDING_MERIT) {
            tl_sizes_add(sizes, size->threads);
        }
    }
    return tl_rig_run(rig, curve, sizes, tl_rig_scene(rig)->repeats, error);
}

/* By the measure alone, with no allowance for noise or for a pool that falls behind. */
static json_t *judge_pick(const tl_curve *curve, unsigned pick)
{
    const tl_measure *measure = curve->goal.measure;
    const tl_size *best = tl_curve_smallest(curve);
    for (unsigned index = 0; index < curve->sizes->len; index++) {
        best = tl_size_better_of(best, curve->sizes->pdata[index], measure);
    }
    unsigned smallest = G_MAXUINT;
    json_t *merits = json_array();
    for (unsigned index = 0; index < curve->sizes->len; index++) {
        const tl_size *size = curve->sizes->pdata[index];
        double merit = tl_size_merit(size, best, measure).value;
        smallest = merit >= 1 - TL_CONFIRM_TOLERANCE ? MIN(smallest, size->threads) : smallest;
        json_array_append_new(merits, json_pack("[i,f]", (int)size->threads, merit));
    }
    tl_estimate merit = tl_size_merit(tl_curve_find(curve, pick), best, measure);
    unsigned allowed = smallest + (smallest + 3) / 4;
    // clang-format off
    return json_pack("{s:i, s:i, s:i, s:i, s:f, s:f, s:f, s:o, s:b}",
        "pick", (int)pick,
        "best", (int)best->threads,
        "smallest", (int)smallest,
        "allowed", (int)allowed,
        "beside_best", merit.value,
        "low", merit.low,
        "high", merit.high,
        "curve", merits,
        "held", merit.value >= 1 - TL_CONFIRM_TOLERANCE && pick <= allowed);
    // clang-format on
}

static json_t *run_case(const tl_sizing_run *run, GError **error)
{
    g_autoptr(tl_curve) predicted = tl_curve_new(&run->goal);
    g_autoptr(tl_curve) found = tl_curve_new(&run->goal);
    g_autoptr(tl_rig) real = tl_rig_new(run->definition, run->measured, run->jobs, error);
    /* The pick is made as a user's would be. */
    json_object_del(run->definition, "repeats");
    g_autoptr(tl_rig) simulated =
        real != NULL ? tl_rig_new(run->definition, false, run->jobs, error) : NULL;
    if (simulated == NULL || !tl_rig_explore(simulated, predicted, 1, TL_MAX_THREADS, error)) {
        return NULL;
    }
    unsigned pick = tl_curve_choose(predicted).pick->threads;
    return try_every_size(real, found, run->most_threads, pick, error) ? judge_pick(found, pick)
                                                                       : NULL;
}

static void add_row(tl_table *table, const json_t *row)
{
    tl_table_cell(table, "%s", tl_sizing_verdict(row));
    tl_table_cell(table, "%d", (int)tl_json_integer(row, "pick"));
    tl_table_cell(table, "%d", (int)tl_json_integer(row, "smallest"));
    tl_sizing_add_share(table, row, "beside_best");
    tl_table_cell(table, "%s", tl_json_text(row, "workload"));
}

static void append_rows(GString *text, const json_t *rows)
{
    g_autoptr(tl_table) table = tl_table_new("");
    tl_table_column(table, "", TL_ALIGN_LEFT);
    tl_table_column(table, "pick", TL_ALIGN_RIGHT);
    tl_table_column(table, "smallest", TL_ALIGN_RIGHT);
    tl_table_column(table, "beside the best", TL_ALIGN_RIGHT);
    tl_table_column(table, "workload", TL_ALIGN_LEFT);
    size_t held = 0;
    for (size_t index = 0; index < json_array_size(rows); index++) {
        add_row(table, json_array_get(rows, index));
        held += json_is_true(json_object_get(json_array_get(rows, index), "held"));
    }
    tl_table_note(
        table,
        "%zu of %zu held: the pick's throughput is within %g%% of the best size's, and it "
        "is at most a quarter larger, rounded up, than the smallest size of which that is "
        "true.",
        held, json_array_size(rows), 100 * TL_CONFIRM_TOLERANCE);
    tl_table_append_text(table, text);
}

const tl_sizing_check tl_picks_check = {
    .name = "tuning",
    .title = "The size that tune picks from the simulator, against every size",
    .cases = cases,
    .usual_repeats = 5,
    .predicts = true,
    .judge = run_case,
    .append_rows = append_rows,
};
