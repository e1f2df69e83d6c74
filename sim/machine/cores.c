/* The cores. A fiber needs one to run; those that find none queue for one, first come first served,
 * and while any does, a fiber that has had its time slice must give way.
 *
 * With `wake_preemption` they are served as by Linux's fair scheduler instead. The one that has had
 * the least CPU time comes first, and on waking may take a core from one that has had more. And
 * each waits for the core that it had last, even if another falls idle, until the slicer's next
 * look. */
#include "simulation.h"

tl_fiber tl_sim_slicer;

static struct {
    tl_fiber *running[TL_MAX_CORES];
    uint32_t free[TL_MAX_CORES]; /* A stack. */
    uint32_t free_position[TL_MAX_CORES];
    int64_t idle_since_ns[TL_MAX_CORES];
    uint32_t free_count;
    tl_fiber *first_runnable;
    tl_fiber *last_runnable;
    uint32_t runnable_count;
    int64_t highest_standing_ns;
    /* Unsigned, since the sum of many clocks may wrap; differences still come out right. */
    uint64_t finished_cpu_ns;
    uint64_t sum_of_starts_ns;
} cores;

static void mark_free(uint32_t core, int64_t now_ns)
{
    cores.idle_since_ns[core] = now_ns;
    cores.running[core] = NULL;
    cores.free_position[core] = cores.free_count;
    cores.free[cores.free_count++] = core;
}

void tl_cores_open(void)
{
    tl_sim_slicer = (tl_fiber){0};
    cores.free_count = 0;
    cores.first_runnable = NULL;
    cores.runnable_count = 0;
    cores.highest_standing_ns = 0;
    cores.finished_cpu_ns = 0;
    cores.sum_of_starts_ns = 0;
    for (uint32_t core = tl_sim.machine.cores; core > 0; core--) {
        mark_free(core - 1, 0);
    }
}

/* ---- Uneven machines ---- */

static uint32_t first_sibling(uint32_t core)
{
    return tl_sim.places[core].physical_core * (uint32_t)tl_sim.machine.smt;
}

static bool are_siblings(uint32_t core, uint32_t other)
{
    return tl_sim.places[core].physical_core == tl_sim.places[other].physical_core;
}

static uint32_t speed_of(uint32_t core)
{
    bool has_busy_sibling = false;
    for (uint32_t other = first_sibling(core); are_siblings(core, other); other++) {
        has_busy_sibling |= other != core && cores.running[other] != NULL;
    }
    return tl_topology_speed(core, has_busy_sibling);
}

/* How long a computing fiber needs on its core as that is now, for what was to take `time_ns`. */
static int64_t change_speed(tl_fiber *fiber, int64_t time_ns)
{
    __extension__ __int128 work = (__int128)time_ns * fiber->speed;
    fiber->speed = speed_of(fiber->core);
    __extension__ __int128 changed_ns = (work + fiber->speed / 2) / fiber->speed;
    return changed_ns < TL_FOREVER / 2 ? (int64_t)changed_ns : TL_FOREVER / 2;
}

/* A core was taken or freed, so its siblings will be done later or sooner than planned. */
static void replan_siblings(uint32_t core, int64_t now_ns)
{
    for (uint32_t other = first_sibling(core); are_siblings(core, other); other++) {
        tl_fiber *fiber = cores.running[other];
        if (fiber != NULL && fiber->speed != 0 && fiber->speed != speed_of(other)) {
            tl_agenda_add(fiber, now_ns + change_speed(fiber, fiber->clock_ns - now_ns));
        }
    }
}

void tl_cores_compute_unevenly(int64_t work_ns)
{
    tl_fiber *self = tl_sim.current;
    self->speed = TL_SIM_FULL_SPEED;
    self->clock_ns += change_speed(self, work_ns);
    tl_sim_catch_up();
    self->speed = 0;
}

/* As a kernel does, prefers a fast core to a slow one, and an idle physical core to a sibling. */
static uint32_t fastest_free_core(uint32_t preferred)
{
    uint32_t best_speed = speed_of(preferred);
    for (uint32_t index = cores.free_count; index > 0; index--) {
        uint32_t speed = speed_of(cores.free[index - 1]);
        if (speed > best_speed) {
            best_speed = speed;
            preferred = cores.free[index - 1];
        }
    }
    return preferred;
}

/* ---- Taking turns ---- */

static void seat_on(tl_fiber *fiber, uint32_t core, int64_t now_ns)
{
    cores.running[core] = fiber;
    cores.sum_of_starts_ns += (uint64_t)now_ns;
    tl_fiber_move(fiber, core);
    fiber->on_core_since_ns = now_ns;
}

/* What a fair scheduler compares, as of when the fiber last left a core. The lowest goes first. */
static int64_t standing_ns(const tl_fiber *fiber)
{
    return fiber->cpu_ns + fiber->handicap_ns;
}

static void insert_runnable(tl_fiber **link, tl_fiber *fiber)
{
    fiber->next_runnable = *link;
    *link = fiber;
    cores.runnable_count++;
    if (fiber->next_runnable == NULL) {
        cores.last_runnable = fiber;
    }
}

static void queue_for_core(tl_fiber *fiber)
{
    tl_fiber **link = &cores.first_runnable;
    if (tl_sim.machine.wake_preemption) {
        while (*link != NULL && standing_ns(*link) <= standing_ns(fiber)) {
            link = &(*link)->next_runnable;
        }
    } else if (cores.runnable_count > 0) {
        link = &cores.last_runnable->next_runnable;
    }
    insert_runnable(link, fiber);
}

/* A fiber may so keep its core for an eighth of a slice too long, which saves most of the checks.
 */
static void plan_slicing(int64_t now_ns)
{
    if (cores.runnable_count > 0 && !tl_sim_slicer.is_on_agenda) {
        tl_agenda_add(&tl_sim_slicer, now_ns + tl_sim.machine.time_slice_ns / 8 + 1);
    }
}

/* The longer a core has idled, the deeper it sleeps. */
static int64_t rousing_ns(uint32_t core, int64_t now_ns)
{
    const tl_machine *machine = &tl_sim.machine;
    int64_t idle_ns = now_ns - cores.idle_since_ns[core];
    if (idle_ns >= machine->deep_idle_ns) {
        return machine->deep_wake_ns;
    }
    return machine->deep_wake_ns * idle_ns / machine->deep_idle_ns;
}

static void take_free_core(tl_fiber *self)
{
    /* The core that it had last still holds its cache lines. */
    uint32_t last = cores.free[cores.free_count - 1];
    uint32_t core = cores.running[self->core] == NULL ? self->core : last;
    if (tl_sim.is_uneven) {
        core = fastest_free_core(core);
    }
    cores.free_count--;
    cores.free[cores.free_position[core]] = last;
    cores.free_position[last] = cores.free_position[core];
    seat_on(self, core, self->clock_ns);
    if (tl_sim.is_uneven) {
        replan_siblings(core, self->clock_ns);
    }
    self->clock_ns += rousing_ns(core, self->clock_ns);
}

/* Takes a fiber out of the queue, and starts it on a core that nobody has. */
static void start_on(tl_fiber **link, uint32_t core, int64_t now_ns)
{
    tl_fiber *next = *link;
    *link = next->next_runnable;
    cores.runnable_count--;
    tl_sim.report.context_switches++;
    seat_on(next, core, now_ns);
    if (next->speed != 0) {
        next->unfinished_ns = change_speed(next, next->unfinished_ns);
    }
    tl_agenda_add(next, now_ns + tl_sim.machine.context_switch_ns + next->unfinished_ns);
}

/* The place in the queue of the first that waits for this core. It holds NULL if none does. */
static tl_fiber **first_in_line_for(uint32_t core)
{
    tl_fiber **link = &cores.first_runnable;
    while (tl_sim.machine.wake_preemption && *link != NULL && (*link)->core != core) {
        link = &(*link)->next_runnable;
    }
    return link;
}

static void book_turn(tl_fiber *fiber, int64_t now_ns)
{
    int64_t used_ns = now_ns - fiber->on_core_since_ns;
    fiber->cpu_ns += used_ns;
    if (fiber->own_core) {
        return;
    }
    if (standing_ns(fiber) > cores.highest_standing_ns) {
        cores.highest_standing_ns = standing_ns(fiber);
    }
    cores.finished_cpu_ns += (uint64_t)used_ns;
    cores.sum_of_starts_ns -= (uint64_t)fiber->on_core_since_ns;
}

void tl_cores_release(void)
{
    tl_fiber *self = tl_sim.current;
    book_turn(self, self->clock_ns);
    self->cpu_at_wake_ns = self->cpu_ns;
    if (self->own_core) {
        return;
    }
    tl_fiber **next = first_in_line_for(self->core);
    if (*next != NULL) {
        start_on(next, self->core, self->clock_ns);
        return;
    }
    mark_free(self->core, self->clock_ns);
    if (tl_sim.is_uneven) {
        replan_siblings(self->core, self->clock_ns);
    }
}

/* Gives a fiber's core to the one at `next` in the queue, and queues the fiber. */
static void preempt(tl_fiber *fiber, tl_fiber **next, int64_t now_ns)
{
    /* Its clock shows when it would have been done. A parked poller has nothing to finish. */
    bool is_parked = fiber->is_polling && !fiber->was_disturbed;
    fiber->unfinished_ns = is_parked ? 0 : fiber->clock_ns - now_ns;
    fiber->was_disturbed = true;
    tl_agenda_remove(fiber);
    book_turn(fiber, now_ns);
    start_on(next, fiber->core, now_ns);
    queue_for_core(fiber);
}

void tl_cores_slice(void)
{
    int64_t now_ns = tl_sim_slicer.clock_ns;
    while (cores.free_count > 0 && cores.first_runnable != NULL) {
        uint32_t core = cores.free[--cores.free_count];
        start_on(&cores.first_runnable, core, now_ns);
        if (tl_sim.is_uneven) {
            replan_siblings(core, now_ns);
        }
    }
    uint32_t turns = cores.runnable_count;
    for (uint32_t core = 0; core < tl_sim.machine.cores && turns > 0; core++) {
        tl_fiber *fiber = cores.running[core];
        if (now_ns - fiber->on_core_since_ns < tl_sim.machine.time_slice_ns) {
            continue;
        }
        tl_fiber **next = first_in_line_for(core);
        preempt(fiber, *next != NULL ? next : &cores.first_runnable, now_ns);
        turns--;
    }
    plan_slicing(now_ns);
}

/* ---- Waking ---- */

/* Whether the fiber on a sleeper's last core has had more of the CPU than the sleeper. One that has
 * itself only just woken is left alone for a third of a time slice, about Linux's base slice. */
static bool goes_first(const tl_fiber *sleeper, int64_t now_ns)
{
    const tl_fiber *rival = cores.running[sleeper->core];
    int64_t turn_ns = now_ns - rival->on_core_since_ns;
    return rival->cpu_ns + turn_ns - rival->cpu_at_wake_ns >= tl_sim.machine.time_slice_ns / 3 &&
           standing_ns(rival) + turn_ns > standing_ns(sleeper);
}

bool tl_cores_would_interrupt(const tl_fiber *sleeper)
{
    if (!tl_sim.machine.wake_preemption || sleeper->own_core || cores.free_count > 0) {
        return true;
    }
    const tl_fiber *self = tl_sim.current;
    return sleeper->core != self->core && goes_first(sleeper, self->clock_ns);
}

/* `interrupt_ns` is what it must spend on the core before it can go on. */
static void take_busy_core(tl_fiber *self, int64_t interrupt_ns)
{
    int64_t now_ns = self->clock_ns;
    self->unfinished_ns = interrupt_ns;
    if (tl_sim.machine.wake_preemption && goes_first(self, now_ns)) {
        insert_runnable(&cores.first_runnable, self);
        preempt(cores.running[self->core], &cores.first_runnable, now_ns);
    } else {
        queue_for_core(self);
    }
    plan_slicing(now_ns);
    tl_agenda_suspend();
}

static void take_core(int64_t latency_ns, int64_t interrupt_ns)
{
    tl_fiber *self = tl_sim.current;
    /* However long it has slept, it has saved up no more than a time slice. */
    int64_t excess_ns =
        cores.highest_standing_ns - tl_sim.machine.time_slice_ns - standing_ns(self);
    self->handicap_ns += excess_ns > 0 ? excess_ns : 0;
    if (self->own_core) {
        self->on_core_since_ns = self->clock_ns;
    } else if (cores.free_count == 0) {
        take_busy_core(self, interrupt_ns);
    } else {
        take_free_core(self);
        self->clock_ns += latency_ns;
    }
}

void tl_cores_take(void)
{
    take_core(0, 0);
}

void tl_cores_take_after_timer(void)
{
    take_core(tl_sim.machine.timer_latency_ns, tl_sim.machine.timer_interrupt_ns);
}

int64_t tl_cores_cpu_ns(int64_t now_ns)
{
    uint64_t in_use = tl_sim.machine.cores - cores.free_count;
    return (int64_t)(cores.finished_cpu_ns + in_use * (uint64_t)now_ns - cores.sum_of_starts_ns);
}
