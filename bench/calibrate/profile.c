/* Writes a calibration as a profile. */
#include "bench/calibrate/calibration.h"
#include "bench/experiment/machines.h"

static const struct {
    const char *key;
    const char *meaning;
} entries[] = {
    {"owned_line_ns", "a load from this core's cache"},
    {"atomic_ns", "extra, for a read-modify-write"},
    {"sibling_line_ns", "a cache line from an SMT sibling"},
    {"near_line_ns", "a cache line from this socket"},
    {"far_line_ns", "a cache line from another socket"},
    {"smt_speed_percent", "a core's speed beside a busy sibling"},
    {"system_call_ns", "a futex call that wakes nobody"},
    {"wake_call_ns", "extra, to wake a thread on another core"},
    {"wake_latency_ns", "until that thread runs"},
    {"deep_wake_ns", "extra, on a core that has long been idle"},
    {"deep_idle_ns", "how long that is"},
    {"sleep_call_ns", "CPU time to start a timed sleep"},
    {"timer_latency_ns", "how late it ends on an idle core"},
    {"timer_interrupt_ns", "CPU time to end it on a busy one"},
    {"wake_preemption", "1 if a thread that wakes takes a busy core"},
    {"context_switch_ns", "from one thread to another"},
    {"time_slice_ns", "a turn on a core that others want"},
    {"clock_ns", "reading the clock"},
    {"allocation_ns", "an allocation, or a free"},
    {"task_ns", "plain instructions to queue and choose a task"},
    {"player_ns", "the player's, for each task of a measured run"},
};

static void append_heading(GString *text, const json_t *calibration)
{
    const json_t *host = json_object_get(calibration, "host");
    const json_t *noise = json_object_get(calibration, "noise");
    g_string_append(text, "# A machine's profile, written by tasklab calibrate.\n");
    for (size_t index = 0; index < json_array_size(noise); index++) {
        g_string_append_printf(text, "# TOO NOISY: %s.\n", tl_json_text_at(noise, index));
    }
    /* A JSON string is a YAML one too, whatever the processor calls itself. */
    json_auto_t *summary =
        json_sprintf("%s, under %s", tl_json_text(host, "cpu"), tl_json_text(host, "system"));
    g_autofree char *quoted = json_dumps(summary, JSON_ENCODE_ANY);
    g_string_append_printf(text, "version: %d\nbase: %s\nsummary: %s\ncosts: measured\n",
                           TL_PROFILE_VERSION, tl_machines[0].name, quoted);
}

static void append_shape(GString *text, const json_t *calibration)
{
    int cores = (int)tl_json_integer(calibration, "cores");
    g_string_append_printf(text, "calibrated_cores: %d\n\ncores: %d\n", cores, cores);
    g_string_append_printf(text, "cores_per_socket: %d  # 0 keeps any number in one socket\n",
                           (int)tl_json_integer(calibration, "cores_per_socket"));
    g_string_append_printf(text, "smt: %d\n", (int)tl_json_integer(calibration, "smt"));
    const json_t *speeds = json_object_get(calibration, "core_speeds_percent");
    if (json_array_size(speeds) > 0) {
        g_autofree char *list = json_dumps(speeds, 0);
        g_string_append_printf(text, "core_speeds_percent: %s\n", list);
    }
}

static void append_figures(GString *text, const json_t *calibration)
{
    g_string_append_printf(text,
                           "\n# Each figure is the median of up to %d rounds, half of which lay in "
                           "the range beside it.\n",
                           (int)tl_json_integer(calibration, "rounds"));
    g_autoptr(GString) missing = g_string_new(NULL);
    for (size_t index = 0; index < G_N_ELEMENTS(entries); index++) {
        const char *key = entries[index].key;
        const json_t *figure = json_object_get(json_object_get(calibration, "figures"), key);
        if (figure == NULL) {
            g_string_append_printf(missing, "#   %s\n", key);
            continue;
        }
        int64_t value = MIN(tl_json_integer(figure, "value"), tl_machine_field_find(key)->maximum);
        g_autofree char *setting = g_strdup_printf("%s: %" G_GINT64_FORMAT, key, value);
        g_autofree char *range =
            g_strdup_printf("%" G_GINT64_FORMAT " to %" G_GINT64_FORMAT,
                            tl_json_integer(figure, "low"), tl_json_integer(figure, "high"));
        g_string_append_printf(text, "%-26s # %-19s %s\n", setting, range, entries[index].meaning);
    }
    g_string_append_printf(text,
                           "\n# What the runtime takes a wake-up to cost, whatever it does cost.\n"
                           "wake_estimate_ns: %" G_GINT64_FORMAT "\n",
                           tl_json_integer(calibration, "wake_estimate_ns"));
    if (missing->len > 0) {
        g_string_append_printf(text, "\n# Not to be measured here, and so assumed as on %s:\n%s",
                               tl_machines[0].name, missing->str);
    }
}

char *tl_profile_text(const json_t *calibration)
{
    GString *text = g_string_new(NULL);
    append_heading(text, calibration);
    append_shape(text, calibration);
    append_figures(text, calibration);
    return g_string_free(text, FALSE);
}

tl_draft *tl_profile_draft(const json_t *calibration, GError **error)
{
    g_autofree char *text = tl_profile_text(calibration);
    return tl_draft_new("yaml", text, error);
}
