/* Times in the cells of a table, where their spelling depends on the country that saved it.
 *
 * "1,234" and "03/04/2025" can each be read in two ways. A file is taken to have one notation,
 * which its other cells reveal. Where they do not, such a cell is an error.
 */
#ifndef TASKLAB_SIM_WORKLOAD_READERS_CSV_CELLS_H
#define TASKLAB_SIM_WORKLOAD_READERS_CSV_CELLS_H

#include "sim/input/span.h"

#include <stdint.h>

#define TL_DIGITS "0123456789"

typedef enum tl_date_order {
    TL_DATE_ORDER_UNKNOWN,
    TL_DAY_FIRST,
    TL_MONTH_FIRST,
} tl_date_order;

typedef struct tl_notation {
    char delimiter;
    char decimal_mark; /* 0 until it is known. */
    tl_date_order date_order;
} tl_notation;

/* Times of different forms have different origins, so they cannot be compared. */
typedef enum tl_time_form {
    TL_FORM_NUMBER,
    TL_FORM_CLOCK,      /* 13:05:09.25 */
    TL_FORM_LOCAL_DATE, /* Counted from 1970 as if it were in UTC. */
    TL_FORM_ZONED_DATE,
} tl_time_form;

typedef struct tl_cell_time {
    int64_t ns;
    tl_time_form form;
} tl_cell_time;

/* Each cell is followed by a zero byte. The parsers return NULL, or else the end of a sentence that
 * opens with the cell. */

/* Fills in what `cell` reveals and is still unknown. */
void tl_notation_learn(tl_notation *notation, tl_span cell);
void tl_notation_learn_date(tl_notation *notation, tl_span cell);

/* A number, a clock time or a date. */
const char *tl_cell_parse(tl_notation *notation, tl_span cell, double bare_unit_ns,
                          tl_cell_time *time);

/* Whether a cell is meant as a clock time or a date, and its parser. */
bool tl_cell_is_calendar(tl_span cell);
const char *tl_cell_parse_calendar(const tl_notation *notation, tl_span cell, tl_cell_time *time);

#endif
