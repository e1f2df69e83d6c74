/* The ranked table and the finding say what is true of the runs, and no more. */
#include "tests/report/folder.h"
#include "tests/report/groups.h"

#include <math.h>

/* The seeds differ far more than the strategies do. */
static const double seeds[] = {1, 2, 0.5, 1.5, 0.8};
static const double other_seeds[] = {1.1, 1.8, 0.55, 1.6, 0.7};

static void a_small_gap_shows_through_paired_seeds(void **state)
{
    (void)state;
    g_autoptr(folder) made = folder_new();
    folder_add_repeats(made, (invented){.label = "fifo", .throughput = 950}, seeds, 5);
    folder_add_repeats(made, (invented){.label = "steal", .throughput = 1000}, seeds, 5);
    g_autofree char *text = folder_text(made);
    assert_contains(text, "Simulated on generic · fib:n=20 · 4 cores #");
    assert_contains(text, "1 steal 1.16 k/s ±64%");
    assert_contains(text, "2 fifo");
    assert_contains(text, "4 cores: steal had the highest throughput. At the other end, under "
                          "fifo it was 5.0% lower");

    g_autoptr(tl_results) results = folder_load(made);
    json_auto_t *report = tl_report_json(results);
    const char *label = NULL;
    const char *standing = NULL;
    double ratio = 0;
    assert_int_equal(json_unpack(report, "{s:[{s:[{}, {s:s, s:s, s:{s:F}}]}]}", "cases", "ranking",
                                 "label", &label, "standing", &standing, "ratio_to_best", "value",
                                 &ratio),
                     0);
    assert_string_equal(label, "fifo");
    assert_string_equal(standing, "behind");
    assert_true(fabs(ratio - 0.95) < 1e-9);
}

static void noise_and_trifles_are_no_difference(void **state)
{
    (void)state;
    g_autoptr(folder) made = folder_new();
    folder_add_repeats(made, (invented){.label = "fifo", .throughput = 1000}, seeds, 5);
    folder_add_repeats(made, (invented){.label = "heap", .throughput = 999}, seeds, 5);
    folder_add_repeats(made, (invented){.label = "steal", .throughput = 960}, other_seeds, 5);
    g_autofree char *text = folder_text(made);
    assert_contains(text, "1 heap");
    assert_contains(text, "under 1% apart 1 steal");
    assert_contains(text, "There was no clear difference in throughput among the 3 strategies.");
}

static void the_luckiest_of_many_equals_is_rarely_called_the_best(void **state)
{
    (void)state;
    static const char *const labels[] = {"a", "b", "c", "d", "e", "f"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(folder) made = folder_new();
    for (int run = 0; run < 60 * 6 * 4; run++) {
        folder_add(made, (invented){.cores = run / 24 + 1,
                                    .label = labels[run / 4 % 6],
                                    .seed = run % 4,
                                    .throughput = 1000 + 200 * (g_rand_double(random) -
                                                                g_rand_double(random))});
    }
    g_autoptr(tl_results) results = folder_load(made);
    json_auto_t *report = tl_report_json(results);
    int false_alarms = 0;
    for (size_t i = 0; i < 60; i++) {
        const json_t *ranking =
            json_object_get(json_array_get(json_object_get(report, "cases"), i), "ranking");
        json_int_t ranks = 0;
        for (size_t j = 0; j < 6; j++) {
            ranks += json_integer_value(json_object_get(json_array_get(ranking, j), "rank"));
        }
        assert_true(ranks >= 6);
        false_alarms += ranks > 6;
    }
    assert_in_range(false_alarms, 0, 6);
}

static void noise_lifts_no_strategy_over_a_better_mean(void **state)
{
    (void)state;
    static const double steady[] = {1, 1.01, 0.99};
    static const double wild[] = {0.3, 1, 1.7};
    g_autoptr(folder) made = folder_new();
    folder_add_repeats(made, (invented){.label = "steal", .throughput = 1000}, steady, 3);
    folder_add_repeats(made, (invented){.label = "fifo", .throughput = 700}, steady, 3);
    folder_add_repeats(made, (invented){.label = "ring", .throughput = 400}, wild, 3);
    g_autofree char *text = folder_text(made);
    assert_contains(text, "2 fifo");
    assert_contains(text, "2 ring");
    assert_contains(text, "steal had the highest throughput. Further down, under fifo it was 30% "
                          "lower, at 700/s against 1.00 k/s. "
                          "The runs of ring were too noisy to place, with a mean of 400/s.");
    assert_contains(text, "More --repeats would tell.");

    folder_add_repeats(made, (invented){.label = "slow", .throughput = 100}, steady, 3);
    g_autofree char *longer = folder_text(made);
    assert_contains(longer, "too noisy to place 4 slow");
    assert_contains(longer, "steal had the highest throughput. At the other end, under slow");
}

static void one_run_claims_no_interval(void **state)
{
    (void)state;
    g_autoptr(folder) made = folder_new();
    folder_add(made, (invented){.label = "fifo", .measured = true, .throughput = 500});
    folder_add(made, (invented){.label = "steal", .measured = true});
    g_autofree char *text = folder_text(made);
    assert_contains(text, "0.500× in one run");
    assert_contains(
        text, "Measured · fib:n=20 · 4 cores: steal had the highest throughput, in a single run.");
    assert_lacks(text, "imulated");
}

static void a_choice_without_effect_is_no_difference(void **state)
{
    (void)state;
    g_autoptr(folder) made = folder_new();
    json_t *line = folder_add(made, (invented){.label = "fifo"});
    json_object_set_new(line, "no_effect",
                        json_pack("[{s:s, s:s}]", "choice", "priority", "reason",
                                  "the queue fifo ignores priorities"));
    set_result(line, "schedule_digest", "\"0123\"");
    set_result(folder_add(made, (invented){.label = "heap + static"}), "schedule_digest",
               "\"0123\"");
    g_autofree char *text = folder_text(made);
    assert_contains(text, "1 fifo *");
    assert_contains(
        text,
        "The choice of priority has no effect where the queue fifo ignores priorities (marked *).");
    assert_contains(text, "the same schedule");
}

static void an_open_loop_is_ranked_by_latency_until_it_saturates(void **state)
{
    (void)state;
    g_autoptr(folder) made = folder_new();
    folder_add_repeats(made,
                       (invented){.label = "fifo", .rate = "10", .p99_ns = 1e6, .saturated = true},
                       seeds, 5);
    folder_add_repeats(made, (invented){.label = "steal", .rate = "10", .p99_ns = 2e6}, seeds, 5);
    folder_add_repeats(
        made,
        (invented){
            .label = "fifo", .rate = "20", .throughput = 19, .p99_ns = 9e6, .saturated = true},
        seeds, 5);
    folder_add_repeats(
        made,
        (invented){
            .label = "steal", .rate = "20", .throughput = 12, .p99_ns = 1e6, .saturated = true},
        seeds, 5);
    g_autofree char *text = folder_text(made);
    assert_contains(text, "With rate=10, steal had the lowest p99 response time. At the other end, "
                          "fifo could not keep up");
    assert_contains(text, "With rate=20, fifo had the highest throughput.");
    assert_contains(text, "best; saturated");
    assert_contains(text, "15 of the 20 runs saturated");
}

static void failed_runs_are_shown_and_not_averaged(void **state)
{
    (void)state;
    g_autoptr(folder) made = folder_new();
    folder_add(made, (invented){.label = "mine", .seed = 1, .crash = "Segmentation fault\n"});
    folder_add(made, (invented){.label = "fifo", .seed = 1});
    folder_add(made, (invented){.label = "fifo", .seed = 2, .crash = "out of memory"});
    g_autofree char *text = folder_text(made);
    assert_contains(text, "1 fifo 1.00 k/s");
    assert_contains(text, "– mine –");
    assert_contains(text, "mine 1 of 1 seed 1: Segmentation fault");
    assert_contains(text,
                    "fifo was the only strategy with a result. Runs failed under fifo and mine.");
    g_autoptr(tl_results) results = folder_load(made);
    assert_int_equal(tl_results_failed_runs(results), 2);
}

static void cases_are_named_by_what_varies(void **state)
{
    (void)state;
    g_autoptr(folder) cores = folder_new();
    g_autoptr(folder) threads = folder_new();
    for (int count = 1; count <= 2; count++) {
        folder_add(cores, (invented){.cores = count, .throughput = 100 * count});
        folder_add(threads, (invented){.threads = count, .throughput = 100 * count});
    }
    g_autofree char *by_cores = folder_text(cores);
    assert_contains(by_cores, "from 100/s with 1 core to 200/s with 2 cores.");
    assert_lacks(by_cores, "thread");
    g_autofree char *by_threads = folder_text(threads);
    assert_contains(by_threads, "from 100/s with 1 thread to 200/s with 2 threads.");
    assert_contains(by_threads, "fib:n=20 · 4 cores");
}

static void each_workload_gets_its_own_finding(void **state)
{
    (void)state;
    g_autoptr(folder) made = folder_new();
    for (int i = 0; i < 12; i++) {
        invented run = {.workload = i < 6 ? "tree" : "chain",
                        .label = i % 2 ? "steal" : "fifo",
                        .cores = i / 2 % 3 + 1};
        run.throughput = i == 3 || i == 5 ? 200 : 100;
        folder_add_repeats(made, run, seeds, 3);
    }
    g_autofree char *text = folder_text(made);
    assert_contains(
        text, "· tree: On throughput, steal was the best, or level with the best, in every case.");
    assert_contains(text, "With 2 or 3 cores, steal had the highest throughput.");
    assert_contains(text, "· chain: In all 3 cases, there was no clear difference");
}

static void columns_appear_where_they_matter(void **state)
{
    (void)state;
    static const char *const headings[] = {"p99 wait: urgent", "Longest wait", "Missed deadlines",
                                           "CPU", "Mean pool"};
    g_autoptr(folder) made = folder_new();
    for (int run = 0; run < 4; run++) {
        folder_add(
            made,
            (invented){.label = run < 2 ? "static" : "deadline", .seed = run % 2, .rate = "5"});
    }
    g_autofree char *plain = folder_text(made);
    for (size_t run = 0; run < 4; run++) {
        json_t *line = json_array_get(made->lines, run);
        set_result(line, "classes",
                   "[{\"name\": \"urgent\", \"wait_ns\": {\"p99\": 5}}, {\"name\": \"bulk\", "
                   "\"wait_ns\": {\"p99\": 9}}]");
        set_result(line, "longest_wait_ns", "12");
        set_result(line, "deadlines", "200");
        set_result(line, "missed_deadlines", run < 2 ? "50" : "0");
        set_result(line, "cpu_ns", "7000");
        set_result(line, "pool", "{\"mean_threads\": 2.5, \"sizes\": [[0, 1], [9, 4]]}");
    }
    g_autofree char *rich = folder_text(made);
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++) {
        assert_lacks(plain, headings[i]);
        assert_contains(rich, headings[i]);
    }
    assert_contains(rich, "cores: The share of deadlines missed ranged from 0% under deadline to "
                          "25.0% under static.");
}

int test_ranking(void)
{
    const struct CMUnitTest ranking[] = {
        cmocka_unit_test(a_small_gap_shows_through_paired_seeds),
        cmocka_unit_test(noise_and_trifles_are_no_difference),
        cmocka_unit_test(the_luckiest_of_many_equals_is_rarely_called_the_best),
        cmocka_unit_test(noise_lifts_no_strategy_over_a_better_mean),
        cmocka_unit_test(one_run_claims_no_interval),
        cmocka_unit_test(a_choice_without_effect_is_no_difference),
        cmocka_unit_test(an_open_loop_is_ranked_by_latency_until_it_saturates),
        cmocka_unit_test(failed_runs_are_shown_and_not_averaged),
        cmocka_unit_test(cases_are_named_by_what_varies),
        cmocka_unit_test(each_workload_gets_its_own_finding),
        cmocka_unit_test(columns_appear_where_they_matter),
    };
    return cmocka_run_group_tests(ranking, NULL, NULL);
}
