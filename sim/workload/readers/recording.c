/* The file that a program writes under TASKLAB_TRACE: a line for each stretch of a task between two
 * calls that submit or wait, in any order.
 *
 *     id  task  arrival_ns  cpu_ns  blocked_ns  id-of-a-stretch-before...
 *
 * Each stretch becomes a task of a graph with arrivals, so any number of cores can replay it.
 */
#include "sim/workload/builder.h"
#include "sim/workload/readers/formats.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define SIGNATURE "# tasklab trace v"
#define RECORDING_VERSION 1

typedef struct stretch {
    uint64_t id;
    int64_t arrival_ns;
    int64_t compute_ns;
    int64_t block_ns;
    tl_span parents;
    size_t line;
} stretch;

typedef struct numbered_id {
    uint64_t id;
    uint32_t task;
} numbered_id;

/* Ids use all 64 bits, which the parsers of signed quantities do not reach. */
static bool parse_whole(tl_span word, uint64_t maximum, uint64_t *value)
{
    char digits[24] = {0};
    if (word.length >= sizeof digits) {
        return false;
    }
    memcpy(digits, word.start, word.length);
    guint64 number = 0;
    bool is_whole = strlen(digits) == word.length &&
                    g_ascii_string_to_unsigned(digits, 10, 0, maximum, &number, NULL);
    *value = number;
    return is_whole;
}

static bool parse_stretch(tl_span line, size_t number, stretch *result, GError **error)
{
    static const char *const names[] = {"id", "task", "arrival", "CPU time", "blocked time"};
    uint64_t fields[G_N_ELEMENTS(names)];
    for (size_t index = 0; index < G_N_ELEMENTS(names); index++) {
        tl_span word;
        if (!tl_span_next_word(&line, &word)) {
            return TL_FAIL_AT(error, number, "the %s is missing", names[index]);
        }
        if (!parse_whole(word, index < 2 ? UINT64_MAX : TL_MAX_TIME_NS, &fields[index])) {
            return TL_FAIL_AT(error, number, "the %s \"%.*s\" is not a whole number in range",
                              names[index], TL_SPAN_SHOWN(word));
        }
    }
    *result = (stretch){.id = fields[0],
                        .arrival_ns = (int64_t)fields[2],
                        .compute_ns = (int64_t)fields[3],
                        .block_ns = (int64_t)fields[4],
                        .parents = line,
                        .line = number};
    return true;
}

static bool parse_lines(tl_span rest, GArray *stretches, tl_workload *workload, GError **error)
{
    tl_span line = tl_span_of("");
    uint64_t version = 0;
    if (!tl_span_next_line(&rest, &line) || !tl_span_skip(&line, SIGNATURE) ||
        !parse_whole(tl_span_trim(line), UINT64_MAX, &version) || version == 0) {
        return TL_FAIL_AT(error, 1, "expected \"%s%d\"", SIGNATURE, RECORDING_VERSION);
    }
    if (version > RECORDING_VERSION) {
        return TL_FAIL_AT(error, 1,
                          "version %" PRIu64 " needs a newer tasklab; this one reads up to %d",
                          version, RECORDING_VERSION);
    }
    for (size_t number = 2; tl_span_next_line(&rest, &line); number++) {
        bool is_cut_short = line.start + line.length == rest.start;
        line = tl_span_trim(line);
        if (line.length == 0 || line.start[0] == '#') {
            continue;
        }
        if (is_cut_short) {
            tl_workload_note(workload, "line %zu has no end, as after a kill, and is left out",
                             number);
            break;
        }
        if (stretches->len == TL_MAX_TABLE_TASKS) {
            return TL_FAIL_AT(error, number, "more than the limit of %d tasks", TL_MAX_TABLE_TASKS);
        }
        stretch parsed = {0};
        if (!parse_stretch(line, number, &parsed, error)) {
            return false;
        }
        g_array_append_val(stretches, parsed);
    }
    return stretches->len > 0 ||
           tl_workload_fail(error, "the program ran no task while it was recorded");
}

static int compare_ids(const void *left, const void *right)
{
    uint64_t left_id = ((const numbered_id *)left)->id;
    uint64_t right_id = ((const numbered_id *)right)->id;
    return (left_id > right_id) - (left_id < right_id);
}

/* The order of the lines says only when each thread emptied its buffer. */
static int compare_stretches(const void *left_pointer, const void *right_pointer)
{
    const stretch *left = left_pointer;
    const stretch *right = right_pointer;
    if (left->arrival_ns != right->arrival_ns) {
        return left->arrival_ns < right->arrival_ns ? -1 : 1;
    }
    return (left->id > right->id) - (left->id < right->id);
}

/* Also fills `ids`, sorted for searching. */
static bool add_tasks(const GArray *stretches, numbered_id *ids, tl_builder *builder,
                      GError **error)
{
    for (uint32_t task = 0; task < stretches->len; task++) {
        const stretch *item = &g_array_index(stretches, stretch, task);
        ids[task] = (numbered_id){item->id, task};
        tl_row row = {.arrival_ns = item->arrival_ns,
                      .compute_ns = item->compute_ns,
                      .block_ns = item->block_ns};
        if (!tl_builder_add(builder, &row, error)) {
            return tl_blame_line(error, item->line);
        }
    }
    qsort(ids, stretches->len, sizeof *ids, compare_ids);
    for (uint32_t index = 1; index < stretches->len; index++) {
        if (ids[index].id == ids[index - 1].id) {
            size_t one = g_array_index(stretches, stretch, ids[index - 1].task).line;
            size_t other = g_array_index(stretches, stretch, ids[index].task).line;
            return TL_FAIL_AT(error, MAX(one, other), "the id %" PRIu64 " is also on line %zu",
                              ids[index].id, MIN(one, other));
        }
    }
    return true;
}

static bool add_edges(const GArray *stretches, const numbered_id *ids, tl_builder *builder,
                      tl_workload *workload, GError **error)
{
    size_t missing = 0;
    for (uint32_t task = 0; task < stretches->len; task++) {
        const stretch *item = &g_array_index(stretches, stretch, task);
        tl_span rest = item->parents;
        tl_span word;
        while (tl_span_next_word(&rest, &word)) {
            numbered_id wanted = {0};
            if (!parse_whole(word, UINT64_MAX, &wanted.id)) {
                return TL_FAIL_AT(error, item->line, "\"%.*s\" is not an id", TL_SPAN_SHOWN(word));
            }
            const numbered_id *parent =
                bsearch(&wanted, ids, stretches->len, sizeof *ids, compare_ids);
            if (parent == NULL) {
                missing++;
            } else if (!tl_builder_depend(builder, task, parent->task, error)) {
                return tl_blame_line(error, item->line);
            }
        }
    }
    if (missing > 0) {
        tl_workload_note(workload,
                         "the recording is not complete: dependencies on work that it lacks are "
                         "left out, %zu of them",
                         missing);
    }
    return true;
}

static bool read_recording(const tl_input *input, tl_workload *workload, GError **error)
{
    g_autoptr(GArray) stretches = g_array_new(FALSE, FALSE, sizeof(stretch));
    if (!parse_lines(tl_input_span(input), stretches, workload, error)) {
        return false;
    }
    g_array_sort(stretches, compare_stretches);
    numbered_id *ids = g_new(numbered_id, stretches->len);
    g_autoptr(tl_builder) builder = tl_builder_new(workload);
    bool done = add_tasks(stretches, ids, builder, error) &&
                add_edges(stretches, ids, builder, workload, error) &&
                tl_builder_finish(builder, error);
    g_free(ids);
    return done;
}

/* The user names this file, so its suffix says nothing. */
static bool is_recording(const tl_input *input)
{
    tl_span text = tl_input_span(input);
    return tl_span_skip(&text, SIGNATURE);
}

const tl_reader tl_recording_reader = {
    .name = "trace",
    .summary = "what a program recorded under TASKLAB_TRACE",
    .recognises = is_recording,
    .read = read_recording,
};
