/* One configuration, run as often as a command likes, with no results folder. */
#ifndef TASKLAB_BENCH_SOLO_H
#define TASKLAB_BENCH_SOLO_H

#include "bench/experiment/plan.h"

typedef struct tl_solo {
    tl_experiment *experiment;
    tl_plan *plan;
} tl_solo;

/* Plans a copy of the definition in one mode, with one repeat unless it says otherwise. Its "cores"
 * count on real threads too, and must fit here. The caller refuses lists. */
tl_solo *tl_solo_plan(const json_t *definition, bool measured, GError **error);

/* Each list of the definition has one value. It is played on `cores` cores of the machine with that
 * name or profile, or with NULL on real threads. */
tl_solo *tl_solo_new(const json_t *definition, const char *machine, unsigned cores, GError **error);
void tl_solo_free(tl_solo *solo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tl_solo, tl_solo_free)

/* Links the runners of an array of them, `jobs` at a time. */
bool tl_solos_link(const GPtrArray *solos, unsigned jobs, GError **error);

/* Makes the run, always with the same seed, and returns its result. A failed run is an error. */
json_t *tl_solo_run(const tl_solo *solo, GError **error);

#endif
