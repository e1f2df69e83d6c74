/* The recorder's state, and the stretch that a thread is in the middle of. */
#ifndef TASKLAB_TRACE_STRETCH_H
#define TASKLAB_TRACE_STRETCH_H

#include "clocks.h"
#include "file.h"
#include "notes.h"

typedef struct tl__trace {
    tl__notes notes;
    tl__trace_writer *writer;
    _Atomic uint32_t has_lost_notes;
} tl__trace;

/* The part of a task that has not been written yet. */
typedef struct tl__stretch {
    tl__trace *trace;
    uint64_t task; /* Also the id of its last stretch. */
    tl__causes causes;
    tl__clocks spent;
    tl__clocks started;
    uint64_t just_written; /* The stretch before, if nothing has happened since; or else 0. */
    unsigned pauses;       /* The clocks run at 0. Being outside the function counts as one. */
    bool has_returned;
    bool has_ended; /* Its last stretch is written. */
    /* A request until its function is called, since it may yet be parked; or else NULL. */
    struct tl_task *undecided;
} tl__stretch;

void tl__stretch_write(tl__stretch *self, uint64_t id);

/* With the clocks stopped: returns a written stretch that ends all that the task has done. */
uint64_t tl__stretch_cut(tl__stretch *self);

/* What the task does next comes after these. A cause of 0 is none. */
void tl__stretch_follow(tl__stretch *self, uint64_t cause);
void tl__stretch_follow_all(tl__stretch *self, const tl__causes *causes);

/* They nest, and ignore NULL. A stop cuts the stretch, whose time must not wait for what follows.
 */
void tl__stretch_stop_clocks(tl__stretch *self);
void tl__stretch_start_clocks(tl__stretch *self);

/* Writes a stretch without work, which then stands for the causes, and returns it. */
uint64_t tl__trace_write_joint(tl__trace *trace, const tl__causes *causes);

/* Adds to what the task or latch at this address comes after. */
void tl__trace_note(tl__trace *trace, const void *address, uint64_t cause, int64_t arrival_ns);

/* ---- outside.c: the calling thread, where it is in no task ---- */

/* Its clock, which leaves out its waits for recorded work. */
int64_t tl__outside_now_ns(tl__trace *trace);

void tl__outside_pause(void);
void tl__outside_resume(tl__trace *trace, const tl__causes *awaited);

/* Returns the stretch that a submission comes after, or 0, and stores its arrival. */
uint64_t tl__outside_submit(tl__trace *trace, int64_t *arrival_ns);

#endif
