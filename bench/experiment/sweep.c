/* Plans an experiment, opens its folder, and makes the missing runs here or on a cluster. */
#include "bench/experiment/sweep.h"

#include <signal.h>
#include <unistd.h>

#include "bench/experiment/execute.h"
#include "bench/experiment/failure.h"
#include "bench/experiment/here.h"
#include "bench/experiment/run.h"
#include "bench/experiment/slurm.h"
#include "bench/experiment/spreadsheet.h"

/* Every finished run is already in the file, so there is nothing to do but say so. */
static void on_interrupt(int signal_number)
{
    static const char message[] = "\ntasklab: interrupted; the same command resumes\n";
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    raise(signal_number);
}

static void explain_interrupts(void)
{
    struct sigaction before;
    sigaction(SIGINT, NULL, &before);
    if (before.sa_handler != SIG_IGN) {
        struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = (int)SA_RESETHAND};
        sigaction(SIGINT, &action, NULL);
    }
}

static bool check_same_host(const tl_folder *folder, GError **error)
{
    return folder->measuring_host == NULL ||
           json_equal(folder->measuring_host, json_object_get(folder->origin, "host")) ||
           tl_refuse(error, "%s holds runs measured on another machine; choose another --out",
                     folder->path);
}

static bool fill(tl_folder *folder, const tl_sweep_options *options, GError **error)
{
    const tl_plan *plan = folder->plan;
    unsigned jobs = options->jobs > 0 && !options->on_slurm ? options->jobs : tl_cores_here();
    g_autoptr(GArray) pending = tl_folder_pending(folder);
    if (pending->len > 0 && !options->on_slurm && !check_same_host(folder, error)) {
        return false;
    }
    if (options->trace != NULL && folder->is_finished[0]) {
        tl_note("--trace writes nothing, since the folder already holds the first run");
    }
    tl_runs_note_duration(plan, pending);
    /* For a cluster too: its nodes mostly share the cache, and an error shows before the wait. */
    if (!tl_plan_link(plan, pending, jobs, error)) {
        return false;
    }
    tl_progress progress;
    tl_progress_start(&progress, folder);
    tl_execution execution = {plan,      folder->origin, jobs, options->trace, tl_progress_keep,
                              &progress, false};
    bool filled = options->on_slurm ? tl_slurm_sweep(&progress, options->jobs, error)
                                    : tl_execute(&execution, pending, error);
    tl_progress_end(&progress);
    return filled && tl_journal_sync(folder->journal, error);
}

/* Or else the run that was to write the trace would be stored as one that failed. */
static bool check_trace(const char *path, GError **error)
{
    if (path == NULL) {
        return true;
    }
    g_autofree char *parent = g_path_get_dirname(path);
    bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    return (!g_file_test(path, G_FILE_TEST_IS_DIR) && access(exists ? path : parent, W_OK) == 0) ||
           tl_refuse(error, "--trace: cannot write %s", path);
}

char *tl_sweep(tl_experiment *experiment, const tl_sweep_options *options, GError **error)
{
    tl_experiment_resolve(experiment);
    g_autoptr(tl_plan) plan = tl_plan_new(experiment, error);
    if (plan == NULL || (!options->on_slurm && !tl_plan_check_fits_here(plan, error))) {
        return NULL;
    }
    g_autoptr(tl_folder) folder = tl_folder_open(plan, options->out, error);
    /* The trace may be meant to go into the folder. */
    if (folder == NULL || !check_trace(options->trace, error)) {
        return NULL;
    }
    tl_plan_note_no_effect(plan);
    explain_interrupts();
    if (!fill(folder, options, error) || !tl_spreadsheet_write(folder->path, error)) {
        return NULL;
    }
    return g_strdup(folder->path);
}
