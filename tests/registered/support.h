/* What the tests of registered tasks share. */
#ifndef TASKLAB_TESTS_REGISTERED_SUPPORT_H
#define TASKLAB_TESTS_REGISTERED_SUPPORT_H

#include "tests/support/hosted.h"

/* Each returns how many of its tests failed. */
int test_requests(void);
int test_history(void);
int test_periods(void);
int test_exclusion(void);
int test_dependencies(void);

#define MS TL_MILLISECOND

tl_task_id register_spec(tl_runtime *runtime, tl_task_spec spec);
tl_task_id register_function(tl_runtime *runtime, tl_function function, void *argument);
tl_task_id register_with_key(tl_runtime *runtime, tl_function function, void *argument,
                             uint64_t key);

void request_options(tl_runtime *runtime, tl_task_id task, tl_request_options options);
tl_request *request_handle(tl_runtime *runtime, tl_task_id task, tl_request_options options);
void request_times(tl_runtime *runtime, tl_task_id task, int count);

/* Waits for a request, releases it and returns its result. */
int finish_request(tl_request *request);

tl_history history_of(tl_runtime *runtime, tl_task_id task);
void settle(tl_runtime *runtime);

/* One record of runs, in the order of their starts. */
enum {
    DIARY_LENGTH = 1024
};

typedef struct diary {
    atomic_int count;
    char letters[DIARY_LENGTH + 1];
    int64_t times_ns[DIARY_LENGTH];
} diary;

extern diary the_diary;

void clear_diary(void);
int write_letter(void *letter); /* A task; pass it AS_POINTER('a'). */
tl_task_id register_letter(tl_runtime *runtime, char letter, tl_attributes attributes);
bool diary_reads(const char *expected);

/* The argument of count_run() and count_cancellation(). */
typedef struct ends {
    atomic_int runs;
    atomic_int cancellations;
} ends;

int count_run(void *self);
void count_cancellation(void *self);
tl_task_spec counting_spec(ends *self);

#endif
