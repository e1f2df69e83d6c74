/* Finds what varies between contests, and names them by that alone. */
#include "bench/report/dimensions.h"
#include "bench/experiment/json.h"
#include "bench/report/names.h"

#include <math.h>
#include <string.h>

enum {
    LISTED_VALUE_LIMIT = 5,
    SCANNED_VALUE_LIMIT = 100
};

static void add_dimension(json_t *dimensions, const char *key, const json_t *value)
{
    if (value == NULL || json_is_null(value)) {
        return;
    }
    char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
    g_autofree char *text =
        tl_name_printable(json_is_string(value) ? json_string_value(value) : dumped);
    g_autofree char *name = tl_name_printable(key);
    json_object_set_new(dimensions, name, json_string(text));
    free(dumped);
}

json_t *tl_dimensions_read(const tl_results *results, json_t *configuration)
{
    json_t *dimensions = json_object();
    const json_t *family = json_object_get(configuration, "workload_family");
    add_dimension(dimensions, "workload",
                  family != NULL ? family : json_object_get(configuration, "workload"));
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(configuration, "workload_parameters"), key, value)
    {
        g_autofree char *name = g_strconcat("workload.", key, NULL);
        add_dimension(dimensions, name, value);
    }
    add_dimension(dimensions, "machine", json_object_get(configuration, "machine"));
    add_dimension(dimensions, "cores", json_object_get(configuration, "cores"));
    /* Unless the experiment gives the threads, a tuner's limits may have moved its first size. */
    const json_t *given =
        json_object_get(json_object_get(results->experiment, "definition"), "threads");
    add_dimension(dimensions, "threads",
                  json_object_get(configuration, given != NULL ? "threads" : "cores"));
    if (islessgreater(tl_json_number(configuration, "time_scale"), 1)) {
        add_dimension(dimensions, "time_scale", json_object_get(configuration, "time_scale"));
    }
    add_dimension(dimensions, "load", json_object_get(configuration, "load"));
    if (json_is_true(json_object_get(configuration, "pin"))) {
        add_dimension(dimensions, "pin", json_true());
    }
    return dimensions;
}

static guint count_combinations(const tl_part *part, const char *const *dimensions, guint count)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < part->contests->len; i++) {
        GString *values = g_string_new(NULL);
        for (guint j = 0; j < count; j++) {
            g_string_append(
                values, tl_json_text_or_empty(tl_contest_at(part, i)->dimensions, dimensions[j]));
            g_string_append_c(values, '\n');
        }
        g_hash_table_add(seen, g_string_free(values, FALSE));
    }
    return g_hash_table_size(seen);
}

/* A dimension counts only if it splits contests that those before it do not. So threads that
 * follow the cores are never named. */
static void find_varying(tl_part *part)
{
    g_autoptr(GHashTable) tried = g_hash_table_new(g_str_hash, g_str_equal);
    guint combinations = 1;
    for (guint i = 0; i < part->contests->len; i++) {
        const char *dimension = NULL;
        json_t *value = NULL;
        json_object_foreach(tl_contest_at(part, i)->dimensions, dimension, value)
        {
            if (!g_hash_table_add(tried, (void *)dimension)) {
                continue;
            }
            g_ptr_array_add(part->varying, (void *)dimension);
            guint count =
                count_combinations(part, (void *)part->varying->pdata, part->varying->len);
            if (count == combinations) {
                g_ptr_array_remove_index(part->varying, part->varying->len - 1);
            }
            combinations = count;
        }
    }
}

const char *tl_dimension_name(const char *dimension)
{
    return g_str_has_prefix(dimension, "workload.") ? strchr(dimension, '.') + 1 : dimension;
}

static void append_value(GString *text, const char *separator, const char *dimension,
                         const char *value)
{
    if (value[0] == '\0') {
        return;
    }
    g_string_append(text, text->len > 0 ? separator : "");
    if (strcmp(dimension, "cores") == 0 || strcmp(dimension, "threads") == 0) {
        int length = (int)strlen(dimension) - (strcmp(value, "1") == 0);
        g_string_append_printf(text, "%s %.*s", value, length, dimension);
    } else if (strcmp(dimension, "workload") == 0 || strcmp(dimension, "machine") == 0) {
        g_string_append(text, value);
    } else {
        g_string_append_printf(text, "%s=%s", tl_dimension_name(dimension), value);
    }
}

static void append_dimension(GString *text, const char *separator, const tl_contest *contest,
                             const char *dimension)
{
    append_value(text, separator, dimension, tl_json_text_or_empty(contest->dimensions, dimension));
    if (contest->calibrated_cores > 0 && strcmp(dimension, "cores") == 0) {
        g_string_append(text, "†"); /* A caveat explains it. */
    }
}

/* In the order of their first use. Stops at one past the limit. */
static GPtrArray *values_among(const GPtrArray *contests, const char *dimension, guint limit)
{
    GPtrArray *values = g_ptr_array_new();
    for (guint i = 0; i < contests->len && values->len <= limit; i++) {
        const char *value =
            tl_json_text_or_empty(((const tl_contest *)contests->pdata[i])->dimensions, dimension);
        if (!g_ptr_array_find_with_equal_func(values, value, g_str_equal, NULL)) {
            g_ptr_array_add(values, (void *)value);
        }
    }
    return values;
}

char *tl_contests_name(const GPtrArray *contests)
{
    const tl_part *part = ((const tl_contest *)contests->pdata[0])->part;
    if (contests->len == 1) {
        return tl_contest_name(contests->pdata[0], NULL);
    }
    g_autoptr(GString) name = g_string_new(NULL);
    double combinations = 1;
    for (guint i = 0; i < part->varying->len; i++) {
        const char *dimension = part->varying->pdata[i];
        guint total = count_combinations(part, &dimension, 1);
        g_autoptr(GPtrArray) values =
            values_among(contests, dimension, MIN(total, SCANNED_VALUE_LIMIT));
        combinations *= values->len;
        if (values->len < total) {
            if (values->len > LISTED_VALUE_LIMIT ||
                g_ptr_array_find_with_equal_func(values, "", g_str_equal, NULL)) {
                return NULL;
            }
            g_autofree char *list = tl_names_join(values, "or", LISTED_VALUE_LIMIT);
            append_value(name, " and ", dimension, list);
        }
    }
    bool is_whole_grid = combinations == contests->len && name->len > 0;
    return is_whole_grid ? g_strdup(name->str) : NULL;
}

char *tl_contest_name(const tl_contest *contest, const char *except)
{
    const tl_part *part = contest->part;
    /* Measured runs get as many cores as threads, up to all there are. */
    bool skips_cores = g_strcmp0(except, "threads") == 0 && part->threads_imply_cores;
    GString *name = g_string_new(NULL);
    for (guint i = 0; i < part->varying->len; i++) {
        const char *dimension = part->varying->pdata[i];
        if (g_strcmp0(dimension, except) != 0 &&
            !(skips_cores && strcmp(dimension, "cores") == 0)) {
            append_dimension(name, ", ", contest, dimension);
        }
    }
    return g_string_free(name, FALSE);
}

static bool is_constant(const tl_part *part, const char *dimension)
{
    const char *first = tl_json_text_or_empty(tl_contest_at(part, 0)->dimensions, dimension);
    for (guint i = 1; i < part->contests->len; i++) {
        if (strcmp(first, tl_json_text_or_empty(tl_contest_at(part, i)->dimensions, dimension)) !=
            0) {
            return false;
        }
    }
    return true;
}

static char *describe(const tl_part *part)
{
    const tl_contest *contest = tl_contest_at(part, 0);
    GString *text = g_string_new(part->mode_name);
    text->str[0] = g_ascii_toupper(text->str[0]);
    if (is_constant(part, "machine")) {
        append_dimension(text, " on ", contest, "machine");
    }
    bool threads_are_cores = is_constant(part, "cores") &&
                             strcmp(tl_json_text_or_empty(contest->dimensions, "cores"),
                                    tl_json_text_or_empty(contest->dimensions, "threads")) == 0;
    const char *dimension = NULL;
    json_t *value = NULL;
    json_object_foreach(contest->dimensions, dimension, value)
    {
        if (is_constant(part, dimension) && strcmp(dimension, "machine") != 0 &&
            !(threads_are_cores && strcmp(dimension, "threads") == 0)) {
            append_dimension(text, " · ", contest, dimension);
        }
    }
    return g_string_free(text, FALSE);
}

void tl_part_name_dimensions(tl_part *part)
{
    find_varying(part);
    const char *both[] = {"threads", "cores"};
    part->threads_imply_cores =
        count_combinations(part, both, 2) == count_combinations(part, both, 1);
    part->description = describe(part);
}

char *tl_contest_full_name(const tl_contest *contest)
{
    g_autofree char *name = tl_contest_name(contest, NULL);
    GString *text = g_string_new(NULL);
    if (contest->part->is_one_workload) {
        append_dimension(text, "", contest, "workload");
    }
    g_string_append_printf(text, "%s%s", text->len > 0 && name[0] != '\0' ? ", " : "", name);
    return g_string_free(text, FALSE);
}

char *tl_contest_describe(const tl_contest *contest, const char *except)
{
    g_autofree char *name = tl_contest_name(contest, except);
    return g_strconcat(contest->part->description, name[0] != '\0' ? " · " : "", name, NULL);
}
