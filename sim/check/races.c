/* Finds data races and bad addresses.
 *
 * Every 8 bytes that the code touches have a cell, which remembers a few accesses. A new access
 * races with one of them if they overlap, one writes, one is plain, and the old one does not happen
 * before the new. A full cell forgets an access, which can hide a race but cannot invent one.
 */
#include <errno.h>

#include "engine.h"

enum {
    CELL_BYTES = 8,
    REMEMBERED = 5,
    MOST_CELLS = 1 << 19,
    TABLE_SLOTS = 2 * MOST_CELLS,
    LONGEST_PLAIN_STRETCH = 4 * MOST_CELLS,
    NULL_PAGE_BYTES = 4096,
};

typedef struct past_access {
    tl_place place;
    int16_t step;
    uint8_t bytes; /* A bit for each. */
    uint8_t thread : 4;
    uint8_t bits : 2;
} past_access;

typedef struct cell {
    alignas(TL_CACHE_LINE) uintptr_t address;
    uint32_t slot;
    uint32_t next_in_block;
    uint16_t first_atomic;
    uint8_t valid_bytes;
    uint8_t count;
    uint8_t stack_owner; /* 1 + the thread, or 0. */
    bool is_ignored;
    past_access accesses[REMEMBERED];
} cell;

static struct {
    cell cells[MOST_CELLS]; /* From 1. */
    uint32_t table[TABLE_SLOTS];
    uint32_t count;
} shadow;

static const char *const actions[] = {
    [0] = "reads the memory atomically",
    [TL_WRITES] = "writes the memory atomically",
    [TL_PLAIN] = "reads the memory",
    [TL_PLAIN | TL_WRITES] = "writes the memory",
};

void tl_races_reset(void)
{
    for (uint32_t index = 1; index < shadow.count; index++) {
        shadow.table[shadow.cells[index].slot] = 0;
    }
    shadow.count = 1;
}

/* ---- Faults ---- */

static tl_clue clue_of(past_access access)
{
    return (tl_clue){actions[access.bits], access.place, (uint16_t)access.step, access.thread};
}

static _Noreturn void report_race(past_access old, tl_place place, const char *action)
{
    unsigned thread = tl_check.current->number;
    tl_add_clue(clue_of(old));
    tl_add_clue(tl_clue_here(action, place));
    tl_check_fail(TL_FAULT_RACE, TL_NO_TASK,
                  "thread %u %s, thread %u %s, and nothing orders the two", old.thread,
                  actions[old.bits], thread, action);
}

static _Noreturn void report_address(past_access access, const tl_clue *cause, const char *problem)
{
    if (cause != NULL) {
        tl_add_clue(*cause);
    }
    tl_add_clue(clue_of(access));
    tl_check_fail(TL_FAULT_MEMORY, TL_NO_TASK, "thread %u %s %s", access.thread,
                  (access.bits & TL_WRITES) != 0 ? "writes" : "reads", problem);
}

static _Noreturn void report_invalid(const cell *touched, past_access access)
{
    const tl_block *block = tl_block_near((const void *)touched->address);
    if (block == NULL) {
        report_address(access, NULL, "through a null pointer");
    }
    if (block->release.action != NULL) {
        report_address(access, &block->release, "memory that has been freed");
    }
    report_address(access, &block->allocation, "past the end of an allocation");
}

/* A thread that runs a coroutine has left its own stack at a depth that is not known here. */
static void check_frame_lives(const cell *touched, past_access access)
{
    const tl_host_thread *owner = &tl_check.threads[touched->stack_owner - 1];
    const void *deepest = owner->context.registers;
    if (owner->state == TL_THREAD_ENDED ||
        (tl_stack_owner(deepest) == owner && touched->address < (uintptr_t)deepest)) {
        report_address(access, NULL, "a variable of a function that has returned");
    }
}

/* ---- Cells ---- */

static void tie_to_block(cell *fresh, tl_block *block)
{
    uintptr_t end = (uintptr_t)block->start + block->bytes;
    if (block->release.action != NULL || fresh->address >= end) {
        fresh->valid_bytes = 0;
    } else if (end - fresh->address < CELL_BYTES) {
        fresh->valid_bytes = (uint8_t)((1U << (end - fresh->address)) - 1);
    }
    fresh->next_in_block = block->first_cell;
    block->first_cell = (uint32_t)(fresh - shadow.cells);
    /* The allocation counts as a write, so an address must be published like any other data. */
    const tl_clue *made = &block->allocation;
    fresh->accesses[fresh->count++] =
        (past_access){made->place, (int16_t)made->before_step, UINT8_MAX, made->thread & 15U,
                      TL_PLAIN | TL_WRITES};
}

static TL_NOINLINE cell *add_cell(uintptr_t address, uint32_t slot)
{
    if (shadow.count == MOST_CELLS) {
        tl_check_fail(TL_FAULT_MEMORY, TL_NO_TASK, "one small scenario touches over %d MiB",
                      MOST_CELLS * CELL_BYTES >> 20);
    }
    shadow.table[slot] = shadow.count;
    cell *fresh = &shadow.cells[shadow.count++];
    fresh->address = address;
    fresh->slot = slot;
    fresh->first_atomic = 0;
    fresh->valid_bytes = address < NULL_PAGE_BYTES ? 0 : UINT8_MAX;
    fresh->count = 0;
    fresh->stack_owner = 0;
    fresh->is_ignored = false;

    tl_block *block = tl_block_near((const void *)address);
    if (block != NULL) {
        tie_to_block(fresh, block);
        return fresh;
    }
    const tl_host_thread *owner = tl_stack_owner((const void *)address);
    fresh->stack_owner = owner != NULL ? (uint8_t)(owner->number + 1) : 0;
    /* Real threads have one each. */
    fresh->is_ignored = address == (uintptr_t)&errno / CELL_BYTES * CELL_BYTES;
    return fresh;
}

/* Neighbours get neighbouring slots, which keeps the table's busy part in the cache. */
TL_INLINE uint32_t find_slot(uintptr_t address)
{
    uint32_t slot = (uint32_t)(address / CELL_BYTES + (address >> 23) * 40503) % TABLE_SLOTS;
    while (shadow.table[slot] != 0 && shadow.cells[shadow.table[slot]].address != address) {
        slot = (slot + 4099) % TABLE_SLOTS;
    }
    return slot;
}

TL_INLINE bool happens_before_now(past_access old)
{
    const tl_host_thread *self = tl_check.current;
    return old.thread == self->number || old.step <= self->clock.lanes[old.thread];
}

/* The access lies within one cell. */
TL_INLINE cell *check_cell(uintptr_t address, size_t size, unsigned bits, tl_place place)
{
    size_t offset = address % CELL_BYTES;
    past_access access = {place, tl_now_step(), (uint8_t)(((1U << size) - 1) << offset),
                          tl_check.current->number & 15U, bits & 3U};
    uint32_t slot = find_slot(address - offset);
    uint32_t index = shadow.table[slot];
    cell *touched = index != 0 ? &shadow.cells[index] : add_cell(address - offset, slot);
    if (TL_UNLIKELY((access.bytes & ~touched->valid_bytes) != 0)) {
        report_invalid(touched, access);
    }
    if (TL_UNLIKELY(touched->stack_owner != 0 && touched->stack_owner != access.thread + 1)) {
        check_frame_lives(touched, access);
    }

    unsigned kept = 0;
    for (unsigned each = 0; each < touched->count; each++) {
        past_access old = touched->accesses[each];
        if (happens_before_now(old)) {
            /* Whatever would race with the old access races with this one too. */
            if ((old.bytes & ~access.bytes) == 0 && (old.bits & ~bits) == 0) {
                continue;
            }
        } else if ((old.bytes & access.bytes) != 0 && (old.bits | bits) == (TL_PLAIN | TL_WRITES) &&
                   !touched->is_ignored) {
            report_race(old, place, actions[bits]);
        }
        touched->accesses[kept++] = old;
    }
    touched->count = (uint8_t)(kept < REMEMBERED ? kept + 1 : kept);
    touched->accesses[kept < REMEMBERED ? kept : (unsigned)access.step % REMEMBERED] = access;
    return touched;
}

void tl_check_access(const void *object, size_t bytes, enum tl_access access, tl_place place)
{
    if (tl_check.current == NULL) {
        return;
    }
    if (TL_UNLIKELY(++tl_check.accesses_since_step > LONGEST_PLAIN_STRETCH)) {
        tl_add_clue(tl_clue_here("is still in the loop", place));
        tl_check_fail(TL_FAULT_LIVELOCK, TL_NO_TASK, "thread %u loops without any call to the host",
                      tl_check.current->number);
    }
    unsigned bits = access == TL_WRITE ? TL_PLAIN | TL_WRITES : TL_PLAIN;
    for (uintptr_t address = (uintptr_t)object; bytes > 0;) {
        size_t room = CELL_BYTES - address % CELL_BYTES;
        size_t size = bytes < room ? bytes : room;
        cell *touched = check_cell(address, size, bits, place);
        if (TL_UNLIKELY(touched->first_atomic != 0) && access == TL_WRITE) {
            tl_atomics_forget(&touched->first_atomic, (const void *)address, size);
        }
        address += size;
        bytes -= size;
    }
}

uint16_t *tl_races_atomic(const void *object, size_t size, unsigned bits, tl_place place)
{
    return &check_cell((uintptr_t)object, size, bits, place)->first_atomic;
}

void tl_races_release(const tl_block *block)
{
    for (uint32_t index = block->first_cell; index != 0;
         index = shadow.cells[index].next_in_block) {
        cell *freed = &shadow.cells[index];
        freed->valid_bytes = 0;
        for (unsigned each = 0; each < freed->count; each++) {
            if (!happens_before_now(freed->accesses[each])) {
                report_race(freed->accesses[each], block->release.place, block->release.action);
            }
        }
    }
}
