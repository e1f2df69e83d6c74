/* WfFormat in each version, and its errors. test_public.c checks the public files. */
#include "tests/readers/groups.h"
#include "tests/support/loading.h"

/* The texts below use ' for ". */
static const char *write_json(const char *text)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    return write_text("workflow.json", json);
}

static const char *write_tasks(const char *tasks)
{
    g_autofree char *text =
        g_strdup_printf("{'schemaVersion':'1.3','workflow':{'tasks':[%s]}}", tasks);
    return write_json(text);
}

static void every_version_gives_the_same_graph(void **state)
{
    (void)state;
    const char *const versions[][3] = {{"1.0", "jobs", "runtime"},
                                       {"1.1", "jobs", "runtime"},
                                       {"1.2", "jobs", "runtime"},
                                       {"1.3", "tasks", "runtime"},
                                       {"1.4", "tasks", "runtimeInSeconds"}};
    for (size_t index = 0; index < G_N_ELEMENTS(versions); index++) {
        const char *time = versions[index][2];
        g_autofree char *text =
            g_strdup_printf("\xef\xbb\xbf{'schemaVersion':'%s','workflow':{'%s':[\r\n"
                            "{'name':'c','%s':1.000000001,'parents':['a','b','a']},"
                            "{'name':'a','%s':4.35,'parents':[]},{'name':'b','%s':2}]}}",
                            versions[index][0], versions[index][1], time, time, time);
        g_autoptr(tl_workload) workload = load(write_json(text), NULL);
        assert_figures(workload, 3, 2, 7350 * MS + 1, 5350 * MS + 1);
    }
    g_autoptr(tl_workload) latest = load(
        write_json("{'schemaVersion':'1.5','workflow':{'specification':{'tasks':["
                   "{'name':'x','id':'c','parents':['a','b']},{'name':'x','id':'a'},{'id':'b'}]},"
                   "'execution':{'tasks':[{'id':'a','runtimeInSeconds':4.35,'coreCount':4},"
                   "{'id':'b','runtimeInSeconds':2},{'id':'c','runtimeInSeconds':1.000000001}]}}}"),
        NULL);
    assert_figures(latest, 3, 2, 7350 * MS + 1, 5350 * MS + 1);
    assert_true(has_note(latest, "several cores"));
}

static void missing_run_times_are_noted(void **state)
{
    (void)state;
    g_autoptr(tl_workload) none =
        load(write_json("{'schemaVersion':'1.5','workflow':{'specification':{'tasks':["
                        "{'id':'a'},{'id':'b','parents':['a']}]}}}"),
             NULL);
    assert_figures(none, 2, 1, 2 * US, 2 * US);
    assert_true(has_note(none, "no run times"));
    g_autoptr(tl_workload) some = load(write_tasks("{'name':'a'},{'name':'b','runtime':1}"), NULL);
    assert_figures(some, 2, 0, SECOND, SECOND);
    assert_true(has_note(some, "without a run time"));
}

static void faults_are_named(void **state)
{
    (void)state;
    assert_refused("absent.json", NULL, "absent.json: No such file");
    assert_refused(write_json("{'workflow':\n{'tasks':[{'na"), NULL,
                   "line 2: the JSON is truncated");
    assert_refused(write_json("[1]"), NULL, "not WfFormat");
    assert_refused(write_json("{'schemaVersion':'2.0','workflow':{}}"), NULL, "version \"2.0\"");
    assert_refused(write_json("{'schemaVersion':1.5,'workflow':{}}"), NULL, "specification.tasks");
    assert_refused(write_json("{'schemaVersion':'1.5','workflow':{'specification':{'tasks':[]},"
                              "'execution':{'tasks':[{'id':'a'}]}}}"),
                   NULL, "task \"a\" is in the execution, but not");
    assert_refused(write_tasks(""), NULL, "workflow.json: there are no tasks");
    assert_refused(write_tasks("7"), NULL, "task 1 has no \"name\"");
    assert_refused(write_tasks("{'name':'a'},{'name':'a'}"), NULL, "two tasks are named \"a\"");
    assert_refused(write_tasks("{'name':'a','runtime':-1}"), NULL, "\"runtime\" of task \"a\"");
    assert_refused(write_tasks("{'name':'a','runtime':'1'}"), NULL, "\"runtime\" of task \"a\"");
    assert_refused(write_tasks("{'name':'a','parents':'b'}"), NULL, "not a list of strings");
    assert_refused(write_tasks("{'name':'a\\n','parents':['z']}"), NULL,
                   "names the parent \"z\", which is not in the file");
    assert_refused(write_tasks("{'name':'a','parents':['b']},{'name':'b','parents':['c']},"
                               "{'name':'c','parents':['b']}"),
                   NULL, "cycle: \"b\" -> \"c\" -> \"b\"");
}

int run_wfformat_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_version_gives_the_same_graph),
        cmocka_unit_test(missing_run_times_are_noted),
        cmocka_unit_test(faults_are_named),
    };
    return RUN_GROUP(tests);
}
