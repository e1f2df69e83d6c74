/* What the files of the checking host share. Each thread is a fiber, and only one runs at a time.
 *
 *   scheduler.c  who runs next, and when time passes     atomics.c  which write a load finds
 *   threads.c    threads, futexes and polls              races.c    data races
 *   heap.c       memory and its leaks                    hooks.c    the compiler's calls
 *   run.c        the start and the end of a run          stacks.c   stacks and their leaks
 */
#ifndef TASKLAB_SIM_CHECK_ENGINE_H
#define TASKLAB_SIM_CHECK_ENGINE_H

#include "check.h"
#include "runtime/host/context.h"

/* For each thread, the last of its steps that happens before some event. One more lane holds the
 * last sequentially consistent fence that does. */
#define TL_FENCE_LANE TL_CHECK_THREADS
typedef struct tl_clock {
    alignas(16) int16_t lanes[TL_CHECK_THREADS + 1];
} tl_clock;

static inline void tl_clock_join(tl_clock *restrict clock, const tl_clock *restrict other)
{
    for (size_t lane = 0; lane < TL_LENGTH(clock->lanes); lane++) {
        int16_t own = clock->lanes[lane];
        clock->lanes[lane] = (int16_t)(own > other->lanes[lane] ? own : other->lanes[lane]);
    }
}

typedef enum tl_thread_state {
    TL_THREAD_RUNNABLE,
    TL_THREAD_ON_FUTEX,
    TL_THREAD_POLLING,
    TL_THREAD_SLEEPING,
    TL_THREAD_LINGERING,
    TL_THREAD_JOINING,
    TL_THREAD_ENDED,
} tl_thread_state;

struct tl_host_thread {
    tl_clock clock;
    tl_clock fenced;     /* Its clock at its last release fence. */
    tl_clock unacquired; /* What its relaxed loads would have acquired. */
    tl__context context;
    void (*body)(void *);
    void *argument;
    void *local;
    const void *awaited; /* A futex word, or a thread. */
    const char *site;    /* Of its next step. */
    int64_t deadline_ns;
    int64_t cpu_ns;
    int32_t priority;
    tl_thread_state state;
    uint8_t number;
    bool is_looking;   /* It is inside a poll's condition, */
    bool may_see_more; /* and another look could go differently. */
    bool was_joined;
};

/* How this run draws its choices. Each "one in" may be 0 for never. */
typedef struct tl_temper {
    unsigned switch_one_in; /* 0 chooses by priority. */
    unsigned demote_one_in;
    uint32_t site_salt;
    unsigned site_one_in;
    unsigned stale_eighths;
    unsigned disturb_one_in;
    unsigned give_up_one_in;
    unsigned cpus;
    int64_t wake_cost_ns;
} tl_temper;

typedef struct tl_engine {
    tl_host_thread *current;
    uint32_t runnable; /* A bit for each thread. */
    tl_random random;
    tl_random choices; /* Behind tl_check_choose(). */
    tl_temper temper;
    int64_t now_ns;
    int64_t soonest_deadline_ns; /* No deadline is earlier. */
    unsigned disturbances_left;
    int32_t lowest_priority;
    unsigned steps_in_a_row;
    unsigned steps_without_change;
    unsigned accesses_since_step;
    unsigned fail_one_in;
    void (*inspect)(void);
    tl_host_thread threads[TL_CHECK_THREADS];
    tl_finding finding;
} tl_engine;

extern tl_engine tl_check;

static inline bool tl_one_in(unsigned count)
{
    return count != 0 && tl_random_below(&tl_check.random, count) == 0;
}

static inline void tl_digest(uint64_t value)
{
    uint64_t mixed = (tl_check.finding.digest ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    tl_check.finding.digest = mixed ^ (mixed >> 29);
}

/* The number of the step that comes next, which also dates the plain accesses before it. */
static inline int16_t tl_now_step(void)
{
    return (int16_t)tl_check.finding.step_count;
}

/* Of what the current thread is doing. */
static inline tl_clue tl_clue_here(const char *action, tl_place place)
{
    return (tl_clue){action, place, (uint16_t)tl_now_step(), tl_check.current->number};
}

/* ---- scheduler.c ---- */

void tl_scheduler_reset(uint64_t seed);

/* Comes before each step, and may run other threads first. `site` may be NULL. */
void tl_schedule(const char *site);

/* Records the current thread's step. The caller fills in the rest. */
tl_check_step *tl_take_step(tl_operation operation, const void *object, tl_place place);

void tl_make_runnable(tl_host_thread *thread);
void tl_give_priority(tl_host_thread *thread);

/* Runs the others until this thread is runnable again. */
void tl_suspend(tl_thread_state state, const void *awaited, int64_t deadline_ns);

/* One of the threads whose bits are set. */
tl_host_thread *tl_any_thread(uint32_t set);

/* Those in a state that wait for `awaited`, or with NULL for anything. */
uint32_t tl_threads_in(tl_thread_state state, const void *awaited);

int64_t tl_soonest_deadline_ns(void);

/* ---- run.c and threads.c ---- */

/* For the fault that is about to be reported, which has room for two. */
void tl_add_clue(tl_clue clue);

/* Follows the end of the first thread. */
_Noreturn void tl_end_run(void);

tl_host_thread *tl_add_thread(const char *name, void (*body)(void *), void *argument);

/* ---- atomics.c ---- */

void tl_atomics_reset(void);

/* The calls of <tasklab/host/simulated.h>, with the place to report. */
uint64_t tl_model_load(const void *object, size_t size, memory_order order, const char *site,
                       tl_place place);
void tl_model_store(void *object, size_t size, uint64_t value, memory_order order, const char *site,
                    tl_place place);
uint64_t tl_model_update(void *object, size_t size, enum tl_sim_update update, uint64_t operand,
                         memory_order order, const char *site, tl_place place);
bool tl_model_swap(void *object, size_t size, void *expected, uint64_t desired,
                   const memory_order orders[2], const char *site, tl_place place);

/* Drops from a list the atomics that a plain write has begun afresh. */
void tl_atomics_forget(uint16_t *link, const void *start, size_t bytes);

/* The kernel's look at a futex word, which finds the newest value and orders nothing. */
tl_check_step *tl_model_futex_look(const void *word, tl_place place);

/* ---- races.c ---- */

enum tl_access_bits {
    TL_WRITES = 1 << 0,
    TL_PLAIN = 1 << 1,
};

void tl_races_reset(void);

/* Checks an atomic access, and returns where the list of the atomics in those 8 bytes begins. */
uint16_t *tl_races_atomic(const void *object, size_t size, unsigned bits, tl_place place);

/* ---- heap.c ---- */

typedef struct tl_block {
    char *start;
    size_t bytes;
    tl_clue allocation;
    tl_clue release; /* Without an action while the block lives. */
    uint32_t first_cell;
} tl_block;

void tl_heap_reset(void);
void tl_heap_check_leaks(void);

/* The last block that starts at or before an address in the heap; NULL for any other address. */
tl_block *tl_block_near(const void *address);

/* races.c: checks that every access to a block happens before its release. */
void tl_races_release(const tl_block *block);

/* ---- stacks.c ---- */

bool tl_stacks_open(void);
void tl_stacks_reset(void);
void tl_stacks_check_leaks(void);

tl__stack tl_stack_of(unsigned thread);

/* The thread on whose stack an address lies, or NULL. */
tl_host_thread *tl_stack_owner(const void *address);

#endif
