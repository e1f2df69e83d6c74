/* Hill climbing: takes a step from the present size, keeps going while that pays, and otherwise
 * goes back and rests. A step up must gain throughput, and a step down must lose none. Each rest is
 * twice as long as the last, until the throughput changes by itself.
 *
 * Wins when the best size drifts, since it never strays far from a good one.
 * Loses when the best size is far away or jumps, and when noise hides the slope.
 */
#include "containers/gauge.h"

enum {
    INTERVAL_NS,
    TASKS,
    MARGIN_PERCENT,
    STEP_PERCENT
};

/* In readings. */
enum {
    SHORTEST_REST = 2,
    LONGEST_REST = 256,
};

enum {
    STEEP_PERCENT = 15, /* By which a gain may fall short of the pool's growth. */
    LONG_STRIDES = 3,
};

const tl_strategy tl_tuner_strategy = {
    .name = "climb",
    .summary = "Hill climbing on throughput",
    .properties = TL_RESIZES,
    .parameters =
        {
            [INTERVAL_NS] = {"interval_ns", "Between samples", 10 * TL_MILLISECOND, TL_MICROSECOND,
                             3600 * TL_SECOND},
            [TASKS] = {"tasks", "The fewest tasks in one reading", 200, 1, 1000000000},
            [MARGIN_PERCENT] = {"margin_percent", "The least change that counts", 6, 0, 1000},
            [STEP_PERCENT] = {"step_percent", "The size of a step", 35, 1, 1000},
        },
};

struct tl_tuner {
    const tl_setup *setup;
    tl_gauge gauge;
    bool is_probing;
    bool goes_down;
    unsigned base_size; /* Where the probe came from. */
    double base_rate;
    unsigned rest;
    unsigned rest_left;
};

int tl_tuner_create(tl_tuner **tuner, const tl_setup *setup)
{
    *tuner = tl_host_alloc_lines(sizeof **tuner);
    if (*tuner == NULL) {
        return TL_ENOMEM;
    }
    (*tuner)->setup = setup;
    (*tuner)->rest = SHORTEST_REST;
    return 0;
}

void tl_tuner_destroy(tl_tuner *tuner)
{
    tl_host_free(tuner);
}

int64_t tl_tuner_interval_ns(const tl_tuner *tuner)
{
    return tuner->setup->parameters[INTERVAL_NS];
}

static unsigned turn_and_rest(tl_tuner *tuner)
{
    tuner->is_probing = false;
    tuner->goes_down = !tuner->goes_down;
    tuner->rest_left = tuner->rest;
    tuner->rest = tuner->rest < LONGEST_REST ? 2 * tuner->rest : LONGEST_REST;
    return tuner->base_size;
}

static unsigned step_from(tl_tuner *tuner, unsigned size, unsigned strides)
{
    const tl_setup *setup = tuner->setup;
    unsigned ratio_percent = 100 + strides * (unsigned)setup->parameters[STEP_PERCENT];
    tuner->base_size = size;
    if (size == (tuner->goes_down ? setup->min_workers : setup->max_workers)) {
        return turn_and_rest(tuner);
    }
    tuner->is_probing = true;
    return tuner->goes_down ? size * 100 / ratio_percent : (size * ratio_percent + 99) / 100;
}

static unsigned judge_probe(tl_tuner *tuner, unsigned threads, double rate)
{
    int64_t margin_percent = tuner->setup->parameters[MARGIN_PERCENT];
    /* Down must meet a stricter bar than up, or the same two sizes could each win in turn. */
    bool has_paid = tuner->goes_down ? !tl_rate_exceeds(tuner->base_rate, rate, margin_percent / 2)
                                     : tl_rate_exceeds(rate, tuner->base_rate, margin_percent);
    if (!has_paid) {
        return turn_and_rest(tuner);
    }
    /* If throughput grew almost as the pool did, the top is still far off. */
    bool is_steep = !tuner->goes_down && !tl_rate_exceeds(tuner->base_rate * threads,
                                                          rate * tuner->base_size, STEEP_PERCENT);
    /* The bar does not sink, so that many small losses cannot add up. */
    tuner->base_rate = rate > tuner->base_rate ? rate : tuner->base_rate;
    tuner->rest = SHORTEST_REST;
    return step_from(tuner, threads, is_steep ? LONG_STRIDES : 1);
}

unsigned tl_tuner_decide(tl_tuner *tuner, const tl_sample *sample)
{
    double rate = 0;
    if (!tl_gauge_read(&tuner->gauge, sample, tuner->setup->parameters[TASKS], &rate)) {
        return sample->threads;
    }
    if (tuner->is_probing) {
        return judge_probe(tuner, sample->threads, rate);
    }
    if (tl_rate_has_shifted(rate, tuner->base_rate)) {
        tuner->goes_down = tuner->base_rate > 0 && rate > tuner->base_rate;
        tuner->rest = SHORTEST_REST;
    } else if (tuner->rest_left > 0) {
        tuner->rest_left--;
        return sample->threads;
    }
    tuner->base_rate = rate;
    return step_from(tuner, sample->threads, 1);
}
