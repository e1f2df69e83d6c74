/* Spawned tasks, called jobs here, and their groups. */
#include "record.h"
#include "task.h"

/* What lies behind a tl_group. Workers read `cancelled` for every task while the submitter writes
 * the latch and its own stack, so the gaps keep it on a cache line apart from both. */
typedef struct __attribute__((may_alias)) job_group {
    char gap_before[TL_CACHE_LINE - 8];
    tl_runtime *runtime;
    _Atomic int32_t failure;
    _Atomic uint32_t cancelled;
    char gap_after[TL_CACHE_LINE - 8];
    tl__latch latch;

    /* A guest that spawns many tasks counts them in the latch in advance. What it has not used is
     * its credit, which lies under its seat's lock, and which the wait takes back. */
    _Atomic uint32_t creditor; /* A guest's seat, or one of the values below. */
    uint32_t credit;
} job_group;

enum {
    NO_CREDITOR = 0, /* Seat 0 is a worker's. */
    NO_CREDIT_DURING_WAIT = INT32_MAX,
};

/* A guest becomes the creditor once the group holds so many tasks. */
#ifndef TL__CREDIT_AFTER
#define TL__CREDIT_AFTER 8
#endif
#define CREDIT_AT_ONCE 256

_Static_assert(sizeof(job_group) == sizeof(tl_group), "tl_group is the storage for a job_group");

typedef struct job {
    tl_task task;
    job_group *group;
} job;

/* Only a job with options pays for them. */
typedef struct full_job {
    job job;
    void (*cancelled)(void *argument);
    int32_t priority;
    int64_t deadline_ns;
    int64_t cost_ns;
} full_job;

enum {
    JOB_IS_FULL = 1 << 7
};

static tl__frame frame_of_job(tl_task *task)
{
    job_group *group = ((job *)task)->group;
    return (tl__frame){group != NULL ? &group->latch : NULL, NULL};
}

static int call_cancellation(void *argument)
{
    const full_job *full = argument;
    full->cancelled(full->job.task.argument);
    return TL_ECANCELED;
}

static TL_FAST_PATH tl_task *run_job(tl__worker *worker, tl_task *task)
{
    job_group *group = ((job *)task)->group;
    tl__frame frame = frame_of_job(task);
    tl__uncount_queued(worker->runtime);

    int result = TL_ECANCELED;
    if (TL_LIKELY(!tl__is_discarding(worker->runtime) &&
                  (group == NULL || !tl_load(&group->cancelled, TL_RELAXED)))) {
        result = tl__call(&worker, &frame, task->function, task->argument);
    } else if ((task->flags & JOB_IS_FULL) != 0 && ((full_job *)task)->cancelled != NULL) {
        tl__call(&worker, &frame, call_cancellation, task);
    }

    tl__record_free(worker, task);
    if (group != NULL) {
        tl__keep_first_failure(&group->failure, result);
        tl__owe(worker, &group->latch);
    }
    return NULL;
}

static int64_t key_of_job(tl__worker *seat, const tl_task *task)
{
    if ((task->flags & JOB_IS_FULL) == 0) {
        return tl_plain_key(&seat->seat);
    }
    const full_job *full = (const full_job *)task;
    tl_facts facts = {
        .priority = full->priority,
        .deadline_ns = full->deadline_ns,
        .cost_ns = full->cost_ns,
        .path_ns = full->cost_ns, /* Nothing is known to follow it. */
    };
    return tl_priority_key(seat->runtime->priority, &facts);
}

static int32_t priority_of_job(const tl_task *task)
{
    return ((const full_job *)task)->priority;
}

const tl__kind tl__job_kind = {run_job, frame_of_job, key_of_job, priority_of_job};

static void copy_options(full_job *full, const tl_spawn_options *options)
{
    bool costs_count = (tl_priority_strategy.properties & TL_USES_COSTS) != 0;
    bool is_ranked = options->rank != NULL || (costs_count && options->cost_ns > 0);
    full->job.task.flags = JOB_IS_FULL | (is_ranked ? TL_TASK_RANKED | TL_TASK_FINAL : 0);
    full->cancelled = options->cancelled;
    full->priority = options->rank != NULL ? options->rank->priority : 0;
    full->deadline_ns = options->rank != NULL ? options->rank->deadline_ns : 0;
    full->cost_ns = options->cost_ns;
}

TL_INLINE void count_for_guest(const tl__worker *seat, job_group *group)
{
    uint32_t creditor = tl_load(&group->creditor, TL_RELAXED);
    if (creditor == seat->seat.index) {
        if (TL_UNLIKELY(group->credit == 0)) {
            tl__latch_add(&group->latch, CREDIT_AT_ONCE);
            group->credit = CREDIT_AT_ONCE;
        }
        group->credit--;
    } else if (tl__latch_add(&group->latch, 1) >= TL__CREDIT_AFTER && creditor == NO_CREDITOR) {
        /* Acquires the credit from the release at the end of the last wait. */
        (void)tl_compare_exchange(&group->creditor, &creditor, seat->seat.index, TL_ACQUIRE,
                                  TL_RELAXED);
    }
}

static void take_credit_back(job_group *group)
{
    uint32_t creditor = tl_exchange(&group->creditor, NO_CREDIT_DURING_WAIT, TL_RELAXED);
    if (creditor != NO_CREDITOR && creditor != NO_CREDIT_DURING_WAIT) {
        tl__worker *seat = &group->runtime->seats[creditor];
        tl__occupy(seat);
        uint32_t credit = group->credit;
        group->credit = 0;
        tl__leave(seat);
        tl__latch_subtract(group->runtime, &group->latch, credit);
    }
}

TL_INLINE void count_in_group(tl__worker *seat, job_group *group)
{
    if (seat->seat.is_guest) {
        count_for_guest(seat, group);
    } else if (seat->owed > 0 && seat->owed_latch == &group->latch) {
        seat->owed--; /* A debt to the same latch and the new task cancel out. */
    } else {
        tl__latch_add(&group->latch, 1);
    }
}

TL_INLINE int spawn_from(tl__worker *seat, job_group *group, tl_function function, void *argument,
                         const tl_spawn_options *options)
{
    int error = tl__admit(seat);
    error = error != 0 ? error : tl__count_queued(seat->runtime);
    if (TL_UNLIKELY(error != 0)) {
        return error;
    }
    tl_task *task = tl__record_alloc(seat, options != NULL ? sizeof(full_job) : sizeof(job));
    if (TL_UNLIKELY(task == NULL)) {
        tl__uncount_queued(seat->runtime);
        return TL_ENOMEM;
    }
    tl__task_init(task, TL__JOB, function, argument);
    ((job *)task)->group = group;
    if (options != NULL) {
        copy_options((full_job *)task, options);
    }
    if (group != NULL) {
        count_in_group(seat, group);
    }
    tl__push(seat, task, TL_PUSH_NEW);
    return 0;
}

TL_INLINE int spawn_job(tl_runtime *runtime, job_group *group, tl_function function, void *argument,
                        const tl_spawn_options *options)
{
    int error = function != NULL ? tl__check_runtime(runtime) : TL_EINVAL;
    if (TL_UNLIKELY(error != 0)) {
        return error;
    }
    tl__worker *seat = tl__enter(runtime);
    error = spawn_from(seat, group, function, argument, options);
    tl__leave(seat);
    return error;
}

TL_FAST_PATH int tl_spawn(tl_runtime *runtime, tl_function function, void *argument)
{
    return spawn_job(runtime, NULL, function, argument, NULL);
}

TL_FAST_PATH int tl_spawn_with(tl_runtime *runtime, tl_function function, void *argument,
                               const tl_spawn_options *options)
{
    job_group *group = options != NULL ? (job_group *)options->group : NULL;
    if ((group != NULL && group->runtime != runtime) || (options != NULL && options->cost_ns < 0)) {
        return TL_EINVAL;
    }
    return spawn_job(runtime, group, function, argument, options);
}

void tl_group_init(tl_group *group, tl_runtime *runtime)
{
    job_group *self = (job_group *)group;
    if (self != NULL) {
        self->runtime = runtime;
        tl_atomic_init(&self->failure, 0);
        tl_atomic_init(&self->cancelled, false);
        tl__latch_init(&self->latch, 0);
        tl_atomic_init(&self->creditor, NO_CREDITOR);
        self->credit = 0;
    }
}

TL_FAST_PATH int tl_group_spawn(tl_group *group, tl_function function, void *argument)
{
    job_group *self = (job_group *)group;
    return self != NULL ? spawn_job(self->runtime, self, function, argument, NULL) : TL_EINVAL;
}

int tl_group_wait(tl_group *group)
{
    job_group *self = (job_group *)group;
    int error = self != NULL ? tl__check_runtime(self->runtime) : TL_EINVAL;
    error = error != 0 ? error : tl__check_wait(self->runtime, &self->latch);
    if (error != 0) {
        return error;
    }
    take_credit_back(self);
    tl__latch_wait(self->runtime, &self->latch, NULL);
    tl_store(&self->creditor, NO_CREDITOR, TL_RELEASE);
    tl_store(&self->cancelled, false, TL_RELAXED);
    return tl_exchange(&self->failure, 0, TL_RELAXED);
}

void tl_group_cancel(tl_group *group)
{
    job_group *self = (job_group *)group;
    if (self != NULL) {
        tl_store(&self->cancelled, true, TL_RELAXED);
    }
}

int tl_run(tl_runtime *runtime, tl_function function, void *argument)
{
    tl_group group;
    tl_group_init(&group, runtime);
    int error = tl_group_spawn(&group, function, argument);
    return error != 0 ? error : tl_group_wait(&group);
}
