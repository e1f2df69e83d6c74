/* How requests that wait are reached, to be given a new key or cancelled. */
#ifndef TASKLAB_CORE_WAITING_H
#define TASKLAB_CORE_WAITING_H

#include "registered.h"

tl_facts tl__facts_locked(const tl_request *request);
void tl__drop_handle(tl__worker *seat, tl_request *request);
void tl__cancel_tracked_locked(tl__worker *seat, tl__registered *task, tl__woken *woken);
void tl__boost_tracked_locked(tl__worker *seat, tl__registered *task, int32_t boost);

/* Around the arrival of a request, under a formula with TL_REKEYS: the first takes the revision
 * lock and revises all that wait, and the second drops the lock. */
void tl__begin_arrival(tl__worker *seat, tl__registered *task);
void tl__end_arrival(tl__worker *seat);
void tl__forget_revised(struct tl__requests *requests);

#endif
