/* The values that a scenario's classes, sources and tasks have in common. */
#include "sim/input/quantity.h"
#include "sim/workload/readers/scenario.h"

int64_t tl_scenario_time_ns(tl_scenario *scenario, const json_t *value)
{
    int64_t time_ns = tl_document_time_ns(scenario->document, value, scenario->unit_ns, 0);
    if (time_ns > TL_MAX_TIME_NS) {
        tl_document_fail(scenario->document, value, "the time is past the limit of 73 years");
        return 0;
    }
    if (time_ns != 0 && tl_time_is_bare(tl_span_of(json_string_value(value)))) {
        scenario->has_bare_numbers = true;
    }
    return time_ns;
}

uint32_t tl_scenario_count(tl_scenario *scenario, const json_t *value, uint32_t maximum)
{
    return (uint32_t)tl_document_integer(scenario->document, value, 0, maximum, 0);
}

uint32_t tl_scenario_class(tl_scenario *scenario, const json_t *name)
{
    const char *text = tl_document_string(scenario->document, name, NULL);
    void *index = NULL;
    if (text == NULL || g_hash_table_lookup_extended(scenario->class_indexes, text, NULL, &index) ||
        scenario->document->error != NULL) {
        return GPOINTER_TO_UINT(index);
    }
    const char *nearest = tl_nearest_name(text, (const char *const *)scenario->class_names->pdata);
    if (nearest != NULL) {
        tl_document_fail(scenario->document, name, "unknown class \"%.80s\"; the nearest is \"%s\"",
                         text, nearest);
    } else {
        tl_document_fail(scenario->document, name,
                         "unknown class \"%.80s\"; describe it under \"classes\"", text);
    }
    return 0;
}

void tl_scenario_check_use(tl_scenario *scenario, const json_t *item, const char *key, bool is_used,
                           const char *kind)
{
    const json_t *value = json_object_get(item, key);
    if (is_used) {
        tl_document_require(scenario->document, item, key);
    } else if (value != NULL) {
        tl_document_fail(scenario->document, value, "\"%s\" has no effect with \"%s\"", key, kind);
    }
}
