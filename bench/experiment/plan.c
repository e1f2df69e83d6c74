/* Multiplies an experiment's lists out into its configurations. */
#include "bench/experiment/plan.h"

#include "bench/experiment/axes.h"
#include "bench/experiment/failure.h"
#include "bench/experiment/here.h"

enum {
    TIMELINE_CORES = 16, /* More rows than this are hard to read. */
    TIMELINE_CONTENDERS = 8,
};

static void add_axis(GArray *axes, const char *name, const json_t *values, size_t length)
{
    tl_plan_axis axis = {.name = name, .values = values, .length = MAX(length, 1)};
    g_array_append_val(axes, axis);
}

static void add_key(GArray *axes, const json_t *object, const char *key)
{
    const json_t *values = json_object_get(object, key);
    add_axis(axes, key, values, json_array_size(values));
}

static GArray *make_axes(const tl_plan *plan, bool measured)
{
    const json_t *definition = plan->experiment->definition;
    GArray *axes = g_array_new(FALSE, FALSE, sizeof(tl_plan_axis));
    add_axis(axes, "workloads", NULL, plan->subjects->len);
    add_axis(axes, "machine", NULL, measured ? 1 : plan->targets->len);
    add_key(axes, definition, measured ? "measured_cores" : "cores");
    add_key(axes, definition, "threads");
    add_key(axes, definition, "preset");
    for (enum tl_slot slot = 0; slot < TL_SLOT_COUNT; slot++) {
        add_key(axes, definition, tl_slot_names[slot]);
    }
    add_key(axes, definition, "play");
    add_key(axes, definition, "allocator");
    json_t *settings = json_object_get(definition, "set");
    const char *name = NULL;
    json_t *values = NULL;
    json_object_foreach(settings, name, values)
    {
        add_key(axes, settings, name);
    }
    return axes;
}

/* Steps on as an odometer does. Returns false after the last position. */
static bool advance(GArray *axes)
{
    for (unsigned index = axes->len; index-- > 0;) {
        tl_plan_axis *axis = &g_array_index(axes, tl_plan_axis, index);
        axis->at = (axis->at + 1) % axis->length;
        if (axis->at != 0) {
            return true;
        }
    }
    return false;
}

static bool add_mode(tl_plan *plan, bool measured, GError **error)
{
    g_autoptr(GArray) axes = make_axes(plan, measured);
    double runs = plan->repeats;
    for (unsigned index = 0; index < axes->len; index++) {
        runs *= (double)g_array_index(axes, tl_plan_axis, index).length;
    }
    if (plan->runs + runs > TL_MAX_RUNS) {
        return tl_refuse(error, "the lists multiply out to %.0f runs; the limit is %d",
                         plan->runs + runs, TL_MAX_RUNS);
    }
    do {
        tl_configuration configuration;
        bool is_repeat = false;
        bool is_sound = tl_configure(plan, axes, measured, &configuration, &is_repeat, error);
        if (is_sound && !is_repeat) {
            g_array_append_val(plan->configurations, configuration);
            plan->runs += plan->repeats;
        } else {
            tl_configuration_clear(&configuration);
        }
        if (!is_sound) {
            return false;
        }
    } while (advance(axes));

    for (unsigned index = TL_AXIS_FIRST_SETTING; index < axes->len; index++) {
        const tl_plan_axis *setting = &g_array_index(axes, tl_plan_axis, index);
        if (!setting->is_known) {
            return tl_setting_refuse(setting->lacking, setting->name, error);
        }
    }
    return true;
}

static bool share_a_scene(const tl_configuration *one, const tl_configuration *other)
{
    return one->subject == other->subject && one->target == other->target &&
           one->cores == other->cores && one->threads == other->threads;
}

/* Timelines are large, so only the contenders of one scene get them: that of the first workload and
 * machine with the most cores that can still be read. */
static void choose_timelines(tl_plan *plan)
{
    tl_configuration *first = tl_plan_configuration(plan, 0);
    tl_configuration *end = first + plan->configurations->len;
    const tl_configuration *scene = first;
    for (const tl_configuration *next = first; next < end; next++) {
        bool is_better = scene->cores > TIMELINE_CORES
                             ? next->cores < scene->cores
                             : next->cores > scene->cores && next->cores <= TIMELINE_CORES;
        if (is_better && next->subject == first->subject && next->target == first->target) {
            scene = next;
        }
    }
    unsigned chosen = 0;
    for (tl_configuration *next = first; next < end && chosen < TIMELINE_CONTENDERS; next++) {
        next->has_timeline = share_a_scene(next, scene);
        chosen += next->has_timeline;
    }
}

static bool fill(tl_plan *plan, GError **error)
{
    const tl_experiment *experiment = plan->experiment;
    const json_t *modes = json_object_get(experiment->definition, "modes");
    const char *const *known = TL_NAMES("simulated", "measured");
    for (size_t index = 0; index < json_array_size(modes); index++) {
        if (!g_strv_contains(known, tl_json_text_at(modes, index))) {
            return tl_refuse_unknown(error, "mode", tl_json_text_at(modes, index), "modes", known);
        }
    }
    const json_t *machines = json_object_get(experiment->definition, "machine");
    for (size_t index = 0; index < json_array_size(machines); index++) {
        tl_target *target = tl_target_load(experiment, tl_json_text_at(machines, index), error);
        if (target == NULL) {
            return false;
        }
        g_ptr_array_add(plan->targets, target);
    }
    plan->subjects = tl_subjects_load(experiment, error);
    return plan->subjects != NULL &&
           (!tl_experiment_has_mode(experiment, "simulated") || add_mode(plan, false, error)) &&
           (!tl_experiment_has_mode(experiment, "measured") || add_mode(plan, true, error));
}

tl_plan *tl_plan_new(const tl_experiment *experiment, GError **error)
{
    tl_plan *plan = g_new0(tl_plan, 1);
    plan->experiment = experiment;
    plan->repeats = (unsigned)tl_json_integer(experiment->definition, "repeats");
    plan->targets = g_ptr_array_new_with_free_func((GDestroyNotify)tl_target_free);
    plan->configurations = g_array_new(FALSE, FALSE, sizeof(tl_configuration));
    g_array_set_clear_func(plan->configurations, (GDestroyNotify)tl_configuration_clear);
    if (!fill(plan, error)) {
        tl_plan_free(plan);
        return NULL;
    }
    choose_timelines(plan);
    return plan;
}

void tl_plan_free(tl_plan *plan)
{
    g_clear_pointer(&plan->subjects, g_ptr_array_unref);
    g_ptr_array_unref(plan->targets);
    g_array_unref(plan->configurations);
    g_free(plan);
}

void tl_plan_note_no_effect(const tl_plan *plan)
{
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned run = 0; run < plan->runs; run += plan->repeats) {
        const json_t *list = tl_plan_configuration(plan, run)->no_effect;
        for (size_t index = 0; index < json_array_size(list); index++) {
            const json_t *entry = json_array_get(list, index);
            char *note =
                g_strdup_printf("the choice of %s has no effect where %s",
                                tl_json_text(entry, "choice"), tl_json_text(entry, "reason"));
            if (g_hash_table_add(said, note)) {
                tl_note("%s", note);
            }
        }
    }
}

bool tl_plan_check_fits_here(const tl_plan *plan, GError **error)
{
    unsigned most_cores = 0;
    for (unsigned run = 0; run < plan->runs; run += plan->repeats) {
        const tl_configuration *configuration = tl_plan_configuration(plan, run);
        if (tl_is_measured(configuration)) {
            most_cores = MAX(most_cores, configuration->cores);
        }
    }
    return tl_check_cores_fit(most_cores, error);
}

bool tl_plan_link(const tl_plan *plan, const GArray *runs, unsigned jobs, GError **error)
{
    g_autoptr(GArray) runners = g_array_new(FALSE, FALSE, sizeof(tl_runner));
    const tl_configuration *previous = NULL;
    for (unsigned index = 0; index < runs->len; index++) {
        const tl_configuration *next =
            tl_plan_configuration(plan, g_array_index(runs, unsigned, index));
        if (next != previous) {
            g_array_append_val(runners, next->runner);
        }
        previous = next;
    }
    return tl_runners_link((const tl_runner *)(void *)runners->data, runners->len, jobs, error);
}
