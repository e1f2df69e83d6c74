/* The list of results from theory, and the table of how the simulator meets them. */
#include "bench/validate/theory.h"

#include <string.h>

#include "bench/experiment/failure.h"
#include "bench/experiment/here.h"
#include "bench/report/table.h"
#include "bench/validate/record.h"
#include "bench/validate/theory_lab.h"

#define FORMAT_VERSION 1
#define RECORD_NAME "theory"

static const struct {
    const char *name;
    const char *figure; /* What its rows show. */
    void (*check)(tl_lab *lab);
} results[] = {
    {"greedy-bound", "makespan, from Graham's lower bound (0) to his upper (1)",
     tl_theory_greedy_bound},
    {"anomalies", "makespan of Graham's list schedules", tl_theory_anomalies},
    {"optima", "makespan of heap + critical-path, over the optimum", tl_theory_optima},
    {"erlang", "mean wait under fifo, by Erlang's C formula", tl_theory_erlang},
    {"pollaczek", "mean wait on one core, by Pollaczek and Khinchine", tl_theory_pollaczek},
    {"cobham", "mean wait under strict priority on one core", tl_theory_cobham},
    {"one-queue", "highest load with a p99 response up to 10, on 16 cores", tl_theory_one_queue},
    {"two-choices", "mean response on 1,024 cores, by Mitzenmacher", tl_theory_two_choices},
    {"multiqueue", "mean rank error, by Walzer and Williams", tl_theory_multiqueue},
    {"stealing", "mean makespan beyond W/m, by Tchiboukdjian, Gast and Trystram",
     tl_theory_stealing},
    {"dhall", "missed deadlines at a load just above 1, on 4 cores", tl_theory_dhall},
};

static bool all_agree(const json_t *rows)
{
    for (size_t index = 0; index < json_array_size(rows); index++) {
        if (!json_is_true(json_object_get(json_array_get(rows, index), "agrees"))) {
            return false;
        }
    }
    return true;
}

static bool is_wanted(const tl_theory_options *options, size_t result)
{
    return options->only == NULL || strstr(results[result].name, options->only) != NULL;
}

bool tl_theory_prepare(const tl_theory_options *options, GError **error)
{
    const char *names[G_N_ELEMENTS(results) + 1] = {NULL};
    bool wants_any = false;
    for (size_t result = 0; result < G_N_ELEMENTS(results); result++) {
        names[result] = results[result].name;
        wants_any |= is_wanted(options, result);
    }
    if (!wants_any) {
        return tl_refuse_unknown(error, "result", options->only, "results of theory", names);
    }
    return (options->graphs == NULL || tl_theory_check_graphs(options->graphs, error)) &&
           tl_record_prepare(options->out, RECORD_NAME, error);
}

static bool store(const json_t *theory, const char *folder, GError **error)
{
    g_autofree char *tables = tl_theory_text(theory);
    return tl_record_store(folder, RECORD_NAME, theory, tables, error);
}

json_t *tl_theory_run(const tl_theory_options *options, GError **error)
{
    tl_lab lab = tl_lab_open(options);
    for (size_t result = 0; lab.error == NULL && result < G_N_ELEMENTS(results); result++) {
        if (is_wanted(options, result)) {
            lab.result = results[result].name;
            tl_note("theory, %zu of %zu: %s", result + 1, G_N_ELEMENTS(results), lab.result);
            results[result].check(&lab);
        }
    }
    json_auto_t *theory = json_pack("{s:i, s:I, s:o, s:b, s:O}", "version", FORMAT_VERSION, "seed",
                                    (json_int_t)options->seed, "build", tl_build_json(), "held",
                                    all_agree(lab.rows), "rows", lab.rows);
    if (lab.error != NULL) {
        g_propagate_error(error, g_steal_pointer(&lab.error));
        g_clear_pointer(&theory, json_decref);
    }
    tl_lab_close(&lab);
    return theory != NULL && (options->out == NULL || store(theory, options->out, error))
               ? json_incref(theory)
               : NULL;
}

static void add_span(tl_table *table, const json_t *span)
{
    const json_t *low = json_object_get(span, "low");
    const json_t *high = json_object_get(span, "high");
    if (json_is_null(low)) {
        tl_table_cell(table, "exact");
    } else if (json_equal(low, high)) {
        tl_table_cell(table, "%.5g", json_real_value(low));
    } else {
        tl_table_cell(table, "%.4g to %.4g", json_real_value(low), json_real_value(high));
    }
}

static void append_result(GString *text, const json_t *rows, size_t result)
{
    g_autofree char *caption =
        g_strdup_printf("%s: %s", results[result].name, results[result].figure);
    g_autoptr(tl_table) table = tl_table_new(caption);
    tl_table_column(table, "setting", TL_ALIGN_LEFT);
    tl_table_column(table, "expected", TL_ALIGN_RIGHT);
    tl_table_column(table, "simulated", TL_ALIGN_RIGHT);
    tl_table_column(table, "interval", TL_ALIGN_RIGHT);
    tl_table_column(table, "verdict", TL_ALIGN_LEFT);
    bool has_rows = false;
    for (size_t index = 0; index < json_array_size(rows); index++) {
        const json_t *row = json_array_get(rows, index);
        if (strcmp(tl_json_text(row, "result"), results[result].name) != 0) {
            continue;
        }
        const json_t *simulated = json_object_get(row, "simulated");
        tl_table_cell(table, "%s", tl_json_text(row, "setting"));
        add_span(table, json_object_get(row, "expected"));
        tl_table_cell(table, "%.5g", json_real_value(json_object_get(simulated, "value")));
        add_span(table, simulated);
        tl_table_cell(table, "%s",
                      json_is_true(json_object_get(row, "agrees")) ? "agrees" : "DISAGREES");
        has_rows = true;
    }
    if (has_rows) {
        tl_table_append_text(table, text);
        g_string_append_c(text, '\n');
    }
}

char *tl_theory_text(const json_t *theory)
{
    GString *text = g_string_new(NULL);
    for (size_t result = 0; result < G_N_ELEMENTS(results); result++) {
        append_result(text, json_object_get(theory, "rows"), result);
    }
    tl_text_append_wrapped(
        text, "",
        "All is simulated, and times are in units of a task. The interval of a mean over seeds has "
        "99.9% confidence; that of a set of graphs runs from the least to the greatest.");
    g_string_append(text, json_is_true(json_object_get(theory, "held"))
                              ? "The simulator agrees with theory in every row above.\n"
                              : "The simulator DISAGREES with theory.\n");
    return g_string_free(text, FALSE);
}
