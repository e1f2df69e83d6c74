/* Whether a figure reaches its target. */
#include <math.h>

#include "bench/speed/speed.h"

static bool reaches(const tl_bench_goal *goal, double figure, double target)
{
    return goal->speedup > 0 ? figure >= target : figure <= target;
}

tl_bench_goal_verdict tl_bench_goal_judge(const tl_bench_goal *goal, tl_estimate figure,
                                          double idle_cpu)
{
    if (isnan(figure.value)) {
        return (tl_bench_goal_verdict){.attainment = TL_GOAL_UNMEASURED};
    }
    if (goal->idle_cpu > 0 && !(idle_cpu < goal->idle_cpu)) {
        return (tl_bench_goal_verdict){.attainment = TL_GOAL_MISSED};
    }
    double target = goal->speedup > 0 ? goal->speedup : goal->limit;
    tl_bench_goal_verdict verdict = {
        .attainment = TL_GOAL_MISSED,
        .is_within_noise =
            tl_estimate_has_interval(figure) && !tl_estimate_excludes(figure, target),
    };
    if (goal->aim > 0 && reaches(goal, figure.value, goal->aim)) {
        verdict.attainment = TL_GOAL_AIM_REACHED;
    } else if (reaches(goal, figure.value, target)) {
        verdict.attainment = TL_GOAL_REACHED;
    }
    return verdict;
}

const char *tl_attainment_name(tl_attainment attainment)
{
    static const char *const names[] = {
        [TL_GOAL_UNMEASURED] = "not measured",
        [TL_GOAL_MISSED] = "missed",
        [TL_GOAL_REACHED] = "reached",
        [TL_GOAL_AIM_REACHED] = "aim reached",
    };
    return names[attainment];
}
