/* Every scenario. To add one, define it in this folder and name it here. */
#include "sim/check/stage.h"

#define SCENARIOS(X)                                                                               \
    X(spawn)                                                                                       \
    X(group)                                                                                       \
    X(latecomer)                                                                                   \
    X(burst)                                                                                       \
    X(stragglers)                                                                                  \
    X(forks)                                                                                       \
    X(loop)                                                                                        \
    X(waits)                                                                                       \
    X(relay)                                                                                       \
    X(batches)                                                                                     \
    X(graph)                                                                                       \
    X(registry)                                                                                    \
    X(requests)                                                                                    \
    X(repeats)                                                                                     \
    X(contention)                                                                                  \
    X(keys)                                                                                        \
    X(gridlock)                                                                                    \
    X(links)                                                                                       \
    X(unlinking)                                                                                   \
    X(periods)                                                                                     \
    X(futures)                                                                                     \
    X(helping)                                                                                     \
    X(port)                                                                                        \
    X(coroutines)                                                                                  \
    X(moves)                                                                                       \
    X(recall)                                                                                      \
    X(generator)                                                                                   \
    X(tuning)                                                                                      \
    X(queue)                                                                                       \
    X(locks)

#define DECLARE(name) extern const tl_scenario tl_##name##_scenario;
#define LIST(name) &tl_##name##_scenario,

SCENARIOS(DECLARE)

const tl_scenario *const tl_scenarios[] = {SCENARIOS(LIST) NULL};
_Static_assert(TL_LENGTH(tl_scenarios) <= TL_MOST_SCENARIOS, "a search counts each scenario");
