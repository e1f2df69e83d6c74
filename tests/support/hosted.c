#include "hosted.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

void check_failed(const char *file, int line, const char *text, int64_t left, int64_t right)
{
    (void)fprintf(stderr, "%s:%d: failed: %s (%" PRId64 ", %" PRId64 ")\n", file, line, text, left,
                  right);
    (void)fflush(NULL);
    _Exit(EXIT_FAILURE);
}

#ifdef TL_SIMULATED

#include "sim/machine/machine.h"

static void run_body(void *test)
{
    ((const hosted_test *)test)->body();
}

static void run_on(const char *name, hosted_test *test)
{
    tl_machine machine = *tl_machine_find(name);
    machine.cores = test->cores;
    tl_machine_report report = tl_machine_run(&machine, run_body, test);
    assert_int_equal(report.verdict, TL_MACHINE_FINISHED);
    assert_int_equal(report.leaked_bytes, 0);
}

void run_hosted(void **state)
{
    hosted_test *test = *state;
    run_on("ideal", test);
    if (!test->needs_exact_time) {
        run_on("generic", test);
    }
}

#else

void run_hosted(void **state)
{
    const hosted_test *test = *state;
    if (test->needs_exact_time) {
        skip();
    }
    test->body();
}

#endif

tl_runtime *start_runtime_with(tl_options options)
{
    tl_runtime *runtime = NULL;
    CHECK_OK(tl_runtime_create(&runtime, &options));
    return runtime;
}

tl_runtime *start_runtime(unsigned threads)
{
    bool is_crowded = threads > 2 && getenv("TASKLAB_TEST_CROWDED") != NULL;
    return start_runtime_with((tl_options){.threads = is_crowded ? 64 : threads});
}

tl_counters counters_of(tl_runtime *runtime, int worker)
{
    tl_counters counters;
    CHECK_OK(tl_runtime_counters(runtime, worker, &counters));
    return counters;
}

void sleep_for(int64_t duration_ns)
{
    tl_host_sleep_until(tl_host_deadline_ns(duration_ns));
}

tl_host_thread *start_thread(void (*body)(void *), void *argument, bool own_core)
{
    tl_host_thread *thread = NULL;
    tl_host_thread_options options = {.name = "test", .own_core = own_core};
    CHECK_OK(tl_host_thread_start(&thread, &options, body, argument));
    return thread;
}

crew start_crew(unsigned size, void (*body)(void *), void *argument, bool own_cores)
{
    crew self = {.size = size};
    CHECK_THAT(size, <=, TL_LENGTH(self.threads));
    for (unsigned index = 0; index < size; index++) {
        self.threads[index] = start_thread(body, argument, own_cores);
    }
    return self;
}

void join_crew(crew self)
{
    for (unsigned index = 0; index < self.size; index++) {
        tl_host_thread_join(self.threads[index]);
    }
}

void gate_init(gate *self)
{
    tl_atomic_init(&self->is_open, false);
}

void gate_open(gate *self)
{
    tl_store(&self->is_open, true, TL_RELEASE);
    tl_host_futex_wake(&self->is_open, TL_EVERY_SLEEPER);
}

void gate_pass(gate *self)
{
    while (!tl_load(&self->is_open, TL_ACQUIRE)) {
        tl_host_futex_wait(&self->is_open, false, TL_FOREVER);
    }
}

int count_up(void *counter)
{
    atomic_fetch_add_explicit((atomic_int *)counter, 1, memory_order_relaxed);
    return 0;
}

void count_call(void *counter)
{
    count_up(counter);
}

int open_gate(void *self)
{
    gate_open(self);
    return 0;
}

int return_argument(void *code)
{
    return (int)(intptr_t)code;
}

int compute_for(void *work_ns)
{
    tl_host_compute((intptr_t)work_ns);
    return 0;
}

void plug_init(plug *self)
{
    gate_init(&self->started);
    gate_init(&self->release);
}

int hold_worker(void *self)
{
    gate_open(&((plug *)self)->started);
    gate_pass(&((plug *)self)->release);
    return 0;
}

void plug_worker(tl_runtime *runtime, plug *self)
{
    plug_init(self);
    CHECK_OK(tl_spawn(runtime, hold_worker, self));
    gate_pass(&self->started);
}
