/* The three things that Ninja knows about a build: its log, its graph, and the headers that each
 * compiler reported.
 *
 * The log and the headers are read from their files, since Ninja compacts, truncates or deletes
 * those as it opens them. In both, later entries replace earlier ones, and a build that was killed
 * may leave half an entry at the end.
 */
#ifndef TASKLAB_SIM_WORKLOAD_READERS_NINJA_H
#define TASKLAB_SIM_WORKLOAD_READERS_NINJA_H

#include "sim/input/text.h"
#include "sim/workload/builder.h"

/* One run of a command. All its outputs share it. */
typedef struct tl_ninja_run {
    int64_t start_ms;
    int64_t end_ms;
    bool has_task;
    uint32_t task;
} tl_ninja_run;

typedef struct tl_ninja_log {
    GHashTable *outputs; /* A path to the run that last made it. */
    GHashTable *runs;    /* Owns them. */
} tl_ninja_log;

/* Clear the log whether or not this fails. */
bool tl_ninja_log_parse(tl_span text, tl_ninja_log *log, GError **error);
void tl_ninja_log_clear(tl_ninja_log *log);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tl_ninja_log, tl_ninja_log_clear)

/* The run that last made a file, or NULL. */
tl_ninja_run *tl_ninja_log_find(const tl_ninja_log *log, tl_span output);

/* Adds a task for each logged command in the output of `ninja -t graph`, and their dependencies. */
bool tl_ninja_add_graph(tl_span text, tl_ninja_log *log, tl_builder *builder, tl_workload *workload,
                        GError **error);

/* Makes each task wait for the tasks that made the headers which .ninja_deps lists for it. */
bool tl_ninja_add_headers(tl_span bytes, const tl_ninja_log *log, tl_builder *builder,
                          tl_workload *workload, GError **error);

#endif
