/* A workload's size, found without playing it. */
#ifndef TASKLAB_SIM_WORKLOAD_INFO_H
#define TASKLAB_SIM_WORKLOAD_INFO_H

#include "sim/workload/model.h"

/* Streams of more tasks than this are sized from their means, since drawing them all takes long. */
#define TL_INFO_EXACT_TASKS 2e7

typedef struct tl_info {
    uint64_t tasks;
    uint64_t edges;           /* Distinct dependencies, and forks. */
    int64_t work_ns;          /* All compute phases. */
    int64_t blocked_ns;       /* All blocking phases. */
    int64_t critical_path_ns; /* The longest chain of phases; arrival times play no part. */
    int64_t last_arrival_ns;  /* Above 0 for an open-loop workload. */
    bool exact;               /* Or else expected values. */
    bool has_registered;      /* Without it the registry and blocked slots have no effect. */
    bool has_graph;           /* Without it the way to play graphs has no effect. */
} tl_info;

/* For a workload from tl_workload_load(). */
tl_info tl_workload_info(const tl_workload *workload, uint64_t seed);

/* About how long a real run takes, at the least. */
int64_t tl_info_estimate_ns(const tl_info *info, unsigned threads, unsigned cores);

#endif
