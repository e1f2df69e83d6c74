/* A deque for every seat, with what work stealing needs around them: a map of the deques that may
 * hold tasks, so that a search does not visit every seat, and turns for the tasks that a busy
 * worker would otherwise never get to. */
#ifndef TASKLAB_CONTAINERS_DEQUES_H
#define TASKLAB_CONTAINERS_DEQUES_H

#include "containers/deque.h"
#include "containers/map.h"
#include "containers/pace.h"

#define TL_NO_VICTIM TL_MAP_NONE

/* How long the oldest tasks of a worker may be passed over before one gets a turn. Taking them more
 * often would unfold a tree of tasks breadth first, and fill the memory. */
#define TL_DEQUES_PATIENCE_NS TL_MILLISECOND

/* The fields of a tl_parameter, for each of the numbers that tl_deques_init() takes. */
#define TL_DEQUES_BLOCK_PARAMETER "block", "The most tasks in one steal", 128, 1, TL_DEQUE_BLOCK
#define TL_DEQUES_FAIRNESS_PARAMETER                                                               \
    "fairness", "Choices before an old task gets a turn", 61, 1, 1000000
#define TL_DEQUES_CALM_PARAMETER                                                                   \
    "calm", "Pops without a theft before an owner drops its fences; 0 for never", 1024, 0, 1000000

typedef struct tl_deques_seat {
    tl_deque deque;
    uint32_t until_turn;
    uint32_t overdue; /* 1 + the seat whose oldest task goes next, or 0. */
    int64_t next_oldest_ns;
    bool served_guest; /* In its last turn. */
    tl_pace pace;
    uint32_t guest_count; /* What it took on its last visit to a guest. */
    int64_t guest_visit_ns;
} tl_deques_seat;

typedef struct tl_deques {
    tl_deques_seat *seats;
    tl_map occupied;
    uint32_t seat_count;
    uint32_t worker_count;
    uint32_t block;    /* The most tasks that a steal takes. */
    uint32_t fairness; /* A worker's choices between two turns. */
} tl_deques;

static inline void tl_deques_free(tl_deques *deques)
{
    for (uint32_t index = 0; deques->seats != NULL && index < deques->seat_count; index++) {
        tl_deque_free(&deques->seats[index].deque);
    }
    tl_host_free(deques->seats);
    tl_map_free(&deques->occupied);
}

/* False for want of memory; tl_deques_free() is needed either way. */
static inline bool tl_deques_init(tl_deques *deques, const tl_setup *setup, int64_t block,
                                  int64_t fairness, int64_t calm)
{
    deques->seat_count = setup->seats;
    deques->worker_count = setup->max_workers;
    deques->block = (uint32_t)block;
    deques->fairness = (uint32_t)fairness;
    deques->seats = tl_host_alloc_lines(setup->seats * sizeof *deques->seats);
    if (deques->seats == NULL || !tl_map_init(&deques->occupied, setup->seats)) {
        return false;
    }
    calm = calm > 0 && tl_host_prepare_heavy_fence() ? calm : 0;
    for (uint32_t index = 0; index < setup->seats; index++) {
        tl_deque_init(&deques->seats[index].deque, (uint32_t)calm);
        deques->seats[index].until_turn = deques->fairness;
    }
    return true;
}

TL_INLINE tl_deque *tl_deques_at(const tl_deques *deques, uint32_t seat)
{
    return &deques->seats[seat].deque;
}

static inline bool tl_deques_holds_task(const void *deques, uint32_t seat)
{
    return tl_deque_may_hold_task(tl_deques_at(deques, seat));
}

static inline bool tl_deques_have_work(const tl_deques *deques)
{
    return tl_map_any(&deques->occupied, tl_deques_holds_task, deques);
}

/* The next seat that has a task, going round from a random one among the seats from `first` up, or
 * TL_NO_VICTIM. */
static inline int32_t tl_deques_random_victim(tl_deques *deques, tl_seat *seat, uint32_t first)
{
    return tl_map_pick(&deques->occupied, &seat->random, first, tl_deques_holds_task, deques);
}

/* ---- Pushing and taking ---- */

/* Returns how many it took: all, or for want of memory none. A fork is stolen alone, so that a
 * parent which waits for it knows where its work has gone. */
TL_INLINE uint32_t tl_deques_push(tl_deques *deques, const tl_seat *seat, tl_task *const *tasks,
                                  uint32_t count, tl_push_reason reason)
{
    tl_deque *own = tl_deques_at(deques, seat->index);
    if (TL_UNLIKELY(!tl_deque_reserve(own, count))) {
        return 0;
    }
    tl_deque_push(own, tasks, count, reason == TL_PUSH_FORK ? TL_DEQUE_ALONE : 0);
    tl_map_mark(&deques->occupied, seat->index);
    if (reason == TL_PUSH_NEW && seat->is_guest) {
        /* The entries ahead were last read by thieves. */
        tl_host_prefetch((const void *)tl_ring_at(own->own_ring, own->own_bottom + 32));
    }
    if (reason == TL_PUSH_YIELD) {
        deques->seats[seat->index].until_turn = 1;
        deques->seats[seat->index].next_oldest_ns = -1; /* Due, without a look at the clock. */
    }
    return count;
}

TL_INLINE bool tl_deques_retract(tl_deques *deques, const tl_seat *seat, const tl_task *task)
{
    tl_deque *own = tl_deques_at(deques, seat->index);
    if (TL_LIKELY(tl_deque_is_newest(own, task))) {
        return tl_deque_claim(own, own->own_bottom - 1);
    }
    /* A searcher may clear the bit while the newer tasks are out of sight. */
    bool retracted = tl_deque_dig(own, task);
    tl_map_mark(&deques->occupied, seat->index);
    return retracted;
}

/* Follows a steal from a guest. If that took more than the last one left behind, and only moments
 * later, then the guest is still adding tasks. */
static inline void tl_deques_notice_stream(tl_deques_seat *own, uint32_t count)
{
    bool has_grown = count > own->guest_count / 2 + 1;
    own->guest_count = count;
    if (has_grown) {
        int64_t now_ns = tl_host_now_ns();
        if (now_ns - own->guest_visit_ns < 2 * tl_pace_moment_ns()) {
            tl_pace_start(&own->pace, now_ns);
        }
        own->guest_visit_ns = now_ns;
    }
}

/* Takes up to `limit` tasks. Returns the oldest, and keeps the rest in the thief's own deque. */
TL_SLOW_PATH tl_task *tl_deques_steal(tl_deques *deques, tl_seat *seat, uint32_t victim,
                                      uint32_t limit)
{
    tl_deque *own = tl_deques_at(deques, seat->index);
    tl_task *tasks[TL_DEQUE_BLOCK];
    if (limit > 1 && !tl_deque_reserve(own, limit)) {
        limit = 1;
    }
    if (victim == seat->index && own->biased_top != 0) {
        tl_deque_end_bias(own);
    }
    uint32_t count = tl_deque_steal(tl_deques_at(deques, victim), tasks, limit);
    if (victim >= deques->worker_count && count > 1) {
        /* Running these is the guests' turn. */
        deques->seats[seat->index].until_turn = deques->fairness + count;
    }
    if (victim >= deques->worker_count && count < limit) {
        tl_deques_notice_stream(&deques->seats[seat->index], count);
    }
    if (victim != seat->index) {
        tl_tally_add(count > 0 ? &seat->steals : &seat->failed_steals, 1);
    }
    if (count > 1) {
        /* Reversed, since the thief pops the last one first. */
        for (uint32_t low = 1, high = count - 1; low < high; low++, high--) {
            tl_task *task = tasks[low];
            tasks[low] = tasks[high];
            tasks[high] = task;
        }
        tl_deques_push(deques, seat, tasks + 1, count - 1, TL_PUSH_READY);
    }
    return count > 0 ? tasks[0] : NULL;
}

TL_SLOW_PATH bool tl_deques_find_overdue(tl_deques *deques, tl_seat *seat)
{
    tl_deques_seat *own = &deques->seats[seat->index];
    own->until_turn = deques->fairness;
    /* The guests' tasks have no owner to run them, so they get at least every second turn. */
    int32_t victim = tl_deques_random_victim(deques, seat, deques->worker_count);
    bool guest_is_due = victim != TL_NO_VICTIM && !own->served_guest;
    int64_t now_ns = guest_is_due || own->next_oldest_ns < 0 ? 0 : tl_host_now_ns();
    if (!guest_is_due && now_ns >= own->next_oldest_ns) {
        own->next_oldest_ns = now_ns + TL_DEQUES_PATIENCE_NS;
        victim = tl_deque_own_length(&own->deque) > 1 ? (int32_t)seat->index
                                                      : tl_deques_random_victim(deques, seat, 0);
    }
    own->served_guest = victim >= (int32_t)deques->worker_count;
    own->overdue = (uint32_t)(victim + 1);
    return victim != TL_NO_VICTIM;
}

/* Counts one of the worker's choices. True if a task that has been passed over must now go first.
 */
TL_INLINE bool tl_deques_turn_is_up(tl_deques *deques, tl_seat *seat)
{
    tl_deques_seat *own = &deques->seats[seat->index];
    return TL_UNLIKELY(own->overdue != 0) ||
           (TL_UNLIKELY(--own->until_turn == 0) && tl_deques_find_overdue(deques, seat));
}

/* All of a pop but the search for a victim: an overdue task, the worker's own newest, or for a
 * waiting parent one from the worker that took its child. */
TL_INLINE tl_task *tl_deques_pop_near(tl_deques *deques, tl_seat *seat, tl_pop_reason reason)
{
    tl_deques_seat *own = &deques->seats[seat->index];
    tl_task *task = NULL;
    if (reason == TL_POP_FREE && tl_deques_turn_is_up(deques, seat)) {
        task = tl_deques_steal(deques, seat, own->overdue - 1, 1);
        own->overdue = 0;
    }
    task = task != NULL ? task : tl_deque_pop(&own->deque);
    if (task != NULL) {
        return task;
    }
    tl_pace_wait(&own->pace);
    return reason >= 0 ? tl_deques_steal(deques, seat, (uint32_t)reason, 1) : NULL;
}

#endif
