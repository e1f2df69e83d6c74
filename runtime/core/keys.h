/* Keys, and the sets of them that tasks have. exclusion.h takes and releases them. */
#ifndef TASKLAB_CORE_KEYS_H
#define TASKLAB_CORE_KEYS_H

#include "registered.h"

typedef struct tl__key {
    _Atomic uint32_t state;
    _Atomic(const tl__latch *) runner; /* The latch of the task that runs with it, or NULL. */
    tl__obstacle obstacle;

    /* Under the obstacle's lock. */
    bool is_stalled;  /* Its holder is in a wait. */
    bool has_keepers; /* Somebody may be parked here with earlier keys. */

    /* Under the key table's lock. */
    uint64_t number;
    bool is_for_pair; /* Then the runtime chose the number. */
    unsigned members; /* Those of the pair that still exist. */
    size_t references;
    struct tl__key *next;
} tl__key;

/* Never changed once made, and sorted in the order in which keys are taken. */
struct tl__key_set {
    size_t references; /* Under the task's lock. */
    uint16_t count;
    tl__key *keys[];
};

/* Returns a set with one reference, or NULL for want of memory. */
tl__key_set *tl__make_key_set(tl_runtime *runtime, const uint64_t *numbers, size_t count);
void tl__drop_key_set(tl_runtime *runtime, tl__key_set *set);
void tl__free_keys_of(tl__registered *task);

/* For a discard: closes the obstacle of every key. */
void tl__close_keys(tl__worker *seat, tl__woken *woken);

/* Needs the links lock, for writing. Fails with TL_ENOMEM or TL_ELIMIT. */
int tl__pair_tasks(tl__registered *task, tl__registered *other);

#endif
