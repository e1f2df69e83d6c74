/* A binary form of a workload, which tl_workload_load() reads without any parsing. It is a cache
 * for the runs of one command, and no format to keep. */
#ifndef TASKLAB_SIM_WORKLOAD_PACKED_H
#define TASKLAB_SIM_WORKLOAD_PACKED_H

#include "sim/workload/load.h"

/* Takes a workload from tl_workload_read(), and leaves its notes out. The file is new or empty. */
bool tl_workload_pack(const tl_workload *workload, const char *path, GError **error);

/* Maps a regular file if it is a packed workload, and otherwise returns NULL. */
GBytes *tl_packed_open(const char *path);

bool tl_packed_read(GBytes *bytes, tl_workload *workload, GError **error);

#endif
