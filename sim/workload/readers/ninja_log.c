/* Ninja's two records of past builds, .ninja_log and .ninja_deps.
 *
 * Both are read here rather than through Ninja, which compacts, truncates or deletes them as it
 * opens them. In both, later entries replace earlier ones, and a build that was killed may leave
 * half an entry at the end.
 */
#include "sim/input/quantity.h"
#include "sim/workload/readers/formats.h"
#include "sim/workload/readers/ninja.h"

#include <inttypes.h>
#include <string.h>

#define OLDEST_LOG_VERSION 4
#define NEWEST_LOG_VERSION 7
#define DEPS_VERSION 4

/* In a record's first word, beside its size. */
#define LISTS_HEADERS UINT32_C(0x80000000)
/* Such a record opens with the output's number and two words of its time stamp. */
#define WORDS_BEFORE_HEADERS 3

/* The graph shows each backslash as a slash. */
static char *copy_path(tl_span path)
{
    return g_strdelimit(g_strndup(path.start, path.length), "\\", '/');
}

/* Start, end, the output's time stamp, the output, and a hash of the command. */
static bool add_entry(tl_span rest, tl_ninja_log *log)
{
    tl_span fields[4];
    for (size_t index = 0; index < G_N_ELEMENTS(fields); index++) {
        if (!tl_span_take_until(&rest, '\t', &fields[index])) {
            return false;
        }
    }
    tl_ninja_run entry = {0};
    if (tl_parse_integer(fields[0], &entry.start_ms) != TL_PARSED ||
        tl_parse_integer(fields[1], &entry.end_ms) != TL_PARSED || entry.start_ms < 0 ||
        entry.end_ms < entry.start_ms || entry.end_ms > INT32_MAX) {
        return false;
    }
    g_autofree char *key = g_strdup_printf("%" PRId64 " %" PRId64 " %.*s", entry.start_ms,
                                           entry.end_ms, TL_SPAN_SHOWN(rest));
    tl_ninja_run *run = g_hash_table_lookup(log->runs, key);
    if (run == NULL) {
        run = g_memdup2(&entry, sizeof entry);
        g_hash_table_insert(log->runs, g_steal_pointer(&key), run);
    }
    g_hash_table_insert(log->outputs, copy_path(fields[3]), run);
    return true;
}

bool tl_ninja_log_parse(tl_span text, tl_ninja_log *log, GError **error)
{
    log->outputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    log->runs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    tl_span line;
    int64_t version = 0;
    if (!tl_span_next_line(&text, &line) || !tl_span_skip(&line, "# ninja log v") ||
        tl_parse_integer(line, &version) != TL_PARSED) {
        return tl_input_fail(error, ".ninja_log", 1, "this is not a log of Ninja's");
    }
    if (version < OLDEST_LOG_VERSION || version > NEWEST_LOG_VERSION) {
        return tl_input_fail(error, ".ninja_log", 1,
                             "version %" PRId64 " is unknown; tasklab reads %d to %d", version,
                             OLDEST_LOG_VERSION, NEWEST_LOG_VERSION);
    }
    for (size_t number = 2; tl_span_next_line(&text, &line); number++) {
        bool is_cut_short = line.start + line.length == text.start;
        if (tl_span_trim(line).length > 0 && !add_entry(line, log) && !is_cut_short) {
            return tl_input_fail(error, ".ninja_log", number,
                                 "expected a start, an end, a time stamp, an output and a hash");
        }
    }
    return true;
}

void tl_ninja_log_clear(tl_ninja_log *log)
{
    g_clear_pointer(&log->outputs, g_hash_table_unref);
    g_clear_pointer(&log->runs, g_hash_table_unref);
}

/* A path in .ninja_deps. They are numbered in the order in which they appear. */
typedef struct known_path {
    const tl_ninja_run *run; /* NULL unless a task makes it. */
    tl_span headers;         /* Their numbers. */
} known_path;

static uint32_t word_at(tl_span bytes, size_t index)
{
    uint32_t word = 0;
    memcpy(&word, bytes.start + index * sizeof word, sizeof word);
    return word;
}

static tl_span after_words(tl_span bytes, size_t count)
{
    return (tl_span){bytes.start + count * sizeof(uint32_t),
                     bytes.length - count * sizeof(uint32_t)};
}

/* Returns false at the end, or at a damaged record, where Ninja stops too. */
static bool take_record(tl_span *rest, const tl_ninja_log *log, GArray *paths)
{
    if (rest->length < sizeof(uint32_t)) {
        return false;
    }
    uint32_t opening = word_at(*rest, 0);
    size_t words = (opening & ~LISTS_HEADERS) / sizeof(uint32_t);
    *rest = after_words(*rest, 1);
    if (words == 0 || words > rest->length / sizeof(uint32_t)) {
        return false;
    }
    tl_span record = {rest->start, words * sizeof(uint32_t)};
    *rest = after_words(*rest, words);

    if ((opening & LISTS_HEADERS) != 0) {
        if (words < WORDS_BEFORE_HEADERS || word_at(record, 0) >= paths->len) {
            return false;
        }
        g_array_index(paths, known_path, word_at(record, 0)).headers =
            after_words(record, WORDS_BEFORE_HEADERS);
        return true;
    }
    /* A path is padded with zero bytes, and followed by the complement of its number. */
    if (word_at(record, words - 1) != ~paths->len) {
        return false;
    }
    g_autofree char *name = copy_path((tl_span){record.start, record.length - sizeof(uint32_t)});
    const tl_ninja_run *run = g_hash_table_lookup(log->outputs, name);
    known_path path = {.run = run != NULL && run->has_task ? run : NULL};
    g_array_append_val(paths, path);
    return true;
}

bool tl_ninja_add_headers(tl_span bytes, const tl_ninja_log *log, tl_builder *builder,
                          tl_workload *workload, GError **error)
{
    if (!tl_span_skip(&bytes, "# ninjadeps\n") || bytes.length < sizeof(uint32_t) ||
        word_at(bytes, 0) != DEPS_VERSION) {
        tl_workload_note(workload, "the form of .ninja_deps is unknown, so only the dependencies "
                                   "that build.ninja declares are used");
        return true;
    }
    g_autoptr(GArray) paths = g_array_new(FALSE, FALSE, sizeof(known_path));
    bytes = after_words(bytes, 1);
    while (take_record(&bytes, log, paths)) {
    }
    for (guint number = 0; number < paths->len; number++) {
        const known_path *output = &g_array_index(paths, known_path, number);
        size_t count = output->run != NULL ? output->headers.length / sizeof(uint32_t) : 0;
        for (size_t index = 0; index < count; index++) {
            uint32_t header = word_at(output->headers, index);
            const tl_ninja_run *maker =
                header < paths->len ? g_array_index(paths, known_path, header).run : NULL;
            if (maker != NULL && maker->task != output->run->task &&
                !tl_builder_depend(builder, output->run->task, maker->task, error)) {
                return false;
            }
        }
    }
    return true;
}
