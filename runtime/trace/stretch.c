/* Timing, cutting and writing stretches. */
#include "stretch.h"

static void write_line(tl__trace *trace, uint64_t id, uint64_t task, const tl__causes *causes,
                       tl__clocks spent)
{
    uint64_t numbers[TL__MOST_NUMBERS_IN_A_LINE] = {
        id, task, (uint64_t)causes->arrival_ns, (uint64_t)spent.cpu_ns, (uint64_t)spent.blocked_ns};
    unsigned count = 5;
    for (unsigned index = 0; index < causes->count; index++) {
        numbers[count++] = causes->stretches[index];
    }
    tl__trace_write(trace->writer, numbers, count);
}

uint64_t tl__trace_write_joint(tl__trace *trace, const tl__causes *causes)
{
    uint64_t joint = tl__trace_new_id();
    write_line(trace, joint, joint, causes, (tl__clocks){0});
    return joint;
}

static void add_cause(tl__trace *trace, tl__causes *causes, uint64_t cause)
{
    for (unsigned index = 0; index < causes->count; index++) {
        cause = causes->stretches[index] != cause ? cause : 0;
    }
    if (cause == 0) {
        return;
    }
    if (causes->count == TL__MOST_CAUSES) {
        causes->stretches[0] = tl__trace_write_joint(trace, causes);
        causes->count = 1;
    }
    causes->stretches[causes->count++] = cause;
}

void tl__stretch_write(tl__stretch *self, uint64_t id)
{
    write_line(self->trace, id, self->task, &self->causes, self->spent);
    self->has_ended |= id == self->task;
    self->just_written = id;
    self->causes.stretches[0] = id;
    self->causes.count = 1;
    self->spent = (tl__clocks){0};
}

uint64_t tl__stretch_cut(tl__stretch *self)
{
    if (self->just_written == 0 && self->undecided == NULL) {
        bool is_last = self->has_returned && !self->has_ended;
        tl__stretch_write(self, is_last ? self->task : tl__trace_new_id());
    }
    return self->just_written;
}

void tl__stretch_follow(tl__stretch *self, uint64_t cause)
{
    if (cause != 0 && cause != self->just_written) {
        add_cause(self->trace, &self->causes, cause);
        self->just_written = 0;
    }
}

void tl__stretch_follow_all(tl__stretch *self, const tl__causes *causes)
{
    for (unsigned index = 0; index < causes->count; index++) {
        tl__stretch_follow(self, causes->stretches[index]);
    }
}

void tl__stretch_stop_clocks(tl__stretch *self)
{
    if (self != NULL && self->pauses++ == 0) {
        tl__clocks now = tl__clocks_at_end();
        self->spent.cpu_ns += now.cpu_ns - self->started.cpu_ns;
        self->spent.blocked_ns += now.blocked_ns - self->started.blocked_ns;
        self->just_written = 0;
        tl__stretch_cut(self);
    }
}

void tl__stretch_start_clocks(tl__stretch *self)
{
    if (self != NULL && --self->pauses == 0) {
        self->started = tl__clocks_at_start();
    }
}

void tl__trace_note(tl__trace *trace, const void *address, uint64_t cause, int64_t arrival_ns)
{
    tl__causes *causes = tl__notes_open(&trace->notes, address);
    if (causes != NULL) {
        causes->arrival_ns = arrival_ns > causes->arrival_ns ? arrival_ns : causes->arrival_ns;
        add_cause(trace, causes, cause);
    } else {
        tl_store(&trace->has_lost_notes, true, TL_RELAXED);
    }
    tl__notes_close(&trace->notes, address);
}
