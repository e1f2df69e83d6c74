/* A task's period, as the rest of the core sees it. */
#ifndef TASKLAB_CORE_PERIOD_H
#define TASKLAB_CORE_PERIOD_H

#include "registered.h"

/* The caller has a reference of its own to the task. */
void tl__stop_period_locked(tl__registered *task);

/* Follows the end of a tick's request, and requests the next tick that is owed. */
void tl__end_tick_locked(tl__worker *worker, tl__registered *task);

bool tl__will_tick(tl__registered *task);

#endif
