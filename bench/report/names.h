/* Users' names, made fit to show. Escaping for a page or a script comes after this. */
#ifndef TASKLAB_BENCH_REPORT_NAMES_H
#define TASKLAB_BENCH_REPORT_NAMES_H

#include <glib.h>
#include <jansson.h>

#include "sim/input/names.h"

/* As tl_name_printable(), with the middle cut out if it has more than `limit` characters. */
char *tl_name_shortened(const char *name, size_t limit);

/* "a", "a and b", "a, b and c"; past the limit, "a, b and 7 more". */
char *tl_names_join(const GPtrArray *names, const char *conjunction, guint limit);

/* The columns that printable text takes in a terminal. */
size_t tl_name_width(const char *text);

/* A JSON array of printable strings. */
json_t *tl_names_json(const GPtrArray *names);

#endif
