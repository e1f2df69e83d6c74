/* The parts of the queue's conformance suite. Each returns how many of its tests failed. */
#ifndef TASKLAB_TESTS_SUITES_H
#define TASKLAB_TESTS_SUITES_H

#include "tests/support/hosted.h"

int test_spawn(void);
int test_fork(void);
int test_graph(void);
int test_batch(void);
int test_order(void);
int test_pool(void);

#endif
