/* Outside threads that wait for tasks, and then submit more.
 *
 * When such a submission arrives depends on how quick the pool was, which a replay must be free to
 * change. So it comes after the tasks that were awaited, and after one stretch for the thread's CPU
 * time in between; and the time of that wait is left out of all the thread's later arrivals.
 */
#include "stretch.h"

static _Thread_local struct {
    uint64_t file;      /* The number of the one that the rest is about. */
    tl__stretch serial; /* Since the last wait. It has no causes before the first. */
    int64_t paused_ns;  /* When the last wait began. */
    int64_t waited_ns;  /* In all. */
} outsider;

/* Another file lacks the stretches that were awaited, and in the child of a fork(), which always
 * has another, the thread's CPU time starts again from 0. */
static void turn_to(tl__trace *trace)
{
    uint64_t file = tl__trace_file_number(trace->writer);
    if (outsider.file != file) {
        outsider.file = file;
        outsider.serial = (tl__stretch){0};
        outsider.waited_ns = 0;
    }
    outsider.serial.trace = trace;
}

static bool has_unwritten_stretch(void)
{
    return outsider.serial.causes.count > 0 && outsider.serial.just_written == 0;
}

static void count_cpu_time(void)
{
    int64_t cpu_ns = tl_host_thread_cpu_ns();
    outsider.serial.spent.cpu_ns += cpu_ns - outsider.serial.started.cpu_ns;
    outsider.serial.started.cpu_ns = cpu_ns;
}

int64_t tl__outside_now_ns(tl__trace *trace)
{
    turn_to(trace);
    return tl_host_now_ns() - outsider.waited_ns;
}

void tl__outside_pause(void)
{
    if (has_unwritten_stretch()) {
        count_cpu_time();
    }
    outsider.paused_ns = tl_host_now_ns();
}

void tl__outside_resume(tl__trace *trace, const tl__causes *awaited)
{
    turn_to(trace);
    int64_t now_ns = tl_host_now_ns();
    /* A wait for something that is not recorded, such as a promise, stays in the arrivals. */
    if (awaited->count > 0) {
        outsider.waited_ns += now_ns - outsider.paused_ns;
        outsider.serial.causes.arrival_ns = now_ns - outsider.waited_ns;
        tl__stretch_follow_all(&outsider.serial, awaited);
    }
    outsider.serial.started.cpu_ns = tl_host_thread_cpu_ns();
}

uint64_t tl__outside_submit(tl__trace *trace, int64_t *arrival_ns)
{
    turn_to(trace);
    if (has_unwritten_stretch()) {
        count_cpu_time();
        outsider.serial.task = tl__trace_new_id();
        tl__stretch_write(&outsider.serial, outsider.serial.task);
    }
    *arrival_ns = tl__outside_now_ns(trace);
    return outsider.serial.just_written;
}
