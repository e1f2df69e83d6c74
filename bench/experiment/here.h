/* The real machine that the command runs on, and the build that it is. */
#ifndef TASKLAB_BENCH_HERE_H
#define TASKLAB_BENCH_HERE_H

#include <stdbool.h>

#include <glib.h>
#include <jansson.h>

/* How many cores this process can keep busy, given its affinity and its quota. */
unsigned tl_cores_here(void);

/* Refuses to measure on more than those. */
bool tl_check_cores_fit(unsigned cores, GError **error);

/* The "host" and "build" of a line of results. The caller owns them. */
json_t *tl_host_json(void);
json_t *tl_build_json(void);

#endif
