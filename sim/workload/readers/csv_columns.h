/* Which column of a trace holds what: from the header's names, or from --columns. */
#ifndef TASKLAB_SIM_WORKLOAD_READERS_CSV_COLUMNS_H
#define TASKLAB_SIM_WORKLOAD_READERS_CSV_COLUMNS_H

#include "sim/workload/readers/csv_choices.h"
#include "sim/workload/readers/csv_rows.h"

typedef struct tl_column {
    bool present;
    size_t index;
    int64_t unit_ns; /* 0 if neither its name nor --columns gives one. */
    char name[81];
} tl_column;

typedef struct tl_columns {
    tl_column of[TL_ROLE_COUNT];
    size_t count;  /* Of the header's cells. */
    bool is_data;  /* The columns are numbered, and the row was no header. */
    bool is_azure; /* The Azure Functions trace, whose times are in seconds. */
    bool all_at_once;
} tl_columns;

/* Reads the current row as a header. If it will not do, the error says what it lacks, and
 * `columns` holds what it has. */
bool tl_columns_match(const tl_csv_rows *rows, const tl_column_choices *choices,
                      tl_columns *columns, GError **error);

#endif
