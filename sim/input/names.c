/* Finds the name that a user wrote, or that a misspelling meant, and makes one fit to show. */
#include "sim/input/names.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

/* How much of a word is compared with the known names. */
#define COMPARED_LETTERS 64

bool tl_find_name(const char *word, const char *const *names, unsigned *index)
{
    for (unsigned place = 0; names[place] != NULL; place++) {
        if (g_ascii_strcasecmp(word, names[place]) == 0) {
            *index = place;
            return true;
        }
    }
    return false;
}

/* Levenshtein's distance, one row of the table at a time. */
static size_t edits_between(const char *word, const char *name)
{
    size_t length = strnlen(word, COMPARED_LETTERS);
    size_t row[COMPARED_LETTERS + 1];
    for (size_t column = 0; column <= length; column++) {
        row[column] = column;
    }
    for (const char *letter = name; *letter != '\0'; letter++) {
        size_t diagonal = row[0]++;
        for (size_t column = 1; column <= length; column++) {
            bool same = g_ascii_tolower(word[column - 1]) == g_ascii_tolower(*letter);
            size_t by_replacing = diagonal + (same ? 0 : 1);
            size_t by_inserting = MIN(row[column], row[column - 1]) + 1;
            diagonal = row[column];
            row[column] = MIN(by_replacing, by_inserting);
        }
    }
    return row[length];
}

const char *tl_nearest_name(const char *word, const char *const *names)
{
    const char *nearest = NULL;
    size_t fewest_edits = SIZE_MAX;
    for (; *names != NULL; names++) {
        size_t edits = edits_between(word, *names);
        if (edits < fewest_edits) {
            fewest_edits = edits;
            nearest = *names;
        }
    }
    return nearest;
}

char *tl_name_printable(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    GString *printable = g_string_new(NULL);
    for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '\n') {
            g_string_append(printable, "\\n");
        } else if (!g_unichar_isprint(character)) {
            g_string_append_printf(printable, "\\u%04x", character);
        } else {
            g_string_append_unichar(printable, character);
        }
    }
    return g_string_free(printable, FALSE);
}
