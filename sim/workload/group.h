/* Numbers grouped by a small key, in linear time: a task's parents, its children, a level's tasks.
 */
#ifndef TASKLAB_SIM_WORKLOAD_GROUP_H
#define TASKLAB_SIM_WORKLOAD_GROUP_H

#include <stdint.h>

/* Once sorted by key, the items of key k lie from first[k] to before first[k + 1]. Returns `first`,
 * which the caller frees. */
uint32_t *tl_group_starts(const uint32_t *keys, uint32_t count, uint32_t key_count);

/* Returns the items' values in that order, which is stable. Without `values`, an item's value is
 * its own number. The caller frees the array. */
uint32_t *tl_group_members(const uint32_t *keys, const uint32_t *values, const uint32_t *first,
                           uint32_t key_count);

#endif
