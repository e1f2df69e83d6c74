/* The native host: clocks, futexes, threads and memory, on Linux. */
#include <errno.h>
#include <linux/futex.h>
#include <linux/membarrier.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include <tasklab/error.h>
#include <tasklab/host.h>

#include "topology.h"

/* ---- Time ---- */

static int64_t read_clock_ns(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * TL_SECOND + time.tv_nsec;
}

static struct timespec to_timespec(int64_t time_ns)
{
    time_ns = time_ns > 0 ? time_ns : 0;
    return (struct timespec){.tv_sec = time_ns / TL_SECOND, .tv_nsec = time_ns % TL_SECOND};
}

int64_t tl_host_now_ns(void)
{
    return read_clock_ns(CLOCK_MONOTONIC);
}

int64_t tl_host_thread_cpu_ns(void)
{
    return read_clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

int64_t tl_host_process_cpu_ns(void)
{
    return read_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}

void tl_host_sleep_until(int64_t deadline_ns)
{
    struct timespec deadline = to_timespec(deadline_ns);
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, NULL) == EINTR) {
    }
}

/* ---- Waiting ---- */

static void relax_cpu(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

bool tl_host_poll(bool (*condition)(void *), void *argument, int64_t deadline_ns)
{
    enum {
        LOOKS_PER_CLOCK_READING = 8
    };
    do {
        for (int look = 0; look < LOOKS_PER_CLOCK_READING; look++) {
            if (condition(argument)) {
                return true;
            }
            relax_cpu();
        }
    } while (tl_host_now_ns() < deadline_ns);
    return false;
}

bool tl_host_futex_wait(_Atomic uint32_t *word, uint32_t expected, int64_t deadline_ns)
{
    /* Only the BITSET form takes an absolute time. */
    struct timespec deadline = to_timespec(deadline_ns);
    long result =
        syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, expected,
                deadline_ns != TL_FOREVER ? &deadline : NULL, NULL, FUTEX_BITSET_MATCH_ANY);
    if (result == -1 && errno == ETIMEDOUT) {
        return false;
    }
    return deadline_ns == TL_FOREVER || tl_host_now_ns() < deadline_ns;
}

void tl_host_futex_wake(_Atomic uint32_t *word, int32_t count)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, count, NULL, NULL, 0);
}

int64_t tl_host_wake_cost_ns(void)
{
    return 20 * TL_MICROSECOND; /* From a few on bare metal to forty in a virtual machine. */
}

bool tl_host_prepare_heavy_fence(void)
{
    return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
}

bool tl_host_heavy_fence(void)
{
    return syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0;
}

/* ---- Threads ---- */

#define QUICK_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

/* Named from assembly in <tasklab/host/native.h>, where the optimiser cannot see it. */
QUICK_THREAD_LOCAL __attribute__((used)) void *tl__host_local;
static QUICK_THREAD_LOCAL unsigned own_number;

TL_NOINLINE void tl_host_set_local(void *value)
{
    __asm__ volatile("" ::: "memory");
    tl__host_local = value;
}

#if !defined(__x86_64__)
TL_NOINLINE void *tl_host_local(void)
{
    __asm__ volatile("" ::: "memory");
    return tl__host_local;
}
#endif

unsigned tl_host_thread_number(void)
{
    if (TL_UNLIKELY(own_number == 0)) {
        own_number = (unsigned)gettid();
    }
    return own_number;
}

struct tl_host_thread {
    pthread_t id;
    const char *name;
    void (*body)(void *);
    void *argument;
};

static void *run_host_thread(void *argument)
{
    const tl_host_thread *thread = argument;
    if (thread->name != NULL) {
        pthread_setname_np(pthread_self(), thread->name);
    }
    thread->body(thread->argument);
    return NULL;
}

/* A fault must reach the thread that caused it, and a profiler the thread that it samples. */
static void fill_with_asynchronous_signals(sigset_t *signals)
{
    static const int own[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF};
    sigfillset(signals);
    for (size_t index = 0; index < TL_LENGTH(own); index++) {
        sigdelset(signals, own[index]);
    }
}

int tl_host_thread_start(tl_host_thread **thread, const tl_host_thread_options *options,
                         void (*body)(void *), void *argument)
{
    tl_host_thread *started = tl_host_alloc(sizeof *started);
    if (started == NULL) {
        return TL_ENOMEM;
    }
    *started = (tl_host_thread){.name = options->name, .body = body, .argument = argument};

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    tl__withhold_pin(&attributes);
    int error = 0;
    if (options->stack_bytes != 0) {
        error = pthread_attr_setstacksize(&attributes, options->stack_bytes);
    }
    if (error == 0) {
        /* The new thread inherits the mask, and so is never without it. */
        sigset_t blocked;
        sigset_t before;
        fill_with_asynchronous_signals(&blocked);
        pthread_sigmask(SIG_SETMASK, &blocked, &before);
        error = pthread_create(&started->id, &attributes, run_host_thread, started);
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    }
    pthread_attr_destroy(&attributes);

    if (error != 0) {
        tl_host_free(started);
        return TL_ETHREAD;
    }
    *thread = started;
    return 0;
}

void tl_host_thread_join(tl_host_thread *thread)
{
    pthread_join(thread->id, NULL);
    tl_host_free(thread);
}

/* ---- Memory ---- */

/* The first touch of a small page costs as much as building a hundred graph nodes, so memory that
 * fills a huge page asks for one. */
static void *alloc_aligned(size_t bytes, size_t alignment)
{
    bool is_huge = bytes >= TL_HUGE_PAGE;
    void *memory = NULL;
    if (posix_memalign(&memory, is_huge ? TL_HUGE_PAGE : alignment, bytes) != 0) {
        return NULL;
    }
    if (is_huge) {
        (void)madvise(memory, bytes / TL_HUGE_PAGE * TL_HUGE_PAGE, MADV_HUGEPAGE); /* A wish. */
    }
    return memory;
}

void *tl_host_alloc(size_t bytes)
{
    return bytes < TL_HUGE_PAGE ? malloc(bytes) : alloc_aligned(bytes, TL_HUGE_PAGE);
}

void *tl_host_alloc_lines(size_t bytes)
{
    size_t rounded = (bytes + TL_CACHE_LINE - 1) / TL_CACHE_LINE * TL_CACHE_LINE;
    void *memory = rounded >= bytes ? alloc_aligned(rounded, TL_CACHE_LINE) : NULL;
    return memory != NULL ? memset(memory, 0, rounded) : NULL;
}

void tl_host_free(void *memory)
{
    free(memory);
}

void *tl_host_alloc_unforked(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        return NULL;
    }
    /* Linux has had this since 4.14. An emulator that lacks it can still run a program that does
     * not fork, so a refusal is no error. */
    (void)madvise(memory, bytes, MADV_WIPEONFORK);
    return memory;
}

void tl_host_free_unforked(void *memory, size_t bytes)
{
    munmap(memory, bytes);
}
