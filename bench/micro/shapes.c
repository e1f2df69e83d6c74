/* The shapes: for each, a pattern, a size, an input and a check. */
#include "bench/micro/shapes.h"

#include <math.h>

#include "bench/micro/bounds.h"

/* fib(n) forks fib(n + 1) - 1 times. Takes the n that comes nearest to the size. */
static void choose_fib(bench_trial *trial)
{
    uint64_t value = 1;
    uint64_t next = 2;
    trial->run.question = 2;
    while (next + value / 2 < trial->run.max_size) {
        next += value;
        value = next - value;
        trial->run.question++;
    }
    trial->answer = value;
    trial->run.max_size = (uint32_t)next - 1;
}

static void choose_tree(bench_trial *trial)
{
    trial->run.question = trial->run.max_size + 1;
    trial->answer = trial->run.question;
}

/* A step takes four cycles, so about a nanosecond. They are not calibrated as a workload's are,
 * since each process would then get a slightly different amount of work. */
void bench_work(int64_t nominal_ns)
{
    for (uint64_t square = 3; nominal_ns > 0; nominal_ns--) {
        square *= square | 1;
        __asm__ volatile("" : "+r"(square));
    }
}

static void work_evenly(uint32_t index)
{
    (void)index;
    bench_work(bench_current.shape->work_ns);
}

/* As many tasks fall into each of the three decades from 0.1 to 100 us. */
static void work_unevenly(uint32_t index)
{
    bench_work((int64_t)(100 * pow(1000, bench_scatter(index) * 0x1p-32)));
}

/* Each item of a permit chain's batch must come after all those of the batch before. One of them
 * is looked at, a different one for each item. */
static void check_permit(uint32_t index)
{
    if (index >= BENCH_BATCH_ITEMS && !bench_has_run(index - BENCH_BATCH_ITEMS)) {
        bench_fail("item %u started before the batch that it follows had ended", index);
    }
}

static void check_sequence(uint32_t index)
{
    if (index > 0 && !bench_has_run(index - 1)) {
        bench_fail("step %u came before step %u", index, index - 1);
    }
}

#define GRAPH(maker) .prepare = (maker), .check = bench_check_parents

/* About 20 ms of work at each task size, or 50,000 tasks if that is less. */
#define STENCIL(task_ns)                                                                           \
    {                                                                                              \
        "stencil/" #task_ns, "graph", (task_ns) < 400 ? 50000 : 20000000 / (task_ns),              \
            GRAPH(bench_make_stencil), .work_ns = (task_ns), .work = work_evenly,                  \
                                       .report = bench_report_efficiency                           \
    }

const bench_shape bench_shapes[] = {
    /* First, since memory that another shape had freed would be used again unseen. Only a
     * library that holds a whole graph at once offers this pattern. */
    {"memory", "kept-graph", 1000000, GRAPH(bench_make_wavefront), .begin = bench_begin_weighing,
     .end = bench_end_weighing},

    {"fib", "fib", 3524577, .prepare = choose_fib},
    {"flat", "flat", 1000000, .submitters = 1},
    {"chain", "graph", 1000000, GRAPH(bench_make_chain)},
    {"wavefront", "graph", 1000000, GRAPH(bench_make_wavefront)},
    {"rerun", "rerun", 1000000, GRAPH(bench_make_wavefront)},
    {"priority", "priority", 1000000, .checked_size = 100000, .submitters = 1,
     .begin = bench_begin_ranking, .check = bench_check_rank, .submitted = bench_release_ranked,
     .end = bench_end_ranking},
    {"exclusive", "exclusive", 200000, .submitters = 1, .check = bench_check_key},
    {"loop", "loop", 20000, .checked_size = 2000, .begin = bench_begin_loop,
     .check = bench_check_piece, .end = bench_end_loop},

    {"tree", "tree", 500000, .prepare = choose_tree},
    {"random", "graph", 200000, GRAPH(bench_make_random_graph)},
    {"submitters", "submitters", 200000, .submitters = 4},
    {"bodies", "flat", 4000, .checked_size = 500, .submitters = 1, .work = work_unevenly},

    STENCIL(25),
    STENCIL(50),
    STENCIL(100),
    STENCIL(200),
    STENCIL(400),
    STENCIL(800),
    STENCIL(1600),
    STENCIL(3200),
    STENCIL(6400),
    STENCIL(25600),
    STENCIL(102400),
    {"wake", "wake", 60, .checked_size = 3, .submitters = 1, .prepare = bench_prepare_wakes,
     .work = bench_note_wake, .end = bench_end_wakes, .report = bench_report_wakes},

    {"permits", "permits", 1000000, .check = check_permit},
    {"registry", "registry", 400000, .submitters = 4, .submitters_do_the_work = true},
    {"requests", "requests", 200000, .submitters = 1},
    {"futures", "futures", 200000, .submitters = 1},
    {"then", "then", 200000, .check = check_sequence},
    {"coroutines", "coroutines", .size = 500000},
    {"generators", "generators", 200000, .check = check_sequence},
    {"timers", "timers", 100000, .submitters = 1},

    {"sim-layers", "sim-layers", BENCH_SIMULATED_TASKS, .checked_size = 1600},
    {"sim-queue", "sim-queue", BENCH_SIMULATED_TASKS, .checked_size = 1600},
    {0},
};
