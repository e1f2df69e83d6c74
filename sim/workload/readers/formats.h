/* The readers of the text formats and of build folders, and the little that they share. */
#ifndef TASKLAB_SIM_WORKLOAD_READERS_FORMATS_H
#define TASKLAB_SIM_WORKLOAD_READERS_FORMATS_H

#include "sim/input/names.h"
#include "sim/input/text.h"
#include "sim/workload/reader.h"

extern const tl_reader tl_csv_reader;
extern const tl_reader tl_dot_reader;
extern const tl_reader tl_ninja_reader;
extern const tl_reader tl_recording_reader;
extern const tl_reader tl_scenario_reader;
extern const tl_reader tl_stg_reader;
extern const tl_reader tl_wfformat_reader;

static inline tl_span tl_input_span(const tl_input *input)
{
    return (tl_span){input->text, input->length};
}

/* A suffix that names a format settles it. Only other files are known by their contents. */
static inline bool tl_input_names_format(const tl_input *input)
{
    return g_strv_contains(TL_NAMES("csv", "tsv", "stg", "dot", "gv", "yaml", "yml", "json"),
                           input->suffix);
}

/* For a file whose suffix names no format: whether one of its first lines opens with `opening`. */
static inline bool tl_input_has_line(const tl_input *input, const char *opening)
{
    tl_span rest = {input->text, MIN(input->length, 4096)};
    tl_span line;
    while (!tl_input_names_format(input) && tl_span_next_line(&rest, &line)) {
        if (tl_span_skip(&line, opening)) {
            return true;
        }
    }
    return false;
}

/* Fails with "line N: cause"; the loader adds the path. */
#define TL_FAIL_AT(error, line, ...) tl_input_fail(error, NULL, line, __VA_ARGS__)

/* Puts the line before an error from the builder, and returns false. */
static inline bool tl_blame_line(GError **error, size_t line)
{
    g_prefix_error(error, "line %zu: ", line);
    return false;
}

#endif
