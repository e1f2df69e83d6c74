/* Simulated memory. It comes from one region, so that a cache line is known by its offset, and
 * which objects share a line never depends on the system's allocator. Every allocation has whole
 * lines. */
#include <string.h>
#include <sys/mman.h>

#include "runtime/host/sanitizers.h"
#include "simulation.h"

#define ARENA_LINES ((size_t)1 << 29) /* 32 GiB of addresses; memory follows use. */
#define HUGE_PAGE_BYTES ((size_t)2 << 20)
#define GROWTH_LINES (HUGE_PAGE_BYTES / sizeof(tl_line))

enum {
    EXACT_CLASSES = 8,
    SIZE_CLASSES = 128,
};

/* Addresses for the arena, or for a table that describes each of its lines. */
typedef struct region {
    char *start;
    size_t bytes_per_line;
} region;

static struct {
    region regions[2 + TL_SIM_GROUPS];
    unsigned region_count;
    size_t usable_lines;
    uint32_t first_free[SIZE_CLASSES]; /* 1 + a line's number; a free block holds the next. */
} arena;

/* Huge pages save a fault for every few tasks of a graph, but would fill in a table that is mostly
 * unused. They are only advice, so a refusal does no harm. */
static void *reserve(size_t bytes_per_line, bool is_dense)
{
    size_t bytes = ARENA_LINES * bytes_per_line;
    void *start = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) {
        return NULL;
    }
    if (is_dense) {
        madvise(start, bytes, MADV_HUGEPAGE);
    }
    arena.regions[arena.region_count++] = (region){start, bytes_per_line};
    return start;
}

bool tl_arena_open(void)
{
    tl_sim.arena = reserve(TL_CACHE_LINE, true);
    tl_sim.lines = reserve(sizeof(tl_line), tl_sim.has_costs);
    bool is_open = tl_sim.arena != NULL && tl_sim.lines != NULL;
    for (unsigned core = 0; is_open && core < tl_sim.machine.cores + TL_SIM_OUTSIDE_CORES;
         core += TL_SIM_GROUP_CORES) {
        uint64_t *copies = reserve(sizeof *copies, core == 0 && tl_sim.has_costs);
        tl_sim.copies[core / TL_SIM_GROUP_CORES] = copies;
        is_open = copies != NULL;
    }
    return is_open;
}

void tl_arena_close(void)
{
    TL__UNPOISON(tl_sim.arena, tl_sim.arena_used);
    for (unsigned index = 0; index < arena.region_count; index++) {
        munmap(arena.regions[index].start, ARENA_LINES * arena.regions[index].bytes_per_line);
    }
    memset(&arena, 0, sizeof arena);
}

/* Returns lines that were never used, or NULL. */
static char *take_fresh(size_t lines)
{
    size_t needed = tl_sim.arena_used / TL_CACHE_LINE + lines;
    if (needed > ARENA_LINES) {
        return NULL;
    }
    if (needed > arena.usable_lines) {
        size_t usable = (needed + GROWTH_LINES - 1) / GROWTH_LINES * GROWTH_LINES;
        for (unsigned index = 0; index < arena.region_count; index++) {
            if (mprotect(arena.regions[index].start, usable * arena.regions[index].bytes_per_line,
                         PROT_READ | PROT_WRITE) != 0) {
                return NULL;
            }
        }
        arena.usable_lines = usable;
    }
    char *memory = tl_sim.arena + tl_sim.arena_used;
    tl_sim.arena_used = needed * TL_CACHE_LINE;
    return memory;
}

static uint32_t line_number(const char *memory)
{
    return (uint32_t)((size_t)(memory - tl_sim.arena) / TL_CACHE_LINE);
}

uint32_t tl_arena_spare_line(void)
{
    const char *memory = take_fresh(1);
    if (memory == NULL) {
        tl_sim_stop(TL_MACHINE_OUT_OF_MEMORY);
    }
    return line_number(memory);
}

/* 1 to 8 lines, and then four sizes to each doubling. */
static size_t lines_in_class(unsigned size_class)
{
    if (size_class < EXACT_CLASSES) {
        return size_class + 1;
    }
    return (size_t)(5 + size_class % 4) << (size_class / 4 - 1);
}

static void *allocate(size_t bytes, bool clear)
{
    tl_sim.current->clock_ns += tl_sim.machine.allocation_ns;
    if (bytes > ARENA_LINES * TL_CACHE_LINE) {
        return NULL;
    }
    unsigned size_class = 0;
    while (lines_in_class(size_class) * TL_CACHE_LINE < bytes) {
        size_class++;
    }
    size_t class_bytes = lines_in_class(size_class) * TL_CACHE_LINE;
    uint32_t *first_free = &arena.first_free[size_class];
    char *memory = NULL;
    if (*first_free != 0) {
        memory = tl_sim.arena + (size_t)(*first_free - 1) * TL_CACHE_LINE;
        TL__UNPOISON(memory, class_bytes);
        memcpy(first_free, memory, sizeof *first_free);
        if (clear) {
            memset(memory, 0, bytes);
        }
    } else {
        memory = take_fresh(class_bytes / TL_CACHE_LINE);
        if (memory == NULL) {
            return NULL;
        }
    }
    TL__POISON(memory + bytes, class_bytes - bytes);
    tl_sim.lines[line_number(memory)].size_class = (uint8_t)size_class;
    tl_sim.report.leaked_bytes += class_bytes;
    return memory;
}

void *tl_host_alloc(size_t bytes)
{
    return allocate(bytes, false);
}

void *tl_host_alloc_lines(size_t bytes)
{
    return allocate(bytes, true);
}

void *tl_host_alloc_unforked(size_t bytes)
{
    return allocate(bytes, true);
}

void tl_host_free(void *memory)
{
    if (memory == NULL) {
        return;
    }
    tl_sim.current->clock_ns += tl_sim.machine.allocation_ns;
    uint32_t line = line_number(memory);
    unsigned size_class = tl_sim.lines[line].size_class;
    size_t class_bytes = lines_in_class(size_class) * TL_CACHE_LINE;
    TL__UNPOISON(memory, sizeof(uint32_t));
    memcpy(memory, &arena.first_free[size_class], sizeof(uint32_t));
    TL__POISON(memory, class_bytes);
    arena.first_free[size_class] = line + 1;
    tl_sim.report.leaked_bytes -= class_bytes;
}

void tl_host_free_unforked(void *memory, size_t bytes)
{
    (void)bytes;
    tl_host_free(memory);
}
