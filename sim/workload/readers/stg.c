/* The Standard Task Graph format: a count, then a row per task.
 *
 *     number  time  count-of-predecessors  predecessor...
 *
 * The first and last rows are an entry and an exit of zero length, which are no tasks. In the
 * variant with communication costs, each predecessor has a line of its own, with its cost.
 */
#include "sim/input/quantity.h"
#include "sim/workload/builder.h"
#include "sim/workload/readers/formats.h"

#include <inttypes.h>
#include <string.h>

typedef struct stg_file {
    tl_span rest;
    tl_span words; /* What is left of the current line. */
    size_t line;
    int64_t stated_tasks;
    int64_t rows;
    int64_t first_number;
    bool has_entry;
    bool has_exit;
    int64_t highest_parent; /* Checked once the number of tasks is known. */
    size_t highest_parent_line;
    tl_builder *builder;
    tl_workload *workload;
    GError **error;
} stg_file;

/* Moves to the next line that holds more than a comment. */
static bool next_line(stg_file *file)
{
    tl_span line;
    while (tl_span_next_line(&file->rest, &line)) {
        file->line++;
        tl_span before_comment = line;
        tl_span_take_until(&line, '#', &before_comment);
        file->words = tl_span_trim(before_comment);
        if (file->words.length > 0) {
            return true;
        }
    }
    return false;
}

static bool take_word(stg_file *file, const char *what, tl_span *word)
{
    return tl_span_next_word(&file->words, word) ||
           TL_FAIL_AT(file->error, file->line, "%s is missing", what);
}

static bool take_number(stg_file *file, const char *what, int64_t *number)
{
    tl_span word;
    if (!take_word(file, what, &word)) {
        return false;
    }
    tl_parse_status status = tl_parse_integer(word, number);
    if (status != TL_PARSED) {
        return TL_FAIL_AT(file->error, file->line, "%s, \"%.*s\", %s", what, TL_SPAN_SHOWN(word),
                          tl_parse_problem(status));
    }
    if (*number < 0 || *number > TL_MAX_TABLE_TASKS) {
        return TL_FAIL_AT(file->error, file->line, "%s, %" PRId64 ", is not between 0 and %d", what,
                          *number, TL_MAX_TABLE_TASKS);
    }
    return true;
}

static int64_t first_task_number(const stg_file *file)
{
    return file->first_number + (file->has_entry ? 1 : 0);
}

static bool add_parent(stg_file *file, int64_t parent)
{
    if (parent > file->highest_parent) {
        file->highest_parent = parent;
        file->highest_parent_line = file->line;
    }
    /* The entry is 0, whether or not it has a row. */
    if (parent < first_task_number(file) || file->has_exit) {
        return true;
    }
    return tl_builder_depend(file->builder, tl_builder_count(file->builder) - 1,
                             (uint32_t)(parent - first_task_number(file)), file->error) ||
           tl_blame_line(file->error, file->line);
}

static bool read_parents(stg_file *file, int64_t count)
{
    bool on_own_lines = count > 0 && file->words.length == 0;
    for (int64_t index = 0; index < count; index++) {
        if (on_own_lines && !next_line(file)) {
            return TL_FAIL_AT(file->error, file->line, "the file ends before a predecessor");
        }
        int64_t parent = 0;
        if (!take_number(file, "a predecessor", &parent) || !add_parent(file, parent)) {
            return false;
        }
        tl_span cost;
        if (on_own_lines && tl_span_next_word(&file->words, &cost)) {
            tl_workload_note(file->workload, "communication costs are not modelled");
        }
        if (on_own_lines && file->words.length > 0) {
            return TL_FAIL_AT(file->error, file->line,
                              "expected a predecessor and its cost, as the row above lists none");
        }
    }
    if (file->words.length > 0) {
        return TL_FAIL_AT(file->error, file->line,
                          "there are more predecessors than the %" PRId64 " stated", count);
    }
    return true;
}

/* Whether this row, whose predecessors are still to be read, ends the file. */
static bool is_last_row(const stg_file *file, int64_t parent_count)
{
    stg_file ahead = *file;
    int64_t own_lines = file->words.length == 0 ? parent_count : 0;
    for (int64_t skipped = 0; skipped <= own_lines; skipped++) {
        if (!next_line(&ahead)) {
            return true;
        }
    }
    return false;
}

static bool read_row(stg_file *file, double unit_ns)
{
    int64_t number = 0;
    int64_t parent_count = 0;
    tl_span time;
    if (!take_number(file, "the task's number", &number) ||
        !take_word(file, "the task's time", &time) ||
        !take_number(file, "the count of predecessors", &parent_count)) {
        return false;
    }
    char name[24];
    g_snprintf(name, sizeof name, "%" PRId64, number);
    tl_row row = {.name = name};
    tl_parse_status status = tl_parse_time(time, unit_ns, &row.compute_ns);
    if (status != TL_PARSED) {
        return TL_FAIL_AT(file->error, file->line, "the time \"%.*s\" %s", TL_SPAN_SHOWN(time),
                          tl_parse_problem(status));
    }
    bool is_first = file->rows == 0;
    if (is_first) {
        file->first_number = MIN(number, 1);
        file->has_entry = number == 0 && row.compute_ns == 0 && parent_count == 0;
    }
    if (number != file->first_number + file->rows) {
        return TL_FAIL_AT(file->error, file->line, "expected task %" PRId64 ", not %" PRId64,
                          file->first_number + file->rows, number);
    }
    file->rows++;
    file->has_exit =
        file->has_entry && !is_first && row.compute_ns == 0 && is_last_row(file, parent_count);
    bool is_task = !(is_first && file->has_entry) && !file->has_exit;
    if (is_task && !tl_builder_add(file->builder, &row, file->error)) {
        return tl_blame_line(file->error, file->line);
    }
    return read_parents(file, parent_count);
}

static bool check_totals(const stg_file *file)
{
    int64_t tasks = tl_builder_count(file->builder);
    bool counts_every_row = file->stated_tasks == file->rows && file->has_entry == file->has_exit;
    bool counts_tasks = file->stated_tasks == tasks;
    if (!counts_every_row && !counts_tasks) {
        return TL_FAIL_AT(file->error, file->line,
                          "the header counts %" PRId64 " tasks, but the file has %" PRId64,
                          file->stated_tasks, tasks);
    }
    if (file->highest_parent >= first_task_number(file) + tasks && file->highest_parent > 0) {
        return TL_FAIL_AT(file->error, file->highest_parent_line,
                          "the predecessor %" PRId64 " is not a task in the file",
                          file->highest_parent);
    }
    return true;
}

static bool read_stg(const tl_input *input, tl_workload *workload, GError **error)
{
    g_autoptr(tl_builder) builder = tl_builder_new(workload);
    stg_file file = {
        .rest = tl_input_span(input), .builder = builder, .workload = workload, .error = error};
    if (!next_line(&file)) {
        return tl_workload_fail(error, "the file holds only comments");
    }
    /* Some headers go on with a number of processors, which is no part of the graph. */
    if (!take_number(&file, "the count of tasks", &file.stated_tasks)) {
        return false;
    }
    while (next_line(&file)) {
        if (!read_row(&file, input->unit_ns)) {
            return false;
        }
    }
    tl_input_note_unit(input, workload);
    return check_totals(&file) && tl_builder_finish(builder, error);
}

/* Without the suffix: a count, and then the entry's row of three zeros. */
static bool is_stg(const tl_input *input)
{
    if (tl_input_names_format(input)) {
        return strcmp(input->suffix, "stg") == 0;
    }
    stg_file file = {.rest = tl_input_span(input)};
    int64_t count = 0;
    if (!next_line(&file) || !take_number(&file, "", &count) || !next_line(&file)) {
        return false;
    }
    int zeros = 0;
    tl_span word;
    while (tl_span_next_word(&file.words, &word) && tl_span_is(word, "0")) {
        zeros++;
    }
    return zeros == 3;
}

const tl_reader tl_stg_reader = {
    .name = "stg",
    .summary = "a graph in the Standard Task Graph format (.stg)",
    .recognises = is_stg,
    .read = read_stg,
};
