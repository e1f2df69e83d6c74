/* The checking host: runs code written against <tasklab/host.h> under an interleaving that a seed
 * chooses, and stops at the first fault. A process runs one interleaving at a time. */
#ifndef TASKLAB_SIM_CHECK_H
#define TASKLAB_SIM_CHECK_H

#include <tasklab/host.h>

#define TL_CHECK_THREADS 15
#define TL_CHECK_STEPS 30000

/* An address in the program's code. The runner is linked at a fixed, low address. */
typedef uint32_t tl_place;
#define TL_CALLER() ((tl_place)(uintptr_t)__builtin_return_address(0) - 1)

typedef enum tl_operation {
    TL_STEP_LOAD,
    TL_STEP_STORE,
    TL_STEP_UPDATE,
    TL_STEP_FAILED_SWAP,
    TL_STEP_FENCE,
    TL_STEP_SLEEP,
    TL_STEP_WAKE,
    TL_STEP_POLL,
    TL_STEP_PAUSE,
    TL_STEP_START,
    TL_STEP_JOIN,
    TL_STEP_NOTE,
} tl_operation;

/* Steps are numbered from 1, and 0 names none. */
typedef struct tl_check_step {
    const void *object; /* Of a note, its text. */
    const char *site;   /* The TL_SIM_SITE of a host's atomic operation, or else NULL. */
    uint64_t found;
    uint64_t value; /* What was written; or the task, the thread or the number of threads meant. */
    tl_place place;
    uint16_t source; /* The step that wrote what this one found. */
    uint16_t missed; /* The newest write, if this step found an older one. */
    uint8_t thread;
    uint8_t operation;
    uint8_t order;
} tl_check_step;

typedef enum tl_fault_kind {
    TL_FAULT_NONE,
    TL_FAULT_RACE,
    TL_FAULT_MEMORY,
    TL_FAULT_LEAK,
    TL_FAULT_DEADLOCK,
    TL_FAULT_LIVELOCK,
    TL_FAULT_STRANDED,
    TL_FAULT_PROMISE, /* The runtime did not do what its interface says. */
    TL_FAULT_CRASH,
    TL_FAULT_TIMEOUT,
} tl_fault_kind;

/* Something that a thread did just before a step, and that is part of a fault. */
typedef struct tl_clue {
    const char *action;
    tl_place place;
    uint16_t before_step;
    uint8_t thread;
} tl_clue;

#define TL_NO_TASK (-1)

typedef struct tl_finding {
    tl_fault_kind kind;
    char message[256];
    int task; /* The one that the message is about, or TL_NO_TASK. */
    tl_clue clues[2];
    unsigned clue_count;

    uint64_t digest; /* Of who took each step, and which write each load found. */
    unsigned stale_loads;
    unsigned switches;
    unsigned effort;     /* The steps, and a share for the plain accesses after the last. */
    unsigned step_count; /* One more than the last step's number. */
    tl_check_step steps[TL_CHECK_STEPS];
    unsigned thread_count;
    const char *thread_names[TL_CHECK_THREADS];
} tl_finding;

/* Prepares the process: stacks, and handlers for crashes and endless loops. */
bool tl_check_open(void);

/* Runs body(argument) as the first thread. The result is valid until the next run. */
const tl_finding *tl_check_run(void (*body)(void *), void *argument, uint64_t seed);

/* ---- For the code that runs ---- */

/* A number below `limit`, drawn from the seed. */
unsigned tl_check_choose(unsigned limit);

/* Ends the run. */
_Noreturn void tl_check_fail(tl_fault_kind kind, int task, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Adds a step that reads "task TASK TEXT". Another thread may run first. */
void tl_check_note(int task, const char *text, tl_place place);

/* Checks a plain access for races, in code that the compiler has not instrumented. */
void tl_check_access(const void *object, size_t bytes, enum tl_access access, tl_place place);

/* As tl_host_thread_start(), but it does not fail. */
tl_host_thread *tl_check_start_thread(const char *name, void (*body)(void *), void *argument,
                                      tl_place place);

/* Holds the caller up as a long computation would: mostly until no other thread can move. */
void tl_check_linger(void);

/* Sleeps past the next deadline that another thread has, if any has one. */
void tl_check_pass_time(void);

/* Has `inspect` called whenever no thread can move or is about to give up a search. */
void tl_check_when_quiet(void (*inspect)(void));

/* From now on one in so many allocations and thread starts fails; with 0, none. */
void tl_check_fail_one_in(unsigned count);

#endif
