/* The simulated machine: the host behind -DTL_SIMULATED, on fibers in virtual time. */
#ifndef TASKLAB_SIM_MACHINE_H
#define TASKLAB_SIM_MACHINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Goes up whenever the same inputs and seed may give another schedule. */
#define TL_MODEL_VERSION 4

#define TL_MAX_CORES 1024

#define TL_FULL_SPEED_PERCENT 100
#define TL_MAX_SPEED_PERCENT 1000

/* A "core" is whatever runs one thread, as the operating system counts them: with SMT, several
 * cores in a row are siblings, and share one physical core. A field that is 0 has no effect, but
 * the time slice must outlast a context switch. */
typedef struct tl_machine {
    const char *name;
    const char *summary;
    unsigned cores;
    int64_t calibrated_cores; /* Of the real machine that the costs were measured on, if any. */
    int64_t cores_per_socket;
    int64_t smt;               /* The siblings in a physical core. */
    int64_t smt_speed_percent; /* Of a core's speed, while a sibling has a thread too. */

    int64_t owned_line_ns;   /* An access to a line in this core's cache. */
    int64_t atomic_ns;       /* Extra, to read-modify-write or store with sequential consistency. */
    int64_t sibling_line_ns; /* Fetching a line from a sibling, */
    int64_t near_line_ns;    /* from another core of this socket, */
    int64_t far_line_ns;     /* or from another socket. */
    int64_t system_call_ns;  /* A futex call that neither sleeps nor finds a sleeper. */
    int64_t wake_call_ns;    /* What a futex wake costs the waker. */
    int64_t wake_latency_ns; /* From the start of that call until the sleeper can run. */
    int64_t deep_wake_ns;    /* Extra, on a core that has been idle for `deep_idle_ns`, */
    int64_t deep_idle_ns;    /* and in proportion before that. */
    int64_t wake_estimate_ns;   /* What the runtime takes a wake-up to cost, if not its latency. */
    int64_t sleep_call_ns;      /* CPU time to set a timer and fall asleep. */
    int64_t timer_latency_ns;   /* How late a timer's sleeper runs, if a core is free. */
    int64_t timer_interrupt_ns; /* The CPU time that the timer takes, if none is. */
    int64_t wake_preemption;    /* 1: a thread that wakes may take a busy core. */
    int64_t context_switch_ns;
    int64_t time_slice_ns; /* How long a thread keeps a core that another thread wants. */
    int64_t task_ns;       /* The runtime's plain instructions for one choice of a task. */
    int64_t clock_ns;      /* Reading the clock. */
    int64_t allocation_ns; /* One allocation, or one free. */
    int64_t player_ns;     /* What a measured run spends on making and timing a task. */

    /* How fast each core computes. The list repeats if there are more cores. */
    unsigned core_speed_count;
    uint16_t core_speeds_percent[TL_MAX_CORES];
} tl_machine;

/* An int64_t of tl_machine that a profile may set, from 0 to `maximum`. */
typedef struct tl_machine_field {
    const char *key;
    size_t offset;
    int64_t maximum;
    bool is_cost; /* A machine on which all of these are 0 has no overheads. */
} tl_machine_field;

/* Ends with an entry that has no key. */
extern const tl_machine_field tl_machine_fields[];

/* Returns NULL if there is none with that key. */
const tl_machine_field *tl_machine_field_find(const char *key);
int64_t tl_machine_get(const tl_machine *machine, const tl_machine_field *field);
void tl_machine_set(tl_machine *machine, const tl_machine_field *field, int64_t value);
bool tl_machine_has_costs(const tl_machine *machine);

/* The built-in machines, ending with an entry that has no name. The first is the default. */
extern const tl_machine tl_machines[];

/* Returns NULL if there is none of that name. Copy the result to change its cores. */
const tl_machine *tl_machine_find(const char *name);

typedef enum tl_machine_verdict {
    TL_MACHINE_FINISHED,
    TL_MACHINE_DEADLOCK,      /* Threads are left, and each waits for another. */
    TL_MACHINE_OUT_OF_MEMORY, /* The simulator's own; the program's allocations just fail. */
} tl_machine_verdict;

typedef struct tl_machine_report {
    tl_machine_verdict verdict;
    int64_t elapsed_ns;
    int64_t cpu_ns; /* On the machine's cores: threads with a core of their own are left out. */
    uint64_t context_switches;
    size_t leaked_bytes; /* Allocated from the host and never freed. */
} tl_machine_report;

/* Runs body(argument) as the first thread, on a core of its own, until every thread has returned.
 * One simulation at a time in a process; each starts afresh. */
tl_machine_report tl_machine_run(const tl_machine *machine, void (*body)(void *), void *argument);

/* Inside a simulation: the calling thread's clock, read at no cost, so that an observer does not
 * change what it observes. */
int64_t tl_machine_now_ns(void);

#endif
