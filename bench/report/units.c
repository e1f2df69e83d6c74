/* Chooses a unit for a number and rounds it. */
#include "bench/report/units.h"

#include <glib.h>
#include <math.h>
#include <string.h>

typedef struct scale {
    double size;
    const char *suffix;
} scale;

/* For each unit, in rising order and ending with a size of 0. */
static const scale scales[][6] = {
    [TL_UNIT_PLAIN] = {{1, ""}, {1e3, " k"}, {1e6, " M"}, {1e9, " G"}},
    [TL_UNIT_NANOSECONDS] = {{1, " ns"}, {1e3, " µs"}, {1e6, " ms"}, {1e9, " s"}},
    [TL_UNIT_PER_SECOND] = {{1, "/s"}, {1e3, " k/s"}, {1e6, " M/s"}, {1e9, " G/s"}},
    [TL_UNIT_FRACTION] = {{0.01, "%"}},
};

/* Three digits of this, or of anything more, would round to 1000. */
#define ROUNDS_UP 0.9995

#define MOST_DECIMALS 9

typedef enum style {
    THREE_DIGITS,
    BRIEF,
    PRECISE,
} style;

static int decimals_for(double magnitude)
{
    return magnitude == 0 ? 0
                          : CLAMP(2 - (int)floor(log10(magnitude / ROUNDS_UP)), 0, MOST_DECIMALS);
}

static void drop_trailing_zeros(char *digits)
{
    if (strchr(digits, '.') == NULL) {
        return;
    }
    size_t length = strlen(digits);
    while (digits[length - 1] == '0') {
        length--;
    }
    digits[digits[length - 1] == '.' ? length - 1 : length] = '\0';
}

static tl_quantity format(double value, tl_unit unit, style wanted)
{
    tl_quantity quantity = {"–"};
    if (!isfinite(value)) {
        return quantity;
    }
    const scale *chosen = scales[unit];
    while (chosen[1].size > 0 && fabs(value) >= chosen[1].size * ROUNDS_UP) {
        chosen++;
    }
    double scaled = value / chosen->size;
    char pattern[16];
    g_snprintf(pattern, sizeof pattern, "%%.%df",
               wanted == PRECISE ? MOST_DECIMALS : decimals_for(fabs(scaled)));
    g_ascii_formatd(quantity.text, sizeof quantity.text, pattern, scaled);
    if (wanted != THREE_DIGITS) {
        drop_trailing_zeros(quantity.text);
    }
    if (value != 0 || unit == TL_UNIT_FRACTION) {
        g_strlcat(quantity.text, chosen->suffix, sizeof quantity.text);
    }
    return quantity;
}

tl_quantity tl_quantity_of(double value, tl_unit unit)
{
    return format(value, unit, THREE_DIGITS);
}

tl_quantity tl_quantity_brief(double value, tl_unit unit)
{
    return format(value, unit, BRIEF);
}

tl_quantity tl_quantity_precise(double value, tl_unit unit)
{
    return format(value, unit, PRECISE);
}
