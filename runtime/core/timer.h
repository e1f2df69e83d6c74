/* The one timer of a runtime: a thread, started on first use, that sleeps until the next due time.
 */
#ifndef TASKLAB_CORE_TIMER_H
#define TASKLAB_CORE_TIMER_H

#include <tasklab/pairing.h>

#include "core.h"

/* In the order in which a stop cancels them. */
typedef enum tl__timer_purpose {
    TL__TIMER_PERIOD,  /* No work yet: an idle wait ignores it, and a drain cancels it. */
    TL__TIMER_DELAY,   /* Accepted work: both wait for it, and a discard cancels it. */
    TL__TIMER_SERVICE, /* The runtime's own: dropped in silence when that is destroyed. */
} tl__timer_purpose;

typedef struct tl__timer tl__timer;

/* Zero it, and fill in the first two fields. */
struct tl__timer {
    /* Runs once for each start, unless tl__timer_cancel() succeeds: on the timer thread when due,
     * or with `cancelled` on the thread that stops the runtime. It has no seat and no lock, must be
     * brief, and may free the timer or start it again. */
    void (*fire)(tl_runtime *runtime, tl__timer *timer, bool cancelled);
    tl__timer_purpose purpose;

    bool is_pending;
    tl_pairing place; /* Its key is minus the due time. */
};

/* Timers fire in order of due time, and then of start. Fails with TL_ESHUTDOWN once a stop has
 * cancelled this purpose, or on first use with TL_ENOMEM or TL_ETHREAD. */
int tl__timer_start(tl_runtime *runtime, tl__timer *timer, int64_t due_ns);

/* False if the timer is not pending: it has fired, or is firing at this moment. */
bool tl__timer_cancel(tl_runtime *runtime, tl__timer *timer);

void tl__timers_join(tl_runtime *runtime);

#endif
