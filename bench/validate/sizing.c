/* Goes through the cases of a check on pool sizes, and keeps the outcome. */
#include "bench/validate/sizing.h"

#include <string.h>

#include <tasklab/runtime.h>

#include "bench/experiment/failure.h"
#include "bench/experiment/here.h"
#include "bench/experiment/json.h"
#include "bench/experiment/machines.h"
#include "bench/validate/record.h"

#define SIZING_VERSION 1

static json_t *define(const tl_validation_options *options, const char *workload)
{
    // clang-format off
    return json_pack("{s:[s], s:[s], s:[i], s:I, s:i, s:b, s:b, s:f}",
        "workloads", workload,
        "machine", options->machine != NULL ? options->machine : tl_machines[0].name,
        "cores", (int)options->cores,
        "seed", (json_int_t)options->seed,
        "repeats", (int)options->repeats,
        "pin", options->pin,
        "mirror", true,
        "warm_up", 0.0); /* A tuner's slow start counts against it. */
    // clang-format on
}

static char *workload_of(const tl_sizing_case *item, unsigned cores)
{
    return g_strdup_printf("%s%u%s", item->head, item->per_core * cores, item->tail);
}

static bool is_wanted(const tl_sizing_case *item, const tl_validation_options *options)
{
    g_autofree char *workload = workload_of(item, options->cores);
    return options->only == NULL || strstr(workload, options->only) != NULL;
}

static json_t *run_case(const tl_sizing_check *check, const tl_sizing_case *item,
                        const tl_validation_options *options, bool measured, GError **error)
{
    g_autofree char *workload = workload_of(item, options->cores);
    json_auto_t *definition = define(options, workload);
    tl_sizing_run run = {
        .definition = definition,
        .most_threads = MIN(item->threads_per_core * options->cores, TL_MAX_THREADS),
        .jobs = options->jobs,
        .measured = measured,
    };
    if (definition == NULL) {
        tl_refuse(error, "--machine: the name is not UTF-8");
        return NULL;
    }
    if (!tl_goal_parse(item->goal, tl_workload_measures, &run.goal, error)) {
        return NULL;
    }
    json_t *row = check->judge(&run, error);
    if (row != NULL) {
        tl_note("tried %s", workload);
        json_object_update_new(
            row, json_pack("{s:s, s:s}", "workload", workload, "measure", run.goal.measure->name));
    }
    return row;
}

static json_t *run_cases(const tl_sizing_check *check, const tl_validation_options *options,
                         bool measured, GError **error)
{
    json_auto_t *rows = json_array();
    bool held = true;
    for (const tl_sizing_case *item = check->cases; item->head != NULL; item++) {
        if (!is_wanted(item, options)) {
            continue;
        }
        json_t *row = run_case(check, item, options, measured, error);
        if (row == NULL) {
            return NULL;
        }
        held = held && json_is_true(json_object_get(row, "held"));
        json_array_append_new(rows, row);
    }
    // clang-format off
    return json_pack("{s:i, s:s, s:i, s:i, s:I, s:b, s:o, s:o, s:b, s:O}",
        "version", SIZING_VERSION,
        "mode", measured ? "measured" : "simulated",
        "cores", (int)options->cores,
        "repeats", (int)options->repeats,
        "seed", (json_int_t)options->seed,
        "pin", options->pin,
        "host", tl_host_json(),
        "build", tl_build_json(),
        "held", held,
        "cases", rows);
    // clang-format on
}

bool tl_sizing_prepare(const tl_sizing_check *check, const tl_validation_options *options,
                       GError **error)
{
    const tl_sizing_case *item = check->cases;
    while (item->head != NULL && !is_wanted(item, options)) {
        item++;
    }
    if (item->head == NULL) {
        return tl_refuse(error, "--only: no case has \"%s\" in its name", options->only);
    }
    return tl_record_prepare(options->out, check->name, error);
}

static bool store(const tl_sizing_check *check, const json_t *outcome, const char *folder,
                  GError **error)
{
    g_autofree char *tables = tl_sizing_text(check, outcome);
    return tl_record_store(folder, check->name, outcome, tables, error);
}

json_t *tl_sizing_validate(const tl_sizing_check *check, const tl_validation_options *options,
                           bool measured, GError **error)
{
    if (!tl_sizing_prepare(check, options, error)) {
        return NULL;
    }
    tl_validation_options resolved = *options;
    g_autoptr(tl_draft) fresh = NULL;
    if (measured && check->predicts && options->machine == NULL) {
        fresh = tl_validation_calibrate(error);
        if (fresh == NULL) {
            return NULL;
        }
        resolved.machine = fresh->path;
    }
    json_auto_t *outcome = run_cases(check, &resolved, measured, error);
    bool is_done =
        outcome != NULL && (options->out == NULL || store(check, outcome, options->out, error));
    return is_done ? json_incref(outcome) : NULL;
}

const char *tl_sizing_verdict(const json_t *row)
{
    return json_is_true(json_object_get(row, "held")) ? "held" : "MISSED";
}

void tl_sizing_add_share(tl_table *table, const json_t *object, const char *key)
{
    tl_table_cell(table, "%.1f%% (%.0f–%.0f)", 100 * tl_json_number(object, key),
                  100 * tl_json_number(object, "low"), 100 * tl_json_number(object, "high"));
}

char *tl_sizing_text(const tl_sizing_check *check, const json_t *outcome)
{
    int cores = (int)tl_json_integer(outcome, "cores");
    bool measured = strcmp(tl_json_text(outcome, "mode"), "measured") == 0;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s\n%s on %d core%s%s; medians of %d runs, with intervals\n",
                    check->title, measured ? "Measured" : "Simulated", cores, cores == 1 ? "" : "s",
                    json_is_true(json_object_get(outcome, "pin")) ? ", pinned" : "",
                    (int)tl_json_integer(outcome, "repeats"));
    check->append_rows(text, json_object_get(outcome, "cases"));
    return g_string_free(text, FALSE);
}
