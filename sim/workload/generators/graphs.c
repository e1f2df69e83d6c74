/* Generators of task graphs. */
#include "sim/workload/builder.h"
#include "sim/workload/draw.h"
#include "sim/workload/generators/arguments.h"

#define NO_TASK UINT32_MAX
#define SIZE(name, standard, summary) TL_COUNT(name, standard, 1, TL_MAX_TABLE_TASKS, summary)

/* Keeps the first error, so that a shape can be written without a check after every step. */
typedef struct drawing {
    tl_builder *builder;
    tl_duration compute;
    uint64_t table_key;
    uint32_t latest;
    GError *error;
} drawing;

/* Adds a task whose mean time is `weight` times the stated one. */
static uint32_t add_task(drawing *graph, double weight)
{
    graph->latest = tl_builder_count(graph->builder);
    uint64_t key = tl_hash(graph->table_key, graph->latest);
    tl_duration compute = graph->compute;
    if (weight != 1) {
        compute.mean_ns = (int64_t)((double)compute.mean_ns * weight + 0.5);
    }
    tl_row row = {.compute_ns = tl_draw_ns(key, TL_DRAW_COMPUTE, &compute)};
    if (graph->error == NULL) {
        tl_builder_add(graph->builder, &row, &graph->error);
    }
    return graph->latest;
}

/* Makes the latest task wait for another. */
static void follow(drawing *graph, uint32_t parent)
{
    if (graph->error == NULL && parent != NO_TASK) {
        tl_builder_depend(graph->builder, graph->latest, parent, &graph->error);
    }
}

typedef void shape_function(const tl_arguments *arguments, drawing *graph);

/* The size is known beforehand, so that too large a graph is refused before it fills memory. */
static bool draw_graph(const tl_arguments *arguments, tl_workload *workload, shape_function *shape,
                       double tasks, double edges_per_task, GError **error)
{
    if (tasks > TL_MAX_TABLE_TASKS || tasks * edges_per_task > TL_MAX_TABLE_EDGES) {
        return tl_workload_fail(error, "a graph has at most %d tasks and %d edges",
                                TL_MAX_TABLE_TASKS, TL_MAX_TABLE_EDGES);
    }
    g_autoptr(tl_builder) builder = tl_builder_new(workload);
    drawing graph = {.builder = builder,
                     .compute = tl_argument_compute(arguments),
                     .table_key = tl_whole_table_key(tl_arguments_seed(arguments))};
    shape(arguments, &graph);
    if (graph.error != NULL) {
        g_propagate_error(error, graph.error);
        return false;
    }
    return tl_builder_finish(builder, error);
}

static void draw_chains(const tl_arguments *arguments, drawing *graph)
{
    uint32_t tasks = tl_argument_count(arguments, "tasks");
    uint32_t chains = tl_argument_count(arguments, "chains");
    for (uint32_t task = 0; task < tasks; task++) {
        add_task(graph, 1);
        follow(graph, task >= chains ? task - chains : NO_TASK);
    }
}

static bool make_chain(const tl_arguments *arguments, tl_workload *workload, GError **error)
{
    double tasks = tl_argument_number(arguments, "tasks");
    return draw_graph(arguments, workload, draw_chains, tasks, 1, error);
}

const tl_generator tl_chain_generator = {
    "chain",
    "tasks that each wait for the one before",
    make_chain,
    {
        SIZE("tasks", "100000", "how many"),
        SIZE("chains", "1", "independent chains that share them"),
        TL_COMPUTE("1us", "constant"),
    },
};

static void draw_wavefront(const tl_arguments *arguments, drawing *graph)
{
    uint32_t side = tl_argument_count(arguments, "n");
    for (uint32_t row = 0; row < side; row++) {
        for (uint32_t column = 0; column < side; column++) {
            uint32_t task = add_task(graph, 1);
            follow(graph, row > 0 ? task - side : NO_TASK);
            follow(graph, column > 0 ? task - 1 : NO_TASK);
        }
    }
}

static bool make_wavefront(const tl_arguments *arguments, tl_workload *workload, GError **error)
{
    double side = tl_argument_number(arguments, "n");
    return draw_graph(arguments, workload, draw_wavefront, side * side, 2, error);
}

const tl_generator tl_wavefront_generator = {
    "wavefront",
    "a square grid, where a cell waits for the ones above it and to its left",
    make_wavefront,
    {TL_COUNT("n", "256", 1, 10000, "cells along a side"), TL_COMPUTE("5us", "constant")},
};

static void draw_stencil(const tl_arguments *arguments, drawing *graph)
{
    uint32_t width = tl_argument_count(arguments, "width");
    uint32_t steps = tl_argument_count(arguments, "steps");
    for (uint32_t step = 0; step < steps; step++) {
        for (uint32_t cell = 0; cell < width; cell++) {
            uint32_t task = add_task(graph, 1);
            if (step > 0) {
                uint32_t before = task - width;
                follow(graph, cell > 0 ? before - 1 : NO_TASK);
                follow(graph, before);
                follow(graph, cell + 1 < width ? before + 1 : NO_TASK);
            }
        }
    }
}

static bool make_stencil(const tl_arguments *arguments, tl_workload *workload, GError **error)
{
    double tasks = tl_argument_number(arguments, "width") * tl_argument_number(arguments, "steps");
    return draw_graph(arguments, workload, draw_stencil, tasks, 3, error);
}

const tl_generator tl_stencil_generator = {
    "stencil",
    "a row of cells stepped in time; each needs itself and both neighbours from the step before",
    make_stencil,
    {
        SIZE("width", "64", "cells"),
        SIZE("steps", "500", "steps in time"),
        TL_COMPUTE("10us", "constant"),
    },
};

static void draw_fft(const tl_arguments *arguments, drawing *graph)
{
    uint32_t points = tl_argument_count(arguments, "n");
    for (uint32_t point = 0; point < points; point++) {
        add_task(graph, 1);
    }
    uint32_t stage_before = 0;
    for (uint32_t stride = 1; stride < points; stride *= 2) {
        for (uint32_t point = 0; point < points; point++) {
            add_task(graph, 1);
            follow(graph, stage_before + point);
            follow(graph, stage_before + (point ^ stride));
        }
        stage_before += points;
    }
}

static bool make_fft(const tl_arguments *arguments, tl_workload *workload, GError **error)
{
    uint32_t points = tl_argument_count(arguments, "n");
    if ((points & (points - 1)) != 0) {
        return tl_workload_fail(error, "n must be a power of two, not %u", points);
    }
    return draw_graph(arguments, workload, draw_fft, (double)points * g_bit_storage(points), 2,
                      error);
}

const tl_generator tl_fft_generator = {
    "fft",
    "the butterfly graph of a fast Fourier transform",
    make_fft,
    {SIZE("n", "1024", "points: a power of two"), TL_COMPUTE("10us", "constant")},
};

/* Adds a task that updates a tile from two others, given the tasks that last wrote each. */
static void update_tile(drawing *graph, double weight, uint32_t *writer, uint32_t first_input,
                        uint32_t second_input)
{
    uint32_t task = add_task(graph, weight);
    follow(graph, *writer);
    follow(graph, first_input);
    follow(graph, second_input);
    *writer = task;
}

/* The weights are the kernels' floating-point operations, as shares of GEMM's. */
static void draw_cholesky(const tl_arguments *arguments, drawing *graph)
{
    static const double potrf = 1.0 / 6;
    static const double trsm = 1.0 / 2;
    static const double syrk = 1.0 / 2;
    static const double gemm = 1;
    size_t tiles = tl_argument_count(arguments, "tiles");
    uint32_t *writers = g_new0(uint32_t, tiles * tiles); /* Column by column. */
    for (size_t tile = 0; tile < tiles * tiles; tile++) {
        writers[tile] = NO_TASK;
    }
    for (size_t step = 0; step < tiles; step++) {
        uint32_t *panel = &writers[step * tiles];
        update_tile(graph, potrf, &panel[step], NO_TASK, NO_TASK);
        for (size_t row = step + 1; row < tiles; row++) {
            update_tile(graph, trsm, &panel[row], panel[step], NO_TASK);
        }
        for (size_t column = step + 1; column < tiles; column++) {
            uint32_t *trailing = &writers[column * tiles];
            update_tile(graph, syrk, &trailing[column], panel[column], NO_TASK);
            for (size_t row = column + 1; row < tiles; row++) {
                update_tile(graph, gemm, &trailing[row], panel[row], panel[column]);
            }
        }
    }
    g_free(writers);
}

static bool make_cholesky(const tl_arguments *arguments, tl_workload *workload, GError **error)
{
    double tiles = tl_argument_number(arguments, "tiles");
    double tasks = tiles * (tiles + 1) * (tiles + 2) / 6;
    return draw_graph(arguments, workload, draw_cholesky, tasks, 3, error);
}

const tl_generator tl_cholesky_generator = {
    "cholesky",
    "a tiled Cholesky factorisation; `mean` is the time of one tile product",
    make_cholesky,
    {TL_COUNT("tiles", "20", 1, 10000, "along a side"), TL_COMPUTE("600us", "constant")},
};

static void draw_layers(const tl_arguments *arguments, drawing *graph)
{
    uint32_t width = tl_argument_count(arguments, "width");
    uint32_t tasks = width * tl_argument_count(arguments, "layers");
    uint32_t parents = tl_argument_count(arguments, "parents");
    for (uint32_t task = 0; task < tasks; task++) {
        add_task(graph, 1);
        uint64_t key = tl_hash(tl_hash(graph->table_key, task), TL_DRAW_EDGE);
        for (uint32_t parent = 0; task >= width && parent < parents; parent++) {
            follow(graph, (task / width - 1) * width + tl_draw_below(key, parent, width));
        }
    }
}

static bool make_layered(const tl_arguments *arguments, tl_workload *workload, GError **error)
{
    double tasks = tl_argument_number(arguments, "width") * tl_argument_number(arguments, "layers");
    double parents = tl_argument_number(arguments, "parents");
    return draw_graph(arguments, workload, draw_layers, tasks, parents, error);
}

const tl_generator tl_layered_generator = {
    "layered",
    "a random graph in layers; each task draws its parents from the layer before",
    make_layered,
    {
        SIZE("layers", "100", "how many"),
        SIZE("width", "64", "tasks in a layer"),
        TL_COUNT("parents", "2", 0, TL_MAX_TABLE_TASKS, "draws for each task"),
        TL_COMPUTE("100us", "exp"),
    },
};

static void draw_stages(const tl_arguments *arguments, drawing *graph)
{
    uint32_t stages = tl_argument_count(arguments, "stages");
    uint32_t width = tl_argument_count(arguments, "width");
    uint32_t serial = add_task(graph, 1);
    for (uint32_t stage = 0; stage < stages; stage++) {
        for (uint32_t item = 0; item < width; item++) {
            add_task(graph, 1);
            follow(graph, serial);
        }
        uint32_t first_item = serial + 1;
        serial = add_task(graph, 1);
        for (uint32_t item = first_item; item < serial; item++) {
            follow(graph, item);
        }
    }
}

static bool make_permits(const tl_arguments *arguments, tl_workload *workload, GError **error)
{
    double width = tl_argument_number(arguments, "width");
    double tasks = 1 + (width + 1) * tl_argument_number(arguments, "stages");
    workload->play = TL_PLAY_PERMITS;
    return draw_graph(arguments, workload, draw_stages, tasks, 2, error);
}

const tl_generator tl_permits_generator = {
    "permits",
    "a game frame's shape, played as a permit chain: wide stages with one task between each two",
    make_permits,
    {
        SIZE("stages", "200", "how many"),
        SIZE("width", "256", "tasks in a stage"),
        TL_COMPUTE("2us", "uniform"),
    },
};
