/* Shared memory, and what it costs.
 *
 * A line is owned by the core that wrote it last, and other cores may hold copies to read. An
 * access that finds the line elsewhere must fetch it, and a line serves one such request at a time.
 * That is the whole model: a contended lock or counter is slow here only because of what the code
 * does.
 */
#include "simulation.h"

bool tl_sim_is_unobserved;

void tl_caches_open(void)
{
    const tl_machine *machine = &tl_sim.machine;
    int64_t least_ns = machine->near_line_ns;
    if (machine->smt > 1 && machine->sibling_line_ns < least_ns) {
        least_ns = machine->sibling_line_ns;
    }
    if (machine->cores > machine->cores_per_socket && machine->far_line_ns < least_ns) {
        least_ns = machine->far_line_ns;
    }
    tl_sim.quickest_fetch_ns = least_ns;
    tl_sim.is_flat = machine->smt == 1 && machine->cores <= machine->cores_per_socket;
    tl_sim_is_unobserved = !tl_sim.has_costs;
}

static inline bool is_in_arena(const void *object)
{
    return (uintptr_t)object - (uintptr_t)tl_sim.arena < tl_sim.arena_used;
}

static inline size_t line_in_arena(const void *object)
{
    return ((uintptr_t)object - (uintptr_t)tl_sim.arena) / TL_CACHE_LINE;
}

/* ---- Moving lines ---- */

static inline bool has_copy(const tl_fiber *self, size_t number)
{
    return (self->copies[number] & self->core_bit) != 0;
}

static inline bool has_only_copy(const tl_fiber *self, size_t number)
{
    return self->copies[number] == self->core_bit && tl_sim.lines[number].groups == self->group_bit;
}

static inline void take_ownership(const tl_fiber *self, size_t number)
{
    tl_line *line = &tl_sim.lines[number];
    for (uint32_t groups = line->groups & ~self->group_bit; groups != 0; groups &= groups - 1) {
        tl_sim.copies[__builtin_ctz(groups)][number] = 0;
    }
    self->copies[number] = self->core_bit;
    line->groups = self->group_bit;
    line->owner = (uint16_t)self->core;
}

static inline int64_t fetch_ns(uint32_t from, uint32_t to)
{
    const tl_place *places = tl_sim.places;
    if (places[from].socket != places[to].socket) {
        return tl_sim.machine.far_line_ns;
    }
    /* An owner that fetches its own line is taking it back from readers, wherever they are. */
    bool are_siblings = places[from].physical_core == places[to].physical_core && from != to;
    return are_siblings ? tl_sim.machine.sibling_line_ns : tl_sim.machine.near_line_ns;
}

static inline void fetch(tl_fiber *self, tl_line *line)
{
    int64_t start_ns = line->free_at_ns > self->clock_ns ? line->free_at_ns : self->clock_ns;
    self->clock_ns = start_ns + (tl_sim.is_flat ? tl_sim.machine.near_line_ns
                                                : fetch_ns(line->owner, self->core));
    line->free_at_ns = self->clock_ns;
}

static inline void move_line(tl_fiber *self, size_t number, enum tl_access access)
{
    tl_line *line = &tl_sim.lines[number];
    if (TL_UNLIKELY(line->groups == 0)) {
        take_ownership(self, number);
    } else if (access == TL_WRITE && !has_only_copy(self, number)) {
        fetch(self, line);
        take_ownership(self, number);
    } else if (access == TL_READ && !has_copy(self, number)) {
        fetch(self, line);
        self->copies[number] |= self->core_bit;
        line->groups |= self->group_bit;
    }
}

/* ---- Accesses ---- */

/* The access takes effect at once, and its cost delays what the fiber does next. Requests for a
 * line are served in the order in which they are made, so the values come out the same. */
TL_INLINE void account(size_t number, enum tl_access access, int64_t cost_ns)
{
    tl_fiber *self = tl_sim.current;
    if (tl_sim.has_costs) {
        move_line(self, number, access);
        self->clock_ns += cost_ns;
    }
    if (access == TL_WRITE && tl_sim.lines[number].is_watched) {
        tl_polls_disturb((uint32_t)number, self->clock_ns);
    } else if (access == TL_READ && self->is_looking) {
        tl_polls_watch(self, (uint32_t)number);
    }
}

/* Each way is a function of its own, so that the quicker ones save no registers. */
static TL_NOINLINE void read_now(size_t number)
{
    account(number, TL_READ, tl_sim.machine.owned_line_ns);
}

static TL_NOINLINE void write_now(size_t number, int64_t cost_ns)
{
    account(number, TL_WRITE, cost_ns);
}

static TL_NOINLINE void read_later(size_t number)
{
    tl_agenda_yield();
    read_now(number);
}

static TL_NOINLINE void write_later(size_t number, int64_t cost_ns)
{
    tl_agenda_yield();
    write_now(number, cost_ns);
}

static TL_NOINLINE void access_stray(const void *object, enum tl_access access, int64_t cost_ns)
{
    tl_sim_catch_up();
    account(tl_strays_line(object), access, cost_ns);
}

/* A hit need not wait for the fibers that are less than one fetch behind: whatever they do to the
 * line takes a fetch, so it would reach this core only afterwards. */
static inline bool may_run_ahead(const tl_fiber *self)
{
    return self->clock_ns - tl_sim.quickest_fetch_ns <= tl_sim.horizon_ns;
}

void tl_sim_time_read(const void *object)
{
    tl_fiber *self = tl_sim.current;
    size_t number = line_in_arena(object);
    if (TL_UNLIKELY(!is_in_arena(object))) {
        access_stray(object, TL_READ, tl_sim.machine.owned_line_ns);
    } else if (has_copy(self, number) && may_run_ahead(self)) {
        self->clock_ns += tl_sim.machine.owned_line_ns;
        if (self->is_looking) {
            tl_polls_watch(self, (uint32_t)number);
        }
    } else if (tl_sim_is_ahead()) {
        read_later(number);
    } else {
        read_now(number);
    }
}

void tl_sim_time_write(const void *object, bool is_fenced)
{
    tl_fiber *self = tl_sim.current;
    size_t number = line_in_arena(object);
    int64_t cost_ns = tl_sim.machine.owned_line_ns + is_fenced * tl_sim.machine.atomic_ns;
    if (TL_UNLIKELY(!is_in_arena(object))) {
        access_stray(object, TL_WRITE, cost_ns);
    } else if (has_only_copy(self, number) && !tl_sim.lines[number].is_watched &&
               may_run_ahead(self)) {
        self->clock_ns += cost_ns;
    } else if (tl_sim_is_ahead()) {
        write_later(number, cost_ns);
    } else {
        write_now(number, cost_ns);
    }
}

void tl_host_touch(const void *object, enum tl_access access)
{
    if (tl_sim_is_unobserved) {
        return;
    }
    if (access == TL_READ) {
        tl_sim_time_read(object);
    } else {
        tl_sim_time_write(object, false);
    }
}

void tl_sim_init(void *object, size_t size, uint64_t value)
{
    tl_sim_write(object, size, value);
    if (tl_sim.has_costs && !is_in_arena(object)) {
        uint32_t number = tl_strays_line(object);
        take_ownership(tl_sim.current, number);
        tl_sim.lines[number].free_at_ns = 0;
        tl_sim.lines[number].is_watched = false;
    }
}
