/* The generators' sizes against their formulas, their errors, and the scales. */
#include "sim/workload/generator.h"
#include "tests/support/loading.h"
#include "tests/workload/groups.h"

static void assert_shape(const char *text, uint64_t tasks, uint64_t edges, int64_t work_us,
                         int64_t path_us)
{
    g_autoptr(tl_workload) workload = load(text, NULL);
    assert_figures(workload, tasks, edges, work_us * US, path_us * US);
}

static void shapes_have_their_known_sizes(void **state)
{
    (void)state;
    assert_shape("fib:n=25", 242785, 242784, 242785, 25);
    assert_shape("fib:n=0", 1, 0, 1, 1);
    assert_shape("tree:depth=3,fanout=3,mean=1us", 40, 39, 40, 4);
    assert_shape("uts:roots=5,fanout=2,probability=1,depth=3,mean=1us", 36, 35, 36, 4);
    assert_shape("uts:roots=5,probability=0,mean=1us", 6, 5, 6, 2);
    assert_shape("chain:tasks=1e3", 1000, 999, 1000, 1000);
    assert_shape("chain: TASKS = 12, chains=3,", 12, 9, 12, 4);
    assert_shape("wavefront:n=10,mean=1us", 100, 180, 100, 19);
    assert_shape("stencil:width=5,steps=4,mean=1us", 20, 39, 20, 4);
    assert_shape("fft:n=8,mean=1us", 32, 48, 32, 4);
    /* 3 POTRF of 1, 3 TRSM and 3 SYRK of 3, and a GEMM of 6: n^3 in all. */
    assert_shape("cholesky:tiles=3,mean=6us", 10, 12, 27, 17);
    assert_shape("layered:layers=5,width=1,service=constant,mean=1us", 5, 4, 5, 5);
    assert_shape("permits:stages=2,width=3,service=constant,mean=1us", 9, 12, 9, 5);
    assert_shape("fanout:tasks=2,width=3,service=constant", 8, 6, 620, 110);
    assert_shape("periodic:count=2,length=4ms,mean=1us", 6, 0, 6, 1);
    assert_shape("priorities:tasks=7,service=constant,mean=1us", 7, 0, 7, 1);
}

static void every_generator_loads_with_its_defaults(void **state)
{
    (void)state;
    for (const tl_generator *const *generator = tl_generators; *generator != NULL; generator++) {
        g_autoptr(tl_workload) workload = load((*generator)->name, NULL);
        tl_info info = tl_workload_info(workload, 1);
        assert_true(info.exact && info.work_ns > 0);
        assert_in_range(info.tasks, 1000, 300000);
        assert_in_range(tl_info_estimate_ns(&info, 2, 2), info.work_ns / 2, 30 * SECOND);
    }
}

static void huge_streams_are_sized_from_their_means(void **state)
{
    (void)state;
    g_autoptr(tl_workload) calls = load("fib:n=50", NULL);
    tl_info info = tl_workload_info(calls, 1);
    assert_false(info.exact);
    assert_int_equal(info.tasks, 2 * UINT64_C(20365011074) - 1);
    assert_int_equal(info.critical_path_ns, 50 * US);
}

static void the_seed_chooses_the_graph(void **state)
{
    (void)state;
    int64_t paths_ns[3];
    for (uint64_t run = 0; run < 3; run++) {
        g_autoptr(tl_workload) workload =
            tl_workload_load("layered", &(tl_load_options){.seed = run / 2}, NULL);
        paths_ns[run] = tl_workload_info(workload, 0).critical_path_ns;
    }
    assert_true(paths_ns[0] == paths_ns[1] && paths_ns[1] != paths_ns[2]);
}

static void loads_and_scales_set_the_rate(void **state)
{
    (void)state;
    tl_load_options options = {.cores = 16, .time_scale = 0.5, .rate_scale = 4};
    g_autoptr(tl_workload) workload =
        tl_workload_load("requests:load=0.5,mean=100us,block=1ms,deadline=1ns", &options, NULL);
    const tl_class *class = tl_workload_class(workload, 0);
    assert_true(tl_workload_source(workload, 0)->rate_per_s == 80000 * 2 * 4);
    assert_true(class->compute.mean_ns == 50 * US && class->block.mean_ns == 500 * US);
    assert_int_equal(class->deadline_ns, 1);

    g_autoptr(GError) error = NULL;
    assert_null(tl_workload_load("chain", &(tl_load_options){.time_scale = 1e11}, &error));
    assert_message(error, "73 years");
}

static void faults_are_named(void **state)
{
    (void)state;
    assert_refused("fob:n=3", NULL, "fob:n=3: no such file or generator; the generators are");
    assert_refused("fib:m=3", NULL, "fib:m=3: unknown parameter \"m\"; the choices are n, mean");
    assert_refused("fib:n", NULL, "\"n\" is not of the form key=value");
    assert_refused("fib:n=1,n=2", NULL, "n is given twice");
    assert_refused("fib:n=2.5", NULL, "n must be a whole number from 0 to 56, not \"2.5\"");
    assert_refused("fib:n=nan", NULL, "n must be a whole number");
    assert_refused("fib:mean=5", NULL, "mean: \"5\"");
    assert_refused("fib:mean=-5us", NULL, "is not a time from 0");
    assert_refused("requests:service=normal", NULL, "unknown service \"normal\"");
    assert_refused("requests:rate=1,load=1", NULL, "a rate or a load, not both");
    assert_refused("requests:mean=0", NULL, "a load needs tasks that compute");
    assert_refused("requests:rate=1e-6", NULL, "the arrivals take more than 73 years");
    assert_refused("requests:rate=5,arrivals=at-once", NULL, "take no rate or load");
    assert_refused("fft:n=12", NULL, "a power of two");
    assert_refused("tree:depth=200,fanout=4096", NULL, "more than 1e+12 tasks");
    assert_refused("stencil:width=1e8,steps=1e8", NULL, "a graph has at most");
}

int run_generator_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_have_their_known_sizes),
        cmocka_unit_test(every_generator_loads_with_its_defaults),
        cmocka_unit_test(huge_streams_are_sized_from_their_means),
        cmocka_unit_test(the_seed_chooses_the_graph),
        cmocka_unit_test(loads_and_scales_set_the_rate),
        cmocka_unit_test(faults_are_named),
    };
    return RUN_GROUP(tests);
}
