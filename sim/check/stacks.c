/* The stacks of threads and coroutines. They lie in a static array, so that every address is the
 * same in a replay, and a run starts without a system call. */
#include <sys/mman.h>

#include "engine.h"
#include "hooks.h"

enum {
    STACK_BYTES = 1 << 19,
    GUARD_BYTES = 1 << 16, /* A whole number of pages on every system. */
    COROUTINE_STACKS = 32,
    STACKS = TL_CHECK_THREADS + COROUTINE_STACKS,
};

static char stack_space[STACKS * STACK_BYTES + GUARD_BYTES];

static struct {
    char *start;
    unsigned coroutines; /* That have had one in this run. */
    unsigned live_coroutines;
} stacks;

bool tl_stacks_open(void)
{
    stacks.start = stack_space + (GUARD_BYTES - (uintptr_t)stack_space % GUARD_BYTES);
    for (size_t index = 0; index < STACKS; index++) {
        if (mprotect(stacks.start + index * STACK_BYTES, GUARD_BYTES, PROT_NONE) != 0) {
            return false;
        }
    }
    return true;
}

void tl_stacks_reset(void)
{
    stacks.coroutines = 0;
    stacks.live_coroutines = 0;
}

void tl_stacks_check_leaks(void)
{
    if (stacks.live_coroutines > 0) {
        tl_check_fail(TL_FAULT_LEAK, TL_NO_TASK, "a coroutine's stack is never freed");
    }
}

tl__stack tl_stack_of(unsigned thread)
{
    /* Tops that lay a power of two apart would compete for the same few sets of the cache. */
    return (tl__stack){.bottom = stacks.start + (size_t)thread * STACK_BYTES + GUARD_BYTES,
                       .bytes = STACK_BYTES - GUARD_BYTES - (size_t)thread * 21 * TL_CACHE_LINE};
}

tl_host_thread *tl_stack_owner(const void *address)
{
    uintptr_t index = ((uintptr_t)address - (uintptr_t)stacks.start) / STACK_BYTES;
    return index < tl_check.finding.thread_count ? &tl_check.threads[index] : NULL;
}

bool tl_check_stack_create(tl__stack *stack, size_t bytes)
{
    (void)bytes;
    if (stacks.coroutines == COROUTINE_STACKS || tl_one_in(tl_check.fail_one_in)) {
        return false;
    }
    *stack = tl_stack_of(TL_CHECK_THREADS + stacks.coroutines++);
    stacks.live_coroutines++;
    return true;
}

void tl_check_stack_destroy(tl__stack *stack)
{
    (void)stack;
    stacks.live_coroutines--;
}
