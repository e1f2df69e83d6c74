/* tasklab list: all that can be chosen. Each part describes itself; nothing is listed by hand. */
#include <stdio.h>

#include "bench/cli/command.h"
#include "bench/experiment/choices.h"
#include "bench/experiment/machines.h"
#include "sim/runner/protocol.h"
#include "sim/workload/generator.h"
#include "sim/workload/reader.h"
#include "sim/workload/units.h"

static json_t *describe_module(const tl_module *module)
{
    const tl_strategy *declared = &module->declared;
    json_t *properties = tl_properties_to_json(declared->properties);
    json_t *parameters = json_array();
    for (size_t index = 0; index < TL_MAX_PARAMETERS && declared->parameters[index].name; index++) {
        const tl_parameter *parameter = &declared->parameters[index];
        json_array_append_new(
            parameters,
            json_pack("{s:o, s:s, s:I, s:I, s:I}", "name",
                      json_sprintf("%s.%s", tl_slot_names[module->slot], parameter->name),
                      "summary", parameter->summary, "default", (json_int_t)parameter->standard,
                      "minimum", (json_int_t)parameter->minimum, "maximum",
                      (json_int_t)parameter->maximum));
    }
    json_t *counters = json_array();
    for (size_t index = 0; index < TL_MAX_COUNTERS && declared->counters[index]; index++) {
        json_array_append_new(counters, json_string(declared->counters[index]));
    }
    return json_pack("{s:s, s:s, s:o, s:o, s:o}", "name", module->name, "summary",
                     declared->summary, "properties", properties, "parameters", parameters,
                     "counters", counters);
}

static bool add_module(json_t *listing, enum tl_slot slot, const char *choice, GError **error)
{
    const tl_module *module = tl_module_get(slot, choice, error);
    if (module != NULL) {
        const char *name = tl_slot_names[slot];
        json_array_append_new(json_object_get(json_object_get(listing, "strategies"), name),
                              json_string(module->name));
        json_array_append_new(json_object_get(json_object_get(listing, "slots"), name),
                              describe_module(module));
    }
    return module != NULL;
}

static bool add_slot(json_t *listing, enum tl_slot slot, const json_t *definition, GError **error)
{
    const char *name = tl_slot_names[slot];
    json_object_set_new(json_object_get(listing, "strategies"), name, json_array());
    json_object_set_new(json_object_get(listing, "slots"), name, json_array());
    for (const char *const *choice = tl_slot_strategies(slot); *choice != NULL; choice++) {
        if (!add_module(listing, slot, *choice, error)) {
            return false;
        }
    }
    const json_t *choices = json_object_get(definition, name);
    for (size_t index = 0; index < json_array_size(choices); index++) {
        const char *choice = tl_json_text_at(choices, index);
        if (!g_strv_contains(tl_slot_strategies(slot), choice) &&
            !add_module(listing, slot, choice, error)) {
            return false;
        }
    }
    return true;
}

static json_t *add_entry(json_t *listing, const char *section, const char *name,
                         const char *summary)
{
    if (json_object_get(listing, section) == NULL) {
        json_object_set_new(listing, section, json_array());
    }
    json_t *entry = json_pack("{s:s, s:s}", "name", name, "summary", summary);
    json_array_append_new(json_object_get(listing, section), entry);
    return entry;
}

static json_t *describe_generator_parameters(const tl_generator *generator)
{
    json_t *parameters = json_array();
    for (size_t index = 0; index < TL_MAX_GENERATOR_PARAMETERS && generator->parameters[index].name;
         index++) {
        const tl_generator_parameter *parameter = &generator->parameters[index];
        g_autofree char *words =
            parameter->words != NULL ? g_strjoinv(", ", (char **)parameter->words) : NULL;
        g_autofree char *summary = g_strjoin(": ", parameter->summary, words, NULL);
        json_array_append_new(parameters,
                              json_pack("{s:s, s:s, s:s?}", "name", parameter->name, "summary",
                                        summary, "default", parameter->standard));
    }
    return parameters;
}

static void add_the_rest(json_t *listing)
{
    for (const tl_preset *preset = tl_presets; preset->name != NULL; preset++) {
        json_t *strategies = json_object();
        for (enum tl_slot slot = 0; slot < TL_SLOT_COUNT; slot++) {
            if (preset->strategies[slot] != NULL) {
                json_object_set_new(strategies, tl_slot_names[slot],
                                    json_string(preset->strategies[slot]));
            }
        }
        json_object_set_new(add_entry(listing, "presets", preset->name, preset->summary),
                            "strategies", strategies);
    }
    for (const char *const *allocator = tl_allocators(); *allocator != NULL; allocator++) {
        add_entry(listing, "allocators", *allocator,
                  allocator == tl_allocators() ? "The default" : "");
    }
    for (const tl_generator *const *generator = tl_generators; *generator != NULL; generator++) {
        json_object_set_new(
            add_entry(listing, "generators", (*generator)->name, (*generator)->summary),
            "parameters", describe_generator_parameters(*generator));
    }
    for (const tl_reader *const *reader = tl_readers; *reader != NULL; reader++) {
        add_entry(listing, "formats", (*reader)->name, (*reader)->summary);
    }
}

static bool add_machines(json_t *listing, GError **error)
{
    g_auto(GStrv) names = tl_target_names();
    for (char **name = names; *name != NULL; name++) {
        tl_target *target = tl_target_load(NULL, *name, error);
        if (target == NULL) {
            return false;
        }
        /* A built-in machine's summary says so itself. */
        bool is_measured = tl_json_integer(target->profile, "calibrated_cores") > 0;
        const char *origin = is_measured ? "; costs measured" : "; costs assumed";
        g_autofree char *summary =
            g_strconcat(target->summary, target->profile != NULL ? origin : "", NULL);
        json_object_set_new(add_entry(listing, "machines", *name, summary), "cores",
                            json_integer(target->cores));
        tl_target_free(target);
    }
    return true;
}

static char *value_text(const json_t *parameter, const char *key)
{
    const json_t *value = json_object_get(parameter, key);
    if (!json_is_integer(value)) {
        return g_strdup(json_is_string(value) ? json_string_value(value) : "");
    }
    return tl_setting_value_text(tl_json_text(parameter, "name"), json_integer_value(value));
}

static void print_parameter(const json_t *parameter)
{
    g_autofree char *standard = value_text(parameter, "default");
    g_autofree char *assignment = g_strconcat(tl_json_text(parameter, "name"), "=", standard, NULL);
    printf("      %-26s %s", assignment, tl_json_text(parameter, "summary"));
    if (json_object_get(parameter, "minimum") != NULL) {
        g_autofree char *minimum = value_text(parameter, "minimum");
        g_autofree char *maximum = value_text(parameter, "maximum");
        printf(" (%s to %s)", minimum, maximum);
    }
    putchar('\n');
}

static void print_section(const char *heading, const json_t *entries)
{
    printf("%s\n", heading);
    for (size_t index = 0; index < json_array_size(entries); index++) {
        const json_t *entry = json_array_get(entries, index);
        printf("  %-14s %s", tl_json_text(entry, "name"), tl_json_text(entry, "summary"));
        const char *slot = NULL;
        json_t *strategy = NULL;
        json_object_foreach(json_object_get(entry, "strategies"), slot, strategy)
        {
            printf("\n      --%s %s", slot, json_string_value(strategy));
        }
        putchar('\n');
        const json_t *parameters = json_object_get(entry, "parameters");
        for (size_t number = 0; number < json_array_size(parameters); number++) {
            print_parameter(json_array_get(parameters, number));
        }
    }
    putchar('\n');
}

static bool list(tl_invocation *invocation, GError **error)
{
    json_auto_t *listing = json_pack("{s:{}, s:{}}", "strategies", "slots");
    for (enum tl_slot slot = 0; slot < TL_SLOT_COUNT; slot++) {
        if (!add_slot(listing, slot, invocation->definition, error)) {
            return false;
        }
    }
    add_the_rest(listing);
    if (!add_machines(listing, error)) {
        return false;
    }
    if (invocation->json) {
        tl_print_json(listing);
        return true;
    }
    const char *slot = NULL;
    json_t *entries = NULL;
    json_object_foreach(json_object_get(listing, "slots"), slot, entries)
    {
        g_autofree char *heading = g_strconcat("--", slot, NULL);
        print_section(heading, entries);
    }
    print_section("--preset", json_object_get(listing, "presets"));
    print_section("--allocator", json_object_get(listing, "allocators"));
    print_section("--machine", json_object_get(listing, "machines"));
    print_section("Workload generators, as NAME:key=value,...",
                  json_object_get(listing, "generators"));
    print_section("Workload files", json_object_get(listing, "formats"));
    puts("The first strategy of each slot is its default. --set changes a strategy's parameter.");
    return true;
}

const tl_command tl_list_command = {
    .name = "list",
    .operands = "",
    .summary = "Show the strategies, generators and machines",
    .details = "With a file for a slot, as --queue ./mine.c, it shows that strategy too.",
    .keys = TL_KEYS_STRATEGIES,
    .run = list,
};
