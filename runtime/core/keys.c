/* Which keys a task has: a hash table from the user's numbers to keys, and the sets that tasks
 * hold.
 *
 * A pair of tasks that exclude each other gets a key that nobody else can name. That gives each of
 * the two a new set; a request keeps the set with which it first tried to start.
 */
#include "keys.h"

#include <stdlib.h>

static tl__key **bucket_of(const struct tl__requests *table, uint64_t number)
{
    return &table->buckets[tl_random_next(&(tl_random){number}) & (table->bucket_count - 1)];
}

static void insert_key(struct tl__requests *table, tl__key *key)
{
    tl__key **bucket = bucket_of(table, key->number);
    tl_host_touch(key, TL_WRITE);
    key->next = *bucket;
    *bucket = key;
}

static bool make_room(struct tl__requests *table)
{
    size_t old_count = table->bucket_count;
    if (table->key_count < old_count) {
        return true;
    }
    size_t count = old_count > 0 ? 2 * old_count : 16;
    tl__key **old = table->buckets;
    tl__key **buckets = tl_host_alloc_lines(count * sizeof *buckets);
    if (buckets == NULL) {
        return false;
    }
    table->buckets = buckets;
    table->bucket_count = count;
    for (size_t index = 0; index < old_count; index++) {
        while (old[index] != NULL) {
            tl__key *key = old[index];
            old[index] = key->next;
            insert_key(table, key);
        }
    }
    tl_host_free(old);
    return true;
}

/* Returns the key, made if need be, with one more reference; or NULL for want of memory. */
static tl__key *refer_to(struct tl__requests *table, uint64_t number, bool is_for_pair)
{
    if (!make_room(table)) {
        return NULL;
    }
    for (tl__key *key = *bucket_of(table, number); key != NULL; key = key->next) {
        tl_host_touch(&key->number, TL_READ);
        if (key->number == number && key->is_for_pair == is_for_pair) {
            key->references++;
            return key;
        }
    }
    tl__key *key = tl_host_alloc_lines(sizeof *key);
    if (key != NULL) {
        tl_atomic_init(&key->state, 0);
        tl_atomic_init(&key->runner, NULL);
        tl_mutex_init(&key->obstacle.lock);
        key->number = number;
        key->is_for_pair = is_for_pair;
        key->members = 2;
        key->references = 1;
        insert_key(table, key);
        table->key_count++;
    }
    return key;
}

static void drop_key(struct tl__requests *table, tl__key *key)
{
    if (--key->references > 0) {
        return;
    }
    tl__key **link = bucket_of(table, key->number);
    while (*link != key) {
        link = &(*link)->next;
    }
    *link = key->next;
    table->key_count--;
    tl_host_free(key);
}

static const tl__key_set no_keys;

static tl__key_set *allocate_set(size_t capacity)
{
    tl__key_set *set = tl_host_alloc_lines(sizeof *set + capacity * sizeof set->keys[0]);
    if (set != NULL) {
        set->references = 1;
    }
    return set;
}

void tl__drop_key_set(tl_runtime *runtime, tl__key_set *set)
{
    if (set == NULL || set == &no_keys || --set->references > 0) {
        return;
    }
    tl_mutex_lock(&runtime->requests->keys_lock);
    for (uint16_t index = 0; index < set->count; index++) {
        drop_key(runtime->requests, set->keys[index]);
    }
    tl_mutex_unlock(&runtime->requests->keys_lock);
    tl_host_free(set);
}

/* The order of taking: the user's keys by number, and then those of pairs by age. */
static int compare_keys(const void *left, const void *right)
{
    const tl__key *one = *(tl__key *const *)left;
    const tl__key *other = *(tl__key *const *)right;
    if (one->is_for_pair != other->is_for_pair) {
        return one->is_for_pair ? 1 : -1;
    }
    return (one->number > other->number) - (one->number < other->number);
}

static void sort_without_repeats(tl__key_set *set)
{
    qsort(set->keys, set->count, sizeof set->keys[0], compare_keys);
    uint16_t distinct = 0;
    for (uint16_t index = 0; index < set->count; index++) {
        if (distinct > 0 && set->keys[distinct - 1] == set->keys[index]) {
            set->keys[index]->references--;
        } else {
            set->keys[distinct++] = set->keys[index];
        }
    }
    set->count = distinct;
}

tl__key_set *tl__make_key_set(tl_runtime *runtime, const uint64_t *numbers, size_t count)
{
    struct tl__requests *table = runtime->requests;
    if (count == 0) {
        return (tl__key_set *)&no_keys;
    }
    tl__key_set *set = allocate_set(count);
    if (set == NULL) {
        return NULL;
    }
    tl_mutex_lock(&table->keys_lock);
    for (; set->count < count; set->count++) {
        set->keys[set->count] = refer_to(table, numbers[set->count], false);
        if (set->keys[set->count] == NULL) {
            break;
        }
    }
    bool is_complete = set->count == count;
    sort_without_repeats(set);
    tl_mutex_unlock(&table->keys_lock);
    if (!is_complete) {
        tl__drop_key_set(runtime, set);
        return NULL;
    }
    return set;
}

void tl__free_keys_of(tl__registered *task)
{
    if (task->keys != task->own_keys) {
        tl_mutex_lock(&task->runtime->requests->keys_lock);
        for (uint16_t index = task->own_keys->count; index < task->keys->count; index++) {
            task->keys->keys[index]->members--;
        }
        tl_mutex_unlock(&task->runtime->requests->keys_lock);
        tl__drop_key_set(task->runtime, task->keys);
    }
    tl__drop_key_set(task->runtime, task->own_keys);
}

void tl__close_keys(tl__worker *seat, tl__woken *woken)
{
    struct tl__requests *table = seat->runtime->requests;
    tl_mutex_lock(&table->keys_lock);
    for (size_t index = 0; index < table->bucket_count; index++) {
        for (tl__key *key = table->buckets[index]; key != NULL; key = key->next) {
            tl__close_obstacle(seat, &key->obstacle, woken);
        }
    }
    tl_mutex_unlock(&table->keys_lock);
}

/* ---- Pairs. The links lock, held for writing, keeps the two tasks' sets as they are. ---- */

static bool share_a_key(const tl__key_set *one, const tl__key_set *other)
{
    for (uint16_t index = 0; index < one->count; index++) {
        if (bsearch(&one->keys[index], other->keys, other->count, sizeof other->keys[0],
                    compare_keys) != NULL) {
            return true;
        }
    }
    return false;
}

/* Copies a set with room for one more, leaving out the keys of pairs whose other task is gone.
 * Such a key still keeps the task's own runs apart. So it stays while an older set has it, and the
 * newest stays in any case, for the requests that go by this set. */
static int copy_living_keys(const tl__key_set *set, tl__key_set **copy)
{
    *copy = allocate_set(set->count + (size_t)1);
    if (*copy == NULL) {
        return TL_ENOMEM;
    }
    for (uint16_t index = 0; index < set->count; index++) {
        tl__key *key = set->keys[index];
        tl_host_touch(&key->references, TL_WRITE);
        if (key->members == 2 || key->references > 1 || index == set->count - 1) {
            key->references++;
            (*copy)->keys[(*copy)->count++] = key;
        }
    }
    return (*copy)->count < TL_MAX_KEYS ? 0 : TL_ELIMIT;
}

static void replace_set(tl__registered *task, tl__key_set *set)
{
    tl_mutex_lock(&task->lock);
    if (task->keys != task->own_keys) {
        tl__drop_key_set(task->runtime, task->keys);
    }
    task->keys = set;
    tl__mark_locked(task, TL__PAIRED);
    tl_mutex_unlock(&task->lock);
}

int tl__pair_tasks(tl__registered *task, tl__registered *other)
{
    if (share_a_key(task->keys, other->keys)) {
        return 0;
    }
    struct tl__requests *table = task->runtime->requests;
    tl__registered *pair[2] = {task, other};
    tl__key_set *sets[2] = {NULL, NULL};
    size_t count = task == other ? 1 : 2;

    tl_mutex_lock(&table->keys_lock);
    tl__key *key = refer_to(table, table->pairs_made++, true);
    int error = key != NULL ? 0 : TL_ENOMEM;
    for (size_t side = 0; side < count && error == 0; side++) {
        error = copy_living_keys(pair[side]->keys, &sets[side]);
        if (error == 0) {
            key->references++;
            sets[side]->keys[sets[side]->count++] = key;
        }
    }
    if (key != NULL) {
        drop_key(table, key);
    }
    tl_mutex_unlock(&table->keys_lock);

    for (size_t side = 0; side < count; side++) {
        if (error == 0) {
            replace_set(pair[side], sets[side]);
        } else {
            tl__drop_key_set(task->runtime, sets[side]);
        }
    }
    return error;
}
