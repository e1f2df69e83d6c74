/* The recorder behind TASKLAB_TRACE, which turns a run into a graph of stretches.
 *
 * A task's clocks run only inside its function, and stop at every point of core/trace.h. Its last
 * stretch gets an id when the task starts, so that this can be noted under the task's latch before
 * that opens; the others get theirs as they are cut off.
 */
#include <stdlib.h>

#include "../core/task.h"
#include "stretch.h"

/* NULL outside a recorded task. A coroutine must ask again after anything that may suspend it. */
static tl__stretch *running_stretch(void)
{
    const tl__worker *worker = tl__this_worker();
    return worker != NULL && !tl__is_forked(worker->runtime) ? worker->thread->stretch : NULL;
}

/* ---- Tasks ---- */

static tl__stretch new_task(tl__trace *trace)
{
    return (tl__stretch){.trace = trace, .task = tl__trace_new_id(), .pauses = 1};
}

static void take_causes(tl__stretch *self, const tl_task *task)
{
    tl__causes noted = tl__notes_take(&self->trace->notes, task);
    self->causes.arrival_ns = noted.arrival_ns != 0 ? noted.arrival_ns : tl_host_now_ns();
    tl__stretch_follow_all(self, &noted);
}

/* The latch under which a task is noted, or NULL. Those of futures and of registered tasks are
 * seldom waited for, so nothing would clear their notes; a request's handle has one of its own. */
static const tl__latch *latch_to_note(tl_task *task)
{
    if (task->kind == TL__FUTURE) {
        return NULL;
    }
    tl__frame frame = tl__kinds[task->kind]->frame(task);
    return task->kind != TL__REQUEST || frame.parent != NULL ? frame.latch : NULL;
}

static void begin_task(tl__stretch *self, tl_task *task)
{
    self->undecided = NULL;
    take_causes(self, task);
    const tl__latch *latch = latch_to_note(task);
    if (latch != NULL) {
        tl__trace_note(self->trace, latch, self->task, self->causes.arrival_ns);
    }
}

tl_task *tl__trace_run(tl__worker *worker, tl_task *task)
{
    tl__thread *thread = worker->thread;
    tl__stretch *outer = thread->stretch;
    tl__stretch_stop_clocks(outer);
    tl__stretch self = new_task(worker->runtime->trace);
    if (task->kind == TL__REQUEST) {
        self.undecided = task;
    } else {
        begin_task(&self, task);
    }

    thread->stretch = &self;
    tl_task *next = tl__kinds[task->kind]->run(worker, task);
    if (!self.has_ended && self.undecided == NULL && running_stretch() != NULL) {
        tl__stretch_write(&self, self.task);
    }
    thread->stretch = outer;
    tl__stretch_start_clocks(outer);
    return next;
}

int tl__trace_call(tl_function function, void *argument)
{
    tl__stretch *self = running_stretch();
    if (self == NULL) {
        return function(argument);
    }
    if (self->undecided != NULL) {
        begin_task(self, self->undecided);
    }
    self->has_returned = false;
    tl__stretch_start_clocks(self);
    int result = function(argument);
    self = running_stretch();
    if (self != NULL) {
        self->has_returned = true;
    }
    tl__stretch_stop_clocks(self);
    return result;
}

/* The child borrows its parent's record, since a coroutine may suspend inside it and come back with
 * another. */
int tl__trace_join(tl_task *child)
{
    tl__stretch *self = running_stretch();
    if (self == NULL) {
        return child->function(child->argument);
    }
    tl__stretch_stop_clocks(self);
    tl__stretch parent = *self;
    *self = new_task(parent.trace);
    take_causes(self, child);
    int result = tl__trace_call(child->function, child->argument);

    self = running_stretch();
    if (self != NULL) {
        parent.trace = self->trace;
        tl__stretch_follow(&parent, tl__stretch_cut(self));
        *self = parent;
        tl__stretch_start_clocks(self);
    }
    return result;
}

/* ---- Order between tasks ---- */

static void precede(tl_runtime *runtime, const tl_task *const *tasks, uint32_t count)
{
    tl__stretch *self = running_stretch();
    tl__stretch_stop_clocks(self);
    int64_t arrival_ns = self != NULL ? self->causes.arrival_ns : 0;
    uint64_t cause =
        self != NULL ? tl__stretch_cut(self) : tl__outside_submit(runtime->trace, &arrival_ns);
    for (uint32_t index = 0; index < count; index++) {
        tl__trace_note(runtime->trace, tasks[index], cause, arrival_ns);
    }
    tl__stretch_start_clocks(self);
}

void tl__trace_push(tl_runtime *runtime, tl_task *const *tasks, uint32_t count,
                    tl_push_reason reason)
{
    if (count > 0 && reason != TL_PUSH_RETURNED) {
        precede(runtime, (const tl_task *const *)tasks, count);
    }
}

void tl__trace_precede(tl_runtime *runtime, const tl_task *task)
{
    precede(runtime, &task, 1);
}

void tl__trace_order(tl_runtime *runtime, uint64_t cause, tl_task *const *tasks, uint32_t count)
{
    for (uint32_t index = 0; index < count && cause != 0; index++) {
        tl__trace_note(runtime->trace, tasks[index], cause, 0);
    }
}

void tl__trace_require(uint64_t cause)
{
    tl__stretch *self = running_stretch();
    if (self != NULL && self->undecided != NULL) {
        tl__stretch_follow(self, cause);
    }
}

void tl__trace_pause(void)
{
    tl__stretch *self = running_stretch();
    if (self != NULL) {
        tl__stretch_stop_clocks(self);
    } else {
        tl__outside_pause();
    }
}

static void resume_after(tl__trace *trace, const tl__causes *awaited)
{
    tl__stretch *self = running_stretch();
    if (self != NULL) {
        tl__stretch_follow_all(self, awaited);
        tl__stretch_start_clocks(self);
    } else {
        tl__outside_resume(trace, awaited);
    }
}

void tl__trace_resume(tl_runtime *runtime, const tl__latch *latch)
{
    tl__causes awaited = tl__notes_take(&runtime->trace->notes, latch);
    resume_after(runtime->trace, &awaited);
}

void tl__trace_resume_after(tl_runtime *runtime, uint64_t cause)
{
    resume_after(runtime->trace, &(tl__causes){.count = cause != 0, .stretches = {cause}});
}

uint64_t tl__trace_gather(tl_runtime *runtime, const tl__latch *latch)
{
    tl__causes gathered = tl__notes_take(&runtime->trace->notes, latch);
    tl__stretch *self = running_stretch();
    if (self == NULL) {
        return 0;
    }
    /* The caller is among them, and must be written before anything follows them all. */
    self->has_returned = true;
    tl__stretch_cut(self);
    tl__stretch_follow_all(self, &gathered);
    return tl__stretch_cut(self);
}

void tl__trace_forget(tl_runtime *runtime, const tl__latch *latch)
{
    (void)tl__notes_take(&runtime->trace->notes, latch);
}

uint64_t tl__trace_mark(void)
{
    tl__stretch *self = running_stretch();
    tl__stretch_stop_clocks(self);
    uint64_t mark = self != NULL ? tl__stretch_cut(self) : 0;
    tl__stretch_start_clocks(self);
    return mark;
}

void tl__trace_follow(uint64_t cause)
{
    tl__stretch *self = running_stretch();
    if (self != NULL) {
        tl__stretch_stop_clocks(self);
        tl__stretch_follow(self, cause);
        tl__stretch_start_clocks(self);
    }
}

/* A task follows an input when it takes its result. An outside thread has no stretch to do so. */
void tl__trace_input(tl_runtime *runtime, const tl_future *future, uint64_t cause)
{
    if (cause != 0 && running_stretch() == NULL) {
        tl__trace_note(runtime->trace, future, cause, tl__outside_now_ns(runtime->trace));
    }
}

uint64_t tl__trace_mark_end(tl_runtime *runtime, const tl_future *future)
{
    if (running_stretch() != NULL) {
        return tl__trace_mark();
    }
    tl__causes inputs = tl__notes_take(&runtime->trace->notes, future);
    return inputs.count > 0 ? tl__trace_write_joint(runtime->trace, &inputs) : 0;
}

/* ---- The part ---- */

static int create_trace(tl_runtime *runtime)
{
    const char *path = secure_getenv("TASKLAB_TRACE");
    if (path == NULL || path[0] == '\0') {
        return 0;
    }
    tl__trace *trace = tl_host_alloc_lines(sizeof *trace);
    if (trace == NULL) {
        return TL_ENOMEM;
    }
    int error = tl__trace_open(&trace->writer, path, runtime->options.max_threads);
    if (error != 0) {
        tl_host_free(trace);
        return error;
    }
    runtime->trace = trace;
    for (unsigned index = 0; index < runtime->seat_count; index++) {
        runtime->seats[index].is_traced = true;
    }
    return 0;
}

static int destroy_trace(tl_runtime *runtime)
{
    tl__trace *trace = runtime->trace;
    if (trace == NULL) {
        return 0;
    }
    int error = tl__trace_close(trace->writer);
    bool has_lost_notes = tl_load(&trace->has_lost_notes, TL_RELAXED);
    tl__notes_free(&trace->notes);
    tl_host_free(trace);
    runtime->trace = NULL;
    return has_lost_notes ? TL_EIO : error;
}

const tl__part tl__trace_part = {.create = create_trace, .destroy = destroy_trace};
