/* Keeps the runs of each size, and chooses among the sizes. */
#include "bench/tune/curve.h"

#include <math.h>

#include "bench/experiment/json.h"

#define FULL_POOL_SHARE 0.98
/* Past this the cores are the limit, and more threads would not help. */
#define FULL_CORES_SHARE 0.95

static void free_size(void *argument)
{
    tl_size *size = argument;
    json_decref(size->runs);
    g_free(size);
}

tl_curve *tl_curve_new(const tl_goal *goal)
{
    tl_curve *curve = g_new(tl_curve, 1);
    *curve = (tl_curve){*goal, g_ptr_array_new_with_free_func(free_size)};
    return curve;
}

void tl_curve_free(tl_curve *curve)
{
    g_ptr_array_unref(curve->sizes);
    g_free(curve);
}

const tl_size *tl_curve_find(const tl_curve *curve, unsigned threads)
{
    for (unsigned index = 0; index < curve->sizes->len; index++) {
        const tl_size *size = curve->sizes->pdata[index];
        if (size->threads == threads) {
            return size;
        }
    }
    return NULL;
}

unsigned tl_curve_rounds(const tl_curve *curve, unsigned threads)
{
    const tl_size *size = tl_curve_find(curve, threads);
    return size != NULL ? (unsigned)json_array_size(size->runs) : 0;
}

const tl_size *tl_curve_smallest(const tl_curve *curve)
{
    return curve->sizes->pdata[0];
}

const tl_size *tl_curve_largest(const tl_curve *curve)
{
    return curve->sizes->pdata[curve->sizes->len - 1];
}

GArray *tl_curve_threads(const tl_curve *curve)
{
    GArray *threads = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned index = 0; index < curve->sizes->len; index++) {
        const tl_size *size = curve->sizes->pdata[index];
        g_array_append_val(threads, size->threads);
    }
    return threads;
}

static const tl_size *insert_size(tl_curve *curve, unsigned threads)
{
    unsigned place = 0;
    while (place < curve->sizes->len &&
           ((const tl_size *)curve->sizes->pdata[place])->threads < threads) {
        place++;
    }
    tl_size *size = g_new(tl_size, 1);
    *size = (tl_size){threads, json_array()};
    g_ptr_array_insert(curve->sizes, (int)place, size);
    return size;
}

void tl_curve_add(tl_curve *curve, unsigned threads, unsigned round, json_t *run)
{
    const tl_size *size = tl_curve_find(curve, threads);
    if (size == NULL) {
        size = insert_size(curve, threads);
    }
    while (json_array_size(size->runs) <= round) {
        json_array_append_new(size->runs, json_null());
    }
    json_array_set(size->runs, round, run);
}

static const json_t *point_at(const json_t *points, double percentile)
{
    for (size_t index = 0; index < json_array_size(points); index++) {
        const json_t *point = json_array_get(points, index);
        if (tl_json_number(point, "percentile") == percentile) {
            return point;
        }
    }
    return NULL;
}

static double value_of(const tl_size *size, size_t round, const tl_measure *measure)
{
    const json_t *run = json_array_get(size->runs, round);
    if (measure->part == NULL) {
        return tl_json_number(run, measure->key);
    }
    const json_t *member = json_object_get(run, measure->key);
    return tl_json_number(measure->percentile > 0 ? point_at(member, measure->percentile) : member,
                          measure->part);
}

tl_estimate tl_size_estimate(const tl_size *size, const tl_measure *measure)
{
    size_t rounds = json_array_size(size->runs);
    double *values = g_new(double, rounds);
    for (size_t round = 0; round < rounds; round++) {
        values[round] = value_of(size, round, measure);
    }
    tl_estimate median = tl_estimate_median(values, rounds);
    g_free(values);
    return median;
}

/* On an ideal machine a time can be nothing at all. */
static double divisible(double value)
{
    return value > 0 ? value : 1;
}

tl_estimate tl_size_merit(const tl_size *size, const tl_size *other, const tl_measure *measure)
{
    size_t rounds = MIN(json_array_size(size->runs), json_array_size(other->runs));
    double *ratios = g_new(double, rounds);
    for (size_t round = 0; round < rounds; round++) {
        double own = divisible(value_of(size, round, measure));
        double rival = divisible(value_of(other, round, measure));
        ratios[round] = measure->higher_is_better ? own / rival : rival / own;
    }
    tl_estimate median = tl_estimate_median(ratios, rounds);
    g_free(ratios);
    return median;
}

/* A pool that the arrivals fill exactly has no steady state either, but its backlog only wanders,
 * which one run cannot tell from bad luck. */
static bool lacks_threads(const json_t *run, double arrivals_ns)
{
    const json_t *time = json_object_get(run, "time_ns");
    double taken_ns = tl_json_number(time, "work") + tl_json_number(time, "blocked");
    return taken_ns > FULL_POOL_SHARE * tl_json_number(run, "threads") * arrivals_ns &&
           tl_json_number(run, "utilisation") < FULL_CORES_SHARE;
}

/* With a thread for every task there is no backlog, however few the cores. The compute phases'
 * time includes their waits for a core, so the CPU time that was used limits it. */
static bool lacks_cores(const json_t *run, double arrivals_ns)
{
    const json_t *time = json_object_get(run, "time_ns");
    double cpu_ns = tl_json_number(run, "cpu_ns");
    double requested_ns = tl_json_number(json_object_get(run, "work"), "requested_ns");
    double used_ns = fmax(cpu_ns - tl_json_number(time, "search"), fmin(requested_ns, cpu_ns));
    return fmin(tl_json_number(time, "work"), used_ns) > tl_json_number(run, "cores") * arrivals_ns;
}

/* A short run ends before a backlog shows, and its throughput is mostly its drain. But the time
 * that its tasks took, beside the time in which they came, says what a long one would need. Without
 * arrivals that time is NaN, and nothing is lacking. */
static bool is_saturated(const json_t *run)
{
    double arrivals_ns = 1e9 * tl_json_number(run, "tasks") / tl_json_number(run, "offered_per_s");
    return json_is_true(json_object_get(run, "saturated")) || lacks_threads(run, arrivals_ns) ||
           lacks_cores(run, arrivals_ns);
}

bool tl_size_is_saturated(const tl_size *size)
{
    size_t saturated = 0;
    for (size_t round = 0; round < json_array_size(size->runs); round++) {
        saturated += is_saturated(json_array_get(size->runs, round));
    }
    return 2 * saturated > json_array_size(size->runs);
}

unsigned tl_size_runs_meeting(const tl_size *size, const tl_goal *goal)
{
    unsigned meeting = 0;
    for (size_t round = 0; round < json_array_size(size->runs); round++) {
        meeting += tl_goal_is_met_by(goal, value_of(size, round, goal->measure));
    }
    return meeting;
}

static bool is_within_noise(const tl_size *size, const tl_size *leader, const tl_measure *measure,
                            double tolerance)
{
    tl_estimate merit = tl_size_merit(size, leader, measure);
    return merit.value >= 1 - tolerance || (merit.high >= 1 && merit.value >= 1 - TL_NOISE_LIMIT);
}

/* A pool that serves 98% of the arrivals looks good for a while, and then runs out of memory. */
bool tl_size_falls_behind(const tl_size *size, const tl_choice *choice)
{
    return choice->must_keep_up && tl_size_is_saturated(size);
}

static bool meets_goal(const tl_goal *goal, const tl_choice *choice, const tl_size *size)
{
    if (tl_size_falls_behind(size, choice)) {
        return false;
    }
    return tl_goal_has_bound(goal)
               ? tl_size_runs_meeting(size, goal) == json_array_size(size->runs)
               : is_within_noise(size, choice->best, goal->measure, goal->tolerance);
}

bool tl_curve_does_well(const tl_curve *curve, const tl_choice *choice, const tl_size *size)
{
    return meets_goal(&curve->goal, choice, size) &&
           (choice->cheapest == NULL ||
            is_within_noise(size, choice->cheapest, &tl_cpu_measure, curve->goal.tolerance));
}

const tl_size *tl_size_better_of(const tl_size *leader, const tl_size *size,
                                 const tl_measure *measure)
{
    return leader == NULL || tl_size_merit(size, leader, measure).value > 1 ? size : leader;
}

tl_choice tl_curve_choose(const tl_curve *curve)
{
    const tl_goal *goal = &curve->goal;
    const tl_size *const *sizes = (const tl_size *const *)curve->sizes->pdata;
    unsigned count = curve->sizes->len;
    tl_choice choice = {0};
    for (unsigned index = 0; index < count; index++) {
        choice.can_keep_up = choice.can_keep_up || !tl_size_is_saturated(sizes[index]);
    }
    /* An overloaded pool has a throughput, but no latency that a longer run would keep. A makespan
     * is of this run alone. */
    choice.must_keep_up =
        tl_goal_is_latency(goal) || (choice.can_keep_up && !tl_goal_is_makespan(goal));
    for (unsigned index = 0; index < count; index++) {
        if (!choice.can_keep_up || !tl_size_falls_behind(sizes[index], &choice)) {
            choice.best = tl_size_better_of(choice.best, sizes[index], goal->measure);
        }
    }
    g_assert(choice.best != NULL);
    for (unsigned index = 0; goal->wants_least_cpu && index < count; index++) {
        if (meets_goal(goal, &choice, sizes[index])) {
            choice.cheapest = tl_size_better_of(choice.cheapest, sizes[index], &tl_cpu_measure);
        }
    }
    for (unsigned index = 0; index < count; index++) {
        if (tl_curve_does_well(curve, &choice, sizes[index])) {
            choice.pick = choice.pick != NULL ? choice.pick : sizes[index];
            choice.last = sizes[index];
        } else if (choice.pick != NULL) {
            break;
        }
    }
    return choice;
}

const tl_size *tl_choice_pick_or_best(const tl_choice *choice)
{
    return choice->pick != NULL ? choice->pick : choice->best;
}
