/* Parallel for: the range is halved by forks, so a thief takes the largest piece that is left. */
#include "core.h"

/* Enough to even out unequal pieces, at little cost. */
enum {
    PIECES_PER_WORKER = 8
};

/* It holds all that is needed to run it, so that a thief has few cache lines to fetch. */
typedef struct piece {
    tl_range_function body;
    void *argument;
    size_t grain;
    size_t begin;
    size_t end;
    _Atomic int32_t *failure; /* The whole loop's. */
} piece;

static int run_piece(void *argument)
{
    const piece *whole = argument;
    if (tl_load(whole->failure, TL_RELAXED) != 0) {
        return 0;
    }
    size_t length = whole->end - whole->begin;
    if (length <= whole->grain) {
        tl__keep_first_failure(whole->failure,
                               whole->body(whole->begin, whole->end, whole->argument));
        return 0;
    }
    struct {
        alignas(TL_CACHE_LINE) tl_child child;
        piece upper;
    } fork;
    piece lower = *whole;
    fork.upper = *whole;
    /* Splits at a multiple of the grain, so that only the last piece is short. */
    lower.end = whole->begin + ((length - 1) / whole->grain + 1) / 2 * whole->grain;
    fork.upper.begin = lower.end;
    int error = tl_fork(&fork.child, run_piece, &fork.upper);
    if (error != 0) {
        tl__keep_first_failure(whole->failure, error);
        return 0;
    }
    run_piece(&lower);
    return tl_join(&fork.child);
}

int tl_parallel_for(tl_runtime *runtime, size_t begin, size_t end, size_t grain,
                    tl_range_function body, void *argument)
{
    int error = body != NULL && begin <= end ? tl__check_runtime(runtime) : TL_EINVAL;
    if (error != 0 || begin == end) {
        return error;
    }
    if (grain == 0) {
        grain = (end - begin - 1) / ((size_t)tl_pool_size(runtime) * PIECES_PER_WORKER) + 1;
    }
    alignas(TL_CACHE_LINE) _Atomic int32_t failure;
    tl_atomic_init(&failure, 0);
    piece whole = {body, argument, grain, begin, end, &failure};
    error = tl__worker_in(runtime) != NULL ? run_piece(&whole) : tl_run(runtime, run_piece, &whole);
    return error != 0 ? error : tl_load(&failure, TL_RELAXED);
}
