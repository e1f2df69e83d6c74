/* Numbers as they are shown: in words, and along an axis. */
#include "bench/report/plot_model.h"
#include "bench/report/units.h"
#include "tests/report/folder.h"
#include "tests/report/groups.h"

#include <math.h>

static void quantities_have_three_digits_and_a_unit(void **state)
{
    (void)state;
    assert_string_equal(tl_quantity_of(1250000, TL_UNIT_NANOSECONDS).text, "1.25 ms");
    assert_string_equal(tl_quantity_of(999999, TL_UNIT_NANOSECONDS).text, "1.00 ms");
    assert_string_equal(tl_quantity_of(99.97, TL_UNIT_PER_SECOND).text, "100/s");
    assert_string_equal(tl_quantity_of(0.01234, TL_UNIT_PER_SECOND).text, "0.0123/s");
    assert_string_equal(tl_quantity_of(NAN, TL_UNIT_PLAIN).text, "–");
    assert_string_equal(tl_quantity_brief(0.5, TL_UNIT_FRACTION).text, "50%");
    assert_string_equal(tl_quantity_brief(2e5, TL_UNIT_PLAIN).text, "200 k");
}

static void ticks_span_a_logarithmic_axis(void **state)
{
    (void)state;
    tl_axis axis = {.logarithmic = true};
    for (int tenths = 10; tenths < 60; tenths++) {
        tl_range range = {1.02, 1.02 * pow(10, tenths / 10.0)};
        g_autoptr(GArray) ticks = tl_axis_ticks(axis, range);
        assert_true(tl_axis_share(axis, range, g_array_index(ticks, double, 0)) < 0.4);
        assert_true(tl_axis_share(axis, range, g_array_index(ticks, double, ticks->len - 1)) > 0.6);
    }
}

int test_units(void)
{
    const struct CMUnitTest units[] = {
        cmocka_unit_test(quantities_have_three_digits_and_a_unit),
        cmocka_unit_test(ticks_span_a_logarithmic_axis),
    };
    return cmocka_run_group_tests(units, NULL, NULL);
}
