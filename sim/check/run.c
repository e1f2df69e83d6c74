/* One run, from its first thread to its end or its first fault. All of a run's state lies in arrays
 * that the next run starts afresh, so a fault simply leaves the threads where they stand. */
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>

#include "engine.h"

enum {
    PATIENCE_S = 2 /* Of CPU time, for a run that takes a fraction of a millisecond. */
};

tl_engine tl_check;

static tl__context caller;
static volatile sig_atomic_t has_begun_a_run;

void tl_add_clue(tl_clue clue)
{
    tl_check.finding.clues[tl_check.finding.clue_count++] = clue;
}

void tl_check_fail(tl_fault_kind kind, int task, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(tl_check.finding.message, sizeof tl_check.finding.message, format, arguments);
    va_end(arguments);
    tl_check.finding.kind = kind;
    tl_check.finding.task = task;
    tl__context_exit(&caller);
}

void tl_end_run(void)
{
    for (unsigned number = 1; number < tl_check.finding.thread_count; number++) {
        if (!tl_check.threads[number].was_joined) {
            tl_check_fail(TL_FAULT_LEAK, TL_NO_TASK, "thread %u is never joined", number);
        }
    }
    tl_heap_check_leaks();
    tl_stacks_check_leaks();
    tl__context_exit(&caller);
}

/* The handlers block no signal, so they can leave by a switch of stacks. */
static void on_crash(int number)
{
    if (tl_check.current == NULL) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    tl_check_fail(TL_FAULT_CRASH, TL_NO_TASK, "thread %u crashed (%s)", tl_check.current->number,
                  strsignal(number)); // NOLINT(bugprone-signal-handler): the run is abandoned
}

static void on_tick(int number)
{
    (void)number;
    if (!has_begun_a_run && tl_check.current != NULL) {
        tl_check_fail(TL_FAULT_TIMEOUT, TL_NO_TASK, "thread %u computes without end",
                      tl_check.current->number);
    }
    has_begun_a_run = false;
}

bool tl_check_open(void)
{
    static char signal_stack[1 << 17];
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    stack_t stack = {.ss_sp = signal_stack, .ss_size = sizeof signal_stack};
    struct sigaction action = {.sa_handler = on_crash,
                               .sa_flags = SA_ONSTACK | SA_NODEFER | SA_RESTART};
    bool is_open = tl_stacks_open() && sigaltstack(&stack, NULL) == 0;
    for (size_t index = 0; index < TL_LENGTH(crashes); index++) {
        is_open = is_open && sigaction(crashes[index], &action, NULL) == 0;
    }
    action.sa_handler = on_tick;
    struct itimerval ticks = {{PATIENCE_S, 0}, {PATIENCE_S, 0}};
    return is_open && sigaction(SIGVTALRM, &action, NULL) == 0 &&
           setitimer(ITIMER_VIRTUAL, &ticks, NULL) == 0;
}

const tl_finding *tl_check_run(void (*body)(void *), void *argument, uint64_t seed)
{
    has_begun_a_run = true;
    tl_finding *finding = &tl_check.finding;
    memset(finding, 0, offsetof(tl_finding, steps));
    finding->step_count = 1;
    finding->thread_count = 0;
    tl_check.fail_one_in = 0;
    tl_check.accesses_since_step = 0;
    tl_check.inspect = NULL;
    tl_scheduler_reset(seed);
    tl_heap_reset();
    tl_stacks_reset();
    tl_races_reset();
    tl_atomics_reset();

    tl_check.current = tl_add_thread("main", body, argument);
    tl__context_switch(&caller, &tl_check.current->context);
    tl_check.current = NULL;
    finding->effort = finding->step_count + tl_check.accesses_since_step / 8;
    return finding;
}

void tl_check_when_quiet(void (*inspect)(void))
{
    tl_check.inspect = inspect;
}

void tl_check_fail_one_in(unsigned count)
{
    tl_check.fail_one_in = count;
}

void tl_check_note(int task, const char *text, tl_place place)
{
    tl_schedule(text);
    tl_take_step(TL_STEP_NOTE, text, place)->value = (uint64_t)task;
    tl_digest((uint64_t)task);
}
