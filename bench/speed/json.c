/* The results of tasklab bench, as JSON. */
#include "bench/experiment/here.h"
#include "bench/micro/bounds.h"
#include "bench/speed/speed.h"

#define JSON_VERSION 1

static const char *const score_names[] = {
    [TL_SCORE_TIME] = "ns_per_task",   [TL_SCORE_GRAIN] = "smallest_efficient_task_ns",
    [TL_SCORE_LATENCY] = "wake_ns",    [TL_SCORE_MEMORY] = "bytes_per_node",
    [TL_SCORE_COMMAND] = "command_ns",
};

/* json_real gives NULL for what is not finite: "o?" packs that as null, and "o*" leaves it out. */
static json_t *estimate_json(tl_estimate estimate)
{
    return json_pack("{s:o?, s:o?, s:o?}", "median", json_real(estimate.value), "low",
                     json_real(estimate.low), "high", json_real(estimate.high));
}

static json_t *curve_json(const tl_contender *contender)
{
    json_t *curve = json_array();
    for (size_t place = 0; place < tl_contender_sizes(contender); place++) {
        double task_ns = tl_contender_counter(contender, place, "body_ns").value;
        tl_estimate efficiency = tl_contender_counter(contender, place, "efficiency");
        json_array_append_new(curve, json_pack("{s:o?, s:o}", "task_ns", json_real(task_ns),
                                               "efficiency", estimate_json(efficiency)));
    }
    return curve;
}

static json_t *contender_json(const tl_bench_shape *shape, const tl_contender *contender)
{
    json_t *object = estimate_json(tl_contender_score(contender));
    json_t *samples = json_array();
    json_t *shares = json_array();
    for (unsigned round = 0; round < contender->scores->len; round++) {
        json_array_append_new(
            samples, json_pack("o?", json_real(g_array_index(contender->scores, double, round))));
    }
    for (unsigned place = 1; place <= BENCH_SHARES; place++) {
        json_array_append_new(shares, json_real(tl_contender_share(contender, place)));
    }
    // clang-format off
    json_object_update_new(object, json_pack("{s:s, s:s*, s:s, s:s*, s:o, s:o*, s:o, s:o*, s:o*, s:o*, s:o*}",
        "library", contender->library,
        "version", tl_peer_version(contender->library),
        "variant", contender->variant,
        "no_result", contender->objection,
        "samples", samples,
        "caller_share", json_real(tl_contender_figure(contender, "share_caller")),
        "worker_shares", shares,
        "cpus_used", json_real(tl_contender_cpus(contender)),
        "rank_error", json_real(tl_contender_figure(contender, "rank_error")),
        "idle_cpu", json_real(tl_contender_figure(contender, "idle_cpu")),
        "curve", shape->score == TL_SCORE_GRAIN ? curve_json(contender) : NULL));
    // clang-format on
    return object;
}

static json_t *if_positive(double value)
{
    return value > 0 ? json_real(value) : NULL;
}

static json_t *target_json(const tl_race *race)
{
    const tl_bench_goal *goal = race->shape->goal;
    // clang-format off
    return json_pack("{s:o*, s:o*, s:o*, s:o*, s:s, s:b}",
        "speedup", if_positive(goal->speedup),
        "limit", if_positive(goal->limit),
        "aim", if_positive(goal->aim),
        "idle_cpu", if_positive(goal->idle_cpu),
        "verdict", tl_attainment_name(race->verdict.attainment),
        "within_noise", race->verdict.is_within_noise);
    // clang-format on
}

static json_t *race_json(const tl_race *race)
{
    json_t *libraries = json_array();
    for (unsigned index = 0; index < race->leaders->len; index++) {
        json_array_append_new(libraries, contender_json(race->shape, race->leaders->pdata[index]));
    }
    const tl_bench_shape *shape = race->shape;
    // clang-format off
    return json_pack("{s:s, s:s, s:s, s:s?, s:o?, s:o?, s:o?, s:o*, s:o}",
        "shape", shape->name,
        "group", shape->group,
        "measure", score_names[shape->score],
        shape->has_no_peers ? "baseline" : "best_peer", race->rival != NULL ? race->rival->library : NULL,
        "speedup", json_real(race->speedup.value),
        "speedup_low", json_real(race->speedup.low),
        "speedup_high", json_real(race->speedup.high),
        "target", shape->goal != NULL ? target_json(race) : NULL,
        "libraries", libraries);
    // clang-format on
}

json_t *tl_bench_json(const tl_bench *bench, const GPtrArray *races)
{
    json_t *with_peers = json_array();
    json_t *without_peers = json_array();
    for (unsigned index = 0; index < races->len; index++) {
        const tl_race *race = races->pdata[index];
        json_array_append_new(race->shape->has_no_peers ? without_peers : with_peers,
                              race_json(race));
    }
    // clang-format off
    return json_pack("{s:i, s:s, s:o*, s:i, s:i, s:f, s:o, s:o, s:o, s:o}",
        "version", JSON_VERSION,
        "mode", "measured",
        "command", json_string(bench->command_line),
        "cores", (int)bench->cpus,
        "repeats", (int)bench->repeats,
        "scale", bench->scale,
        "host", tl_host_json(),
        "build", tl_build_json(),
        "benchmarks", with_peers,
        "own_benchmarks", without_peers);
    // clang-format on
}
