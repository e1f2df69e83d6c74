/* Work stealing: each worker runs its own newest task, and one that has none takes a block of the
 * oldest from another. No locks.
 *
 * Wins on short tasks and on many cores, since workers rarely touch the same memory.
 * Loses on tail latency, because an old task can sit beneath newer ones. It ignores priorities.
 */
#include "containers/deques.h"

enum {
    BLOCK,
    TRIES,
    FAIRNESS,
    CALM
};

const tl_strategy tl_queue_strategy = {
    .name = "steal",
    .summary = "A lock-free deque per worker; thieves take a block",
    .properties = TL_WORK_CONSERVING,
    .parameters =
        {
            [BLOCK] = {TL_DEQUES_BLOCK_PARAMETER},
            [TRIES] = {"tries", "Victims to try in one pop", 2, 1, 1024},
            [FAIRNESS] = {TL_DEQUES_FAIRNESS_PARAMETER},
            [CALM] = {TL_DEQUES_CALM_PARAMETER},
        },
};

struct tl_queue {
    tl_deques deques;
    int64_t tries;
};

/* The next seat with work, counting from a random one, so that thieves spread out. */
static int32_t choose_victim(tl_queue *queue, tl_seat *thief)
{
    return tl_deques_random_victim(&queue->deques, thief, 0);
}

tl_queue *tl_queue_create(const tl_setup *setup)
{
    tl_queue *queue = tl_host_alloc_lines(sizeof *queue);
    if (queue == NULL) {
        return NULL;
    }
    queue->tries = setup->parameters[TRIES];
    if (!tl_deques_init(&queue->deques, setup, setup->parameters[BLOCK],
                        setup->parameters[FAIRNESS], setup->parameters[CALM])) {
        tl_queue_destroy(queue);
        return NULL;
    }
    return queue;
}

void tl_queue_destroy(tl_queue *queue)
{
    tl_deques_free(&queue->deques);
    tl_host_free(queue);
}

tl_pushed tl_queue_push(tl_queue *queue, tl_seat *seat, tl_task *const *tasks, uint32_t count,
                        tl_push_reason reason)
{
    return (tl_pushed){tl_deques_push(&queue->deques, seat, tasks, count, reason), TL_ANY_WORKER};
}

bool tl_queue_offer(tl_queue *queue, tl_seat *seat, const tl_task *task)
{
    return !tl_deques_turn_is_up(&queue->deques, seat);
}

tl_task *tl_queue_pop(tl_queue *queue, tl_seat *seat, tl_pop_reason reason)
{
    tl_task *task = tl_deques_pop_near(&queue->deques, seat, reason);
    for (int64_t attempt = 0; task == NULL && attempt < queue->tries; attempt++) {
        int32_t victim = choose_victim(queue, seat);
        if (victim == TL_NO_VICTIM) {
            break;
        }
        task = tl_deques_steal(&queue->deques, seat, (uint32_t)victim, queue->deques.block);
    }
    return task;
}

bool tl_queue_retract(tl_queue *queue, tl_seat *seat, tl_task *task)
{
    return tl_deques_retract(&queue->deques, seat, task);
}

void tl_queue_rekey(tl_queue *queue, tl_seat *seat, tl_task *task, int64_t key)
{
}

bool tl_queue_has_work(const tl_queue *queue, unsigned worker)
{
    return tl_deques_have_work(&queue->deques);
}

tl_task *tl_queue_surrender(tl_queue *queue, tl_seat *seat)
{
    return NULL; /* What a worker leaves behind can be stolen. */
}

size_t tl_queue_depth(const tl_queue *queue, unsigned seat)
{
    return tl_deque_length(tl_deques_at(&queue->deques, seat));
}
