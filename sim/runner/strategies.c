/* Describes the strategies that are linked into this runner, with their parameters as set. */
#include <inttypes.h>

#include "runtime/core/settings.h"
#include "sim/runner/run.h"

static size_t count_parameters(const tl_strategy *strategy)
{
    size_t count = 0;
    while (count < TL_MAX_PARAMETERS && strategy->parameters[count].name != NULL) {
        count++;
    }
    return count;
}

static json_t *describe(const tl_strategy *strategy, const tl_setup *setup)
{
    json_t *words = tl_properties_to_json(strategy->properties);
    json_t *parameters = json_object();
    for (size_t index = 0; index < count_parameters(strategy); index++) {
        json_object_set_new(parameters, strategy->parameters[index].name,
                            json_integer(setup->parameters[index]));
    }
    return json_pack("{ss? so so}", "name", strategy->name, "properties", words, "parameters",
                     parameters);
}

/* The core only says that some setting is wrong, so each is tried alone. */
static void explain_settings(const char *settings, GError **error)
{
    g_auto(GStrv) each = g_strsplit(settings, ",", -1);
    char **wrong = each;
    tl_setup setups[TL_SLOT_COUNT];
    while (*wrong != NULL && tl__apply_settings(setups, *wrong) == 0) {
        wrong++;
    }
    g_autoptr(GString) known = g_string_new(NULL);
    for (unsigned slot = 0; slot < TL_SLOT_COUNT; slot++) {
        for (size_t index = 0; index < count_parameters(tl__strategies[slot]); index++) {
            const tl_parameter *parameter = &tl__strategies[slot]->parameters[index];
            g_string_append_printf(known, "%s%s.%s (%" PRId64 " to %" PRId64 ")",
                                   known->len > 0 ? ", " : "", tl__slot_names[slot],
                                   parameter->name, parameter->minimum, parameter->maximum);
        }
    }
    tl_workload_fail(error,
                     "the setting \"%s\" is unknown or out of range; these strategies have %s",
                     *wrong != NULL ? *wrong : settings, known->len > 0 ? known->str : "none");
}

json_t *tl_describe_strategies(const char *settings, GError **error)
{
    tl_setup setups[TL_SLOT_COUNT];
    if (tl__apply_settings(setups, settings) != 0) {
        explain_settings(settings, error);
        return NULL;
    }
    json_t *slots = json_object();
    for (unsigned slot = 0; slot < TL_SLOT_COUNT; slot++) {
        json_object_set_new(slots, tl__slot_names[slot],
                            describe(tl__strategies[slot], &setups[slot]));
    }
    return slots;
}
