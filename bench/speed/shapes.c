/* What tasklab bench measures, and the target of each. bench/micro/shapes.c has the inputs. */
#include "bench/micro/bounds.h"
#include "bench/speed/speed.h"

static const tl_bench_goal four_times = {.speedup = 4, .aim = 10};
static const tl_bench_goal twice = {.speedup = 2, .aim = 4};
static const tl_bench_goal twice_no_aim = {.speedup = 2};
static const tl_bench_goal level = {.speedup = 1};
static const tl_bench_goal level_or_twice = {.speedup = 1, .aim = 2};
static const tl_bench_goal half_as_fast = {.speedup = 0.5};
static const tl_bench_goal a_fifth_as_fast = {.speedup = 0.2};
static const tl_bench_goal nearly_a_futex = {.speedup = 1 / 1.15, .idle_cpu = 0.03};
static const tl_bench_goal a_cache_line = {.limit = 64, .aim = 48};
static const tl_bench_goal at_once = {.limit = 50e6};
static const tl_bench_goal three_seconds = {.limit = 3e9};

#define CROWDED(name)                                                                              \
    {                                                                                              \
        "crowded-" name, "crowded", &half_as_fast, .benchmark = (name), .has_no_peers = true,      \
                                                   .is_crowded = true                              \
    }
#define FEATURE(name)                                                                              \
    {                                                                                              \
        name, "features", .has_no_peers = true                                                     \
    }
#define SIMULATED(name, suffix, aimed_at, on, cores)                                               \
    {                                                                                              \
        name suffix, "simulator", aimed_at, .benchmark = (name), .needs_every_cpu = true,          \
                                            .has_no_peers = (cores) != BENCH_SIMULATED_CORES,      \
                                            .machine = (on), .virtual_cores = (cores)              \
    }
#define LINKED(verb)                                                                               \
    {                                                                                              \
        "link-" verb, "command", &three_seconds, .score = TL_SCORE_COMMAND, .has_no_peers = true,  \
                                                 .command = (verb), .has_empty_cache = true,       \
                                                 .most_rounds = 2                                  \
    }

const tl_bench_shape tl_bench_shapes[] = {
    {"fib", "core", .goal = &four_times},
    {"flat", "core", .goal = &twice},
    {"chain", "core", .goal = &twice},
    {"wavefront", "core", .goal = &twice},
    {"rerun", "core", .goal = &twice},
    {"priority", "core", .goal = &twice},
    {"exclusive", "core", .goal = &twice},
    {"loop", "core", &level_or_twice, .needs_every_cpu = true},

    {"tree", .group = "uneven"},
    {"random", .group = "uneven"},
    {"submitters", .group = "uneven"},
    {"bodies", .group = "uneven"},

    {"stencil", "costs", &twice, .score = TL_SCORE_GRAIN, .needs_every_cpu = true},
    {"wake", "costs", &nearly_a_futex, .score = TL_SCORE_LATENCY, .rival = "futex"},
    {"memory", "costs", &a_cache_line, .score = TL_SCORE_MEMORY, .needs_every_cpu = true,
     .most_rounds = 1},
    {"fifo", "costs", &level, .benchmark = "flat", .rival = "glib", .has_rival_alone = true,
     .queue = "fifo"},

    CROWDED("fib"),
    CROWDED("flat"),
    CROWDED("chain"),
    CROWDED("wavefront"),
    CROWDED("rerun"),
    CROWDED("priority"),
    CROWDED("exclusive"),

    FEATURE("permits"),
    FEATURE("registry"),
    FEATURE("requests"),
    FEATURE("futures"),
    FEATURE("then"),
    FEATURE("coroutines"),
    FEATURE("generators"),
    FEATURE("timers"),

    SIMULATED("sim-layers", "-ideal", &four_times, "ideal", BENCH_SIMULATED_CORES),
    SIMULATED("sim-layers", "-generic", &twice_no_aim, "generic", BENCH_SIMULATED_CORES),
    SIMULATED("sim-layers", "-1024", &a_fifth_as_fast, "generic", 1024),
    SIMULATED("sim-queue", "-ideal", &four_times, "ideal", BENCH_SIMULATED_CORES),
    SIMULATED("sim-queue", "-generic", &twice_no_aim, "generic", BENCH_SIMULATED_CORES),
    SIMULATED("sim-queue", "-1024", &a_fifth_as_fast, "generic", 1024),

    {"start", "command", &at_once, .score = TL_SCORE_COMMAND, .has_no_peers = true,
     .command = "sim"},
    LINKED("sim"),
    LINKED("run"),
    {0},
};
