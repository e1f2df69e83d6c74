/* Tests that run on either host, from one source.
 *
 * On the simulated host a test runs twice, on `ideal` and on `generic`, and fails if it deadlocks
 * or leaks. CHECK works on any thread or fiber, which cmocka's own assertions do not.
 */
#ifndef TASKLAB_TESTS_HOSTED_H
#define TASKLAB_TESTS_HOSTED_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <tasklab.h>
#include <tasklab/host.h>
#include <tasklab/slot/queue.h>

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition, 0, 0))

#define CHECK_THAT(left, relation, right)                                                          \
    do {                                                                                           \
        int64_t left_value = (int64_t)(left);                                                      \
        int64_t right_value = (int64_t)(right);                                                    \
        if (!(left_value relation right_value)) {                                                  \
            check_failed(__FILE__, __LINE__, #left " " #relation " " #right, left_value,           \
                         right_value);                                                             \
        }                                                                                          \
    } while (0)

#define CHECK_EQUAL(left, right) CHECK_THAT(left, ==, right)
#define CHECK_OK(call) CHECK_THAT(call, ==, 0)

_Noreturn void check_failed(const char *file, int line, const char *text, int64_t left,
                            int64_t right);

typedef struct hosted_test {
    void (*body)(void);
    unsigned cores;
    bool needs_exact_time; /* It runs only on `ideal`. */
} hosted_test;

void run_hosted(void **state);

#define HOSTED_TEST(function, ...)                                                                 \
    {                                                                                              \
        .name = #function, .test_func = run_hosted,                                                \
        .initial_state = &(hosted_test){function, __VA_ARGS__},                                    \
    }

/* For a table of cmocka tests. The second kind may assert exact times, and is skipped on real
 * threads. */
#define ON_BOTH_HOSTS(function) HOSTED_TEST(function, 4, false)
#define IN_VIRTUAL_TIME(function, cores) HOSTED_TEST(function, cores, true)

/* A runtime with so many workers, and the default options otherwise. With TASKLAB_TEST_CROWDED in
 * the environment, more than two means 64. */
tl_runtime *start_runtime(unsigned threads);
tl_runtime *start_runtime_with(tl_options options);

static inline bool queue_is(enum tl_property property)
{
    return (tl_queue_strategy.properties & property) != 0;
}

/* Of one worker, or of TL_ALL_WORKERS. */
tl_counters counters_of(tl_runtime *runtime, int worker);

void sleep_for(int64_t duration_ns);

/* Outside threads that run one body. In the simulator they share the machine's cores, unless they
 * are to have their own. */
typedef struct crew {
    unsigned size;
    tl_host_thread *threads[8];
} crew;

tl_host_thread *start_thread(void (*body)(void *), void *argument, bool own_core);
crew start_crew(unsigned size, void (*body)(void *), void *argument, bool own_cores);
void join_crew(crew self);

/* A flag that a test can block on without the runtime's knowing. Prepare it with gate_init(). */
typedef struct gate {
    _Atomic uint32_t is_open;
} gate;

void gate_init(gate *self);
void gate_open(gate *self);
void gate_pass(gate *self);

/* Ready-made tasks. */
int count_up(void *counter); /* Adds one to an atomic_int. */
int open_gate(void *self);
int return_argument(void *code);
int compute_for(void *work_ns);

/* As count_up(), for a callback without a result. */
void count_call(void *counter);

#define AS_POINTER(integer) ((void *)(intptr_t)(integer))

/* Occupies the only worker of a runtime until `release` opens, so that a test can fill the queue.
 */
typedef struct plug {
    gate started;
    gate release;
} plug;

void plug_worker(tl_runtime *runtime, plug *self);

/* Its two halves, for a plug that is submitted in some other way: the second is the task. */
void plug_init(plug *self);
int hold_worker(void *self);

#endif
