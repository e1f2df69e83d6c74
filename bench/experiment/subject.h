/* The workloads of an experiment, loaded and sized, with a generator's lists multiplied out. */
#ifndef TASKLAB_BENCH_SUBJECT_H
#define TASKLAB_BENCH_SUBJECT_H

#include "bench/experiment/experiment.h"
#include "sim/workload/info.h"
#include "sim/workload/load.h"

typedef struct tl_subject {
    char *name;
    char *family;       /* The name without `parameters`, */
    json_t *parameters; /* which are the generator's that the experiment varies. */
    const char *file;   /* The definition's name for its file, or NULL if it is generated. */
    char *argument;     /* What a runner loads. */
    int pack;           /* An open file that holds the workload ready to play, or -1. */
    tl_info info;
    unsigned sized_cores; /* What `info` is for, if more cores bring more tasks; else 0. */
} tl_subject;

/* Returns an array that owns its subjects. The workloads' notes go to standard error. */
GPtrArray *tl_subjects_load(const tl_experiment *experiment, GError **error);

/* The definition's options for the loader, which borrow from it. */
tl_load_options tl_definition_load_options(const json_t *definition);

void tl_note_workload(const tl_workload *workload);

#endif
