/* Generators of request streams that light work serves. */
#include "sim/workload/generators/open_loop.h"

bool tl_add_open_loop(const tl_arguments *arguments, tl_workload *workload, const tl_class *class,
                      uint32_t part, uint32_t parts, GError **error)
{
    bool has_rate = tl_argument_is_given(arguments, "rate");
    if (has_rate && tl_argument_is_given(arguments, "load")) {
        return tl_workload_fail(error, "give a rate or a load, not both");
    }
    uint64_t tasks = (uint64_t)tl_argument_number(arguments, "tasks");
    tl_source source = {
        .class_index = tl_workload_add_class(workload, class),
        .arrivals = TL_POISSON,
        .rate_per_s = tl_argument_number(arguments, "rate") / parts,
        .load = has_rate ? 0 : tl_argument_number(arguments, "load") / parts,
        .tasks = tasks / parts + (part < tasks % parts ? 1 : 0),
    };
    if (source.tasks > 0) {
        tl_workload_add_source(workload, &source);
    }
    workload->submitters = tl_argument_count(arguments, "submitters");
    return true;
}

#define DEADLINE TL_TIME("deadline", NULL, 1, "to end by, from the arrival")
#define BLOCK(mean) TL_TIME("block", mean, 0, "the mean of a blocking phase, distributed likewise")

static tl_duration block_of(const tl_arguments *arguments)
{
    return (tl_duration){tl_argument_ns(arguments, "block"),
                         tl_argument_compute(arguments).distribution};
}

static const char *const spacings[] = {"poisson", "even", "at-once", NULL};
static const tl_arrivals spacing_kinds[] = {TL_POISSON, TL_EVEN, TL_AT_ONCE};

static bool make_requests(const tl_arguments *arguments, tl_workload *workload, GError **error)
{
    tl_class class = {
        .name = "requests",
        .compute = tl_argument_compute(arguments),
        .block = block_of(arguments),
        .deadline_ns = tl_argument_ns(arguments, "deadline"),
        .timeout_ns = tl_argument_ns(arguments, "timeout"),
        .failure = tl_argument_number(arguments, "fail"),
        .cancel = tl_argument_number(arguments, "cancel"),
        .cancel_after_ns = tl_argument_ns(arguments, "patience"),
    };
    if (!tl_add_open_loop(arguments, workload, &class, 0, 1, error)) {
        return false;
    }
    tl_source *source = tl_workload_source(workload, 0);
    source->burst = tl_argument_count(arguments, "burst");
    source->arrivals =
        source->burst > 0 ? TL_BURSTY : spacing_kinds[tl_argument_count(arguments, "arrivals")];
    if (source->arrivals == TL_AT_ONCE && !tl_argument_is_given(arguments, "load")) {
        source->load = 0;
    }
    return true;
}

const tl_generator tl_requests_generator = {
    "requests",
    "independent requests that arrive whether or not the pool keeps up",
    make_requests,
    {
        TL_OPEN_LOOP("100000", "0.8"),
        TL_COMPUTE("100us", "exp"),
        BLOCK("0"),
        TL_WORD("arrivals", "poisson", spacings, "how they are spaced"),
        TL_SUBMITTERS("1"),
        DEADLINE,
        TL_TIME("timeout", NULL, 1, "when the caller gives up"),
        TL_FAILURES("0", "the share that fail"),
        TL_NUMBER("cancel", "0", 0, 1, "the share that are cancelled unless they start in time"),
        TL_TIME("patience", "1ms", 0, "how long those may wait"),
    },
};

const tl_generator tl_bursty_generator = {
    "bursty",
    "requests that arrive in bursts, with quiet between",
    make_requests,
    {
        TL_OPEN_LOOP("100000", "0.5"),
        TL_COUNT("burst", "64", 1, 1e9, "requests in a burst"),
        TL_COMPUTE("20us", "exp"),
        BLOCK("0"),
        TL_SUBMITTERS("1"),
    },
};

const tl_generator tl_blocking_generator = {
    "blocking",
    "requests that mostly wait for I/O, and so need more threads than cores",
    make_requests,
    {TL_OPEN_LOOP("50000", "0.4"), TL_COMPUTE("200us", "exp"), BLOCK("800us")},
};

/* The rate stays the same throughout, so only the threads that the load needs change. */
static bool make_phases(const tl_arguments *arguments, tl_workload *workload, GError **error)
{
    tl_class computing = {.name = "computing", .compute = tl_argument_compute(arguments)};
    tl_class blocking = computing;
    blocking.name = "blocking";
    blocking.block = block_of(arguments);
    tl_workload_add_class(workload, &computing);
    tl_workload_add_class(workload, &blocking);
    uint32_t phases = tl_argument_count(arguments, "phases");
    int64_t length_ns = tl_argument_ns(arguments, "length");
    if (length_ns > TL_MAX_TIME_NS / phases) {
        return tl_workload_fail(error, "the phases take more than 73 years");
    }
    for (uint32_t phase = 0; phase < phases; phase++) {
        tl_source source = {.class_index = phase % 2,
                            .arrivals = TL_POISSON,
                            .load = tl_argument_number(arguments, "load"),
                            .start_ns = phase * length_ns,
                            .duration_ns = length_ns};
        tl_workload_add_source(workload, &source);
    }
    return true;
}

const tl_generator tl_phases_generator = {
    "phases",
    "a load that shifts: requests that only compute, then ones that also block, in turn",
    make_phases,
    {
        TL_COUNT("phases", "4", 1, TL_MAX_SOURCES, "how many"),
        TL_TIME("length", "2s", 1, "of each"),
        TL_LOAD("0.5", "the share of the cores that computing fills"),
        TL_COMPUTE("200us", "exp"),
        BLOCK("800us"),
    },
};

static bool make_priorities(const tl_arguments *arguments, tl_workload *workload, GError **error)
{
    uint32_t classes = tl_argument_count(arguments, "classes");
    for (uint32_t index = 0; index < classes; index++) {
        int32_t priority = (int32_t)((classes - index) * tl_argument_count(arguments, "step"));
        g_autofree char *name = priority > 0 ? g_strdup_printf("priority %d", priority)
                                             : g_strdup_printf("stream %u", index + 1);
        tl_class class = {.name = name,
                          .compute = tl_argument_compute(arguments),
                          .priority = priority,
                          .deadline_ns = tl_argument_ns(arguments, "deadline"),
                          .registration.instances = tl_argument_count(arguments, "registered")};
        if (class.registration.instances > 0) {
            class.registration.importance = (int32_t)(classes - index);
            class.registration.rules = TL_CLASS_RULE_IMPORTANCE | TL_CLASS_RULE_WAITING;
        }
        if (!tl_add_open_loop(arguments, workload, &class, index, classes, error)) {
            return false;
        }
    }
    return true;
}

const tl_generator tl_priorities_generator = {
    "priorities",
    "equal streams of falling priority, by default more than the cores can serve",
    make_priorities,
    {
        TL_OPEN_LOOP("30000", "1.1"),
        TL_COUNT("classes", "3", 1, TL_MAX_CLASSES, "how many streams"),
        TL_COUNT("step", "10", 0, 1e6, "between their priorities"),
        TL_COMPUTE("100us", "exp"),
        DEADLINE,
        TL_COUNT("registered", "0", 0, TL_MAX_INSTANCES, "registered tasks in a class; 0 spawns"),
    },
};

static bool make_fanout(const tl_arguments *arguments, tl_workload *workload, GError **error)
{
    tl_class call = {.name = "calls",
                     .compute = tl_argument_compute(arguments),
                     .block = block_of(arguments),
                     .timeout_ns = tl_argument_ns(arguments, "timeout")};
    tl_class request = {.name = "requests",
                        .compute.mean_ns = tl_argument_ns(arguments, "own"),
                        .children = {.shape = TL_REGULAR,
                                     .class_index = 1,
                                     .count = tl_argument_count(arguments, "width"),
                                     .depth = 1}};
    bool is_added = tl_add_open_loop(arguments, workload, &request, 0, 1, error);
    tl_workload_add_class(workload, &call);
    return is_added;
}

const tl_generator tl_fanout_generator = {
    "fanout",
    "requests that each make several calls, and wait for every answer or its timeout",
    make_fanout,
    {
        TL_OPEN_LOOP("5000", "0.7"),
        TL_COUNT("width", "8", 1, TL_MAX_CHILDREN, "calls of a request"),
        TL_TIME("own", "10us", 0, "what the request computes before its calls"),
        TL_COMPUTE("100us", "lognormal"),
        BLOCK("0"),
        TL_TIME("timeout", "1ms", 0, "of each call; 0 for none"),
    },
};
