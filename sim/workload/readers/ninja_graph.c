/* Turns the output of `ninja -t graph`, a graph of files and commands, into a graph of tasks.
 *
 * That output looks like DOT, but Ninja does not escape the quotes in a path, so a DOT parser would
 * refuse some builds. Each line is one of these, where the ids are addresses that vary between
 * runs:
 *
 *     "file" [label="PATH"]                   "command" -> "output"
 *     "command" [label="RULE", shape=ellipse] "input" -> "command" [arrowhead=none ...]
 *     "input" -> "output" [label=" RULE"]     for a command with one of each
 */
#include "sim/workload/readers/ninja.h"

#include <string.h>

#define MILLISECOND_NS 1000000
/* Whatever needs a phony target needs the tasks behind it. Past this many, an empty task joins
 * them, so that M compilers that wait for N generators cost M + N edges and not M × N. */
#define MAX_TASKS_PASSED_ON 64
/* Files and commands in a row with no task among them. */
#define MAX_DEPTH 8192

typedef struct vertex {
    char *path;           /* Of a file, if the build needs it. */
    struct vertex *maker; /* Of a built file: its command, which may be the file's own vertex. */
    const char *name;     /* Of a command: the first of its outputs that has a path. */
    bool is_phony;
    tl_ninja_run *run; /* Of a command that is a task. */
    GPtrArray *inputs;
    bool is_being_resolved;
    GArray *tasks; /* What to wait for in place of this vertex; NULL until it is resolved. */
} vertex;

typedef struct build_graph {
    GPtrArray *vertices; /* In the order of the text, which does not vary. */
    GHashTable *by_id;
    tl_builder *builder;
    GError **error;
} build_graph;

static void free_vertex(void *pointer)
{
    vertex *item = pointer;
    g_clear_pointer(&item->tasks, g_array_unref);
    g_ptr_array_unref(item->inputs);
    g_free(item->path);
    g_free(item);
}

/* Takes a quoted id off the front of *line. */
static vertex *take_vertex(build_graph *graph, tl_span *line)
{
    tl_span quoted;
    if (!tl_span_skip(line, "\"") || !tl_span_take_until(line, '"', &quoted)) {
        return NULL;
    }
    g_autofree char *id = g_strndup(quoted.start, quoted.length);
    vertex *found = g_hash_table_lookup(graph->by_id, id);
    if (found == NULL) {
        found = g_new0(vertex, 1);
        found->inputs = g_ptr_array_new();
        g_ptr_array_add(graph->vertices, found);
        g_hash_table_insert(graph->by_id, g_steal_pointer(&id), found);
    }
    return found;
}

static bool drop_ending(tl_span *span, const char *ending)
{
    size_t length = strlen(ending);
    if (span->length < length || memcmp(span->start + span->length - length, ending, length) != 0) {
        return false;
    }
    span->length -= length;
    return true;
}

static bool parse_line(build_graph *graph, tl_span line)
{
    vertex *first = take_vertex(graph, &line);
    if (first == NULL) {
        return true; /* The graph's own braces and styles. */
    }
    if (tl_span_skip(&line, " [label=\"")) {
        if (drop_ending(&line, "\", shape=ellipse]")) {
            first->is_phony = tl_span_is(line, "phony");
            return true;
        }
        if (first->path != NULL || !drop_ending(&line, "\"]")) {
            return false;
        }
        first->path = g_strndup(line.start, line.length);
        return true;
    }
    vertex *second = tl_span_skip(&line, " -> ") ? take_vertex(graph, &line) : NULL;
    if (second == NULL) {
        return false;
    }
    g_ptr_array_add(second->inputs, first);
    if (line.length == 0) {
        second->maker = first;
    } else if (tl_span_skip(&line, " [label=\" ")) {
        second->maker = second;
        second->is_phony = tl_span_is(line, "phony\"]");
    }
    return true;
}

/* A one-job build starts commands in Ninja's own order of preference, so that order is kept. */
static int compare_commands(const void *left_pointer, const void *right_pointer)
{
    const vertex *left = *(vertex *const *)left_pointer;
    const vertex *right = *(vertex *const *)right_pointer;
    if (left->run->start_ms != right->run->start_ms) {
        return left->run->start_ms < right->run->start_ms ? -1 : 1;
    }
    return strcmp(left->name, right->name);
}

/* The commands that are in the log, in order. */
static GPtrArray *find_commands(const build_graph *graph, const tl_ninja_log *log,
                                size_t *never_run)
{
    GPtrArray *commands = g_ptr_array_new();
    for (guint index = 0; index < graph->vertices->len; index++) {
        const vertex *file = g_ptr_array_index(graph->vertices, index);
        vertex *command = file->maker;
        if (file->path == NULL || command == NULL || command->name != NULL) {
            continue;
        }
        command->name = file->path;
        command->run = command->is_phony ? NULL : tl_ninja_log_find(log, tl_span_of(file->path));
        if (command->run != NULL) {
            g_ptr_array_add(commands, command);
        } else if (!command->is_phony) {
            (*never_run)++;
        }
    }
    g_ptr_array_sort(commands, compare_commands);
    return commands;
}

/* Makes a task of a vertex, which from then on stands for it. */
static bool add_task(build_graph *graph, vertex *item, int64_t compute_ns)
{
    uint32_t task = tl_builder_count(graph->builder);
    item->tasks = g_array_new(FALSE, FALSE, sizeof task);
    g_array_append_val(item->tasks, task);
    tl_row row = {.name = item->name, .compute_ns = compute_ns};
    return tl_builder_add(graph->builder, &row, graph->error);
}

static bool depend_on_all(build_graph *graph, const vertex *item, const GArray *parents)
{
    for (guint index = 0; index < parents->len; index++) {
        if (!tl_builder_depend(graph->builder, g_array_index(item->tasks, uint32_t, 0),
                               g_array_index(parents, uint32_t, index), graph->error)) {
            return false;
        }
    }
    return true;
}

static int compare_tasks(const void *left, const void *right)
{
    return (*(const uint32_t *)left > *(const uint32_t *)right) -
           (*(const uint32_t *)left < *(const uint32_t *)right);
}

static void remove_repeats(GArray *tasks)
{
    g_array_sort(tasks, compare_tasks);
    guint kept = 0;
    for (guint index = 0; index < tasks->len; index++) {
        uint32_t task = g_array_index(tasks, uint32_t, index);
        if (kept == 0 || task != g_array_index(tasks, uint32_t, kept - 1)) {
            g_array_index(tasks, uint32_t, kept++) = task;
        }
    }
    g_array_set_size(tasks, kept);
}

static bool resolve(build_graph *graph, vertex *item, unsigned depth);

/* The nearest tasks behind a vertex's inputs; NULL after an error. */
static GArray *tasks_behind(build_graph *graph, const vertex *item, unsigned depth)
{
    g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (guint index = 0; index < item->inputs->len; index++) {
        vertex *input = g_ptr_array_index(item->inputs, index);
        if (!resolve(graph, input, depth + 1)) {
            return NULL;
        }
        g_array_append_vals(tasks, input->tasks->data, input->tasks->len);
    }
    remove_repeats(tasks);
    return g_steal_pointer(&tasks);
}

static bool resolve(build_graph *graph, vertex *item, unsigned depth)
{
    if (item->tasks != NULL) {
        return true;
    }
    if (item->is_being_resolved) {
        const char *name = item->path != NULL ? item->path : item->name;
        return tl_workload_fail(graph->error, "the build has a cycle through \"%s\"",
                                name != NULL ? name : "a phony target");
    }
    if (depth > MAX_DEPTH) {
        return tl_workload_fail(graph->error, "phony or unbuilt targets nest past the limit of %d",
                                MAX_DEPTH / 2);
    }
    item->is_being_resolved = true;
    g_autoptr(GArray) tasks = tasks_behind(graph, item, depth);
    if (tasks == NULL) {
        return false;
    }
    if (tasks->len > MAX_TASKS_PASSED_ON) {
        return add_task(graph, item, 0) && depend_on_all(graph, item, tasks);
    }
    item->tasks = g_steal_pointer(&tasks);
    return true;
}

static bool add_commands(build_graph *graph, const GPtrArray *commands)
{
    for (guint task = 0; task < commands->len; task++) {
        vertex *command = g_ptr_array_index(commands, task);
        command->run->has_task = true;
        command->run->task = task;
        int64_t compute_ms = command->run->end_ms - command->run->start_ms;
        if (!add_task(graph, command, compute_ms * MILLISECOND_NS)) {
            return false;
        }
    }
    for (guint task = 0; task < commands->len; task++) {
        const vertex *command = g_ptr_array_index(commands, task);
        g_autoptr(GArray) parents = tasks_behind(graph, command, 0);
        if (parents == NULL || !depend_on_all(graph, command, parents)) {
            return false;
        }
    }
    return true;
}

bool tl_ninja_add_graph(tl_span text, tl_ninja_log *log, tl_builder *builder, tl_workload *workload,
                        GError **error)
{
    g_autoptr(GPtrArray) vertices = g_ptr_array_new_with_free_func(free_vertex);
    g_autoptr(GHashTable) by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    build_graph graph = {.vertices = vertices, .by_id = by_id, .builder = builder, .error = error};
    tl_span line;
    for (size_t number = 1; tl_span_next_line(&text, &line); number++) {
        if (!parse_line(&graph, line)) {
            return tl_input_fail(error, "ninja -t graph", number, "unexpected output: %.*s",
                                 TL_SPAN_SHOWN(line));
        }
    }
    size_t never_run = 0;
    g_autoptr(GPtrArray) commands = find_commands(&graph, log, &never_run);
    if (commands->len == 0) {
        return tl_workload_fail(error,
                                "no command of the default targets has run; run ninja first");
    }
    if (never_run > 0) {
        tl_workload_note(workload,
                         "the build is not complete: %zu of its %zu commands have never run, and "
                         "are left out",
                         never_run, never_run + commands->len);
    }
    return add_commands(&graph, commands);
}
