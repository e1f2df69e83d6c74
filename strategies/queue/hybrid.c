/* Work stealing for plain tasks, and one shared order for the tasks that carry a rank. A plain task
 * counts as priority 0, and now and then each side gets a turn whatever the other holds.
 *
 * Wins as a default: a program pays for order only on the tasks that ask for it.
 * Loses to multiqueue when many cores all run short ranked tasks, which share one lock here.
 */
#include "containers/deques.h"
#include "containers/lanes.h"

enum {
    BLOCK,
    FAIRNESS,
    CALM
};

const tl_strategy tl_queue_strategy = {
    .name = "hybrid",
    .summary = "Work stealing for plain tasks, priority order for ranked ones",
    .properties = TL_WORK_CONSERVING | TL_HONOURS_PRIORITIES,
    .parameters =
        {
            [BLOCK] = {TL_DEQUES_BLOCK_PARAMETER},
            [FAIRNESS] = {TL_DEQUES_FAIRNESS_PARAMETER},
            [CALM] = {TL_DEQUES_CALM_PARAMETER},
        },
};

struct tl_queue {
    tl_deques plain;
    tl_lanes ranked;
    struct {
        alignas(TL_CACHE_LINE) tl_pace mail;
    } workers[];
};

tl_queue *tl_queue_create(const tl_setup *setup)
{
    tl_queue *queue =
        tl_host_alloc_lines(sizeof *queue + setup->max_workers * sizeof *queue->workers);
    if (queue == NULL) {
        return NULL;
    }
    tl_lanes_init(&queue->ranked);
    if (!tl_deques_init(&queue->plain, setup, setup->parameters[BLOCK], setup->parameters[FAIRNESS],
                        setup->parameters[CALM])) {
        tl_queue_destroy(queue);
        return NULL;
    }
    return queue;
}

void tl_queue_destroy(tl_queue *queue)
{
    tl_deques_free(&queue->plain);
    tl_lanes_free(&queue->ranked);
    tl_host_free(queue);
}

static inline bool is_ranked(const tl_task *task)
{
    return (task->flags & TL_TASK_RANKED) != 0;
}

tl_pushed tl_queue_push(tl_queue *queue, tl_seat *seat, tl_task *const *tasks, uint32_t count,
                        tl_push_reason reason)
{
    uint32_t alike = 1;
    while (alike < count &&
           ((tasks[alike]->flags ^ tasks[0]->flags) & (TL_TASK_RANKED | TL_TASK_FINAL)) == 0) {
        alike++;
    }
    if (reason != TL_PUSH_FORK && is_ranked(tasks[0])) {
        return (tl_pushed){tl_lanes_push(&queue->ranked, seat, tasks, alike), TL_ANY_WORKER};
    }
    return (tl_pushed){tl_deques_push(&queue->plain, seat, tasks, alike, reason), TL_ANY_WORKER};
}

bool tl_queue_offer(tl_queue *queue, tl_seat *seat, const tl_task *task)
{
    return !is_ranked(task) && !tl_lanes_have_work(&queue->ranked) &&
           !tl_deques_turn_is_up(&queue->plain, seat);
}

static inline tl_task *pop_plain(tl_queue *queue, tl_seat *seat, tl_pop_reason reason)
{
    tl_task *task = tl_deques_pop_near(&queue->plain, seat, reason);
    /* A second try is cheaper than the search that would follow a lost race. */
    for (int attempt = 0; task == NULL && attempt < 2; attempt++) {
        int32_t victim = tl_deques_random_victim(&queue->plain, seat, 0);
        if (victim == TL_NO_VICTIM) {
            break;
        }
        task = tl_deques_steal(&queue->plain, seat, (uint32_t)victim, queue->plain.block);
    }
    return task;
}

static tl_task *pop_either(tl_queue *queue, tl_seat *seat, tl_pop_reason reason)
{
    bool ranked_first = true;
    if (tl_deques_have_work(&queue->plain)) {
        int64_t plain_key = tl_plain_key(seat);
        /* A waiting task keeps to its own children, which are plain. */
        ranked_first = reason == TL_POP_FREE && tl_heap_top_key(&queue->ranked.heap) >= plain_key;
        if (tl_random_below(&seat->random, queue->plain.fairness + 1) == 0) {
            ranked_first = !ranked_first;
        }
    }
    tl_task *task = ranked_first ? NULL : pop_plain(queue, seat, reason);
    return task != NULL ? task : tl_lanes_pop(&queue->ranked);
}

static TL_NOINLINE TL_FAST_PATH tl_task *sort_and_pop(tl_queue *queue, tl_seat *seat,
                                                      tl_pop_reason reason)
{
    tl_pace *pace = &queue->workers[seat->index].mail;
    if (tl_heap_size(&queue->ranked.heap) == 0) {
        tl_pace_wait(pace);
    }
    if (!tl_pace_holds(pace) && tl_lanes_have_mail(&queue->ranked)) {
        uint32_t sorted = 0;
        tl_task *homeless = tl_lanes_sort_mail(&queue->ranked, &sorted);
        if (homeless != NULL) {
            return homeless;
        }
        if (sorted > 1) {
            tl_pace_start(pace, tl_host_now_ns());
        }
    }
    return pop_either(queue, seat, reason);
}

tl_task *tl_queue_pop(tl_queue *queue, tl_seat *seat, tl_pop_reason reason)
{
    if (tl_lanes_have_work(&queue->ranked)) {
        return sort_and_pop(queue, seat, reason);
    }
    return pop_plain(queue, seat, reason);
}

bool tl_queue_retract(tl_queue *queue, tl_seat *seat, tl_task *task)
{
    if (TL_UNLIKELY(is_ranked(task))) {
        return tl_heap_remove(&queue->ranked.heap, task);
    }
    return tl_deques_retract(&queue->plain, seat, task);
}

void tl_queue_rekey(tl_queue *queue, tl_seat *seat, tl_task *task, int64_t key)
{
    if (is_ranked(task)) {
        tl_heap_rekey(&queue->ranked.heap, task, key);
    }
}

bool tl_queue_has_work(const tl_queue *queue, unsigned worker)
{
    return tl_lanes_have_work(&queue->ranked) || tl_deques_have_work(&queue->plain);
}

tl_task *tl_queue_surrender(tl_queue *queue, tl_seat *seat)
{
    return NULL; /* What a worker leaves behind can be stolen. */
}

size_t tl_queue_depth(const tl_queue *queue, unsigned seat)
{
    size_t ranked = seat == 0 ? tl_lanes_size(&queue->ranked) : 0;
    return ranked + tl_deque_length(tl_deques_at(&queue->plain, seat));
}
