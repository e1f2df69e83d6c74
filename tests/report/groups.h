/* Each runs one file's tests, and returns how many failed. */
#ifndef TASKLAB_TESTS_REPORT_GROUPS_H
#define TASKLAB_TESTS_REPORT_GROUPS_H

int test_statistics(void);
int test_units(void);
int test_loading(void);
int test_ranking(void);
int test_page(void);
int test_judging(void);

#endif
