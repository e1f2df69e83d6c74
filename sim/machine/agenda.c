/* The agenda: the fibers that have something to do, in an array sorted by time with the earliest
 * last. A fiber mostly gives way for nanoseconds, and so lands within a few places of the end. That
 * beats a heap even on a thousand cores, and ties keep the order of scheduling by themselves. */
#include <stdlib.h>
#include <string.h>

#include "simulation.h"

/* A moment is twice the time, plus 1 for a fiber that comes after the rest of that instant. */
#define AFTER_THE_REST 1
#define NEVER UINT64_MAX

/* Up to this far from the end, a walk is quicker than a search. */
#define NEAR_PLACES 32

typedef struct appointment {
    uint64_t moment;
    tl_fiber *fiber;
} appointment;

static struct {
    appointment *first; /* At NEVER, so that no walk has to check for the array's start. */
    appointment *last;
    size_t capacity;
} agenda;

bool tl_agenda_reserve(unsigned fibers)
{
    size_t needed = fibers + 2; /* With the first entry and the slicer. */
    if (needed <= agenda.capacity) {
        return true;
    }
    ptrdiff_t count = agenda.first != NULL ? agenda.last - agenda.first : 0;
    appointment *first = realloc(agenda.first, 2 * needed * sizeof *first);
    if (first == NULL) {
        return false;
    }
    *first = (appointment){.moment = NEVER};
    agenda.first = first;
    agenda.last = first + count;
    agenda.capacity = 2 * needed;
    return true;
}

void tl_agenda_close(void)
{
    free(agenda.first);
    memset(&agenda, 0, sizeof agenda);
}

static inline uint64_t moment_of(int64_t time_ns)
{
    return 2 * (uint64_t)time_ns;
}

static inline void end_at(appointment *last)
{
    agenda.last = last;
    tl_sim.horizon_ns = (int64_t)(last->moment / 2);
}

/* The place just after all that are later than the moment. */
static appointment *search(uint64_t moment)
{
    appointment *later = agenda.first;
    for (size_t count = (size_t)(agenda.last - later) + 1; count > 1; count -= count / 2) {
        later += later[count / 2].moment > moment ? count / 2 : 0;
    }
    return later + 1;
}

static inline bool is_distant(const appointment *hole, uint64_t moment)
{
    return hole - agenda.first > NEAR_PLACES && hole[-NEAR_PLACES].moment <= moment;
}

/* Each of these two adds the fiber to all that lie before `hole`, which is then the last. */
TL_INLINE void insert_nearby(appointment *hole, tl_fiber *fiber, uint64_t moment)
{
    appointment *place = hole;
    for (; place[-1].moment <= moment; place--) {
        place[0] = place[-1];
    }
    *place = (appointment){moment, fiber};
    fiber->is_on_agenda = true;
    end_at(hole);
}

static void insert(appointment *hole, tl_fiber *fiber, uint64_t moment)
{
    appointment *place = hole;
    if (TL_UNLIKELY(is_distant(hole, moment))) {
        place = search(moment);
        memmove(place + 1, place, (size_t)(hole - place) * sizeof *place);
    }
    insert_nearby(place, fiber, moment);
    end_at(hole);
}

void tl_agenda_add(tl_fiber *fiber, int64_t time_ns)
{
    tl_agenda_remove(fiber);
    fiber->clock_ns = time_ns;
    insert(agenda.last + 1, fiber, moment_of(time_ns));
}

void tl_agenda_remove(tl_fiber *fiber)
{
    if (!fiber->is_on_agenda) {
        return;
    }
    appointment *place = search(moment_of(fiber->clock_ns) + AFTER_THE_REST);
    while (place->fiber != fiber) {
        place++;
    }
    memmove(place, place + 1, (size_t)(agenda.last - place) * sizeof *place);
    fiber->is_on_agenda = false;
    end_at(agenda.last - 1);
}

tl_fiber *tl_agenda_advance(void)
{
    while (agenda.last != agenda.first) {
        tl_fiber *fiber = agenda.last->fiber;
        fiber->is_on_agenda = false;
        end_at(agenda.last - 1);
        if (fiber != &tl_sim_slicer) {
            tl_sim.current = fiber;
            return fiber;
        }
        tl_cores_slice();
    }
    return NULL;
}

void tl_agenda_suspend(void)
{
    tl_fiber *self = tl_sim.current;
    tl_fiber *next = tl_agenda_advance();
    if (next == NULL) {
        tl_sim_stop(TL_MACHINE_DEADLOCK);
    }
    if (next != self) {
        tl__context_switch(&self->context, &next->context);
    }
}

static TL_NOINLINE void give_way_in_two_steps(uint64_t moment)
{
    insert(agenda.last + 1, tl_sim.current, moment);
    tl_agenda_suspend();
}

/* The earliest fiber is known to come before the caller, which mostly takes its place in one step.
 */
TL_INLINE void give_way(uint64_t moment)
{
    tl_fiber *self = tl_sim.current;
    tl_fiber *next = agenda.last->fiber;
    if (TL_UNLIKELY(next == &tl_sim_slicer || is_distant(agenda.last, moment))) {
        give_way_in_two_steps(moment);
        return;
    }
    next->is_on_agenda = false;
    insert_nearby(agenda.last, self, moment);
    tl_sim.current = next;
    tl__context_switch(&self->context, &next->context);
}

void tl_agenda_yield(void)
{
    give_way(moment_of(tl_sim.current->clock_ns));
}

void tl_host_settle(void)
{
    tl_fiber *self = tl_sim.current;
    self->clock_ns += tl_sim.machine.task_ns;
    /* Workers that wait to choose at this instant need not wait for each other. */
    if (!tl_sim.has_costs && agenda.last->moment == moment_of(self->clock_ns)) {
        give_way(moment_of(self->clock_ns) + AFTER_THE_REST);
    }
}
