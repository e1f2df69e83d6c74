/* Graphs in STG, DOT and WfFormat. */
#include "tests/readers/groups.h"
#include "tests/support/loading.h"

/* 1 -> {2, 3} -> 4, of 2, 3, 5 and 1 units. */
static void assert_is_the_diamond(const char *name, const char *text)
{
    g_autoptr(tl_workload) workload = load(write_text(name, text), NULL);
    assert_figures(workload, 4, 4, 11 * US, 8 * US);
    assert_string_equal(workload->table.names[0], "1");
}

#define DIAMOND_ROWS "0 0 0\n1 2 1 0\n2 3 1 1\n3 5 1 1\n4 1 2 2 3\n5 0 1 4\n"

static void stg_forms_agree(void **state)
{
    (void)state;
    assert_is_the_diamond("a.stg", "4\n" DIAMOND_ROWS "# a footer\n");
    assert_is_the_diamond("a.STG", "6 2\r\n\r\n" DIAMOND_ROWS);
    assert_is_the_diamond("a.txt", "# a title\n4\n" DIAMOND_ROWS);
    assert_is_the_diamond("a.stg", "4\n1\t2\t0\n2\t3\t1\t1\n3\t5\t1\t1\n4\t1\t2\t2\t3");
    assert_is_the_diamond("a.stg", "4\n0 0 0\n1 2 1\n 0 0\n2 3 1\n 1 9\n3 5 1\n 1 9\n"
                                   "4 1 2\n 2 9\n 3 9\n5 0 1\n 4 0\n");
}

static void assert_stg_refused(const char *text, const char *cause)
{
    assert_refused(write_text("a.stg", text), NULL, cause);
}

static void stg_faults_are_named(void **state)
{
    (void)state;
    assert_stg_refused("4\n0 0 0\n1 2 1 0\n2 3 1 1\n3 5 1 1\n",
                       "counts 4 tasks, but the file has 3");
    assert_stg_refused("3\n" DIAMOND_ROWS, "counts 3 tasks, but the file has 4");
    assert_stg_refused("1\n0 0 0\n1 2 1 7\n2 0 1 1\n", "line 3: the predecessor 7 is not a task");
    assert_stg_refused("2\n0 0 0\n2 2 1 0\n", "line 3: expected task 1, not 2");
    assert_stg_refused("1\n0 0 0\n1 2 2 0\n", "line 3: a predecessor is missing");
    assert_stg_refused("1\n0 0 0\n1 2 1 0 0\n", "line 3: there are more predecessors");
    assert_stg_refused("1\n0 0 0\n1 two 1 0\n", "line 3: the time \"two\" is not a number");
    assert_stg_refused("2\n0 0 0\n1 1 1 2\n2 1 1 1\n3 0 1 2\n", "cycle");
    assert_stg_refused("99999999999\n", "not between 0 and 100000000");
}

static void dot_forms_agree(void **state)
{
    (void)state;
    assert_is_the_diamond("a.dot", "digraph { 1 [Weight=2]; 2 [Weight=3]; 3 [weight=5]\n"
                                   "4 [Weight=1]; 1 -> {2 3} -> 4 [Weight=9]; 1 -> 2 }");
    assert_is_the_diamond("a.txt", "\xEF\xBB\xBF// a title\rdigraph \"g\" {\r node [size=1]\r"
                                   "1 -> 2 -> 4; subgraph cluster { 1 -> 3 -> 4 }\r"
                                   "1 [size=\"2e0\"] 2 [size=\"0.003ms\"] 3 [size=5.0] }\r");

    const char *path = write_text("a.gv", "digraph { a [size=1, flops=7]; a -> b [size=3] }");
    g_autoptr(tl_workload) workload = load(path, NULL);
    assert_figures(workload, 2, 1, US, US);
    assert_true(has_note(workload, "communication"));
    assert_true(has_note(workload, "without a weight"));
    g_autoptr(tl_workload) chosen = load(path, "duration=flops");
    assert_figures(chosen, 2, 1, 7 * US, 7 * US);
}

static void assert_dot_refused(const char *text, const char *cause)
{
    assert_refused(write_text("a.dot", text), NULL, cause);
    /* The parser is global, and must keep nothing of a bad file. */
    g_autoptr(tl_workload) next = load(write_text("b.dot", "digraph { a [size=1] }"), NULL);
    assert_figures(next, 1, 0, US, US);
}

static void dot_faults_are_named(void **state)
{
    (void)state;
    assert_dot_refused("digraph {\na ->\n-> b }", "syntax error in line 3");
    assert_dot_refused("digraph {\na [size=1]", "syntax error in line 2");
    assert_dot_refused("digraph { a [size=\"1] }", "line 1: a string is never closed");
    assert_dot_refused("digraph { a [size=1] } /* open", "comment");
    assert_dot_refused("\"open digraph { a }", "never closed");
    assert_dot_refused("digraph { a [size=1] } <<<open", "never closed");
    assert_dot_refused("digraph { a [size=1] } digraph { b }", "more than one graph");
    assert_dot_refused("digraph { node [size=1]; 2e9 }", "put it in quotes");
    assert_dot_refused("// nothing\n", "no graph");
    assert_dot_refused("graph { a -- b }", "undirected");
    assert_dot_refused("digraph { a -> b }", "no node has a weight");
    assert_dot_refused("digraph { a [size=\"1,5\"] }", "node \"a\": the weight \"1,5\"");
    assert_dot_refused("digraph { a [size=-1] }", "\"a\" has a negative duration");
    assert_dot_refused("digraph { a [size=1, weight=2] }", "has both size and weight");
    assert_dot_refused("digraph { node [size=1]; x -> a -> b -> a }", "cycle");
    assert_dot_refused("digraph { node [size=1]; x -> a -> b -> a }", "\"a\" -> \"b\"");
}

static void assert_repeated_dot_refused(const char *piece, int count, const char *between,
                                        const char *cause)
{
    g_autoptr(GString) text = g_string_new("digraph {\n{");
    for (int index = 0; index < 2 * count; index++) {
        g_string_append_printf(text, "%s%s%d", index == count ? between : "", piece, index);
    }
    g_string_append(text, "}}");
    assert_dot_refused(text->str, cause);
}

static void dot_limits_hold(void **state)
{
    (void)state;
    assert_repeated_dot_refused(" n", 5000, "} -> {", "line 2: more than the limit of 20000000");
    assert_repeated_dot_refused(" -> n", 1001, "", "2000 arrows");
    assert_repeated_dot_refused("{n", 40, "", "64 levels");
    assert_repeated_dot_refused("n", 10000, "", "65536 bytes");
    assert_dot_refused("digraph { a [size=1] } @ digraph {}", "needs quotes");

    g_autoptr(GString) text = g_string_new("# \"\ndigraph { node [size=1, label=<<b>\"</b>>]");
    g_string_append(text, "/* < */ \"\\\"\\\\\" // \"\n start");
    for (int index = 0; index < 2000; index++) {
        g_string_append_printf(text, " -> n%d", index);
    }
    g_string_append(text, " a -> b }");
    g_autoptr(tl_workload) workload = load(write_text("a.dot", text->str), NULL);
    assert_figures(workload, 2004, 2001, 2004 * US, 2001 * US);
}

static void a_workflow_needs_its_parents(void **state)
{
    (void)state;
    const char *text = "{\"schemaVersion\": \"1.4\", \"workflow\": {\"tasks\": ["
                       "{\"name\": \"a\", \"children\": [\"b\"]}, {\"name\": \"b\"}]}}";
    assert_refused(write_text("a.json", text), NULL, "task \"a\" has \"children\"");
}

int run_graph_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stg_forms_agree), cmocka_unit_test(stg_faults_are_named),
        cmocka_unit_test(dot_forms_agree), cmocka_unit_test(dot_faults_are_named),
        cmocka_unit_test(dot_limits_hold), cmocka_unit_test(a_workflow_needs_its_parents),
    };
    return RUN_GROUP(tests);
}
