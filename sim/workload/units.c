/* Times and words as people write them. */
#include "sim/workload/units.h"

#include <math.h>
#include <stdio.h>

#include "sim/input/names.h"
#include "sim/input/quantity.h"

bool tl_time_from_number(double number, double unit_ns, int64_t *time_ns)
{
    double product_ns = number * unit_ns;
    if (!(product_ns >= 0 && product_ns <= (double)TL_MAX_TIME_NS)) {
        return false;
    }
    *time_ns = llround(product_ns);
    return true;
}

bool tl_time_parse(const char *text, double bare_unit_ns, int64_t *time_ns, GError **error)
{
    tl_parse_status status = tl_parse_time(tl_span_trim(tl_span_of(text)), bare_unit_ns, time_ns);
    if (status != TL_PARSED) {
        return tl_workload_fail(error, "\"%s\" %s", text, tl_parse_problem(status));
    }
    return (*time_ns >= 0 && *time_ns <= TL_MAX_TIME_NS) ||
           tl_workload_fail(error, "\"%s\" is not a time from 0 to 73 years", text);
}

/* A unit may be a fraction of a nanosecond, so its number is not read as a time. */
bool tl_unit_parse(const char *text, double *unit_ns, GError **error)
{
    char *name = NULL;
    double number = g_ascii_strtod(text, &name);
    *unit_ns = (name > text ? number : 1) * (double)tl_unit_ns(tl_span_trim(tl_span_of(name)));
    return (*unit_ns > 0 && *unit_ns <= (double)TL_MAX_TIME_NS) ||
           tl_workload_fail(
               error,
               "\"%s\" is not a unit: write ns, us, ms, s, min or h, or a time such as 0.5ns",
               text);
}

tl_time_text tl_time_format(double time_ns)
{
    static const struct {
        const char *name;
        double length_ns;
        double below;
    } steps[] = {{"ns", 1, 1000}, {"us", 1e3, 1000},  {"ms", 1e6, 1000},
                 {"s", 1e9, 120}, {"min", 60e9, 120}, {"h", 3600e9, INFINITY}};
    size_t step = 0;
    while (step + 1 < G_N_ELEMENTS(steps) &&
           fabs(time_ns) / steps[step].length_ns >= steps[step].below) {
        step++;
    }
    char digits[16];
    g_ascii_formatd(digits, sizeof digits, "%.4g", time_ns / steps[step].length_ns);
    tl_time_text result;
    snprintf(result.text, sizeof result.text, "%s %s", digits, steps[step].name);
    return result;
}

bool tl_word_parse(const char *what, const char *text, const char *const *words, unsigned *index,
                   GError **error)
{
    if (tl_find_name(text, words, index)) {
        return true;
    }
    g_autofree char *choices = g_strjoinv(", ", (char **)words);
    return tl_workload_fail(error, "unknown %s \"%s\"; the choices are %s", what, text, choices);
}
