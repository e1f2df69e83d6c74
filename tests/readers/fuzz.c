/* The libFuzzer target for every reader. docs/formats.md says how to run it.
 *
 * An input's first line is a suffix, and after a space the value of --columns. The rest is the
 * file. For the suffix "ninja" it is the log, the graph and the dependencies, with form feeds
 * between them.
 */
#include "sim/workload/info.h"
#include "sim/workload/readers/formats.h"
#include "sim/workload/readers/ninja.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool read_build(tl_span rest, tl_workload *workload, GError **error)
{
    g_auto(tl_ninja_log) log = {0};
    g_autoptr(tl_builder) builder = tl_builder_new(workload);
    tl_span log_text = tl_span_of("");
    tl_span graph_text = tl_span_of("");
    tl_span_take_until(&rest, '\f', &log_text);
    tl_span_take_until(&rest, '\f', &graph_text);
    return tl_ninja_log_parse(log_text, &log, error) &&
           tl_ninja_add_graph(graph_text, &log, builder, workload, error) &&
           tl_ninja_add_headers(rest, &log, builder, workload, error) &&
           tl_builder_finish(builder, error);
}

static bool read_file(const tl_input *input, tl_workload *workload, GError **error)
{
    for (const tl_reader *const *reader = tl_readers; *reader != NULL; reader++) {
        if ((*reader)->recognises(input)) {
            return (*reader)->read(input, workload, error);
        }
    }
    return tl_workload_fail(error, "unknown format");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tl_span rest = {(const char *)data, size};
    tl_span heading;
    tl_span word;
    if (!tl_span_next_line(&rest, &heading) || !tl_span_next_word(&heading, &word)) {
        return 0;
    }
    g_autofree char *suffix = g_strndup(word.start, word.length);
    g_autofree char *columns =
        tl_span_skip(&heading, " ") ? g_strndup(heading.start, heading.length) : NULL;
    tl_input input = {.path = "input",
                      .suffix = suffix,
                      .text = rest.start,
                      .length = rest.length,
                      .unit_ns = 1000,
                      .columns = columns};

    g_autoptr(GError) error = NULL;
    g_autoptr(tl_workload) workload = tl_workload_new();
    bool is_read = strcmp(suffix, "ninja") == 0 ? read_build(rest, workload, &error)
                                                : read_file(&input, workload, &error);
    if (is_read && tl_workload_check(workload, &error)) {
        g_assert(error == NULL);
        /* A source may be a stream of millions, which would only slow the search. */
        g_assert(workload->sources->len > 0 || tl_workload_info(workload, 1).work_ns >= 0);
    } else {
        g_assert(error != NULL && strchr(error->message, '\n') == NULL);
    }
    return 0;
}
