/* Numbers and times as people write them. */
#include "sim/input/quantity.h"

/* Digits after the nineteenth are dropped: they cannot move a 64-bit result by more than one. */
#define FULL_DIGITS UINT64_C(1000000000000000000)
/* An exponent this large already overflows, or rounds to zero. */
#define HUGE_EXPONENT 1000000
/* The largest power of ten that 128 bits hold. */
#define WIDEST_POWER 38
/* From here on a double has no fraction worth keeping. */
#define WHOLE_DOUBLES 1e15

typedef unsigned __int128 wide_integer;

/* digits × 10^exponent */
typedef struct decimal {
    bool negative;
    uint64_t digits;
    int64_t exponent;
} decimal;

const char *tl_parse_problem(tl_parse_status status)
{
    static const char *const problems[] = {
        [TL_PARSED] = "is out of range",
        [TL_PARSE_MALFORMED] = "is not a number",
        [TL_PARSE_TOO_LARGE] = "is too large",
        [TL_PARSE_NEEDS_UNIT] = "needs a unit: ns, us, ms, s, min or h",
        [TL_PARSE_UNKNOWN_UNIT] = "has an unknown unit; the units are ns, us, ms, s, min and h",
        [TL_PARSE_NOT_WHOLE] = "is not a whole number",
    };
    return problems[status];
}

int64_t tl_unit_ns(tl_span name)
{
    static const struct {
        int64_t length_ns;
        const char *names[11];
    } units[] = {
        {1, {"ns", "nsec", "nsecs", "nanosec", "nanosecs", "nanos", "nanosecond", "nanoseconds"}},
        /* The micro sign and the Greek letter look alike. */
        {1000,
         {"us", "\u00b5s", "\u03bcs", "usec", "usecs", "microsec", "microsecs", "micros",
          "microsecond", "microseconds"}},
        {1000000,
         {"ms", "msec", "msecs", "millisec", "millisecs", "millis", "millisecond", "milliseconds"}},
        {TL_SECOND_NS, {"s", "sec", "secs", "second", "seconds"}},
        {60 * TL_SECOND_NS, {"min", "mins", "minute", "minutes"}},
        {3600 * TL_SECOND_NS, {"h", "hr", "hour", "hours"}},
        {TL_DAY_NS, {"day", "days"}},
    };
    for (size_t unit = 0; unit < G_N_ELEMENTS(units); unit++) {
        for (const char *const *known = units[unit].names; *known != NULL; known++) {
            if (tl_span_is(name, *known)) {
                return units[unit].length_ns;
            }
        }
    }
    return 0;
}

/* Steps over a sign, and returns whether it was a minus. */
static bool take_sign(const char **at, const char *end)
{
    if (*at == end || (**at != '-' && **at != '+')) {
        return false;
    }
    return *(*at)++ == '-';
}

/* Returns where the exponent ends, which is `start` if there is none. */
static const char *take_exponent(const char *start, const char *end, decimal *number)
{
    if (start == end || (*start != 'e' && *start != 'E')) {
        return start;
    }
    const char *at = start + 1;
    bool negative = take_sign(&at, end);
    if (at == end || !g_ascii_isdigit(*at)) {
        return start;
    }
    int64_t exponent = 0;
    for (; at < end && g_ascii_isdigit(*at); at++) {
        exponent = MIN(exponent * 10 + (*at - '0'), HUGE_EXPONENT);
    }
    number->exponent += negative ? -exponent : exponent;
    return at;
}

/* Takes a number off the front of *text. */
static bool take_decimal(tl_span *text, decimal *number)
{
    const char *at = text->start;
    const char *end = at + text->length;
    *number = (decimal){.negative = take_sign(&at, end)};
    bool in_fraction = false;
    bool has_digits = false;
    for (; at < end; at++) {
        if (*at == '.' && !in_fraction) {
            in_fraction = true;
            continue;
        }
        if (!g_ascii_isdigit(*at)) {
            break;
        }
        has_digits = true;
        if (number->digits < FULL_DIGITS) {
            number->digits = number->digits * 10 + (uint64_t)(*at - '0');
            number->exponent -= in_fraction ? 1 : 0;
        } else if (!in_fraction) {
            number->exponent++;
        }
    }
    at = take_exponent(at, end, number);
    *text = (tl_span){at, (size_t)(end - at)};
    return has_digits;
}

/* Rounds number × factor to the nearest integer, and says whether that lost nothing. */
static tl_parse_status scale(decimal number, int64_t factor, int64_t *result, bool *exact)
{
    wide_integer product = (wide_integer)number.digits * (uint64_t)factor;
    *exact = true;
    for (; number.exponent > 0 && product != 0 && product <= INT64_MAX; number.exponent--) {
        product *= 10;
    }
    if (number.exponent < -WIDEST_POWER) {
        *exact = product == 0;
        product = 0;
    } else if (number.exponent < 0) {
        wide_integer divisor = 1;
        for (; number.exponent < 0; number.exponent++) {
            divisor *= 10;
        }
        wide_integer rounded = (product + divisor / 2) / divisor;
        *exact = rounded * divisor == product;
        product = rounded;
    }
    if (product > INT64_MAX) {
        return TL_PARSE_TOO_LARGE;
    }
    *result = number.negative ? -(int64_t)product : (int64_t)product;
    return TL_PARSED;
}

tl_parse_status tl_parse_integer(tl_span text, int64_t *value)
{
    decimal number;
    text = tl_span_trim(text);
    if (!take_decimal(&text, &number) || text.length != 0) {
        return TL_PARSE_MALFORMED;
    }
    bool exact = false;
    tl_parse_status status = scale(number, 1, value, &exact);
    return status == TL_PARSED && !exact ? TL_PARSE_NOT_WHOLE : status;
}

tl_parse_status tl_parse_time(tl_span text, double bare_unit_ns, int64_t *time_ns)
{
    decimal number;
    text = tl_span_trim(text);
    if (!take_decimal(&text, &number)) {
        return TL_PARSE_MALFORMED;
    }
    double unit_ns = bare_unit_ns;
    if (text.length != 0) {
        text = tl_span_trim(text);
        unit_ns = (double)tl_unit_ns(text);
        if (unit_ns == 0) {
            return g_ascii_isalpha(text.start[0]) ? TL_PARSE_UNKNOWN_UNIT : TL_PARSE_MALFORMED;
        }
    }
    if (unit_ns == 0 && number.digits != 0) {
        return TL_PARSE_NEEDS_UNIT;
    }
    if (unit_ns >= (double)INT64_MAX) {
        return TL_PARSE_TOO_LARGE;
    }
    /* A unit such as 0.25 ns hands its fraction to the exponent. */
    while (unit_ns < WHOLE_DOUBLES && unit_ns != (double)(int64_t)unit_ns) {
        unit_ns *= 10;
        number.exponent--;
    }
    bool exact = false;
    return scale(number, (int64_t)unit_ns, time_ns, &exact);
}

bool tl_time_is_bare(tl_span text)
{
    text = tl_span_trim(text);
    return text.length > 0 && !g_ascii_isalpha(text.start[text.length - 1]);
}
