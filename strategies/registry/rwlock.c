/* One table behind one reader-writer lock: look-ups share it, and changes have it alone. The table
 * is containers/slots.h, as in mutex.c; the two differ only in which lock each call takes.
 *
 * Wins over a mutex when many threads look tasks up and few come or go.
 * Loses to shards even then, since every reader writes the lock's one cache line; and under churn
 * each change waits for all the readers.
 */
#include "containers/slots.h"

enum {
    CAPACITY
};

const tl_strategy tl_registry_strategy = {
    .name = "rwlock",
    .summary = "One table behind one reader-writer lock",
    .parameters = {[CAPACITY] = TL_SLOTS_CAPACITY_PARAMETER},
};

struct tl_registry {
    tl_rwlock lock;
    tl_slots slots;
};

tl_registry *tl_registry_create(const tl_setup *setup)
{
    tl_registry *registry = tl_host_alloc_lines(sizeof *registry);
    if (registry != NULL) {
        tl_rwlock_init(&registry->lock);
        registry->slots.capacity = (uint32_t)setup->parameters[CAPACITY];
    }
    return registry;
}

void tl_registry_destroy(tl_registry *registry, void (*dispose)(void *entry))
{
    tl_slots_free(&registry->slots, dispose);
    tl_host_free(registry);
}

int tl_registry_add(tl_registry *registry, tl_seat *seat, void *entry, tl_task_id *id)
{
    tl_rwlock_write_lock(&registry->lock);
    int error = tl_slots_add(&registry->slots, entry, id);
    tl_rwlock_write_unlock(&registry->lock);
    return error;
}

void *tl_registry_open(tl_registry *registry, tl_seat *seat, tl_task_id id)
{
    tl_rwlock_read_lock(&registry->lock);
    void *entry = tl_slots_find(&registry->slots, id);
    if (entry == NULL) {
        tl_rwlock_read_unlock(&registry->lock);
    }
    return entry;
}

void tl_registry_close(tl_registry *registry, tl_seat *seat, tl_task_id id)
{
    tl_rwlock_read_unlock(&registry->lock);
}

void *tl_registry_remove(tl_registry *registry, tl_seat *seat, tl_task_id id)
{
    tl_rwlock_write_lock(&registry->lock);
    void *entry = tl_slots_remove(&registry->slots, id);
    tl_rwlock_write_unlock(&registry->lock);
    return entry;
}
