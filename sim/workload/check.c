/* The rules that a workload must keep, whoever made it. */
#include "sim/workload/model.h"

#include <math.h>

#include "sim/workload/table.h"

static bool is_time(int64_t time_ns)
{
    return time_ns >= 0 && time_ns <= TL_MAX_TIME_NS;
}

static bool is_share(double share)
{
    return share >= 0 && share <= 1;
}

static bool is_duration(const tl_duration *duration)
{
    return is_time(duration->mean_ns) && duration->distribution <= TL_UNIFORM;
}

static bool links_are_below(const tl_links *links, uint32_t limit)
{
    if (links->count > TL_MAX_LINKS) {
        return false;
    }
    for (uint32_t link = 0; link < links->count; link++) {
        if (links->items[link] >= limit) {
            return false;
        }
    }
    return true;
}

/* Each of these three returns what is wrong, or NULL. */
static const char *fault_of_children(const tl_children *children, uint32_t classes)
{
    if (children->shape == TL_NO_CHILDREN) {
        return NULL;
    }
    if (children->shape > TL_UNBALANCED || children->class_index >= classes) {
        return "its children's shape or class does not exist";
    }
    if (children->count > TL_MAX_CHILDREN || children->root_count > TL_MAX_CHILDREN) {
        return "a task has at most " G_STRINGIFY(TL_MAX_CHILDREN) " children";
    }
    if (children->depth > TL_MAX_DEPTH) {
        return "children nest at most " G_STRINGIFY(TL_MAX_DEPTH) " deep";
    }
    return is_share(children->probability) ? NULL : "a probability must be from 0 to 1";
}

static const char *fault_of_class(const tl_class *class, uint32_t classes)
{
    const tl_registration *registration = &class->registration;
    if (!is_duration(&class->compute) || !is_duration(&class->block) ||
        !is_time(class->deadline_ns) || !is_time(class->timeout_ns) ||
        !is_time(class->cancel_after_ns) || !is_time(registration->freshness_ns)) {
        return "a time must be from 0 to 73 years";
    }
    if (!is_share(class->failure) || !is_share(class->cancel) || !is_share(registration->churn)) {
        return "a probability must be from 0 to 1";
    }
    if (registration->instances > TL_MAX_INSTANCES || registration->key_pool > TL_MAX_INSTANCES ||
        registration->lookups > TL_MAX_INSTANCES) {
        return "instances, pooled keys and lookups are at most " G_STRINGIFY(TL_MAX_INSTANCES);
    }
    if (registration->importance < 0 || registration->criticality < 0 ||
        registration->rules > TL_CLASS_EVERY_RULE) {
        return "importance and criticality cannot be negative, and the rules must exist";
    }
    if (!links_are_below(&registration->keys, UINT32_C(1) << 31) ||
        !links_are_below(&registration->dependencies, classes) ||
        !links_are_below(&registration->companions, classes)) {
        return "it names a key or class that does not exist";
    }
    if (registration->freshness_ns > 0 && registration->dependencies.count == 0) {
        return "a freshness needs a dependency";
    }
    return fault_of_children(&class->children, classes);
}

static const char *fault_of_source(const tl_source *source)
{
    if (!is_time(source->start_ns) || !is_time(source->duration_ns) ||
        !is_time(source->period_ns)) {
        return "a time must be from 0 to 73 years";
    }
    if (source->tasks == 0 && (source->duration_ns == 0 || source->arrivals == TL_AT_ONCE)) {
        return source->arrivals == TL_AT_ONCE ? "it needs a number of tasks"
                                              : "it needs a number of tasks or a duration";
    }
    if (!isfinite(source->rate_per_s) || source->rate_per_s < 0 || !isfinite(source->load) ||
        source->load < 0) {
        return "a rate or load must be above 0";
    }
    if ((source->arrivals == TL_PERIODIC) != (source->period_ns > 0)) {
        return "periodic arrivals, and no others, need a period above 0";
    }
    if ((source->arrivals == TL_BURSTY) != (source->burst > 0)) {
        return "bursty arrivals, and no others, need a burst of at least 1";
    }
    int rates = (source->rate_per_s > 0) + (source->load > 0);
    switch (source->arrivals) {
    case TL_AT_ONCE:
    case TL_PERIODIC:
        return rates == 0 ? NULL : "at-once and periodic arrivals take no rate or load";
    case TL_POISSON:
    case TL_EVEN:
    case TL_BURSTY:
        return rates == 1 ? NULL : "it needs a rate or a load above 0, and not both";
    }
    return "its kind of arrivals does not exist";
}

static void register_class(tl_workload *workload, uint32_t index)
{
    tl_registration *registration = &tl_workload_class(workload, index)->registration;
    registration->instances = MAX(registration->instances, 1);
}

static void imply_registration(tl_workload *workload, uint32_t index)
{
    const tl_registration *stated = &tl_workload_class(workload, index)->registration;
    if (stated->importance != 0 || stated->criticality != 0 || stated->rules != 0 ||
        stated->keys.count > 0 || stated->key_pool > 0 || stated->dependencies.count > 0 ||
        stated->companions.count > 0 || stated->churn > 0 || stated->lookups > 0) {
        register_class(workload, index);
    }
    for (uint32_t link = 0; link < stated->dependencies.count; link++) {
        register_class(workload, stated->dependencies.items[link]);
    }
    for (uint32_t link = 0; link < stated->companions.count; link++) {
        register_class(workload, stated->companions.items[link]);
    }
}

enum visit {
    UNSEEN,
    ON_PATH,
    CLEARED
};

static bool check_dependencies(const tl_workload *workload, uint32_t index, enum visit *visits,
                               GError **error)
{
    const tl_class *class = tl_workload_class(workload, index);
    if (visits[index] == ON_PATH) {
        return tl_workload_fail(error, "class \"%s\" is on a cycle of dependencies", class->name);
    }
    if (visits[index] == UNSEEN) {
        const tl_links *dependencies = &class->registration.dependencies;
        visits[index] = ON_PATH;
        for (uint32_t link = 0; link < dependencies->count; link++) {
            if (!check_dependencies(workload, dependencies->items[link], visits, error)) {
                return false;
            }
        }
        visits[index] = CLEARED;
    }
    return true;
}

static bool check_classes(tl_workload *workload, GError **error)
{
    uint32_t count = workload->classes->len;
    for (uint32_t index = 0; index < count; index++) {
        const tl_class *class = tl_workload_class(workload, index);
        const char *fault = fault_of_class(class, count);
        if (fault != NULL) {
            return tl_workload_fail(error, "class \"%s\": %s", class->name, fault);
        }
        imply_registration(workload, index);
    }
    enum visit visits[TL_MAX_CLASSES] = {UNSEEN};
    uint64_t instances = 0;
    for (uint32_t index = 0; index < count; index++) {
        instances += tl_workload_class(workload, index)->registration.instances;
        if (!check_dependencies(workload, index, visits, error)) {
            return false;
        }
    }
    if (instances > TL_MAX_INSTANCES) {
        return tl_workload_fail(error, "a workload registers at most %d tasks", TL_MAX_INSTANCES);
    }
    return true;
}

static bool check_sources(const tl_workload *workload, GError **error)
{
    for (uint32_t index = 0; index < workload->sources->len; index++) {
        const tl_source *source = tl_workload_source(workload, index);
        if (source->class_index >= workload->classes->len) {
            return tl_workload_fail(error, "source %u: its class does not exist", index + 1);
        }
        const tl_class *class = tl_workload_class(workload, source->class_index);
        const char *fault = fault_of_source(source);
        if (fault != NULL) {
            return tl_workload_fail(error, "the source of \"%s\": %s", class->name, fault);
        }
        if (class->children.shape == TL_NO_CHILDREN) {
            continue;
        }
        const tl_class *child = tl_workload_class(workload, class->children.class_index);
        if (child != class && (child->registration.instances > 0 || child->cancel > 0)) {
            return tl_workload_fail(
                error, "class \"%s\": children cannot be registered or cancelled", child->name);
        }
    }
    return true;
}

static bool check_table(const tl_workload *workload, GError **error)
{
    const tl_table *table = &workload->table;
    /* Without that column all are of one class, so the first speaks for the rest. */
    uint32_t count = table->class_index != NULL ? table->count : MIN(table->count, 1);
    for (uint32_t task = 0; task < count; task++) {
        uint32_t index = tl_table_class(table, task);
        if (index >= workload->classes->len) {
            return tl_workload_fail(error, "the class of task %u does not exist", task + 1);
        }
        const tl_class *class = tl_workload_class(workload, index);
        if (class->timeout_ns > 0 || class->cancel > 0 || class->children.shape != TL_NO_CHILDREN ||
            class->registration.instances > 0) {
            return tl_workload_fail(error,
                                    "class \"%s\": listed tasks cannot time out, be cancelled, "
                                    "have children or be registered; give the class a source",
                                    class->name);
        }
    }
    return true;
}

bool tl_workload_check(tl_workload *workload, GError **error)
{
    if (workload->sources->len == 0 && workload->table.count == 0) {
        return tl_workload_fail(error, "there are no tasks");
    }
    if (workload->classes->len > TL_MAX_CLASSES || workload->sources->len > TL_MAX_SOURCES ||
        workload->submitters > TL_MAX_SUBMITTERS) {
        return tl_workload_fail(error,
                                "a workload has at most %d classes, %d sources and %d submitters",
                                TL_MAX_CLASSES, TL_MAX_SOURCES, TL_MAX_SUBMITTERS);
    }
    if (workload->play > TL_PLAY_PERMITS) {
        return tl_workload_fail(error, "the way to play the graph does not exist");
    }
    if (workload->classes->len == 0) {
        tl_workload_add_class(workload, &(tl_class){0});
    }
    workload->submitters = MAX(workload->submitters, 1);
    return check_classes(workload, error) && check_sources(workload, error) &&
           check_table(workload, error);
}
