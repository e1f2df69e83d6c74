/* What --native measures, and its verdict. */
#include "bench/tune/confirm.h"

#include <math.h>

const char *const tl_confirmation_names[] = {"confirmed", "inconclusive", "refuted"};

bool tl_confirm_measure(tl_rig *real, const tl_curve *simulated, tl_curve *measured, GError **error)
{
    static const double factors[] = {0.5, 0.75, 1, 1.25, 1.5, 2};
    tl_choice choice = tl_curve_choose(simulated);
    unsigned centre = tl_choice_pick_or_best(&choice)->threads;
    const tl_size *smallest = tl_curve_smallest(simulated);
    const tl_size *largest = tl_curve_largest(simulated);
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (size_t index = 0; index < G_N_ELEMENTS(factors); index++) {
        unsigned threads = (unsigned)ceil(centre * factors[index]);
        tl_sizes_add(sizes, CLAMP(threads, smallest->threads, largest->threads));
    }
    return tl_rig_run(real, measured, sizes, tl_rig_scene(real)->repeats, error);
}

static tl_confirmation judge_bound(const tl_size *size, const tl_goal *goal)
{
    unsigned meeting = tl_size_runs_meeting(size, goal);
    if (meeting == json_array_size(size->runs)) {
        return TL_CONFIRMED;
    }
    return meeting == 0 ? TL_REFUTED : TL_INCONCLUSIVE;
}

static tl_confirmation judge_merit(tl_estimate merit, double tolerance)
{
    if (merit.high < 1 - tolerance) {
        return TL_REFUTED;
    }
    bool is_sure = merit.value >= 1 - tolerance && merit.low >= 1 - tolerance - TL_NOISE_LIMIT;
    return is_sure ? TL_CONFIRMED : TL_INCONCLUSIVE;
}

tl_confirmation tl_confirm_judge(const tl_curve *simulated, const tl_curve *measured)
{
    const tl_goal *goal = &measured->goal;
    tl_choice predicted = tl_curve_choose(simulated);
    tl_choice found = tl_curve_choose(measured);
    if (predicted.pick == NULL) {
        return found.pick == NULL ? TL_CONFIRMED : TL_REFUTED;
    }
    const tl_size *size = tl_curve_find(measured, predicted.pick->threads);
    if (tl_size_falls_behind(size, &found)) {
        return TL_REFUTED;
    }
    return tl_goal_has_bound(goal) ? judge_bound(size, goal)
                                   : judge_merit(tl_size_merit(size, found.best, goal->measure),
                                                 fmax(goal->tolerance, TL_CONFIRM_TOLERANCE));
}
