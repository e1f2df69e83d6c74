/* Each file's tests run as a group of their own. */
#ifndef TASKLAB_TESTS_WORKLOAD_GROUPS_H
#define TASKLAB_TESTS_WORKLOAD_GROUPS_H

int run_draw_tests(void);
int run_generator_tests(void);
int run_table_tests(void);
int run_time_tests(void);

int run_runner_tests(void);
int run_feature_tests(void);
int run_theory_tests(void);

#endif
