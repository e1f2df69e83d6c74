/* Reads NAME:key=value,... against a generator's declared parameters. */
#include "sim/workload/generators/arguments.h"

#include <math.h>
#include <string.h>

#include "sim/workload/units.h"

typedef struct value {
    bool is_given;
    double number; /* Also a word's index. */
    int64_t time_ns;
} value;

struct tl_arguments {
    const char *names[TL_MAX_GENERATOR_PARAMETERS + 1];
    value values[TL_MAX_GENERATOR_PARAMETERS + 1];
    uint64_t seed;
};

/* A name that is not there finds the empty entry after the last. */
static const value *find(const tl_arguments *arguments, const char *name)
{
    size_t index = 0;
    while (arguments->names[index] != NULL && strcmp(arguments->names[index], name) != 0) {
        index++;
    }
    return &arguments->values[index];
}

bool tl_argument_is_given(const tl_arguments *arguments, const char *name)
{
    return find(arguments, name)->is_given;
}

double tl_argument_number(const tl_arguments *arguments, const char *name)
{
    return find(arguments, name)->number;
}

uint32_t tl_argument_count(const tl_arguments *arguments, const char *name)
{
    return (uint32_t)tl_argument_number(arguments, name);
}

int64_t tl_argument_ns(const tl_arguments *arguments, const char *name)
{
    return find(arguments, name)->time_ns;
}

tl_duration tl_argument_compute(const tl_arguments *arguments)
{
    return (tl_duration){tl_argument_ns(arguments, "mean"),
                         tl_argument_count(arguments, "service")};
}

uint64_t tl_arguments_seed(const tl_arguments *arguments)
{
    return arguments->seed;
}

static bool parse_number(const tl_generator_parameter *parameter, const char *text, double *number,
                         GError **error)
{
    char *rest = NULL;
    *number = g_ascii_strtod(text, &rest);
    bool is_count = parameter->kind == TL_VALUE_COUNT;
    if (rest > text && *rest == '\0' && *number >= parameter->minimum &&
        *number <= parameter->maximum && (!is_count || *number == floor(*number))) {
        return true;
    }
    return tl_workload_fail(error, "%s must be a %s from %.12g to %.12g, not \"%s\"",
                            parameter->name, is_count ? "whole number" : "number",
                            parameter->minimum, parameter->maximum, text);
}

static bool parse_value(const tl_generator_parameter *parameter, const char *text, value *parsed,
                        GError **error)
{
    if (parameter->kind == TL_VALUE_WORD) {
        unsigned index = 0;
        bool is_known = tl_word_parse(parameter->name, text, parameter->words, &index, error);
        parsed->number = index;
        return is_known;
    }
    if (parameter->kind != TL_VALUE_TIME) {
        return parse_number(parameter, text, &parsed->number, error);
    }
    if (!tl_time_parse(text, 0, &parsed->time_ns, error)) {
        g_prefix_error(error, "%s: ", parameter->name);
        return false;
    }
    return (double)parsed->time_ns >= parameter->minimum ||
           tl_workload_fail(error, "%s must be at least %s", parameter->name,
                            tl_time_format(parameter->minimum).text);
}

static bool parse_pair(const tl_generator *generator, char *pair, tl_arguments *arguments,
                       GError **error)
{
    char *equals = strchr(pair, '=');
    if (equals == NULL) {
        return tl_workload_fail(error, "\"%s\" is not of the form key=value", pair);
    }
    *equals = '\0';
    unsigned index = 0;
    if (!tl_word_parse("parameter", g_strstrip(pair), arguments->names, &index, error)) {
        return false;
    }
    value *parsed = &arguments->values[index];
    if (parsed->is_given) {
        return tl_workload_fail(error, "%s is given twice", pair);
    }
    parsed->is_given = true;
    return parse_value(&generator->parameters[index], g_strstrip(equals + 1), parsed, error);
}

const tl_generator *tl_generator_find(const char *text)
{
    size_t length = strcspn(text, ":");
    for (const tl_generator *const *generator = tl_generators; *generator != NULL; generator++) {
        if (strlen((*generator)->name) == length &&
            strncmp((*generator)->name, text, length) == 0) {
            return *generator;
        }
    }
    return NULL;
}

bool tl_generator_run(const tl_generator *generator, const char *text, uint64_t seed,
                      tl_workload *workload, GError **error)
{
    tl_arguments arguments = {.seed = seed};
    for (size_t index = 0; index < TL_MAX_GENERATOR_PARAMETERS; index++) {
        const tl_generator_parameter *parameter = &generator->parameters[index];
        arguments.names[index] = parameter->name;
        if (parameter->standard != NULL &&
            !parse_value(parameter, parameter->standard, &arguments.values[index], error)) {
            return false;
        }
    }
    const char *colon = strchr(text, ':');
    g_auto(GStrv) pairs = g_strsplit(colon != NULL ? colon + 1 : "", ",", -1);
    for (char **pair = pairs; *pair != NULL; pair++) {
        if (*g_strstrip(*pair) != '\0' && !parse_pair(generator, *pair, &arguments, error)) {
            return false;
        }
    }
    return generator->make(&arguments, workload, error);
}
