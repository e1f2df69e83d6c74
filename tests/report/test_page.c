/* The page and the figures, drawn by the real gnuplot. */
#include "bench/report/plot.h"
#include "tests/report/folder.h"
#include "tests/report/groups.h"

#include <string.h>

static const double seeds[] = {1, 1.1, 0.9};

static void collect_text(GMarkupParseContext *context, const char *text, gsize length, void *data,
                         GError **error)
{
    (void)context;
    (void)error;
    g_string_append_len(data, text, (gssize)length);
}

/* What a reader of the figure sees. Fails if it is not well-formed. */
static char *figure_text(const folder *made, const char *name)
{
    g_autofree char *path = g_strdup_printf("figures/%s.svg", name);
    g_autofree char *svg = folder_read(made, path);
    assert_lacks(svg, "<script");
    GString *text = g_string_new(NULL);
    const GMarkupParser parser = {.text = collect_text};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, text, NULL);
    assert_true(g_markup_parse_context_parse(context, svg, -1, NULL));
    assert_true(g_markup_parse_context_end_parse(context, NULL));
    return g_string_free(text, FALSE);
}

static void add_details(json_t *line)
{
    set_result(line, "pool", "{\"mean_threads\": 2, \"sizes\": [[0, 1], [500, 3]]}");
    set_result(line, "timeline", "{\"spans\": [[0, 0, 0, 900, 0], [1, 2, 100, 400, 1]]}");
}

static void the_page_has_every_section_in_order(void **state)
{
    (void)state;
    g_autoptr(folder) made = folder_new();
    for (int i = 0; i < 8; i++) {
        invented run = {.label = i % 2 ? "steal" : "fifo",
                        .cores = i / 2 % 2 + 3,
                        .rate = i < 4 ? "100" : "900",
                        .throughput = 1000 + i,
                        .p99_ns = i % 2 ? 1e6 : 3e6,
                        .saturated = i == 4};
        folder_add_repeats(made, run, seeds, 3);
    }
    add_details(json_array_get(made->lines, 0));
    folder_write_report(made);

    static const char *const parts[] = {"steal had the lowest p99 response time",
                                        "alt=\"Throughput against cores. Simulated",
                                        "alt=\"p99 response against rate. Simulated",
                                        "alt=\"Latency percentiles. Simulated",
                                        "time went. Simulated",
                                        "alt=\"Pool size over time",
                                        "alt=\"Timeline of fifo. Simulated",
                                        "<table>",
                                        "model_version: 1",
                                        "<pre>tasklab compare --out here</pre>"};
    g_autofree char *page = folder_read(made, "report.html");
    const char *rest = page;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        assert_contains(rest, parts[i]);
        rest = strstr(rest, parts[i]);
    }
    assert_false(g_regex_match_simple("src=\"(?!data:)|<script|<link|url\\(", page, 0, 0));

    g_autofree char *latency = figure_text(made, "simulated-p99-response-against-rate-3-cores");
    assert_contains(latency, "saturated");
    assert_contains(latency, "3 ms");
    g_autofree char *data =
        folder_read(made, "figures/simulated-p99-response-against-rate-3-cores.dat");
    assert_contains(data, "# Series: steal\n100\t1000000\t751586.229\t1248413.77\t0\n");
    g_autofree char *pdf =
        folder_read(made, "figures/simulated-p99-response-against-rate-3-cores.pdf");
    assert_true(g_str_has_prefix(pdf, "%PDF"));
}

static void names_stay_text(void **state)
{
    (void)state;
    static const char *const names[][2] = {
        {"a\"1'b`touch ran`", "a\"1'b`touch ran`"},
        {"<script>x_1=y^2</script>", "<script>x_1=y^2</script>"},
        {"two\nsystem 'touch ran'", "two\\nsystem 'touch ran'"},
        {"%s %n \\042 @x {/B} $1;#\\", "%s %n \\042 @x {/B} $1;#\\"},
        {"&#x; &lt; \033[2J é", "&\u2060#x; &lt; \\u001b[2J é"},
    };
    g_autoptr(folder) made = folder_new();
    const char *awkward = "\"`touch ran`\n<script>";
    json_object_set_new(made->experiment, "title", json_string(awkward));
    json_object_set_new(made->experiment, "command", json_string(awkward));
    folder_add(made, (invented){.label = "broken", .workload = awkward, .crash = awkward});
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        json_t *line = folder_add(made, (invented){.label = names[i][0], .workload = awkward});
        json_object_set_new(json_object_get(line, "result"), "classes",
                            json_pack("[{s:s, s:{s:i}}, {s:s}]", "name", awkward, "wait_ns", "p99",
                                      5, "name", "b"));
        if (i == 0) {
            add_details(line);
        }
    }
    folder_write_report(made);

    assert_false(folder_has(made, "figures/ran"));
    g_autofree char *page = folder_read(made, "report.html");
    assert_lacks(page, "<script");
    assert_contains(page, "<td>&lt;script&gt;x_1=y^2&lt;/script&gt;</td>");
    g_autofree char *terminal = folder_text(made);
    assert_lacks(terminal, "\033");
    /* In rows, and in a legend. */
    g_autofree char *rows = figure_text(made, "simulated-throughput");
    g_autofree char *legend = figure_text(made, "simulated-latency-percentiles");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        assert_contains(rows, names[i][1]);
        assert_contains(legend, names[i][1]);
    }
    g_autofree char *timeline = figure_text(made, "simulated-timeline-a-1-b-touch-ran");
    assert_contains(timeline, "\"`touch ran`\\n<script>");
}

static char *style_of(const folder *made, const char *script, const char *label)
{
    g_autofree char *text = folder_read(made, script);
    g_autofree char *pattern = g_strdup_printf(
        "set style line (\\d+) ([^\\n]*)\\n.*title \"%s\" [^\\n]* linestyle \\1\\b", label);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    assert_true(g_regex_match(regex, text, 0, &match));
    return g_match_info_fetch(match, 2);
}

static void a_strategy_keeps_its_style_and_a_figure_names_its_mode(void **state)
{
    (void)state;
    g_autoptr(folder) made = folder_new();
    folder_add(made, (invented){.label = "fifo"});
    folder_add(made, (invented){.label = "steal"});
    folder_add(made, (invented){.label = "steal", .measured = true});
    folder_write_report(made);
    g_autofree char *fifo = style_of(made, "figures/simulated-latency-percentiles.gp", "fifo");
    g_autofree char *steal = style_of(made, "figures/simulated-latency-percentiles.gp", "steal");
    g_autofree char *again = style_of(made, "figures/measured-latency-percentiles.gp", "steal");
    assert_string_equal(steal, again);
    assert_string_not_equal(steal, fifo);
    g_autofree char *measured = figure_text(made, "measured-time");
    assert_contains(measured, "Measured");
}

static void a_parameter_of_a_strategy_gets_an_axis(void **state)
{
    (void)state;
    g_autoptr(folder) made = folder_new();
    folder_add(made, (invented){.label = "steal + queue.block=16", .throughput = 30});
    folder_add(made, (invented){.label = "steal + queue.block=1", .throughput = 10});
    folder_add(made, (invented){.label = "steal + queue.block=4", .throughput = 20});
    folder_write_report(made);
    g_autofree char *data =
        folder_read(made, "figures/simulated-throughput-against-queue-block.dat");
    assert_contains(data, "# Series: steal\n1\t10\t10\t10\t0\n4\t20\t20\t20\t0\n16\t30\t");
}

static void a_figure_is_named_after_what_sets_it_apart(void **state)
{
    (void)state;
    g_autoptr(folder) made = folder_new();
    for (int cores = 1; cores <= 2; cores++) {
        folder_add(made, (invented){.workload = "fib:n=15", .cores = cores});
        folder_add(made, (invented){.workload = "tree", .cores = cores, .rate = "5"});
        folder_add(made, (invented){.workload = "tree", .cores = cores, .rate = "9"});
    }
    folder_write_report(made);
    g_autofree char *fib = figure_text(made, "simulated-throughput-against-cores-fib-n-15");
    assert_contains(fib, "fib:n=15");
    g_autofree char *tree = figure_text(made, "simulated-throughput-against-cores-tree-rate-9");
    assert_contains(tree, "tree · rate=9");
}

static void close_values_still_get_an_axis(void **state)
{
    (void)state;
    g_autoptr(folder) close = folder_new();
    folder_add(close, (invented){.rate = "1000"});
    folder_add(close, (invented){.rate = "1002"});
    folder_write_report(close);
    g_autofree char *figure = figure_text(close, "simulated-throughput-against-rate");
    assert_contains(figure, "1.002 k/s");

    g_autoptr(folder) closer = folder_new();
    folder_add(closer, (invented){.rate = "100000001"});
    folder_add(closer, (invented){.rate = "100000002"});
    folder_write_report(closer);
    assert_true(folder_has(closer, "figures/simulated-throughput-against-rate.svg"));
}

static void a_pool_that_is_not_drawn_is_not_called_steady(void **state)
{
    (void)state;
    static const char *const workloads[] = {"a", "b", "c", "d", "e"};
    g_autoptr(folder) made = folder_new();
    json_t *last = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(workloads); i++) {
        last = folder_add(made, (invented){.workload = workloads[i]});
    }
    folder_write_report(made);
    g_autofree char *steady = folder_read(made, "report.html");
    assert_contains(steady, "Every pool kept the size");
    add_details(last);
    folder_write_report(made);
    g_autofree char *resized = folder_read(made, "report.html");
    assert_lacks(resized, "Every pool kept the size");
}

static void an_empty_plot_leaves_no_older_figure(void **state)
{
    (void)state;
    g_autoptr(folder) made = folder_new();
    tl_axis axis = {"Time", TL_UNIT_NANOSECONDS, false};
    g_autoptr(tl_plot) full = tl_plot_new(TL_PLOT_LINES, "same", "", "", axis, axis);
    g_autoptr(tl_plot) empty = tl_plot_new(TL_PLOT_LINES, "same", "", "", axis, axis);
    tl_plot_series(full, "fifo", 0);
    tl_plot_point(full, 1, tl_estimate_of(2));
    assert_true(tl_plots_draw(made->path, &full, 1, NULL));
    assert_true(folder_has(made, "same.svg"));
    assert_true(tl_plots_draw(made->path, &empty, 1, NULL));
    assert_false(folder_has(made, "same.svg"));
    assert_false(folder_has(made, "same.dat"));
}

static void a_folder_of_failures_still_gets_a_page(void **state)
{
    (void)state;
    g_autoptr(folder) made = folder_new();
    folder_add(made, (invented){.crash = "it hung"});
    folder_write_report(made);
    g_autofree char *page = folder_read(made, "report.html");
    assert_contains(page, "every run failed");
    assert_contains(page, "it hung");
}

static void a_large_sweep_stays_readable(void **state)
{
    (void)state;
    g_autoptr(folder) made = folder_new();
    for (int run = 0; run < 1200; run++) {
        g_autofree char *label = g_strdup_printf("queue %d", run % 20);
        folder_add(made,
                   (invented){.label = label, .cores = run / 20 + 1, .throughput = 100 + run});
    }
    g_autofree char *text = folder_text(made);
    assert_in_range(strlen(text), 1000, 6000);
    assert_contains(text, "20 more rows are left out");
    folder_write_report(made);
    g_autofree char *figure = figure_text(made, "simulated-throughput-against-cores");
    assert_contains(figure, "queue 19");
    assert_contains(figure, "queue 0");
    assert_lacks(figure, "queue 5");
}

static void a_scatter_plot_leaves_out_what_its_axes_cannot_show(void **state)
{
    (void)state;
    g_autoptr(folder) made = folder_new();
    tl_axis axis = {"Time", TL_UNIT_NANOSECONDS, true};
    g_autoptr(tl_plot) plot = tl_plot_new(TL_PLOT_SCATTER, "errors", "Errors", "Both", axis, axis);
    tl_plot_guide(plot, "no error");
    tl_plot_point(plot, 1e3, tl_estimate_of(1e3));
    tl_plot_point(plot, 1e6, tl_estimate_of(1e6));
    tl_plot_series(plot, "only zero", 0);
    tl_plot_point(plot, 5, tl_estimate_of(0));
    assert_true(tl_plot_is_empty(plot));
    tl_plot_series(plot, "fifo", 1);
    tl_plot_point(plot, 2e3, (tl_estimate){3e3, -1, 7e3});
    tl_plot_point(plot, 8e5, tl_estimate_of(7e5));
    g_autofree char *path = g_build_filename(made->path, "figures", NULL);
    assert_true(tl_plots_draw(path, &plot, 1, NULL));
    g_autofree char *text = figure_text(made, "errors");
    assert_contains(text, "no error");
    assert_contains(text, "100 µs");
    assert_lacks(text, "only zero");
}

int test_page(void)
{
    const struct CMUnitTest page[] = {
        cmocka_unit_test(the_page_has_every_section_in_order),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(a_strategy_keeps_its_style_and_a_figure_names_its_mode),
        cmocka_unit_test(a_parameter_of_a_strategy_gets_an_axis),
        cmocka_unit_test(a_figure_is_named_after_what_sets_it_apart),
        cmocka_unit_test(close_values_still_get_an_axis),
        cmocka_unit_test(a_pool_that_is_not_drawn_is_not_called_steady),
        cmocka_unit_test(an_empty_plot_leaves_no_older_figure),
        cmocka_unit_test(a_folder_of_failures_still_gets_a_page),
        cmocka_unit_test(a_large_sweep_stays_readable),
        cmocka_unit_test(a_scatter_plot_leaves_out_what_its_axes_cannot_show),
    };
    return cmocka_run_group_tests(page, NULL, NULL);
}
