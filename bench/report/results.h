/* A results folder in memory.
 *
 *   results ─▶ parts ─▶ contests ─▶ entries ─▶ runs
 *
 * A contest is one workload on one machine with one number of cores and threads; users know it as
 * a "case". Its entries are the strategies that met there, and an entry's runs are its repeats.
 * A part is the contests that are reported together: those of one mode, and often of one workload.
 */
#ifndef TASKLAB_BENCH_REPORT_RESULTS_H
#define TASKLAB_BENCH_REPORT_RESULTS_H

#include "bench/report/metrics.h"
#include "bench/report/report.h"
#include "bench/report/statistics.h"

#include <stdint.h>

typedef struct tl_run {
    int64_t number;
    int64_t seed;
    const char *message; /* NULL if, and only if, the run gave a result. */
    bool has_timeline;
    bool saturated;
    const char *schedule_digest;
    double metrics[TL_METRIC_COUNT];
    /* The rest is parsed again on demand: as JSON values, 10,000 runs would fill 400 MB. */
    const char *line;
    size_t line_length;
} tl_run;

/* How an entry stands to the first of its contest. */
typedef enum tl_standing {
    TL_BEST,
    TL_IDENTICAL,  /* The same schedule with every seed. */
    TL_NEGLIGIBLE, /* Under TL_NEGLIGIBLE_SHARE apart. */
    TL_UNCLEAR,
    TL_UNPLACED,   /* Not clearly behind, but with a worse mean than one that is. */
    TL_UNREPEATED, /* Behind, but one run gives no interval. */
    TL_BEHIND,
    TL_OVERLOADED, /* Saturated, and the first never was. */
    TL_NO_RESULT,
} tl_standing;

/* Percentiles are known to 1%, and a smaller gap is no reason to choose a strategy. */
#define TL_NEGLIGIBLE_SHARE 0.01

static inline bool tl_standing_is_level(tl_standing standing)
{
    return standing <= TL_UNCLEAR;
}

typedef struct tl_entry {
    const char *label;
    unsigned style;       /* The same for a label throughout the folder. */
    GArray *runs;         /* Of tl_run, by seed. */
    GPtrArray *no_effect; /* Of sentences, without their full stops. */
    int64_t first_run;
    unsigned failed;
    unsigned saturated;
    tl_estimate means[TL_METRIC_COUNT];
    unsigned rank; /* Shared by all that are level with the best. 0 without a result. */
    tl_standing standing;
    tl_estimate ratio; /* Its ranking metric over the best's, seed by seed. */
} tl_entry;

typedef enum tl_mode {
    TL_MODE_SIMULATED,
    TL_MODE_MEASURED,
    TL_MODE_COUNT,
} tl_mode;

extern const char *const tl_mode_names[TL_MODE_COUNT];

typedef struct tl_part tl_part;

typedef struct tl_contest {
    const tl_part *part;
    tl_mode mode;
    const char *workload; /* With all its parameters. */
    /* Strings, under the keys workload, workload.PARAMETER, machine, cores and threads; and under
     * time_scale, load and pin unless those are the defaults. */
    json_t *dimensions;
    GPtrArray *entries; /* Best first. */
    GHashTable *entry_by_label;
    int64_t first_run;
    bool open_loop;
    bool resized;             /* Some pool's size changed. */
    int64_t calibrated_cores; /* 0 unless it has more cores than its costs were measured on. */
    GPtrArray *classes;       /* Their names. Empty if there is only one. */
    tl_metric ranked_by;
} tl_contest;

struct tl_part {
    tl_mode mode;
    const char *mode_name;
    bool is_one_workload; /* Of several that this mode has. */
    GPtrArray *contests;  /* In the experiment's order. */
    GPtrArray *varying;   /* The fewest dimensions that tell the contests apart. */
    bool threads_imply_cores;
    char *description; /* What all the contests share: "Simulated on generic · fib:n=25". */
    bool matters[TL_METRIC_COUNT];
};

/* Every string here is printable (see names.h) but `folder`, the lines and the JSON. */
struct tl_results {
    char *folder;
    json_t *experiment;
    char *lines;
    GStringChunk *strings;
    GPtrArray *parts;    /* None is empty. */
    GPtrArray *contests; /* Those of all the parts, in the experiment's order. */
    GHashTable *contest_by_key;
    json_t *builds; /* The different ones, in an array. */
    json_t *hosts;  /* The same. */
    size_t run_count;
    size_t failed_runs;
};

static inline tl_contest *tl_contest_at(const tl_part *part, guint index)
{
    return part->contests->pdata[index];
}

static inline tl_entry *tl_entry_at(const tl_contest *contest, guint index)
{
    return contest->entries->pdata[index];
}

static inline const tl_run *tl_run_at(const tl_entry *entry, guint index)
{
    return &g_array_index(entry->runs, tl_run, index);
}

static inline bool tl_entry_is_saturated(const tl_entry *entry)
{
    return entry->saturated > 0 && 2 * entry->saturated >= entry->runs->len - entry->failed;
}

/* How many of the experiment's runs the folder lacks. */
size_t tl_results_missing_runs(const tl_results *results);

/* The run's whole line, which the caller owns. */
json_t *tl_run_parse(const tl_run *run);

/* NULL if the entry has none with that seed. */
const tl_run *tl_entry_find_run(const tl_entry *entry, int64_t seed);

#endif
