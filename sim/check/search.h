/* The search: seed after seed, the scenarios in turn, until enough interleavings have passed. */
#ifndef TASKLAB_SIM_CHECK_SEARCH_H
#define TASKLAB_SIM_CHECK_SEARCH_H

#include "counts.h"
#include "stage.h"

typedef struct tl_search {
    const char *settings;
    const tl_scenario *only; /* NULL for all of them. */
    uint64_t wanted;
    bool is_hasty; /* The first fault will do. */

    /* Two runs are distinct if some step was another thread's, or some load found another write. */
    uint64_t distinct;
    uint64_t distinct_in[TL_MOST_SCENARIOS];
    uint64_t runs;
    uint64_t steps;
    const tl_scenario *failed_scenario;
    uint64_t failed_seed;

    const tl_scenario *current;
    unsigned turns_left;
    size_t next; /* In tl_scenarios. */

    uint64_t *digests; /* A hash table of those seen. */
    size_t digest_slots;
} tl_search;

/* The first four fields are set. False for want of memory. */
bool tl_search_open(tl_search *search);

/* Each returns a fault, or NULL. The first makes one run. The second goes on after a fault for a
 * while, and returns the simplest of that kind. */
const tl_finding *tl_search_try(tl_search *search, const tl_scenario *scenario, uint64_t seed);
const tl_finding *tl_search_run(tl_search *search, uint64_t seed);

#endif
