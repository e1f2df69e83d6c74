/* Generators of requests for registered tasks. */
#include "sim/workload/generators/open_loop.h"

static bool make_registry(const tl_arguments *arguments, tl_workload *workload, GError **error)
{
    (void)error;
    tl_class class = {.name = "requests",
                      .compute = tl_argument_compute(arguments),
                      .registration = {.instances = tl_argument_count(arguments, "registered"),
                                       .churn = tl_argument_number(arguments, "churn"),
                                       .lookups = tl_argument_count(arguments, "lookups")}};
    tl_source source = {.class_index = tl_workload_add_class(workload, &class),
                        .rate_per_s = tl_argument_number(arguments, "rate"),
                        .tasks = (uint64_t)tl_argument_number(arguments, "tasks")};
    source.arrivals = source.rate_per_s > 0 ? TL_POISSON : TL_AT_ONCE;
    tl_workload_add_source(workload, &source);
    workload->submitters = tl_argument_count(arguments, "submitters");
    return true;
}

const tl_generator tl_registry_generator = {
    "registry",
    "many threads that create, read, request and remove registered tasks",
    make_registry,
    {
        TL_TASKS("20000"),
        TL_SUBMITTERS("8"),
        TL_RATE("arrivals per second; without it, as fast as they can"),
        TL_COUNT("registered", "1000", 1, TL_MAX_INSTANCES, "tasks that stay registered"),
        TL_NUMBER("churn", "0.1", 0, 1, "the share of requests that create and remove their task"),
        TL_COUNT("lookups", "16", 0, TL_MAX_INSTANCES, "reads of the registry with each request"),
        TL_COMPUTE("1us", "constant"),
    },
};

static bool make_exclusion(const tl_arguments *arguments, tl_workload *workload, GError **error)
{
    uint32_t keys = tl_argument_count(arguments, "keys");
    tl_class keyed = {.name = "keyed",
                      .compute = tl_argument_compute(arguments),
                      .registration = {.instances = 4 * keys, .key_pool = keys}};
    tl_class unkeyed = {.name = "free", .compute = keyed.compute, .registration.instances = 4};
    return tl_add_open_loop(arguments, workload, &keyed, 0, 2, error) &&
           tl_add_open_loop(arguments, workload, &unkeyed, 1, 2, error);
}

const tl_generator tl_exclusion_generator = {
    "exclusion",
    "half the requests need one of a few keys, and the other half must get past them",
    make_exclusion,
    {
        TL_OPEN_LOOP("10000", "0.6"),
        TL_COUNT("keys", "2", 1, 100000, "exclusion keys"),
        TL_COMPUTE("20us", "exp"),
    },
};

static bool make_failures(const tl_arguments *arguments, tl_workload *workload, GError **error)
{
    tl_class sound = {
        .name = "sound",
        .compute = tl_argument_compute(arguments),
        .priority = 1,
        .registration = {
            .instances = 4, .importance = 1, .criticality = 1, .rules = TL_CLASS_RULE_HISTORY}};
    tl_class flaky = sound;
    flaky.name = "flaky";
    flaky.failure = tl_argument_number(arguments, "fail");
    return tl_add_open_loop(arguments, workload, &sound, 0, 2, error) &&
           tl_add_open_loop(arguments, workload, &flaky, 1, 2, error);
}

const tl_generator tl_failures_generator = {
    "failures",
    "two equal streams of registered tasks, one of which often fails",
    make_failures,
    {
        TL_OPEN_LOOP("20000", "0.95"),
        TL_FAILURES("0.6", "the share of the flaky stream that fails"),
        TL_COMPUTE("100us", "exp"),
    },
};

/* Sources that are due at the same time go in the order in which they were added. */
static bool make_backlog(const tl_arguments *arguments, tl_workload *workload, GError **error)
{
    (void)error;
    tl_class opener = {.name = "opener", .registration.instances = 1};
    uint32_t opener_index = tl_workload_add_class(workload, &opener);
    tl_class held = {.name = "held",
                     .compute = tl_argument_compute(arguments),
                     .priority = 1,
                     .registration = {.instances = tl_argument_count(arguments, "registered"),
                                      .dependencies = {1, {opener_index}}}};
    tl_source requests = {.class_index = tl_workload_add_class(workload, &held),
                          .arrivals = TL_AT_ONCE,
                          .tasks = (uint64_t)tl_argument_number(arguments, "tasks")};
    tl_source last = {.class_index = opener_index, .arrivals = TL_AT_ONCE, .tasks = 1};
    tl_workload_add_source(workload, &requests);
    tl_workload_add_source(workload, &last);
    return true;
}

const tl_generator tl_backlog_generator = {
    "backlog",
    "requests that all come to wait, since they depend on a task that is requested last",
    make_backlog,
    {
        TL_TASKS("10000"),
        TL_COUNT("registered", "100", 1, TL_MAX_INSTANCES, "tasks among which they are shared"),
        TL_COMPUTE("10us", "constant"),
    },
};

#define LENGTH(time) TL_TIME("length", time, 1, "how long they tick")

/* Each request is due by the next tick, so the class's deadline is its period. */
static void add_periodic(const tl_arguments *arguments, tl_workload *workload,
                         const tl_class *class)
{
    tl_source source = {.class_index = tl_workload_add_class(workload, class),
                        .arrivals = TL_PERIODIC,
                        .period_ns = class->deadline_ns,
                        .duration_ns = tl_argument_ns(arguments, "length")};
    tl_workload_add_source(workload, &source);
}

/* Periods run from the longest down, so that the order of arrival works against the deadlines. */
static bool make_periodic(const tl_arguments *arguments, tl_workload *workload, GError **error)
{
    uint32_t count = tl_argument_count(arguments, "count");
    int64_t shortest_ns = tl_argument_ns(arguments, "period");
    if (shortest_ns > TL_MAX_TIME_NS / count) {
        return tl_workload_fail(error, "the longest period is past the limit of 73 years");
    }
    for (uint32_t multiple = count; multiple > 0; multiple--) {
        g_autofree char *name = g_strdup_printf("period x%u", multiple);
        tl_class class = {.name = name,
                          .compute = tl_argument_compute(arguments),
                          .deadline_ns = multiple * shortest_ns,
                          .registration.instances = 1};
        add_periodic(arguments, workload, &class);
    }
    return true;
}

const tl_generator tl_periodic_generator = {
    "periodic",
    "tasks with periods of 1, 2, 3... times the shortest, each due by its next tick",
    make_periodic,
    {
        TL_COUNT("count", "16", 1, TL_MAX_CLASSES, "how many tasks"),
        TL_TIME("period", "1ms", 1, "the shortest"),
        LENGTH("2s"),
        TL_COMPUTE("500us", "constant"),
    },
};

static bool make_pipeline(const tl_arguments *arguments, tl_workload *workload, GError **error)
{
    (void)error;
    enum {
        BUS_KEY
    };
    uint32_t stages = tl_argument_count(arguments, "stages");
    for (uint32_t stage = 0; stage < stages; stage++) {
        g_autofree char *name = g_strdup_printf("stage %u", stage + 1);
        tl_class class = {.name = name,
                          .compute = tl_argument_compute(arguments),
                          .deadline_ns = tl_argument_ns(arguments, "period"),
                          .failure = tl_argument_number(arguments, "fail"),
                          .registration.rules = TL_CLASS_EVERY_RULE};
        if (stage == 0 || stage == stages - 1) {
            class.registration.keys = (tl_links){1, {BUS_KEY}};
        }
        if (stage > 0) {
            class.registration.dependencies = (tl_links){1, {stage - 1}};
            class.registration.freshness_ns = tl_argument_ns(arguments, "fresh");
        }
        add_periodic(arguments, workload, &class);
    }
    return true;
}

const tl_generator tl_pipeline_generator = {
    "pipeline",
    "periodic stages that each need a fresh result of the one before; the two ends share a key",
    make_pipeline,
    {
        TL_COUNT("stages", "4", 1, TL_MAX_CLASSES, "how many"),
        TL_TIME("period", "1ms", 1, "of every stage, and its deadline"),
        TL_TIME("fresh", "300us", 0, "the oldest result that counts; 0 for any"),
        LENGTH("1s"),
        TL_FAILURES("0.01", "the share of runs that fail"),
        TL_COMPUTE("100us", "uniform"),
    },
};
