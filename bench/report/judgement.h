/* The verdicts on two folders, between the file that reaches them and the one that prints them. */
#ifndef TASKLAB_BENCH_REPORT_JUDGEMENT_H
#define TASKLAB_BENCH_REPORT_JUDGEMENT_H

#include "bench/report/results.h"

/* The verdict on one strategy in one contest. It owns its strings. */
typedef struct tl_comparison {
    tl_mode mode;
    char *contest;
    char *label;
    tl_verdict verdict;
    char *reason;
    /* Measured only, else NaN: the ratio to the baseline in each folder, and the new over the old.
     */
    tl_estimate before;
    tl_estimate after;
    tl_estimate change;
} tl_comparison;

struct tl_judgement {
    double tolerance;
    GPtrArray *comparisons;
    GPtrArray *caveats; /* Of sentences, which it owns. */
    bool is_new_unfinished;
};

#endif
