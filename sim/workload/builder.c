/* Collects tasks and edges as a reader meets them, and lays them out as a table. */
#include "sim/workload/builder.h"

#include "sim/workload/group.h"
#include "sim/workload/table.h"

#define CELLS_AT_ONCE 1024

/* A cell of a column, which grows to hold it. A call to GLib for each would take longer than all
 * else that a generator does for a task. */
#define CELL(column, type, index) g_array_index(with_room(column, index), type, index)

typedef struct early_edge {
    uint32_t task;
    const char *parent; /* Not added yet. */
} early_edge;

struct tl_builder {
    tl_workload *workload;
    uint32_t tasks;
    int64_t total_ns;
    /* The columns. All but the first stay short for as long as their values are 0. */
    GArray *compute_ns;
    GArray *block_ns;
    GArray *arrival_ns;
    GArray *class_index;
    GArray *names;
    GHashTable *numbers; /* From a name to its task. */

    uint32_t edges;
    GArray *edge_tasks;
    GArray *edge_parents;
    GArray *early_edges;
    uint32_t latest_task; /* Of the latest edge. */
    bool is_shuffled;     /* The edges did not come task by task. */
    bool has_late_parent; /* Some task follows one that does not have a lower number. */
};

static inline GArray *with_room(GArray *column, uint32_t index)
{
    return G_LIKELY(index < column->len) ? column : g_array_set_size(column, index + CELLS_AT_ONCE);
}

tl_builder *tl_builder_new(tl_workload *workload)
{
    tl_builder *builder = g_new0(tl_builder, 1);
    builder->workload = workload;
    builder->compute_ns = g_array_new(FALSE, FALSE, sizeof(int64_t));
    builder->block_ns = g_array_new(FALSE, TRUE, sizeof(int64_t));
    builder->arrival_ns = g_array_new(FALSE, TRUE, sizeof(int64_t));
    builder->class_index = g_array_new(FALSE, TRUE, sizeof(uint16_t));
    builder->names = g_array_new(FALSE, TRUE, sizeof(const char *));
    builder->numbers = g_hash_table_new(g_str_hash, g_str_equal);
    builder->edge_tasks = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    builder->edge_parents = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    builder->early_edges = g_array_new(FALSE, FALSE, sizeof(early_edge));
    return builder;
}

void tl_builder_free(tl_builder *builder)
{
    if (builder == NULL) {
        return;
    }
    g_array_unref(builder->compute_ns);
    g_array_unref(builder->block_ns);
    g_array_unref(builder->arrival_ns);
    g_array_unref(builder->class_index);
    g_array_unref(builder->names);
    g_hash_table_unref(builder->numbers);
    g_array_unref(builder->edge_tasks);
    g_array_unref(builder->edge_parents);
    g_array_unref(builder->early_edges);
    g_free(builder);
}

uint32_t tl_builder_count(const tl_builder *builder)
{
    return builder->tasks;
}

bool tl_builder_find(const tl_builder *builder, const char *name, uint32_t *task)
{
    gpointer number = NULL;
    if (!g_hash_table_lookup_extended(builder->numbers, name, NULL, &number)) {
        return false;
    }
    *task = GPOINTER_TO_UINT(number);
    return true;
}

static bool check_row(const tl_builder *builder, const tl_row *row, GError **error)
{
    if (builder->tasks == TL_MAX_TABLE_TASKS) {
        return tl_workload_fail(error, "there are more than %d tasks", TL_MAX_TABLE_TASKS);
    }
    if (row->class_index >= TL_MAX_CLASSES) {
        return tl_workload_fail(error, "there are more than %d classes", TL_MAX_CLASSES);
    }
    if (row->compute_ns < 0 || row->block_ns < 0) {
        g_autofree char *label = tl_task_label(row->name, builder->tasks);
        return tl_workload_fail(error, "task %s has a negative duration", label);
    }
    int64_t room_ns = TL_MAX_TIME_NS - builder->total_ns;
    if (row->compute_ns > room_ns || row->block_ns > room_ns - row->compute_ns) {
        return tl_workload_fail(error, "the tasks take more than 73 years together");
    }
    return true;
}

bool tl_builder_add(tl_builder *builder, const tl_row *row, GError **error)
{
    uint32_t task = builder->tasks;
    if (!check_row(builder, row, error)) {
        return false;
    }
    if (row->name != NULL) {
        char *name = g_string_chunk_insert(builder->workload->strings, row->name);
        if (!g_hash_table_insert(builder->numbers, name, GUINT_TO_POINTER(task))) {
            return tl_workload_fail(error, "two tasks are named \"%s\"", name);
        }
        CELL(builder->names, const char *, task) = name;
    }
    builder->total_ns += row->compute_ns + row->block_ns;
    builder->tasks++;
    CELL(builder->compute_ns, int64_t, task) = row->compute_ns;
    if (row->block_ns != 0) {
        CELL(builder->block_ns, int64_t, task) = row->block_ns;
    }
    if (row->arrival_ns != 0) {
        CELL(builder->arrival_ns, int64_t, task) = row->arrival_ns;
    }
    if (row->class_index != 0) {
        CELL(builder->class_index, uint16_t, task) = (uint16_t)row->class_index;
    }
    return true;
}

static bool has_room_for_edge(const tl_builder *builder, GError **error)
{
    return builder->edges + builder->early_edges->len < TL_MAX_TABLE_EDGES ||
           tl_workload_fail(error, "there are more than %d edges", TL_MAX_TABLE_EDGES);
}

static inline void add_edge(tl_builder *builder, uint32_t task, uint32_t parent)
{
    uint32_t edge = builder->edges++;
    builder->is_shuffled |= task < builder->latest_task;
    builder->has_late_parent |= parent >= task;
    builder->latest_task = task;
    CELL(builder->edge_tasks, uint32_t, edge) = task;
    CELL(builder->edge_parents, uint32_t, edge) = parent;
}

bool tl_builder_depend(tl_builder *builder, uint32_t task, uint32_t parent, GError **error)
{
    if (!has_room_for_edge(builder, error)) {
        return false;
    }
    add_edge(builder, task, parent);
    return true;
}

bool tl_builder_depend_on_name(tl_builder *builder, uint32_t task, const char *parent,
                               GError **error)
{
    uint32_t number = 0;
    if (tl_builder_find(builder, parent, &number)) {
        return tl_builder_depend(builder, task, number, error);
    }
    if (!has_room_for_edge(builder, error)) {
        return false;
    }
    early_edge added = {task, g_string_chunk_insert(builder->workload->strings, parent)};
    g_array_append_val(builder->early_edges, added);
    return true;
}

static void *take_column(GArray *column, uint32_t count)
{
    if (column->len == 0) {
        return NULL;
    }
    g_array_set_size(column, count);
    return g_array_steal(column, NULL);
}

static bool resolve_early_edges(tl_builder *builder, const tl_table *table, GError **error)
{
    for (guint index = 0; index < builder->early_edges->len; index++) {
        const early_edge *early = &g_array_index(builder->early_edges, early_edge, index);
        uint32_t parent = 0;
        if (!tl_builder_find(builder, early->parent, &parent)) {
            g_autofree char *label = tl_table_label(table, early->task);
            return tl_workload_fail(error,
                                    "task %s names the parent \"%s\", which is not in the file",
                                    label, early->parent);
        }
        add_edge(builder, early->task, parent);
    }
    return true;
}

static bool check_edges(const tl_table *table, const uint32_t *tasks, const uint32_t *parents,
                        uint32_t edges, GError **error)
{
    for (uint32_t edge = 0; edge < edges; edge++) {
        if (MAX(tasks[edge], parents[edge]) >= table->count) {
            g_autofree char *task = tl_table_label(table, tasks[edge]);
            g_autofree char *parent = tl_table_label(table, parents[edge]);
            return tl_workload_fail(error, "task %s follows task %s, but there are only %u tasks",
                                    task, parent, table->count);
        }
    }
    return true;
}

/* Each task's parents keep the order in which they were given. */
static bool group_edges(tl_builder *builder, tl_table *table, GError **error)
{
    g_autofree uint32_t *tasks = take_column(builder->edge_tasks, builder->edges);
    g_autofree uint32_t *parents = take_column(builder->edge_parents, builder->edges);
    if (!check_edges(table, tasks, parents, builder->edges, error)) {
        return false;
    }
    table->first_parent = tl_group_starts(tasks, builder->edges, table->count);
    table->parents = builder->is_shuffled
                         ? tl_group_members(tasks, parents, table->first_parent, table->count)
                         : g_steal_pointer(&parents);
    return true;
}

static void drop_repeated_edges(tl_table *table)
{
    uint32_t *last_child = g_new0(uint32_t, table->count); /* Plus 1. */
    uint32_t kept = 0;
    for (uint32_t task = 0; task < table->count; task++) {
        uint32_t first = table->first_parent[task];
        table->first_parent[task] = kept;
        for (uint32_t index = first; index < table->first_parent[task + 1]; index++) {
            uint32_t parent = table->parents[index];
            if (last_child[parent] != task + 1) {
                last_child[parent] = task + 1;
                table->parents[kept++] = parent;
            }
        }
    }
    table->first_parent[table->count] = kept;
    table->edges = kept;
    g_free(last_child);
}

bool tl_builder_finish(tl_builder *builder, GError **error)
{
    tl_table *table = &builder->workload->table;
    table->count = builder->tasks;
    table->compute_ns = take_column(builder->compute_ns, table->count);
    table->block_ns = take_column(builder->block_ns, table->count);
    table->arrival_ns = take_column(builder->arrival_ns, table->count);
    table->class_index = take_column(builder->class_index, table->count);
    table->names = take_column(builder->names, table->count);
    if (!resolve_early_edges(builder, table, error) || !tl_table_start_at_zero(table, error)) {
        return false;
    }
    if (builder->edges == 0) {
        tl_table_sort_by_arrival(table);
        return true;
    }
    if (!group_edges(builder, table, error)) {
        return false;
    }
    drop_repeated_edges(table);
    return !builder->has_late_parent || tl_table_find_order(table, error);
}
