/* .ninja_deps, Ninja's binary record of the headers that each compiler reported. */
#include "sim/workload/readers/ninja.h"

#include <string.h>

#define DEPS_VERSION 4

/* In a record's first word, beside its size. */
#define LISTS_HEADERS UINT32_C(0x80000000)
/* Such a record opens with the output's number and two words of its time stamp. */
#define WORDS_BEFORE_HEADERS 3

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
    const tl_ninja_run *run =
        tl_ninja_log_find(log, (tl_span){record.start, record.length - sizeof(uint32_t)});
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
