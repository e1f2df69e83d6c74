// clang-format off
/* How to talk to a runner.
 *
 * A runner is an executable made of this folder's code for one host, the core, and one strategy
 * per slot. It takes one run specification, a JSON object, as its only argument or else on standard
 * input. It prints one JSON result on a line, and exits with a tl_runner_status. Unless that is 0
 * it prints no result, and one line with no program name on standard error. It prints no notes.
 *
 * The result. Times are integers, and `mean`s are reals. A simulated result holds nothing that
 * varies between runs, machines or compilers.
 *
 *   version            TL_PROTOCOL_VERSION
 *   mode               "simulated" or "measured"
 *   seed, threads      threads: at the start
 *   cores              the simulated machine's, or those that the process may use
 *   play               how the graph was played; only if there is one
 *   tasks              all that ended = completed + failed + cancelled
 *   completed, failed, cancelled
 *   timed_out          given up on; each also counts as one of the three above
 *   missed_deadlines   of `deadlines` tasks that had one: late, or never run
 *   makespan_ns        from the workload's time 0 to the end of its last task
 *   throughput_per_s   (completed + failed) / makespan
 *   wait_ns            {mean, p50, p99, p999, max}, ready to start, without the warm-up
 *   response_ns        the same, ready to end
 *   longest_wait_ns    warm-up included
 *   percentiles        [{percentile, wait_ns, response_ns}], from 1 to 99.999
 *   classes            [{name, tasks, failed, cancelled, timed_out, missed_deadlines,
 *                        longest_wait_ns, wait_ns: {...}, response_ns: {...}}]
 *   open_loop          whether tasks arrive over time; the next three only if so
 *   offered_per_s      tasks / the time of the last arrival
 *   saturated          the backlog grew throughout, so latencies depend on the run's length
 *   arrival_lag_ns     {mean, ..., max}: how late the submitters were
 *   work               {requested_ns, achieved_ns}: the compute phases, as asked for and as run
 *   cpu_ns             CPU used while the workload played
 *   utilisation        cpu_ns / (cores * makespan)
 *   time_ns            the workers' time, in parts that do not overlap:
 *                      {work, blocked, overhead, lock_wait, search, sleep}
 *   counters           {tasks, steals, failed_steals, sleeps, wakes, lends, lock_waits}
 *   strategy_counters  {"queue.NAME": count, ...}
 *   pool               {mean_threads, sizes: [[time_ns, threads], ...]}
 *   strategies         {SLOT: {name, properties: [word, ...], parameters: {NAME: value}}}
 *   timeline           on request: {truncated, spans}. The spans are the earliest, in the order
 *                      of their starts, and each is an array in the order of tl_span_field.
 *
 * and, if simulated:
 *
 *   machine, model_version, context_switches
 *   costs              "measured", "assumed" or "none"; the next two only if measured
 *   calibrated_cores   how many cores the machine had on which they were measured
 *   beyond_calibration whether this run has more
 *   schedule_digest    16 hex digits: a hash of every task's worker, start, end and outcome
 *   digest             a hash of that and the seed, so it names the run
 */
// clang-format on
#ifndef TASKLAB_SIM_RUNNER_PROTOCOL_H
#define TASKLAB_SIM_RUNNER_PROTOCOL_H

#include <jansson.h>

#include "sim/workload/load.h"

#define TL_PROTOCOL_VERSION 1
#define TL_MAX_TIMELINE_SPANS 10000000
#define TL_TRACE_SPANS 1000000 /* In a trace, unless `timeline` asks for more. */

enum tl_span_field {
    TL_SPAN_TASK,
    TL_SPAN_WORKER,
    TL_SPAN_START_NS,
    TL_SPAN_END_NS,
    TL_SPAN_CLASS, /* An index of `classes`. */
    TL_SPAN_READY_NS,
    TL_SPAN_COMPUTED_NS, /* From here to its end the task was blocked. */
    TL_SPAN_NAME,        /* Null if it has none. */
};

enum tl_runner_status {
    TL_RUNNER_DONE,
    TL_RUNNER_FAILED, /* A simulated deadlock, say, or tasks that were lost. */
    TL_RUNNER_BAD_INPUT,
};

/* Each field is the JSON key of the same name. All but `workload` may be left out, which is the
 * same as 0 or NULL and chooses the default. An unknown key is an error. */
typedef struct tl_run_spec {
    const char *workload; /* A WORKLOAD argument, or a file from tl_workload_pack(). */
    const char *unit;     /* These four as in tl_load_options. */
    const char *columns;
    double time_scale;
    double rate_scale;
    int64_t seed;
    const char *machine; /* Simulated: a built-in one, */
    json_t *profile;     /* with these fields of tl_machine replaced, such as {"task_ns": 20}. */
    bool mirror;         /* Simulated: submitters share the cores, as they do in a real run. */
    unsigned cores;      /* Default: the machine's. Measured: only what load= is a share of. */
    unsigned threads;    /* Default: the cores, moved inside the limits below. */
    unsigned min_threads;
    unsigned max_threads; /* Default: `threads`. */
    bool pin;
    const char *settings; /* As in tl_options. */
    const char *play;     /* One of tl_play_names. Default: the workload's own. */
    double warm_up;       /* The share of the arrivals, at the start, that latencies leave out. */
    unsigned timeline;    /* The most spans in the result; 0 for no timeline. */
    const char *trace;    /* A file to write trace-event JSON to, for Perfetto. */
} tl_run_spec;

/* Returns a new object, or NULL if a string is not UTF-8. */
json_t *tl_run_spec_to_json(const tl_run_spec *spec);

/* Checks types and ranges. The specification borrows from the object. */
bool tl_run_spec_from_json(json_t *object, tl_run_spec *spec, GError **error);

/* A new array with a word for each tl_property in the set. */
json_t *tl_properties_to_json(unsigned properties);

#endif
