/* The pool's size, and its history. A worker's thread is started when the pool first reaches it,
 * and is kept, asleep, when the pool shrinks. */
#include "pool.h"

struct tl__sizing {
    tl_mutex lock; /* Guards the rest, and makes resizes take turns. */
    unsigned workers_started;
    double thread_ns; /* The size summed over time, up to the last change. */
    uint64_t change_count;
    tl_size_change changes[TL_SIZE_HISTORY];
};

/* The size summed over time up to `time_ns`, which is not before the last change. */
static double thread_ns_until(const struct tl__sizing *sizing, int64_t time_ns)
{
    if (sizing->change_count == 0) {
        return 0;
    }
    const tl_size_change *last = &sizing->changes[(sizing->change_count - 1) % TL_SIZE_HISTORY];
    return sizing->thread_ns + (double)last->threads * (double)(time_ns - last->time_ns);
}

static void record_size(tl_runtime *runtime, unsigned threads)
{
    struct tl__sizing *sizing = runtime->sizing;
    int64_t time_ns = sizing->change_count > 0 ? tl_host_now_ns() - runtime->created_ns : 0;
    sizing->thread_ns = thread_ns_until(sizing, time_ns);
    sizing->changes[sizing->change_count++ % TL_SIZE_HISTORY] = (tl_size_change){time_ns, threads};
}

static void publish_size(tl_runtime *runtime, unsigned old_size, unsigned size)
{
    tl_mutex_lock(&runtime->pool_lock);
    tl_store(&runtime->size, size, TL_RELAXED);
    /* Downwards, so that the lowest worker is the first to be woken. */
    for (unsigned index = size; index > old_size; index--) {
        tl__reinstate_locked(&runtime->seats[index - 1]);
    }
    for (unsigned index = size; index < old_size; index++) {
        tl__rouse_locked(&runtime->seats[index]);
    }
    /* Work may be waiting. The first to find some wakes the next. */
    if (size > old_size && runtime->awake > 0) {
        tl__wake_one_locked(runtime);
    }
    tl__unlock_pool(runtime);
}

int tl__resize(tl_runtime *runtime, unsigned threads)
{
    struct tl__sizing *sizing = runtime->sizing;
    int error = 0;
    tl_mutex_lock(&sizing->lock);
    while (error == 0 && sizing->workers_started < threads) {
        error = tl__thread_start(runtime, &runtime->seats[sizing->workers_started]);
        sizing->workers_started += error == 0;
    }
    unsigned old_size = tl_load(&runtime->size, TL_RELAXED);
    if (error == 0 && threads != old_size) {
        publish_size(runtime, old_size, threads);
        record_size(runtime, threads);
    }
    tl_mutex_unlock(&sizing->lock);
    return error;
}

int tl_runtime_resize(tl_runtime *runtime, unsigned threads)
{
    int error = tl__check_runtime(runtime);
    if (error != 0) {
        return error;
    }
    if (threads < runtime->options.min_threads || threads > runtime->options.max_threads) {
        return TL_EINVAL;
    }
    if (tl__is_discarding(runtime)) {
        return TL_ESHUTDOWN;
    }
    return tl__resize(runtime, threads);
}

size_t tl_runtime_size_history(tl_runtime *runtime, tl_size_change *changes, size_t capacity)
{
    if (tl__check_runtime(runtime) != 0 || changes == NULL) {
        return 0;
    }
    struct tl__sizing *sizing = runtime->sizing;
    tl_mutex_lock(&sizing->lock);
    size_t count = capacity < TL_SIZE_HISTORY ? capacity : TL_SIZE_HISTORY;
    count = count < sizing->change_count ? count : (size_t)sizing->change_count;
    for (size_t index = 0; index < count; index++) {
        changes[index] = sizing->changes[(sizing->change_count - count + index) % TL_SIZE_HISTORY];
    }
    tl_mutex_unlock(&sizing->lock);
    return count;
}

double tl_runtime_mean_threads(tl_runtime *runtime)
{
    if (tl__check_runtime(runtime) != 0) {
        return 0;
    }
    tl_mutex_lock(&runtime->sizing->lock);
    int64_t life_ns = tl_host_now_ns() - runtime->created_ns;
    double thread_ns = thread_ns_until(runtime->sizing, life_ns);
    tl_mutex_unlock(&runtime->sizing->lock);
    return life_ns > 0 ? thread_ns / (double)life_ns : tl_pool_size(runtime);
}

static int create_sizing(tl_runtime *runtime)
{
    runtime->sizing = tl_host_alloc_lines(sizeof *runtime->sizing);
    if (runtime->sizing == NULL) {
        return TL_ENOMEM;
    }
    tl_mutex_init(&runtime->sizing->lock);
    return 0;
}

static int destroy_sizing(tl_runtime *runtime)
{
    tl_host_free(runtime->sizing);
    return 0;
}

const tl__part tl__sizing_part = {.create = create_sizing, .destroy = destroy_sizing};
