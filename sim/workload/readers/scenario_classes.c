/* A scenario's classes: the kinds of task, what they fork, and how they are registered. */
#include "sim/workload/readers/scenario.h"

static double read_probability(tl_scenario *scenario, const json_t *value)
{
    return tl_document_real(scenario->document, value, 0, 1, 0);
}

static int32_t read_rank(tl_scenario *scenario, const json_t *value)
{
    return (int32_t)tl_document_integer(scenario->document, value, INT32_MIN, INT32_MAX, 0);
}

/* "5ms", or "{mean: 5ms, distribution: exp}". */
static tl_duration read_duration(tl_scenario *scenario, json_t *value)
{
    tl_document *document = scenario->document;
    if (!json_is_object(value)) {
        return (tl_duration){.mean_ns = tl_scenario_time_ns(scenario, value)};
    }
    tl_document_keys(document, value, TL_NAMES("mean", "distribution"));
    tl_duration duration = {0};
    duration.mean_ns = tl_scenario_time_ns(scenario, tl_document_require(document, value, "mean"));
    duration.distribution = (tl_distribution)tl_document_choice(
        document, json_object_get(value, "distribution"), tl_distribution_names, TL_CONSTANT);
    return duration;
}

static tl_children read_children(tl_scenario *scenario, json_t *item, uint32_t own_class)
{
    tl_document *document = scenario->document;
    tl_children children = {0};
    if (!tl_document_keys(
            document, item,
            TL_NAMES("shape", "class", "count", "depth", "root_count", "probability"))) {
        return children;
    }
    children.shape = (tl_shape)tl_document_choice(document, json_object_get(item, "shape"),
                                                  tl_shape_names, TL_REGULAR);
    bool has_count = children.shape == TL_REGULAR || children.shape == TL_UNBALANCED;
    tl_scenario_check_use(scenario, item, "count", has_count, tl_shape_names[children.shape]);
    tl_scenario_check_use(scenario, item, "root_count", children.shape == TL_UNBALANCED,
                          tl_shape_names[children.shape]);
    tl_scenario_check_use(scenario, item, "probability", children.shape == TL_UNBALANCED,
                          tl_shape_names[children.shape]);
    if (children.shape == TL_FIBONACCI || children.shape == TL_UNBALANCED) {
        tl_document_require(document, item, "depth");
    }
    const json_t *class = json_object_get(item, "class");
    children.class_index = class != NULL ? tl_scenario_class(scenario, class) : own_class;
    children.count = tl_scenario_count(scenario, json_object_get(item, "count"), TL_MAX_CHILDREN);
    children.depth =
        (uint32_t)tl_document_integer(document, json_object_get(item, "depth"), 0, TL_MAX_DEPTH, 1);
    children.root_count =
        tl_scenario_count(scenario, json_object_get(item, "root_count"), TL_MAX_CHILDREN);
    children.probability = read_probability(scenario, json_object_get(item, "probability"));
    return children;
}

/* Exclusion keys have any names, and are numbered as they appear. */
static uint32_t key_number(tl_scenario *scenario, const json_t *name)
{
    const char *text = tl_document_string(scenario->document, name, "");
    void *number = NULL;
    if (!g_hash_table_lookup_extended(scenario->key_numbers, text, NULL, &number)) {
        number = GUINT_TO_POINTER(g_hash_table_size(scenario->key_numbers));
        g_hash_table_insert(scenario->key_numbers, (char *)text, number);
    }
    return GPOINTER_TO_UINT(number);
}

static tl_links read_links(tl_scenario *scenario, json_t *list,
                           uint32_t (*number_of)(tl_scenario *, const json_t *))
{
    tl_links links = {0};
    if (tl_document_length(list) > TL_MAX_LINKS) {
        tl_document_fail(scenario->document, list, "the list is longer than the limit of %d",
                         TL_MAX_LINKS);
        return links;
    }
    for (; links.count < tl_document_length(list); links.count++) {
        links.items[links.count] = number_of(scenario, tl_document_item(list, links.count));
    }
    return links;
}

static unsigned read_rules(tl_scenario *scenario, json_t *list)
{
    static const unsigned flags[] = {TL_CLASS_RULE_IMPORTANCE, TL_CLASS_RULE_RELATIVES,
                                     TL_CLASS_RULE_WAITING, TL_CLASS_RULE_HISTORY};
    const char *const *names = TL_NAMES("importance", "relatives", "waiting", "history");
    unsigned rules = 0;
    for (size_t index = 0; index < tl_document_length(list); index++) {
        rules |=
            flags[tl_document_choice(scenario->document, tl_document_item(list, index), names, 0)];
    }
    return rules;
}

static tl_registration read_registration(tl_scenario *scenario, json_t *item)
{
    tl_registration result = {0};
    if (!tl_document_keys(scenario->document, item,
                          TL_NAMES("instances", "importance", "criticality", "rules", "keys",
                                   "key_pool", "dependencies", "freshness", "companions", "churn",
                                   "lookups"))) {
        return result;
    }
    result.instances = (uint32_t)tl_document_integer(
        scenario->document, json_object_get(item, "instances"), 1, TL_MAX_INSTANCES, 1);
    result.importance = read_rank(scenario, json_object_get(item, "importance"));
    result.criticality = read_rank(scenario, json_object_get(item, "criticality"));
    result.rules = read_rules(scenario, json_object_get(item, "rules"));
    result.keys = read_links(scenario, json_object_get(item, "keys"), key_number);
    result.key_pool =
        tl_scenario_count(scenario, json_object_get(item, "key_pool"), TL_MAX_INSTANCES);
    result.dependencies =
        read_links(scenario, json_object_get(item, "dependencies"), tl_scenario_class);
    result.freshness_ns = tl_scenario_time_ns(scenario, json_object_get(item, "freshness"));
    result.companions =
        read_links(scenario, json_object_get(item, "companions"), tl_scenario_class);
    result.churn = read_probability(scenario, json_object_get(item, "churn"));
    result.lookups =
        tl_scenario_count(scenario, json_object_get(item, "lookups"), TL_MAX_INSTANCES);
    return result;
}

static void read_class(tl_scenario *scenario, const char *name, json_t *item)
{
    if (tl_document_length(item) > 0) {
        tl_document_keys(scenario->document, item,
                         TL_NAMES("compute", "block", "priority", "deadline", "failure", "timeout",
                                  "cancel", "cancel_after", "children", "registered"));
    }
    tl_class class = {.name = name};
    class.compute = read_duration(scenario, json_object_get(item, "compute"));
    class.block = read_duration(scenario, json_object_get(item, "block"));
    class.priority = read_rank(scenario, json_object_get(item, "priority"));
    class.deadline_ns = tl_scenario_time_ns(scenario, json_object_get(item, "deadline"));
    class.failure = read_probability(scenario, json_object_get(item, "failure"));
    class.timeout_ns = tl_scenario_time_ns(scenario, json_object_get(item, "timeout"));
    class.cancel = read_probability(scenario, json_object_get(item, "cancel"));
    class.cancel_after_ns = tl_scenario_time_ns(scenario, json_object_get(item, "cancel_after"));
    class.children = read_children(scenario, json_object_get(item, "children"),
                                   scenario->workload->classes->len);
    class.registration = read_registration(scenario, json_object_get(item, "registered"));
    tl_workload_add_class(scenario->workload, &class);
}

void tl_scenario_read_classes(tl_scenario *scenario, json_t *classes)
{
    if (tl_document_length(classes) > 0 && !json_is_object(classes)) {
        tl_document_fail(scenario->document, classes,
                         "expected a name for each class, as in \"web: {compute: 1ms}\"");
    } else if (json_object_size(classes) > TL_MAX_CLASSES) {
        tl_document_fail(scenario->document, classes, "more than the limit of %d classes",
                         TL_MAX_CLASSES);
        return;
    }
    /* All names first, since a class may name one that follows it. */
    const char *name = NULL;
    json_t *item = NULL;
    json_object_foreach(classes, name, item)
    {
        guint index = g_hash_table_size(scenario->class_indexes);
        g_hash_table_insert(scenario->class_indexes, (char *)name, GUINT_TO_POINTER(index));
        g_ptr_array_insert(scenario->class_names, (gint)index, (char *)name);
    }
    json_object_foreach(classes, name, item)
    {
        read_class(scenario, name, item);
    }
}
