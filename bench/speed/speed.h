/* The parts of tasklab bench. Each shape is a race between contenders, run in rounds. */
#ifndef TASKLAB_BENCH_SPEED_SPEED_H
#define TASKLAB_BENCH_SPEED_SPEED_H

#include "bench/experiment/choices.h"
#include "bench/report/statistics.h"
#include "bench/report/units.h"

#define TL_OURS "tasklab"
#define TL_EFFICIENT 0.5
#define TL_FULL_ROUNDS 6 /* The fewest for which a median has a 95% interval. */

/* What a race is decided by. Less is better in each. */
typedef enum tl_score {
    TL_SCORE_TIME,    /* Nanoseconds per task. */
    TL_SCORE_GRAIN,   /* The smallest task, in nanoseconds, that keeps the CPUs half busy. */
    TL_SCORE_LATENCY, /* Nanoseconds from a submission to its start. */
    TL_SCORE_MEMORY,  /* Bytes per node. */
    TL_SCORE_COMMAND, /* Nanoseconds for a whole call of the command. */
} tl_score;

/* A target. It has a `speedup` or a `limit`; 0 is none. */
typedef struct tl_bench_goal {
    double speedup;  /* The least, over the rival. */
    double limit;    /* The highest score. */
    double aim;      /* A bolder figure of the same kind. */
    double idle_cpu; /* The share of a core that the process must also stay under. */
} tl_bench_goal;

typedef enum tl_attainment {
    TL_GOAL_UNMEASURED, /* tasklab or its rival has no result. */
    TL_GOAL_MISSED,
    TL_GOAL_REACHED,
    TL_GOAL_AIM_REACHED,
} tl_attainment;

typedef struct tl_bench_goal_verdict {
    tl_attainment attainment; /* By the median. */
    bool is_within_noise;     /* The interval lies on both sides of the target. */
} tl_bench_goal_verdict;

typedef struct tl_bench_shape {
    const char *name;
    const char *group;
    const tl_bench_goal *goal; /* Or NULL. */
    const char *benchmark;     /* Its name in the programs, if that differs. */
    tl_score score;
    bool needs_every_cpu; /* So there is no point in trying fewer workers. */
    bool has_no_peers;
    bool is_crowded;        /* tasklab with too many workers, against itself. */
    const char *rival;      /* The one library to compare with, in place of the best. */
    bool has_rival_alone;   /* The other peers stay out. */
    const char *queue;      /* In place of the user's. */
    const char *machine;    /* If set, tasklab's contender is its simulator, */
    unsigned virtual_cores; /* with so many cores. */
    const char *command;    /* If set, the contender is this command of tasklab, on a small file, */
    bool has_empty_cache;   /* which then has to link its runner. */
    unsigned most_rounds;   /* Not 0 for what is slow or steady. It then has no trial either. */
} tl_bench_shape;

/* In shapes.c. Ends with one that has no name. */
extern const tl_bench_shape tl_bench_shapes[];

typedef struct tl_bench {
    json_t *definition; /* The shared flags. */
    bool with_peers;
    bool is_thorough; /* No variant sits a round out. */
    unsigned cpus;
    unsigned workers; /* For tasklab, or 0 to try the same choices as the peers. */
    unsigned repeats;
    double scale;
    const char *command_line;
    GHashTable *offers; /* From each peer program's name to the list of its benchmarks. */
} tl_bench;

/* One way to run one library. */
typedef struct tl_contender {
    char *library;
    char *variant;
    char *program;
    const char *allocator;
    unsigned workers;
    const char *settings;   /* As in tl_options, or NULL. */
    unsigned virtual_cores; /* Not 0 if the program is a simulated runner. */

    GArray *rounds;     /* Of unsigned: the counted rounds that it was in. For each of those: */
    GArray *scores;     /* a double, */
    json_t *reports;    /* and Google Benchmark's array of results. */
    double trial_score; /* Or NaN. */
    double pass_ns;     /* How long a pass at full size takes, or 0 if that is not yet known. */
    char *objection;    /* Why it has no result, or NULL. */
    bool has_failed;    /* That reason is a fault, and not a rule. */
} tl_contender;

typedef struct tl_race {
    const tl_bench_shape *shape;
    char *settings;
    GPtrArray *contenders;
    GPtrArray *leaders;            /* Afterwards: each library's best contender, tasklab's first. */
    const tl_contender *rival;     /* What tasklab is compared with, or NULL. */
    tl_estimate speedup;           /* The rival's score over tasklab's. */
    tl_bench_goal_verdict verdict; /* If the shape has a goal. */
} tl_race;

/* ---- field.c ---- */

/* Asks the peers' programs what they offer. Fails if this build has no benchmarks. */
bool tl_bench_find_programs(tl_bench *bench, GError **error);

/* The version of a peer that this build has, or NULL. */
const char *tl_peer_version(const char *library);

const char *tl_shape_benchmark(const tl_bench_shape *shape);

/* Lines up a shape's contenders, and links the runners that they need. */
tl_race *tl_race_new(const tl_bench *bench, const tl_bench_shape *shape, GError **error);
void tl_race_free(void *pointer); /* To a tl_race. */

/* ---- probe.c ---- */

/* Runs a contender once, which may give it an objection. A run that failed leaves no report.
 * Fails only if no process can be started. */
bool tl_contender_run(const tl_bench *bench, const tl_bench_shape *shape, tl_contender *contender,
                      double scale, json_t **report, GError **error);
double tl_score_of(const tl_bench_shape *shape, const json_t *results);

/* How many results a report has: one for each task size of the stencil, and otherwise one. */
size_t tl_contender_sizes(const tl_contender *contender);

/* The median over the rounds of a counter of result number `place`. */
tl_estimate tl_contender_counter(const tl_contender *contender, size_t place, const char *name);

/* The same for the first result, without its interval. */
double tl_contender_figure(const tl_contender *contender, const char *name);

/* The share of the tasks that ran on the thread `place` from the busiest, which is 1. */
double tl_contender_share(const tl_contender *contender, unsigned place);

/* CPU time over real time. */
double tl_contender_cpus(const tl_contender *contender);

/* ---- race.c ---- */

bool tl_race_run(const tl_bench *bench, tl_race *race, GError **error);
tl_estimate tl_contender_score(const tl_contender *contender);

/* ---- verdict.c ---- */

/* `figure` is the speed-up or the score, whichever the goal is about. */
tl_bench_goal_verdict tl_bench_goal_judge(const tl_bench_goal *goal, tl_estimate figure,
                                          double idle_cpu);
const char *tl_attainment_name(tl_attainment attainment);

/* ---- json.c, tables.c and plots.c; `races` is an array of tl_race ---- */

json_t *tl_bench_json(const tl_bench *bench, const GPtrArray *races);

/* For a terminal, or as Markdown. The caller frees it. */
char *tl_bench_tables(const tl_bench *bench, const GPtrArray *races, bool as_markdown);

bool tl_bench_plot(const tl_bench *bench, const GPtrArray *races, const char *folder,
                   GError **error);

#endif
