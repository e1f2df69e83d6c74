/* The advice as one object. docs/tune.md lists its keys.
 *
 * json_real() gives NULL for what is not finite, and "o?" packs that as null.
 */
#include "bench/tune/advice.h"

#include "bench/tune/confirm.h"
#include "bench/tune/scalability.h"
#include "bench/tune/spending.h"

#define ADVICE_VERSION 1

static json_t *spending_json(const tl_scene *scene, const tl_size *size)
{
    double shares[TL_EXPENSE_COUNT];
    tl_spending_shares(scene, size, shares);
    json_t *object = json_object();
    for (tl_expense expense = 0; expense < TL_EXPENSE_COUNT; expense++) {
        json_object_set_new(object, tl_expenses[expense].key, json_real(shares[expense]));
    }
    return object;
}

static json_t *size_json(const tl_curve *curve, const tl_choice *choice, const tl_size *size)
{
    const tl_measure *measure = curve->goal.measure;
    tl_estimate estimate = tl_size_estimate(size, measure);
    // clang-format off
    return json_pack("{s:i, s:i, s:o?, s:o?, s:o?, s:o?, s:o?, s:b, s:b}",
        "threads", (int)size->threads,
        "runs", (int)json_array_size(size->runs),
        "value", json_real(estimate.value),
        "low", json_real(estimate.low),
        "high", json_real(estimate.high),
        "beside_best", json_real(tl_size_merit(size, choice->best, measure).value),
        "cpu_ns", json_real(tl_size_estimate(size, &tl_cpu_measure).value),
        "saturated", tl_size_is_saturated(size),
        "does_well", tl_curve_does_well(curve, choice, size));
    // clang-format on
}

/* `scene` is NULL for a measured curve. */
static json_t *curve_json(const tl_curve *curve, const tl_scene *scene)
{
    tl_choice choice = tl_curve_choose(curve);
    json_t *sizes = json_array();
    for (unsigned index = 0; index < curve->sizes->len; index++) {
        const tl_size *size = curve->sizes->pdata[index];
        json_t *object = size_json(curve, &choice, size);
        if (scene != NULL) {
            json_object_set_new(object, "time_shares", spending_json(scene, size));
        }
        json_array_append_new(sizes, object);
    }
    // clang-format off
    return json_pack("{s:s, s:o?, s:o?, s:i, s:o}",
        "mode", scene != NULL ? "simulated" : "measured",
        "threads", choice.pick != NULL ? json_integer(choice.pick->threads) : NULL,
        "range", choice.pick != NULL
            ? json_pack("[i,i]", (int)choice.pick->threads, (int)choice.last->threads) : NULL,
        "best_threads", (int)choice.best->threads,
        "curve", sizes);
    // clang-format on
}

static json_t *law_json(const tl_curve *curve)
{
    tl_scalability law;
    if (!tl_scalability_fit(curve, &law)) {
        return json_null();
    }
    // clang-format off
    return json_pack("{s:o?, s:o?, s:o?, s:o?}",
        "contention", json_real(law.contention),
        "coherence", json_real(law.coherence),
        "peak_threads", json_real(tl_scalability_peak(&law)),
        "error", json_real(law.error));
    // clang-format on
}

static json_t *caveats_json(const tl_advice *advice)
{
    g_autoptr(GPtrArray) caveats = tl_advice_caveats(advice);
    json_t *array = json_array();
    for (unsigned index = 0; index < caveats->len; index++) {
        json_array_append_new(array, json_string(caveats->pdata[index]));
    }
    return array;
}

json_t *tl_advice_json(const tl_advice *advice)
{
    const tl_goal *goal = &advice->curve->goal;
    const tl_scene *scene = advice->scene;
    // clang-format off
    json_t *object = json_pack("{s:i, s:s, s:{s:s, s:o?, s:b, s:f}, s:o}",
        "version", ADVICE_VERSION,
        scene != NULL ? "workload" : "command", advice->subject,
        "goal",
            "measure", goal->measure->name,
            "bound", json_real(goal->bound),
            "least_cpu", goal->wants_least_cpu,
            "tolerance", goal->tolerance,
        "caveats", caveats_json(advice));
    // clang-format on
    json_object_update_new(object, curve_json(advice->curve, scene));
    if (scene != NULL) {
        json_object_update_new(object, json_pack("{s:s, s:i, s:b}", "machine", scene->machine,
                                                 "cores", (int)scene->cores, "beyond_calibration",
                                                 tl_scene_is_beyond_calibration(scene)));
    } else {
        json_object_set_new(object, "scalability", law_json(advice->curve));
    }
    if (advice->measured != NULL) {
        json_t *native = curve_json(advice->measured, NULL);
        tl_confirmation verdict = tl_confirm_judge(advice->curve, advice->measured);
        json_object_set_new(native, "verdict", json_string(tl_confirmation_names[verdict]));
        json_object_set_new(object, "native", native);
    }
    return object;
}
