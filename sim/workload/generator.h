/* The generators: workloads made from a name and a few parameters. */
#ifndef TASKLAB_SIM_WORKLOAD_GENERATOR_H
#define TASKLAB_SIM_WORKLOAD_GENERATOR_H

#include "sim/workload/load.h"

#define TL_MAX_GENERATOR_PARAMETERS 16

typedef enum tl_value_kind {
    TL_VALUE_COUNT,  /* A whole number from `minimum` to `maximum`; 1e6 will do. */
    TL_VALUE_NUMBER, /* Any number in that range. */
    TL_VALUE_TIME,   /* With a unit, and at least `minimum` nanoseconds. */
    TL_VALUE_WORD,   /* One of `words`. */
} tl_value_kind;

typedef struct tl_generator_parameter {
    const char *name;
    const char *standard; /* As a user would type it, or NULL if it is unset by default. */
    const char *summary;
    tl_value_kind kind;
    double minimum;
    double maximum;
    const char *const *words;
} tl_generator_parameter;

typedef struct tl_arguments tl_arguments;

typedef struct tl_generator {
    const char *name;
    const char *summary;
    bool (*make)(const tl_arguments *arguments, tl_workload *workload, GError **error);
    tl_generator_parameter parameters[TL_MAX_GENERATOR_PARAMETERS]; /* Until one has no name. */
} tl_generator;

/* Ends with NULL. */
extern const tl_generator *const tl_generators[];

/* The generator that "NAME" or "NAME:..." names, or NULL. */
const tl_generator *tl_generator_find(const char *text);

/* Fills an empty workload from such a text. A key that is given twice is an error. */
bool tl_generator_run(const tl_generator *generator, const char *text, uint64_t seed,
                      tl_workload *workload, GError **error);

#endif
