/* The builder, and the packed form. */
#include "sim/workload/builder.h"
#include "sim/workload/draw.h"
#include "sim/workload/packed.h"
#include "tests/support/loading.h"
#include "tests/workload/groups.h"

/* Each task waits for the next, so the search for an order goes as deep as the graph. */
static bool build_backward_chain(tl_workload *workload, uint32_t tasks, bool is_closed,
                                 GError **error)
{
    g_autoptr(tl_builder) builder = tl_builder_new(workload);
    for (uint32_t task = 0; task < tasks; task++) {
        assert_true(tl_builder_add(builder, &(tl_row){.compute_ns = 2, .block_ns = 1}, NULL));
        if (task + 1 < tasks || is_closed) {
            assert_true(tl_builder_depend(builder, task, (task + 1) % tasks, NULL));
            assert_true(tl_builder_depend(builder, task, (task + 1) % tasks, NULL));
        }
    }
    return tl_builder_finish(builder, error) && tl_workload_check(workload, error);
}

static void a_deep_graph_needs_no_deep_stack(void **state)
{
    (void)state;
    g_autoptr(tl_workload) chain = tl_workload_new();
    assert_true(build_backward_chain(chain, 500000, false, NULL));
    assert_figures(chain, 500000, 499999, 1000000, 1500000);

    g_autoptr(tl_workload) ring = tl_workload_new();
    g_autoptr(GError) error = NULL;
    assert_false(build_backward_chain(ring, 100, true, &error));
    assert_message(error, "cycle: 1 -> 100 -> 99 -> ");
    assert_message(error, " -> 90 -> (88 more) -> 1");
}

static void rows_are_sorted_and_ties_keep_their_order(void **state)
{
    (void)state;
    g_autoptr(tl_workload) workload = tl_workload_new();
    g_autoptr(tl_builder) builder = tl_builder_new(workload);
    const int64_t epoch_ns = INT64_C(1700000000) * SECOND;
    for (int64_t row = 0; row < 10000; row++) {
        int64_t slot = tl_draw_below(row, 0, 100);
        tl_row added = {
            .compute_ns = row, .block_ns = slot, .arrival_ns = epoch_ns + slot * 1234567891};
        assert_true(tl_builder_add(builder, &added, NULL));
    }
    assert_true(tl_builder_finish(builder, NULL));
    const tl_table *table = &workload->table;
    for (uint32_t task = 0; task < table->count; task++) {
        assert_int_equal(table->arrival_ns[task], table->block_ns[task] * 1234567891);
        if (task > 0 && table->arrival_ns[task] <= table->arrival_ns[task - 1]) {
            assert_int_equal(table->arrival_ns[task], table->arrival_ns[task - 1]);
            assert_true(table->compute_ns[task] > table->compute_ns[task - 1]);
        }
    }
}

static const char scenario[] = "version: 1\n"
                               "classes:\n"
                               "  idle: {priority: 3}\n"
                               "  web: {compute: {mean: 2us, distribution: exp}}\n"
                               "sources: [{class: web, rate: 1000, tasks: 10}]\n"
                               "submitters: 2\n"
                               "tasks:\n"
                               "  - {name: b, class: web, compute: 5us, arrival: 1ms, after: [a]}\n"
                               "  - {name: a, class: idle, compute: 7us, block: 1ms}\n";

static void a_packed_workload_is_the_same_workload(void **state)
{
    (void)state;
    g_autoptr(tl_workload) original = load(write_text("mixed.yaml", scenario), NULL);
    const char *path = write_text("packed", "");
    assert_true(tl_workload_pack(original, path, NULL));
    g_autoptr(tl_workload) copy = load(path, NULL);
    assert_figures(copy, 12, 1, tl_workload_info(original, 1).work_ns, 1012 * US);
    assert_int_equal(copy->submitters, 2);
    assert_string_equal(tl_workload_class(copy, 1)->name, "web");
    assert_int_equal(tl_workload_class(copy, 0)->priority, 3);
    assert_string_equal(copy->table.names[1], "a");
    assert_true(copy->table.arrival_ns[0] == MS && copy->table.class_index[0] == 1);
}

static void a_damaged_packed_file_is_refused_or_sound(void **state)
{
    (void)state;
    g_autoptr(tl_workload) original = load(write_text("mixed.yaml", scenario), NULL);
    const char *path = write_text("packed", "");
    assert_true(tl_workload_pack(original, path, NULL));
    g_autofree char *bytes = NULL;
    size_t length = 0;
    assert_true(g_file_get_contents(path, &bytes, &length, NULL));
    size_t refused = 0;
    for (size_t place = 0; place < length; place++) {
        bytes[place] ^= (char)0x81;
        assert_true(g_file_set_contents_full(path, bytes, (gssize)length, 0, 0600, NULL));
        bytes[place] ^= (char)0x81;
        g_autoptr(tl_workload) damaged = tl_workload_load(path, &(tl_load_options){0}, NULL);
        refused += damaged == NULL;
        assert_true(damaged == NULL || damaged->table.edges <= 1);
    }
    assert_in_range(refused, 50, length);
}

int run_table_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_deep_graph_needs_no_deep_stack),
        cmocka_unit_test(rows_are_sorted_and_ties_keep_their_order),
        cmocka_unit_test(a_packed_workload_is_the_same_workload),
        cmocka_unit_test(a_damaged_packed_file_is_refused_or_sound),
    };
    return RUN_GROUP(tests);
}
