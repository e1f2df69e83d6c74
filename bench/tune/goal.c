/* Reads --goal, and lists what it can name. */
#include "bench/tune/goal.h"

#include <math.h>
#include <string.h>

#include "bench/experiment/failure.h"
#include "sim/input/quantity.h"

const tl_measure tl_workload_measures[] = {
    {"throughput", "throughput", "throughput_per_s", NULL, TL_UNIT_PER_SECOND, true, 0},
    {"makespan", "makespan", "makespan_ns", NULL, TL_UNIT_NANOSECONDS, false, 0},
    {"mean", "mean response", "response_ns", "mean", TL_UNIT_NANOSECONDS, false, 0},
    {"p50", "p50 response", "response_ns", "p50", TL_UNIT_NANOSECONDS, false, 0},
    {"p90", "p90 response", "percentiles", "response_ns", TL_UNIT_NANOSECONDS, false, 90},
    {"p95", "p95 response", "percentiles", "response_ns", TL_UNIT_NANOSECONDS, false, 95},
    {"p99", "p99 response", "response_ns", "p99", TL_UNIT_NANOSECONDS, false, 0},
    {"p999", "p99.9 response", "response_ns", "p999", TL_UNIT_NANOSECONDS, false, 0},
    {"max", "longest response", "response_ns", "max", TL_UNIT_NANOSECONDS, false, 0},
    {"wait.mean", "mean wait", "wait_ns", "mean", TL_UNIT_NANOSECONDS, false, 0},
    {"wait.p50", "p50 wait", "wait_ns", "p50", TL_UNIT_NANOSECONDS, false, 0},
    {"wait.p90", "p90 wait", "percentiles", "wait_ns", TL_UNIT_NANOSECONDS, false, 90},
    {"wait.p95", "p95 wait", "percentiles", "wait_ns", TL_UNIT_NANOSECONDS, false, 95},
    {"wait.p99", "p99 wait", "wait_ns", "p99", TL_UNIT_NANOSECONDS, false, 0},
    {"wait.p999", "p99.9 wait", "wait_ns", "p999", TL_UNIT_NANOSECONDS, false, 0},
    {"wait.max", "longest wait", "wait_ns", "max", TL_UNIT_NANOSECONDS, false, 0},
    {0},
};

const tl_measure tl_timed_measures[] = {
    {"time", "wall time", "time_ns", NULL, TL_UNIT_NANOSECONDS, false, 0},
    {0},
};

const tl_measure tl_maximised_measures[] = {
    {"score", "score", "score", NULL, TL_UNIT_PLAIN, true, 0},
    {0},
};

const tl_measure tl_minimised_measures[] = {
    {"score", "score", "score", NULL, TL_UNIT_PLAIN, false, 0},
    {0},
};

const tl_measure tl_cpu_measure = {"cpu", "CPU time", "cpu_ns", NULL, TL_UNIT_NANOSECONDS,
                                   false, 0};

const tl_measure *tl_measure_find(const tl_measure *measures, const char *name)
{
    for (const tl_measure *measure = measures; measure->name != NULL; measure++) {
        if (strcmp(measure->name, name) == 0) {
            return measure;
        }
    }
    return NULL;
}

static bool refuse_measure(const tl_measure *measures, const char *name, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const tl_measure *measure = measures; measure->name != NULL; measure++) {
        g_strv_builder_add(builder, measure->name);
    }
    g_auto(GStrv) names = g_strv_builder_end(builder);
    return tl_refuse_unknown(error, "goal", name, "goals", (const char *const *)names);
}

static bool parse_bound(const char *text, tl_goal *goal, GError **error)
{
    if (goal->measure->unit == TL_UNIT_NANOSECONDS) {
        int64_t bound_ns = 0;
        tl_parse_status status = tl_parse_time(tl_span_of(text), 0, &bound_ns);
        if (status != TL_PARSED) {
            return tl_refuse(error, "--goal: \"%.80s\" %s", text, tl_parse_problem(status));
        }
        goal->bound = (double)bound_ns;
    } else {
        char *rest = NULL;
        goal->bound = g_ascii_strtod(text, &rest);
        bool has_rate_unit = goal->measure->unit == TL_UNIT_PER_SECOND && strcmp(rest, "/s") == 0;
        if (rest == text || !isfinite(goal->bound) || (*rest != '\0' && !has_rate_unit)) {
            return tl_refuse(error, "--goal: \"%.80s\" is not a number", text);
        }
    }
    return goal->bound > 0 || tl_refuse(error, "--goal: the bound must be above zero");
}

bool tl_goal_parse(const char *text, const tl_measure *measures, tl_goal *goal, GError **error)
{
    *goal = (tl_goal){.measure = measures, .bound = NAN, .tolerance = TL_GOAL_TOLERANCE};
    if (text == NULL) {
        return true;
    }
    const char *sign = text + strcspn(text, "<>");
    g_autofree char *name = g_strstrip(g_strndup(text, (size_t)(sign - text)));
    goal->measure = tl_measure_find(measures, name);
    if (goal->measure == NULL) {
        return refuse_measure(measures, name, error);
    }
    if (*sign == '\0') {
        return true;
    }
    char wanted = goal->measure->higher_is_better ? '>' : '<';
    if (*sign != wanted) {
        return tl_refuse(error, "--goal: a bound on %s is written with %c", name, wanted);
    }
    goal->bound_is_included = sign[1] == '=';
    g_autofree char *bound = g_strstrip(g_strdup(sign + 1 + goal->bound_is_included));
    return parse_bound(bound, goal, error);
}

bool tl_goal_has_bound(const tl_goal *goal)
{
    return !isnan(goal->bound);
}

bool tl_goal_is_latency(const tl_goal *goal)
{
    return goal->measure->part != NULL;
}

bool tl_goal_is_makespan(const tl_goal *goal)
{
    return goal->measure == tl_measure_find(tl_workload_measures, "makespan");
}

bool tl_goal_is_met_by(const tl_goal *goal, double value)
{
    double margin = goal->measure->higher_is_better ? value - goal->bound : goal->bound - value;
    return goal->bound_is_included ? margin >= 0 : margin > 0;
}

char *tl_goal_describe(const tl_goal *goal)
{
    static const char *const relations[2][2] = {{"under", "of at most"}, {"over", "of at least"}};
    const tl_measure *measure = goal->measure;
    if (!tl_goal_has_bound(goal)) {
        return g_strdup_printf("the %s %s", measure->higher_is_better ? "highest" : "lowest",
                               measure->noun);
    }
    return g_strdup_printf("%s %s %s", measure->noun,
                           relations[measure->higher_is_better][goal->bound_is_included],
                           tl_quantity_brief(goal->bound, measure->unit).text);
}
