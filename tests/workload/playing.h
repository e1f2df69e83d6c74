/* Playing a workload in a test: on a runner with the default strategies, or through the command,
 * which links any other combination. */
#ifndef TASKLAB_TESTS_WORKLOAD_PLAYING_H
#define TASKLAB_TESTS_WORKLOAD_PLAYING_H

#include <jansson.h>

#include "tests/support/loading.h"
#include "tests/workload/groups.h"

typedef enum host {
    SIMULATED,
    NATIVE
} host;

/* A specification is written without its braces, and with ' for ". The results stay valid until the
 * program ends. A run that does not succeed fails the test. */
json_t *play(host where, const char *format, ...) G_GNUC_PRINTF(2, 3);
void assert_play_fails(const char *spec, int status, const char *cause);

/* Runs "tasklab ARGUMENTS --json". */
json_t *tasklab(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* What lies at a path such as "classes.0.wait_ns.mean". It fails the test if nothing does. */
json_t *at(json_t *result, const char *path);
int64_t integer_at(json_t *result, const char *path);
double number_at(json_t *result, const char *path);
const char *text_at(json_t *result, const char *path);

#endif
