/* Reads the strategies' parameters from text such as "queue.block=8,idle.spin_percent=0". */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core.h"

/* Returns what follows `word` and `separator` at the start of the text, or NULL. */
static const char *skip_word(const char *text, const char *word, char separator)
{
    size_t length = strlen(word);
    return strncmp(text, word, length) == 0 && text[length] == separator ? text + length + 1 : NULL;
}

static const char *read_value(const char *text, const tl_parameter *parameter, int64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (errno != 0 || end == text || *value < parameter->minimum || *value > parameter->maximum) {
        return NULL;
    }
    if (*end == ',') {
        return end + 1;
    }
    return *end == '\0' ? end : NULL;
}

/* Returns what follows the first setting, or NULL if that is wrong. */
static const char *apply_first(tl_setup setups[TL_SLOT_COUNT], const char *text)
{
    text += strspn(text, " ");
    for (unsigned slot = 0; slot < TL_SLOT_COUNT; slot++) {
        const char *name = skip_word(text, tl__slot_names[slot], '.');
        if (name == NULL) {
            continue;
        }
        const tl_parameter *parameters = tl__strategies[slot]->parameters;
        for (unsigned index = 0; index < TL_MAX_PARAMETERS && parameters[index].name; index++) {
            const char *value = skip_word(name, parameters[index].name, '=');
            if (value != NULL) {
                return read_value(value, &parameters[index], &setups[slot].parameters[index]);
            }
        }
    }
    return NULL;
}

int tl__apply_settings(tl_setup setups[TL_SLOT_COUNT], const char *settings)
{
    for (unsigned slot = 0; slot < TL_SLOT_COUNT; slot++) {
        for (unsigned index = 0; index < TL_MAX_PARAMETERS; index++) {
            setups[slot].parameters[index] = tl__strategies[slot]->parameters[index].standard;
        }
    }
    while (settings != NULL && *settings != '\0') {
        settings = apply_first(setups, settings);
        if (settings == NULL) {
            return TL_ESETTING;
        }
    }
    return 0;
}
