/* Tries sizes from the maximum down, halving until one clearly loses, and keeps the smallest that
 * did about as well as the best. It tries again when the throughput there has changed for good.
 * Downwards, because too many threads cost little, while too few let a backlog build up.
 *
 * Wins on long, steady loads, whatever makes one size better than another.
 * Loses on short or shifting ones, which it spends at sizes that it then rejects. A pool so large
 * that the backlog vanishes can no longer be judged, and stays large.
 */
#include "containers/gauge.h"

enum {
    INTERVAL_NS,
    TASKS,
    MARGIN_PERCENT
};

enum {
    SHIFTED_READINGS = 3, /* In a row, before it believes that the load has changed. */
};

const tl_strategy tl_tuner_strategy = {
    .name = "trial",
    .summary = "Halve from the most, keep the best, try again when the load changes",
    .properties = TL_RESIZES,
    .parameters =
        {
            [INTERVAL_NS] = {"interval_ns", "Between samples", 10 * TL_MILLISECOND, TL_MICROSECOND,
                             3600 * TL_SECOND},
            [TASKS] = {"tasks", "The fewest tasks in one reading", 200, 1, 1000000000},
            [MARGIN_PERCENT] = {"margin_percent", "What a larger pool must gain", 10, 0, 1000},
        },
};

struct tl_tuner {
    const tl_setup *setup;
    tl_gauge gauge;
    unsigned on_trial;  /* 0 between trials. */
    unsigned best_size; /* 0 before the first. */
    double best_rate;
    unsigned shifted;
};

int tl_tuner_create(tl_tuner **tuner, const tl_setup *setup)
{
    *tuner = tl_host_alloc_lines(sizeof **tuner);
    if (*tuner == NULL) {
        return TL_ENOMEM;
    }
    (*tuner)->setup = setup;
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

static unsigned watch_for_change(tl_tuner *tuner, unsigned threads, double rate)
{
    tuner->shifted = tl_rate_has_shifted(rate, tuner->best_rate) ? tuner->shifted + 1 : 0;
    if (tuner->best_size != 0 && tuner->shifted < SHIFTED_READINGS) {
        return threads;
    }
    tuner->shifted = 0;
    tuner->best_rate = 0;
    tuner->on_trial = tuner->setup->max_workers;
    return tuner->on_trial;
}

static unsigned judge_trial(tl_tuner *tuner, unsigned threads, double rate)
{
    const tl_setup *setup = tuner->setup;
    if (!tl_rate_exceeds(tuner->best_rate, rate, setup->parameters[MARGIN_PERCENT])) {
        /* The bar does not sink, so that many small losses cannot add up. */
        tuner->best_rate = rate > tuner->best_rate ? rate : tuner->best_rate;
        tuner->best_size = threads;
    }
    if (tuner->on_trial == setup->min_workers || tl_rate_has_shifted(rate, tuner->best_rate)) {
        tuner->on_trial = 0;
        return tuner->best_size;
    }
    tuner->on_trial =
        tuner->on_trial / 2 > setup->min_workers ? tuner->on_trial / 2 : setup->min_workers;
    return tuner->on_trial;
}

unsigned tl_tuner_decide(tl_tuner *tuner, const tl_sample *sample)
{
    double rate = 0;
    if (!tl_gauge_read(&tuner->gauge, sample, tuner->setup->parameters[TASKS], &rate)) {
        return sample->threads;
    }
    return tuner->on_trial != 0 ? judge_trial(tuner, sample->threads, rate)
                                : watch_for_change(tuner, sample->threads, rate);
}
