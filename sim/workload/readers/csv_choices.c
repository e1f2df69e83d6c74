/* Reads the value of --columns. */
#include "sim/workload/readers/csv_choices.h"

#include "sim/input/names.h"
#include "sim/input/quantity.h"
#include "sim/workload/units.h"

#include <string.h>

#define ROLE_NAMES                                                                                 \
    "arrival", "start", "end", "date", "duration", "elapsed", "block", "class", "priority"

const char *const tl_role_names[] = {ROLE_NAMES, NULL};

/* The keys are the roles, and then these. */
enum {
    KEY_DECIMAL = TL_ROLE_COUNT,
    KEY_DATES,
};

/* "90%" stands in for a column. */
static bool choose_block_share(const char *value, tl_column_choices *choices, GError **error)
{
    char *rest = NULL;
    choices->block_share = g_ascii_strtod(value, &rest) / 100;
    choices->names[TL_ROLE_BLOCK] = g_strdup("none");
    return (strcmp(rest, "%") == 0 && choices->block_share >= 0 && choices->block_share <= 1) ||
           tl_workload_fail(error, "block=%s is not a share from 0%% to 100%%", value);
}

static bool choose_column(tl_role role, char *value, tl_column_choices *choices, GError **error)
{
    if (choices->names[role] != NULL) {
        return tl_workload_fail(error, "%s is given twice", tl_role_names[role]);
    }
    if (role == TL_ROLE_BLOCK && strspn(value, TL_DIGITS "+-.") > 0 &&
        g_str_has_suffix(value, "%")) {
        return choose_block_share(value, choices, error);
    }
    char *colon = strrchr(value, ':');
    if (colon != NULL && tl_unit_ns(tl_span_of(colon + 1)) != 0) {
        choices->unit_ns[role] = tl_unit_ns(tl_span_of(colon + 1));
        *colon = '\0';
    }
    choices->names[role] = g_strdup(value);
    return true;
}

static bool parse_choice(char *item, tl_column_choices *choices, GError **error)
{
    char *equals = strchr(item, '=');
    if (equals == NULL || equals[1] == '\0') {
        return tl_workload_fail(error, "\"%s\" is not of the form duration=NAME", item);
    }
    *equals = '\0';
    char *value = g_strstrip(equals + 1);
    unsigned key = 0;
    if (!tl_word_parse("key", g_strstrip(item), TL_NAMES(ROLE_NAMES, "decimal", "dates"), &key,
                       error)) {
        return false;
    }
    unsigned word = 0;
    bool is_known = false;
    switch (key) {
    case KEY_DECIMAL:
        is_known = tl_word_parse("decimal mark", value, TL_NAMES("point", "comma"), &word, error);
        choices->notation.decimal_mark = word == 0 ? '.' : ',';
        return is_known;
    case KEY_DATES:
        is_known = tl_word_parse("order of dates", value, TL_NAMES("dmy", "mdy"), &word, error);
        choices->notation.date_order = word == 0 ? TL_DAY_FIRST : TL_MONTH_FIRST;
        return is_known;
    default:
        return choose_column((tl_role)key, value, choices, error);
    }
}

bool tl_column_choices_parse(const char *text, tl_column_choices *choices, GError **error)
{
    g_auto(GStrv) items = g_strsplit(text != NULL ? text : "", ",", -1);
    for (char **item = items; *item != NULL; item++) {
        if (!parse_choice(*item, choices, error)) {
            g_prefix_error(error, "--columns: ");
            return false;
        }
    }
    return true;
}

void tl_column_choices_clear(tl_column_choices *choices)
{
    for (tl_role role = 0; role < TL_ROLE_COUNT; role++) {
        g_free(choices->names[role]);
    }
}
