/* Turns what the probes time into the costs of the model.
 *
 * A probe times a whole event, and the model may charge several costs for that event. So each cost
 * is its probe's time less the other costs in it. Every round runs every probe, so that a bad
 * moment spoils one sample of each cost and not all of one.
 */
#include "bench/calibrate/calibration.h"

#include <math.h>

#include <tasklab/host.h>

#include "bench/calibrate/layout.h"
#include "bench/calibrate/probes.h"
#include "bench/experiment/here.h"

#define BUDGET_NS (15 * TL_SECOND)
#define BRIEF_IDLE_NS (50 * TL_MICROSECOND)
#define BUSY_SLEEP_NS (200 * TL_MICROSECOND) /* Leaves the busy thread most of the CPU. */
#define MIDDLE_IDLE_NS (400 * TL_MICROSECOND)
#define LONG_IDLE_NS (2 * TL_MILLISECOND)

static void sample_lines(const tl_layout *layout, const tl_plain_costs *plain, json_t *samples)
{
    tl_samples_add(samples, "owned_line_ns", plain->load_ns);
    tl_samples_add(samples, "atomic_ns", plain->atomic_ns - plain->load_ns);
    const struct {
        const char *key;
        unsigned cpu;
    } distances[] = {{"sibling_line_ns", layout->sibling},
                     {"near_line_ns", layout->near},
                     {"far_line_ns", layout->far}};
    for (size_t index = 0; index < G_N_ELEMENTS(distances); index++) {
        if (distances[index].cpu != 0) {
            tl_samples_add(samples, distances[index].key,
                           tl_probe_line_ns(0, distances[index].cpu) - plain->atomic_ns);
        }
    }
}

static void sample_waking(const tl_layout *layout, const tl_plain_costs *plain, json_t *samples)
{
    unsigned other = layout->near != 0 ? layout->near : MAX(layout->sibling, layout->far);
    if (other == 0) {
        return;
    }
    tl_wake_costs brief = tl_probe_wake(0, other, BRIEF_IDLE_NS);
    double middle_ns = tl_probe_wake(0, other, MIDDLE_IDLE_NS).latency_ns - brief.latency_ns;
    double deep_ns = tl_probe_wake(0, other, LONG_IDLE_NS).latency_ns - brief.latency_ns;
    /* The ramp that passes through the middle point, if that lies between the other two. */
    double depth = deep_ns > 0 ? middle_ns / deep_ns : 0;
    double ramp_ns = MIDDLE_IDLE_NS / CLAMP(depth, (double)MIDDLE_IDLE_NS / LONG_IDLE_NS, 1);
    tl_samples_add(samples, "wake_call_ns", brief.call_ns - plain->system_call_ns);
    tl_samples_add(samples, "wake_latency_ns", brief.latency_ns);
    tl_samples_add(samples, "deep_wake_ns", deep_ns);
    tl_samples_add(samples, "deep_idle_ns", ramp_ns);
}

static void sample_scheduler(const tl_plain_costs *plain, json_t *samples)
{
    double switch_ns = tl_probe_hand_over_ns() - 2 * plain->system_call_ns;
    double slice_ns = tl_probe_time_slice_ns();
    tl_samples_add(samples, "context_switch_ns", switch_ns);
    tl_samples_add(samples, "time_slice_ns", slice_ns);
    tl_samples_add(samples, "timer_latency_ns", tl_probe_oversleep_ns(BRIEF_IDLE_NS));

    /* The busy thread loses the interrupt, a switch, the next call to sleep, and a switch back. A
     * sleeper that had to wait out the slice tells nothing of those. */
    tl_busy_sleep_costs busy = tl_probe_busy_sleep(BUSY_SLEEP_NS);
    bool preempts = busy.oversleep_ns < slice_ns / 8;
    tl_samples_add(samples, "wake_preemption", preempts);
    if (preempts) {
        tl_samples_add(samples, "timer_interrupt_ns", busy.oversleep_ns - switch_ns);
        tl_samples_add(samples, "sleep_call_ns", busy.stolen_ns - busy.oversleep_ns - switch_ns);
    }
}

/* `speeds` gains a series for the first CPU of each kind, under its number. */
static void sample_speeds(const tl_layout *layout, json_t *samples, json_t *speeds)
{
    double alone_ns = tl_probe_work_ns(0, 0);
    if (layout->sibling != 0) {
        double percent = 100 * alone_ns / tl_probe_work_ns(0, layout->sibling);
        tl_samples_add(samples, "smt_speed_percent", CLAMP(percent, 1, TL_FULL_SPEED_PERCENT));
    }
    bool is_done[TL_MAX_CORES] = {true};
    for (unsigned core = 0; core < layout->cpus; core++) {
        unsigned cpu = layout->first_of_kind[core] % TL_MAX_CORES;
        if (!is_done[cpu]) {
            g_autofree char *key = g_strdup_printf("%u", cpu);
            double percent = 100 * alone_ns / tl_probe_work_ns(cpu, cpu);
            tl_samples_add(speeds, key, CLAMP(percent, 1, TL_MAX_SPEED_PERCENT));
            is_done[cpu] = true;
        }
    }
}

/* Empty if all the cores are of one kind. */
static json_t *list_speeds(const tl_layout *layout, json_t *speeds)
{
    json_auto_t *figures = tl_figures_of(speeds);
    json_t *list = json_array();
    for (unsigned core = 0; json_object_size(figures) > 0 && core < layout->cpus; core++) {
        g_autofree char *key = g_strdup_printf("%u", layout->first_of_kind[core]);
        const json_t *figure = json_object_get(figures, key);
        json_array_append_new(list, json_integer(figure != NULL ? tl_json_integer(figure, "value")
                                                                : TL_FULL_SPEED_PERCENT));
    }
    return list;
}

static void sample_round(const tl_layout *layout, json_t *samples, json_t *speeds)
{
    tl_plain_costs plain = tl_probe_plain_costs();
    tl_samples_add(samples, "system_call_ns", plain.system_call_ns);
    tl_samples_add(samples, "clock_ns", plain.clock_ns);
    tl_samples_add(samples, "allocation_ns", plain.allocation_ns);
    sample_lines(layout, &plain, samples);
    sample_waking(layout, &plain, samples);
    sample_scheduler(&plain, samples);
    sample_speeds(layout, samples, speeds);
}

json_t *tl_calibrate(unsigned rounds, GError **error)
{
    tl_layout layout;
    if (!tl_layout_read(&layout, error)) {
        return NULL;
    }
    json_auto_t *samples = json_object();
    json_auto_t *speeds = json_object();
    double interference = 0;
    unsigned round = 0;
    for (int64_t end_ns = tl_host_deadline_ns(BUDGET_NS);
         round < rounds && tl_host_now_ns() < end_ns; round++) {
        interference += tl_probe_interference(round);
        sample_round(&layout, samples, speeds);
    }
    interference /= MAX(round, 1);

    // clang-format off
    json_auto_t *calibration = json_pack(
        "{s:o, s:i, s:i, s:i, s:o, s:I, s:i, s:f, s:o}",
        "host", tl_host_json(),
        "cores", (int)tl_cores_here(),
        "cores_per_socket", (int)(layout.sockets > 1 ? layout.cpus / layout.sockets : 0),
        "smt", (int)layout.smt,
        "core_speeds_percent", list_speeds(&layout, speeds),
        "wake_estimate_ns", (json_int_t)tl_host_wake_cost_ns(),
        "rounds", (int)round,
        "interference", interference,
        "figures", tl_figures_of(samples));
    // clang-format on
    if (!tl_sample_residues(calibration, round, samples, error)) {
        return NULL;
    }
    json_t *figures = tl_figures_of(samples);
    json_object_set_new(calibration, "figures", figures);
    json_object_set_new(calibration, "noise", tl_figures_noise(figures, interference));
    return json_incref(calibration);
}
