/* Loading a workload in a test, and checking its figures or its error. */
#ifndef TASKLAB_TESTS_READERS_LOADING_H
#define TASKLAB_TESTS_READERS_LOADING_H

#include "sim/workload/info.h"
#include "sim/workload/load.h"
#include "tests/readers/support.h"

#define US INT64_C(1000)
#define MS (1000 * US)
#define SECOND (1000 * MS)

/* Fails the test with the reader's message. `columns` may be NULL. */
tl_workload *load(const char *path, const char *columns);
void assert_refused(const char *path, const char *columns, const char *cause);

void assert_figures(const tl_workload *workload, uint64_t tasks, uint64_t edges, int64_t work_ns,
                    int64_t critical_path_ns);
bool has_note(const tl_workload *workload, const char *words);

/* Each file's tests run as a group of their own. */
int run_csv_tests(void);
int run_graph_tests(void);
int run_ninja_tests(void);
int run_property_tests(void);
int run_public_tests(void);
int run_recording_tests(void);
int run_scenario_tests(void);

#endif
