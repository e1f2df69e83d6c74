/* Makes requests. A plain one costs a count, a record and a push: it takes no lock of its task's
 * and reads no clock. A seat keeps its *favourites*, the tasks that it requests again and again, at
 * hand, so that those need no look-up either. */
#include "request.h"

#include "history.h"
#include "keys.h"
#include "record.h"
#include "waiting.h"

/* Inlined, it would look to gcc as if a request on the stack could be freed. */
static TL_NOINLINE void free_delayed(tl__request *request)
{
    tl_host_free(request);
}

void tl__free_request(tl__worker *seat, tl__request *request)
{
    if (TL_UNLIKELY((request->traits & TL__IS_DELAYED) != 0)) {
        free_delayed(request);
    } else if ((request->traits & TL__IS_ON_STACK) == 0) {
        tl__record_free(seat, &request->task);
    }
}

int64_t tl__key_of_request(tl__worker *seat, tl__request *request)
{
    if (!request->has_key) {
        request->has_key = true;
        request->waiting.place.key = tl__queue_is_ordered() ? tl_plain_key(&seat->seat) : 0;
    }
    return request->waiting.place.key;
}

TL_INLINE void *argument_for(const tl__registered *task, void *argument)
{
    return argument != NULL ? argument : task->argument;
}

/* ---- Requests with a rank ---- */

static void rank_locked(tl__worker *seat, tl_request *request, const tl_request_options *options)
{
    tl__registered *task = request->plain.owner;
    if (tl__formula_is(TL_REKEYS)) {
        tl__book_quick_ends_locked(task);
    }
    const tl_attributes *attributes = &task->background.attributes;
    const tl_rank *rank = options->rank;
    request->priority = rank != NULL ? rank->priority : attributes->priority;
    request->boost = 0;
    request->deadline_ns = rank != NULL ? rank->deadline_ns : 0;
    if (request->deadline_ns == 0 && attributes->time_limit_ns != 0) {
        request->deadline_ns = tl_add_ns(request->ready_ns, attributes->time_limit_ns);
    }
    request->cost_ns = options->cost_ns != 0 ? options->cost_ns : attributes->cost_ns;
    if (request->cost_ns == 0) {
        request->cost_ns = tl__mean_run_ns_locked(task);
    }
    tl_facts facts = tl__facts_locked(request);
    bool is_tracked = (request->plain.traits & TL__IS_TRACKED) != 0;
    request->plain.task.flags = TL_TASK_RANKED | (is_tracked ? 0 : TL_TASK_FINAL);
    request->plain.has_key = true;
    request->plain.waiting.place.key =
        tl__queue_is_ordered() ? tl_priority_key(seat->runtime->priority, &facts) : 0;
}

static void push_when_due(tl_runtime *runtime, tl__timer *timer, bool cancelled)
{
    (void)cancelled; /* That is a discard, which the worker will notice. */
    tl_request *request = &TL_CONTAINER(timer, tl__delayed, timer)->request;
    tl_mutex *lock = &request->plain.owner->lock;
    tl__worker *seat = tl__enter(runtime);
    tl_mutex_lock(lock);
    request->stage = TL__QUEUED;
    tl__push(seat, &request->plain.task, TL_PUSH_NEW);
    tl_mutex_unlock(lock);
    tl__leave(seat);
}

static int start_delay(tl_runtime *runtime, tl_request *request)
{
    tl__timer *timer = &((tl__delayed *)request)->timer;
    *timer = (tl__timer){.fire = push_when_due, .purpose = TL__TIMER_DELAY};
    request->stage = TL__NOT_DUE;
    return tl__timer_start(runtime, timer, request->ready_ns);
}

static tl_request *make_full(tl__worker *seat, tl__registered *task, void *argument,
                             unsigned traits)
{
    /* A record that waits long would keep its whole block alive. */
    tl_request *request = (traits & TL__IS_DELAYED) != 0
                              ? tl_host_alloc(sizeof(tl__delayed))
                              : (void *)tl__record_alloc(seat, sizeof *request);
    if (request == NULL) {
        return NULL;
    }
    if ((traits & (TL__HAS_HANDLE | TL__IS_DELAYED | TL__IS_TICK)) != 0 ||
        tl__formula_is(TL_REKEYS) || (tl__marks(task) & TL__ACCOMPANIED) != 0) {
        traits |= TL__IS_TRACKED;
    }
    tl__init_request(&request->plain, task, argument_for(task, argument));
    request->plain.traits = (uint8_t)(traits | TL__IS_FULL);
    request->stage = TL__QUEUED;
    request->is_cancelled = false;
    if ((traits & TL__HAS_HANDLE) != 0) {
        tl_atomic_init(&request->owners, 2);
        tl__latch_init(&request->latch, 1);
    }
    return request;
}

/* A tracked request cannot start before the lock is dropped. Any other is left for the caller to
 * push. */
static int submit_locked(tl__worker *seat, tl_request *request, const tl_request_options *options)
{
    tl__registered *task = request->plain.owner;
    unsigned traits = request->plain.traits;
    if ((tl__marks(task) & TL__REMOVED) != 0) {
        return TL_ESTALE;
    }
    rank_locked(seat, request, options);
    int error = (traits & TL__IS_DELAYED) != 0 ? start_delay(seat->runtime, request) : 0;
    if (error != 0) {
        return error;
    }
    if ((traits & TL__HAS_HANDLE) != 0) {
        tl__keep_task(task);
    }
    if ((traits & TL__IS_TRACKED) != 0) {
        TAILQ_INSERT_TAIL(&task->tracked, request, listed);
    }
    if ((traits & (TL__IS_TRACKED | TL__IS_DELAYED)) == TL__IS_TRACKED) {
        tl__push(seat, &request->plain.task, TL_PUSH_NEW);
    }
    return 0;
}

static TL_NOINLINE int submit_full(tl__worker *seat, tl__registered *task,
                                   const tl_request_options *options, tl_request **handle)
{
    unsigned traits =
        (handle != NULL ? TL__HAS_HANDLE : 0U) | (options->delay_ns > 0 ? TL__IS_DELAYED : 0U);
    tl_request *request = make_full(seat, task, options->argument, traits);
    if (request == NULL) {
        return TL_ENOMEM;
    }
    request->ready_ns = tl_host_deadline_ns(options->delay_ns);
    bool is_tracked = (request->plain.traits & TL__IS_TRACKED) != 0;

    tl__begin_arrival(seat, task);
    tl_mutex_lock(&task->lock);
    int error = submit_locked(seat, request, options);
    tl_mutex_unlock(&task->lock);
    tl__end_arrival(seat);

    if (error != 0) {
        tl__free_request(seat, &request->plain);
    } else if (!is_tracked) {
        tl__push(seat, &request->plain.task, TL_PUSH_NEW);
    } else if (handle != NULL) {
        *handle = request;
    }
    return error;
}

int tl__request_tick_locked(tl__worker *seat, tl__registered *task, int64_t due_ns)
{
    /* Not tl__admit(), which would let a worker catch up on ticks all through a drain. */
    bool is_running = tl_load(&seat->runtime->phase, TL_RELAXED) == TL__RUNNING;
    int error = is_running ? tl__count_queued(seat->runtime) : TL_ESHUTDOWN;
    if (error != 0) {
        return error;
    }
    tl_request *request = make_full(seat, task, NULL, TL__IS_TICK);
    if (request == NULL) {
        tl__uncount_queued(seat->runtime);
        return TL_ENOMEM;
    }
    request->ready_ns = due_ns;
    tl_fetch_add(&task->requested, 1, TL_RELAXED);
    /* This cannot fail: there is no delay, and a removed task has no period. */
    return submit_locked(seat, request, &(tl_request_options){0});
}

/* ---- Any request ---- */

static TL_NOINLINE tl_task *make_plain(tl__worker *seat, tl__registered *task, void *argument)
{
    tl_task *record = tl__record_alloc(seat, sizeof(tl__request));
    if (record != NULL) {
        tl__init_request((tl__request *)record, task, argument);
    }
    return record;
}

TL_INLINE tl_task *make_light(tl__worker *seat, tl__registered *task, void *argument)
{
    tl_task *record = tl__record_alloc(seat, sizeof(tl__light_request));
    if (TL_LIKELY(record != NULL)) {
        tl__task_init(record, TL__LIGHT_REQUEST, task->function, argument);
        ((tl__light_request *)record)->owner = task;
        ((tl__light_request *)record)->key = TL__NO_KEY;
    }
    return record;
}

TL_INLINE int submit(tl__worker *seat, tl__registered *task, const tl_request_options *options,
                     tl_request **handle)
{
    uint32_t marks = tl__marks(task);
    if (handle != NULL || options->rank != NULL || options->delay_ns > 0 ||
        (marks & (TL__RANKS | TL__ACCOMPANIED)) != 0) {
        return submit_full(seat, task, options, handle);
    }
    /* The trace knows a request by its address, which must then stay the same. */
    bool is_light = (marks & (TL__LINKED | TL__PAIRED)) == 0 && task->own_keys->count <= 1 &&
                    !TL__IS_TRACED(seat);
    void *argument = argument_for(task, options->argument);
    tl_task *record =
        TL_LIKELY(is_light) ? make_light(seat, task, argument) : make_plain(seat, task, argument);
    if (TL_UNLIKELY(record == NULL)) {
        return TL_ENOMEM;
    }
    /* Without a rank, what a worker pushes may run newest first. */
    record->flags = seat->seat.is_guest ? 0 : TL_TASK_RANKED | TL_TASK_FINAL;
    tl__push(seat, record, TL_PUSH_NEW);
    return 0;
}

/* ---- Finding the task ---- */

/* One of the tasks that a seat keeps at hand, with a reference. */
struct tl__favourite {
    tl_task_id id;
    tl__registered *task; /* NULL if there is none. */
    tl_task_id last_miss;
};

#ifndef TL__FAVOURITES
#define TL__FAVOURITES 32 /* For each seat. */
#endif

/* Ids that were given out in a row differ in one byte or another, and so get different places. */
TL_INLINE tl__favourite *place_among_favourites(const tl__worker *seat, tl_task_id id)
{
    uint32_t sum_of_bytes = ((uint32_t)id * UINT32_C(0x01010101)) >> 24;
    return &seat->runtime->requests
                ->favourites[seat->seat.index * TL__FAVOURITES + sum_of_bytes % TL__FAVOURITES];
}

static TL_NOINLINE void replace_favourite(tl__favourite *place, tl_task_id id, tl__registered *task)
{
    if (place->task != NULL) {
        tl__drop_task(place->task);
    }
    *place = (tl__favourite){.id = id, .task = task};
}

tl__favourite *tl__make_favourites(const tl_runtime *runtime)
{
    return tl_host_alloc_lines(sizeof(tl__favourite) * TL__FAVOURITES * runtime->seat_count);
}

void tl__forget_favourites(tl_runtime *runtime)
{
    for (size_t index = 0; index < (size_t)runtime->seat_count * TL__FAVOURITES; index++) {
        replace_favourite(&runtime->requests->favourites[index], 0, NULL);
    }
}

/* Ends a request that was counted and then refused. */
static TL_NOINLINE void take_back_request(tl__registered *task)
{
    tl_mutex_lock(&task->lock);
    tl__count_end_and_unlock(task);
}

static TL_NOINLINE tl__registered *count_through_registry(tl__worker *seat, tl_task_id id,
                                                          tl__favourite *place)
{
    tl_registry *registry = seat->runtime->requests->registry;
    tl__registered *task = tl_registry_open(registry, &seat->seat, id);
    if (task == NULL) {
        return NULL;
    }
    tl_fetch_add(&task->requested, 1, TL_RELAXED);
    tl_registry_close(registry, &seat->seat, id);
    /* Only on the second miss in a row, or many tasks in turn would keep ousting each other. */
    if (place->last_miss == id) {
        tl__keep_task(task);
        replace_favourite(place, id, task);
    }
    place->last_miss = id;
    return task;
}

/* Returns the task, or NULL if the id is stale. The request is counted before a removal can look,
 * so the task lives until it has ended. */
TL_INLINE tl__registered *count_request(tl__worker *seat, tl_task_id id)
{
    tl__favourite *place = place_among_favourites(seat, id);
    tl__registered *task = place->task;
    if (TL_UNLIKELY(place->id != id || task == NULL)) {
        return count_through_registry(seat, id, place);
    }
    if (TL_UNLIKELY((tl_fetch_add(&task->requested, 1, TL_RELAXED) & TL__CLOSED) != 0)) {
        take_back_request(task);
        replace_favourite(place, 0, NULL);
        return NULL;
    }
    return task;
}

/* ---- The calls ---- */

TL_INLINE int request_by_id(tl__worker *seat, tl_task_id id, const tl_request_options *options,
                            tl_request **handle)
{
    tl__registered *task = count_request(seat, id);
    if (TL_UNLIKELY(task == NULL)) {
        return TL_ESTALE;
    }
    int error = submit(seat, task, options, handle);
    if (TL_UNLIKELY(error != 0)) {
        take_back_request(task);
    }
    return error;
}

TL_INLINE int make_request(tl_runtime *runtime, tl_task_id id, const tl_request_options *options,
                           tl_request **handle)
{
    int error = tl__check_runtime(runtime);
    if (TL_UNLIKELY(error != 0)) {
        return error;
    }
    tl__worker *seat = tl__enter(runtime);
    error = tl__admit(seat);
    error = error != 0 ? error : tl__count_queued(runtime);
    if (TL_LIKELY(error == 0)) {
        error = request_by_id(seat, id, options, handle);
        if (TL_UNLIKELY(error != 0)) {
            tl__uncount_queued(runtime);
        }
    }
    tl__leave(seat);
    return error;
}

static const tl_request_options no_options;

TL_FAST_PATH int tl_task_request(tl_runtime *runtime, tl_task_id task)
{
    return make_request(runtime, task, &no_options, NULL);
}

TL_FAST_PATH int tl_task_request_with(tl_runtime *runtime, tl_task_id task,
                                      const tl_request_options *options, tl_request **request)
{
    options = options != NULL ? options : &no_options;
    if (options->cost_ns < 0 || options->delay_ns < 0 ||
        (options->rank != NULL && options->rank->deadline_ns < 0)) {
        return TL_EINVAL;
    }
    return make_request(runtime, task, options, request);
}
