/* The ways into the memory model. Checked code is compiled with -fsanitize=thread but is not linked
 * to that sanitizer, so the compiler's call before each access arrives here. */
#include "hooks.h"

#include <string.h>

#include "engine.h"

/* ---- The host's atomics ---- */

uint64_t tl_sim_load(const void *object, size_t size, memory_order order, const char *site)
{
    return tl_model_load(object, size, order, site, TL_CALLER());
}

void tl_sim_store(void *object, size_t size, uint64_t value, memory_order order, const char *site)
{
    tl_model_store(object, size, value, order, site, TL_CALLER());
}

uint64_t tl_sim_update(void *object, size_t size, enum tl_sim_update update, uint64_t operand,
                       memory_order order, const char *site)
{
    return tl_model_update(object, size, update, operand, order, site, TL_CALLER());
}

bool tl_sim_compare_exchange(void *object, size_t size, void *expected, uint64_t desired,
                             memory_order order, memory_order failure_order, const char *site)
{
    const memory_order orders[] = {order, failure_order};
    return tl_model_swap(object, size, expected, desired, orders, site, TL_CALLER());
}

/* ---- Plain accesses ---- */

/* Only the compiler calls these, so no header declares them. */
#define HOOK(type, name, ...)                                                                      \
    type __tsan_##name(__VA_ARGS__);                                                               \
    type __tsan_##name(__VA_ARGS__)

#define ACCESS_HOOK(name, bytes, access)                                                           \
    HOOK(void, name, const void *object)                                                           \
    {                                                                                              \
        tl_check_access(object, bytes, access, TL_CALLER());                                       \
    }

#define ACCESS_HOOKS(bytes)                                                                        \
    ACCESS_HOOK(read##bytes, bytes, TL_READ)                                                       \
    ACCESS_HOOK(write##bytes, bytes, TL_WRITE)                                                     \
    ACCESS_HOOK(unaligned_read##bytes, bytes, TL_READ)                                             \
    ACCESS_HOOK(unaligned_write##bytes, bytes, TL_WRITE)

ACCESS_HOOKS(1)
ACCESS_HOOKS(2)
ACCESS_HOOKS(4)
ACCESS_HOOKS(8)
ACCESS_HOOKS(16)

HOOK(void, init, void)
{
}

HOOK(void, read_range, const void *object, size_t bytes)
{
    tl_check_access(object, bytes, TL_READ, TL_CALLER());
}

HOOK(void, write_range, const void *object, size_t bytes)
{
    tl_check_access(object, bytes, TL_WRITE, TL_CALLER());
}

static void *copy(void *to, const void *from, size_t bytes, tl_place place)
{
    tl_check_access(from, bytes, TL_READ, place);
    tl_check_access(to, bytes, TL_WRITE, place);
    return memmove(to, from, bytes);
}

void *tl_check_memcpy(void *to, const void *from, size_t bytes)
{
    return copy(to, from, bytes, TL_CALLER());
}

void *tl_check_memmove(void *to, const void *from, size_t bytes)
{
    return copy(to, from, bytes, TL_CALLER());
}

void *tl_check_memset(void *to, int filling, size_t bytes)
{
    tl_check_access(to, bytes, TL_WRITE, TL_CALLER());
    return memset(to, filling, bytes);
}

/* From version 16, clang calls these to copy or clear a structure. */
HOOK(void *, memcpy, void *to, const void *from, size_t bytes)
__attribute__((alias("tl_check_memcpy")));
HOOK(void *, memmove, void *to, const void *from, size_t bytes)
__attribute__((alias("tl_check_memmove")));
HOOK(void *, memset, void *to, int filling, size_t bytes)
__attribute__((alias("tl_check_memset")));

/* ---- C11's own atomics ---- */

/* A user's strategy that has any is refused, so these are only those of tasklab's own headers: the
 * relaxed loads and stores of a tl_tally, and the load of a pointer for a prefetch. A tally orders
 * nothing, and as a step it would only dilute the search. */
#define LOAD_HOOK(bits)                                                                            \
    HOOK(uint##bits##_t, atomic##bits##_load, const uint##bits##_t *object, memory_order order)    \
    {                                                                                              \
        if (order == TL_RELAXED) {                                                                 \
            return *object;                                                                        \
        }                                                                                          \
        return (uint##bits##_t)tl_model_load(object, sizeof *object, order, NULL, TL_CALLER());    \
    }

LOAD_HOOK(32)
LOAD_HOOK(64)

HOOK(void, atomic64_store, uint64_t *object, uint64_t value, memory_order order)
{
    (void)order;
    *object = value;
}

HOOK(void, atomic_signal_fence, memory_order order)
{
    (void)order;
}
