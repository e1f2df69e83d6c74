/* The simulated host's threads, clocks and futexes, and the run of a whole simulation. */
#include <stdlib.h>

#include <tasklab/error.h>

#include "simulation.h"

#define FUTEX_LISTS 4096
#define START_NS 1 /* So that every reading of the clock is positive. */
#define FIRST_STACK_BYTES ((size_t)8 << 20)
#define STACK_BYTES ((size_t)512 << 10)

tl_simulation tl_sim;

static struct {
    tl_fiber *started;
    unsigned count;
    unsigned alive;
    unsigned outside;
    /* The address only picks a list. Sleepers on one word stay in order of arrival. */
    tl_fiber *sleepers[FUTEX_LISTS];
} threads;

/* ---- Time ---- */

int64_t tl_machine_now_ns(void)
{
    return tl_sim.current->clock_ns;
}

int64_t tl_host_now_ns(void)
{
    return tl_sim.current->clock_ns += tl_sim.machine.clock_ns;
}

int64_t tl_host_thread_cpu_ns(void)
{
    const tl_fiber *self = tl_sim.current;
    return self->cpu_ns + self->clock_ns - self->on_core_since_ns;
}

int64_t tl_host_process_cpu_ns(void)
{
    tl_sim_catch_up();
    return tl_cores_cpu_ns(tl_sim.current->clock_ns);
}

void tl_host_compute(int64_t work_ns)
{
    tl_fiber *self = tl_sim.current;
    self->clock_ns += tl_sim.machine.player_ns;
    if (tl_sim.is_uneven && !self->own_core && work_ns > 0) {
        tl_sim_catch_up();
        tl_cores_compute_unevenly(work_ns);
        return;
    }
    self->clock_ns += work_ns > 0 ? work_ns : 0;
    tl_sim_catch_up();
}

/* Gives up the core until the deadline, or until somebody puts the fiber on the agenda. */
static void block_until(int64_t deadline_ns)
{
    tl_cores_release();
    if (deadline_ns != TL_FOREVER) {
        tl_agenda_add(tl_sim.current, deadline_ns);
    }
    tl_agenda_suspend();
}

void tl_host_sleep_until(int64_t deadline_ns)
{
    tl_fiber *self = tl_sim.current;
    tl_sim_catch_up();
    if (deadline_ns <= self->clock_ns) {
        return;
    }
    if (self->own_core && deadline_ns != TL_FOREVER) {
        /* Nobody else wants its core, so only the count of CPU time needs to know. */
        self->on_core_since_ns += deadline_ns - self->clock_ns;
        self->clock_ns = deadline_ns;
        tl_sim_catch_up();
        return;
    }
    self->clock_ns += tl_sim.machine.sleep_call_ns;
    tl_sim_catch_up();
    block_until(deadline_ns > self->clock_ns ? deadline_ns : self->clock_ns);
    tl_cores_take_after_timer();
}

/* ---- Futexes ---- */

static tl_fiber **sleepers_near(const void *word)
{
    return &threads.sleepers[tl_sim_hash_address(word) % FUTEX_LISTS];
}

bool tl_host_futex_wait(_Atomic uint32_t *word, uint32_t expected, int64_t deadline_ns)
{
    tl_fiber *self = tl_sim.current;
    self->clock_ns += tl_sim.machine.system_call_ns;
    tl_sim_catch_up();
    if (deadline_ns <= self->clock_ns || atomic_load_explicit(word, TL_RELAXED) != expected) {
        return self->clock_ns < deadline_ns;
    }
    tl_fiber **link = sleepers_near(word);
    while (*link != NULL) {
        link = &(*link)->next_sleeper;
    }
    *link = self;
    self->next_sleeper = NULL;
    self->futex = word;

    block_until(deadline_ns);
    if (self->futex != NULL) {
        for (link = sleepers_near(word); *link != self; link = &(*link)->next_sleeper) {
        }
        *link = self->next_sleeper;
        self->futex = NULL;
        tl_cores_take_after_timer();
    } else {
        tl_cores_take();
    }
    return self->clock_ns < deadline_ns;
}

void tl_host_futex_wake(_Atomic uint32_t *word, int32_t count)
{
    tl_fiber *self = tl_sim.current;
    tl_sim_catch_up();
    tl_fiber **link = sleepers_near(word);
    while (*link != NULL && count > 0) {
        tl_fiber *sleeper = *link;
        if (sleeper->futex != word) {
            link = &sleeper->next_sleeper;
            continue;
        }
        *link = sleeper->next_sleeper;
        sleeper->futex = NULL;
        /* It is the signal to another core that makes a wake-up slow and dear. */
        bool is_remote = tl_cores_would_interrupt(sleeper);
        tl_agenda_add(sleeper, self->clock_ns + (is_remote ? tl_sim.machine.wake_latency_ns : 0));
        self->clock_ns += is_remote ? tl_sim.machine.wake_call_ns : 0;
        count--;
    }
    self->clock_ns += tl_sim.machine.system_call_ns;
}

bool tl_host_prepare_heavy_fence(void)
{
    return true;
}

/* Like a wake-up, it is a system call that interrupts another core. */
bool tl_host_heavy_fence(void)
{
    tl_sim.current->clock_ns += tl_sim.machine.system_call_ns + tl_sim.machine.wake_call_ns;
    return true;
}

int64_t tl_host_wake_cost_ns(void)
{
    const tl_machine *machine = &tl_sim.machine;
    return machine->wake_estimate_ns > 0 ? machine->wake_estimate_ns : machine->wake_latency_ns;
}

/* ---- Threads ---- */

void *tl_host_local(void)
{
    return tl_sim.current->local;
}

void tl_host_set_local(void *value)
{
    tl_sim.current->local = value;
}

unsigned tl_host_thread_number(void)
{
    return tl_sim.current->number;
}

void tl_sim_stop(tl_machine_verdict verdict)
{
    tl_sim.report.verdict = verdict;
    tl__context_exit(&tl_sim.caller);
}

static void run_fiber(void *argument)
{
    tl_fiber *self = argument;
    tl_cores_take();
    self->body(self->argument);
    tl_sim_catch_up();
    tl_cores_release();
    self->has_ended = true;
    threads.alive--;
    if (self->joiner != NULL) {
        tl_agenda_add(self->joiner, self->clock_ns);
    }
    tl_fiber *next = threads.alive > 0 ? tl_agenda_advance() : NULL;
    if (next == NULL) {
        tl_sim_stop(threads.alive > 0 ? TL_MACHINE_DEADLOCK : TL_MACHINE_FINISHED);
    }
    tl__context_exit(&next->context);
}

static tl_fiber *start_fiber(const tl_host_thread_options *options, void (*body)(void *),
                             void *argument, int64_t time_ns)
{
    tl_fiber *fiber = calloc(1, sizeof *fiber);
    size_t stack_bytes = options->stack_bytes != 0 ? options->stack_bytes : STACK_BYTES;
    if (fiber == NULL || !tl_agenda_reserve(threads.alive + 1) ||
        !tl__stack_create(&fiber->stack, stack_bytes)) {
        free(fiber);
        return NULL;
    }
    fiber->own_core = options->own_core;
    unsigned cores = tl_sim.machine.cores;
    tl_fiber_move(fiber, fiber->own_core ? cores + threads.outside++ % TL_SIM_OUTSIDE_CORES
                                         : (threads.count - threads.outside) % cores);
    fiber->number = threads.count++;
    fiber->body = body;
    fiber->argument = argument;
    fiber->next_started = threads.started;
    threads.started = fiber;
    threads.alive++;
    tl__context_init(&fiber->context, &fiber->stack, run_fiber, fiber);
    tl_agenda_add(fiber, time_ns);
    return fiber;
}

int tl_host_thread_start(tl_host_thread **thread, const tl_host_thread_options *options,
                         void (*body)(void *), void *argument)
{
    tl_sim_catch_up();
    int64_t time_ns = tl_sim.current->clock_ns + tl_sim.machine.wake_latency_ns;
    tl_fiber *fiber = start_fiber(options, body, argument, time_ns);
    if (fiber == NULL) {
        return TL_ETHREAD;
    }
    tl_sim.current->clock_ns += tl_sim.machine.wake_call_ns;
    *thread = fiber;
    return 0;
}

void tl_host_thread_join(tl_host_thread *thread)
{
    tl_sim_catch_up();
    if (!thread->has_ended) {
        thread->joiner = tl_sim.current;
        block_until(TL_FOREVER);
        tl_cores_take();
    }
    tl__stack_destroy(&thread->stack);
    thread->stack.bottom = NULL;
}

/* ---- A whole simulation ---- */

static void free_fibers(void)
{
    while (threads.started != NULL) {
        tl_fiber *fiber = threads.started;
        threads.started = fiber->next_started;
        if (fiber->futex != NULL) {
            *sleepers_near(fiber->futex) = NULL;
        }
        if (fiber->stack.bottom != NULL) {
            tl__stack_destroy(&fiber->stack);
        }
        free(fiber->watched);
        free(fiber);
    }
    threads.count = 0;
    threads.alive = 0;
    threads.outside = 0;
}

tl_machine_report tl_machine_run(const tl_machine *machine, void (*body)(void *), void *argument)
{
    tl_sim = (tl_simulation){
        .horizon_ns = TL_FOREVER,
        .has_costs = tl_machine_has_costs(machine),
        .machine = *machine,
        .report = {.verdict = TL_MACHINE_OUT_OF_MEMORY},
    };
    tl_topology_open();
    tl_caches_open();
    tl_cores_open();

    tl_host_thread_options options = {.stack_bytes = FIRST_STACK_BYTES, .own_core = true};
    if (tl_arena_open() && start_fiber(&options, body, argument, START_NS) != NULL) {
        tl__context_switch(&tl_sim.caller, &tl_agenda_advance()->context);
        tl_sim.report.elapsed_ns = tl_sim.current->clock_ns - START_NS;
        tl_sim.report.cpu_ns = tl_cores_cpu_ns(tl_sim.current->clock_ns);
    }

    free_fibers();
    tl_agenda_close();
    tl_strays_close();
    tl_arena_close();
    return tl_sim.report;
}
