/* Random draws, and the arrival times that are made of them. */
#include <math.h>

#include "sim/workload/stream.h"
#include "tests/support/loading.h"
#include "tests/workload/groups.h"

static void log_and_exp_agree_with_libm(void **state)
{
    (void)state;
    for (uint64_t key = 0; key < 20000; key++) {
        double uniform = tl_draw_uniform(key, 0);
        double scaled = ldexp(uniform, (int)(key % 200) - 100);
        assert_near(tl_portable_log(uniform), log(uniform), 1e-13);
        assert_near(tl_portable_log(scaled), log(scaled), 1e-13);
        assert_near(tl_portable_exp(1400 * uniform - 700), exp(1400 * uniform - 700), 2e-13);
    }
    assert_true(tl_portable_log(1) == 0 && tl_portable_exp(0) == 1);
}

static void distributions_have_their_means_and_tails(void **state)
{
    (void)state;
    const double share_above_twice_the_mean[] = {
        [TL_CONSTANT] = 0,
        [TL_EXPONENTIAL] = exp(-2),
        [TL_BIMODAL] = 0.1,
        [TL_LOGNORMAL] = erfc((log(2) + 0.5) / sqrt(2)) / 2,
        [TL_PARETO] = pow(1.1 / 2.1 / 2, 2.1),
        [TL_UNIFORM] = 0,
    };
    const int draws = 400000;
    for (tl_distribution kind = 0; tl_distribution_names[kind] != NULL; kind++) {
        double sum_ns = 0;
        double above = 0;
        for (int task = 0; task < draws; task++) {
            int64_t drawn_ns =
                tl_draw_ns(tl_hash(7, task), TL_DRAW_COMPUTE, &(tl_duration){MS, kind});
            sum_ns += (double)drawn_ns;
            above += drawn_ns > 2 * MS;
        }
        assert_near(sum_ns / draws, (double)MS, 0.01);
        assert_near(above / draws, share_above_twice_the_mean[kind], 0.025);
    }
}

/* Published results depend on these bits. If this fails on purpose, raise TL_MODEL_VERSION. */
static void draws_are_the_same_everywhere(void **state)
{
    (void)state;
    uint64_t hash = 0;
    for (tl_distribution kind = 0; tl_distribution_names[kind] != NULL; kind++) {
        for (uint64_t key = 0; key < 20000; key++) {
            hash = tl_hash(hash,
                           tl_draw_ns(key, TL_DRAW_BLOCK, &(tl_duration){INT64_C(1) << 50, kind}));
        }
    }
    assert_int_equal(hash, UINT64_C(0xfc0d56709ce98739));
}

static void arrivals_keep_their_rate_and_shape(void **state)
{
    (void)state;
    g_autoptr(tl_workload) even = load("requests:rate=3e9,arrivals=even,tasks=3001", NULL);
    assert_int_equal(tl_workload_info(even, 1).last_arrival_ns, 1000);
    g_autoptr(tl_workload) poisson = load("requests:rate=1000,tasks=100000", NULL);
    assert_near((double)tl_workload_info(poisson, 1).last_arrival_ns, 100e9, 0.01);

    g_autoptr(tl_workload) bursty = load("bursty:rate=1000,burst=10,tasks=400000", NULL);
    tl_stream stream = tl_stream_open(bursty, 0, 1);
    int64_t before_ns = -1;
    while (tl_stream_next(&stream)) {
        assert_true(stream.count % 10 == 1 ? stream.arrival_ns >= before_ns
                                           : stream.arrival_ns == before_ns);
        before_ns = stream.arrival_ns;
    }
    assert_near((double)before_ns, 400e9, 0.02);
}

int run_draw_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(log_and_exp_agree_with_libm),
        cmocka_unit_test(distributions_have_their_means_and_tails),
        cmocka_unit_test(draws_are_the_same_everywhere),
        cmocka_unit_test(arrivals_keep_their_rate_and_shape),
    };
    return RUN_GROUP(tests);
}
