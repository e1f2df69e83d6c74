/* tl_host_compute() on real threads: a fixed amount of arithmetic.
 *
 * A spin until some time would end on time even without a core, and eight threads on two cores
 * would seem eight times as fast as one. So the arithmetic's speed is measured once, and each call
 * does as many steps as an undisturbed core would. This is for workloads and tests: it is no part
 * of libtasklab.
 */
#include <pthread.h>
#include <stdlib.h>

#include <tasklab/host.h>

enum {
    TRIALS = 256,
    TRIAL_STEPS = 32768 /* About 40 us: most trials fit between two interrupts. */
};

static pthread_once_t calibration = PTHREAD_ONCE_INIT;
static double steps_per_ns;

/* Each step needs the result of the one before and touches no memory, so its speed depends little
 * on the caches or on the core's other hardware thread. Never inlined, so that the code which is
 * measured is the code which runs. */
static TL_NOINLINE void take_steps(uint64_t steps)
{
    uint64_t value = steps;
    for (uint64_t step = 0; step < steps; step++) {
        value = value * UINT64_C(6364136223846793005) + 1;
        __asm__ volatile("" : "+r"(value));
    }
}

static int compare_times(const void *first, const void *second)
{
    int64_t first_ns = *(const int64_t *)first;
    int64_t second_ns = *(const int64_t *)second;
    return (first_ns > second_ns) - (first_ns < second_ns);
}

/* Other programs, and a clock rate that is still rising, only ever lengthen a trial. The lower
 * quartile is right even if they spoil most trials, and unlike the least it is no lucky burst. */
static void calibrate(void)
{
    int64_t trials_ns[TRIALS];
    for (size_t trial = 0; trial < TRIALS; trial++) {
        int64_t start_ns = tl_host_now_ns();
        take_steps(TRIAL_STEPS);
        trials_ns[trial] = tl_host_now_ns() - start_ns;
    }
    qsort(trials_ns, TRIALS, sizeof trials_ns[0], compare_times);
    int64_t typical_ns = trials_ns[TRIALS / 4];
    steps_per_ns = (double)TRIAL_STEPS / (double)(typical_ns > 0 ? typical_ns : 1);
}

void tl_host_compute(int64_t work_ns)
{
    if (work_ns > 0) {
        pthread_once(&calibration, calibrate);
        take_steps((uint64_t)((double)work_ns * steps_per_ns + 0.5));
    }
}
