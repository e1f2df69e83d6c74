/* Probes: tasks that check that they run once and in order, and that their data reaches them and
 * their waiters. */
#include "stage.h"

static struct {
    tl_probe probes[TL_STAGE_PROBES];
    int count;
    int per_worker[TL_STAGE_WORKERS]; /* As a user would keep, without a lock. */
} cast;

void tl_probes_reset(void)
{
    cast.count = 0;
}

tl_probe *tl_probe_new(void (*script)(tl_probe *probe), void *context)
{
    tl_expect(cast.count < TL_STAGE_PROBES, "the scenario needs too many probes");
    tl_probe *probe = &cast.probes[cast.count];
    *probe = (tl_probe){.script = script, .context = context, .number = cast.count++};
    probe->is_long = tl_stage.has_long_tasks && tl_by_chance(3);
    tl_check_access(&probe->input, sizeof probe->input, TL_WRITE, TL_CALLER());
    return probe;
}

static void insist(const tl_probe *probe, bool condition, const char *otherwise)
{
    if (!condition) {
        tl_check_fail(TL_FAULT_PROMISE, probe->number, "task %d %s", probe->number, otherwise);
    }
}

static void use_worker(const tl_probe *probe)
{
    if (tl_current_runtime() == tl_stage.runtime) {
        int worker = tl_current_worker();
        insist(probe, worker >= 0 && worker < (int)tl_stage.options.max_threads,
               "runs on no worker of the pool");
        tl_stage_write(&cast.per_worker[worker]);
    }
}

static void begin(tl_probe *probe)
{
    tl_stage_progress();
    insist(probe, !probe->has_started, "is taken from the queue twice");
    insist(probe, !probe->was_cancelled, "is taken again after it was cancelled");
    insist(probe, !probe->is_closed, "starts after it was refused, or said to be over");
    insist(probe, !tl_stage.has_stopped, "starts after the runtime has stopped");
    tl_stage_read(&probe->input);
}

static void check_predecessors(const tl_probe *probe)
{
    for (const tl_probe *other = cast.probes; other < cast.probes + cast.count; other++) {
        if ((probe->after & tl_probe_bit(other)) == 0) {
            continue;
        }
        if (!other->has_ended) {
            tl_check_fail(TL_FAULT_PROMISE, probe->number,
                          "task %d starts before task %d, which it depends on, has ended",
                          probe->number, other->number);
        }
        tl_stage_read(&other->output);
    }
}

int tl_probe_run(void *argument)
{
    tl_probe *probe = argument;
    tl_check_note(probe->number, "starts", 0);
    begin(probe);
    insist(probe, !probe->must_be_skipped, "starts, though it was cancelled");
    probe->has_started = true;
    check_predecessors(probe);
    use_worker(probe);
    if (probe->script != NULL) {
        probe->script(probe);
    }
    if (probe->is_long) {
        tl_check_linger();
    }
    tl_check_note(probe->number, "ends", 0);
    use_worker(probe);
    tl_stage_write(&probe->output);
    probe->has_ended = true;
    return probe->result;
}

static bool may_be_skipped(const tl_probe *probe)
{
    return probe->may_be_skipped || probe->must_be_skipped || tl_stage.is_discarding;
}

void tl_probe_cancelled(void *argument)
{
    tl_probe *probe = argument;
    tl_check_note(probe->number, "is cancelled", 0);
    begin(probe);
    insist(probe, may_be_skipped(probe), "is cancelled, though nobody asked for that");
    tl_stage_write(&probe->output);
    probe->was_cancelled = true;
}

bool tl_probe_submitted(tl_probe *probe, int error)
{
    probe->is_accepted = tl_succeeds(error);
    tl_check_note(probe->number, probe->is_accepted ? "has been submitted" : "is refused", 0);
    if (!probe->is_accepted) {
        insist(probe, !probe->has_started && !probe->was_cancelled, "runs, though it was refused");
        probe->is_closed = true;
    }
    tl_stage_progress();
    return probe->is_accepted;
}

void tl_probe_awaited(tl_probe *probe)
{
    if (!probe->is_accepted) {
        return;
    }
    probe->is_closed = true;
    insist(probe, probe->has_started == probe->has_ended,
           "is still running when a wait for it returns");
    insist(probe,
           probe->has_ended || probe->was_cancelled ||
               (may_be_skipped(probe) && !probe->has_callback),
           "was accepted, but has not run when a wait for it returns");
    tl_stage_read(&probe->output);
}

bool tl_probe_spawn(tl_probe *probe, tl_group *group)
{
    if (!tl_by_chance(3)) {
        return tl_probe_submitted(probe, group != NULL
                                             ? tl_group_spawn(group, tl_probe_run, probe)
                                             : tl_spawn(tl_stage.runtime, tl_probe_run, probe));
    }
    tl_rank rank = {.priority = (int32_t)tl_check_choose(3) - 1};
    tl_spawn_options options = {.group = group, .cancelled = tl_probe_cancelled};
    options.rank = tl_by_chance(3) ? NULL : &rank;
    options.cost_ns = tl_check_choose(2) * TL_MICROSECOND;
    probe->has_callback = true;
    return tl_probe_submitted(probe,
                              tl_spawn_with(tl_stage.runtime, tl_probe_run, probe, &options));
}

void tl_probes_awaited(void)
{
    for (int number = 0; number < cast.count; number++) {
        tl_probe_awaited(&cast.probes[number]);
    }
}

const tl_probe *tl_probes_find_ready(void)
{
    uint32_t ended = 0;
    for (const tl_probe *probe = cast.probes; probe < cast.probes + cast.count; probe++) {
        ended |= probe->has_ended ? tl_probe_bit(probe) : 0;
    }
    for (const tl_probe *probe = cast.probes; probe < cast.probes + cast.count; probe++) {
        if (probe->is_accepted && !probe->has_started && !probe->is_gated &&
            !may_be_skipped(probe) && (probe->after & ~ended) == 0 &&
            (probe->needs == NULL || *probe->needs > 0)) {
            return probe;
        }
    }
    return NULL;
}
