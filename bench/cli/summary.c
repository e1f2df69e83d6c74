/* Prints one run's result. sim/runner/protocol.h says what its keys mean. */
#include "bench/cli/summary.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "bench/cli/schedule.h"
#include "bench/report/names.h"
#include "bench/report/units.h"

#define HEADING "%-18s"

static tl_quantity quantity(const json_t *object, const char *key, tl_unit unit)
{
    return tl_quantity_of(json_number_value(json_object_get(object, key)), unit);
}

static tl_quantity time_of(const json_t *object, const char *key)
{
    return quantity(object, key, TL_UNIT_NANOSECONDS);
}

static void print_setup(const tl_configuration *configuration, const json_t *result)
{
    if (tl_is_measured(configuration)) {
        printf("Measured on this machine");
    } else {
        g_autofree char *machine = tl_name_printable(configuration->target->name);
        printf("Simulated on %s", machine);
        if (strcmp(tl_json_text(result, "costs"), "none") != 0) {
            printf(" (%s costs)", tl_json_text(result, "costs"));
        }
    }
    printf(": %u core%s, %u thread%s, seed %" PRId64 "\n", configuration->cores,
           configuration->cores == 1 ? "" : "s", configuration->threads,
           configuration->threads == 1 ? "" : "s", tl_json_integer(result, "seed"));
    for (enum tl_slot slot = 0; slot < TL_SLOT_COUNT; slot++) {
        g_autofree char *name =
            tl_name_printable(configuration->runner.combination.modules[slot]->name);
        printf("%s%s %s", slot > 0 ? ", " : "", tl_slot_names[slot], name);
    }
    if (configuration->runner.allocator != NULL) {
        printf(", allocator %s", configuration->runner.allocator);
    }
    if (json_is_true(json_object_get(result, "beyond_calibration"))) {
        printf("\nBeyond calibration: this machine's costs were measured on only %" PRId64
               " of these cores",
               tl_json_integer(result, "calibrated_cores"));
    }
    puts("\n");
}

static void print_totals(const tl_configuration *configuration, const json_t *result)
{
    printf(HEADING "%" PRId64, "tasks", tl_json_integer(result, "tasks"));
    const char *const *mishaps = TL_NAMES("failed", "cancelled", "timed_out", "missed_deadlines");
    for (const char *const *key = mishaps; *key != NULL; key++) {
        if (tl_json_integer(result, *key) > 0) {
            g_autofree char *words = g_strdelimit(g_strdup(*key), "_", ' ');
            printf(", %" PRId64 " %s", tl_json_integer(result, *key), words);
        }
    }
    printf("\n" HEADING "%s\n", "makespan", time_of(result, "makespan_ns").text);
    printf(HEADING "%s", "throughput",
           quantity(result, "throughput_per_s", TL_UNIT_PER_SECOND).text);
    if (json_is_true(json_object_get(result, "open_loop"))) {
        printf(" of %s offered", quantity(result, "offered_per_s", TL_UNIT_PER_SECOND).text);
    }
    if (json_is_true(json_object_get(result, "saturated"))) {
        printf("; saturated, so latencies grow with the length of the run");
    }
    printf("\n" HEADING "%s, %s of the cores\n", "CPU used", time_of(result, "cpu_ns").text,
           quantity(result, "utilisation", TL_UNIT_FRACTION).text);
    if (tl_is_measured(configuration)) {
        const json_t *work = json_object_get(result, "work");
        printf(HEADING "%s, of %s asked for\n", "work", time_of(work, "achieved_ns").text,
               time_of(work, "requested_ns").text);
    }
    if (configuration->min_threads < configuration->max_threads) {
        printf(HEADING "%s threads on average\n", "pool",
               quantity(json_object_get(result, "pool"), "mean_threads", TL_UNIT_PLAIN).text);
    }
}

static void print_latency(const char *name, const json_t *latency)
{
    /* printf counts bytes, of which a letter or a micro sign may have several. */
    printf("%s%*s", name, MAX(17 - (int)tl_name_width(name), 0), "");
    for (const char *const *key = TL_NAMES("mean", "p50", "p99", "p999", "max"); *key; key++) {
        tl_quantity time = time_of(latency, *key);
        printf("%*s%s", 11 - (int)tl_name_width(time.text), "", time.text);
    }
    putchar('\n');
}

static void print_latencies(const json_t *result)
{
    printf("\n%-17s%11s%11s%11s%11s%11s\n", "", "mean", "p50", "p99", "p99.9", "max");
    print_latency("wait", json_object_get(result, "wait_ns"));
    const json_t *classes = json_object_get(result, "classes");
    for (size_t index = 0; json_array_size(classes) > 1 && index < json_array_size(classes);
         index++) {
        const json_t *class = json_array_get(classes, index);
        g_autofree char *name = tl_name_printable(tl_json_text(class, "name"));
        g_autofree char *indented = g_strconcat("  ", name, NULL);
        print_latency(indented, json_object_get(class, "wait_ns"));
    }
    print_latency("response", json_object_get(result, "response_ns"));
    if (json_object_get(result, "arrival_lag_ns") != NULL) {
        print_latency("submitter's lag", json_object_get(result, "arrival_lag_ns"));
    }
    putchar('\n');
}

/* The members that are not zero: as shares of their sum, or as they are. */
static void print_parts(const char *heading, json_t *parts, bool as_shares)
{
    const char *name = NULL;
    json_t *value = NULL;
    double total = 0;
    json_object_foreach(parts, name, value)
    {
        total += json_number_value(value);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    json_object_foreach(parts, name, value)
    {
        double part = json_number_value(value);
        if (part > 0) {
            g_autofree char *words = g_strdelimit(g_strdup(name), "_", ' ');
            g_string_append_printf(text, "%s%s ", text->len > 0 ? ", " : "", words);
            g_string_append_printf(text, as_shares ? "%.1f%%" : "%.0f",
                                   as_shares ? 100 * part / total : part);
        }
    }
    if (text->len > 0) {
        printf(HEADING "%s\n", heading, text->str);
    }
}

void tl_summary_print(const tl_configuration *configuration, json_t *result)
{
    print_setup(configuration, result);
    tl_schedule_print(result);
    print_totals(configuration, result);
    print_latencies(result);
    print_parts("workers' time", json_object_get(result, "time_ns"), true);
    print_parts("counters", json_object_get(result, "counters"), false);
    print_parts("strategies' own", json_object_get(result, "strategy_counters"), false);
    if (tl_json_text(result, "digest") != NULL) {
        printf(HEADING "%s\n", "digest", tl_json_text(result, "digest"));
    }
}
