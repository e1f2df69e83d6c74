/* Objects outside the arena. Each has a cache line to itself, since its neighbours would depend on
 * the compiler. The address only finds the line, and tl_atomic_init() wipes out whatever was there
 * before. */
#include <stdlib.h>
#include <string.h>

#include "simulation.h"

typedef struct stray {
    const void *object;
    uint32_t line;
} stray;

static struct {
    stray *table;
    size_t capacity; /* A power of two. */
    size_t count;
} strays;

void tl_strays_close(void)
{
    free(strays.table);
    memset(&strays, 0, sizeof strays);
}

static stray *stray_slot(const void *object)
{
    size_t index = tl_sim_hash_address(object);
    for (;; index++) {
        stray *slot = &strays.table[index & (strays.capacity - 1)];
        if (slot->object == object || slot->object == NULL) {
            return slot;
        }
    }
}

static void grow_strays(void)
{
    stray *old = strays.table;
    size_t old_capacity = strays.capacity;
    size_t capacity = old_capacity > 0 ? 2 * old_capacity : 256;
    stray *table = calloc(capacity, sizeof *table);
    if (table == NULL) {
        tl_sim_stop(TL_MACHINE_OUT_OF_MEMORY);
    }
    strays.table = table;
    strays.capacity = capacity;
    for (size_t index = 0; index < old_capacity; index++) {
        if (old[index].object != NULL) {
            *stray_slot(old[index].object) = old[index];
        }
    }
    free(old);
}

uint32_t tl_strays_line(const void *object)
{
    if (2 * strays.count >= strays.capacity) {
        grow_strays();
    }
    stray *slot = stray_slot(object);
    if (slot->object == NULL) {
        *slot = (stray){object, tl_arena_spare_line()};
        strays.count++;
    }
    return slot->line;
}
