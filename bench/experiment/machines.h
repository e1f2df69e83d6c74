/* The simulated machines that an experiment runs on. */
#ifndef TASKLAB_BENCH_MACHINES_H
#define TASKLAB_BENCH_MACHINES_H

#include "bench/experiment/experiment.h"
#include "sim/machine/machine.h"

#define TL_PROFILE_VERSION 1

/* A built-in machine, or a profile file, which changes some fields of one. */
typedef struct tl_target {
    char *name;
    char *summary;
    const tl_machine *base;
    json_t *profile; /* NULL for a built-in machine. */
    unsigned cores;
} tl_target;

/* The machines that need no file: the built-in ones, and then the kit's example profiles. The
 * caller frees the list. */
char **tl_target_names(void);
bool tl_target_is_named(const char *name);

/* For one of those, `experiment` may be NULL. */
tl_target *tl_target_load(const tl_experiment *experiment, const char *name, GError **error);
void tl_target_free(tl_target *target);

#endif
