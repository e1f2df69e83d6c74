/* What a generator is written with: its parameters' declarations, and their values. */
#ifndef TASKLAB_SIM_WORKLOAD_GENERATORS_ARGUMENTS_H
#define TASKLAB_SIM_WORKLOAD_GENERATORS_ARGUMENTS_H

#include "sim/workload/generator.h"

/* clang-format off */
#define TL_COUNT(name, standard, minimum, maximum, summary) \
    {name, standard, summary, TL_VALUE_COUNT, minimum, maximum, NULL}
#define TL_NUMBER(name, standard, minimum, maximum, summary) \
    {name, standard, summary, TL_VALUE_NUMBER, minimum, maximum, NULL}
#define TL_TIME(name, standard, minimum_ns, summary) \
    {name, standard, summary, TL_VALUE_TIME, minimum_ns, 0, NULL}
#define TL_WORD(name, standard, words, summary) \
    {name, standard, summary, TL_VALUE_WORD, 0, 0, words}
/* clang-format on */

/* The two parameters that tl_argument_compute() reads. */
#define TL_COMPUTE(mean, service)                                                                  \
    TL_TIME("mean", mean, 0, "a task's mean compute time"),                                        \
        TL_WORD("service", service, tl_distribution_names, "the distribution of that time")

/* Whether the user gave the parameter. */
bool tl_argument_is_given(const tl_arguments *arguments, const char *name);

/* Each is 0 for a parameter that is unset, or that the generator does not have. A word's
 * count is its index. */
double tl_argument_number(const tl_arguments *arguments, const char *name);
uint32_t tl_argument_count(const tl_arguments *arguments, const char *name);
int64_t tl_argument_ns(const tl_arguments *arguments, const char *name);

tl_duration tl_argument_compute(const tl_arguments *arguments);
uint64_t tl_arguments_seed(const tl_arguments *arguments);

#endif
