/* What the tests of registered tasks share. */
#ifndef TASKLAB_TESTS_REGISTERED_SUPPORT_H
#define TASKLAB_TESTS_REGISTERED_SUPPORT_H

#include <tasklab/slot/queue.h>

#include "tests/support/hosted.h"

/* Each returns how many of its tests failed. */
int test_requests(void);
int test_history(void);
int test_periods(void);
int test_exclusion(void);
int test_dependencies(void);

#define MS TL_MILLISECOND

static inline bool queue_has(enum tl_property property)
{
    return (tl_queue_strategy.properties & property) != 0;
}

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
void pause_for(int64_t duration_ns);

/* A task that does what plug_worker() spawns, for a plug that prepare_plug() has made ready. */
void prepare_plug(plug *self);
int stand_in_the_way(void *self);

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

/* Runs the body on `count` outside threads, at most eight, and joins them. */
void on_threads(int count, void (*body)(void *), void *argument);

#endif
