/* A map of which among many containers may hold a task, so that a search need not visit them all.
 *
 * A container's bit is set whenever it holds one. A pusher pushes and then reads the bit; a
 * searcher that found the container empty clears the bit and then looks again. All four steps are
 * sequentially consistent, so if a push comes in between, one of the two sets the bit again.
 */
#ifndef TASKLAB_CONTAINERS_MAP_H
#define TASKLAB_CONTAINERS_MAP_H

#include <tasklab/host.h>

enum {
    TL_MAP_NONE = -1
};

/* To visit so few containers costs less than to keep clearing their bits. */
#ifndef TL_MAP_FEW
#define TL_MAP_FEW 16
#endif

typedef struct tl_map {
    struct {
        /* Every push reads its word, so a large pool must not have them all on one line. */
        alignas(TL_CACHE_LINE) _Atomic uint64_t bits;
    } * words;
    uint32_t count;
} tl_map;

/* Whether a container holds a task now. Its loads are sequentially consistent. */
typedef bool (*tl_map_test)(const void *containers, uint32_t index);

/* False for want of memory. */
static inline bool tl_map_init(tl_map *map, uint32_t count)
{
    map->count = count;
    map->words = tl_host_alloc_lines((count / 64 + 1) * sizeof *map->words);
    for (uint32_t word = 0; map->words != NULL && word <= count / 64; word++) {
        tl_atomic_init(&map->words[word].bits, 0);
    }
    return map->words != NULL;
}

static inline void tl_map_free(tl_map *map)
{
    tl_host_free(map->words);
}

/* Follows every push. */
TL_INLINE void tl_map_mark(tl_map *map, uint32_t index)
{
    uint64_t bit = UINT64_C(1) << index % 64;
    if (TL_UNLIKELY((tl_load(&map->words[index / 64].bits, TL_SEQ_CST) & bit) == 0)) {
        tl_fetch_or(&map->words[index / 64].bits, bit, TL_SEQ_CST);
    }
}

/* The first marked container in [begin, end), or `end`. */
static inline uint32_t tl_map_next(const tl_map *map, uint32_t begin, uint32_t end)
{
    while (begin < end) {
        uint64_t bits = tl_load(&map->words[begin / 64].bits, TL_SEQ_CST) >> begin % 64;
        if (bits != 0) {
            begin += (uint32_t)__builtin_ctzll(bits);
            break;
        }
        begin += 64 - begin % 64;
    }
    return begin < end ? begin : end;
}

/* Whether any container holds a task. It does not write. */
TL_INLINE bool tl_map_any(const tl_map *map, tl_map_test holds_task, const void *containers)
{
    for (uint32_t index = tl_map_next(map, 0, map->count); index < map->count;
         index = tl_map_next(map, index + 1, map->count)) {
        if (holds_task(containers, index)) {
            return true;
        }
    }
    return false;
}

/* The first container in [begin, end) that holds a task, or TL_MAP_NONE. It clears stale bits. */
TL_INLINE int32_t tl_map_find(tl_map *map, uint32_t begin, uint32_t end, tl_map_test holds_task,
                              const void *containers)
{
    for (uint32_t index = tl_map_next(map, begin, end); index < end;
         index = tl_map_next(map, index + 1, end)) {
        if (holds_task(containers, index)) {
            return (int32_t)index;
        }
        if (map->count > TL_MAP_FEW) {
            tl_fetch_and(&map->words[index / 64].bits, ~(UINT64_C(1) << index % 64), TL_SEQ_CST);
            if (holds_task(containers, index)) {
                tl_map_mark(map, index);
                return (int32_t)index;
            }
        }
    }
    return TL_MAP_NONE;
}

/* The same among the containers from `first` up, going round from a random one. */
TL_INLINE int32_t tl_map_pick(tl_map *map, tl_random *random, uint32_t first,
                              tl_map_test holds_task, const void *containers)
{
    uint32_t start = first + tl_random_below(random, map->count - first);
    int32_t index = tl_map_find(map, start, map->count, holds_task, containers);
    return index != TL_MAP_NONE ? index : tl_map_find(map, first, start, holds_task, containers);
}

#endif
