/* Numbers with decimal commas and with marks between their thousands. */
#include "sim/input/quantity.h"
#include "sim/workload/readers/csv_cells.h"

#include <string.h>

#define MAX_NUMBER_BYTES 128

/* What a number's points and commas say about the decimal mark. */
typedef struct marks {
    char decimal;  /* Certainly this one, or 0. */
    char doubtful; /* A lone mark that could also stand between thousands, or 0. */
} marks;

static char other_mark(char mark)
{
    return mark == '.' ? ',' : '.';
}

static marks find_marks(const char *text)
{
    text += strspn(text, "+-");
    const char *first = strpbrk(text, ".,");
    if (first == NULL) {
        return (marks){0};
    }
    const char *second = strpbrk(first + 1, ".,");
    if (second != NULL) {
        /* In 1,234.5 and in 1,234,567 alike, the first is not the decimal mark. */
        return (marks){.decimal = other_mark(*first)};
    }
    size_t before = (size_t)(first - text);
    bool could_group = before >= 1 && before <= 3 && text[0] != '0' &&
                       strspn(first + 1, TL_DIGITS) == 3 && g_ascii_tolower(first[4]) != 'e';
    return could_group ? (marks){.doubtful = *first} : (marks){.decimal = *first};
}

void tl_notation_learn(tl_notation *notation, tl_span cell)
{
    if (tl_cell_is_calendar(cell)) {
        tl_notation_learn_date(notation, cell);
    } else if (notation->decimal_mark == 0 && strspn(cell.start, TL_DIGITS "+-.,") > 0) {
        notation->decimal_mark = find_marks(cell.start).decimal;
    }
}

static const char *settle_decimal_mark(tl_notation *notation, const char *text)
{
    marks found = find_marks(text);
    if (notation->decimal_mark != 0) {
        bool agrees = found.decimal == 0 || found.decimal == notation->decimal_mark;
        if (agrees) {
            return NULL;
        }
        return notation->decimal_mark == '.' ? "does not fit the decimal points of this file"
                                             : "does not fit the decimal commas of this file";
    }
    /* Semicolons are what spreadsheets write where the comma is the decimal mark. */
    char customary = notation->delimiter == ';' ? ',' : '.';
    if (found.doubtful != 0 && found.doubtful != customary) {
        return "could be a fraction or thousands; add --columns decimal=point or decimal=comma";
    }
    notation->decimal_mark = (char)(found.decimal != 0 ? found.decimal : found.doubtful);
    return NULL;
}

/* Steps over a mark between thousands: one that has exactly three digits after it. */
static bool skip_group_mark(tl_span *rest, char decimal_mark)
{
    const char *const spellings[] = {
        decimal_mark == ',' ? "." : ",", " ", "'", "\u00a0", "\u202f", "\u2019",
    };
    for (size_t index = 0; index < G_N_ELEMENTS(spellings); index++) {
        tl_span after = *rest;
        if (tl_span_skip(&after, spellings[index]) && strspn(after.start, TL_DIGITS) == 3) {
            *rest = after;
            return true;
        }
    }
    return false;
}

/* Rewrites a number with a decimal point and no other marks, and returns its length. */
static size_t make_plain(tl_span rest, char decimal_mark, char *plain)
{
    size_t length = 0;
    size_t digits_in_group = 0;
    bool in_fraction = false;
    while (rest.length > 0) {
        char letter = rest.start[0];
        if (g_ascii_isdigit(letter)) {
            digits_in_group++;
        } else if (!in_fraction && digits_in_group >= 1 && digits_in_group <= 3 &&
                   skip_group_mark(&rest, decimal_mark)) {
            digits_in_group = 0;
            continue;
        } else if (tl_span_skip(&rest, "\u00a0") || tl_span_skip(&rest, "\u202f")) {
            plain[length++] = ' ';
            continue;
        } else if (letter == decimal_mark) {
            in_fraction = true;
            letter = '.';
        }
        plain[length++] = letter;
        rest = (tl_span){rest.start + 1, rest.length - 1};
    }
    return length;
}

/* What follows "PT" in an ISO 8601 duration such as PT1M30.5S. */
static const char *parse_period(tl_span rest, int64_t *length_ns)
{
    static const struct {
        const char *letter;
        double unit_ns;
    } parts[] = {{"H", 3600e9}, {"M", 60e9}, {"S", 1e9}};
    *length_ns = 0;
    for (size_t index = 0; index < G_N_ELEMENTS(parts); index++) {
        tl_span number = {rest.start, strspn(rest.start, TL_DIGITS ".")};
        tl_span after = {rest.start + number.length, rest.length - number.length};
        int64_t part_ns = 0;
        if (tl_span_skip(&after, parts[index].letter) &&
            tl_parse_time(number, parts[index].unit_ns, &part_ns) == TL_PARSED &&
            part_ns <= INT64_MAX - *length_ns) {
            *length_ns += part_ns;
            rest = after;
        }
    }
    return rest.length == 0 ? NULL : "is not a duration such as PT1M30.5S";
}

const char *tl_cell_parse(tl_notation *notation, tl_span cell, double bare_unit_ns,
                          tl_cell_time *time)
{
    if (cell.length == 0) {
        return "is empty";
    }
    if (cell.length >= MAX_NUMBER_BYTES) {
        return "is too long for a time";
    }
    time->form = TL_FORM_NUMBER;
    /* Nearly every cell of a large trace is a plain number, and needs none of what follows. */
    if (notation->decimal_mark == '.' || memchr(cell.start, '.', cell.length) == NULL) {
        if (tl_parse_time(cell, bare_unit_ns, &time->ns) == TL_PARSED) {
            return NULL;
        }
    }
    if (tl_cell_is_calendar(cell)) {
        return tl_cell_parse_calendar(notation, cell, time);
    }
    if (strpbrk(cell.start, TL_DIGITS) == NULL) {
        return tl_parse_problem(TL_PARSE_MALFORMED);
    }
    if (tl_span_skip(&cell, "PT")) {
        return parse_period(cell, &time->ns);
    }
    const char *problem = settle_decimal_mark(notation, cell.start);
    if (problem != NULL) {
        return problem;
    }
    char plain[MAX_NUMBER_BYTES];
    size_t length = make_plain(cell, notation->decimal_mark, plain);
    tl_parse_status status = tl_parse_time((tl_span){plain, length}, bare_unit_ns, &time->ns);
    return status == TL_PARSED ? NULL : tl_parse_problem(status);
}
