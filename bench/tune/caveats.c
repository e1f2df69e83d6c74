/* How far the advice can be trusted. */
#include "bench/tune/advice.h"

#include <math.h>

#include "bench/report/names.h"

/* The factor by which the pick's tail must exceed another size's to be worth a warning. */
#define LONG_TAIL 1.5
/* A pool starts empty, and its queue takes at least this many response times to settle. */
#define SETTLING_RESPONSES 20

bool tl_scene_is_beyond_calibration(const tl_scene *scene)
{
    return scene->calibrated_cores > 0 && scene->cores > scene->calibrated_cores;
}

char *tl_advice_origin(const tl_advice *advice)
{
    const tl_scene *scene = advice->scene;
    if (scene == NULL) {
        return g_strdup("Measured on this machine");
    }
    g_autofree char *text = g_strdup_printf(
        "Simulated on %s, %u core%s%s, queue %s", scene->machine, scene->cores,
        scene->cores == 1 ? "" : "s",
        tl_scene_is_beyond_calibration(scene) ? " (beyond the calibrated cores)" : "",
        scene->queue);
    return tl_name_printable(text);
}

#define BATCH_ONLY "The pick suits a batch that ends, and cannot serve this rate for long."

#define ADD(caveats, ...) g_ptr_array_add(caveats, g_strdup_printf(__VA_ARGS__))

static void add_machine_caveat(const tl_scene *scene, GPtrArray *caveats)
{
    if (tl_scene_is_beyond_calibration(scene)) {
        ADD(caveats,
            "The machine was calibrated on %u core%s, so a prediction for %u is an extrapolation.",
            scene->calibrated_cores, scene->calibrated_cores == 1 ? "" : "s", scene->cores);
    } else if (scene->calibrated_cores == 0) {
        ADD(caveats, "The machine's costs are assumed. tasklab calibrate measures a real one's.");
    }
}

static void add_overload_caveat(const tl_advice *advice, const tl_choice *choice,
                                GPtrArray *caveats)
{
    const tl_scene *scene = advice->scene;
    GString *words = g_string_new("No size keeps up with the arrivals, so latencies grow with the "
                                  "length of the run. ");
    if (scene->offered_cores > scene->cores) {
        g_string_append_printf(words, "Their work needs %s cores, and the machine has %u. ",
                               tl_quantity_of(scene->offered_cores, TL_UNIT_PLAIN).text,
                               scene->cores);
    } else if (scene->offered_threads >= tl_curve_largest(advice->curve)->threads) {
        g_string_append_printf(words, "They need over %.0f threads. ",
                               floor(scene->offered_threads));
    }
    g_string_append(words, choice->pick != NULL ? BATCH_ONLY
                                                : "For a batch that ends, use --goal makespan.");
    g_ptr_array_add(caveats, g_string_free(words, FALSE));
}

static void add_brevity_caveat(const tl_scene *scene, const tl_size *pick, GPtrArray *caveats)
{
    const tl_measure *mean = tl_measure_find(tl_workload_measures, "mean");
    double response_ns = tl_size_estimate(pick, mean).value;
    if ((double)scene->arrivals_ns < SETTLING_RESPONSES * response_ns) {
        ADD(caveats,
            "The arrivals last only %s, and a response takes %s, so queues have no time to build. "
            "The pick has the threads for this rate, but a longer run may show longer latencies.",
            tl_quantity_of((double)scene->arrivals_ns, mean->unit).text,
            tl_quantity_of(response_ns, mean->unit).text);
    }
}

static void add_arrival_caveats(const tl_advice *advice, const tl_choice *choice,
                                GPtrArray *caveats)
{
    if (!choice->can_keep_up) {
        add_overload_caveat(advice, choice, caveats);
        return;
    }
    if (choice->pick == NULL) {
        return;
    }
    const tl_measure *tail = tl_measure_find(tl_workload_measures, "p99");
    if (tl_goal_is_latency(&advice->curve->goal)) {
        add_brevity_caveat(advice->scene, choice->pick, caveats);
    } else if (tl_size_is_saturated(choice->pick)) {
        ADD(caveats, BATCH_ONLY);
    } else if (tl_size_merit(choice->last, choice->pick, tail).value > LONG_TAIL) {
        ADD(caveats,
            "Every pool that keeps up has the same throughput, but not the same latency: p99 is %s "
            "at a size of %u, and %s at %u. --goal p99 chooses for that.",
            tl_quantity_of(tl_size_estimate(choice->pick, tail).value, tail->unit).text,
            choice->pick->threads,
            tl_quantity_of(tl_size_estimate(choice->last, tail).value, tail->unit).text,
            choice->last->threads);
    }
}

static void add_noise_caveat(const tl_curve *curve, const tl_choice *choice, GPtrArray *caveats)
{
    if (choice->pick == NULL) {
        return;
    }
    tl_estimate estimate = tl_size_estimate(choice->pick, curve->goal.measure);
    double width = (estimate.high - estimate.low) / estimate.value;
    if (!tl_estimate_has_interval(estimate)) {
        ADD(caveats, "One run of each size says nothing about noise; --repeats makes more.");
    } else if (width > 2 * TL_NOISE_LIMIT) {
        ADD(caveats,
            "The runs are noisy: the interval at this size is %.0f%% wide. Longer runs or "
            "more --repeats would narrow it.",
            100 * width);
    }
}

GPtrArray *tl_advice_caveats(const tl_advice *advice)
{
    const tl_curve *curve = advice->curve;
    tl_choice choice = tl_curve_choose(curve);
    const tl_size *largest = tl_curve_largest(curve);
    GPtrArray *caveats = g_ptr_array_new_with_free_func(g_free);
    bool could_gain =
        choice.pick == NULL || (choice.pick == largest && !tl_goal_has_bound(&curve->goal));
    if (could_gain && choice.best == largest && tl_curve_still_rises(curve)) {
        ADD(caveats, "The curve still improves at %u threads, the most that were tried.",
            largest->threads);
    }
    add_noise_caveat(curve, &choice, caveats);
    if (advice->scene != NULL) {
        if (advice->scene->has_arrivals) {
            add_arrival_caveats(advice, &choice, caveats);
        }
        add_machine_caveat(advice->scene, caveats);
    }
    return caveats;
}
