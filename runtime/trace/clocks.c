/* Blocked time is what remains of the time on the wall, after CPU time and time in the kernel's run
 * queue. So it needs no marks, and a busy machine does not make computing look like blocking. */
#include "clocks.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <tasklab/host.h>

/* Less than this between two readings is the jitter of the clocks. */
#define LEAST_ABSENCE_NS (5 * TL_MICROSECOND)

static _Thread_local struct {
    int64_t absent_ns; /* Wall time less CPU time, at the last reading. */
    int64_t runnable_ns;
    int64_t blocked_ns;
} last;

/* The second field of the scheduler's statistics, or `otherwise` where there are none. */
static int64_t read_runnable_ns(int64_t otherwise)
{
    int descriptor = open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return otherwise;
    }
    char text[80] = {0};
    const char *gap = read(descriptor, text, sizeof text - 1) > 0 ? strchr(text, ' ') : NULL;
    close(descriptor);
    return gap != NULL ? strtoll(gap, NULL, 10) : otherwise;
}

/* The statistics are dear to read, and change only while the thread is away from its CPU. */
static TL_NOINLINE int64_t read_blocked_ns(int64_t cpu_ns)
{
    __asm__ volatile("" ::: "memory"); /* A coroutine must find its present thread's `last`. */
    int64_t absent_ns = tl_host_now_ns() - cpu_ns;
    int64_t absence_ns = absent_ns - last.absent_ns;
    last.absent_ns = absent_ns;
    if (absence_ns >= LEAST_ABSENCE_NS) {
        int64_t runnable_ns = read_runnable_ns(last.runnable_ns);
        int64_t blocked_ns = absence_ns - (runnable_ns - last.runnable_ns);
        last.blocked_ns += blocked_ns >= LEAST_ABSENCE_NS ? blocked_ns : 0;
        last.runnable_ns = runnable_ns;
    }
    return last.blocked_ns;
}

tl__clocks tl__clocks_at_start(void)
{
    tl__clocks now = tl__clocks_at_end();
    now.cpu_ns = tl_host_thread_cpu_ns();
    return now;
}

tl__clocks tl__clocks_at_end(void)
{
    int64_t cpu_ns = tl_host_thread_cpu_ns();
    return (tl__clocks){cpu_ns, read_blocked_ns(cpu_ns)};
}
