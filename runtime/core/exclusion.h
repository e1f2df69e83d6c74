/* How a request gets its keys and gives them back. exclusion.c argues why that is safe and fair. */
#ifndef TASKLAB_CORE_EXCLUSION_H
#define TASKLAB_CORE_EXCLUSION_H

#include "registered.h"

/* Takes all the request's keys, or parks it and returns false; then it may be gone. */
bool tl__take_keys(tl__worker *worker, tl__request *request, tl__woken *woken);

/* For a request with at most one key: takes it unless it is busy. */
bool tl__try_only_key(tl__request *request);

/* Gives up the keys that it holds, and the turn at a key for which it was woken. */
void tl__release_keys(tl__worker *worker, tl__request *request, tl__woken *woken);

/* Whether the task that runs on this worker holds a key that the task's requests need. */
bool tl__holds_key_of(const tl__worker *worker, tl__registered *task);

#endif
