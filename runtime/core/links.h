/* Dependencies and companions, as the rest of the core sees them. */
#ifndef TASKLAB_CORE_LINKS_H
#define TASKLAB_CORE_LINKS_H

#include "registered.h"

/* These three need the links lock, for reading. The rest take it. */
bool tl__dependencies_are_met(const tl__registered *task);
void tl__boost_companions(tl__worker *worker, const tl__registered *task);
void tl__wake_dependants(tl__worker *worker, const tl__registered *task, tl__woken *woken);

void tl__unlink_task(tl__registered *task);

/* For a discard: closes the obstacle of every task that has a dependency. */
void tl__close_dependencies(tl__worker *seat, tl__woken *woken);

enum tl__outlook {
    TL__NONE_UNMET,
    TL__AWAITS_TICK,
    TL__HOPELESS,
};

/* What will become of the requests that wait for dependencies, if nobody makes another. */
enum tl__outlook tl__judge_dependencies(tl_runtime *runtime);

#endif
