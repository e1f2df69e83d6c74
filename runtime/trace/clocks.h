/* How the calling thread has spent its time. */
#ifndef TASKLAB_TRACE_CLOCKS_H
#define TASKLAB_TRACE_CLOCKS_H

#include <stdint.h>

/* Only differences between two readings on one thread mean anything. */
typedef struct tl__clocks {
    int64_t cpu_ns;
    int64_t blocked_ns; /* Neither on a CPU nor waiting for one. */
} tl__clocks;

/* The reading for the start of what is measured, and that for its end. Neither counts the other's
 * own work. */
tl__clocks tl__clocks_at_start(void);
tl__clocks tl__clocks_at_end(void);

#endif
