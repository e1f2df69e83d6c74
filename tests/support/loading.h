/* Loading a workload in a test, and checking its figures or its error. */
#ifndef TASKLAB_TESTS_SUPPORT_LOADING_H
#define TASKLAB_TESTS_SUPPORT_LOADING_H

#include "sim/workload/info.h"
#include "sim/workload/load.h"
#include "tests/support/scratch.h"

#define US INT64_C(1000)
#define MS (1000 * US)
#define SECOND (1000 * MS)

/* Fails the test with the reader's message. `columns` may be NULL. */
tl_workload *load(const char *path, const char *columns);
void assert_refused(const char *path, const char *columns, const char *cause);

void assert_figures(const tl_workload *workload, uint64_t tasks, uint64_t edges, int64_t work_ns,
                    int64_t critical_path_ns);
bool has_note(const tl_workload *workload, const char *words);

/* The value differs from the expected one by at most that share of it. */
void assert_near(double value, double expected, double share);

#endif
