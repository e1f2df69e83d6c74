/* Presets, allocators and the strategies' parameters. */
#include "bench/experiment/choices.h"

#include <inttypes.h>
#include <string.h>

#include "bench/experiment/failure.h"
#include "sim/input/quantity.h"
#include "sim/workload/units.h"

const tl_preset tl_presets[] = {
    {
        .name = "pool",
        .summary = "A classic thread pool: one list, and workers that sleep at once",
        .strategies = {[TL_SLOT_QUEUE] = "fifo", [TL_SLOT_IDLE] = "block"},
    },
    {
        .name = "permits",
        .summary = "A game engine's: work stealing, with graphs played level by level",
        .strategies = {[TL_SLOT_QUEUE] = "steal"},
        .play = "permits",
    },
    {
        .name = "manager",
        .summary = "A central task manager: one heap of priorities that keep changing",
        .strategies = {[TL_SLOT_QUEUE] = "heap",
                       [TL_SLOT_REGISTRY] = "rwlock",
                       [TL_SLOT_PRIORITY] = "product",
                       [TL_SLOT_BLOCKED] = "scan",
                       [TL_SLOT_TUNER] = "trial",
                       [TL_SLOT_IDLE] = "block"},
    },
    {0},
};

const tl_preset *tl_preset_find(const char *name, GError **error)
{
    const char *known[G_N_ELEMENTS(tl_presets)] = {NULL};
    for (const tl_preset *preset = tl_presets; preset->name != NULL; preset++) {
        if (strcmp(preset->name, name) == 0) {
            return preset;
        }
        known[preset - tl_presets] = preset->name;
    }
    tl_refuse_unknown(error, "preset", name, "presets", known);
    return NULL;
}

const char *tl_default_choice(enum tl_slot slot, const tl_preset *preset)
{
    if (preset != NULL && preset->strategies[slot] != NULL) {
        return preset->strategies[slot];
    }
    return tl_slot_strategies(slot)[0];
}

bool tl_definition_names_strategy(const json_t *definition)
{
    for (enum tl_slot slot = 0; slot < TL_SLOT_COUNT; slot++) {
        if (json_object_get(definition, tl_slot_names[slot]) != NULL) {
            return true;
        }
    }
    return json_object_get(definition, "preset") != NULL;
}

bool tl_allocator_check(const char *name, GError **error)
{
    return g_strv_contains(tl_allocators(), name) ||
           tl_refuse_unknown(error, "allocator", name, "allocators of this build", tl_allocators());
}

bool tl_setting_split(const char *setting, enum tl_slot *slot, const char **parameter,
                      GError **error)
{
    const char *dot = strchr(setting, '.');
    if (dot == NULL) {
        return tl_refuse(error, "the setting \"%s\" names no slot; write it as SLOT.NAME", setting);
    }
    g_autofree char *name = g_strndup(setting, (size_t)(dot - setting));
    *parameter = dot + 1;
    return tl_slot_find(name, slot, error);
}

char *tl_setting_value_text(const char *name, int64_t value)
{
    if (g_str_has_suffix(name, "_ns") && value > 0) {
        return g_strdup(tl_time_format((double)value).text);
    }
    return g_strdup_printf("%" PRId64, value);
}

bool tl_setting_parse(const tl_module *module, const tl_parameter *parameter, const char *text,
                      int64_t *value, GError **error)
{
    const char *slot = tl_slot_names[module->slot];
    /* The name gives a bare number its unit. */
    tl_parse_status status = g_str_has_suffix(parameter->name, "_ns")
                                 ? tl_parse_time(tl_span_of(text), 1, value)
                                 : tl_parse_integer(tl_span_of(text), value);
    if (status != TL_PARSED) {
        return tl_refuse(error, "%s.%s: \"%.80s\" %s", slot, parameter->name, text,
                         tl_parse_problem(status));
    }
    if (*value < parameter->minimum || *value > parameter->maximum) {
        g_autofree char *minimum = tl_setting_value_text(parameter->name, parameter->minimum);
        g_autofree char *maximum = tl_setting_value_text(parameter->name, parameter->maximum);
        return tl_refuse(error, "%s.%s: %s takes %s to %s, and not %s", slot, parameter->name,
                         module->name, minimum, maximum, text);
    }
    return true;
}

bool tl_setting_refuse(const tl_module *module, const char *setting, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    const tl_parameter *parameters = module->declared.parameters;
    for (size_t index = 0; index < TL_MAX_PARAMETERS && parameters[index].name != NULL; index++) {
        g_string_append_printf(known, "%s%s", index > 0 ? ", " : "", parameters[index].name);
    }
    return tl_refuse(error, "unknown setting \"%s\"; the %s %s has %s", setting,
                     tl_slot_names[module->slot], module->name,
                     known->len > 0 ? known->str : "no parameters");
}

char *tl_settings_text(json_t *settings)
{
    GString *text = g_string_new(NULL);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(settings, name, value)
    {
        g_string_append_printf(text, "%s%s=%" JSON_INTEGER_FORMAT, text->len > 0 ? "," : "", name,
                               json_integer_value(value));
    }
    return g_string_free(text, FALSE);
}

/* Leaves *choice alone if the key is absent. */
static bool take_one(const json_t *object, const char *key, const char **choice, GError **error)
{
    const json_t *list = json_object_get(object, key);
    if (json_array_size(list) > 1) {
        return tl_refuse(error, "%s takes one value here, and no list", key);
    }
    *choice = list != NULL ? tl_json_text_at(list, 0) : *choice;
    return true;
}

static bool choose_setting(const tl_combination *combination, const json_t *wanted,
                           const char *setting, json_t *chosen, GError **error)
{
    enum tl_slot slot = 0;
    const char *name = NULL;
    const char *text = NULL;
    if (!tl_setting_split(setting, &slot, &name, error) ||
        !take_one(wanted, setting, &text, error)) {
        return false;
    }
    const tl_module *module = combination->modules[slot];
    const tl_parameter *parameter = tl_module_parameter(module, name);
    int64_t value = 0;
    if (parameter == NULL) {
        return tl_setting_refuse(module, setting, error);
    }
    return tl_setting_parse(module, parameter, text, &value, error) &&
           json_object_set_new(chosen, setting, json_integer(value)) == 0;
}

bool tl_choose_runner(json_t *definition, tl_runner *runner, char **settings, GError **error)
{
    const char *preset_name = NULL;
    const tl_preset *preset = NULL;
    runner->allocator = tl_allocators()[0];
    if (!take_one(definition, "allocator", &runner->allocator, error) ||
        !tl_allocator_check(runner->allocator, error) ||
        !take_one(definition, "preset", &preset_name, error)) {
        return false;
    }
    if (preset_name != NULL) {
        preset = tl_preset_find(preset_name, error);
        if (preset == NULL) {
            return false;
        }
    }
    for (enum tl_slot slot = 0; slot < TL_SLOT_COUNT; slot++) {
        const char *choice = tl_default_choice(slot, preset);
        if (!take_one(definition, tl_slot_names[slot], &choice, error)) {
            return false;
        }
        runner->combination.modules[slot] = tl_module_get(slot, choice, error);
        if (runner->combination.modules[slot] == NULL) {
            return false;
        }
    }
    json_auto_t *chosen = json_object();
    json_t *wanted = json_object_get(definition, "set");
    const char *setting = NULL;
    json_t *values = NULL;
    json_object_foreach(wanted, setting, values)
    {
        if (!choose_setting(&runner->combination, wanted, setting, chosen, error)) {
            return false;
        }
    }
    *settings = tl_settings_text(chosen);
    return true;
}
