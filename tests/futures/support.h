/* What the tests of futures and coroutines share. */
#ifndef TASKLAB_TESTS_FUTURES_SUPPORT_H
#define TASKLAB_TESTS_FUTURES_SUPPORT_H

#include "tests/support/hosted.h"

/* The parts of the suite. Each returns how many of its tests failed. */
int test_steps(void);
int test_waits(void);
int test_combinators(void);
int test_port(void);
int test_coroutines(void);
int test_generators(void);

#define FAILURE 42

/* A value whose release adds one to a counter. */
tl_value counted_value(atomic_int *releases);

/* Ready-made steps. */
int add_one(void *unused, tl_value *value);
int give_counted(void *releases, tl_value *value);
int fail_step(void *unused, tl_value *value);
int never_runs(void *unused, tl_value *value);
int compute_until_cancelled(void *started, tl_value *value); /* Opens a gate first. */

/* The library's calls, for where they must succeed. */
tl_future *async(tl_runtime *runtime, tl_step step, void *argument);
tl_future *then(tl_future *input, tl_step step, void *argument);
tl_future *delay(tl_runtime *runtime, int64_t delay_ns);
tl_future *promised(tl_runtime *runtime, tl_promise **promise);
tl_future *coroutine(tl_runtime *runtime, tl_step body, void *argument);
int64_t wait_for_integer(tl_future *future);

/* Has a chain of so many links complete, fail, and be cancelled, on threads with small stacks. */
void check_long_chains(int links);

#endif
