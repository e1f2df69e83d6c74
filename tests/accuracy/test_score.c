/* Scoring, on runs that are made up. */
#include <math.h>
#include <string.h>

#include "bench/experiment/json.h"
#include "bench/validate/score.h"
#include "tests/accuracy/groups.h"

#define assert_near(value, expected) assert_true(fabs((value) - (expected)) < 1e-9)

typedef enum shape {
    CLOSED,
    KEEPS_UP,
    SATURATED,
} shape;

/* Only the figure that should count for the shape follows `value`. */
static json_t *figures(shape form, double value)
{
    return json_pack("{s:b, s:b, s:f, s:f, s:{s:f}}", "open_loop", form != CLOSED, "saturated",
                     form == SATURATED, "makespan_ns", form == CLOSED ? value : 1,
                     "throughput_per_s", form == SATURATED ? value : 1, "response_ns", "p50",
                     form == KEEPS_UP ? value : 1);
}

/* Its repeats lie 2% to either side of `measured`, and its ideal is half of that. */
static json_t *add_trial(json_t *trials, shape form, int task_us, double measured, double predicted)
{
    json_t *trial = json_pack(
        "{s:s, s:i, s:{s:o, s:o, s:[o,o,o]}}", "name", "made up", "task_ns", task_us * 1000, "runs",
        "predicted", figures(form, predicted), "ideal", figures(form, measured / 2), "measured",
        figures(form, measured * 1.02), figures(form, measured * 0.98), figures(form, measured));
    json_array_append_new(trials, trial);
    return trial;
}

static void add_contender(json_t *trials, const char *name, double measured, double predicted)
{
    json_object_set_new(add_trial(trials, CLOSED, 1, measured, predicted), "contender",
                        json_string(name));
}

static const json_t *criterion(const json_t *score, const char *name)
{
    const json_t *criteria = json_object_get(score, "criteria");
    for (size_t index = 0; index < json_array_size(criteria); index++) {
        if (strcmp(tl_json_text(json_array_get(criteria, index), "name"), name) == 0) {
            return json_array_get(criteria, index);
        }
    }
    fail_msg("no criterion %s", name);
    return NULL;
}

static void check(const json_t *score, const char *name, int count, double figure, bool has_held)
{
    assert_int_equal(tl_json_integer(criterion(score, name), "count"), count);
    assert_near(tl_json_number(criterion(score, name), "figure"), figure);
    assert_int_equal(json_is_true(json_object_get(criterion(score, name), "held")), has_held);
}

static void throughput_counts_only_where_saturated(void **state)
{
    (void)state;
    static const char *const metrics[] = {"makespan", "latency", "throughput"};
    for (shape form = CLOSED; form <= SATURATED; form++) {
        json_auto_t *trials = json_array();
        const json_t *trial = add_trial(trials, form, 10, 200, 180);
        json_decref(tl_trials_score(trials));
        assert_string_equal(tl_json_text(trial, "metric"), metrics[form]);
        assert_near(tl_json_number(trial, "error"), -0.1);
        assert_near(tl_json_number(trial, "ideal_error"), -0.5);
        assert_near(tl_json_number(trial, "repeat_error"), 0.02);
    }
}

static void each_criterion_takes_its_own_cases(void **state)
{
    (void)state;
    json_auto_t *trials = json_array();
    add_trial(trials, CLOSED, 10, 100, 101);
    add_trial(trials, SATURATED, 1000, 100, 96);
    add_trial(trials, CLOSED, 50, 100, 84);
    add_trial(trials, KEEPS_UP, 50, 100, 119);
    add_trial(trials, KEEPS_UP, 9, 100, 150);
    add_trial(trials, CLOSED, 1, 100, 90);
    add_contender(trials, "no case", 100, 900);
    json_auto_t *score = tl_trials_score(trials);
    check(score, "overheads_matter", 6, 1, true);
    check(score, "rate_median", 3, 0.04, true);
    check(score, "rate_worst", 3, 0.16, false);
    check(score, "latency_worst", 1, 0.19, true);
    check(score, "short_median", 2, 0.3, false);
    assert_near(tl_json_number(json_object_get(score, "summary"), "worst_error"), 0.5);
    assert_true(json_is_false(json_object_get(score, "held")));
}

static void only_separated_pairs_are_ordered(void **state)
{
    (void)state;
    json_auto_t *trials = json_array();
    add_contender(trials, "quick", 100, 100);
    add_contender(trials, "nearly as quick", 108, 50);
    add_contender(trials, "slow", 200, 100);
    json_auto_t *score = tl_trials_score(trials);
    assert_int_equal(json_array_size(json_object_get(score, "pairs")), 3);
    /* A predicted tie is no order. */
    check(score, "order", 2, 0.5, false);
}

static void what_was_not_tested_has_not_held(void **state)
{
    (void)state;
    json_auto_t *trials = json_array();
    add_trial(trials, CLOSED, 10, 100, 100);
    add_trial(trials, KEEPS_UP, 10, 100, 100);
    add_trial(trials, CLOSED, 1, 100, 100);
    json_auto_t *untested = tl_trials_score(trials);
    assert_true(json_is_null(json_object_get(criterion(untested, "order"), "figure")));
    assert_true(json_is_false(json_object_get(untested, "held")));

    add_contender(trials, "quick", 100, 100);
    add_contender(trials, "slow", 200, 101);
    json_auto_t *whole = tl_trials_score(trials);
    assert_true(json_is_true(json_object_get(whole, "held")));
}

int run_score_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(throughput_counts_only_where_saturated),
        cmocka_unit_test(each_criterion_takes_its_own_cases),
        cmocka_unit_test(only_separated_pairs_are_ordered),
        cmocka_unit_test(what_was_not_tested_has_not_held),
    };
    return cmocka_run_group_tests_name("score", tests, NULL, NULL);
}
