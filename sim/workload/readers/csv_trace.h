/* A trace while it is being read: what csv.c, which walks its rows, shares with csv_times.c. */
#ifndef TASKLAB_SIM_WORKLOAD_READERS_CSV_TRACE_H
#define TASKLAB_SIM_WORKLOAD_READERS_CSV_TRACE_H

#include "sim/workload/builder.h"
#include "sim/workload/readers/csv_columns.h"
#include "sim/workload/readers/formats.h"

typedef struct tl_csv_trace {
    const tl_input *input;
    tl_workload *workload;
    tl_builder *builder;
    tl_column_choices *choices;
    tl_csv_rows *rows;
    tl_columns columns;
    tl_notation notation;
    double bare_unit_ns;
    bool has_bare_numbers;
    bool has_origin;
    tl_cell_time origin;                /* The first instant in the file. */
    int64_t latest_ns[TL_ROLE_END + 1]; /* In each column of instants, from the origin. */
    size_t overlong_parts; /* Rows whose duration or block exceeds their elapsed time. */
    GHashTable *classes;   /* A name to its index. */
} tl_csv_trace;

static inline bool tl_csv_has(const tl_csv_trace *file, tl_role role)
{
    return file->columns.of[role].present;
}

/* Whether a request's length is its end less its beginning, for want of a column. */
static inline bool tl_csv_has_span(const tl_csv_trace *file)
{
    return tl_csv_has(file, TL_ROLE_END) &&
           (tl_csv_has(file, TL_ROLE_ARRIVAL) || tl_csv_has(file, TL_ROLE_START));
}

static inline tl_span tl_csv_cell_of(const tl_csv_trace *file, tl_role role)
{
    return tl_csv_cell(file->rows, file->columns.of[role].index);
}

static inline bool tl_csv_refuse(const tl_csv_trace *file, tl_role role, const char *problem,
                                 GError **error)
{
    return TL_FAIL_AT(error, file->rows->line, "%s \"%.*s\" %s", file->columns.of[role].name,
                      TL_SPAN_SHOWN(tl_csv_cell_of(file, role)), problem);
}

/* Fills in the arrival and the phases from the current row. */
bool tl_csv_read_times(tl_csv_trace *file, tl_row *row, GError **error);

#endif
