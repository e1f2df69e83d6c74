/* The host: everything that the core and the strategies need from outside.
 *
 * On the native host these are C11 atomics, futexes and pthreads. On the simulated host, chosen
 * with -DTL_SIMULATED, each is an event in virtual time. Code that uses nothing else runs on both.
 *
 * Put at most one host call in an expression, unless && or || orders them: C leaves the order of
 * operands open, and a simulation must not depend on the compiler.
 */
#ifndef TASKLAB_HOST_H
#define TASKLAB_HOST_H

#include <stdalign.h>
#include <stdatomic.h>

#include <tasklab/base.h>

#define TL_CACHE_LINE 64
#define TL_HUGE_PAGE ((size_t)2 << 20) /* Allocations of this size are the cheapest to fill. */

#define TL_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define TL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define TL_INLINE static inline __attribute__((always_inline))
#define TL_NOINLINE __attribute__((noinline))
#define TL_SLOW_PATH static __attribute__((noinline, unused)) /* For a header. */
/* Inlines all that a function calls, the linked strategy included, except what is marked above. */
#define TL_FAST_PATH __attribute__((flatten))
#define TL_LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define TL_CONTAINER(pointer, type, member)                                                        \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

#define TL_RELAXED memory_order_relaxed
#define TL_ACQUIRE memory_order_acquire
#define TL_RELEASE memory_order_release
#define TL_ACQ_REL memory_order_acq_rel
#define TL_SEQ_CST memory_order_seq_cst

/* Each host defines these, as macros or inline functions.
 *
 * On _Atomic integers and pointers of 4 or 8 bytes:
 *   tl_atomic_init(object, value)        before any other use, also of zeroed memory that is reused
 *   tl_load(object, order)
 *   tl_store(object, value, order)
 *   tl_exchange(object, value, order)
 *   tl_fetch_add, tl_fetch_sub, tl_fetch_or, tl_fetch_and(object, operand, order)
 *   tl_compare_exchange(object, &expected, desired, order, order_on_failure)   never spuriously
 *
 * bool tl_host_poll(bool (*condition)(void *), void *argument, int64_t deadline_ns)
 *   The only way to busy-wait. The condition must only read, through tl_load(). Returns whether it
 *   became true. The simulator parks the thread until something that it read is written.
 *
 * void tl_host_touch(const void *object, enum tl_access access)
 *   Says that plain code reads or writes an object that other threads use too. Free on real
 *   threads; a cache access in the simulator, where a walk over a list would else take no time.
 *
 * void tl_host_settle(void)
 *   Comes before a worker chooses a task. On a machine without overheads it waits until the
 *   completions and arrivals of this instant are published.
 *
 * void *tl_host_local(void), void tl_host_set_local(void *value)
 *   One thread-local pointer, which belongs to the core. It stays right across a switch of stacks.
 *
 * unsigned tl_host_thread_number(void)
 *   A number that stays with the calling thread. Threads started in a row get different ones.
 */
enum tl_access {
    TL_READ,
    TL_WRITE,
};

/* Asks for an object's cache line, to write to it soon. Any address will do. */
static inline void tl_host_prefetch(const void *object)
{
#if defined(__x86_64__)
    /* The builtin gives a prefetch for reading, unless the program is built for newer CPUs only. */
    __asm__("prefetchw (%0)" : : "r"(object));
#else
    __builtin_prefetch(object, 1);
#endif
}

/* Time. Readings of the clock are positive. */
int64_t tl_host_now_ns(void);
int64_t tl_host_thread_cpu_ns(void);
int64_t tl_host_process_cpu_ns(void);
void tl_host_sleep_until(int64_t deadline_ns);

/* The sum of two times, or TL_FOREVER if that is too far to count. */
static inline int64_t tl_add_ns(int64_t time_ns, int64_t duration_ns)
{
    int64_t sum_ns = 0;
    return __builtin_add_overflow(time_ns, duration_ns, &sum_ns) ? TL_FOREVER : sum_ns;
}

/* The moment `duration_ns` from now, likewise. */
static inline int64_t tl_host_deadline_ns(int64_t duration_ns)
{
    return duration_ns == TL_FOREVER ? TL_FOREVER : tl_add_ns(tl_host_now_ns(), duration_ns);
}

/* Does as much work as an undisturbed core does in `work_ns`. For workloads and tests. */
void tl_host_compute(int64_t work_ns);

/* Sleeps while *word is `expected`, until a wake or the deadline. It may also return for no reason.
 * Returns false if the deadline has passed. */
bool tl_host_futex_wait(_Atomic uint32_t *word, uint32_t expected, int64_t deadline_ns);

/* Wakes up to `count` sleepers. It does not read the word, which may be gone by then. */
#define TL_EVERY_SLEEPER INT32_MAX
void tl_host_futex_wake(_Atomic uint32_t *word, int32_t count);

/* Roughly what it takes to wake a thread: the yardstick for how long a spin is worth while. */
int64_t tl_host_wake_cost_ns(void);

/* Two fences of unequal cost. Between a thread that runs the light one and a thread that runs the
 * heavy one, they order as two sequentially consistent fences do. The heavy one interrupts the
 * process's other running threads, and returns false if it could not. It needs one call to
 * tl_host_prepare_heavy_fence() first, which says whether the system has it. */
static inline void tl_host_light_fence(void)
{
    atomic_signal_fence(memory_order_seq_cst);
}

bool tl_host_heavy_fence(void);
bool tl_host_prepare_heavy_fence(void);

/* Threads. */
typedef struct tl_host_thread tl_host_thread;

typedef struct tl_host_thread_options {
    const char *name;   /* At most 15 characters. */
    size_t stack_bytes; /* 0 for the default. */
    bool own_core;      /* In the simulator: runs on a core outside the machine, as arrivals do. */
} tl_host_thread_options;

/* The new thread blocks asynchronous signals. Fails with TL_ENOMEM or TL_ETHREAD. */
int tl_host_thread_start(tl_host_thread **thread, const tl_host_thread_options *options,
                         void (*body)(void *), void *argument);
void tl_host_thread_join(tl_host_thread *thread);

/* Topology. CPUs are numbered from 0 within the process's affinity mask. */
unsigned tl_host_cpu_count(void); /* How many can be kept busy at once: at least 1. */
void tl_host_pin(unsigned cpu);   /* Binds the calling thread; the number wraps around. */

/* 0 for one CPU, 1 within a socket, 2 across sockets. */
unsigned tl_host_distance(unsigned cpu, unsigned other);

/* Memory. Each returns NULL when there is none. */
void *tl_host_alloc(size_t bytes);       /* Not cleared. */
void *tl_host_alloc_lines(size_t bytes); /* Cleared, and on cache lines of its own. */
void tl_host_free(void *memory);

/* Cleared memory that the child of a fork() sees cleared again. */
void *tl_host_alloc_unforked(size_t bytes);
void tl_host_free_unforked(void *memory, size_t bytes);

/* SplitMix64 (Steele, Lea and Flood). Any value is a good seed. */
typedef struct tl_random {
    uint64_t state;
} tl_random;

static inline uint64_t tl_random_next(tl_random *random)
{
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* From 0 to limit - 1. */
static inline uint32_t tl_random_below(tl_random *random, uint32_t limit)
{
    return (uint32_t)(((tl_random_next(random) >> 32) * limit) >> 32);
}

/* A statistic that one thread at a time adds to and any thread may read. It orders nothing, so the
 * simulator leaves it out. */
typedef struct tl_tally {
    _Atomic uint64_t value;
} tl_tally;

static inline uint64_t tl_tally_read(const tl_tally *tally)
{
    return atomic_load_explicit(&tally->value, memory_order_relaxed);
}

static inline void tl_tally_set(tl_tally *tally, uint64_t value)
{
    atomic_store_explicit(&tally->value, value, memory_order_relaxed);
}

static inline void tl_tally_add(tl_tally *tally, uint64_t amount)
{
    tl_tally_set(tally, tl_tally_read(tally) + amount);
}

#ifdef TL_SIMULATED
#include <tasklab/host/simulated.h>
#else
#include <tasklab/host/native.h>
#endif

static inline bool tl__never(void *nothing)
{
    (void)nothing;
    return false;
}

/* Keeps the CPU, and touches no shared memory. */
static inline void tl_host_spin_until(int64_t deadline_ns)
{
    tl_host_poll(tl__never, NULL, deadline_ns);
}

#include <tasklab/host/lock.h>

#endif
