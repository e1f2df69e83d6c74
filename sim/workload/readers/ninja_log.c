/* .ninja_log, Ninja's record of when each command ran. */
#include "sim/input/quantity.h"
#include "sim/workload/readers/ninja.h"

#include <inttypes.h>

#define OLDEST_LOG_VERSION 4
#define NEWEST_LOG_VERSION 7

/* The graph shows each backslash as a slash. */
static char *copy_path(tl_span path)
{
    return g_strdelimit(g_strndup(path.start, path.length), "\\", '/');
}

/* Start, end, the output's time stamp, the output, and the command or its hash. */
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
    g_autofree char *command = g_strndup(rest.start, rest.length);
    g_autofree char *key =
        g_strdup_printf("%" PRId64 " %" PRId64 " %s", entry.start_ms, entry.end_ms, command);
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

tl_ninja_run *tl_ninja_log_find(const tl_ninja_log *log, tl_span output)
{
    g_autofree char *path = copy_path(output);
    return g_hash_table_lookup(log->outputs, path);
}

void tl_ninja_log_clear(tl_ninja_log *log)
{
    g_clear_pointer(&log->outputs, g_hash_table_unref);
    g_clear_pointer(&log->runs, g_hash_table_unref);
}
