/* Measures, shortens and joins names. */
#include "bench/report/names.h"

char *tl_name_shortened(const char *name, size_t limit)
{
    g_autofree char *printable = tl_name_printable(name);
    glong length = g_utf8_strlen(printable, -1);
    if ((size_t)length <= limit) {
        return g_steal_pointer(&printable);
    }
    /* Similar names mostly differ at the start or at the end. */
    glong kept = (glong)(limit - 1) / 2;
    g_autofree char *head = g_utf8_substring(printable, 0, kept);
    return g_strconcat(head, "…", g_utf8_offset_to_pointer(printable, length - kept), NULL);
}

char *tl_names_join(const GPtrArray *names, const char *conjunction, guint limit)
{
    guint shown = names->len <= limit ? names->len : limit - 1;
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < shown; i++) {
        if (i > 0 && i + 1 == names->len) {
            g_string_append_printf(text, " %s ", conjunction);
        } else if (i > 0) {
            g_string_append(text, ", ");
        }
        g_string_append(text, names->pdata[i]);
    }
    if (shown < names->len) {
        g_string_append_printf(text, " %s %u more", conjunction, names->len - shown);
    }
    return g_string_free(text, FALSE);
}

size_t tl_name_width(const char *text)
{
    size_t width = 0;
    for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (!g_unichar_iszerowidth(character)) {
            width += g_unichar_iswide(character) ? 2 : 1;
        }
    }
    return width;
}

json_t *tl_names_json(const GPtrArray *names)
{
    json_t *array = json_array();
    for (guint i = 0; i < names->len; i++) {
        json_array_append_new(array, json_string(names->pdata[i]));
    }
    return array;
}
