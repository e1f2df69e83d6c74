/* Dates and clock times: ISO 8601, and what spreadsheets turn it into.
 *
 * strptime reads each part. GLib's ISO 8601 parser would drop nanoseconds and allocate for each.
 */
#include "sim/input/quantity.h"
#include "sim/workload/readers/csv_cells.h"

#include <string.h>
#include <time.h>

/* GLib counts days from 1 January of the year 1, which is day 1. */
#define JULIAN_DAY_OF_1970 719163
/* Nanoseconds from these years to 1970 fit in 64 bits, with room to add to them. */
#define FIRST_YEAR 1900
#define LAST_YEAR 2100
/* Of a length of time that is written as hours:minutes:seconds. */
#define MAX_HOUR_DIGITS 5

#define NOT_A_DATE "is not a valid date or time; write it as 2025-12-31T23:59:59.5Z"

static const char *const certain_dates[] = {
    "%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y",  "%Y.%m.%d", "%d/%b/%Y",
    "%d-%b-%Y", "%d %b %Y", "%b %d, %Y", "%b %d %Y", NULL,
};
static const char *const day_first_dates[] = {"%d/%m/%Y", "%d-%m-%Y", NULL};
static const char *const month_first_dates[] = {"%m/%d/%Y", "%m-%d-%Y", NULL};
static const char *const compact_dates[] = {"%Y%m%d", NULL};

/* As in 20251231T235959. */
static bool is_compact(const char *text)
{
    return strspn(text, TL_DIGITS) == 8 && text[8] == 'T';
}

/* Returns where the date ends, or NULL if no format gives a day that exists. */
static const char *take_date(const char *text, const char *const *formats, int64_t *days)
{
    for (; *formats != NULL; formats++) {
        struct tm parts = {0};
        const char *end = strptime(text, *formats, &parts);
        int year = parts.tm_year + 1900;
        if (end == NULL || year < FIRST_YEAR || year > LAST_YEAR) {
            continue;
        }
        GDateDay day = (GDateDay)parts.tm_mday;
        GDateMonth month = (GDateMonth)(parts.tm_mon + 1);
        if (g_date_valid_dmy(day, month, (GDateYear)year)) {
            GDate date;
            g_date_clear(&date, 1);
            g_date_set_dmy(&date, day, month, (GDateYear)year);
            *days = (int64_t)g_date_get_julian(&date) - JULIAN_DAY_OF_1970;
            return end;
        }
    }
    return NULL;
}

bool tl_cell_is_calendar(tl_span cell)
{
    const char *text = cell.start;
    size_t digits = strspn(text, TL_DIGITS);
    if (!g_ascii_isalnum(text[0]) || strpbrk(text, TL_DIGITS) == NULL) {
        return false;
    }
    if (strpbrk(text, ":/") != NULL || (digits > 0 && text[digits] == '-') || is_compact(text)) {
        return true;
    }
    /* 31.12.2025 has points as 1.234.567 has, so only trying it tells them apart. */
    int64_t days = 0;
    return strchr(text, '.') != strrchr(text, '.') && take_date(text, certain_dates, &days) != NULL;
}

void tl_notation_learn_date(tl_notation *notation, tl_span cell)
{
    if (notation->date_order != TL_DATE_ORDER_UNKNOWN) {
        return;
    }
    int64_t days = 0;
    bool day_first = take_date(cell.start, day_first_dates, &days) != NULL;
    bool month_first = take_date(cell.start, month_first_dates, &days) != NULL;
    if (day_first != month_first) {
        notation->date_order = day_first ? TL_DAY_FIRST : TL_MONTH_FIRST;
    }
}

static const char *take_fraction(const char *text, int64_t *clock_ns)
{
    if ((*text != '.' && *text != ',') || !g_ascii_isdigit(text[1])) {
        return text;
    }
    int64_t place_ns = TL_SECOND_NS;
    for (text++; g_ascii_isdigit(*text); text++) {
        place_ns /= 10;
        *clock_ns += (*text - '0') * place_ns;
    }
    return text;
}

/* Reads hours:minutes:seconds, with a fraction and AM or PM. The hours may pass 23, for a length of
 * time. Seconds are optional only after a date: a lone 12:30 may as well be minutes and seconds. */
static const char *take_clock(const char *text, bool follows_date, int64_t *clock_ns)
{
    size_t digits = strspn(text, TL_DIGITS);
    struct tm parts = {0};
    int64_t hours = 0;
    const char *end = NULL;
    if (follows_date && digits == 6) {
        end = strptime(text, "%H%M%S", &parts);
        hours = parts.tm_hour;
    } else if (digits <= MAX_HOUR_DIGITS &&
               tl_parse_integer((tl_span){text, digits}, &hours) == TL_PARSED) {
        end = strptime(text + digits, ":%M:%S", &parts);
        if (end == NULL && follows_date) {
            end = strptime(text + digits, ":%M", &parts);
        }
    }
    if (end == NULL || (follows_date && hours > 24)) {
        return NULL;
    }
    *clock_ns = (parts.tm_min * 60 + parts.tm_sec) * TL_SECOND_NS;
    end = take_fraction(end, clock_ns);

    const char *word = end + strspn(end, " ");
    bool is_afternoon = g_ascii_strncasecmp(word, "PM", 2) == 0;
    if (hours <= 12 && (is_afternoon || g_ascii_strncasecmp(word, "AM", 2) == 0)) {
        hours = hours % 12 + (is_afternoon ? 12 : 0);
        end = word + 2;
    }
    *clock_ns += hours * 3600 * TL_SECOND_NS;
    return end;
}

/* What follows the date: nothing, or a clock time and perhaps a zone. */
static bool add_time_of_day(const char *text, tl_cell_time *time)
{
    time->form = TL_FORM_LOCAL_DATE;
    if (*text == '\0') {
        return true;
    }
    int64_t clock_ns = 0;
    text = take_clock(text + strspn(text, "Tt ,:"), true, &clock_ns);
    if (text == NULL) {
        return false;
    }
    time->ns += clock_ns;
    text += strspn(text, " ");
    if (*text == '\0') {
        return true;
    }
    time->form = TL_FORM_ZONED_DATE;
    tl_span zone = tl_span_of(text);
    if (tl_span_is(zone, "UTC") || tl_span_is(zone, "GMT") || tl_span_is(zone, "Z")) {
        return true;
    }
    struct tm parts = {0};
    text = strptime(text, "%z", &parts);
    time->ns -= parts.tm_gmtoff * TL_SECOND_NS;
    return text != NULL && *text == '\0';
}

const char *tl_cell_parse_calendar(const tl_notation *notation, tl_span cell, tl_cell_time *time)
{
    const char *text = cell.start;
    if (strlen(text) != cell.length) {
        return NOT_A_DATE;
    }
    if (text[strspn(text, TL_DIGITS)] == ':') {
        time->form = TL_FORM_CLOCK;
        const char *end = take_clock(text, false, &time->ns);
        return end != NULL && *end == '\0' ? NULL : "is not hours:minutes:seconds";
    }
    int64_t days = 0;
    const char *end = take_date(text, is_compact(text) ? compact_dates : certain_dates, &days);
    if (end == NULL) {
        tl_notation known = *notation;
        tl_notation_learn_date(&known, cell);
        bool day_first = known.date_order == TL_DAY_FIRST;
        end = take_date(text, day_first ? day_first_dates : month_first_dates, &days);
        if (end != NULL && known.date_order == TL_DATE_ORDER_UNKNOWN) {
            return "could have the day or the month first; add --columns dates=dmy or dates=mdy";
        }
    }
    time->ns = days * TL_DAY_NS;
    return end != NULL && add_time_of_day(end, time) ? NULL : NOT_A_DATE;
}
