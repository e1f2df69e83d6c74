/* WfFormat, the WfCommons project's JSON for scientific workflows, versions 1.0 to 1.5.
 *
 * Only tasks, their parents and their run times are used. From 1.5 the run times stand apart from
 * the graph, in an optional record of an execution.
 */
#include <jansson.h>
#include <string.h>

#include "sim/workload/builder.h"
#include "sim/workload/readers/formats.h"
#include "sim/workload/units.h"

typedef struct layout {
    const char *version;
    const char *list; /* Under "workflow", or under its two parts. */
    const char *key;
    const char *run_time;
    const char *cores;
    bool has_parts;
} layout;

static const layout layouts[] = {
    {"1.0", "jobs", "name", "runtime", "cores", false},
    {"1.1", "jobs", "name", "runtime", "cores", false},
    {"1.2", "jobs", "name", "runtime", "cores", false},
    {"1.3", "tasks", "name", "runtime", "cores", false},
    {"1.4", "tasks", "name", "runtimeInSeconds", "cores", false},
    {"1.5", "tasks", "id", "runtimeInSeconds", "coreCount", true},
};

typedef struct reading {
    const layout *layout;
    tl_workload *workload;
    tl_builder *builder;
    GHashTable *executions; /* From a task's key to the object that holds its run time. */
    int64_t unknown_ns;     /* What a task without a run time takes. */
    size_t untimed;
} reading;

static const layout *find_layout(const json_t *root, GError **error)
{
    const json_t *stated = json_object_get(root, "schemaVersion");
    if (!json_is_object(json_object_get(root, "workflow")) || stated == NULL) {
        tl_workload_fail(error, "this JSON is not WfFormat, which has a \"schemaVersion\" and a "
                                "\"workflow\"");
        return NULL;
    }
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    const char *version = json_is_string(stated) ? json_string_value(stated)
                                                 : g_ascii_formatd(number, sizeof number, "%.1f",
                                                                   json_number_value(stated));
    for (size_t index = 0; index < G_N_ELEMENTS(layouts); index++) {
        if (strcmp(version, layouts[index].version) == 0) {
            return &layouts[index];
        }
    }
    tl_workload_fail(error, "WfFormat version \"%s\" is not known; 1.0 to 1.5 are", version);
    return NULL;
}

static const char *key_of(const reading *state, const json_t *task, size_t index, GError **error)
{
    const char *key = json_string_value(json_object_get(task, state->layout->key));
    if (key == NULL) {
        tl_workload_fail(error, "task %zu has no \"%s\" that is a string", index + 1,
                         state->layout->key);
    }
    return key;
}

static bool index_executions(reading *state, const json_t *executions, GError **error)
{
    for (size_t index = 0; index < json_array_size(executions); index++) {
        json_t *execution = json_array_get(executions, index);
        const char *key = key_of(state, execution, index, error);
        if (key == NULL) {
            return false;
        }
        if (!g_hash_table_insert(state->executions, (char *)key, execution)) {
            return tl_workload_fail(error, "two tasks are named \"%s\"", key);
        }
    }
    return true;
}

static bool read_run_time(reading *state, tl_row *row, GError **error)
{
    const json_t *execution = g_hash_table_lookup(state->executions, row->name);
    const json_t *seconds = json_object_get(execution, state->layout->run_time);
    if (json_number_value(json_object_get(execution, state->layout->cores)) > 1) {
        tl_workload_note(state->workload, "some tasks ran on several cores; here each takes one");
    }
    if (seconds == NULL) {
        state->untimed++;
        row->compute_ns = state->unknown_ns;
        return true;
    }
    if (!json_is_number(seconds) ||
        !tl_time_from_number(json_number_value(seconds), 1e9, &row->compute_ns)) {
        return tl_workload_fail(error,
                                "the \"%s\" of task \"%s\" is not a number of seconds from 0 to "
                                "73 years",
                                state->layout->run_time, row->name);
    }
    return true;
}

static bool read_task(reading *state, const json_t *task, uint32_t index, GError **error)
{
    tl_row row = {.name = key_of(state, task, index, error)};
    if (row.name == NULL || !read_run_time(state, &row, error) ||
        !tl_builder_add(state->builder, &row, error)) {
        return false;
    }
    const json_t *parents = json_object_get(task, "parents");
    bool is_list = parents == NULL || json_is_array(parents);
    for (size_t edge = 0; is_list && edge < json_array_size(parents); edge++) {
        const char *parent = json_string_value(json_array_get(parents, edge));
        is_list = parent != NULL;
        if (is_list && !tl_builder_depend_on_name(state->builder, index, parent, error)) {
            return false;
        }
    }
    return is_list ||
           tl_workload_fail(error, "the \"parents\" of task \"%s\" are not a list of strings",
                            row.name);
}

static bool check_executions(const reading *state, const json_t *executions, GError **error)
{
    for (size_t index = 0; index < json_array_size(executions); index++) {
        const char *key = key_of(state, json_array_get(executions, index), index, NULL);
        uint32_t task = 0;
        if (!tl_builder_find(state->builder, key, &task)) {
            return tl_workload_fail(error,
                                    "task \"%s\" is in the execution, but not in the "
                                    "specification",
                                    key);
        }
    }
    return true;
}

/* A file that lists only children would be read as independent tasks. */
static bool check_no_children(const reading *state, const json_t *tasks, GError **error)
{
    for (size_t index = 0; index < json_array_size(tasks); index++) {
        const json_t *task = json_array_get(tasks, index);
        if (json_array_size(json_object_get(task, "children")) > 0) {
            return tl_workload_fail(error,
                                    "task \"%s\" has \"children\", but no task has "
                                    "\"parents\", which give the dependencies",
                                    key_of(state, task, index, NULL));
        }
    }
    return true;
}

static bool has_run_times(const layout *shape, const json_t *executions)
{
    for (size_t index = 0; index < json_array_size(executions); index++) {
        if (json_object_get(json_array_get(executions, index), shape->run_time) != NULL) {
            return true;
        }
    }
    return false;
}

static bool read_workflow(const json_t *root, const tl_input *input, tl_workload *workload,
                          GError **error)
{
    const layout *shape = find_layout(root, error);
    if (shape == NULL) {
        return false;
    }
    const json_t *workflow = json_object_get(root, "workflow");
    const json_t *tasks = json_object_get(workflow, shape->list);
    const json_t *executions = tasks;
    if (shape->has_parts) {
        tasks = json_object_get(json_object_get(workflow, "specification"), shape->list);
        executions = json_object_get(json_object_get(workflow, "execution"), shape->list);
    }
    if (!json_is_array(tasks)) {
        return tl_workload_fail(
            error, "WfFormat %s lists its tasks in workflow.%s%s, which is missing", shape->version,
            shape->has_parts ? "specification." : "", shape->list);
    }

    g_autoptr(tl_builder) builder = tl_builder_new(workload);
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
    reading state = {shape, workload, builder, by_key, 0, 0};
    bool is_timed = has_run_times(shape, executions);
    if (!is_timed) {
        tl_time_from_number(1, input->unit_ns, &state.unknown_ns);
    }
    bool is_read = index_executions(&state, executions, error);
    for (uint32_t index = 0; is_read && index < json_array_size(tasks); index++) {
        is_read = read_task(&state, json_array_get(tasks, index), index, error);
    }
    if (!is_timed) {
        tl_workload_note(workload, "the file has no run times, so every task takes %s, the --unit",
                         tl_time_format(input->unit_ns).text);
    } else if (state.untimed > 0) {
        tl_workload_note(workload, "tasks without a run time take none: %zu of them",
                         state.untimed);
    }
    return is_read && check_executions(&state, executions, error) &&
           tl_builder_finish(builder, error) &&
           (workload->table.edges > 0 || check_no_children(&state, tasks, error));
}

static bool read_wfformat(const tl_input *input, tl_workload *workload, GError **error)
{
    json_error_t cause;
    json_auto_t *root = json_loadb(input->text, input->length,
                                   JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &cause);
    if (root == NULL) {
        return TL_FAIL_AT(error, (size_t)MAX(cause.line, 0), "the JSON is truncated or invalid: %s",
                          cause.text);
    }
    return read_workflow(root, input, workload, error);
}

static bool is_wfformat(const tl_input *input)
{
    tl_span text = tl_span_trim(tl_input_span(input));
    return tl_input_names_format(input) ? strcmp(input->suffix, "json") == 0
                                        : tl_span_skip(&text, "{");
}

const tl_reader tl_wfformat_reader = {
    .name = "wfformat",
    .summary = "a WfCommons workflow in JSON, versions 1.0 to 1.5",
    .recognises = is_wfformat,
    .read = read_wfformat,
};
