/* Scenarios: every field of the model, and the errors. */
#include "tests/readers/groups.h"
#include "tests/support/loading.h"

static const char everything[] =
    "version: 1\n"
    "description: one of each\n"
    "unit: ms\n"
    "submitters: 3\n"
    "play: futures\n"
    "classes:\n"
    "  web:\n"
    "    compute: {mean: 2, distribution: pareto}\n"
    "    block: 3us\n"
    "    priority: -4\n"
    "    deadline: 5\n"
    "    failure: 0.25\n"
    "    timeout: 6\n"
    "    cancel: 0.5\n"
    "    cancel_after: 7\n"
    "    children: {shape: unbalanced, class: part, count: 2, depth: 8, root_count: 9,\n"
    "               probability: 0.125}\n"
    "  part: {compute: 1}\n"
    "  fuse:\n"
    "    registered: {instances: 10, importance: 11, criticality: 12, rules: [waiting, history],\n"
    "                 keys: [disk, bus], key_pool: 5, dependencies: sense, freshness: 13,\n"
    "                 companions: [sense], churn: 0.75, lookups: 14}\n"
    "  sense: {registered: {keys: bus}}\n"
    "sources:\n"
    "  - {class: web, rate: 1e3, burst: 15, start: 16, tasks: 17}\n"
    "  - {class: sense, period: 18, duration: 1s}\n"
    "  - {class: fuse, arrivals: even, rate: 19, tasks: 1}\n"
    "tasks:\n"
    "  - {name: last, compute: 20, block: 21, arrival: 22, after: [first]}\n"
    "  - {name: first, class: part}\n";

static void classes_hold_every_field(void **state)
{
    (void)state;
    g_autoptr(tl_workload) workload = load(write_text("all.yaml", everything), NULL);
    const tl_class *web = tl_workload_class(workload, 0);
    assert_string_equal(web->name, "web");
    assert_true(web->compute.mean_ns == 2 * MS && web->compute.distribution == TL_PARETO);
    assert_true(web->block.mean_ns == 3 * US && web->block.distribution == TL_CONSTANT);
    assert_true(web->priority == -4 && web->deadline_ns == 5 * MS && web->failure == 0.25);
    assert_true(web->timeout_ns == 6 * MS && web->cancel == 0.5 && web->cancel_after_ns == 7 * MS);
    const tl_children *children = &web->children;
    assert_true(children->shape == TL_UNBALANCED && children->class_index == 1);
    assert_true(children->count == 2 && children->depth == 8 && children->root_count == 9);
    assert_true(children->probability == 0.125);
    assert_int_equal(web->registration.instances, 0);

    const tl_registration *fuse = &tl_workload_class(workload, 2)->registration;
    const tl_registration *sense = &tl_workload_class(workload, 3)->registration;
    assert_true(fuse->instances == 10 && fuse->importance == 11 && fuse->criticality == 12);
    assert_int_equal(fuse->rules, TL_CLASS_RULE_WAITING | TL_CLASS_RULE_HISTORY);
    assert_true(fuse->keys.count == 2 && fuse->keys.items[0] != fuse->keys.items[1]);
    assert_true(sense->keys.count == 1 && sense->keys.items[0] == fuse->keys.items[1]);
    assert_true(fuse->dependencies.count == 1 && fuse->dependencies.items[0] == 3);
    assert_true(fuse->companions.count == 1 && fuse->companions.items[0] == 3);
    assert_true(fuse->key_pool == 5 && fuse->freshness_ns == 13 * MS);
    assert_true(fuse->churn == 0.75 && fuse->lookups == 14);
}

static void sources_and_tasks_hold_every_field(void **state)
{
    (void)state;
    g_autoptr(tl_workload) workload = load(write_text("all", everything), NULL);
    assert_true(workload->submitters == 3 && workload->play == TL_PLAY_FUTURES);
    assert_int_equal(workload->notes->len, 0);
    const tl_source *sources = tl_workload_source(workload, 0);
    assert_true(sources[0].arrivals == TL_BURSTY && sources[0].rate_per_s == 1000);
    assert_true(sources[0].burst == 15 && sources[0].start_ns == 16 * MS && sources[0].tasks == 17);
    assert_true(sources[1].arrivals == TL_PERIODIC && sources[1].class_index == 3);
    assert_true(sources[1].period_ns == 18 * MS && sources[1].duration_ns == SECOND);
    assert_int_equal(sources[2].arrivals, TL_EVEN);

    const tl_table *table = &workload->table;
    assert_true(table->count == 2 && table->edges == 1 && table->parents[0] == 1);
    assert_true(table->compute_ns[0] == 20 * MS && table->block_ns[0] == 21 * MS);
    assert_true(table->arrival_ns[0] == 22 * MS && table->compute_ns[1] == MS);
    assert_int_equal(tl_workload_class(workload, table->class_index[0])->priority, 0);
}

static void a_load_becomes_a_rate(void **state)
{
    (void)state;
    const char *text = "version: 1\nclasses: {a: {compute: 100}}\nsources: {load: 0.5, tasks: 9}\n";
    g_autoptr(tl_workload) workload = load(write_text("load.yml", text), NULL);
    assert_int_equal(tl_workload_source(workload, 0)->arrivals, TL_POISSON);
    assert_float_equal(tl_workload_source(workload, 0)->rate_per_s, 5000, 0.001);
    assert_true(has_note(workload, "--unit"));
}

static void assert_scenario_refused(const char *body, const char *cause)
{
    g_autofree char *text = g_strconcat("version: 1\n", body, NULL);
    assert_refused(write_text("bad.yaml", text), NULL, cause);
}

static void faults_name_their_line(void **state)
{
    (void)state;
    assert_refused(write_text("new.yaml", "version: 2\nnovel: 1\n"), NULL, "a newer tasklab");
    assert_scenario_refused("", "no tasks");
    assert_scenario_refused("classes:\n  a:\n    priorty: 1\n",
                            "line 4: unknown key \"priorty\"; the nearest is \"priority\"");
    assert_scenario_refused("classes: {web: , db: }\nsources:\n- {class: wbe, tasks: 1}\n",
                            "line 4: unknown class \"wbe\"; the nearest is \"web\"");
    assert_scenario_refused("classes: [a]\n", "line 2: expected a name for each class");
    assert_scenario_refused("classes: {a: {failure: 2}}\n", "line 2: 2 is not between 0 and 1");
    assert_scenario_refused("classes: {a: {compute: 1 week}}\n", "unknown unit");
    assert_scenario_refused("classes: {a: {children: {depth: 3}}}\n", "\"count\" is missing");
    assert_scenario_refused("classes: {a: {children: {count: 2, probability: 1}}}\n", "no effect");
    assert_scenario_refused("classes: {a: }\nsources: {rate: 1}\n",
                            "line 3: the source never ends");
    assert_scenario_refused("classes: {a: }\nsources: {period: 1s, rate: 1, tasks: 1}\n",
                            "line 3: \"rate\" has no effect");
    assert_scenario_refused("tasks:\n- {name: a}\n- {name: a}\n", "line 4: two tasks are named");
    assert_scenario_refused("tasks:\n- name: a\n  after:\n  - b\n",
                            "line 5: there is no task named");
    assert_scenario_refused("tasks: [{name: a, after: b}, {name: b, after: a}]\n", "cycle");
    assert_scenario_refused("classes: {a: {compute: {mean: 1s, distribution: exp}}}\n"
                            "tasks: {class: a}\n",
                            "line 3: a listed task cannot draw");
}

/* Returns how many examples in a workload format the page has. */
static size_t load_examples(const char *page)
{
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(page, &text, NULL, NULL));
    g_auto(GStrv) pieces = g_strsplit(text, "```", -1);
    size_t count = 0;
    for (char **piece = pieces; *piece != NULL; piece++) {
        tl_span rest = tl_span_of(*piece);
        if (tl_span_skip(&rest, "yaml\n") || tl_span_skip(&rest, "csv\n") ||
            tl_span_skip(&rest, "dot\n")) {
            tl_workload_free(load(write_bytes("example", rest), NULL));
            count++;
        }
    }
    return count;
}

static void documented_examples_load(void **state)
{
    (void)state;
    assert_true(load_examples(DOCS "/formats.md") > 0);
    assert_true(load_examples(DOCS "/scenarios.md") > 0);
}

int run_scenario_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(classes_hold_every_field),
        cmocka_unit_test(sources_and_tasks_hold_every_field),
        cmocka_unit_test(a_load_becomes_a_rate),
        cmocka_unit_test(faults_name_their_line),
        cmocka_unit_test(documented_examples_load),
    };
    return RUN_GROUP(tests);
}
