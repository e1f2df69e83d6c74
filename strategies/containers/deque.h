/* A lock-free deque of tasks. Its owner pushes and pops at the bottom; thieves take blocks from the
 * top.
 *
 * It is Chase and Lev's deque, with one change that makes it safe to take a block in one step. A
 * thief reads `top`, then `bottom`, copies up to half of what lies between, and claims the copy by
 * a compare-and-swap on `top`. Meanwhile the owner may have popped its way into that half. So the
 * owner remembers its *peak*, the highest bottom that a thief can have read, and from it knows how
 * far any thief can reach. To pop beyond that reach it only lowers `bottom`. To pop within it, it
 * also changes a tag in `top`, which fails every steal in progress; later thieves see the new
 * bottom, which is the new peak. Emptying n tasks so costs about log n such changes.
 *
 * Why the owner's view is good enough: it stores `bottom` and then loads `top`, a thief loads `top`
 * and then `bottom`, and all four are sequentially consistent. A steal that succeeds after the
 * owner's load either started from the same `top`, and stays within the reach, or started later,
 * and has seen the lowered `bottom`.
 *
 * Those stores are most of what a task costs. So an owner that has long seen no thief takes a bias
 * (bias.h), under which they are ordinary ones. Others then cannot tell how many tasks it has, and
 * must assume that it has some.
 */
#ifndef TASKLAB_CONTAINERS_DEQUE_H
#define TASKLAB_CONTAINERS_DEQUE_H

#include <tasklab/slot/queue.h>

#include "containers/bias.h"

enum {
    TL_DEQUE_BLOCK = 256,       /* The most that one steal takes. */
    TL_DEQUE_SEARCH_DEPTH = 64, /* How far from the bottom a retraction looks. */
};

/* An entry is a task's address, with this bit if it must be stolen alone. A thief may not look
 * inside a task that it has not yet claimed. */
#define TL_DEQUE_ALONE ((uintptr_t)1)

typedef struct tl_ring {
    uint32_t mask;
    struct tl_ring *outgrown; /* Kept to the end, since a thief may still be reading it. */
    alignas(TL_CACHE_LINE) _Atomic uintptr_t entries[];
} tl_ring;

/* Positions count up for ever and wrap, so only their differences have meaning. */
typedef struct tl_deque {
    /* Bias and tag, and in the low half the position. */
    alignas(TL_CACHE_LINE) _Atomic uint64_t top;
    _Atomic(tl_ring *) ring;
    alignas(TL_CACHE_LINE) _Atomic uint32_t bottom;

    /* The owner's alone. */
    alignas(TL_CACHE_LINE) tl_ring *own_ring;
    uint32_t own_bottom;
    uint32_t peak;
    uint32_t room_until; /* The ring is not full before the bottom gets here. */
    uint64_t biased_top; /* `top` as it is for as long as the bias holds, or 0 without one. */
    uint32_t calm;       /* The pops without a theft that earn a bias; 0 for never. */
    uint32_t calm_pops;  /* How many there have been, */
    uint32_t calm_top;   /* with the top at this position. */
} tl_deque;

static inline int32_t tl_deque_span(uint32_t from, uint32_t to)
{
    return (int32_t)(to - from);
}

/* The most that a thief takes from so many tasks. */
static inline int32_t tl_deque_half(int32_t count)
{
    return count < 2 * TL_DEQUE_BLOCK ? (count + 1) / 2 : TL_DEQUE_BLOCK;
}

static inline tl_task *tl_deque_task(uintptr_t entry)
{
    return (tl_task *)(entry & ~TL_DEQUE_ALONE);
}

static inline _Atomic uintptr_t *tl_ring_at(tl_ring *ring, uint32_t position)
{
    return &ring->entries[position & ring->mask];
}

/* The deque's memory has been cleared. The first push makes its ring. */
static inline void tl_deque_init(tl_deque *deque, uint32_t calm)
{
    deque->calm = calm;
    tl_atomic_init(&deque->top, 0);
    tl_atomic_init(&deque->bottom, 0);
    tl_atomic_init(&deque->ring, NULL);
}

static inline void tl_deque_free(tl_deque *deque)
{
    while (deque->own_ring != NULL) {
        tl_ring *ring = deque->own_ring;
        deque->own_ring = ring->outgrown;
        tl_host_free(ring);
    }
}

/* Any thread. It is an estimate, on which no task and no wake-up depends. */
static inline uint32_t tl_deque_length(const tl_deque *deque)
{
    uint32_t top = (uint32_t)tl_load(&deque->top, TL_RELAXED);
    int32_t length = tl_deque_span(top, tl_load(&deque->bottom, TL_RELAXED));
    return length > 0 ? (uint32_t)length : 0;
}

/* Any thread. */
static inline bool tl_deque_may_hold_task(const tl_deque *deque)
{
    uint64_t top = tl_load(&deque->top, TL_SEQ_CST);
    /* A new oldest entry can then reach a searcher together with the bottom, and not after it.
     * This is only a hint, so the simulator need not hear of the load. */
    tl_ring *ring = atomic_load_explicit(&deque->ring, TL_ACQUIRE);
    if (ring != NULL) {
        __builtin_prefetch((const void *)tl_ring_at(ring, (uint32_t)top));
    }
    return (top & TL_BIASED) != 0 ||
           tl_deque_span((uint32_t)top, tl_load(&deque->bottom, TL_SEQ_CST)) > 0;
}

/* ---- The owner ---- */

TL_SLOW_PATH bool tl_deque_make_room(tl_deque *deque, uint32_t count)
{
    /* Acquires the thieves' reads of the entries that are about to be overwritten. */
    uint32_t top = (uint32_t)tl_load(&deque->top, TL_ACQUIRE);
    tl_ring *old = deque->own_ring;
    uint64_t needed = (uint64_t)(deque->own_bottom - top) + count;
    uint64_t capacity = old != NULL ? old->mask + 1 : 0;
    if (needed > capacity) {
        while (needed > capacity) {
            capacity = capacity > 0 ? 2 * capacity : 2;
        }
        tl_ring *ring = capacity < INT32_MAX
                            ? tl_host_alloc_lines(sizeof *ring + capacity * sizeof(uintptr_t))
                            : NULL;
        if (ring == NULL) {
            return false;
        }
        ring->mask = (uint32_t)capacity - 1;
        ring->outgrown = old;
        for (uint32_t position = top; old != NULL && position != deque->own_bottom; position++) {
            uintptr_t entry = tl_load(tl_ring_at(old, position), TL_RELAXED);
            tl_store(tl_ring_at(ring, position), entry, TL_RELAXED);
        }
        deque->own_ring = ring;
        tl_store(&deque->ring, ring, TL_RELEASE); /* To the acquire in tl_deque_steal(). */
    }
    deque->room_until = top + (uint32_t)capacity;
    return true;
}

/* False for want of memory. */
TL_INLINE bool tl_deque_reserve(tl_deque *deque, uint32_t count)
{
    return TL_LIKELY(deque->room_until - deque->own_bottom >= count) ||
           tl_deque_make_room(deque, count);
}

TL_SLOW_PATH void tl_deque_end_bias(tl_deque *deque)
{
    tl_bias_give_up(&deque->top);
    deque->biased_top = 0;
    deque->peak = deque->own_bottom;
}

/* Moves the bottom under the bias. False if there is none, or no longer. */
TL_INLINE bool tl_deque_move_unfenced(tl_deque *deque, uint32_t bottom)
{
    if (deque->biased_top == 0) {
        return false;
    }
    tl_store(&deque->bottom, bottom, TL_RELEASE); /* As in tl_deque_set_bottom(). */
    if (TL_UNLIKELY(!tl_bias_holds(&deque->top, deque->biased_top))) {
        tl_deque_end_bias(deque);
        return false;
    }
    deque->own_bottom = bottom;
    return true;
}

/* Raises the bottom. */
TL_INLINE void tl_deque_set_bottom(tl_deque *deque, uint32_t bottom)
{
    if (tl_deque_move_unfenced(deque, bottom)) {
        return;
    }
    deque->own_bottom = bottom;
    if (tl_deque_span(deque->peak, bottom) > 0) {
        deque->peak = bottom;
    }
    /* Also releases the entries below it, and their tasks, to a thief that loads it. */
    tl_store(&deque->bottom, bottom, TL_SEQ_CST);
}

/* Pushes all of the tasks, for which room was reserved. `flags` is 0 or TL_DEQUE_ALONE. */
TL_INLINE void tl_deque_push(tl_deque *deque, tl_task *const *tasks, uint32_t count,
                             uintptr_t flags)
{
    tl_ring *ring = deque->own_ring;
    uint32_t bottom = deque->own_bottom;
    for (uint32_t index = 0; index < count; index++) {
        tl_store(tl_ring_at(ring, bottom + index), (uintptr_t)tasks[index] | flags, TL_RELAXED);
    }
    tl_deque_set_bottom(deque, bottom + count);
}

/* Counts a pop that has left tasks for a thief. */
TL_INLINE void tl_deque_count_calm(tl_deque *deque, uint64_t top)
{
    deque->calm_pops = deque->calm_top == (uint32_t)top ? deque->calm_pops + 1 : 1;
    deque->calm_top = (uint32_t)top;
    if (TL_UNLIKELY(deque->calm_pops == deque->calm) && deque->calm != 0) {
        deque->calm_pops = 0;
        deque->biased_top = tl_bias_take(&deque->top, top);
    }
}

TL_SLOW_PATH bool tl_deque_claim_fenced(tl_deque *deque, uint32_t position)
{
    uint32_t old_bottom = deque->own_bottom;
    deque->own_bottom = position;
    tl_store(&deque->bottom, position, TL_SEQ_CST);
    uint64_t top = tl_load(&deque->top, TL_SEQ_CST);
    for (;;) {
        int32_t depth = tl_deque_span((uint32_t)top, position);
        if (TL_UNLIKELY(depth < 0)) {
            tl_deque_set_bottom(deque, old_bottom);
            return false;
        }
        if (TL_LIKELY(depth >= tl_deque_half(tl_deque_span((uint32_t)top, deque->peak)))) {
            tl_deque_count_calm(deque, top);
            return true;
        }
        if (tl_compare_exchange(&deque->top, &top, tl_bias_retag(top), TL_SEQ_CST, TL_SEQ_CST)) {
            deque->peak = position;
            return true;
        }
    }
}

/* Lowers the bottom to `position`, which makes the entries from there on the owner's. If a thief
 * got the one at `position`, it puts the bottom back and returns false. */
TL_INLINE bool tl_deque_claim(tl_deque *deque, uint32_t position)
{
    if (deque->biased_top != 0 && tl_deque_span((uint32_t)deque->biased_top, position) < 0) {
        return false;
    }
    return tl_deque_move_unfenced(deque, position) || tl_deque_claim_fenced(deque, position);
}

/* At least as many as it holds: thieves may have taken some since. */
TL_INLINE int32_t tl_deque_own_length(const tl_deque *deque)
{
    return tl_deque_span((uint32_t)tl_load(&deque->top, TL_RELAXED), deque->own_bottom);
}

TL_INLINE tl_task *tl_deque_peek(const tl_deque *deque, uint32_t position)
{
    return tl_deque_task(tl_load(tl_ring_at(deque->own_ring, position), TL_RELAXED));
}

/* Returns the newest task, or NULL. */
TL_INLINE tl_task *tl_deque_pop(tl_deque *deque)
{
    uint32_t position = deque->own_bottom - 1;
    if (tl_deque_own_length(deque) > 0 && tl_deque_claim(deque, position)) {
        return tl_deque_peek(deque, position);
    }
    if (deque->biased_top != 0) {
        /* Or it would go on looking as if it had tasks. If no thief came, one pop earns it back. */
        bool is_calm = tl_bias_holds(&deque->top, deque->biased_top);
        deque->calm_pops = is_calm ? deque->calm - 1 : 0;
        tl_deque_end_bias(deque);
    }
    return NULL;
}

/* Takes out a task that is near the bottom. Newer tasks are out of sight meanwhile. */
TL_SLOW_PATH bool tl_deque_dig(tl_deque *deque, const tl_task *task)
{
    uint32_t bottom = deque->own_bottom;
    int32_t length = tl_deque_own_length(deque);
    for (int32_t depth = 2; depth <= length && depth <= TL_DEQUE_SEARCH_DEPTH; depth++) {
        uint32_t position = bottom - (uint32_t)depth;
        if (tl_deque_peek(deque, position) != task) {
            continue;
        }
        if (!tl_deque_claim(deque, position)) {
            return false;
        }
        for (; position != bottom - 1; position++) {
            uintptr_t entry = tl_load(tl_ring_at(deque->own_ring, position + 1), TL_RELAXED);
            tl_store(tl_ring_at(deque->own_ring, position), entry, TL_RELAXED);
        }
        tl_deque_set_bottom(deque, bottom - 1);
        return true;
    }
    return false;
}

/* The entry below the bottom may be a stale one, but then the deque is empty, and a claim fails. */
TL_INLINE bool tl_deque_is_newest(const tl_deque *deque, const tl_task *task)
{
    return deque->own_ring != NULL && tl_deque_peek(deque, deque->own_bottom - 1) == task;
}

/* ---- A thief ---- */

/* Takes the oldest tasks, at most half and at most `limit`, which is not 0, and returns how many.
 */
static inline uint32_t tl_deque_steal(tl_deque *deque, tl_task **tasks, uint32_t limit)
{
    uint64_t top = tl_load(&deque->top, TL_SEQ_CST);
    if (TL_UNLIKELY((top & TL_BIASED) != 0)) {
        tl_bias_revoke(&deque->top, top);
        top = tl_load(&deque->top, TL_SEQ_CST);
    }
    int32_t length = tl_deque_span((uint32_t)top, tl_load(&deque->bottom, TL_SEQ_CST));
    if (length <= 0 || (top & TL_BIASED) != 0) {
        return 0;
    }
    uint32_t half = (uint32_t)tl_deque_half(length);
    limit = half < limit ? half : limit;
    tl_ring *ring = tl_load(&deque->ring, TL_ACQUIRE);
    uint32_t count = 0;
    do {
        uintptr_t entry = tl_load(tl_ring_at(ring, (uint32_t)top + count), TL_RELAXED);
        if ((entry & TL_DEQUE_ALONE) != 0) {
            if (count == 0) {
                tasks[count++] = tl_deque_task(entry);
            }
            break;
        }
        tasks[count++] = tl_deque_task(entry);
    } while (count < limit);
    /* The first task can travel while the claim does. A fork's argument often lies just after it.
     */
    tl_host_prefetch(tasks[0]);
    tl_host_prefetch((const void *)((uintptr_t)tasks[0] + TL_CACHE_LINE));
    /* When the position wraps it carries into the tag, which does no harm. */
    uint64_t next = (top + count) & ~TL_BIAS_BITS;
    return tl_compare_exchange(&deque->top, &top, next, TL_SEQ_CST, TL_RELAXED) ? count : 0;
}

#endif
