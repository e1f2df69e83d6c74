/* Memory. It lies in a static array, so that every address is the same in a replay. No address is
 * used twice in a run: a use after a free is always seen as one. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "engine.h"
#include "hooks.h"

enum {
    HEAP_BYTES = 1 << 28,
    MOST_BLOCKS = 1 << 14,
    RUBBISH = 0xa5,
};

static alignas(TL_CACHE_LINE) char heap[HEAP_BYTES];

static struct {
    size_t used_bytes;
    tl_block blocks[MOST_BLOCKS]; /* In order of address. */
    size_t block_count;
    tl_block *last_found;
} arena;

void tl_heap_reset(void)
{
    arena.used_bytes = 0;
    arena.block_count = 0;
    arena.last_found = NULL;
}

void tl_heap_check_leaks(void)
{
    for (const tl_block *block = arena.blocks; block < arena.blocks + arena.block_count; block++) {
        if (block->release.action == NULL) {
            tl_add_clue(block->allocation);
            tl_check_fail(TL_FAULT_LEAK, TL_NO_TASK, "%zu bytes are never freed", block->bytes);
        }
    }
}

/* ---- Blocks ---- */

tl_block *tl_block_near(const void *address)
{
    if ((uintptr_t)address - (uintptr_t)heap >= arena.used_bytes) {
        return NULL;
    }
    tl_block *block = arena.last_found;
    if (block != NULL && (uintptr_t)address - (uintptr_t)block->start < block->bytes) {
        return block;
    }
    block = arena.blocks;
    for (size_t count = arena.block_count; count > 1; count -= count / 2) {
        block += block[count / 2].start <= (const char *)address ? count / 2 : 0;
    }
    arena.last_found = block;
    return block;
}

static void *allocate(size_t bytes, size_t alignment, int filling, tl_place place)
{
    size_t padding = -((uintptr_t)heap + arena.used_bytes) % alignment;
    if (bytes > HEAP_BYTES / 4 || alignment > HEAP_BYTES / 4 || arena.used_bytes > HEAP_BYTES / 4 ||
        arena.block_count == MOST_BLOCKS || tl_one_in(tl_check.fail_one_in)) {
        return NULL;
    }
    char *start = heap + arena.used_bytes + padding;
    /* A gap follows, in which an access is known to be out of bounds. */
    arena.used_bytes += padding + (bytes / TL_CACHE_LINE + 2) * TL_CACHE_LINE;
    arena.blocks[arena.block_count++] = (tl_block){
        .start = start, .bytes = bytes, .allocation = tl_clue_here("allocates the memory", place)};
    return memset(start, filling, bytes);
}

static void release(void *start, tl_place place)
{
    if (start == NULL) {
        return;
    }
    tl_block *block = tl_block_near(start);
    if (block == NULL || block->start != start) {
        tl_add_clue(tl_clue_here("frees the memory", place));
        tl_check_fail(TL_FAULT_MEMORY, TL_NO_TASK, "thread %u frees what was never allocated",
                      tl_check.current->number);
    }
    if (block->release.action != NULL) {
        tl_add_clue(block->release);
        tl_add_clue(tl_clue_here("frees it again", place));
        tl_check_fail(TL_FAULT_MEMORY, TL_NO_TASK, "memory is freed twice");
    }
    block->release = tl_clue_here("frees the memory", place);
    tl_races_release(block);
}

void *tl_host_alloc(size_t bytes)
{
    return allocate(bytes, TL_CACHE_LINE, RUBBISH, TL_CALLER());
}

void *tl_host_alloc_lines(size_t bytes)
{
    return allocate(bytes, TL_CACHE_LINE, 0, TL_CALLER());
}

void *tl_host_alloc_unforked(size_t bytes)
{
    return allocate(bytes, TL_CACHE_LINE, 0, TL_CALLER());
}

void tl_host_free(void *memory)
{
    release(memory, TL_CALLER());
}

void tl_host_free_unforked(void *memory, size_t bytes)
{
    (void)bytes;
    release(memory, TL_CALLER());
}

/* ---- The C library's allocator, for strategies that use it ---- */

void *tl_check_malloc(size_t bytes)
{
    return allocate(bytes, TL_CACHE_LINE, RUBBISH, TL_CALLER());
}

void *tl_check_calloc(size_t count, size_t each_bytes)
{
    size_t bytes = 0;
    return __builtin_mul_overflow(count, each_bytes, &bytes)
               ? NULL
               : allocate(bytes, TL_CACHE_LINE, 0, TL_CALLER());
}

void *tl_check_aligned_alloc(size_t alignment, size_t bytes)
{
    return allocate(bytes, alignment > 0 ? alignment : 1, RUBBISH, TL_CALLER());
}

int tl_check_posix_memalign(void **start, size_t alignment, size_t bytes)
{
    void *made = allocate(bytes, alignment > 0 ? alignment : 1, RUBBISH, TL_CALLER());
    if (made == NULL) {
        return ENOMEM;
    }
    *start = made;
    return 0;
}

void *tl_check_realloc(void *old, size_t bytes)
{
    const tl_block *block = tl_block_near(old);
    if (old != NULL && block == NULL) {
        return realloc(old, bytes);
    }
    void *grown = allocate(bytes, TL_CACHE_LINE, RUBBISH, TL_CALLER());
    if (grown != NULL && old != NULL) {
        memcpy(grown, old, bytes < block->bytes ? bytes : block->bytes);
        release(old, TL_CALLER());
    }
    return grown;
}

void tl_check_free(void *start)
{
    if (tl_block_near(start) != NULL) {
        release(start, TL_CALLER());
    } else {
        free(start); /* It came from a function such as strdup(). */
    }
}
