/* Opening a user's text file, and saying what is wrong with it. */
#include "sim/input/text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "sim/input/names.h"

/* How much of a file is searched for the zero bytes that give away a binary one. */
#define SNIFFED_BYTES 4096

bool tl_input_vfail(GError **error, const char *path, size_t line, const char *format,
                    va_list arguments)
{
    g_autoptr(GString) raw = g_string_new(NULL);
    if (path != NULL) {
        g_string_append_printf(raw, "%s: ", path);
    }
    if (line != 0) {
        g_string_append_printf(raw, "line %zu: ", line);
    }
    g_string_append_vprintf(raw, format, arguments);

    g_autofree char *shown = tl_name_printable(raw->str);
    g_set_error_literal(error, g_quark_from_static_string("tasklab-input-error"), 0, shown);
    return false;
}

bool tl_input_fail(GError **error, const char *path, size_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tl_input_vfail(error, path, line, format, arguments);
    va_end(arguments);
    return false;
}

tl_span tl_text_span(GBytes *text)
{
    gsize length = 0;
    const char *start = g_bytes_get_data(text, &length);
    return (tl_span){start != NULL ? start : "", length};
}

static bool check_size(const char *path, size_t limit_bytes, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return tl_input_fail(error, path, 0, "%s", g_strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return tl_input_fail(error, path, 0, "this is not a regular file");
    }
    if ((size_t)status.st_size > limit_bytes) {
        g_autofree char *limit = g_format_size_full(limit_bytes, G_FORMAT_SIZE_IEC_UNITS);
        return tl_input_fail(error, path, 0, "the file is larger than the limit of %s", limit);
    }
    return true;
}

GBytes *tl_text_load(const char *path, size_t limit_bytes, GError **error)
{
    if (!check_size(path, limit_bytes, error)) {
        return NULL;
    }
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, &cause);
    if (file == NULL) {
        tl_input_fail(error, path, 0, "%s", cause->message);
        return NULL;
    }
    g_autoptr(GBytes) raw = g_mapped_file_get_bytes(file);
    tl_span span = tl_text_span(raw);
    tl_span_skip(&span, "\uFEFF");
    if (tl_span_trim(span).length == 0) {
        tl_input_fail(error, path, 0, "the file is empty");
        return NULL;
    }
    if (memchr(span.start, '\0', MIN(span.length, SNIFFED_BYTES)) != NULL) {
        tl_input_fail(error, path, 0,
                      "this is not a text file in UTF-8; unpack it, or save it as UTF-8");
        return NULL;
    }
    return g_bytes_new_from_bytes(raw, g_bytes_get_size(raw) - span.length, span.length);
}
