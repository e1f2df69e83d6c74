/* What the files of the scenario reader share. */
#ifndef TASKLAB_SIM_WORKLOAD_READERS_SCENARIO_H
#define TASKLAB_SIM_WORKLOAD_READERS_SCENARIO_H

#include "sim/input/document.h"
#include "sim/workload/model.h"

typedef struct tl_scenario {
    tl_document *document;
    tl_workload *workload;
    double unit_ns;
    bool has_bare_numbers;
    int64_t first_arrival_ns; /* Among the listed tasks. */
    GPtrArray *class_names;   /* In order, and ending with NULL. */
    GHashTable *class_indexes;
    GHashTable *key_numbers; /* Of exclusion keys, by name. */
} tl_scenario;

/* These give 0, the model's default, for a value that is absent. */
int64_t tl_scenario_time_ns(tl_scenario *scenario, const json_t *value);
uint32_t tl_scenario_count(tl_scenario *scenario, const json_t *value, uint32_t maximum);
uint32_t tl_scenario_class(tl_scenario *scenario, const json_t *name);

/* Requires a key that this kind of item uses, and refuses one that it would ignore. */
void tl_scenario_check_use(tl_scenario *scenario, const json_t *item, const char *key, bool is_used,
                           const char *kind);

/* Adds each class of the mapping to the workload. */
void tl_scenario_read_classes(tl_scenario *scenario, json_t *classes);

#endif
