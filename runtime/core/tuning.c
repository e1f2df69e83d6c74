/* Samples the pool for the tuner, on the timer thread, and does as it says. */
#include "timer.h"

struct tl__tuning {
    tl__timer timer;
    tl_tuner *tuner;
    int64_t sampled_ns; /* The rest is as it stood then. */
    int64_t cpu_ns;
    tl_counters counters;
};

static tl_sample take_sample(tl_runtime *runtime)
{
    struct tl__tuning *tuning = runtime->tuning;
    tl_counters counters = {0};
    tl_runtime_counters(runtime, TL_ALL_WORKERS, &counters);
    int64_t now_ns = tl_host_now_ns();
    int64_t cpu_ns = tl_host_process_cpu_ns();
    /* A request is counted for a moment even if it turns out to be blocked. */
    counters.tasks =
        counters.tasks > tuning->counters.tasks ? counters.tasks : tuning->counters.tasks;
    tl_sample sample = {
        .elapsed_ns = now_ns - tuning->sampled_ns,
        .completed = counters.tasks - tuning->counters.tasks,
        .busy_ns = counters.busy_ns - tuning->counters.busy_ns,
        .cpu_ns = cpu_ns - tuning->cpu_ns,
        .waiting = counters.queue_depth,
        .threads = tl_pool_size(runtime),
    };
    for (unsigned index = 0; index < sample.threads; index++) {
        sample.blocked += tl_tally_read(&runtime->seats[index].blocking_depth) > 0;
    }
    tuning->sampled_ns = now_ns;
    tuning->cpu_ns = cpu_ns;
    tuning->counters = counters;
    return sample;
}

static int await_next_sample(tl_runtime *runtime)
{
    int64_t interval_ns = tl_tuner_interval_ns(runtime->tuning->tuner);
    if (interval_ns == TL_FOREVER) {
        return 0;
    }
    interval_ns = interval_ns > TL_MICROSECOND ? interval_ns : TL_MICROSECOND;
    return tl__timer_start(runtime, &runtime->tuning->timer, tl_host_deadline_ns(interval_ns));
}

static void consult_tuner(tl_runtime *runtime, tl__timer *timer, bool cancelled)
{
    (void)timer;
    (void)cancelled;
    if (tl__is_discarding(runtime)) {
        return;
    }
    tl_sample sample = take_sample(runtime);
    unsigned size = tl_tuner_decide(runtime->tuning->tuner, &sample);
    size = size > runtime->options.min_threads ? size : runtime->options.min_threads;
    size = size < runtime->options.max_threads ? size : runtime->options.max_threads;
    if (size != sample.threads) {
        /* If a thread cannot be started the size stays, and the next sample says so. */
        (void)tl__resize(runtime, size);
    }
    (void)await_next_sample(runtime); /* The timer thread runs already, so this cannot fail. */
}

int tl__start_tuning(tl_runtime *runtime)
{
    if (runtime->options.min_threads == runtime->options.max_threads ||
        tl_tuner_interval_ns(runtime->tuning->tuner) == TL_FOREVER) {
        return 0;
    }
    take_sample(runtime);
    return await_next_sample(runtime);
}

static int create_tuning(tl_runtime *runtime)
{
    struct tl__tuning *tuning = tl_host_alloc_lines(sizeof *tuning);
    if (tuning == NULL) {
        return TL_ENOMEM;
    }
    tuning->timer = (tl__timer){.fire = consult_tuner, .purpose = TL__TIMER_SERVICE};
    int error = tl_tuner_create(&tuning->tuner, &runtime->setups[TL_SLOT_TUNER]);
    if (error != 0) {
        tl_host_free(tuning);
        return error;
    }
    runtime->tuning = tuning;
    return 0;
}

static int destroy_tuning(tl_runtime *runtime)
{
    tl_tuner_destroy(runtime->tuning->tuner);
    tl_host_free(runtime->tuning);
    return 0;
}

const tl__part tl__tuning_part = {.create = create_tuning, .destroy = destroy_tuning};
