/* results.csv: a folder's runs as one table, for a spreadsheet or a data frame. */
#ifndef TASKLAB_BENCH_SPREADSHEET_H
#define TASKLAB_BENCH_SPREADSHEET_H

#include <stdbool.h>

#include <glib.h>

/* Writes it from results.jsonl, in the order of the runs' numbers. */
bool tl_spreadsheet_write(const char *folder, GError **error);

#endif
