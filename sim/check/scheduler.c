/* Chooses which thread takes the next step, and when time passes.
 *
 * Each run draws a temper. Some switch threads at random. The others run the thread of the highest
 * priority, and now and then demote it below all the rest, which finds the faults that need one
 * thread to stand still for long. That is PCT (Burckhardt, Kothari, Musuvathi and Nagarakatte),
 * with the change points drawn step by step. A variant ties them to a few lines of source, so that
 * a line which seldom runs is interrupted as often as a busy one.
 */
#include <string.h>

#include "engine.h"

enum {
    STEP_NS = 10,
    MOST_DISTURBANCES = 6,
    /* Priorities would let a thread spin for ever on what a demoted one has left half done. */
    LONGEST_SPIN = 48,
    LONGEST_TURN = 500,
    FAIR_FROM_STEP = TL_CHECK_STEPS / 4,
};

#define ONE_OF(...)                                                                                \
    ((const unsigned[]){__VA_ARGS__})[tl_random_below(                                             \
        &tl_check.random, sizeof((const unsigned[]){__VA_ARGS__}) / sizeof(unsigned))]

void tl_scheduler_reset(uint64_t seed)
{
    tl_random seeds = {seed};
    tl_check.random.state = tl_random_next(&seeds);
    tl_check.choices.state = tl_random_next(&seeds);

    tl_temper temper = {.site_salt = (uint32_t)tl_random_next(&seeds) | 1};
    unsigned method = tl_random_below(&tl_check.random, 4);
    if (method == 0) {
        temper.switch_one_in = ONE_OF(1, 3, 8, 24);
    } else if (method == 1) {
        temper.demote_one_in = ONE_OF(20, 50, 120, 300);
    } else {
        temper.site_one_in = ONE_OF(6, 12, 24);
        temper.demote_one_in = ONE_OF(0, 200);
    }
    temper.stale_eighths = ONE_OF(0, 1, 4, 7);
    temper.disturb_one_in = ONE_OF(0, 0, 40, 200);
    temper.give_up_one_in = ONE_OF(0, 1, 2);
    temper.cpus = ONE_OF(1, 2, 3, 4, 8);
    temper.wake_cost_ns = ONE_OF(100, 1000, 10000);
    tl_check.temper = temper;

    tl_check.runnable = 0;
    tl_check.now_ns = TL_SECOND;
    tl_check.soonest_deadline_ns = TL_FOREVER;
    tl_check.disturbances_left = MOST_DISTURBANCES;
    tl_check.lowest_priority = 0;
    tl_check.steps_in_a_row = 0;
    tl_check.steps_without_change = 0;
}

unsigned tl_check_choose(unsigned limit)
{
    return tl_random_below(&tl_check.choices, limit);
}

/* ---- Sets of threads ---- */

tl_host_thread *tl_any_thread(uint32_t set)
{
    uint32_t skipped = tl_random_below(&tl_check.random, (uint32_t)__builtin_popcount(set));
    for (; skipped > 0; skipped--) {
        set &= set - 1;
    }
    return &tl_check.threads[__builtin_ctz(set)];
}

uint32_t tl_threads_in(tl_thread_state state, const void *awaited)
{
    uint32_t set = 0;
    for (unsigned number = 0; number < tl_check.finding.thread_count; number++) {
        const tl_host_thread *thread = &tl_check.threads[number];
        if (thread->state == state && (awaited == NULL || thread->awaited == awaited)) {
            set |= 1U << number;
        }
    }
    return set;
}

void tl_make_runnable(tl_host_thread *thread)
{
    thread->state = TL_THREAD_RUNNABLE;
    thread->deadline_ns = TL_FOREVER;
    tl_check.runnable |= 1U << thread->number;
}

void tl_give_priority(tl_host_thread *thread)
{
    thread->priority = 1 + (int32_t)tl_random_below(&tl_check.random, 1000);
}

/* ---- Time ---- */

int64_t tl_soonest_deadline_ns(void)
{
    int64_t soonest_ns = TL_FOREVER;
    for (unsigned number = 0; number < tl_check.finding.thread_count; number++) {
        int64_t deadline_ns = tl_check.threads[number].deadline_ns;
        soonest_ns = deadline_ns < soonest_ns ? deadline_ns : soonest_ns;
    }
    return soonest_ns;
}

static void expire_deadlines(void)
{
    for (unsigned number = 0; number < tl_check.finding.thread_count; number++) {
        if (tl_check.threads[number].deadline_ns <= tl_check.now_ns) {
            tl_make_runnable(&tl_check.threads[number]);
        }
    }
    tl_check.soonest_deadline_ns = tl_soonest_deadline_ns();
}

/* Any thread may be slow, so time may pass at any moment. False if nobody has a deadline. */
static bool skip_to_deadline(void)
{
    int64_t deadline_ns = tl_soonest_deadline_ns();
    if (deadline_ns == TL_FOREVER) {
        return false;
    }
    tl_check.now_ns = deadline_ns > tl_check.now_ns ? deadline_ns : tl_check.now_ns;
    expire_deadlines();
    return true;
}

/* Time jumps, a futex wait returns for no reason, or a long task ends. */
static void disturb(void)
{
    tl_check.disturbances_left--;
    if (tl_one_in(2) && skip_to_deadline()) {
        return;
    }
    uint32_t set = tl_threads_in(TL_THREAD_ON_FUTEX, NULL);
    set |= tl_threads_in(TL_THREAD_LINGERING, NULL);
    if (set != 0) {
        tl_make_runnable(tl_any_thread(set));
    }
}

static bool some_search_will_end(void)
{
    for (uint32_t set = tl_threads_in(TL_THREAD_POLLING, NULL); set != 0; set &= set - 1) {
        if (tl_check.threads[__builtin_ctz(set)].deadline_ns != TL_FOREVER) {
            return true;
        }
    }
    return false;
}

/* No thread can move. */
static void end_the_quiet(void)
{
    if (some_search_will_end()) {
        skip_to_deadline();
        return;
    }
    if (tl_check.inspect != NULL) {
        tl_check.inspect();
    }
    uint32_t lingering = tl_threads_in(TL_THREAD_LINGERING, NULL);
    if ((lingering == 0 || tl_one_in(4)) && skip_to_deadline()) {
        return;
    }
    if (lingering == 0) {
        tl_check_fail(TL_FAULT_DEADLOCK, TL_NO_TASK,
                      "every thread waits, and nothing is left that could wake one");
    }
    tl_make_runnable(tl_any_thread(lingering));
}

/* ---- Choosing ---- */

/* Of the file's name and the line, so that it is the same wherever the source was compiled. */
static uint32_t hash_site(const char *site)
{
    static struct {
        const char *site;
        uint32_t hash;
    } known[4096];
    size_t slot = (uintptr_t)site / 4 % TL_LENGTH(known);
    if (known[slot].site != site) {
        const char *folder_end = strrchr(site, '/');
        tl_random mixer = {0};
        for (const char *letter = folder_end != NULL ? folder_end + 1 : site; *letter; letter++) {
            mixer.state = mixer.state * 131 + (unsigned char)*letter;
        }
        known[slot].site = site;
        known[slot].hash = (uint32_t)tl_random_next(&mixer);
    }
    return known[slot].hash;
}

static bool is_change_point(const char *site)
{
    const tl_temper *temper = &tl_check.temper;
    if (tl_check.steps_without_change > LONGEST_SPIN || tl_check.steps_in_a_row > LONGEST_TURN) {
        return true;
    }
    if (temper->site_one_in != 0) {
        uint32_t draw = (site != NULL ? hash_site(site) : 0x9e3779b9) * temper->site_salt;
        if ((uint64_t)draw * temper->site_one_in >> 32 == 0 && tl_one_in(2)) {
            return true;
        }
    }
    return tl_one_in(temper->demote_one_in);
}

static bool chooses_at_random(void)
{
    return tl_check.temper.switch_one_in != 0 || tl_now_step() >= FAIR_FROM_STEP;
}

static tl_host_thread *choose_thread(void)
{
    if (chooses_at_random()) {
        return tl_any_thread(tl_check.runnable);
    }
    tl_host_thread *best = &tl_check.threads[__builtin_ctz(tl_check.runnable)];
    for (uint32_t set = tl_check.runnable & (tl_check.runnable - 1); set != 0; set &= set - 1) {
        tl_host_thread *thread = &tl_check.threads[__builtin_ctz(set)];
        best = thread->priority > best->priority ? thread : best;
    }
    return best;
}

static void switch_to(tl_host_thread *next)
{
    tl_host_thread *self = tl_check.current;
    if (next != self) {
        tl_check.current = next;
        tl_check.steps_in_a_row = 0;
        tl_check.finding.switches++;
        tl__context_switch(&self->context, &next->context);
    }
}

void tl_schedule(const char *site)
{
    tl_check.now_ns += STEP_NS;
    tl_check.current->cpu_ns += STEP_NS;
    tl_check.current->site = site;
    if (tl_check.now_ns >= tl_check.soonest_deadline_ns) {
        expire_deadlines();
    }
    if (tl_check.disturbances_left > 0 && tl_one_in(tl_check.temper.disturb_one_in)) {
        disturb();
    }
    if ((tl_check.runnable & (tl_check.runnable - 1)) == 0) {
        return;
    }
    if (chooses_at_random()) {
        if (tl_check.temper.switch_one_in > 1 && !tl_one_in(tl_check.temper.switch_one_in)) {
            return;
        }
    } else if (is_change_point(site)) {
        tl_check.current->priority = --tl_check.lowest_priority;
        tl_check.steps_without_change = 0;
    }
    switch_to(choose_thread());
}

void tl_suspend(tl_thread_state state, const void *awaited, int64_t deadline_ns)
{
    tl_host_thread *self = tl_check.current;
    self->state = state;
    self->awaited = awaited;
    self->deadline_ns = deadline_ns;
    tl_check.runnable &= ~(1U << self->number);
    if (deadline_ns < tl_check.soonest_deadline_ns) {
        tl_check.soonest_deadline_ns = deadline_ns;
    }
    while (tl_check.runnable == 0) {
        end_the_quiet();
    }
    switch_to(choose_thread());
}

tl_check_step *tl_take_step(tl_operation operation, const void *object, tl_place place)
{
    tl_host_thread *self = tl_check.current;
    if (tl_check.finding.step_count == TL_CHECK_STEPS) {
        tl_check_fail(
            TL_FAULT_LIVELOCK, TL_NO_TASK,
            "the threads are still going round after %d steps, most of them shared fairly",
            TL_CHECK_STEPS);
    }
    self->clock.lanes[self->number] = tl_now_step();
    tl_check.steps_in_a_row++;
    tl_check.steps_without_change++;
    tl_check.accesses_since_step = 0;
    tl_digest(self->number + 16U * operation);
    tl_check_step *step = &tl_check.finding.steps[tl_check.finding.step_count++];
    *step = (tl_check_step){
        .object = object, .place = place, .thread = self->number, .operation = (uint8_t)operation};
    step->site = self->site;
    self->site = NULL;
    return step;
}
