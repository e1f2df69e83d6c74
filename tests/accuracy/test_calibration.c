/* Figures, the judgement of noise, and the profile's text, from samples that are made up. */
#include <string.h>

#include "bench/calibrate/calibration.h"
#include "bench/calibrate/layout.h"
#include "sim/input/document.h"
#include "tests/accuracy/groups.h"

static json_t *figures_of(const char *key, const double values[5])
{
    json_auto_t *samples = json_object();
    for (int index = 0; index < 5; index++) {
        tl_samples_add(samples, key, values[index]);
    }
    return tl_figures_of(samples);
}

static void a_figure_is_a_median_between_quartiles(void **state)
{
    (void)state;
    json_auto_t *figures = figures_of("clock_ns", (double[]){900, 20.6, -7, -3, 22});
    const json_t *figure = json_object_get(figures, "clock_ns");
    assert_int_equal(tl_json_integer(figure, "value"), 21);
    assert_int_equal(tl_json_integer(figure, "low"), 0);
    assert_int_equal(tl_json_integer(figure, "high"), 22);
}

static void noise_is_interference_or_a_wide_spread(void **state)
{
    (void)state;
    json_auto_t *steady = figures_of("wake_latency_ns", (double[]){95, 100, 100, 110, 9000});
    json_auto_t *unsteady = figures_of("wake_latency_ns", (double[]){50, 60, 100, 130, 140});
    json_auto_t *quiet = tl_figures_noise(steady, 0.01);
    json_auto_t *crowded = tl_figures_noise(steady, 0.3);
    json_auto_t *varied = tl_figures_noise(unsteady, 0.01);
    assert_int_equal(json_array_size(quiet), 0);
    assert_string_equal(tl_json_text_at(crowded, 0), "something else took 30% of the CPUs' time");
    assert_string_equal(tl_json_text_at(varied, 0), "wake_latency_ns varied by 70%");
}

static void a_profile_keeps_names_as_text_and_says_what_it_lacks(void **state)
{
    (void)state;
    json_auto_t *calibration = json_pack(
        "{s:{s:s, s:s}, s:i, s:i, s:[i,i], s:[s], s:o}", "host", "cpu", "odd: \"one\" #\ncores: 9",
        "system", "Linux", "cores", 4, "smt", 2, "core_speeds_percent", 100, 55, "noise",
        "it rained", "figures", figures_of("near_line_ns", (double[]){10, 20, 30, 40, 50}));
    g_autofree char *text = tl_profile_text(calibration);
    assert_non_null(strstr(text, "# TOO NOISY: it rained."));
    assert_non_null(strstr(text, "# 20 to 40"));
    assert_non_null(strstr(text, "#   far_line_ns\n"));

    g_autoptr(tl_draft) draft = tl_profile_draft(calibration, NULL);
    g_autoptr(tl_document) document = tl_document_load(draft->path, NULL);
    assert_non_null(document);
    const json_t *root = document->root;
    assert_string_equal(tl_json_text(root, "summary"), "odd: \"one\" #\ncores: 9, under Linux");
    assert_string_equal(tl_json_text(root, "calibrated_cores"), "4");
    assert_string_equal(tl_json_text(root, "near_line_ns"), "30");
    assert_string_equal(tl_json_text_at(json_object_get(root, "core_speeds_percent"), 1), "55");
}

static void sockets_and_siblings_are_found(void **state)
{
    (void)state;
    /* Numbered as Linux does on x86: the first thread of every core, and then the second. */
    g_setenv("HWLOC_SYNTHETIC", "pack:2 core:2 pu:2(indexes=0,4,1,5,2,6,3,7)", TRUE);
    tl_layout layout;
    assert_true(tl_layout_read(&layout, NULL));
    g_unsetenv("HWLOC_SYNTHETIC");
    assert_int_equal(layout.cpus, 8);
    assert_int_equal(layout.sockets, 2);
    assert_int_equal(layout.smt, 2);
    assert_int_equal(layout.sibling, 4);
    assert_int_equal(layout.near, 1);
    assert_int_equal(layout.far, 2);
}

int run_calibration_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sockets_and_siblings_are_found),
        cmocka_unit_test(a_figure_is_a_median_between_quartiles),
        cmocka_unit_test(noise_is_interference_or_a_wide_spread),
        cmocka_unit_test(a_profile_keeps_names_as_text_and_says_what_it_lacks),
    };
    return cmocka_run_group_tests_name("calibration", tests, NULL, NULL);
}
