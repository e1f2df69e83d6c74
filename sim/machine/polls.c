/* Busy-waiting. A fiber that polls notes the lines that its condition reads, and parks until one of
 * them is written. So a spin takes no events, however long it lasts. */
#include <stdlib.h>

#include "simulation.h"

static bool is_watching(const tl_fiber *poller, uint32_t line)
{
    for (uint32_t index = poller->watched_count; index > 0; index--) {
        if (poller->watched[index - 1] == line) {
            return true;
        }
    }
    return false;
}

void tl_polls_grow_and_watch(tl_fiber *poller, uint32_t line)
{
    uint32_t capacity = 2 * poller->watched_capacity + 16;
    uint32_t *watched = realloc(poller->watched, capacity * sizeof *watched);
    if (watched == NULL) {
        tl_sim_stop(TL_MACHINE_OUT_OF_MEMORY);
    }
    poller->watched = watched;
    poller->watched_capacity = capacity;
    tl_polls_watch(poller, line);
}

/* A poller that is still reading its condition reads it again; one that is parked wakes. */
void tl_polls_disturb(uint32_t line, int64_t time_ns)
{
    tl_sim.lines[line].is_watched = false;
    for (tl_fiber *poller = tl_sim.pollers; poller != NULL; poller = poller->next_poller) {
        if (!poller->was_disturbed && is_watching(poller, line)) {
            poller->was_disturbed = true;
            if (poller->is_polling && (!poller->is_on_agenda || time_ns < poller->clock_ns)) {
                tl_agenda_add(poller, time_ns);
            }
        }
    }
}

static bool look(tl_fiber *self, bool (*condition)(void *), void *argument)
{
    self->watched_count = 0;
    self->was_disturbed = false;
    self->is_looking = true;
    bool holds = condition(argument);
    self->is_looking = false;
    return holds;
}

bool tl_host_poll(bool (*condition)(void *), void *argument, int64_t deadline_ns)
{
    tl_fiber *self = tl_sim.current;
    self->next_poller = tl_sim.pollers;
    tl_sim.pollers = self;
    tl_sim_is_unobserved = false;

    bool holds = look(self, condition, argument);
    while (!holds && self->clock_ns < deadline_ns) {
        tl_sim_catch_up();
        if (!self->was_disturbed && self->clock_ns < deadline_ns) {
            /* It keeps its core meanwhile, as a spinning thread does. */
            self->is_polling = true;
            if (deadline_ns != TL_FOREVER) {
                tl_agenda_add(self, deadline_ns);
            }
            tl_agenda_suspend();
            self->is_polling = false;
        }
        holds = self->was_disturbed && look(self, condition, argument);
    }

    tl_fiber **link = &tl_sim.pollers;
    while (*link != self) {
        link = &(*link)->next_poller;
    }
    *link = self->next_poller;
    tl_sim_is_unobserved = !tl_sim.has_costs && tl_sim.pollers == NULL;
    return holds;
}
