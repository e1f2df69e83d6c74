/* Batches, and the permits that chain them. */
#include "task.h"

typedef struct batch_item {
    tl_task task;
    tl_batch *batch;
} batch_item;

/* The steps of a batch's life, each taken once. */
enum {
    BATCH_CLAIMED = 1 << 0,  /* It was started, or it follows another batch. */
    BATCH_RESERVED = 1 << 1, /* Some batch is becoming its follower, */
    BATCH_FOLLOWED = 1 << 2, /* and `follower` now names it. */
    BATCH_ENDED = 1 << 3,
};

struct tl_batch {
    tl_runtime *runtime;
    tl_batch *follower; /* The permit. */
    uint64_t ended_by;  /* A stretch of the trace, or 0. Until its items end, its predecessor's. */
    uint32_t count;
    _Atomic uint32_t steps;
    _Atomic uint32_t references; /* The handle, and the run until it ends. */
    _Atomic int32_t failure;
    _Atomic uint32_t open_items;
    tl__latch latch;
    batch_item items[]; /* And after them a pointer to each, as the queue takes them. */
};

static tl_task **tasks_of(tl_batch *batch)
{
    return (tl_task **)&batch->items[batch->count];
}

static void drop_batch(tl_batch *batch)
{
    /* Releases this use of the batch; the last one acquires the other. */
    if (tl_fetch_sub(&batch->references, 1, TL_ACQ_REL) == 1) {
        tl_host_free(batch);
    }
}

static void pass_permit(const tl_batch *ended, tl_batch *follower)
{
    follower->ended_by = ended->ended_by;
    if (tl_load(&ended->failure, TL_RELAXED) != 0) {
        tl_store(&follower->failure, TL_ECANCELED, TL_RELAXED);
    }
}

/* Ends a batch. Returns its follower, if that has come already, with the permit passed on. */
static tl_batch *end_batch(tl_batch *batch)
{
    /* This and follow() meet on one word: whichever comes second sees the other's work, and starts
     * the follower. */
    uint32_t steps = tl_fetch_or(&batch->steps, BATCH_ENDED, TL_ACQ_REL);
    tl_batch *follower = (steps & BATCH_FOLLOWED) != 0 ? batch->follower : NULL;
    if (follower != NULL) {
        pass_permit(batch, follower);
    }
    tl__latch_subtract(batch->runtime, &batch->latch, 1);
    drop_batch(batch);
    return follower;
}

/* Ends the batches at the front of a chain that have nothing to run, and returns the next, or NULL.
 */
static tl_batch *first_with_work(tl_batch *batch)
{
    while (batch != NULL && (batch->count == 0 || tl_load(&batch->failure, TL_RELAXED) != 0)) {
        batch = end_batch(batch);
    }
    return batch;
}

static void start_chain(tl__worker *seat, tl_batch *batch)
{
    batch = first_with_work(batch);
    if (batch != NULL) {
        TL__TRACE(seat,
                  tl__trace_order(seat->runtime, batch->ended_by, tasks_of(batch), batch->count));
        tl__push_many(seat, tasks_of(batch), batch->count, TL_PUSH_NEW);
    }
}

static tl__frame frame_of_item(tl_task *task)
{
    return (tl__frame){&((batch_item *)task)->batch->latch, NULL};
}

static tl_task *run_item(tl__worker *worker, tl_task *task)
{
    tl_batch *batch = ((batch_item *)task)->batch;
    tl__frame frame = frame_of_item(task);
    int result = tl__is_discarding(worker->runtime)
                     ? TL_ECANCELED
                     : tl__call(&worker, &frame, task->function, task->argument);
    tl__keep_first_failure(&batch->failure, result);
    /* Releases this item's work; the last one acquires all of it, for the follower. */
    if (tl_fetch_sub(&batch->open_items, 1, TL_ACQ_REL) != 1) {
        return NULL;
    }
    TL__TRACE(worker, batch->ended_by = tl__trace_gather(worker->runtime, &batch->latch));
    tl_batch *next = first_with_work(end_batch(batch));
    return next != NULL ? tl__pass_on(worker, tasks_of(next), next->count) : NULL;
}

const tl__kind tl__item_kind = {.run = run_item, .frame = frame_of_item};

static tl_batch *build_batch(tl_runtime *runtime, const tl_item *items, uint32_t count,
                             uint32_t steps)
{
    tl_batch *batch = tl_host_alloc(sizeof *batch + count * (sizeof(batch_item) + sizeof(void *)));
    if (batch == NULL) {
        return NULL;
    }
    batch->runtime = runtime;
    batch->follower = NULL;
    batch->ended_by = 0;
    batch->count = count;
    tl_atomic_init(&batch->steps, steps);
    tl_atomic_init(&batch->references, 2);
    tl_atomic_init(&batch->failure, 0);
    tl_atomic_init(&batch->open_items, count);
    tl__latch_init(&batch->latch, 1);
    for (uint32_t index = 0; index < count; index++) {
        batch_item *item = &batch->items[index];
        tl__task_init(&item->task, TL__ITEM, items[index].function, items[index].argument);
        item->batch = batch;
        tasks_of(batch)[index] = &item->task;
    }
    return batch;
}

static int follow(tl__worker *seat, tl_batch *batch, tl_batch *after)
{
    if ((tl_fetch_or(&after->steps, BATCH_RESERVED, TL_RELAXED) & BATCH_RESERVED) != 0) {
        return TL_EBUSY;
    }
    after->follower = batch;
    if ((tl_fetch_or(&after->steps, BATCH_FOLLOWED, TL_ACQ_REL) & BATCH_ENDED) != 0) {
        pass_permit(after, batch);
        start_chain(seat, batch);
    }
    return 0;
}

static bool items_are_valid(const tl_item *items, size_t count)
{
    if (count > INT32_MAX || (items == NULL && count > 0)) {
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        if (items[index].function == NULL) {
            return false;
        }
    }
    return true;
}

int tl_batch_create(tl_batch **batch, tl_runtime *runtime, const tl_item *items, size_t count,
                    tl_batch *after)
{
    int error = tl__check_runtime(runtime);
    if (error != 0) {
        return error;
    }
    if (batch == NULL || !items_are_valid(items, count) || (after && after->runtime != runtime)) {
        return TL_EINVAL;
    }
    tl_batch *built = build_batch(runtime, items, (uint32_t)count, after ? BATCH_CLAIMED : 0);
    if (built == NULL) {
        return TL_ENOMEM;
    }
    tl__worker *seat = tl__enter(runtime);
    error = tl__admit(seat);
    if (error == 0 && after != NULL) {
        error = follow(seat, built, after);
    }
    tl__leave(seat);
    if (error != 0) {
        tl_host_free(built);
        return error;
    }
    *batch = built; // NOLINT(clang-analyzer-unix.Malloc): the handle's reference keeps it
    return 0;
}

static bool claim_batch(tl_batch *batch)
{
    return (tl_fetch_or(&batch->steps, BATCH_CLAIMED, TL_RELAXED) & BATCH_CLAIMED) == 0;
}

int tl_batch_start(tl_batch *batch)
{
    int error = batch != NULL ? tl__check_runtime(batch->runtime) : TL_EINVAL;
    if (error != 0) {
        return error;
    }
    tl__worker *seat = tl__enter(batch->runtime);
    error = tl__admit(seat);
    if (error == 0 && !claim_batch(batch)) {
        error = TL_EBUSY;
    }
    if (error == 0) {
        start_chain(seat, batch);
    }
    tl__leave(seat);
    return error;
}

int tl_batch_wait(tl_batch *batch)
{
    int error = batch != NULL ? tl__check_runtime(batch->runtime) : TL_EINVAL;
    error = error != 0 ? error : tl__check_wait(batch->runtime, &batch->latch);
    if (error != 0) {
        return error;
    }
    TL__TRACE_IN(batch->runtime, tl__trace_pause());
    tl__latch_wait(batch->runtime, &batch->latch, NULL);
    TL__TRACE_IN(batch->runtime, tl__trace_resume_after(batch->runtime, batch->ended_by));
    return tl_load(&batch->failure, TL_RELAXED);
}

void tl_batch_release(tl_batch *batch)
{
    if (batch == NULL || tl__is_forked(batch->runtime)) {
        return;
    }
    if (claim_batch(batch)) {
        tl_store(&batch->failure, TL_ECANCELED, TL_RELAXED);
        first_with_work(batch);
    }
    drop_batch(batch);
}
