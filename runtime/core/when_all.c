/* tl_when_all(). The list that it gives lies in the future's own memory, which therefore lasts
 * until both are given up. */
#include "inputs.h"

typedef struct gathering {
    tl_future future;
    tl_values list; /* Its items are NULL if no values are wanted. */
    struct gathering *next_to_release;
    _Atomic uint32_t open;    /* Inputs that have not ended, and one while it is being built. */
    _Atomic uint32_t holders; /* The future, and the list once it has been given. */
    _Atomic int32_t failure;
    uint32_t count;
    tl_future *inputs[];
} gathering;

static void free_gathering(tl_future *future)
{
    /* Releases this holder's use; the last one acquires the other's. */
    if (tl_fetch_sub(&((gathering *)future)->holders, 1, TL_ACQ_REL) == 1) {
        tl_host_free(future);
    }
}

/* Lists may nest as deeply as a chain is long, so the inner ones wait their turn. */
static void release_list(void *list)
{
    gathering *pending = TL_CONTAINER(list, gathering, list);
    pending->next_to_release = NULL;
    while (pending != NULL) {
        gathering *self = pending;
        pending = self->next_to_release;
        for (uint32_t index = 0; index < self->count; index++) {
            tl_value *item = &self->list.items[index];
            if (item->release == release_list) {
                gathering *inner = TL_CONTAINER(item->pointer, gathering, list);
                inner->next_to_release = pending;
                pending = inner;
            } else {
                tl_value_release(item);
            }
        }
        free_gathering(&self->future);
    }
}

static void count_down(gathering *self, tl__agenda *agenda)
{
    /* Releases an input's result; the last one acquires them all. */
    if (tl_fetch_sub(&self->open, 1, TL_ACQ_REL) == 1) {
        tl__agenda_finish(agenda, &self->future);
    }
}

static void notify_gathering(tl_future *future, tl_future *input, tl__agenda *agenda)
{
    gathering *self = (gathering *)future;
    tl__keep_first_failure(&self->failure, input->error);
    count_down(self, agenda);
}

static void finish_gathering(tl_future *future, tl__agenda *agenda)
{
    gathering *self = (gathering *)future;
    if (!tl__future_claim(future)) {
        tl__future_end(future, TL_ECANCELED, agenda);
        return;
    }
    tl_value *items = self->list.items;
    for (uint32_t index = 0; index < self->count; index++) {
        tl__take_input(future, self->inputs[index], items != NULL ? &items[index] : NULL);
    }
    if (items != NULL) {
        tl_fetch_add(&self->holders, 1, TL_RELAXED);
        future->value = (tl_value){.pointer = &self->list, .release = release_list};
    }
    tl__future_end(future, tl_load(&self->failure, TL_RELAXED), agenda);
}

static void cancel_gathering(tl_future *future, tl__agenda *agenda)
{
    gathering *self = (gathering *)future;
    tl__cancel_inputs(self->inputs, self->count, NULL, agenda);
}

static const tl__future_type gathering_type = {
    .notify = notify_gathering,
    .finish = finish_gathering,
    .cancel = cancel_gathering,
    .free = free_gathering,
    .needs_all_inputs = true,
};

static gathering *build_gathering(tl_runtime *runtime, tl_future *const *inputs, uint32_t count,
                                  bool with_values)
{
    size_t bytes_per_input = sizeof(tl_future *) + (with_values ? sizeof(tl_value) : 0);
    gathering *self = tl_host_alloc(sizeof *self + count * bytes_per_input);
    if (self == NULL) {
        return NULL;
    }
    tl__future_init(&self->future, &gathering_type, runtime, NULL);
    self->future.has_inputs = true;
    self->list = (tl_values){count, with_values ? (tl_value *)&self->inputs[count] : NULL};
    tl_atomic_init(&self->open, count + 1);
    tl_atomic_init(&self->holders, 1);
    tl_atomic_init(&self->failure, 0);
    self->count = count;
    for (uint32_t index = 0; index < count; index++) {
        self->inputs[index] = inputs[index];
        self->future.needs_others |= inputs[index]->needs_others;
    }
    return self;
}

static int gather(tl_future **future, tl_runtime *runtime, tl_future *const *inputs, size_t count,
                  bool with_values)
{
    int error = future != NULL ? tl__check_inputs(runtime, inputs, count) : TL_EINVAL;
    if (error != 0) {
        return error;
    }
    gathering *self = build_gathering(runtime, inputs, (uint32_t)count, with_values);
    error = self != NULL ? tl__admit_visit(runtime) : TL_ENOMEM;
    if (error != 0) {
        tl_host_free(self);
        return error;
    }
    *future = &self->future;
    tl__agenda agenda = {0};
    tl__attach_inputs(&self->future, self->inputs, self->count, &agenda);
    count_down(self, &agenda);
    tl__agenda_run(&agenda);
    tl__end_visit(runtime);
    return 0;
}

int tl_when_all(tl_future **future, tl_runtime *runtime, tl_future *const *inputs, size_t count)
{
    return gather(future, runtime, inputs, count, true);
}

int tl_when_all_done(tl_future **future, tl_runtime *runtime, tl_future *const *inputs,
                     size_t count)
{
    return gather(future, runtime, inputs, count, false);
}
