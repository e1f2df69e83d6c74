/* A workload under one set of strategies, ready to be run at any pool size. */
#ifndef TASKLAB_BENCH_TUNE_RIG_H
#define TASKLAB_BENCH_TUNE_RIG_H

#include "bench/tune/explore.h"

#define TL_TUNE_REPEATS 5

typedef struct tl_rig tl_rig;

/* What is run, and where. The rig owns the strings. */
typedef struct tl_scene {
    const char *workload;
    const char *machine; /* NULL on real threads. */
    const char *queue;
    unsigned cores;
    unsigned calibrated_cores; /* 0 if the machine's costs were not measured. */
    int64_t wake_latency_ns;
    unsigned repeats;
    int64_t arrivals_ns;  /* Until the last one. */
    double offered_cores; /* That the arrivals keep busy, if no task waits for one. */
    double offered_threads;
    bool has_arrivals;
    bool resizes; /* The tuner does, so a size is only where the pool starts. */
} tl_scene;

/* The definition, which is copied, has no lists. Checks it, and links the runner. A simulated
 * rig says which of the choices have no effect. */
tl_rig *tl_rig_new(const json_t *definition, bool measured, unsigned jobs, GError **error);
void tl_rig_free(tl_rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tl_rig, tl_rig_free)

const tl_scene *tl_rig_scene(const tl_rig *rig);

/* Brings each size up to `rounds` runs, which is at most the repeats. A failed run is an error. */
bool tl_rig_run(tl_rig *rig, tl_curve *curve, const GArray *sizes, unsigned rounds, GError **error);

/* Searches from `fewest` to `most` threads, guided by how much of the time the tasks block. */
bool tl_rig_explore(tl_rig *rig, tl_curve *curve, unsigned fewest, unsigned most, GError **error);

#endif
