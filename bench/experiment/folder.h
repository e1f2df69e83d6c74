/* A results folder, as docs/results.md describes it. It holds one experiment, for good. */
#ifndef TASKLAB_BENCH_FOLDER_H
#define TASKLAB_BENCH_FOLDER_H

#include "bench/experiment/journal.h"
#include "bench/experiment/plan.h"

typedef struct tl_folder {
    char *path;
    const tl_plan *plan;
    json_t *origin; /* As tl_run_line() takes it. */
    tl_journal *journal;
    bool *is_finished; /* For each run. */
    unsigned finished;
    json_t *measuring_host; /* That of a measured run in the folder, or NULL. */
} tl_folder;

/* Creates the folder, or takes up the same experiment where it stopped. One that holds other
 * results is refused, and left as it is. A NULL path is one named after the experiment. */
tl_folder *tl_folder_open(const tl_plan *plan, const char *path, GError **error);
void tl_folder_close(tl_folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tl_folder, tl_folder_close)

/* Stores a run's line, unless the folder has that run. */
bool tl_folder_keep(tl_folder *folder, json_t *line, GError **error);

/* The numbers of the runs that it lacks, as an array of unsigned. */
GArray *tl_folder_pending(const tl_folder *folder);

/* The experiment of a folder, reading the folder's own copies of its files. Nothing is compiled. */
tl_experiment *tl_folder_experiment(const char *path, GError **error);

/* Deletes a temporary folder with all that it holds. Links are not followed. */
void tl_folder_discard(const char *path);

/* The "experiment", "build" and "host" of the lines that a plan gives here. */
json_t *tl_plan_origin(const tl_plan *plan, GError **error);

#endif
