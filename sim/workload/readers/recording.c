/* The file that a program writes under TASKLAB_TRACE: a line for each stretch of a task between two
 * calls that submit or wait, in any order.
 *
 *     id  task  arrival_ns  cpu_ns  blocked_ns  id-of-a-stretch-before...
 *
 * Each stretch becomes a task of a graph with arrivals, so any number of cores can replay it.
 *
 * A line has room for few ids, so a wait for many is written as *joints*: lines without any time,
 * which only gather others. They would count as tasks, so each gives way to the ones that it
 * gathers, unless several follow it and that would multiply the edges.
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
    tl_span parent_ids;
    size_t line;
    size_t
        first_parent; /* Its parents' places among the stretches are these of recording.parents. */
    size_t end_of_parents;
    uint32_t followers;
    uint32_t task;
} stretch;

typedef struct numbered_id {
    uint64_t id;
    uint32_t place;
} numbered_id;

typedef struct recording {
    GArray *stretches;
    GArray *ids; /* Of numbered_id, sorted for searching. */
    GArray *parents;
} recording;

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
                        .parent_ids = line,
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

static stretch *stretch_at(const recording *file, uint32_t place)
{
    return &g_array_index(file->stretches, stretch, place);
}

static bool index_ids(const recording *file, GError **error)
{
    for (uint32_t place = 0; place < file->stretches->len; place++) {
        numbered_id numbered = {stretch_at(file, place)->id, place};
        g_array_append_val(file->ids, numbered);
    }
    g_array_sort(file->ids, compare_ids);
    const numbered_id *ids = &g_array_index(file->ids, numbered_id, 0);
    for (uint32_t index = 1; index < file->ids->len; index++) {
        if (ids[index].id == ids[index - 1].id) {
            size_t one = stretch_at(file, ids[index - 1].place)->line;
            size_t other = stretch_at(file, ids[index].place)->line;
            return TL_FAIL_AT(error, MAX(one, other), "the id %" PRIu64 " is also on line %zu",
                              ids[index].id, MIN(one, other));
        }
    }
    return true;
}

static bool find_parents(const recording *file, tl_workload *workload, GError **error)
{
    size_t missing = 0;
    for (uint32_t place = 0; place < file->stretches->len; place++) {
        stretch *item = stretch_at(file, place);
        item->first_parent = file->parents->len;
        tl_span word;
        while (tl_span_next_word(&item->parent_ids, &word)) {
            numbered_id wanted = {0};
            if (!parse_whole(word, UINT64_MAX, &wanted.id)) {
                return TL_FAIL_AT(error, item->line, "\"%.*s\" is not an id", TL_SPAN_SHOWN(word));
            }
            const numbered_id *parent =
                bsearch(&wanted, file->ids->data, file->ids->len, sizeof wanted, compare_ids);
            if (parent == NULL) {
                missing++;
            } else {
                stretch_at(file, parent->place)->followers++;
                g_array_append_val(file->parents, parent->place);
            }
        }
        item->end_of_parents = file->parents->len;
    }
    if (missing > 0) {
        tl_workload_note(workload,
                         "the recording is not complete: dependencies on work that it lacks are "
                         "left out, %zu of them",
                         missing);
    }
    return true;
}

static bool gives_way(const stretch *item)
{
    return item->compute_ns == 0 && item->block_ns == 0 && item->followers <= 1 &&
           item->end_of_parents > item->first_parent;
}

static bool add_tasks(const recording *file, tl_builder *builder, GError **error)
{
    for (uint32_t place = 0; place < file->stretches->len; place++) {
        stretch *item = stretch_at(file, place);
        item->task = tl_builder_count(builder);
        tl_row row = {.arrival_ns = item->arrival_ns,
                      .compute_ns = item->compute_ns,
                      .block_ns = item->block_ns};
        if (!gives_way(item) && !tl_builder_add(builder, &row, error)) {
            return tl_blame_line(error, item->line);
        }
    }
    return true;
}

/* A joint that gives way has one follower at most, so none is met twice. `unvisited` is empty. */
static bool add_edges_of(const recording *file, const stretch *item, GPtrArray *unvisited,
                         tl_builder *builder, GError **error)
{
    g_ptr_array_add(unvisited, (stretch *)item);
    while (unvisited->len > 0) {
        const stretch *next = g_ptr_array_steal_index(unvisited, unvisited->len - 1);
        for (size_t edge = next->first_parent; edge < next->end_of_parents; edge++) {
            stretch *parent = stretch_at(file, g_array_index(file->parents, uint32_t, edge));
            if (gives_way(parent)) {
                g_ptr_array_add(unvisited, parent);
            } else if (!tl_builder_depend(builder, item->task, parent->task, error)) {
                return tl_blame_line(error, next->line);
            }
        }
    }
    return true;
}

static bool add_edges(const recording *file, tl_builder *builder, GError **error)
{
    g_autoptr(GPtrArray) unvisited = g_ptr_array_new();
    for (uint32_t place = 0; place < file->stretches->len; place++) {
        const stretch *item = stretch_at(file, place);
        if (!gives_way(item) && !add_edges_of(file, item, unvisited, builder, error)) {
            return false;
        }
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
    g_autoptr(GArray) ids = g_array_sized_new(FALSE, FALSE, sizeof(numbered_id), stretches->len);
    g_autoptr(GArray) parents = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    recording file = {stretches, ids, parents};
    g_autoptr(tl_builder) builder = tl_builder_new(workload);
    return index_ids(&file, error) && find_parents(&file, workload, error) &&
           add_tasks(&file, builder, error) && add_edges(&file, builder, error) &&
           tl_builder_finish(builder, error);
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
