/* The memory model: which write each load finds, and what happens before what.
 *
 * Every execution that it produces is allowed by C11 and by C++20:
 *   - An object's modification order is the order in which its writes ran, and a read-modify-write
 *     that succeeds finds the newest.
 *   - A load finds no write older than one that was made or found by a step which happens before
 *     the load. Those are the four rules of coherence.
 *   - The single order of the sequentially consistent operations is the order in which they ran. So
 *     such a load finds no write older than one that an earlier such operation made or found.
 *   - An acquire takes on the clock of each release whose sequence it reads from. A sequence runs
 *     through read-modify-writes and, as in C11, through later stores by a thread that released.
 *   - What follows a sequentially consistent fence finds no write that was replaced before it.
 */
#include "engine.h"

#define NEVER INT16_MAX

enum {
    OLDEST_CHOICE = 6 /* How many writes back a load may go. */
};

typedef struct atomic_write {
    tl_clock released;
    tl_clock first_seen; /* The step at which each thread first made or found it, or NEVER. */
    uint64_t value;
    struct atomic_write *older;
    uint16_t step;      /* 0 for the initial value. */
    uint16_t releasers; /* The threads whose release sequences it is part of. */
    bool is_in_single_order;
} atomic_write;

typedef struct atomic_object {
    const void *address;
    atomic_write *newest;
    uint16_t next; /* In the same 8 bytes. */
    uint16_t pollers;
} atomic_object;

/* A step adds at most one object, with its initial value, and one write. */
static struct {
    atomic_object objects[TL_CHECK_STEPS + 1];
    atomic_write writes[2 * TL_CHECK_STEPS];
    uint16_t object_count;
    unsigned write_count;
    int16_t last_fence;
} model;

void tl_atomics_reset(void)
{
    model.object_count = 1;
    model.write_count = 0;
    model.last_fence = 0;
}

static bool acquires(memory_order order)
{
    return order != memory_order_relaxed && order != memory_order_release;
}

static bool releases(memory_order order)
{
    return order == TL_RELEASE || order == TL_ACQ_REL || order == TL_SEQ_CST;
}

static uint64_t read_memory(const void *object, size_t size)
{
    switch (size) {
    case sizeof(uint64_t):
        return *(const uint64_t *)object;
    case sizeof(uint32_t):
        return *(const uint32_t *)object;
    case sizeof(uint16_t):
        return *(const uint16_t *)object;
    default:
        return *(const uint8_t *)object;
    }
}

static void write_memory(void *object, size_t size, uint64_t value)
{
    switch (size) {
    case sizeof(uint64_t):
        *(uint64_t *)object = value;
        break;
    case sizeof(uint32_t):
        *(uint32_t *)object = (uint32_t)value;
        break;
    case sizeof(uint16_t):
        *(uint16_t *)object = (uint16_t)value;
        break;
    default:
        *(uint8_t *)object = (uint8_t)value;
    }
}

static atomic_write *add_write(atomic_write *older, uint64_t value)
{
    atomic_write *write = &model.writes[model.write_count++];
    *write = (atomic_write){.value = value, .older = older};
    for (size_t lane = 0; lane < TL_LENGTH(write->first_seen.lanes); lane++) {
        write->first_seen.lanes[lane] = NEVER;
    }
    return write;
}

static atomic_object *find_object(const void *address, size_t size, unsigned bits, tl_place place)
{
    uint16_t *first = tl_races_atomic(address, size, bits, place);
    uint16_t index = *first;
    while (index != 0 && model.objects[index].address != address) {
        index = model.objects[index].next;
    }
    if (index == 0) {
        index = model.object_count++;
        model.objects[index] = (atomic_object){.address = address, .next = *first};
        *first = index;
    }
    /* The values differ after a write that no hook reports, such as the C library's. */
    atomic_object *object = &model.objects[index];
    uint64_t value = read_memory(address, size);
    if (object->newest == NULL || object->newest->value != value) {
        object->newest = add_write(NULL, value);
    }
    return object;
}

/* Whether the load would break a rule by finding an older write than this one. */
static bool hides_older(const atomic_write *write, memory_order order)
{
    if (write->older == NULL ||
        (order == TL_SEQ_CST && (write->is_in_single_order || write->step < model.last_fence))) {
        return true;
    }
    const tl_clock *clock = &tl_check.current->clock;
    uint16_t is_known = 0;
    for (size_t lane = 0; lane < TL_LENGTH(clock->lanes); lane++) {
        is_known |= (uint16_t)(write->first_seen.lanes[lane] <= clock->lanes[lane]);
    }
    return is_known != 0;
}

static atomic_write *choose_write(const atomic_object *object, memory_order order)
{
    atomic_write *write = object->newest;
    unsigned eighths = tl_check.temper.stale_eighths;
    if (eighths == 0 || hides_older(write, order) ||
        tl_random_below(&tl_check.random, 8) >= eighths) {
        return write;
    }
    int depth = 0;
    do {
        write = write->older;
        depth++;
    } while (depth < OLDEST_CHOICE && !hides_older(write, order) && !tl_one_in(3));
    return write;
}

static void observe(atomic_write *write, memory_order order, tl_check_step *step)
{
    tl_host_thread *self = tl_check.current;
    if (write->first_seen.lanes[self->number] == NEVER) {
        write->first_seen.lanes[self->number] = self->clock.lanes[self->number];
    }
    write->is_in_single_order |= order == TL_SEQ_CST;
    tl_clock_join(acquires(order) ? &self->clock : &self->unacquired, &write->released);
    step->order = (uint8_t)order;
    step->found = write->value;
    step->source = write->step;
}

static void load_from(const atomic_object *object, atomic_write *write, memory_order order,
                      tl_check_step *step)
{
    observe(write, order, step);
    if (write->value != object->newest->value) {
        step->missed = object->newest->step;
        tl_check.finding.stale_loads++;
        tl_check.current->may_see_more = true;
        tl_digest(write->step);
    }
}

static void alert_pollers(atomic_object *object)
{
    for (uint32_t set = object->pollers; set != 0; set &= set - 1) {
        tl_host_thread *poller = &tl_check.threads[__builtin_ctz(set)];
        poller->may_see_more = true;
        if (poller->state == TL_THREAD_POLLING) {
            tl_make_runnable(poller);
        }
    }
    object->pollers = 0;
}

static void publish(atomic_object *object, size_t size, uint64_t value, memory_order order,
                    tl_check_step *step)
{
    const tl_host_thread *self = tl_check.current;
    uint16_t own_bit = (uint16_t)(1U << self->number);
    write_memory((void *)object->address, size, value);
    atomic_write *older = object->newest;
    atomic_write *write = add_write(older, read_memory(object->address, size));
    object->newest = write;

    int16_t now = self->clock.lanes[self->number];
    write->step = (uint16_t)now;
    write->first_seen.lanes[self->number] = now;
    write->first_seen.lanes[TL_FENCE_LANE] = now;
    write->is_in_single_order = order == TL_SEQ_CST;
    write->released = releases(order) ? self->clock : self->fenced;
    write->releasers = write->released.lanes[self->number] != 0 ? own_bit : 0;
    if (step->operation == TL_STEP_UPDATE || (older->releasers & own_bit) != 0) {
        tl_clock_join(&write->released, &older->released);
        write->releasers |= older->releasers;
    }

    step->order = (uint8_t)order;
    step->value = write->value;
    if (write->value != older->value) {
        tl_check.steps_without_change = 0;
        alert_pollers(object);
    }
}

uint64_t tl_model_load(const void *object, size_t size, memory_order order, const char *site,
                       tl_place place)
{
    tl_schedule(site);
    tl_host_thread *self = tl_check.current;
    atomic_object *loaded = find_object(object, size, 0, place);
    tl_check_step *step = tl_take_step(TL_STEP_LOAD, object, place);
    atomic_write *write = choose_write(loaded, order);
    load_from(loaded, write, order, step);
    if (self->is_looking) {
        loaded->pollers |= (uint16_t)(1U << self->number);
    }
    return write->value;
}

void tl_model_store(void *object, size_t size, uint64_t value, memory_order order, const char *site,
                    tl_place place)
{
    tl_schedule(site);
    atomic_object *stored = find_object(object, size, TL_WRITES, place);
    publish(stored, size, value, order, tl_take_step(TL_STEP_STORE, object, place));
}

uint64_t tl_model_update(void *object, size_t size, enum tl_sim_update update, uint64_t operand,
                         memory_order order, const char *site, tl_place place)
{
    tl_schedule(site);
    atomic_object *updated = find_object(object, size, TL_WRITES, place);
    tl_check_step *step = tl_take_step(TL_STEP_UPDATE, object, place);
    observe(updated->newest, order, step);
    publish(updated, size, tl_sim_apply(update, step->found, operand), order, step);
    return step->found;
}

bool tl_model_swap(void *object, size_t size, void *expected, uint64_t desired,
                   const memory_order orders[2], const char *site, tl_place place)
{
    tl_schedule(site);
    atomic_object *swapped = find_object(object, size, 0, place);
    /* A swap that fails is only a load, so it too may find an older write. */
    atomic_write *found = tl_one_in(3) ? choose_write(swapped, orders[1]) : swapped->newest;
    found = found->value != read_memory(expected, size) ? found : swapped->newest;
    if (found->value != read_memory(expected, size)) {
        load_from(swapped, found, orders[1], tl_take_step(TL_STEP_FAILED_SWAP, object, place));
        write_memory(expected, size, found->value);
        return false;
    }
    tl_races_atomic(object, size, TL_WRITES, place);
    tl_check_step *step = tl_take_step(TL_STEP_UPDATE, object, place);
    observe(swapped->newest, orders[0], step);
    publish(swapped, size, desired, orders[0], step);
    return true;
}

bool tl_host_prepare_heavy_fence(void)
{
    return true;
}

/* Every thread has a fence wherever it stands. Those order no plain access, so that a race which
 * only they would prevent is still reported, as ThreadSanitizer would report it. */
bool tl_host_heavy_fence(void)
{
    tl_schedule(NULL);
    tl_host_thread *self = tl_check.current;
    tl_take_step(TL_STEP_FENCE, NULL, TL_CALLER())->order = TL_SEQ_CST;
    tl_clock_join(&self->clock, &self->unacquired);
    model.last_fence = self->clock.lanes[self->number];
    self->clock.lanes[TL_FENCE_LANE] = model.last_fence;
    self->fenced = self->clock;
    for (unsigned number = 0; number < tl_check.finding.thread_count; number++) {
        tl_check.threads[number].clock.lanes[TL_FENCE_LANE] = model.last_fence;
    }
    return true;
}

tl_check_step *tl_model_futex_look(const void *word, tl_place place)
{
    atomic_object *object = find_object(word, sizeof(uint32_t), 0, place);
    tl_check_step *step = tl_take_step(TL_STEP_SLEEP, word, place);
    observe(object->newest, TL_RELAXED, step);
    return step;
}

void tl_sim_init(void *object, size_t size, uint64_t value)
{
    tl_check_access(object, size, TL_WRITE, TL_CALLER());
    write_memory(object, size, value);
}

void tl_atomics_forget(uint16_t *link, const void *start, size_t bytes)
{
    while (*link != 0) {
        atomic_object *object = &model.objects[*link];
        if ((uintptr_t)object->address - (uintptr_t)start < bytes) {
            *link = object->next;
        } else {
            link = &object->next;
        }
    }
}
