/* A profile or a workload that was made in memory, in a temporary file for what reads only files.
 */
#ifndef TASKLAB_BENCH_CALIBRATE_DRAFT_H
#define TASKLAB_BENCH_CALIBRATE_DRAFT_H

#include <glib.h>

typedef struct tl_draft {
    char *path;
} tl_draft;

/* The extension has no dot. */
tl_draft *tl_draft_new(const char *extension, const char *text, GError **error);

/* Removes the file. */
void tl_draft_free(tl_draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tl_draft, tl_draft_free)

#endif
