/* The search. What it tries depends on its seed alone, never on the speed of the machine. */
#include "search.h"

#include <stdlib.h>

enum {
    RUNS_PER_WANTED = 4, /* A small scenario may not have so many interleavings. */
    SIMPLIFYING_STEPS = 4000000,
    SEED_BITS = 40,
};

bool tl_search_open(tl_search *search)
{
    search->digest_slots = search->wanted + search->wanted / 2 + 1;
    search->digests = calloc(search->digest_slots, sizeof *search->digests);
    return search->digests != NULL;
}

static bool is_new(tl_search *search, uint64_t digest)
{
    digest |= digest == 0;
    size_t slot = digest % search->digest_slots;
    while (search->digests[slot] != 0 && search->digests[slot] != digest) {
        slot = (slot + 1) % search->digest_slots;
    }
    bool is_empty = search->digests[slot] == 0;
    search->digests[slot] = digest;
    return is_empty;
}

const tl_finding *tl_search_try(tl_search *search, const tl_scenario *scenario, uint64_t seed)
{
    const tl_finding *finding = tl_stage_run(scenario, search->settings, seed);
    search->runs++;
    search->steps += finding->step_count - 1;
    if (is_new(search, finding->digest)) {
        size_t index = 0;
        while (tl_scenarios[index] != scenario) {
            index++;
        }
        search->distinct++;
        search->distinct_in[index]++;
    }
    if (finding->kind == TL_FAULT_NONE) {
        return NULL;
    }
    search->failed_scenario = scenario;
    search->failed_seed = seed;
    return finding;
}

static uint64_t next_seed(tl_random *seeds)
{
    return tl_random_next(seeds) >> (64 - SEED_BITS);
}

/* What it costs a reader to follow a run. */
static unsigned intricacy(const tl_finding *finding)
{
    return finding->step_count + 4 * finding->switches + 100 * finding->stale_loads;
}

/* It keeps a copy of the simplest. A strategy with static variables may not fail twice from one
 * seed, so to run that seed again could lose the fault. */
static const tl_finding *simplify(tl_search *search, const tl_finding *first, tl_random *seeds)
{
    static tl_finding simplest;
    if (first->kind == TL_FAULT_TIMEOUT) {
        return first;
    }
    simplest = *first;
    unsigned spent = 0;
    while (spent < SIMPLIFYING_STEPS) {
        uint64_t seed = next_seed(seeds);
        const tl_finding *finding = tl_stage_run(search->failed_scenario, search->settings, seed);
        if (finding->kind == simplest.kind && intricacy(finding) < intricacy(&simplest)) {
            simplest = *finding;
            search->failed_seed = seed;
        }
        spent += finding->kind == TL_FAULT_TIMEOUT ? SIMPLIFYING_STEPS : finding->effort;
    }
    return &simplest;
}

static const tl_scenario *choose_scenario(tl_search *search)
{
    if (search->only != NULL) {
        return search->only;
    }
    if (search->turns_left == 0) {
        search->next = tl_scenarios[search->next] != NULL ? search->next : 0;
        search->current = tl_scenarios[search->next++];
        search->turns_left = search->current->weight;
    }
    search->turns_left--;
    return search->current;
}

const tl_finding *tl_search_run(tl_search *search, uint64_t seed)
{
    /* Mixed first, or the next seed's search could be this one's, a few runs on. */
    tl_random seeds = {tl_random_next(&(tl_random){seed})};
    while (search->distinct < search->wanted && search->runs < RUNS_PER_WANTED * search->wanted) {
        const tl_finding *finding =
            tl_search_try(search, choose_scenario(search), next_seed(&seeds));
        if (finding != NULL) {
            return search->is_hasty ? finding : simplify(search, finding, &seeds);
        }
    }
    return NULL;
}
