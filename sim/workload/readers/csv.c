/* A request trace as a table: a row per request, with when it came and how long it took. */
#include "sim/input/quantity.h"
#include "sim/workload/readers/csv_trace.h"

#include <inttypes.h>
#include <string.h>

/* The header is sought in this much of the file, and the notation in this many rows. */
#define MAX_TITLE_LINES 100
#define MAX_TITLE_BYTES (256 << 10)
#define SAMPLED_ROWS 10000

static size_t roles_found(const tl_columns *columns)
{
    size_t found = 0;
    for (tl_role role = 0; role < TL_ROLE_COUNT; role++) {
        found += columns->of[role].present ? 1 : 0;
    }
    return found;
}

/* Tries each line with each delimiter. If none will do, the error is about the row most like a
 * header: the first with the most known names, and then the most cells. */
static bool find_header(tl_csv_trace *file, GError **error)
{
    g_autoptr(GError) likeliest = NULL;
    size_t best_score = 0;
    tl_span whole = tl_input_span(file->input);
    tl_span rest = {whole.start, MIN(whole.length, MAX_TITLE_BYTES)};
    tl_span line;
    for (size_t lines_before = 0; lines_before < MAX_TITLE_LINES; lines_before++) {
        tl_span from_here = rest;
        if (!tl_span_next_line(&rest, &line)) {
            break;
        }
        for (const char *delimiter = "\t;|,"; *delimiter != '\0'; delimiter++) {
            /* A single column has no delimiter, and the last one tried will do. */
            g_autoptr(tl_csv_rows) rows = tl_csv_rows_new(from_here, lines_before, *delimiter);
            if (!tl_csv_rows_next(rows) || (rows->count < 2 && delimiter[1] != '\0')) {
                continue;
            }
            g_autoptr(GError) cause = NULL;
            if (rows->filled > 0 && tl_columns_match(rows, file->choices, &file->columns, &cause)) {
                const char *start = file->columns.is_data ? from_here.start : rows->rest.start;
                tl_span data = {start, whole.length - (size_t)(start - whole.start)};
                size_t line_count = file->columns.is_data ? lines_before : rows->lines_read;
                file->rows = tl_csv_rows_new(data, line_count, *delimiter);
                file->notation.delimiter = *delimiter;
                return true;
            }
            size_t score = roles_found(&file->columns) * MAX_TITLE_BYTES + rows->filled;
            if (cause != NULL && score > best_score) {
                best_score = score;
                g_clear_error(&likeliest);
                likeliest = g_steal_pointer(&cause);
            }
        }
    }
    if (likeliest == NULL) {
        return tl_workload_fail(error, "no header in the first %d lines", MAX_TITLE_LINES);
    }
    g_propagate_error(error, g_steal_pointer(&likeliest));
    return false;
}

static void learn_notation(tl_csv_trace *file)
{
    g_autoptr(tl_csv_rows) rows = tl_csv_rows_new(file->rows->rest, 0, file->notation.delimiter);
    for (size_t count = 0; count < SAMPLED_ROWS && tl_csv_rows_next(rows); count++) {
        for (tl_role role = 0; role < TL_ROLE_CLASS; role++) {
            if (file->columns.of[role].present) {
                tl_notation_learn(&file->notation, tl_csv_cell(rows, file->columns.of[role].index));
            }
        }
    }
}

/* Names that differ only in letter case, or in how an accent is encoded, are one class. */
static bool find_class(tl_csv_trace *file, const char *name, int32_t priority, void **index)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    g_autofree char *key = g_utf8_normalize(folded, -1, G_NORMALIZE_NFKC);
    if (!g_hash_table_lookup_extended(file->classes, key, NULL, index)) {
        if (file->workload->classes->len == TL_MAX_CLASSES) {
            return false;
        }
        tl_class class = {.name = valid, .priority = priority};
        *index = GUINT_TO_POINTER(tl_workload_add_class(file->workload, &class));
        g_hash_table_insert(file->classes, g_steal_pointer(&key), *index);
    }
    g_hash_table_insert(file->classes, g_strdup(name), *index);
    return true;
}

/* A class has one priority, so a name that comes with several makes several classes. */
static bool read_class(tl_csv_trace *file, tl_row *row, GError **error)
{
    const char *name =
        tl_csv_has(file, TL_ROLE_CLASS) ? tl_csv_cell_of(file, TL_ROLE_CLASS).start : "";
    int64_t priority = 0;
    g_autofree char *ranked_name = NULL;
    if (tl_csv_has(file, TL_ROLE_PRIORITY)) {
        tl_parse_status status =
            tl_parse_integer(tl_csv_cell_of(file, TL_ROLE_PRIORITY), &priority);
        if (status != TL_PARSED || priority != (int32_t)priority) {
            return tl_csv_refuse(file, TL_ROLE_PRIORITY, tl_parse_problem(status), error);
        }
        ranked_name = g_strdup_printf("%s%spriority %" PRId64, name, *name ? ", " : "", priority);
        name = ranked_name;
    }
    name = *name != '\0' ? name : "unnamed";
    void *index = NULL;
    if (!g_hash_table_lookup_extended(file->classes, name, NULL, &index) &&
        !find_class(file, name, (int32_t)priority, &index)) {
        return TL_FAIL_AT(
            error, file->rows->line,
            "more than the limit of %d classes; --columns class=none reads the trace without them",
            TL_MAX_CLASSES);
    }
    row->class_index = GPOINTER_TO_UINT(index);
    return true;
}

static bool read_row(tl_csv_trace *file, tl_row *row, GError **error)
{
    if (file->rows->filled > file->columns.count) {
        return TL_FAIL_AT(error, file->rows->line, "the row has %zu cells, but the first has %zu%s",
                          file->rows->filled, file->columns.count,
                          file->notation.delimiter == ',' ? "; a comma in a cell needs quotes"
                                                          : "");
    }
    bool has_class = tl_csv_has(file, TL_ROLE_CLASS) || tl_csv_has(file, TL_ROLE_PRIORITY);
    return tl_csv_read_times(file, row, error) && (!has_class || read_class(file, row, error));
}

/* A spreadsheet's sums: the last row, if it says so. */
static bool is_total(const tl_csv_rows *rows)
{
    tl_span first = tl_csv_cell(rows, 0);
    if (!tl_span_is(first, "total") && !tl_span_is(first, "totals") &&
        !tl_span_is(first, "grand total")) {
        return false;
    }
    size_t blank = 0;
    while (blank < rows->rest.length && strchr(" \t\r\n,;|\"", rows->rest.start[blank]) != NULL) {
        blank++;
    }
    return blank == rows->rest.length;
}

/* A row under the header that holds the columns' units. `error` says why the row is no request, and
 * is replaced if a unit contradicts the header's. */
static bool take_units(tl_csv_trace *file, GError **error)
{
    bool has_units = false;
    for (tl_role role = 0; role < TL_ROLE_CLASS; role++) {
        if (!tl_csv_has(file, role)) {
            continue;
        }
        tl_span cell = tl_csv_cell_of(file, role);
        if (strpbrk(cell.start, TL_DIGITS) != NULL) {
            return false;
        }
        size_t opening = strspn(cell.start, "([");
        int64_t unit_ns =
            tl_unit_ns((tl_span){cell.start + opening, strcspn(cell.start + opening, ")]")});
        has_units |= unit_ns != 0;
        tl_column *column = &file->columns.of[role];
        if (column->unit_ns == 0) {
            column->unit_ns = unit_ns;
        } else if (unit_ns != 0 && unit_ns != column->unit_ns &&
                   file->choices->unit_ns[role] == 0) {
            g_clear_error(error);
            return TL_FAIL_AT(error, file->rows->line,
                              "the unit \"%.40s\" is not the one that the header \"%s\" names",
                              cell.start, column->name);
        }
    }
    return has_units;
}

/* A row that is no request may be a comment, units, or the header of a file that was appended. */
static bool can_skip(tl_csv_trace *file, GError **error)
{
    bool repeats_header = true;
    for (tl_role role = 0; role < TL_ROLE_COUNT; role++) {
        repeats_header &= !tl_csv_has(file, role) ||
                          tl_span_is(tl_csv_cell_of(file, role), file->columns.of[role].name);
    }
    /* "#N/A" and "#12" are cells, and skipping their rows would lose requests. */
    bool is_comment = file->rows->filled == 1 && file->columns.count > 1 &&
                      tl_csv_cell(file->rows, 0).start[0] == '#';
    return repeats_header || is_comment ||
           (tl_builder_count(file->builder) == 0 && take_units(file, error));
}

static bool read_rows(tl_csv_trace *file, GError **error)
{
    while (tl_csv_rows_next(file->rows)) {
        if (file->rows->filled == 0 || g_str_has_prefix(tl_csv_cell(file->rows, 0).start, "# ")) {
            continue;
        }
        if (is_total(file->rows)) {
            tl_workload_note(file->workload, "the totals on line %zu are left out",
                             file->rows->line);
            continue;
        }
        tl_row row = {0};
        if (!read_row(file, &row, error)) {
            if (!can_skip(file, error)) {
                return false;
            }
            g_clear_error(error);
        } else if (!tl_builder_add(file->builder, &row, error)) {
            return tl_blame_line(error, file->rows->line);
        }
    }
    if (file->rows->problem != NULL) {
        return TL_FAIL_AT(error, file->rows->line, "%s", file->rows->problem);
    }
    return tl_builder_count(file->builder) > 0 ||
           tl_workload_fail(error, "no rows follow the header");
}

static void note_elapsed(const tl_csv_trace *file)
{
    const char *name = file->columns.of[TL_ROLE_ELAPSED].name;
    bool has_duration = tl_csv_has(file, TL_ROLE_DURATION);
    if (!has_duration && file->choices->names[TL_ROLE_BLOCK] == NULL) {
        tl_workload_note(
            file->workload,
            "all of \"%s\" is taken as CPU time, so a pool will seem to need few threads; "
            "if requests wait for I/O, give that part with --columns block=NAME or block=90%%",
            name);
    }
    if (file->overlong_parts > 0) {
        tl_workload_note(file->workload,
                         "\"%s\" exceeds \"%s\" in %zu of the rows, and is cut to it",
                         file->columns.of[has_duration ? TL_ROLE_DURATION : TL_ROLE_BLOCK].name,
                         name, file->overlong_parts);
    }
}

static void add_notes(const tl_csv_trace *file)
{
    g_autoptr(GString) used = g_string_new(NULL);
    for (tl_role role = 0; role < TL_ROLE_COUNT; role++) {
        if (tl_csv_has(file, role)) {
            g_string_append_printf(used, "%s%s=%s", used->len > 0 ? ", " : "", tl_role_names[role],
                                   file->columns.of[role].name);
        }
    }
    if (roles_found(&file->columns) < file->columns.count && !file->columns.is_data) {
        tl_workload_note(file->workload, "the columns read are %s; --columns chooses others",
                         used->str);
    }
    if (tl_csv_has(file, TL_ROLE_DATE) && file->has_origin && file->origin.form == TL_FORM_NUMBER) {
        tl_workload_note(file->workload,
                         "the column \"%s\" is not used, as the times are not times of day",
                         file->columns.of[TL_ROLE_DATE].name);
    }
    if (tl_csv_has(file, TL_ROLE_ELAPSED)) {
        note_elapsed(file);
    }
    if (tl_csv_has_span(file) && !tl_csv_has(file, TL_ROLE_START)) {
        tl_workload_note(file->workload,
                         "each duration is the end less the arrival, so it includes "
                         "any time that the request waited");
    }
    if (file->has_bare_numbers && file->columns.is_azure && !file->input->unit_is_given) {
        tl_workload_note(file->workload, "times are in seconds, as in the Azure Functions trace");
    } else if (file->has_bare_numbers) {
        tl_input_note_unit(file->input, file->workload);
    }
}

static bool read_csv(const tl_input *input, tl_workload *workload, GError **error)
{
    g_auto(tl_column_choices) choices = {0};
    if (!tl_column_choices_parse(input->columns, &choices, error)) {
        return false;
    }
    tl_csv_trace file = {
        .input = input, .workload = workload, .choices = &choices, .notation = choices.notation};
    if (!find_header(&file, error)) {
        return false;
    }
    file.bare_unit_ns =
        file.columns.is_azure && !input->unit_is_given ? TL_SECOND_NS : input->unit_ns;
    file.builder = tl_builder_new(workload);
    file.classes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    learn_notation(&file);
    bool done = read_rows(&file, error) && tl_builder_finish(file.builder, error);
    add_notes(&file);
    g_hash_table_unref(file.classes);
    tl_builder_free(file.builder);
    tl_csv_rows_free(file.rows);
    return done;
}

/* Without the suffix: a header that gives what a trace needs, or a user who names the columns. */
static bool is_csv(const tl_input *input)
{
    if (strcmp(input->suffix, "csv") == 0 || strcmp(input->suffix, "tsv") == 0 ||
        input->columns != NULL) {
        return true;
    }
    tl_column_choices choices = {0};
    tl_csv_trace file = {.input = input, .choices = &choices};
    bool found = find_header(&file, NULL);
    g_clear_pointer(&file.rows, tl_csv_rows_free);
    return found;
}

const tl_reader tl_csv_reader = {
    .name = "csv",
    .summary = "a request trace with arrivals and durations (.csv, .tsv)",
    .recognises = is_csv,
    .read = read_csv,
};
