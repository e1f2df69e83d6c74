/* results.csv: a folder's runs as one table, for a spreadsheet or a data frame. */
#ifndef TASKLAB_BENCH_SPREADSHEET_H
#define TASKLAB_BENCH_SPREADSHEET_H

#include <stdbool.h>

#include <glib.h>

/* Writes it from results.jsonl, in the order of the runs' numbers. */
bool tl_spreadsheet_write(const char *folder, GError **error);

/* The first line of results.csv, from 1, that is not what results.jsonl gives. It is 0 if there is
 * none, or no such file. */
bool tl_spreadsheet_check(const char *folder, size_t *line, GError **error);

#endif
