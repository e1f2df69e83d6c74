/* The roles that a trace's columns can have, and what --columns says about them. */
#ifndef TASKLAB_SIM_WORKLOAD_READERS_CSV_CHOICES_H
#define TASKLAB_SIM_WORKLOAD_READERS_CSV_CHOICES_H

#include "sim/workload/readers/csv_cells.h"

typedef enum tl_role {
    TL_ROLE_ARRIVAL,
    TL_ROLE_START,
    TL_ROLE_END,
    TL_ROLE_DATE, /* For the clock times of the three above. */
    TL_ROLE_DURATION,
    TL_ROLE_ELAPSED, /* The duration and the block together. */
    TL_ROLE_BLOCK,
    TL_ROLE_CLASS, /* From here on, no times. */
    TL_ROLE_PRIORITY,
    TL_ROLE_COUNT,
} tl_role;

extern const char *const tl_role_names[];

typedef struct tl_column_choices {
    char *names[TL_ROLE_COUNT]; /* A name, a number from 1, "none", or NULL to go by the header. */
    int64_t unit_ns[TL_ROLE_COUNT];
    double block_share; /* Of each row's time, where no column gives it. */
    tl_notation notation;
} tl_column_choices;

bool tl_column_choices_parse(const char *text, tl_column_choices *choices, GError **error);
void tl_column_choices_clear(tl_column_choices *choices);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tl_column_choices, tl_column_choices_clear)

#endif
