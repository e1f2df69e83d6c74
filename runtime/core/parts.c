/* The lists that tie the runtime together: its slots, its parts and its kinds of task. */
#include <tasklab/slot/blocked.h>
#include <tasklab/slot/registry.h>

#include "record.h"
#include "task.h"

const char *const tl__slot_names[TL_SLOT_COUNT] = {TL_SLOT_NAMES};

const tl_strategy *const tl__strategies[TL_SLOT_COUNT] = {
    [TL_SLOT_QUEUE] = &tl_queue_strategy,       [TL_SLOT_REGISTRY] = &tl_registry_strategy,
    [TL_SLOT_PRIORITY] = &tl_priority_strategy, [TL_SLOT_BLOCKED] = &tl_blocked_strategy,
    [TL_SLOT_TUNER] = &tl_tuner_strategy,       [TL_SLOT_IDLE] = &tl_idle_strategy,
};

static int create_scheduler(tl_runtime *runtime)
{
    int error = tl_priority_create(&runtime->priority, &runtime->setups[TL_SLOT_PRIORITY]);
    if (error != 0) {
        return error;
    }
    error = tl_idle_create(&runtime->idle, &runtime->setups[TL_SLOT_IDLE]);
    if (error == 0) {
        runtime->queue = tl_queue_create(&runtime->setups[TL_SLOT_QUEUE]);
        if (runtime->queue != NULL) {
            for (unsigned index = 0; index < runtime->seat_count; index++) {
                runtime->seats[index].queue = runtime->queue;
            }
            return 0;
        }
        error = TL_ENOMEM;
        tl_idle_destroy(runtime->idle);
    }
    tl_priority_destroy(runtime->priority);
    return error;
}

static int destroy_scheduler(tl_runtime *runtime)
{
    tl_queue_destroy(runtime->queue);
    tl_idle_destroy(runtime->idle);
    tl_priority_destroy(runtime->priority);
    return 0;
}

static const tl__part scheduler_part = {.create = create_scheduler, .destroy = destroy_scheduler};

extern const tl__part tl__futures_part;
extern const tl__part tl__sizing_part;
extern const tl__part tl__timers_part;
extern const tl__part tl__tuning_part;
extern const tl__part tl__requests_part;

/* Created and stopped in this order, and destroyed in reverse. */
const tl__part *const tl__parts[] = {
    &tl__records_part, &scheduler_part,    &tl__sizing_part,  &tl__timers_part,
    &tl__tuning_part,  &tl__requests_part, &tl__futures_part,
#ifndef TL_SIMULATED
    &tl__trace_part,
#endif
};

const unsigned tl__part_count = TL_LENGTH(tl__parts);

extern const tl__kind tl__job_kind;
extern const tl__kind tl__fork_kind;
extern const tl__kind tl__node_kind;
extern const tl__kind tl__item_kind;
extern const tl__kind tl__request_kind;
extern const tl__kind tl__light_request_kind;
extern const tl__kind tl__future_kind;

const tl__kind *const tl__kinds[TL__KIND_COUNT] = {
    [TL__JOB] = &tl__job_kind,         [TL__FORK] = &tl__fork_kind,
    [TL__NODE] = &tl__node_kind,       [TL__ITEM] = &tl__item_kind,
    [TL__REQUEST] = &tl__request_kind, [TL__LIGHT_REQUEST] = &tl__light_request_kind,
    [TL__FUTURE] = &tl__future_kind,
};
