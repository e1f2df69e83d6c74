/* Each file's tests run as a group of their own. */
#ifndef TASKLAB_TESTS_READERS_GROUPS_H
#define TASKLAB_TESTS_READERS_GROUPS_H

int run_csv_tests(void);
int run_graph_tests(void);
int run_ninja_tests(void);
int run_property_tests(void);
int run_public_tests(void);
int run_recording_tests(void);
int run_scenario_tests(void);
int run_wfformat_tests(void);

#endif
