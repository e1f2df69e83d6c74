/* What the generators of request streams share. */
#ifndef TASKLAB_SIM_WORKLOAD_GENERATORS_OPEN_LOOP_H
#define TASKLAB_SIM_WORKLOAD_GENERATORS_OPEN_LOOP_H

#include "sim/workload/generators/arguments.h"

#define TL_TASKS(tasks) TL_COUNT("tasks", tasks, 1, TL_MAX_TASKS, "how many requests")
#define TL_SUBMITTERS(count)                                                                       \
    TL_COUNT("submitters", count, 1, TL_MAX_SUBMITTERS, "threads that submit them")
#define TL_RATE(summary) TL_NUMBER("rate", NULL, 1e-6, 1e12, summary)
#define TL_LOAD(share, summary) TL_NUMBER("load", share, 1e-6, 1e6, summary)
#define TL_FAILURES(share, summary) TL_NUMBER("fail", share, 0, 1, summary)

/* The parameters that tl_add_open_loop() reads. */
#define TL_OPEN_LOOP(tasks, load)                                                                  \
    TL_TASKS(tasks), TL_RATE("arrivals per second"),                                               \
        TL_LOAD(load, "in place of a rate: the share of the cores that they fill")

/* Adds a Poisson source for the class that makes up part `part` of `parts` equal ones of the
 * traffic. Fails if the user gave both a rate and a load. */
bool tl_add_open_loop(const tl_arguments *arguments, tl_workload *workload, const tl_class *class,
                      uint32_t part, uint32_t parts, GError **error);

#endif
