/* Keys a contest by the question that it asks, whichever experiment asked it. */
#include "bench/report/counterparts.h"

#include <string.h>

/* A measured run takes the cores that the machine has, so they are no part of its key. */
static char *key_of(const tl_contest *contest, bool with_cores)
{
    json_auto_t *key = json_deep_copy(contest->dimensions);
    json_object_set_new(key, "workload", json_string(contest->workload));
    /* The workload's full name holds these, whichever of them each experiment varied. */
    const char *name = NULL;
    json_t *value = NULL;
    void *next = NULL;
    json_object_foreach_safe(key, next, name, value)
    {
        if (g_str_has_prefix(name, "workload.") || (!with_cores && strcmp(name, "cores") == 0)) {
            json_object_del(key, name);
        }
    }
    char *dumped = json_dumps(key, JSON_SORT_KEYS);
    char *text = g_strconcat(contest->part->mode_name, dumped, NULL);
    free(dumped);
    return text;
}

GHashTable *tl_contests_index(const tl_results *results)
{
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < results->contests->len; i++) {
        tl_contest *contest = results->contests->pdata[i];
        g_hash_table_insert(index, key_of(contest, true), contest);
        if (contest->mode == TL_MODE_MEASURED) {
            g_hash_table_insert(index, key_of(contest, false), contest);
        }
    }
    return index;
}

const tl_contest *tl_contest_counterpart(GHashTable *index, const tl_contest *contest)
{
    g_autofree char *key = key_of(contest, true);
    const tl_contest *found = g_hash_table_lookup(index, key);
    if (found != NULL || contest->mode == TL_MODE_SIMULATED) {
        return found;
    }
    g_autofree char *loose_key = key_of(contest, false);
    return g_hash_table_lookup(index, loose_key);
}
