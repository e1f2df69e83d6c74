/* Child processes with limits on time and memory, any number of them watched from one thread.
 * A child dies with this process, however that ends. */
#ifndef TASKLAB_BENCH_JOB_H
#define TASKLAB_BENCH_JOB_H

#include <stdbool.h>
#include <stdint.h>

#include <glib.h>

typedef enum tl_job_end {
    TL_JOB_EXITED,   /* `code` is the exit status. */
    TL_JOB_SIGNALED, /* `code` is the signal. */
    TL_JOB_OUT_OF_TIME,
    TL_JOB_OUT_OF_MEMORY,
} tl_job_end;

typedef struct tl_job {
    /* Set before it starts. Zero means none, or no limit. The job frees the strings. */
    GPtrArray *arguments;
    char **environment; /* In place of ours. */
    char *input;
    char *folder;
    int64_t timeout_ns;
    int64_t memory_bytes; /* Resident. */
    unsigned cpus;        /* Confines it to the first so many of this process's CPUs. */
    void *owner;          /* For the caller. */

    /* Valid once it has ended. Of a flood of output only the end is kept. */
    tl_job_end end;
    int code;
    GString *output;
    GString *errors;

    /* Private. */
    GPid process;
    int pipes[2];
    int64_t age_us;
    int64_t watched_us; /* When it was last looked at. */
    int64_t weighed_us; /* When its memory was. */
} tl_job;

/* The program, looked up in PATH, and its first arguments, ending with NULL. */
tl_job *tl_job_new(const char *program, ...) G_GNUC_NULL_TERMINATED;
void tl_job_add(tl_job *job, const char *argument);
void tl_job_add_all(tl_job *job, const char *const *arguments); /* NULL adds none. */

/* Kills it if it still runs. */
void tl_job_free(tl_job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tl_job, tl_job_free)

/* An array that owns its jobs. */
GPtrArray *tl_jobs_new(void);

bool tl_job_start(tl_job *job, GError **error);

/* Waits until one of the started jobs ends, takes it out of the array, and hands it over. */
tl_job *tl_jobs_wait(GPtrArray *running);

/* Run to the end. They fail only if a process cannot be started. */
bool tl_job_run(tl_job *job, GError **error);
bool tl_jobs_run(GPtrArray *jobs, unsigned at_once, GError **error);

bool tl_job_succeeded(const tl_job *job);

/* How it ended, as "crashed (Segmentation fault)", with its last words if it had any. */
char *tl_job_explain(const tl_job *job);

#endif
