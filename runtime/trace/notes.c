/* The tables behind notes.h. */
#include "notes.h"

typedef struct tl__note {
    const void *address;
    struct tl__note *next;
    tl__causes causes;
} note;

typedef struct tl__note_shard shard;

static uint64_t hash_of(const void *address)
{
    return tl_random_next(&(tl_random){(uintptr_t)address});
}

static shard *shard_of(tl__notes *notes, const void *address)
{
    return &notes->shards[hash_of(address) % TL__NOTE_SHARDS];
}

static shard *lock_shard(tl__notes *notes, const void *address)
{
    shard *self = shard_of(notes, address);
    tl_mutex_lock(&self->lock);
    return self;
}

/* The link that points to the note, or else the one that ends its chain. */
static note **find_link(note **chains, size_t capacity, const void *address)
{
    note **link = &chains[(hash_of(address) / TL__NOTE_SHARDS) & (capacity - 1)];
    while (*link != NULL && (*link)->address != address) {
        link = &(*link)->next;
    }
    return link;
}

/* Without memory the chains just get longer. */
static void grow(shard *self)
{
    size_t capacity = self->capacity != 0 ? 2 * self->capacity : 8;
    note **chains = tl_host_alloc_lines(capacity * sizeof *chains);
    if (chains == NULL) {
        return;
    }
    for (size_t index = 0; index < self->capacity; index++) {
        while (self->chains[index] != NULL) {
            note *moved = self->chains[index];
            self->chains[index] = moved->next;
            moved->next = NULL;
            *find_link(chains, capacity, moved->address) = moved;
        }
    }
    tl_host_free(self->chains);
    self->chains = chains;
    self->capacity = capacity;
}

static note *find_or_make(shard *self, const void *address)
{
    if (self->count >= self->capacity) {
        grow(self);
    }
    if (self->capacity == 0) {
        return NULL;
    }
    note **link = find_link(self->chains, self->capacity, address);
    if (*link == NULL && (*link = tl_host_alloc(sizeof **link)) != NULL) {
        **link = (note){.address = address};
        self->count++;
    }
    return *link;
}

tl__causes *tl__notes_open(tl__notes *notes, const void *address)
{
    note *found = find_or_make(lock_shard(notes, address), address);
    return found != NULL ? &found->causes : NULL;
}

void tl__notes_close(tl__notes *notes, const void *address)
{
    tl_mutex_unlock(&shard_of(notes, address)->lock);
}

tl__causes tl__notes_take(tl__notes *notes, const void *address)
{
    tl__causes causes = {0};
    shard *self = lock_shard(notes, address);
    note **link = self->count > 0 ? find_link(self->chains, self->capacity, address) : NULL;
    note *found = link != NULL ? *link : NULL;
    if (found != NULL) {
        *link = found->next;
        self->count--;
        causes = found->causes;
    }
    tl_mutex_unlock(&self->lock);
    tl_host_free(found);
    return causes;
}

void tl__notes_free(tl__notes *notes)
{
    for (shard *self = notes->shards; self < notes->shards + TL__NOTE_SHARDS; self++) {
        for (size_t index = 0; index < self->capacity; index++) {
            while (self->chains[index] != NULL) {
                note *freed = self->chains[index];
                self->chains[index] = freed->next;
                tl_host_free(freed);
            }
        }
        tl_host_free(self->chains);
    }
}
