/* Each verdict on two folders, with its reason. */
#include "tests/report/folder.h"
#include "tests/report/groups.h"

static const double steady[] = {1, 1.01, 0.99, 1.02, 0.98};
static const double also_steady[] = {1.01, 0.99, 1, 0.98, 1.02};
static const double noisy[] = {0.6, 1.5, 1, 0.8, 1.4};

static void assert_verdict(const folder *before, const folder *after, tl_verdict verdict,
                           const char *reason)
{
    g_autoptr(tl_results) old_results = folder_load(before);
    g_autoptr(tl_results) new_results = folder_load(after);
    g_autoptr(tl_judgement) judgement = tl_judge(old_results, new_results, TL_DEFAULT_TOLERANCE);
    g_autofree char *text = tl_judgement_text(judgement);
    assert_contains(text, reason);
    assert_int_equal(tl_judgement_verdict(judgement), verdict);
    json_auto_t *object = tl_judgement_json(judgement);
    const char *name = json_string_value(json_object_get(object, "verdict"));
    assert_true(json_integer_value(json_object_get(json_object_get(object, "counts"), name)) > 0);
}

static folder *simulated(void)
{
    folder *made = folder_new();
    folder_add_repeats(made, (invented){.throughput = 1000}, steady, 5);
    return made;
}

static folder *measured(int cores, double fifo, double steal, const double *factors, size_t count)
{
    folder *made = folder_new();
    invented run = {
        .label = "fifo", .measured = true, .cores = cores, .threads = 4, .throughput = fifo};
    folder_add_repeats(made, run, steady, count);
    run.label = "steal";
    run.throughput = steal;
    folder_add_repeats(made, run, factors, count);
    return made;
}

static void simulated_results_must_be_identical(void **state)
{
    (void)state;
    g_autoptr(folder) before = simulated();
    g_autoptr(folder) after = simulated();
    json_t *line = json_array_get(after->lines, 2);
    set_result(line, "a_later_addition", "1");
    assert_verdict(before, after, TL_VERDICT_HELD, "identical in 5 runs");
    set_result(line, "time_ns", "{\"work\": 750, \"sleep\": 251}");
    assert_verdict(before, after, TL_VERDICT_FAILED,
                   "with seed 3, time_ns.sleep was 250, and is now 251");
    set_result(json_array_get(before->lines, 0), "classes", "[]");
    assert_verdict(before, after, TL_VERDICT_FAILED, "classes was [], and is now nothing");
}

static void a_new_crash_fails(void **state)
{
    (void)state;
    g_autoptr(folder) before = simulated();
    g_autoptr(folder) after = simulated();
    json_array_remove(after->lines, 4);
    assert_verdict(before, after, TL_VERDICT_INCONCLUSIVE, "identical in 4 of 5 runs");
    folder_add(after, (invented){.seed = 5, .crash = "Aborted"});
    assert_verdict(before, after, TL_VERDICT_FAILED, "seed 5 now gives no result: Aborted");
}

static void a_measured_strategy_that_now_always_fails_has_failed(void **state)
{
    (void)state;
    g_autoptr(folder) before = measured(4, 100, 200, also_steady, 4);
    g_autoptr(folder) as_flaky = measured(4, 100, 200, also_steady, 4);
    g_autoptr(folder) broken = folder_new();
    invented crash = {.label = "steal", .measured = true, .seed = 5, .crash = "Aborted"};
    folder_add(before, crash);
    folder_add(as_flaky, crash);
    folder_add_repeats(broken, (invented){.measured = true, .throughput = 100}, steady, 5);
    folder_add_repeats(broken, crash, steady, 5);
    assert_verdict(before, as_flaky, TL_VERDICT_HELD, "1 held");
    assert_verdict(before, broken, TL_VERDICT_FAILED, "seed 1 now gives no result: Aborted");
    assert_verdict(broken, broken, TL_VERDICT_NOT_COMPARABLE, "every old run failed");
}

static void another_question_is_not_comparable(void **state)
{
    (void)state;
    g_autoptr(folder) before = simulated();
    g_autoptr(folder) elsewhere = folder_new();
    folder_add(elsewhere, (invented){.cores = 8, .seed = 1});
    assert_verdict(before, elsewhere, TL_VERDICT_NOT_COMPARABLE, "the new results lack it");

    g_autoptr(folder) after = folder_new();
    json_t *line = folder_add(after, (invented){.seed = 1, .throughput = 7});
    json_object_set_new(after->experiment, "inputs",
                        json_pack("[{s:s, s:s, s:s}]", "kind", "workload", "name",
                                  "../data/fib:n=20", "sha256", "ab"));
    assert_verdict(before, after, TL_VERDICT_NOT_COMPARABLE,
                   "the workload file has other contents");
    json_object_set_new(json_object_get(line, "build"), "model_version", json_integer(2));
    assert_verdict(before, after, TL_VERDICT_NOT_COMPARABLE, "was version 1, and is now 2");
}

static void measured_ratios_carry_over_to_a_faster_machine(void **state)
{
    (void)state;
    g_autoptr(folder) before = measured(4, 100, 200, also_steady, 5);
    g_autoptr(folder) faster = measured(16, 300, 630, also_steady, 5);
    assert_verdict(before, faster, TL_VERDICT_HELD, "over that of fifo was 2.00×");
    g_autoptr(folder) worse = measured(4, 100, 140, also_steady, 5);
    assert_verdict(before, worse, TL_VERDICT_FAILED, "is now 1.40×");
    g_autoptr(folder) better = measured(4, 100, 300, also_steady, 5);
    assert_verdict(before, better, TL_VERDICT_FAILED, "is now 3.00×");
}

static void noise_neither_holds_nor_fails(void **state)
{
    (void)state;
    g_autoptr(folder) before = measured(4, 100, 200, also_steady, 5);
    g_autoptr(folder) after = measured(4, 100, 160, noisy, 5);
    assert_verdict(before, after, TL_VERDICT_INCONCLUSIVE, "too noisy to tell");
    assert_verdict(after, after, TL_VERDICT_HELD, "1 held");
    g_autoptr(folder) once = measured(4, 100, 20, steady, 1);
    assert_verdict(before, once, TL_VERDICT_INCONCLUSIVE, "too few repeats");
}

static void measuring_needs_the_cores_and_a_rival(void **state)
{
    (void)state;
    g_autoptr(folder) before = measured(4, 100, 200, also_steady, 5);
    g_autoptr(folder) small = measured(2, 100, 100, also_steady, 5);
    assert_verdict(before, small, TL_VERDICT_NOT_COMPARABLE,
                   "too few cores: it needs 4, and had 2");
    assert_verdict(small, before, TL_VERDICT_NOT_COMPARABLE, "its threads shared 2 cores");
    g_autoptr(folder) alone = folder_new();
    folder_add(alone, (invented){.measured = true});
    assert_verdict(alone, alone, TL_VERDICT_NOT_COMPARABLE, "no other strategy");
}

int test_judging(void)
{
    const struct CMUnitTest judging[] = {
        cmocka_unit_test(simulated_results_must_be_identical),
        cmocka_unit_test(a_new_crash_fails),
        cmocka_unit_test(a_measured_strategy_that_now_always_fails_has_failed),
        cmocka_unit_test(another_question_is_not_comparable),
        cmocka_unit_test(measured_ratios_carry_over_to_a_faster_machine),
        cmocka_unit_test(noise_neither_holds_nor_fails),
        cmocka_unit_test(measuring_needs_the_cores_and_a_rival),
    };
    return cmocka_run_group_tests(judging, NULL, NULL);
}
