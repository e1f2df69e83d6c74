/* The strategies, known from their own descriptors. describe.c writes what is read here. */
#include "bench/experiment/catalogue.h"

#include <string.h>

#include "bench/experiment/custom.h"
#include "bench/experiment/failure.h"
#include "bench/experiment/kit.h"

const char *const tl_slot_names[TL_SLOT_COUNT + 1] = {TL_SLOT_NAMES, NULL};

static const char *const plurals[TL_SLOT_COUNT] = {
    [TL_SLOT_QUEUE] = "queues",        [TL_SLOT_REGISTRY] = "registries",
    [TL_SLOT_PRIORITY] = "priorities", [TL_SLOT_BLOCKED] = "strategies for blocked requests",
    [TL_SLOT_TUNER] = "tuners",        [TL_SLOT_IDLE] = "idle strategies",
};

static GHashTable *modules; /* By "slot/choice". */

bool tl_slot_find(const char *name, enum tl_slot *slot, GError **error)
{
    for (enum tl_slot candidate = 0; candidate < TL_SLOT_COUNT; candidate++) {
        if (strcmp(name, tl_slot_names[candidate]) == 0) {
            *slot = candidate;
            return true;
        }
    }
    return tl_refuse_unknown(error, "slot", name, "slots", tl_slot_names);
}

const char *const *tl_slot_strategies(enum tl_slot slot)
{
    return tl_kit_list("strategies", tl_slot_names[slot]);
}

bool tl_choice_is_file(const char *choice)
{
    return strchr(choice, '/') != NULL || g_str_has_suffix(choice, ".c");
}

typedef struct fields {
    const char *next;
    const char *end;
} fields;

static const char *take_text(fields *rest)
{
    if (rest->next >= rest->end) {
        return "";
    }
    const char *text = rest->next;
    rest->next += strlen(text) + 1;
    return text;
}

static const char *take_name(fields *rest)
{
    const char *name = take_text(rest);
    return name[0] != '\0' ? name : NULL;
}

static int64_t take_number(fields *rest)
{
    return g_ascii_strtoll(take_text(rest), NULL, 10);
}

static void read_description(tl_module *module, size_t length)
{
    fields rest = {module->description, module->description + length};
    tl_strategy *declared = &module->declared;
    declared->name = take_text(&rest);
    declared->summary = take_text(&rest);
    declared->properties = (unsigned)take_number(&rest);
    for (size_t index = 0; index < TL_MAX_PARAMETERS; index++) {
        tl_parameter *parameter = &declared->parameters[index];
        parameter->name = take_name(&rest);
        parameter->summary = take_text(&rest);
        parameter->standard = take_number(&rest);
        parameter->minimum = take_number(&rest);
        parameter->maximum = take_number(&rest);
    }
    for (size_t index = 0; index < TL_MAX_COUNTERS; index++) {
        declared->counters[index] = take_name(&rest);
    }
}

static bool load_built_in(tl_module *module, const char *name, size_t *length, GError **error)
{
    const char *slot = tl_slot_names[module->slot];
    const char *const *known = tl_slot_strategies(module->slot);
    if (!g_strv_contains(known, name)) {
        g_autofree char *file = g_strconcat(name, ".c", NULL);
        if (g_file_test(file, G_FILE_TEST_IS_REGULAR)) {
            return tl_refuse(error, "unknown %s \"%s\"; for the file here, write %s", slot, name,
                             file);
        }
        return tl_refuse_unknown(error, slot, name, plurals[module->slot], known);
    }
    g_autofree char *stem = tl_kit_path("strategies", slot, name, NULL);
    g_autofree char *description = g_strconcat(stem, ".description", NULL);
    module->name = g_strdup(name);
    module->source = g_strconcat(stem, ".c", NULL);
    /* The cache is kept for each kit, whose id covers the source. */
    module->fingerprint = g_strconcat(slot, "/", name, NULL);
    return g_file_get_contents(description, &module->description, length, error);
}

static void free_module(void *argument)
{
    tl_module *module = argument;
    g_free(module->name);
    g_free(module->source);
    g_ptr_array_unref(module->headers);
    g_free(module->fingerprint);
    g_free(module->description);
    g_free(module);
}

const tl_module *tl_module_get(enum tl_slot slot, const char *choice, GError **error)
{
    if (modules == NULL) {
        modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_module);
    }
    g_autofree char *key = g_strconcat(tl_slot_names[slot], "/", choice, NULL);
    tl_module *module = g_hash_table_lookup(modules, key);
    if (module != NULL) {
        return module;
    }
    module = g_new0(tl_module, 1);
    module->slot = slot;
    module->is_custom = tl_choice_is_file(choice);
    module->headers = g_ptr_array_new_with_free_func(g_free);
    size_t length = 0;
    if (module->is_custom ? !tl_custom_load(module, choice, &length, error)
                          : !load_built_in(module, choice, &length, error)) {
        free_module(module);
        return NULL;
    }
    read_description(module, length);
    g_hash_table_insert(modules, g_steal_pointer(&key), module);
    return module;
}

void tl_catalogue_close(void)
{
    g_clear_pointer(&modules, g_hash_table_unref);
}

const tl_parameter *tl_module_parameter(const tl_module *module, const char *name)
{
    const tl_parameter *parameters = module->declared.parameters;
    for (size_t index = 0; index < TL_MAX_PARAMETERS && parameters[index].name != NULL; index++) {
        if (strcmp(parameters[index].name, name) == 0) {
            return &parameters[index];
        }
    }
    return NULL;
}

bool tl_combination_has(const tl_combination *combination, enum tl_slot slot, unsigned property)
{
    return (combination->modules[slot]->declared.properties & property) != 0;
}
