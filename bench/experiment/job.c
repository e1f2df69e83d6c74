/* Child processes with limits on time and memory. */
#include "bench/experiment/job.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/experiment/failure.h"

enum {
    WATCH_INTERVAL_MS = 50,
    LONGEST_GAP_US = 250000,
    KEPT_OUTPUT_BYTES = 32 << 20,
    KEPT_ERROR_BYTES = 1 << 20,
    LAST_WORDS_BYTES = 500,
};

tl_job *tl_job_new(const char *program, ...)
{
    tl_job *job = g_new0(tl_job, 1);
    job->arguments = g_ptr_array_new_null_terminated(8, g_free, TRUE);
    job->output = g_string_new(NULL);
    job->errors = g_string_new(NULL);
    job->pipes[0] = -1;
    job->pipes[1] = -1;
    va_list arguments;
    va_start(arguments, program);
    for (const char *word = program; word != NULL; word = va_arg(arguments, const char *)) {
        tl_job_add(job, word);
    }
    va_end(arguments);
    return job;
}

void tl_job_add(tl_job *job, const char *argument)
{
    g_ptr_array_add(job->arguments, g_strdup(argument));
}

void tl_job_add_all(tl_job *job, const char *const *arguments)
{
    for (; arguments != NULL && *arguments != NULL; arguments++) {
        tl_job_add(job, *arguments);
    }
}

static void close_pipe(tl_job *job, int stream)
{
    if (job->pipes[stream] >= 0) {
        close(job->pipes[stream]);
        job->pipes[stream] = -1;
    }
}

/* `options` are those of waitpid. Returns whether the process had ended. */
static bool reap(tl_job *job, int options)
{
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(job->process, &status, options)) == 0) {
        return false;
    }
    close_pipe(job, 0);
    close_pipe(job, 1);
    job->process = 0;
    job->end = WIFEXITED(status) ? TL_JOB_EXITED : TL_JOB_SIGNALED;
    job->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    return true;
}

static void stop(tl_job *job, tl_job_end reason)
{
    kill(job->process, SIGKILL);
    reap(job, 0);
    job->end = reason;
}

void tl_job_free(tl_job *job)
{
    if (job->process != 0) {
        stop(job, TL_JOB_SIGNALED);
    }
    g_ptr_array_unref(job->arguments);
    g_string_free(job->output, TRUE);
    g_string_free(job->errors, TRUE);
    g_strfreev(job->environment);
    g_free(job->input);
    g_free(job->folder);
    g_free(job);
}

GPtrArray *tl_jobs_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)tl_job_free);
}

/* Runs in the child, between fork and exec. */
static void confine(void *argument)
{
    const tl_job *job = argument;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* A sweep over a strategy that crashes must not fill the disk with cores. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    cpu_set_t cpus;
    if (job->cpus == 0 || sched_getaffinity(0, sizeof cpus, &cpus) != 0) {
        return;
    }
    unsigned seen = 0;
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET(cpu, &cpus) && ++seen > job->cpus) {
            CPU_CLR(cpu, &cpus);
        }
    }
    sched_setaffinity(0, sizeof cpus, &cpus);
}

bool tl_job_start(tl_job *job, GError **error)
{
    /* A file in memory, unlike a pipe, takes input of any size before the child reads. */
    int input = memfd_create("input", MFD_CLOEXEC);
    if (input < 0) {
        return tl_give_up_on_file(error, "prepare the input of", job->arguments->pdata[0]);
    }
    size_t length = job->input != NULL ? strlen(job->input) : 0;
    if (length > 0 && pwrite(input, job->input, length, 0) != (ssize_t)length) {
        tl_give_up_on_file(error, "prepare the input of", job->arguments->pdata[0]);
        close(input);
        return false;
    }
    g_autoptr(GError) cause = NULL;
    bool started = g_spawn_async_with_pipes_and_fds(
        job->folder, (const char *const *)job->arguments->pdata,
        (const char *const *)job->environment,
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, confine, job,
        input, -1, -1, NULL, NULL, 0, &job->process, NULL, &job->pipes[0], &job->pipes[1], &cause);
    close(input);
    job->watched_us = g_get_monotonic_time();
    job->weighed_us = job->watched_us;
    return started || tl_give_up(error, "%s", cause->message);
}

static void drain(tl_job *job, int stream)
{
    GString *text = stream == 0 ? job->output : job->errors;
    size_t kept_bytes = stream == 0 ? KEPT_OUTPUT_BYTES : KEPT_ERROR_BYTES;
    char buffer[65536];
    ssize_t length = TEMP_FAILURE_RETRY(read(job->pipes[stream], buffer, sizeof buffer));
    if (length <= 0) {
        close_pipe(job, stream);
        return;
    }
    g_string_append_len(text, buffer, length);
    if (text->len > 2 * kept_bytes) {
        g_string_erase(text, 0, (gssize)(text->len - kept_bytes));
    }
}

/* The kernel's own limits count address space, of which fibers, jemalloc and the sanitizers reserve
 * far more than they use. */
static int64_t resident_bytes(GPid process)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/statm", process);
    g_autofree char *text = NULL;
    const char *second = g_file_get_contents(path, &text, NULL, NULL) ? strchr(text, ' ') : NULL;
    return second != NULL ? g_ascii_strtoll(second, NULL, 10) * sysconf(_SC_PAGESIZE) : 0;
}

/* Returns whether the job has ended. */
static bool watch(tl_job *job, int64_t now_us)
{
    /* A long gap means that we were suspended, and the job with us: Ctrl-Z is no hang. */
    job->age_us += MIN(now_us - job->watched_us, LONGEST_GAP_US);
    job->watched_us = now_us;
    if (job->pipes[0] < 0 && job->pipes[1] < 0 && reap(job, WNOHANG)) {
        return true;
    }
    if (job->timeout_ns > 0 && job->age_us > job->timeout_ns / 1000) {
        stop(job, TL_JOB_OUT_OF_TIME);
    } else if (job->memory_bytes > 0 &&
               now_us - job->weighed_us >= WATCH_INTERVAL_MS * G_TIME_SPAN_MILLISECOND) {
        job->weighed_us = now_us;
        if (resident_bytes(job->process) > job->memory_bytes) {
            stop(job, TL_JOB_OUT_OF_MEMORY);
        }
    }
    return job->process == 0;
}

/* `streams` has room for the jobs' pipes and for `endings`, which is readable once a child ends. */
static tl_job *watch_until_one_ends(GPtrArray *running, struct pollfd *streams, int endings)
{
    unsigned stream_count = 2 * running->len;
    for (;;) {
        streams[stream_count] = (struct pollfd){.fd = endings, .events = POLLIN};
        for (unsigned index = 0; index < stream_count; index++) {
            const tl_job *job = running->pdata[index / 2];
            streams[index] = (struct pollfd){.fd = job->pipes[index % 2], .events = POLLIN};
        }
        int64_t now_us = g_get_monotonic_time();
        for (unsigned index = 0; index < running->len; index++) {
            if (watch(running->pdata[index], now_us)) {
                return g_ptr_array_steal_index(running, index);
            }
        }
        poll(streams, stream_count + 1, WATCH_INTERVAL_MS);
        if (streams[stream_count].revents != 0) {
            struct signalfd_siginfo ending;
            (void)!read(endings, &ending, sizeof ending);
        }
        for (unsigned index = 0; index < stream_count; index++) {
            if (streams[index].revents != 0) {
                drain(running->pdata[index / 2], (int)(index % 2));
            }
        }
    }
}

/* A process may close its output long before it ends, and its limits still hold meanwhile. So the
 * wait is for SIGCHLD as well, which is blocked only here, where no child can inherit the mask. */
tl_job *tl_jobs_wait(GPtrArray *running)
{
    sigset_t blocked;
    sigset_t before;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    int endings = signalfd(-1, &blocked, SFD_CLOEXEC | SFD_NONBLOCK);
    struct pollfd *streams = g_new(struct pollfd, 2 * running->len + 1);
    tl_job *ended = watch_until_one_ends(running, streams, endings);
    g_free(streams);
    if (endings >= 0) {
        close(endings);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ended;
}

bool tl_jobs_run(GPtrArray *jobs, unsigned at_once, GError **error)
{
    g_autoptr(GPtrArray) running = g_ptr_array_new();
    unsigned started = 0;
    while (started < jobs->len || running->len > 0) {
        if (started == jobs->len || running->len == at_once) {
            tl_jobs_wait(running);
        } else if (tl_job_start(jobs->pdata[started], error)) {
            g_ptr_array_add(running, jobs->pdata[started++]);
        } else {
            return false;
        }
    }
    return true;
}

bool tl_job_run(tl_job *job, GError **error)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    g_ptr_array_add(jobs, job);
    return tl_jobs_run(jobs, 1, error);
}

bool tl_job_succeeded(const tl_job *job)
{
    return job->end == TL_JOB_EXITED && job->code == 0;
}

/* The last line of its standard error, or a sanitizer's summary, which that follows with more. */
static char *last_words(const tl_job *job)
{
    g_autofree char *text = g_strchomp(g_strdup(job->errors->str));
    const char *line = g_strrstr(text, "\nSUMMARY: ");
    if (line == NULL) {
        line = strrchr(text, '\n');
    }
    line = line != NULL ? line + 1 : text;
    if (g_str_has_prefix(line, "tasklab: ")) {
        line += strlen("tasklab: ");
    }
    return g_utf8_make_valid(line, (gssize)MIN(strcspn(line, "\n"), LAST_WORDS_BYTES));
}

char *tl_job_explain(const tl_job *job)
{
    g_autofree char *words = last_words(job);
    const char *separator = words[0] != '\0' ? ": " : "";
    switch (job->end) {
    case TL_JOB_SIGNALED:
        return g_strdup_printf("crashed (%s)%s%s", g_strsignal(job->code), separator, words);
    case TL_JOB_OUT_OF_TIME:
        return g_strdup_printf("stopped after %g s, as if it hung; --timeout allows more",
                               (double)job->timeout_ns / 1e9);
    case TL_JOB_OUT_OF_MEMORY:
        return g_strdup_printf("stopped for using over %" G_GINT64_FORMAT
                               " MiB of memory; --memory allows more",
                               job->memory_bytes >> 20);
    case TL_JOB_EXITED:
        break;
    }
    if (words[0] != '\0') {
        return g_steal_pointer(&words);
    }
    return g_strdup_printf("ended with status %d and no message", job->code);
}
