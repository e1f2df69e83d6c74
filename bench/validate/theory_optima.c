/* List scheduling by the critical path, against graphs whose shortest schedule is known: the
 * user's, such as the Standard Task Graph Set, or small ones for which every order is tried. */
#include <string.h>

#include "bench/experiment/failure.h"
#include "bench/validate/theory_lab.h"
#include "sim/machine/machine.h"
#include "sim/workload/draw.h"
#include "sim/workload/readers/csv_rows.h"

#define MAX_LIST_BYTES ((size_t)1 << 20)

typedef struct solved {
    char *path;
    unsigned cores;
    int64_t optimum_us;
} solved;

static void clear_solved(void *graph)
{
    g_free(((solved *)graph)->path);
}

static GArray *new_solved_graphs(void)
{
    GArray *graphs = g_array_new(FALSE, FALSE, sizeof(solved));
    g_array_set_clear_func(graphs, clear_solved);
    return graphs;
}

/* ---- The user's graphs ---- */

/* A list may name its files from its own folder, or from the one above. */
static char *locate(const char *folder, const char *file)
{
    g_autofree char *inside = g_build_filename(folder, file, NULL);
    return g_file_test(inside, G_FILE_TEST_EXISTS) ? g_steal_pointer(&inside)
                                                   : g_build_filename(folder, "..", file, NULL);
}

static bool read_row(const tl_csv_rows *rows, const char *folder, const char *list, GArray *graphs,
                     GError **error)
{
    guint64 cores = 0;
    gint64 optimum_us = 0;
    if (!g_ascii_string_to_unsigned(tl_csv_cell(rows, 1).start, 10, 1, TL_MAX_CORES, &cores,
                                    NULL) ||
        !g_ascii_string_to_signed(tl_csv_cell(rows, 2).start, 10, 1,
                                  TL_MAX_TIME_NS / TL_MICROSECOND, &optimum_us, NULL)) {
        return tl_input_fail(error, list, rows->line,
                             "expected a file, 1 to %d cores, and a whole optimum above 0",
                             TL_MAX_CORES);
    }
    solved graph = {locate(folder, tl_csv_cell(rows, 0).start), (unsigned)cores, optimum_us};
    g_array_append_val(graphs, graph);
    return g_file_test(graph.path, G_FILE_TEST_IS_REGULAR) ||
           tl_input_fail(error, list, rows->line, "there is no file \"%s\"",
                         tl_csv_cell(rows, 0).start);
}

static GArray *read_folder(const char *folder, GError **error)
{
    g_autofree char *list = g_build_filename(folder, "optimal.csv", NULL);
    g_autoptr(GBytes) text = tl_text_load(list, MAX_LIST_BYTES, error);
    if (text == NULL) {
        return NULL;
    }
    g_autoptr(tl_csv_rows) rows = tl_csv_rows_new(tl_text_span(text), 0, ',');
    if (!tl_csv_rows_next(rows) || !tl_span_is(tl_csv_cell(rows, 0), "file") ||
        !tl_span_is(tl_csv_cell(rows, 1), "cores") ||
        !tl_span_is(tl_csv_cell(rows, 2), "optimum")) {
        tl_input_fail(error, list, 1, "the header must be file,cores,optimum");
        return NULL;
    }
    g_autoptr(GArray) graphs = new_solved_graphs();
    while (tl_csv_rows_next(rows)) {
        if (rows->filled > 0 && !read_row(rows, folder, list, graphs, error)) {
            return NULL;
        }
    }
    if (rows->problem != NULL || graphs->len == 0) {
        tl_input_fail(error, list, rows->line, "%s",
                      rows->problem != NULL ? rows->problem : "it lists no graph");
        return NULL;
    }
    return g_steal_pointer(&graphs);
}

bool tl_theory_check_graphs(const char *folder, GError **error)
{
    g_autoptr(GArray) graphs = read_folder(folder, error);
    return graphs != NULL;
}

/* ---- Small graphs ---- */

enum {
    SMALL_GRAPHS = 40,
    SMALL_TASKS = 10,
    MOST_SMALL_CORES = 3,
    LONGEST_US = 9,
};

#define EDGE_PROBABILITY 0.2

typedef struct small_graph {
    int times_us[SMALL_TASKS];
    unsigned parents[SMALL_TASKS]; /* A bit for each. */
} small_graph;

typedef struct schedule {
    unsigned placed; /* A bit for each task. */
    unsigned cores;
    int free_us[MOST_SMALL_CORES];
    int ends_us[SMALL_TASKS];
    int makespan_us;
} schedule;

/* Starts the task as early as it can, on the core that is free first. */
static schedule place(const small_graph *graph, schedule next, unsigned task)
{
    unsigned core = 0;
    for (unsigned other = 1; other < next.cores; other++) {
        core = next.free_us[other] < next.free_us[core] ? other : core;
    }
    int start_us = next.free_us[core];
    for (unsigned parent = 0; parent < task; parent++) {
        if ((graph->parents[task] >> parent & 1) != 0) {
            start_us = MAX(start_us, next.ends_us[parent]);
        }
    }
    next.placed |= 1U << task;
    next.ends_us[task] = start_us + graph->times_us[task];
    next.free_us[core] = next.ends_us[task];
    next.makespan_us = MAX(next.makespan_us, next.ends_us[task]);
    return next;
}

/* Tries every order. That finds the optimum: placed in the order of their starts in a best
 * schedule, no task starts later than it does there. */
static int shortest_us(const small_graph *graph, const schedule *so_far, int best_us)
{
    if (so_far->placed == (1U << SMALL_TASKS) - 1) {
        return so_far->makespan_us;
    }
    for (unsigned task = 0; task < SMALL_TASKS; task++) {
        if ((so_far->placed >> task & 1) == 0 && (graph->parents[task] & ~so_far->placed) == 0) {
            schedule next = place(graph, *so_far, task);
            best_us = next.makespan_us < best_us ? shortest_us(graph, &next, best_us) : best_us;
        }
    }
    return best_us;
}

static small_graph draw_graph(uint64_t seed, GString *dot)
{
    small_graph graph = {0};
    g_string_append(dot, "digraph {\n");
    for (unsigned task = 0; task < SMALL_TASKS; task++) {
        uint64_t key = tl_table_key(seed, task);
        graph.times_us[task] = 1 + (int)tl_draw_below(key, TL_DRAW_COMPUTE, LONGEST_US);
        g_string_append_printf(dot, "%u [weight=%d]\n", task, graph.times_us[task]);
        for (unsigned parent = 0; parent < task; parent++) {
            if (tl_draw_chance(tl_hash(key, parent), TL_DRAW_EDGE, EDGE_PROBABILITY)) {
                graph.parents[task] |= 1U << parent;
                g_string_append_printf(dot, "%u -> %u\n", parent, task);
            }
        }
    }
    g_string_append(dot, "}\n");
    return graph;
}

static GArray *solve_small_graphs(tl_lab *lab)
{
    GArray *graphs = new_solved_graphs();
    for (unsigned index = 0; index < SMALL_GRAPHS; index++) {
        g_autoptr(GString) dot = g_string_new(NULL);
        small_graph graph = draw_graph((uint64_t)tl_lab_seed(lab, index), dot);
        const char *path = tl_lab_file(lab, "dot", dot->str);
        for (unsigned cores = 2; cores <= MOST_SMALL_CORES; cores++) {
            solved found = {g_strdup(path), cores,
                            shortest_us(&graph, &(schedule){.cores = cores}, INT_MAX)};
            g_array_append_val(graphs, found);
        }
    }
    return graphs;
}

/* ---- The check ---- */

/* Graham: no list schedule on m cores takes more than 2 - 1/m times the optimum. */
static void judge_schedules(tl_lab *lab, const GArray *graphs, const json_t *runs, unsigned cores)
{
    g_autoptr(GArray) ratios = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint index = 0; index < graphs->len; index++) {
        const solved *graph = &g_array_index(graphs, solved, index);
        if (graph->cores == cores) {
            double ratio = (double)tl_json_integer(json_array_get(runs, index), "makespan_ns") /
                           (double)(graph->optimum_us * TL_MICROSECOND);
            g_array_append_val(ratios, ratio);
        }
    }
    if (ratios->len > 0) {
        tl_lab_expect_between(lab, 1, 2 - 1.0 / cores, tl_lab_range(ratios), "%u %s graphs, m = %u",
                              ratios->len, lab->options->graphs != NULL ? "given" : "small", cores);
    }
}

void tl_theory_optima(tl_lab *lab)
{
    const char *folder = lab->options->graphs;
    g_autoptr(GArray) graphs =
        folder != NULL ? read_folder(folder, &lab->error) : solve_small_graphs(lab);
    if (graphs == NULL) {
        return;
    }
    for (guint index = 0; index < graphs->len; index++) {
        const solved *graph = &g_array_index(graphs, solved, index);
        tl_lab_add(lab, (tl_lab_strategies){.queue = "heap", .priority = "critical-path"},
                   (tl_run_spec){.workload = graph->path, .cores = graph->cores});
    }
    json_auto_t *runs = tl_lab_run(lab);
    for (unsigned cores = 1; cores <= TL_MAX_CORES; cores++) {
        judge_schedules(lab, graphs, runs, cores);
    }
}
