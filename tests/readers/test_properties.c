/* Seeded random inputs: what is written is what is read, and damage never gets past a check. */
#include "tests/readers/groups.h"
#include "tests/support/loading.h"

#include <string.h>

#define SEEDS 100
#define MAX_TASKS 30

/* Task i is named i + 1, and follows only earlier ones. */
typedef struct graph {
    int count;
    int weights[MAX_TASKS];
    bool follows[MAX_TASKS][MAX_TASKS];
} graph;

static graph draw_graph(GRand *random)
{
    graph drawn = {.count = g_rand_int_range(random, 1, MAX_TASKS + 1)};
    for (int task = 0; task < drawn.count; task++) {
        drawn.weights[task] = g_rand_int_range(random, 0, 20);
        for (int parent = 0; parent < task; parent++) {
            drawn.follows[task][parent] = g_rand_int_range(random, 0, 5) == 0;
        }
    }
    return drawn;
}

static char *list_parents(const graph *drawn, int task, const char *separator, int *count)
{
    GString *list = g_string_new(NULL);
    *count = 0;
    for (int parent = 0; parent < task; parent++) {
        if (drawn->follows[task][parent]) {
            g_string_append_printf(list, "%d%s", parent + 1, separator);
            (*count)++;
        }
    }
    return g_string_free(list, FALSE);
}

static const char *const graph_files[] = {"graph.stg", "graph.dot", "graph.yaml"};

/* In the formats of graph_files. */
static GStrv write_graph(const graph *drawn)
{
    GString *stg = g_string_new(NULL);
    GString *dot = g_string_new("digraph {\n");
    GString *yaml = g_string_new("version: 1\ntasks:\n");
    g_string_append_printf(stg, "%d\n0 0 0\n", drawn->count);
    for (int task = 0; task < drawn->count; task++) {
        int count = 0;
        int weight = drawn->weights[task];
        g_autofree char *spaced = list_parents(drawn, task, " ", &count);
        g_autofree char *listed = list_parents(drawn, task, ",", &count);
        g_string_append_printf(stg, "%d %d %d %s\n", task + 1, weight, count, spaced);
        g_string_append_printf(dot, "%d [weight=%d]; {%s} -> %d\n", task + 1, weight, spaced,
                               task + 1);
        g_string_append_printf(yaml, "- {name: %d, compute: %d, after: [%s]}\n", task + 1, weight,
                               listed);
    }
    g_string_append_printf(stg, "%d 0 1 %d\n", drawn->count + 1, drawn->count);
    g_string_append(dot, "}\n");
    GStrv texts = g_new0(char *, G_N_ELEMENTS(graph_files) + 1);
    texts[0] = g_string_free(stg, FALSE);
    texts[1] = g_string_free(dot, FALSE);
    texts[2] = g_string_free(yaml, FALSE);
    return texts;
}

static void assert_same_graph(const graph *drawn, const tl_table *table)
{
    assert_int_equal(table->count, drawn->count);
    for (int task = 0; task < drawn->count; task++) {
        assert_int_equal(table->compute_ns[task], drawn->weights[task] * US);
        bool follows[MAX_TASKS] = {false};
        if (table->edges > 0) {
            for (uint32_t at = table->first_parent[task]; at < table->first_parent[task + 1];
                 at++) {
                follows[table->parents[at]] = true;
            }
        }
        assert_memory_equal(follows, drawn->follows[task], sizeof follows);
    }
}

static void a_graph_is_the_same_in_every_format(void **state)
{
    (void)state;
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        graph drawn = draw_graph(random);
        g_auto(GStrv) texts = write_graph(&drawn);
        for (size_t format = 0; format < G_N_ELEMENTS(graph_files); format++) {
            g_autoptr(tl_workload) workload =
                load(write_text(graph_files[format], texts[format]), NULL);
            assert_same_graph(&drawn, &workload->table);
        }
    }
}

static const char *pick(GRand *random, const char *first, const char *second, const char *third)
{
    const char *const choices[] = {first, second, third};
    return choices[g_rand_int_range(random, 0, 3)];
}

/* Request i arrives at i × 1.25 s. The rows are rotated, and each habit is drawn on its own. */
static char *write_trace(GRand *random, const graph *drawn)
{
    const char *delimiter = pick(random, ",", ";", "\t");
    const char *newline = pick(random, "\n", "\r\n", "\r");
    const char *mark = pick(random, ".", ".", ",");
    const char *quote = strcmp(mark, delimiter) == 0 ? "\"" : pick(random, "", "\"", " ");
    const char *clock = pick(random, "", "", "2025-06-30T23:59:");
    GString *text = g_string_new(pick(random, "", "\xEF\xBB\xBF", "Requests, by \"time\"\n\n"));
    g_string_append(text, pick(random, "arrival_s", "Start Time (s)", "TIMESTAMP_SEC"));
    g_string_append_printf(text, "%snote%s", delimiter, delimiter);
    g_string_append(text, pick(random, "duration_us", "Run time [\u00b5s]", "serviceTimeUs"));
    int first = g_rand_int_range(random, 0, drawn->count);
    for (int row = 0; row < drawn->count; row++) {
        int task = (first + row) % drawn->count;
        g_string_append_printf(text, "%s%s", newline, pick(random, "", "", newline));
        g_string_append_printf(text, "%s%s%02d%s%02d%s%s", quote, clock, task * 125 / 100, mark,
                               task * 125 % 100, quote, delimiter);
        g_string_append_printf(text, "%s%s%d", pick(random, "", "caf\xE9", "\"a,;\t\"\"\nb\""),
                               delimiter, drawn->weights[task]);
    }
    return g_string_free(text, FALSE);
}

static void a_trace_is_the_same_however_it_is_saved(void **state)
{
    (void)state;
    for (guint32 seed = 0; seed < 5 * SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        graph drawn = draw_graph(random);
        g_autofree char *text = write_trace(random, &drawn);
        g_autoptr(tl_workload) workload = load(write_text("trace.csv", text), NULL);
        assert_int_equal(workload->table.count, drawn.count);
        for (int task = 0; task < drawn.count; task++) {
            assert_int_equal(workload->table.compute_ns[task], drawn.weights[task] * US);
            assert_true(task == 0 || workload->table.arrival_ns[task] == 1250 * MS * task);
        }
    }
}

static void check_damaged(GRand *random, const char *name, const char *whole)
{
    static const char letters[] = "\0\n\t\"#,-.09:;[]{}&*e\xFF";
    g_autoptr(GString) text = g_string_new(whole);
    for (int edit = g_rand_int_range(random, 1, 4); edit > 0; edit--) {
        int at = g_rand_int_range(random, 0, (int)text->len);
        text->str[at] = letters[g_rand_int_range(random, 0, sizeof letters - 1)];
    }
    size_t length = g_rand_boolean(random) ? text->len : g_rand_int(random) % text->len;
    const char *path = write_bytes(name, (tl_span){text->str, length});
    g_autoptr(GError) error = NULL;
    g_autoptr(tl_workload) workload = tl_workload_load(path, &(tl_load_options){0}, &error);
    if (workload == NULL) {
        assert_message(error, path);
        return;
    }
    tl_info info = tl_workload_info(workload, 1);
    assert_true(info.tasks > 0 && info.critical_path_ns <= info.work_ns + info.blocked_ns);
}

static void damage_gives_a_workload_or_one_line(void **state)
{
    (void)state;
    for (guint32 seed = 0; seed < 5 * SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        graph drawn = draw_graph(random);
        g_auto(GStrv) texts = write_graph(&drawn);
        for (size_t format = 0; format < G_N_ELEMENTS(graph_files); format++) {
            check_damaged(random, graph_files[format], texts[format]);
        }
        g_autofree char *trace = write_trace(random, &drawn);
        check_damaged(random, "trace.csv", trace);
    }
}

int run_property_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_graph_is_the_same_in_every_format),
        cmocka_unit_test(a_trace_is_the_same_however_it_is_saved),
        cmocka_unit_test(damage_gives_a_workload_or_one_line),
    };
    return RUN_GROUP(tests);
}
