/* What each task or latch has to wait for, noted under its address, since its own record has no
 * room for the trace. Any thread. */
#ifndef TASKLAB_TRACE_NOTES_H
#define TASKLAB_TRACE_NOTES_H

#include <tasklab/host.h>

#define TL__MOST_CAUSES 16
#define TL__NOTE_SHARDS 64

typedef struct tl__causes {
    int64_t arrival_ns;
    unsigned count;
    uint64_t stretches[TL__MOST_CAUSES];
} tl__causes;

/* Chained hash tables. Zeroed, they are empty. */
typedef struct tl__notes {
    struct tl__note_shard {
        alignas(TL_CACHE_LINE) tl_mutex lock;
        size_t count;
        size_t capacity; /* A power of two, or 0. */
        struct tl__note **chains;
    } shards[TL__NOTE_SHARDS];
} tl__notes;

/* Returns the address's note, which it makes if need be, or NULL for want of memory. Either way
 * the notes must then be closed. */
tl__causes *tl__notes_open(tl__notes *notes, const void *address);
void tl__notes_close(tl__notes *notes, const void *address);

/* Removes the note and returns it; an empty one if there was none. */
tl__causes tl__notes_take(tl__notes *notes, const void *address);

void tl__notes_free(tl__notes *notes);

#endif
