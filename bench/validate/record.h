/* What a check leaves in its --out folder: NAME.json, and NAME.txt with its tables. */
#ifndef TASKLAB_BENCH_VALIDATE_RECORD_H
#define TASKLAB_BENCH_VALIDATE_RECORD_H

#include <glib.h>

#include "bench/experiment/json.h"

/* The path of NAME.json. The caller frees it. */
char *tl_record_path(const char *folder, const char *name);

/* Makes the folder, unless it is NULL. Refuses one that holds such a record, since minutes on a
 * quiet machine are not to be overwritten by a slip. */
bool tl_record_prepare(const char *folder, const char *name, GError **error);

bool tl_record_store(const char *folder, const char *name, const json_t *outcome,
                     const char *tables, GError **error);

#endif
