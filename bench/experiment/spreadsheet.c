/* Makes results.csv, to write it or to check the one that is there. */
#include "bench/experiment/spreadsheet.h"

#include <string.h>

#include <csv.h>

#include "bench/experiment/files.h"
#include "bench/experiment/journal.h"
#include "bench/experiment/layout.h"

/* Each is a path into a line. An object gives a column for each of its members. */
static const struct {
    const char *heading;
    const char *path[3];
} fields[] = {
    {"run", {"run"}},
    {"mode", {"mode"}},
    {"label", {"label"}},
    {"workload", {"configuration", "workload"}},
    {"workload.", {"configuration", "workload_parameters"}},
    {"machine", {"configuration", "machine"}},
    {"cores", {"configuration", "cores"}},
    {"threads", {"configuration", "threads"}},
    {"preset", {"configuration", "preset"}},
    {"", {"configuration", "strategies"}},
    {"", {"configuration", "settings"}},
    {"play", {"configuration", "play"}},
    {"allocator", {"configuration", "allocator"}},
    {"no_effect", {"no_effect"}},
    {"repeat", {"repeat"}},
    {"seed", {"seed"}},
    {"status", {"status"}},
    {"message", {"message"}},
    {"tasks", {"result", "tasks"}},
    {"failed", {"result", "failed"}},
    {"cancelled", {"result", "cancelled"}},
    {"missed_deadlines", {"result", "missed_deadlines"}},
    {"makespan_ns", {"result", "makespan_ns"}},
    {"throughput_per_s", {"result", "throughput_per_s"}},
    {"saturated", {"result", "saturated"}},
    {"wait_ns.", {"result", "wait_ns"}},
    {"response_ns.", {"result", "response_ns"}},
    {"cpu_ns", {"result", "cpu_ns"}},
    {"time_ns.", {"result", "time_ns"}},
    {"mean_threads", {"result", "pool", "mean_threads"}},
    {"counters.", {"result", "counters"}},
    {"counters.", {"result", "strategy_counters"}},
    {"beyond_calibration", {"result", "beyond_calibration"}},
    {"digest", {"result", "digest"}},
};

/* Runs differ in their settings and counters, so the columns are known only at the end. */
typedef struct table {
    GPtrArray *headings;
    GHashTable *columns;                  /* A heading's column, plus one. */
    GArray *groups[G_N_ELEMENTS(fields)]; /* Each field's columns. */
    GPtrArray *rows;
    GStringChunk *texts;
} table;

typedef struct row {
    int64_t run;
    GPtrArray *cells; /* By column; it may be short. */
} row;

static void free_row(void *argument)
{
    g_ptr_array_unref(((row *)argument)->cells);
    g_free(argument);
}

/* A spreadsheet runs a cell that opens like a formula, unless an apostrophe comes first. */
static char *quote(const char *text)
{
    char opening = text[strspn(text, " ")];
    bool is_formula = opening != '\0' && strchr("=+-@\t\r", opening) != NULL;
    g_autofree char *plain = g_strconcat(is_formula ? "'" : "", text, NULL);
    size_t length = csv_write(NULL, 0, plain, strlen(plain));
    char *quoted = g_malloc0(length + 1);
    csv_write(quoted, length, plain, strlen(plain));
    return quoted;
}

static char *cell_text(const json_t *value)
{
    if (json_is_string(value)) {
        return quote(json_string_value(value));
    }
    if (json_is_array(value)) {
        g_autoptr(GString) choices = g_string_new(NULL);
        for (size_t index = 0; index < json_array_size(value); index++) {
            const char *choice = tl_json_text(json_array_get(value, index), "choice");
            g_string_append_printf(choices, "%s%s", index > 0 ? " " : "", choice ? choice : "");
        }
        return quote(choices->str);
    }
    if (json_is_number(value) || json_is_boolean(value)) {
        return json_dumps(value, JSON_ENCODE_ANY | TL_JSON_FLAGS);
    }
    return g_strdup("");
}

static void set_cell(table *made, row *line, size_t field, const char *member, const json_t *value)
{
    g_autofree char *heading = g_strconcat(fields[field].heading, member, NULL);
    unsigned column = GPOINTER_TO_UINT(g_hash_table_lookup(made->columns, heading)) - 1;
    if (column == UINT_MAX) {
        column = made->headings->len;
        char *kept = g_string_chunk_insert(made->texts, heading);
        g_ptr_array_add(made->headings, kept);
        g_hash_table_insert(made->columns, kept, GUINT_TO_POINTER(column + 1));
        g_array_append_val(made->groups[field], column);
    }
    if (column >= line->cells->len) {
        g_ptr_array_set_size(line->cells, (int)column + 1);
    }
    g_autofree char *text = cell_text(value);
    line->cells->pdata[column] = g_string_chunk_insert(made->texts, text);
}

static bool add_row(json_t *line, void *argument, GError **error)
{
    (void)error;
    table *made = argument;
    row *added = g_new(row, 1);
    *added = (row){tl_json_integer(line, "run"), g_ptr_array_sized_new(made->headings->len)};
    g_ptr_array_add(made->rows, added);
    for (size_t field = 0; field < G_N_ELEMENTS(fields); field++) {
        json_t *value = line;
        for (size_t depth = 0; depth < 3 && fields[field].path[depth] != NULL; depth++) {
            value = json_object_get(value, fields[field].path[depth]);
        }
        const char *heading = fields[field].heading;
        if (heading[0] != '\0' && !g_str_has_suffix(heading, ".")) {
            set_cell(made, added, field, "", value);
            continue;
        }
        const char *name = NULL;
        json_t *member = NULL;
        json_object_foreach(value, name, member)
        {
            set_cell(made, added, field, name, member);
        }
    }
    return true;
}

static int compare_rows(const void *one, const void *other)
{
    int64_t left = (*(const row *const *)one)->run;
    int64_t right = (*(const row *const *)other)->run;
    return (left > right) - (left < right);
}

static int compare_columns(const void *one, const void *other, void *headings)
{
    char **names = headings;
    return strcmp(names[*(const unsigned *)one], names[*(const unsigned *)other]);
}

static void append_line(GString *text, const table *made, const GPtrArray *cells)
{
    const char *separator = "";
    for (size_t field = 0; field < G_N_ELEMENTS(fields); field++) {
        for (unsigned index = 0; index < made->groups[field]->len; index++) {
            unsigned column = g_array_index(made->groups[field], unsigned, index);
            const char *cell = column < cells->len ? cells->pdata[column] : NULL;
            g_string_append(text, separator);
            g_string_append(text, cell != NULL ? cell : "");
            separator = ",";
        }
    }
    g_string_append_c(text, '\n');
}

static char *text_of(table *made)
{
    /* Sorted, so that the order in which the runs ended leaves no mark. */
    g_ptr_array_sort(made->rows, compare_rows);
    for (size_t field = 0; field < G_N_ELEMENTS(fields); field++) {
        g_array_sort_with_data(made->groups[field], compare_columns, made->headings->pdata);
    }
    g_autoptr(GPtrArray) headings = g_ptr_array_new_with_free_func(g_free);
    for (unsigned column = 0; column < made->headings->len; column++) {
        g_ptr_array_add(headings, quote(made->headings->pdata[column]));
    }
    GString *text = g_string_new(NULL);
    append_line(text, made, headings);
    for (unsigned index = 0; index < made->rows->len; index++) {
        append_line(text, made, ((const row *)made->rows->pdata[index])->cells);
    }
    return g_string_free(text, FALSE);
}

static char *make_text(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) headings = g_ptr_array_new();
    g_autoptr(GHashTable) columns = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(free_row);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1 << 16);
    table made = {.headings = headings, .columns = columns, .rows = rows, .texts = texts};
    for (size_t field = 0; field < G_N_ELEMENTS(fields); field++) {
        made.groups[field] = g_array_new(FALSE, FALSE, sizeof(unsigned));
    }
    g_autofree char *source = g_build_filename(folder, TL_RESULTS_FILE, NULL);
    int64_t offset = 0;
    char *text = tl_journal_read(source, &offset, add_row, &made, error) ? text_of(&made) : NULL;
    for (size_t field = 0; field < G_N_ELEMENTS(fields); field++) {
        g_array_unref(made.groups[field]);
    }
    return text;
}

bool tl_spreadsheet_write(const char *folder, GError **error)
{
    g_autofree char *text = make_text(folder, error);
    return text != NULL && tl_write_file(folder, TL_SPREADSHEET_FILE, text, error);
}

bool tl_spreadsheet_check(const char *folder, size_t *line, GError **error)
{
    *line = 0;
    g_autofree char *path = g_build_filename(folder, TL_SPREADSHEET_FILE, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return true;
    }
    g_autofree char *found = NULL;
    g_autofree char *expected =
        g_file_get_contents(path, &found, NULL, error) ? make_text(folder, error) : NULL;
    if (expected != NULL && strcmp(found, expected) != 0) {
        *line = 1;
        for (size_t index = 0; found[index] == expected[index]; index++) {
            *line += found[index] == '\n';
        }
    }
    return expected != NULL;
}
