/* Results of queueing theory, for Poisson arrivals. Each run is as long as it takes for an interval
 * of about 1.4% either side, which leaves room below the 2% that the rule allows. */
#include <math.h>

#include "bench/experiment/json.h"
#include "bench/validate/theory_lab.h"

/* The mean service time. A percentile is known only by its bucket, and with a power of two the
 * limit of ten service times falls between two buckets. */
#define SERVICE_NS 1048576

enum {
    SEEDS = 32,
    LONG_SEEDS = 16, /* Where each seed needs a long warm-up, or a search. */
};

static const tl_lab_strategies fifo = {.queue = "fifo"};

static char *requests(double load, const char *service, unsigned tasks)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup_printf("requests:load=%s,mean=%dns,service=%s,tasks=%u",
                           g_ascii_dtostr(text, sizeof text, load), SERVICE_NS, service, tasks);
}

static double in_services(const json_t *result, const char *latency, const char *statistic)
{
    return tl_json_number(json_object_get(result, latency), statistic) / SERVICE_NS;
}

/* Over the runs, of one class's mean "wait_ns" or "response_ns". */
static tl_estimate mean_of(const json_t *runs, size_t class, const char *latency)
{
    double means[SEEDS];
    for (size_t index = 0; index < json_array_size(runs); index++) {
        const json_t *classes = json_object_get(json_array_get(runs, index), "classes");
        means[index] = in_services(json_array_get(classes, class), latency, "mean");
    }
    return tl_lab_estimate(means, json_array_size(runs));
}

static tl_estimate fifo_wait(tl_lab *lab, unsigned cores, double load, const char *service,
                             unsigned tasks)
{
    g_autofree char *workload = requests(load, service, tasks);
    json_auto_t *runs = tl_lab_repeat(
        lab, fifo, (tl_run_spec){.workload = workload, .cores = cores, .warm_up = 0.01}, SEEDS);
    return mean_of(runs, 0, "wait_ns");
}

/* The probability that a request to M/M/c has to wait, by way of Erlang's B formula. */
static double erlang_c(unsigned cores, double load)
{
    double blocking = 1;
    for (unsigned core = 1; core <= cores; core++) {
        blocking = cores * load * blocking / (core + cores * load * blocking);
    }
    return blocking / (1 - load * (1 - blocking));
}

void tl_theory_erlang(tl_lab *lab)
{
    static const struct {
        unsigned cores;
        double load;
        unsigned tasks;
    } queues[] = {{2, 0.8, 350000}, {4, 0.8, 450000}, {16, 0.9, 2600000}};
    for (size_t index = 0; index < G_N_ELEMENTS(queues); index++) {
        unsigned cores = queues[index].cores;
        double load = queues[index].load;
        tl_lab_expect_mean(lab, erlang_c(cores, load) / (cores * (1 - load)),
                           fifo_wait(lab, cores, load, "exp", queues[index].tasks),
                           "M/M/%u at load %g", cores, load);
    }
}

void tl_theory_pollaczek(tl_lab *lab)
{
    const double load = 0.8;
    /* The wait is this times the service time's second moment. */
    const double factor = load / (2 * (1 - load));
    tl_lab_expect_mean(lab, factor * 2, fifo_wait(lab, 1, load, "exp", 300000), "M/M/1 at load %g",
                       load);
    tl_lab_expect_mean(lab, factor, fifo_wait(lab, 1, load, "constant", 200000), "M/D/1 at load %g",
                       load);
}

void tl_theory_cobham(tl_lab *lab)
{
    const double load = 0.8;
    const double residual = load; /* Of the task in service, on average, for exponential times. */
    tl_run_spec spec = {
        .workload = "priorities:classes=2,load=0.8,service=exp,tasks=400000,mean=" G_STRINGIFY(
            SERVICE_NS) "ns",
        .cores = 1,
        .warm_up = 0.01,
    };
    json_auto_t *runs =
        tl_lab_repeat(lab, (tl_lab_strategies){.queue = "heap", .priority = "static"}, spec, SEEDS);
    double first_wait = residual / (1 - load / 2);
    tl_lab_expect_mean(lab, first_wait, mean_of(runs, 0, "wait_ns"), "the higher class, at load %g",
                       load / 2);
    tl_lab_expect_mean(lab, first_wait / (1 - load), mean_of(runs, 1, "wait_ns"),
                       "the lower class, at load %g", load / 2);
}

/* ---- One queue against many ---- */

enum {
    POOL_CORES = 16,
    POOL_TASKS = 300000,
    GOAL_SERVICES = 10,
    HALVINGS = 9,
};

#define LATE_SHARE 0.01

/* Bisections from here cover the loads from 0.4 to 1. */
#define FIRST_LOAD 0.7
#define FIRST_STEP 0.15

/* A bisection for each seed. A seed draws the same tasks at every load, only closer together, so
 * its p99 rises with the load. */
static tl_estimate highest_load(tl_lab *lab, const char *queue)
{
    double loads[LONG_SEEDS];
    double step = FIRST_STEP;
    for (unsigned seed = 0; seed < LONG_SEEDS; seed++) {
        loads[seed] = FIRST_LOAD;
    }
    for (unsigned halving = 0; halving < HALVINGS; halving++) {
        for (unsigned seed = 0; seed < LONG_SEEDS; seed++) {
            g_autofree char *workload = requests(loads[seed], "exp", POOL_TASKS);
            tl_lab_add(lab, (tl_lab_strategies){.queue = queue},
                       (tl_run_spec){.workload = workload,
                                     .seed = tl_lab_seed(lab, seed),
                                     .cores = POOL_CORES,
                                     .warm_up = 0.05});
        }
        json_auto_t *runs = tl_lab_run(lab);
        for (unsigned seed = 0; seed < LONG_SEEDS; seed++) {
            bool is_met =
                in_services(json_array_get(runs, seed), "response_ns", "p99") <= GOAL_SERVICES;
            loads[seed] += is_met ? step : -step;
        }
        step /= 2;
    }
    return tl_lab_estimate(loads, LONG_SEEDS);
}

/* The share of requests to M/M/c that miss the goal: a wait, if any, and a service are both
 * exponential. The waiting queue drains at the rate `spare`, which must not be 1. */
static double late_share(unsigned cores, double load)
{
    double spare = cores * (1 - load);
    double without_wait = exp(-GOAL_SERVICES);
    double with_wait = (spare * without_wait - exp(-spare * GOAL_SERVICES)) / (spare - 1);
    return without_wait + erlang_c(cores, load) * (with_wait - without_wait);
}

static double highest_load_in_theory(unsigned cores)
{
    double load = FIRST_LOAD;
    for (int halving = 0; halving < 40; halving++) {
        load += ldexp(late_share(cores, load) <= LATE_SHARE ? FIRST_STEP : -FIRST_STEP, -halving);
    }
    return load;
}

void tl_theory_one_queue(tl_lab *lab)
{
    tl_lab_expect_mean(lab, highest_load_in_theory(POOL_CORES), highest_load(lab, "fifo"), "fifo");
    /* Placed at random, each core's requests are a Poisson stream of their own. */
    tl_lab_expect_mean(lab, highest_load_in_theory(1), highest_load(lab, "partitioned"),
                       "partitioned");
}

/* ---- Two choices ---- */

/* In the limit, the share load^(2^k - 1) of the cores hold k tasks or more; then Little's law. */
static double two_choices_response(double load)
{
    double tasks = 0;
    for (int length = 1; length < 20; length++) {
        tasks += pow(load, ldexp(1, length) - 1);
    }
    return tasks / load;
}

void tl_theory_two_choices(tl_lab *lab)
{
    static const struct {
        double load;
        unsigned tasks;
        double warm_up;
    } pools[] = {{0.5, 100000, 0.2}, {0.8, 400000, 0.25}, {0.9, 1500000, 0.2}};
    for (size_t index = 0; index < G_N_ELEMENTS(pools); index++) {
        double load = pools[index].load;
        g_autofree char *workload = requests(load, "exp", pools[index].tasks);
        tl_run_spec spec = {.workload = workload, .cores = 1024, .warm_up = pools[index].warm_up};
        json_auto_t *runs =
            tl_lab_repeat(lab, (tl_lab_strategies){.queue = "two-choices"}, spec, LONG_SEEDS);
        tl_lab_expect_limit(lab, two_choices_response(load), mean_of(runs, 0, "response_ns"),
                            "load %g", load);
    }
}
