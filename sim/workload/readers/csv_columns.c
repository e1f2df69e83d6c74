/* Which column of a trace holds what. */
#include "sim/workload/readers/csv_columns.h"

#include "sim/input/names.h"
#include "sim/input/quantity.h"
#include "sim/workload/readers/formats.h"

#include <string.h>

/* Names as plain_name() gives them. A role takes a column from its first list that has one. */
static const struct {
    tl_role role;
    const char *const *names;
} usual_names[] = {
    {TL_ROLE_ARRIVAL,
     TL_NAMES("arrival", "arrivaltime", "arrivaltimestamp", "arrived", "arrivedat", "submit",
              "submittime", "submitted", "submittedat", "submissiontime", "release", "releasetime",
              "enqueuetime", "enqueuedat", "queuedat", "receivedat")},
    {TL_ROLE_START, TL_NAMES("start", "starttime", "starttimestamp", "started", "startedat",
                             "begin", "begintime")},
    {TL_ROLE_START, TL_NAMES("timestamp", "ts", "datetime", "createdat")},
    {TL_ROLE_START, TL_NAMES("time", "t")},
    {TL_ROLE_END, TL_NAMES("end", "endtime", "endtimestamp", "ended", "endedat", "finish",
                           "finishtime", "finishedat", "completiontime", "completedat")},
    {TL_ROLE_DATE, TL_NAMES("date")},
    {TL_ROLE_DURATION, TL_NAMES("duration", "dur", "servicetime", "executiontime", "exectime",
                                "runtime", "processingtime", "bursttime", "computetime")},
    {TL_ROLE_DURATION, TL_NAMES("cputime", "compute", "execution", "burst", "work")},
    {TL_ROLE_ELAPSED, TL_NAMES("elapsed", "elapsedtime", "latency", "responsetime", "timetaken")},
    {TL_ROLE_DURATION, TL_NAMES("service")},
    {TL_ROLE_CLASS, TL_NAMES("class")},
};

static bool is_letter_or_digit(char letter)
{
    return g_ascii_isalnum(letter) || (unsigned char)letter >= 0x80;
}

/* The unit that `rest` consists of, or 0. Splitting a name into words also splits "mS" and
 * "milli-seconds", whose second halves must not pass for seconds. "min s" is no "mins". */
static int64_t final_unit_ns(tl_span rest)
{
    tl_span first;
    tl_span_next_word(&rest, &first);
    tl_span second;
    tl_span_next_word(&rest, &second);
    tl_span third;
    if (tl_span_next_word(&rest, &third)) {
        return 0;
    }
    g_autofree char *joined =
        g_strdup_printf("%.*s%.*s", TL_SPAN_SHOWN(first), TL_SPAN_SHOWN(second));
    int64_t unit_ns = tl_unit_ns(tl_span_of(joined));
    return second.length == 0 || unit_ns < TL_SECOND_NS ? unit_ns : 0;
}

/* "Arrival Time (ms)", "arrivalTimeMs" and "arrival_time_in_ms" all give "arrivaltime" and 1 ms. */
static char *plain_name(tl_span name, int64_t *unit_ns)
{
    g_autoptr(GString) spaced = g_string_new(NULL);
    for (size_t at = 0; at < name.length; at++) {
        tl_span rest = {name.start + at, name.length - at};
        char letter = name.start[at];
        if (tl_span_skip(&rest, "\u00a0")) {
            letter = ' ';
            at++;
        } else if (at > 0 && g_ascii_isupper(letter) && g_ascii_islower(name.start[at - 1])) {
            g_string_append_c(spaced, ' ');
        }
        g_string_append_c(spaced,
                          (char)(is_letter_or_digit(letter) ? g_ascii_tolower(letter) : ' '));
    }
    GString *plain = g_string_new(NULL);
    tl_span rest = {spaced->str, spaced->len};
    tl_span word;
    *unit_ns = 0;
    while (*unit_ns == 0 && tl_span_next_word(&rest, &word)) {
        if (plain->len == 0 || !(tl_span_is(word, "in") || tl_span_is(word, "utc"))) {
            g_string_append_len(plain, word.start, (gssize)word.length);
        }
        *unit_ns = final_unit_ns(rest);
    }
    return g_string_free(plain, FALSE);
}

/* A row that is being tried as the header. */
typedef struct header {
    const tl_csv_rows *rows;
    GPtrArray *plain_names;
    tl_columns *columns;
    GError **error;
} header;

static bool assign(header *row, tl_role role, size_t index)
{
    tl_column *column = &row->columns->of[role];
    tl_span name = tl_csv_cell(row->rows, index);
    if (column->present) {
        return TL_FAIL_AT(row->error, row->rows->line,
                          "both \"%s\" and \"%.*s\" could be the %s; choose with --columns %s=%zu "
                          "or %s=%zu",
                          column->name, TL_SPAN_SHOWN(name), tl_role_names[role],
                          tl_role_names[role], column->index + 1, tl_role_names[role], index + 1);
    }
    *column = (tl_column){.present = true, .index = index};
    g_strlcpy(column->name, name.start + strspn(name.start, "# "), sizeof column->name);
    g_free(plain_name(name, &column->unit_ns));
    return true;
}

static bool is_taken(const tl_columns *columns, size_t index)
{
    for (tl_role role = 0; role < TL_ROLE_COUNT; role++) {
        if (columns->of[role].present && columns->of[role].index == index) {
            return true;
        }
    }
    return false;
}

static bool assign_among(header *row, tl_role role, const char *const *names)
{
    for (size_t index = 0; index < row->plain_names->len; index++) {
        if (g_strv_contains(names, g_ptr_array_index(row->plain_names, index)) &&
            !is_taken(row->columns, index) && !assign(row, role, index)) {
            return false;
        }
    }
    return true;
}

static bool lacks(const header *row, const char *what, const char *advice)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t index = 0; index < row->rows->filled && names->len < 200; index++) {
        g_string_append_printf(names, "%s\"%.*s\"", index > 0 ? ", " : "",
                               TL_SPAN_SHOWN(tl_csv_cell(row->rows, index)));
    }
    return TL_FAIL_AT(row->error, row->rows->line, "no column %s among %s%s", what, names->str,
                      advice);
}

/* The name as it is written counts first, so that it can tell time_ms from time_us. */
static bool assign_chosen(header *row, tl_role role, const char *name)
{
    tl_column *column = &row->columns->of[role];
    guint64 number = 0;
    if (g_ascii_string_to_unsigned(name, 10, 1, MAX(row->rows->filled, 1), &number, NULL)) {
        assign(row, role, number - 1);
        if (role < TL_ROLE_CLASS && strspn(column->name, TL_DIGITS "+-.") > 0) {
            row->columns->is_data = true;
            *column = (tl_column){.present = true, .index = number - 1};
            g_snprintf(column->name, sizeof column->name, "column %s", name);
        }
        return true;
    }
    for (size_t index = 0; index < row->rows->filled; index++) {
        if (tl_span_is(tl_csv_cell(row->rows, index), name) && !assign(row, role, index)) {
            return false;
        }
    }
    int64_t unit_ns = 0;
    g_autofree char *plain = plain_name(tl_span_of(name), &unit_ns);
    if (!column->present && unit_ns == 0 && !assign_among(row, role, TL_NAMES(plain))) {
        return false;
    }
    g_autofree char *quoted = g_strdup_printf("\"%s\"", name);
    return column->present || lacks(row, quoted, "");
}

static bool has_length(const tl_columns *columns)
{
    return columns->of[TL_ROLE_DURATION].present || columns->of[TL_ROLE_ELAPSED].present;
}

static bool assign_roles(header *row, const tl_column_choices *choices)
{
    tl_column *of = row->columns->of;
    for (tl_role role = 0; role < TL_ROLE_COUNT; role++) {
        const char *name = choices->names[role];
        if (name != NULL && strcmp(name, "none") != 0 && !assign_chosen(row, role, name)) {
            return false;
        }
        if (choices->unit_ns[role] != 0) {
            of[role].unit_ns = choices->unit_ns[role];
        }
    }
    /* What the user named settles a question; other columns must not answer it again. */
    bool arrival_is_settled = choices->names[TL_ROLE_ARRIVAL] != NULL ||
                              of[TL_ROLE_START].present || of[TL_ROLE_END].present;
    bool length_is_settled =
        choices->names[TL_ROLE_DURATION] != NULL ||
        (of[TL_ROLE_END].present && (of[TL_ROLE_ARRIVAL].present || of[TL_ROLE_START].present));
    for (size_t list = 0; list < G_N_ELEMENTS(usual_names) && !row->columns->is_data; list++) {
        tl_role role = usual_names[list].role;
        bool is_length = role == TL_ROLE_DURATION || role == TL_ROLE_ELAPSED;
        bool is_settled = choices->names[role] != NULL || of[role].present ||
                          (role == TL_ROLE_ARRIVAL && arrival_is_settled) ||
                          (is_length && (length_is_settled || has_length(row->columns)));
        if (!is_settled && !assign_among(row, role, usual_names[list].names)) {
            return false;
        }
    }
    return true;
}

/* Keeps the fewest columns that give an arrival and a duration. */
static bool keep_needed(header *row, const tl_column_choices *choices)
{
    tl_column *of = row->columns->of;
    if (!of[TL_ROLE_ARRIVAL].present && !of[TL_ROLE_START].present && !of[TL_ROLE_END].present) {
        of[TL_ROLE_START] = of[TL_ROLE_DATE];
        of[TL_ROLE_DATE].present = false;
    }
    bool all_at_once = g_strcmp0(choices->names[TL_ROLE_ARRIVAL], "none") == 0;
    bool has_beginning = of[TL_ROLE_ARRIVAL].present || of[TL_ROLE_START].present;
    bool has_span = has_beginning && of[TL_ROLE_END].present;
    bool only_blocks = of[TL_ROLE_BLOCK].present && !has_span &&
                       g_strcmp0(choices->names[TL_ROLE_DURATION], "none") == 0;
    if (has_length(row->columns) || only_blocks) {
        bool end_is_chosen = of[TL_ROLE_END].present && choices->names[TL_ROLE_END] != NULL;
        of[TL_ROLE_START].present &= !all_at_once && !of[TL_ROLE_ARRIVAL].present && !end_is_chosen;
        of[TL_ROLE_END].present &=
            !all_at_once && !of[TL_ROLE_ARRIVAL].present && !of[TL_ROLE_START].present;
    } else if (!has_span) {
        return lacks(
            row, "for the duration",
            of[TL_ROLE_BLOCK].present
                ? "; name it with --columns duration=NAME, or duration=none if requests only block"
                : "; name it, or give its number, with --columns duration=NAME");
    }
    if (of[TL_ROLE_DURATION].present && of[TL_ROLE_ELAPSED].present &&
        (of[TL_ROLE_BLOCK].present || choices->block_share > 0)) {
        return tl_workload_fail(
            row->error,
            "--columns: elapsed is duration and block together, so give two of the three");
    }
    if (!has_beginning && !of[TL_ROLE_END].present && !all_at_once) {
        return lacks(row, "for the arrival",
                     "; name it with --columns arrival=NAME, or arrival=none for all at once");
    }
    row->columns->all_at_once = all_at_once;
    return true;
}

static bool has_name(const header *row, const char *name)
{
    return g_ptr_array_find_with_equal_func(row->plain_names, name, g_str_equal, NULL);
}

bool tl_columns_match(const tl_csv_rows *rows, const tl_column_choices *choices,
                      tl_columns *columns, GError **error)
{
    *columns = (tl_columns){.count = rows->count};
    g_autoptr(GPtrArray) plain_names = g_ptr_array_new_with_free_func(g_free);
    for (size_t index = 0; index < rows->filled; index++) {
        int64_t unit_ns = 0;
        g_ptr_array_add(plain_names, plain_name(tl_csv_cell(rows, index), &unit_ns));
    }
    header row = {.rows = rows, .plain_names = plain_names, .columns = columns, .error = error};
    columns->is_azure = has_name(&row, "func") && has_name(&row, "endtimestamp");
    return assign_roles(&row, choices) && keep_needed(&row, choices);
}
