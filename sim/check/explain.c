/* A run has hundreds of steps, and few bear on its fault. Those are the last steps of the threads
 * at fault, the loads that found an old value and the writes that they missed, and the writes that
 * a strategy's steps found. In a deadlock they are also the steps that took the mutexes. */
#include "explain.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    STEPS_OF_A_CULPRIT = 2,
    STEPS_IN_A_STRATEGY = 3,
    LOCKS_IN_A_STRATEGY = 2,
    STEPS_OF_A_SLEEPER = 2,
    STEPS_OF_A_SPINNER = 8,
    MOST_STALE_LOADS = 4,
};

typedef struct selection {
    const tl_finding *finding;
    bool is_chosen[TL_CHECK_STEPS];
    uint16_t locked_at[TL_CHECK_STEPS];  /* For a sleep on a mutex that stays held. */
    const void *objects[TL_CHECK_STEPS]; /* In the order in which they are first shown. */
    size_t object_count;
} selection;

/* ---- Kinds of step ---- */

static bool is_in_strategy(const tl_check_step *step)
{
    return step->site != NULL && step->site[0] == '*';
}

/* An attempt to lock, or an unlock. The wait that follows a failed attempt is the core's. */
static bool is_on_mutex(const tl_check_step *step)
{
    return step->site != NULL && strstr(step->site, "tasklab/host/lock.h:") != NULL;
}

static bool is_own_access(const tl_check_step *step)
{
    return is_in_strategy(step) && !is_on_mutex(step);
}

static bool is_own_locking(const tl_check_step *step)
{
    return is_in_strategy(step) && is_on_mutex(step);
}

static bool is_any(const tl_check_step *step)
{
    (void)step;
    return true;
}

/* ---- Choosing ---- */

static void choose(selection *self, unsigned number)
{
    const tl_check_step *steps = self->finding->steps;
    const tl_check_step *step = &steps[number];
    self->is_chosen[number] = true;
    self->is_chosen[step->missed] = true;
    if (is_own_access(step) && step->source != 0 && steps[step->source].thread != step->thread) {
        self->is_chosen[step->source] = true;
    }
}

static void choose_last(selection *self, unsigned thread, unsigned before, unsigned count,
                        bool (*is_wanted)(const tl_check_step *))
{
    for (unsigned number = before - 1; number > 0 && count > 0; number--) {
        const tl_check_step *step = &self->finding->steps[number];
        if (step->thread == thread && is_wanted(step)) {
            choose(self, number);
            count--;
        }
    }
}

/* The mistake is most often in a strategy, some way before the core stumbles over it. Its locking
 * is counted apart, or that would crowd out a load that came before the lock. */
static void choose_culprit(selection *self, unsigned thread, unsigned before)
{
    choose_last(self, thread, before, STEPS_OF_A_CULPRIT, is_any);
    choose_last(self, thread, before, STEPS_IN_A_STRATEGY, is_own_access);
    choose_last(self, thread, before, LOCKS_IN_A_STRATEGY, is_own_locking);
}

/* The thread's attempt on a mutex that led to a step, which may be that step; or 0. */
static unsigned find_attempt(const tl_check_step *steps, unsigned last)
{
    for (unsigned number = last; number > 0; number--) {
        if (steps[number].thread == steps[last].thread &&
            steps[number].object == steps[last].object && is_on_mutex(&steps[number])) {
            return number;
        }
    }
    return 0;
}

/* The step that took a mutex, or 0 if it is free at the end. */
static unsigned find_taking(const tl_finding *finding, const void *mutex)
{
    for (unsigned number = finding->step_count - 1; number > 0; number--) {
        const tl_check_step *step = &finding->steps[number];
        if (step->object == mutex && step->operation == TL_STEP_UPDATE &&
            (step->found == TL_MUTEX_FREE || step->value == TL_MUTEX_FREE)) {
            return step->value != TL_MUTEX_FREE ? number : 0;
        }
    }
    return 0;
}

/* For a thread that ends asleep on a mutex, where it asked for it and where the holder did. */
static void choose_holder(selection *self, unsigned thread)
{
    const tl_check_step *steps = self->finding->steps;
    unsigned last = self->finding->step_count - 1;
    while (last > 0 && steps[last].thread != thread) {
        last--;
    }
    unsigned attempt = steps[last].operation == TL_STEP_SLEEP ? find_attempt(steps, last) : 0;
    unsigned taking = attempt != 0 ? find_taking(self->finding, steps[last].object) : 0;
    if (taking != 0) {
        self->locked_at[last] = (uint16_t)taking;
        self->is_chosen[attempt] = true;
        self->is_chosen[taking] = true;
        self->is_chosen[find_attempt(steps, taking)] = true;
    }
}

static void choose_task(selection *self)
{
    const tl_finding *finding = self->finding;
    for (unsigned number = 1; number < finding->step_count; number++) {
        const tl_check_step *step = &finding->steps[number];
        if (step->operation == TL_STEP_NOTE && (int)step->value == finding->task) {
            self->is_chosen[number] = true;
            if (strcmp(step->object, "starts") == 0 || finding->kind == TL_FAULT_STRANDED) {
                choose_culprit(self, step->thread, number + 1);
            }
        }
    }
}

static void choose_causes(selection *self)
{
    const tl_finding *finding = self->finding;
    unsigned end = finding->step_count;
    bool is_stalled = finding->kind == TL_FAULT_DEADLOCK || finding->kind == TL_FAULT_STRANDED;
    for (unsigned thread = 0; is_stalled && thread < finding->thread_count; thread++) {
        choose_last(self, thread, end, STEPS_OF_A_SLEEPER, is_any);
        choose_holder(self, thread);
    }
    for (const tl_clue *clue = finding->clues; clue < finding->clues + finding->clue_count;
         clue++) {
        choose_culprit(self, clue->thread, clue->before_step);
    }
    if (finding->kind == TL_FAULT_LIVELOCK && end > 1) {
        choose_last(self, finding->steps[end - 1].thread, end, STEPS_OF_A_SPINNER, is_any);
    } else if (!is_stalled && finding->clue_count == 0 && end > 1) {
        choose_culprit(self, finding->steps[end - 1].thread, end);
    }
    if (finding->task != TL_NO_TASK) {
        choose_task(self);
    }
    unsigned stale_loads = 0;
    for (unsigned number = end - 1; number > 0 && stale_loads < MOST_STALE_LOADS; number--) {
        if (finding->steps[number].missed != 0) {
            choose(self, number);
            stale_loads++;
        }
    }
}

/* ---- Words ---- */

static size_t number_object(selection *self, const void *object)
{
    size_t index = 0;
    while (index < self->object_count && self->objects[index] != object) {
        index++;
    }
    if (index == self->object_count) {
        self->objects[self->object_count++] = object;
    }
    return index + 1;
}

typedef struct word {
    char text[24];
} word;

/* Large values are addresses or packed fields. */
static word spell(uint64_t value)
{
    word spelt;
    snprintf(spelt.text, sizeof spelt.text, value < 0x10000 ? "%" PRIu64 : "%#" PRIx64, value);
    return spelt;
}

static json_t *describe_atomic(selection *self, const tl_check_step *step)
{
    static const char *const orders[] = {
        [memory_order_relaxed] = "relaxed", [memory_order_consume] = "consume",
        [memory_order_acquire] = "acquire", [memory_order_release] = "release",
        [memory_order_acq_rel] = "acq_rel", [memory_order_seq_cst] = "seq_cst",
    };
    const char *order = step->order < TL_LENGTH(orders) ? orders[step->order] : "?";
    if (step->operation == TL_STEP_FENCE) {
        return json_sprintf("fence (%s)", order);
    }
    size_t object = number_object(self, step->object);
    unsigned taking = self->locked_at[step - self->finding->steps];
    if (taking != 0) {
        return json_sprintf("sleeps on #%zu, HELD by thread %d since step %u", object,
                            self->finding->steps[taking].thread, taking);
    }
    if (is_on_mutex(step) && step->operation == TL_STEP_UPDATE) {
        return json_sprintf("%s #%zu", step->value == TL_MUTEX_FREE ? "unlocks" : "locks", object);
    }
    if (is_on_mutex(step) && step->missed == 0) {
        return json_sprintf("finds #%zu locked", object);
    }
    word found = spell(step->found);
    word value = spell(step->value);
    switch (step->operation) {
    case TL_STEP_STORE:
        return json_sprintf("stores %s in #%zu (%s)", value.text, object, order);
    case TL_STEP_UPDATE:
        return json_sprintf("changes #%zu from %s to %s (%s)", object, found.text, value.text,
                            order);
    case TL_STEP_FAILED_SWAP:
        return step->missed != 0
                   ? json_sprintf("fails to swap #%zu, which it finds %s, MISSING step %u", object,
                                  found.text, step->missed)
                   : json_sprintf("fails to swap #%zu, which is %s", object, found.text);
    case TL_STEP_SLEEP:
        return step->found == step->value
                   ? json_sprintf("sleeps while #%zu is %s", object, found.text)
                   : json_sprintf("stays awake, since #%zu is %s", object, found.text);
    case TL_STEP_WAKE:
        return json_sprintf("wakes %s of those asleep on #%zu", value.text, object);
    default:
        return step->missed != 0
                   ? json_sprintf("loads %s from #%zu (%s), MISSING step %u", found.text, object,
                                  order, step->missed)
                   : json_sprintf("loads %s from #%zu (%s)", found.text, object, order);
    }
}

static json_t *describe(selection *self, const tl_check_step *step)
{
    int value = (int)step->value;
    switch (step->operation) {
    case TL_STEP_POLL:
        return json_string("polls, and waits for a change");
    case TL_STEP_PAUSE:
        return json_string("sleeps for a while");
    case TL_STEP_START:
        return json_sprintf("starts thread %d", value);
    case TL_STEP_JOIN:
        return json_sprintf("waits for thread %d to end", value);
    case TL_STEP_NOTE:
        return value == TL_NO_TASK ? json_string(step->object)
                                   : json_sprintf("task %d %s", value, (const char *)step->object);
    default:
        return describe_atomic(self, step);
    }
}

static json_t *add_line(json_t *lines, unsigned thread, json_t *operation, tl_place place)
{
    json_t *line = json_pack("{s:i, s:o, s:I}", "thread", (int)thread, "operation", operation,
                             "place", (json_int_t)place);
    json_array_append_new(lines, line);
    return line;
}

json_t *tl_explain(const tl_finding *finding, unsigned last)
{
    static selection self;
    memset(&self, 0, sizeof self);
    self.finding = finding;
    choose_causes(&self);
    json_t *lines = json_array();
    for (unsigned number = 1; number <= finding->step_count; number++) {
        for (unsigned index = 0; index < finding->clue_count; index++) {
            const tl_clue *clue = &finding->clues[index];
            if (clue->before_step == number) {
                add_line(lines, clue->thread, json_string(clue->action), clue->place);
            }
        }
        if (number < finding->step_count &&
            (last == 0 ? self.is_chosen[number] : finding->step_count - number <= last)) {
            const tl_check_step *step = &finding->steps[number];
            json_t *line = add_line(lines, step->thread, describe(&self, step), step->place);
            json_object_set_new(line, "step", json_integer(number));
        }
    }
    return lines;
}
