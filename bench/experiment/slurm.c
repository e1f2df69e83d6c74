/* Submits a sweep to Slurm, and collects its results. */
#include "bench/experiment/slurm.h"

#include <stdlib.h>
#include <string.h>

#include <glib/gstdio.h>

#include "bench/experiment/failure.h"
#include "bench/experiment/files.h"
#include "bench/experiment/job.h"
#include "bench/experiment/kit.h"

enum {
    MAX_ARRAY_TASKS = 1000, /* What Slurm allows unless it is told otherwise. */
    DEFAULT_ARRAY_TASKS = 100,
    RUNS_WORTH_A_TASK = 50,
    FRUITLESS_SUBMISSIONS = 3,
    UNANSWERED_QUERIES = 5,
    FIRST_PAUSE_US = 200000,
    LONGEST_PAUSE_US = 15000000,
};

/* No name is ever written into the script: they all come as its arguments. */
static const char script[] = "#!/bin/sh\n"
                             "# usage: job.sh TASKLAB FOLDER BATCH\n"
                             "exec >>\"$2/slurm/$3-$SLURM_ARRAY_TASK_ID.log\" 2>&1\n"
                             "exec \"$1\" array-task \"$2\" \"$3\" \"$SLURM_ARRAY_TASK_ID\"\n";

typedef struct cluster {
    tl_progress *progress;
    tl_folder *folder;
    const char *path;    /* The folder's, absolute. */
    const char *parts;   /* Its slurm/. */
    const char *name;    /* Of this sweep's jobs. */
    GHashTable *offsets; /* How much of each part has been read. */
    unsigned tasks;
} cluster;

/* Fails with Slurm's own words. */
static bool call(tl_job *job, GError **error)
{
    if (!tl_job_run(job, error)) {
        g_prefix_error(error, "--on slurm needs Slurm's commands: ");
        return false;
    }
    g_autofree char *reason = tl_job_explain(job);
    return tl_job_succeeded(job) || tl_give_up(error, "%s", reason);
}

/* Task t of a batch makes every run whose place in the list is t modulo the number of tasks. */
static bool write_batch(const cluster *sweep, const char *batch, json_t *runs, unsigned tasks,
                        GError **error)
{
    json_auto_t *order = json_pack("{s:O, s:i, s:O}", "experiment",
                                   json_object_get(sweep->folder->origin, "experiment"), "tasks",
                                   (int)tasks, "runs", runs);
    g_autofree char *text = json_dumps(order, JSON_COMPACT);
    g_autofree char *name = g_strconcat(batch, ".json", NULL);
    return tl_write_file(sweep->parts, name, text, error);
}

/* Measured runs take one whole node, so that they stay interleaved and undisturbed. */
static bool submit_mode(const cluster *sweep, bool measured, GError **error)
{
    const tl_plan *plan = sweep->folder->plan;
    json_auto_t *runs = json_array();
    unsigned cores = 1;
    for (unsigned run = 0; run < plan->runs; run++) {
        const tl_configuration *configuration = tl_plan_configuration(plan, run);
        if (!sweep->folder->is_finished[run] && tl_is_measured(configuration) == measured) {
            json_array_append_new(runs, json_integer(run));
            cores = measured ? MAX(cores, configuration->cores) : 1;
        }
    }
    unsigned count = (unsigned)json_array_size(runs);
    if (count == 0) {
        return true;
    }
    unsigned tasks = sweep->tasks > 0 ? MIN(MIN(sweep->tasks, MAX_ARRAY_TASKS), count)
                                      : MIN(count / RUNS_WORTH_A_TASK + 1, DEFAULT_ARRAY_TASKS);
    tasks = measured ? 1 : tasks;

    g_autofree char *batch = g_uuid_string_random();
    g_autofree char *array = g_strdup_printf("--array=0-%u", tasks - 1);
    g_autofree char *cpus = g_strdup_printf("--cpus-per-task=%u", cores);
    g_autofree char *name = g_strconcat("--job-name=", sweep->name, NULL);
    g_autofree char *file = g_build_filename(sweep->parts, "job.sh", NULL);
    g_autoptr(tl_job) job = tl_job_new("sbatch", "--parsable", "--output=/dev/null", "--ntasks=1",
                                       name, array, cpus, measured ? "--exclusive" : NULL, NULL);
    tl_job_add_all(job, TL_NAMES(file, tl_kit_program(), sweep->path, batch));
    if (!tl_write_bytes(file, script, strlen(script), error) ||
        !write_batch(sweep, batch, runs, tasks, error) || !call(job, error)) {
        return false;
    }
    tl_progress_clear(sweep->progress);
    tl_note("Slurm job %s has %u %s runs, in %u task%s", g_strchomp(job->output->str), count,
            measured ? "measured" : "simulated", tasks, tasks == 1 ? "" : "s");
    return true;
}

static bool collect(const cluster *sweep, GError **error)
{
    g_autoptr(GDir) parts = g_dir_open(sweep->parts, 0, error);
    for (const char *name = NULL; parts != NULL && (name = g_dir_read_name(parts)) != NULL;) {
        if (!g_str_has_suffix(name, ".jsonl")) {
            continue;
        }
        if (!g_hash_table_contains(sweep->offsets, name)) {
            g_hash_table_insert(sweep->offsets, g_strdup(name), g_new0(int64_t, 1));
        }
        g_autofree char *path = g_build_filename(sweep->parts, name, NULL);
        if (!tl_journal_read(path, g_hash_table_lookup(sweep->offsets, name), tl_progress_keep,
                             sweep->progress, error)) {
            return false;
        }
    }
    return parts != NULL;
}

static bool is_complete(const cluster *sweep)
{
    return sweep->folder->finished == sweep->folder->plan->runs;
}

/* Collects until Slurm has none of the sweep's jobs left, or the sweep is complete. */
static bool wait_for_jobs(const cluster *sweep, GError **error)
{
    unsigned unanswered = 0;
    bool was_answered = false;
    for (unsigned pause_us = FIRST_PAUSE_US;; pause_us = MIN(pause_us / 8 * 9, LONGEST_PAUSE_US)) {
        g_autoptr(tl_job) job =
            tl_job_new("squeue", "--noheader", "--me", "--format=%i", "--name", sweep->name, NULL);
        g_autoptr(GError) cause = NULL;
        bool is_answered = call(job, &cause);
        /* A busy controller misses a query now and then. One that never answered is not there. */
        unanswered = is_answered ? 0 : unanswered + 1;
        was_answered = was_answered || is_answered;
        if (!was_answered || unanswered == UNANSWERED_QUERIES) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
        /* After the query, so that a job which has gone has nothing more to write. */
        if (!collect(sweep, error)) {
            return false;
        }
        if (is_complete(sweep) || (is_answered && job->output->len == 0)) {
            return true;
        }
        g_usleep(pause_us);
    }
}

static void remove_parts(const cluster *sweep)
{
    g_autoptr(GDir) parts = g_dir_open(sweep->parts, 0, NULL);
    for (const char *name = NULL; parts != NULL && (name = g_dir_read_name(parts)) != NULL;) {
        g_autofree char *path = g_build_filename(sweep->parts, name, NULL);
        g_unlink(path);
    }
    g_rmdir(sweep->parts);
}

static bool submit_until_complete(const cluster *sweep, GError **error)
{
    if (!wait_for_jobs(sweep, error)) {
        return false;
    }
    for (unsigned fruitless = 0; !is_complete(sweep);) {
        unsigned before = sweep->folder->finished;
        if (fruitless == FRUITLESS_SUBMISSIONS) {
            return tl_give_up(error, "Slurm lost the last %u runs %d times; the logs are in %s",
                              sweep->folder->plan->runs - before, FRUITLESS_SUBMISSIONS,
                              sweep->parts);
        }
        if (!submit_mode(sweep, false, error) || !submit_mode(sweep, true, error) ||
            !wait_for_jobs(sweep, error)) {
            return false;
        }
        fruitless = sweep->folder->finished > before ? 0 : fruitless + 1;
        if (!is_complete(sweep)) {
            tl_progress_clear(sweep->progress);
            tl_note("%u runs were lost", sweep->folder->plan->runs - sweep->folder->finished);
        }
    }
    return true;
}

bool tl_slurm_sweep(tl_progress *progress, unsigned tasks, GError **error)
{
    tl_folder *folder = progress->folder;
    g_autofree char *path = realpath(folder->path, NULL);
    if (path == NULL) {
        return tl_give_up_on_file(error, "find", folder->path);
    }
    g_autofree char *parts = g_build_filename(path, "slurm", NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, path, -1);
    g_autofree char *name =
        g_strdup_printf("tasklab-%.8s-%.8s", tl_json_text(folder->origin, "experiment"), hash);
    g_autoptr(GHashTable) offsets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    cluster sweep = {progress, folder, path, parts, name, offsets, tasks};
    if (!tl_make_folder(parts, error)) {
        return false;
    }
    if (!submit_until_complete(&sweep, error) || !tl_journal_sync(folder->journal, error)) {
        g_rmdir(parts); /* If nothing was ever submitted. */
        return false;
    }
    remove_parts(&sweep);
    return true;
}
