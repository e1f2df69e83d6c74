/* Typed access to a YAML document, with errors that name the file and line. */
#include "sim/input/document.h"

#include "sim/input/quantity.h"

#include <inttypes.h>

void tl_document_fail(tl_document *document, const json_t *value, const char *format, ...)
{
    if (document->error != NULL) {
        return;
    }
    size_t line = GPOINTER_TO_SIZE(g_hash_table_lookup(document->lines, value));
    va_list arguments;
    va_start(arguments, format);
    tl_input_vfail(&document->error, document->path, line, format, arguments);
    va_end(arguments);
}

bool tl_document_check(const tl_document *document, GError **error)
{
    if (document->error == NULL) {
        return true;
    }
    g_propagate_error(error, g_error_copy(document->error));
    return false;
}

int64_t tl_document_version(tl_document *document, int64_t newest)
{
    const json_t *value = json_object_get(document->root, "version");
    if (value == NULL) {
        tl_document_fail(document, document->root,
                         "the key \"version\" is missing; add \"version: %" PRId64 "\"", newest);
    }
    int64_t version = tl_document_integer(document, value, 1, INT32_MAX, newest);
    if (version > newest) {
        tl_document_fail(document, value,
                         "version %" PRId64 " needs a newer tasklab; this one reads up to %" PRId64,
                         version, newest);
    }
    return version;
}

bool tl_document_keys(tl_document *document, json_t *mapping, const char *const *keys)
{
    if (mapping == NULL) {
        return false;
    }
    if (!json_is_object(mapping)) {
        tl_document_fail(document, mapping, "expected keys with values, such as \"%s: ...\"",
                         keys[0]);
        return false;
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(mapping, key, value)
    {
        if (!g_strv_contains(keys, key)) {
            tl_document_fail(document, value, "unknown key \"%.80s\"; the nearest is \"%s\"", key,
                             tl_nearest_name(key, keys));
            return false;
        }
    }
    return true;
}

json_t *tl_document_require(tl_document *document, const json_t *mapping, const char *key)
{
    json_t *value = json_object_get(mapping, key);
    if (value == NULL) {
        tl_document_fail(document, mapping, "the key \"%s\" is missing", key);
    }
    return value;
}

size_t tl_document_length(const json_t *list)
{
    if (list == NULL || (json_is_string(list) && json_string_length(list) == 0)) {
        return 0;
    }
    return json_is_array(list) ? json_array_size(list) : 1;
}

json_t *tl_document_item(json_t *list, size_t index)
{
    return json_is_array(list) ? json_array_get(list, index) : list;
}

const char *tl_document_string(tl_document *document, const json_t *value, const char *fallback)
{
    if (value == NULL) {
        return fallback;
    }
    if (!json_is_string(value)) {
        tl_document_fail(document, value, "expected a single value, not %s",
                         json_is_array(value) ? "a list" : "keys with values");
        return fallback;
    }
    if (json_string_length(value) == 0) {
        tl_document_fail(document, value, "the value is missing");
        return fallback;
    }
    return json_string_value(value);
}

bool tl_document_boolean(tl_document *document, const json_t *value, bool fallback)
{
    const char *const *names = TL_NAMES("false", "true", "no", "yes", "off", "on");
    return tl_document_choice(document, value, names, fallback ? 1 : 0) % 2 == 1;
}

int64_t tl_document_integer(tl_document *document, const json_t *value, int64_t minimum,
                            int64_t maximum, int64_t fallback)
{
    const char *text = tl_document_string(document, value, NULL);
    if (text == NULL) {
        return fallback;
    }
    int64_t number = 0;
    tl_parse_status status = tl_parse_integer(tl_span_of(text), &number);
    if (status != TL_PARSED) {
        tl_document_fail(document, value, "\"%.80s\" %s", text, tl_parse_problem(status));
        return fallback;
    }
    if (number < minimum || number > maximum) {
        tl_document_fail(document, value, "%.80s is not between %" PRId64 " and %" PRId64, text,
                         minimum, maximum);
        return fallback;
    }
    return number;
}

double tl_document_real(tl_document *document, const json_t *value, double minimum, double maximum,
                        double fallback)
{
    const char *text = tl_document_string(document, value, NULL);
    if (text == NULL) {
        return fallback;
    }
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    if (*end != '\0') {
        tl_document_fail(document, value, "\"%.80s\" is not a number", text);
        return fallback;
    }
    /* Written so that NaN fails too. */
    if (!(number >= minimum && number <= maximum)) {
        tl_document_fail(document, value, "%.80s is not between %g and %g", text, minimum, maximum);
        return fallback;
    }
    return number;
}

int64_t tl_document_time_ns(tl_document *document, const json_t *value, double bare_unit_ns,
                            int64_t fallback_ns)
{
    const char *text = tl_document_string(document, value, NULL);
    if (text == NULL) {
        return fallback_ns;
    }
    int64_t time_ns = 0;
    tl_parse_status status = tl_parse_time(tl_span_of(text), bare_unit_ns, &time_ns);
    if (status != TL_PARSED || time_ns < 0) {
        tl_document_fail(document, value, "the time \"%.80s\" %s", text,
                         status == TL_PARSED ? "is negative" : tl_parse_problem(status));
        return fallback_ns;
    }
    return time_ns;
}

size_t tl_document_choice(tl_document *document, const json_t *value, const char *const *names,
                          size_t fallback)
{
    const char *text = tl_document_string(document, value, NULL);
    if (text == NULL) {
        return fallback;
    }
    unsigned index = 0;
    if (tl_find_name(text, names, &index)) {
        return index;
    }
    g_autofree char *choices = g_strjoinv(", ", (char **)names);
    tl_document_fail(document, value, "\"%.80s\" is not one of %s", text, choices);
    return fallback;
}
