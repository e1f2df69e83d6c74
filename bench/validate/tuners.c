/* Holds each tuner that resizes the pool against the best fixed size, known in hindsight. */
#include "bench/validate/sizing.h"

#include "bench/experiment/json.h"

/* How far the best tuner may trail the best fixed size. */
#define TUNER_TOLERANCE 0.10

enum {
    FIXED,
    CONTENDERS = 4,
};

static const char *const tuner_names[CONTENDERS] = {"fixed", "trial", "climb", "demand"};

static const tl_measure pool_measure = {
    .key = "pool", .part = "mean_threads", .unit = TL_UNIT_PLAIN};

/* Each takes about half a second. Where the pool can keep up, throughput says nothing. */
static const tl_sizing_case cases[] = {
    {"requests:arrivals=at-once,mean=100us,tasks=", 5000, "", "throughput", 16},
    {"requests:arrivals=at-once,mean=200us,block=800us,tasks=", 2500, "", "throughput", 16},
    {"blocking:load=0.5,tasks=", 1250, "", "mean", 16},
    {"phases:load=1.1,length=120ms,mean=", 100, "us", "throughput", 16},
    {"phases:load=0.5,length=120ms,mean=", 100, "us", "mean", 16},
    {0},
};

/* Returns 0 on an error. Its runs are not used again, since the best of many is partly lucky. */
static unsigned find_best_size(tl_rig *rig, const tl_goal *goal, unsigned most_threads,
                               GError **error)
{
    unsigned cores = tl_rig_scene(rig)->cores;
    g_autoptr(tl_curve) curve = tl_curve_new(goal);
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned threads = most_threads; threads >= cores; threads = threads * 2 / 3) {
        tl_sizes_add(sizes, threads);
    }
    tl_sizes_add(sizes, cores);
    return tl_rig_run(rig, curve, sizes, 1, error) ? tl_curve_choose(curve).best->threads : 0;
}

/* Fixed starts at its best size, and the others at one thread for each core. */
static bool race(const GPtrArray *rigs, const GPtrArray *curves, unsigned best_size, GError **error)
{
    const tl_scene *scene = tl_rig_scene(rigs->pdata[FIXED]);
    g_autoptr(GArray) size = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned round = 0; round < scene->repeats; round++) {
        for (unsigned turn = 0; turn < CONTENDERS; turn++) {
            unsigned contender = (round + turn) % CONTENDERS;
            tl_sizes_add(g_array_set_size(size, 0), contender == FIXED ? best_size : scene->cores);
            if (!tl_rig_run(rigs->pdata[contender], curves->pdata[contender], size, round + 1,
                            error)) {
                return false;
            }
        }
    }
    return true;
}

/* Each contender starts from one size alone. */
static const tl_size *runs_of(const GPtrArray *curves, unsigned contender)
{
    return tl_curve_smallest(curves->pdata[contender]);
}

static json_t *judge_race(const GPtrArray *curves, const tl_measure *measure)
{
    json_t *tuners = json_array();
    bool held = false;
    for (unsigned contender = 0; contender < CONTENDERS; contender++) {
        const tl_size *runs = runs_of(curves, contender);
        tl_estimate merit = tl_size_merit(runs, runs_of(curves, FIXED), measure);
        /* A time that is 10% longer has a merit of 1 / 1.1. */
        double least = measure->higher_is_better ? 1 - TUNER_TOLERANCE : 1 / (1 + TUNER_TOLERANCE);
        held = held || (contender != FIXED && merit.value >= least);
        // clang-format off
        json_array_append_new(tuners, json_pack("{s:s, s:f, s:f, s:f, s:f, s:f, s:f}",
            "tuner", tuner_names[contender],
            "value", tl_size_estimate(runs, measure).value,
            "beside_fixed", merit.value,
            "low", merit.low,
            "high", merit.high,
            "mean_threads", tl_size_estimate(runs, &pool_measure).value,
            "cpu_ns", tl_size_estimate(runs, &tl_cpu_measure).value));
        // clang-format on
    }
    return json_pack("{s:o, s:b}", "tuners", tuners, "held", held);
}

static json_t *run_case(const tl_sizing_run *run, GError **error)
{
    g_autoptr(GPtrArray) rigs = g_ptr_array_new_with_free_func((GDestroyNotify)tl_rig_free);
    g_autoptr(GPtrArray) curves = g_ptr_array_new_with_free_func((GDestroyNotify)tl_curve_free);
    json_object_set_new(run->definition, "max_threads", json_integer(run->most_threads));
    for (unsigned contender = 0; contender < CONTENDERS; contender++) {
        json_object_set_new(run->definition, "tuner", json_pack("[s]", tuner_names[contender]));
        tl_rig *rig = tl_rig_new(run->definition, run->measured, run->jobs, error);
        if (rig == NULL) {
            return NULL;
        }
        g_ptr_array_add(rigs, rig);
        g_ptr_array_add(curves, tl_curve_new(&run->goal));
    }
    unsigned best_size = find_best_size(rigs->pdata[FIXED], &run->goal, run->most_threads, error);
    return best_size > 0 && race(rigs, curves, best_size, error)
               ? judge_race(curves, run->goal.measure)
               : NULL;
}

static void append_case(GString *text, const json_t *row)
{
    const tl_measure *measure = tl_measure_find(tl_workload_measures, tl_json_text(row, "measure"));
    g_autofree char *caption =
        g_strdup_printf("\n%s: %s", tl_json_text(row, "workload"), tl_sizing_verdict(row));
    g_autoptr(tl_table) table = tl_table_new(caption);
    tl_table_column(table, "tuner", TL_ALIGN_LEFT);
    tl_table_column(table, measure->noun, TL_ALIGN_RIGHT);
    tl_table_column(table, "beside fixed", TL_ALIGN_RIGHT);
    tl_table_column(table, "mean pool", TL_ALIGN_RIGHT);
    tl_table_column(table, tl_cpu_measure.noun, TL_ALIGN_RIGHT);
    for (size_t contender = 0; contender < CONTENDERS; contender++) {
        const json_t *tuner = json_array_get(json_object_get(row, "tuners"), contender);
        tl_table_cell(table, "%s", tl_json_text(tuner, "tuner"));
        tl_table_cell(table, "%s",
                      tl_quantity_of(tl_json_number(tuner, "value"), measure->unit).text);
        tl_sizing_add_share(table, tuner, "beside_fixed");
        tl_table_cell(table, "%.1f", tl_json_number(tuner, "mean_threads"));
        tl_table_cell(table, "%s",
                      tl_quantity_of(tl_json_number(tuner, "cpu_ns"), tl_cpu_measure.unit).text);
    }
    tl_table_append_text(table, text);
}

static void append_rows(GString *text, const json_t *rows)
{
    for (size_t index = 0; index < json_array_size(rows); index++) {
        append_case(text, json_array_get(rows, index));
    }
    g_string_append_printf(text, "\nA load holds if the best tuner is within %g%% of fixed.\n",
                           100 * TUNER_TOLERANCE);
}

const tl_sizing_check tl_tuners_check = {
    .name = "tuners",
    .title = "The tuners, against the best fixed size",
    .cases = cases,
    .usual_repeats = 3,
    .judge = run_case,
    .append_rows = append_rows,
};
