/* The search for the size to recommend.
 *
 * It assumes little of the curve: only that nothing much better hides between two sizes, a factor
 * of two apart, that both do badly. Each step looks afresh at all that is known, so a size that was
 * lucky in its first run loses its place when it is repeated.
 */
#include "bench/tune/explore.h"

/* Only the pick has to be exact. */
#define ROUGH_RESOLUTION 0.25
#define PLATEAU_RESOLUTION 0.5

void tl_sizes_add(GArray *sizes, unsigned threads)
{
    for (unsigned index = 0; index < sizes->len; index++) {
        if (g_array_index(sizes, unsigned, index) == threads) {
            return;
        }
    }
    g_array_append_val(sizes, threads);
}

static void add_ladder(const tl_exploration *exploration, GArray *sizes)
{
    for (unsigned threads = 1; threads / 2 < MAX(exploration->plenty, 2 * exploration->fewest);
         threads *= 2) {
        tl_sizes_add(sizes, CLAMP(threads, exploration->fewest, exploration->most));
    }
    tl_sizes_add(sizes, CLAMP(exploration->cores, exploration->fewest, exploration->most));
}

bool tl_curve_still_rises(const tl_curve *curve)
{
    const tl_size *largest = tl_curve_largest(curve);
    const tl_size *smallest = tl_curve_smallest(curve);
    bool rises = 2 * smallest->threads <= largest->threads;
    for (unsigned index = 0; rises && index < curve->sizes->len; index++) {
        const tl_size *size = curve->sizes->pdata[index];
        rises = 2 * size->threads > largest->threads ||
                tl_size_merit(size, largest, curve->goal.measure).value < 1 - curve->goal.tolerance;
    }
    return rises;
}

/* The next size that was tried below (-1) or above (+1) another. NULL begets NULL. */
static const tl_size *neighbour(const tl_curve *curve, const tl_size *size, int direction)
{
    unsigned index = 0;
    if (!g_ptr_array_find(curve->sizes, size, &index)) {
        return NULL;
    }
    int next = (int)index + direction;
    return next >= 0 && next < (int)curve->sizes->len ? curve->sizes->pdata[next] : NULL;
}

static void split_gap(const tl_size *low, const tl_size *high, double resolution, GArray *sizes)
{
    if (low != NULL && high != NULL &&
        high->threads > MAX(low->threads + 1, low->threads * (1 + resolution))) {
        tl_sizes_add(sizes, (low->threads + high->threads) / 2);
    }
}

/* On a plateau the best size is an accident, and its surroundings teach little. But two level
 * sizes may have a peak between them. */
static double resolution_beside(const tl_curve *curve, const tl_size *best, const tl_size *next)
{
    bool is_level = next != NULL && tl_size_merit(next, best, curve->goal.measure).value >=
                                        1 - curve->goal.tolerance / 3;
    return is_level ? PLATEAU_RESOLUTION : ROUGH_RESOLUTION;
}

static void look_around(const tl_curve *curve, const tl_size *best, GArray *sizes)
{
    const tl_size *below = neighbour(curve, best, -1);
    const tl_size *above = neighbour(curve, best, +1);
    split_gap(below, best, resolution_beside(curve, best, below), sizes);
    split_gap(best, above, resolution_beside(curve, best, above), sizes);
}

static void add_new_sizes(const tl_exploration *exploration, const tl_curve *curve,
                          const tl_choice *choice, GArray *sizes)
{
    unsigned largest = tl_curve_largest(curve)->threads;
    bool has_met_bound = tl_goal_has_bound(&curve->goal) && choice->pick != NULL;
    if (largest < exploration->most && !has_met_bound && tl_curve_still_rises(curve)) {
        tl_sizes_add(sizes, MIN(2 * largest, exploration->most));
        return;
    }
    if (!has_met_bound) {
        look_around(curve, choice->best, sizes);
    }
    split_gap(neighbour(curve, choice->pick, -1), choice->pick, exploration->resolution, sizes);
    split_gap(choice->last, neighbour(curve, choice->last, +1), ROUGH_RESOLUTION, sizes);
}

static void add_unsettled_sizes(const tl_exploration *exploration, const tl_curve *curve,
                                const tl_choice *choice, GArray *sizes)
{
    const tl_size *decisive[] = {choice->best, choice->cheapest, neighbour(curve, choice->pick, -1),
                                 choice->pick, choice->last};
    for (size_t index = 0; index < G_N_ELEMENTS(decisive); index++) {
        const tl_size *size = decisive[index];
        if (size != NULL && json_array_size(size->runs) < exploration->rounds) {
            tl_sizes_add(sizes, size->threads);
        }
    }
}

bool tl_explore(const tl_exploration *exploration, const tl_probe *probe, tl_curve *curve,
                GError **error)
{
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(unsigned));
    unsigned rounds = exploration->first_rounds;
    add_ladder(exploration, sizes);
    while (sizes->len > 0) {
        if (!probe->run(probe->subject, curve, sizes, rounds, error)) {
            return false;
        }
        tl_choice choice = tl_curve_choose(curve);
        g_array_set_size(sizes, 0);
        add_new_sizes(exploration, curve, &choice, sizes);
        rounds = exploration->first_rounds;
        if (sizes->len == 0) {
            add_unsettled_sizes(exploration, curve, &choice, sizes);
            rounds = exploration->rounds;
        }
    }
    return true;
}
