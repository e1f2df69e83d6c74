/* The two halves of a counting sort. */
#include "sim/workload/group.h"

#include <glib.h>

uint32_t *tl_group_starts(const uint32_t *keys, uint32_t count, uint32_t key_count)
{
    uint32_t *first = g_new0(uint32_t, (size_t)key_count + 1);
    for (uint32_t item = 0; item < count; item++) {
        first[keys[item] + 1]++;
    }
    for (uint32_t key = 0; key < key_count; key++) {
        first[key + 1] += first[key];
    }
    return first;
}

uint32_t *tl_group_members(const uint32_t *keys, const uint32_t *values, const uint32_t *first,
                           uint32_t key_count)
{
    uint32_t count = first[key_count];
    uint32_t *members = g_new(uint32_t, count);
    g_autofree uint32_t *next = g_memdup2(first, key_count * sizeof *first);
    for (uint32_t item = 0; item < count; item++) {
        members[next[keys[item]]++] = values != NULL ? values[item] : item;
    }
    return members;
}
