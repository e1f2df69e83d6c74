/* Whether a user's strategy is whole, and does nothing behind the simulator's back. */
#ifndef TASKLAB_BENCH_VET_H
#define TASKLAB_BENCH_VET_H

#include "bench/experiment/catalogue.h"

/* `object` is the module's source, compiled with the kit's vet_flags. A strategy that will not do
 * fails with TL_FAILURE_STRATEGY. */
bool tl_vet(const tl_module *module, const char *object, GError **error);

#endif
