/* Numbers and times as people write them.
 *
 * The arithmetic is in integers: a double would lose the nanoseconds of a Unix time stamp.
 */
#ifndef TASKLAB_SIM_INPUT_QUANTITY_H
#define TASKLAB_SIM_INPUT_QUANTITY_H

#include "sim/input/text.h"

#include <stdint.h>

#define TL_SECOND_NS INT64_C(1000000000)
#define TL_DAY_NS (86400 * TL_SECOND_NS)

typedef enum tl_parse_status {
    TL_PARSED,
    TL_PARSE_MALFORMED,
    TL_PARSE_TOO_LARGE,
    TL_PARSE_NEEDS_UNIT,
    TL_PARSE_UNKNOWN_UNIT,
    TL_PARSE_NOT_WHOLE,
} tl_parse_status;

/* Completes a sentence that opens with the value, such as "is not a number". For TL_PARSED it
 * takes the caller to have refused the value, and gives "is out of range". */
const char *tl_parse_problem(tl_parse_status status);

/* The length of a unit such as "us", "ms" or "Seconds"; 0 if it is none. */
int64_t tl_unit_ns(tl_span name);

/* A whole number, which may also be written as "1e6" or "3.0". */
tl_parse_status tl_parse_integer(tl_span text, int64_t *value);

/* A time such as "1.5ms" or "2e3 us", to the nearest nanosecond; it may be negative. A bare
 * number counts in bare_unit_ns; where that is 0, only zero may go without a unit. */
tl_parse_status tl_parse_time(tl_span text, double bare_unit_ns, int64_t *time_ns);

/* Whether a time that parses is a number without a unit. */
bool tl_time_is_bare(tl_span text);

#endif
