/* Turns one value from each list into a configuration, and finds the choices that have no effect.
 *
 * A choice with no effect is run with its first value alone. Running the others would only show
 * noise as a difference.
 */
#include "bench/experiment/axes.h"

#include <tasklab/runtime.h>

#include "bench/experiment/failure.h"
#include "sim/workload/units.h"

/* A tuner that may not pass the cores could never make up for tasks that block. */
enum {
    TUNER_THREADS_PER_CORE = 8
};

typedef struct draft {
    const tl_plan *plan;
    tl_plan_axis *axes;
    tl_configuration *configuration;
    GString *label;
    bool is_repeat;
} draft;

static const char *text_of(const tl_plan_axis *axis, const char *fallback)
{
    return axis->values != NULL ? tl_json_text_at(axis->values, axis->at) : fallback;
}

static unsigned number_or(const json_t *value, unsigned fallback)
{
    return value != NULL ? (unsigned)json_integer_value(value) : fallback;
}

static void add_no_effect(draft *made, const char *choice, const char *reason)
{
    json_array_append_new(made->configuration->no_effect,
                          json_pack("{s:s, s:s}", "choice", choice, "reason", reason));
}

/* Records a choice: in the label if it is varied and matters, or else with the `reason` that it
 * does not matter. A default that nobody asked for is not worth a word. */
static void record(draft *made, const tl_plan_axis *axis, const char *shown, const char *standard,
                   const char *reason)
{
    if (reason == NULL) {
        if (axis->length > 1) {
            g_string_append_printf(made->label, "%s%s", made->label->len > 0 ? " + " : "", shown);
        }
        return;
    }
    made->is_repeat = made->is_repeat || axis->at > 0;
    if (axis->length > 1 || g_strcmp0(text_of(axis, standard), standard) != 0) {
        add_no_effect(made, axis->name, reason);
    }
}

/* NULL if the slot's strategy can change the run. The queue is chosen first. */
static char *why_slot_is_idle(const tl_configuration *configuration, enum tl_slot slot)
{
    const tl_combination *combination = &configuration->runner.combination;
    if (slot == TL_SLOT_PRIORITY &&
        !tl_combination_has(combination, TL_SLOT_QUEUE, TL_HONOURS_PRIORITIES)) {
        return g_strdup_printf("the queue %s ignores priorities",
                               combination->modules[TL_SLOT_QUEUE]->name);
    }
    if ((slot == TL_SLOT_REGISTRY || slot == TL_SLOT_BLOCKED) &&
        !configuration->subject->info.has_registered) {
        return g_strdup("the workload has no registered tasks");
    }
    return NULL;
}

static bool choose_strategies(draft *made, GError **error)
{
    tl_configuration *configuration = made->configuration;
    const tl_experiment *experiment = made->plan->experiment;
    const char *preset = text_of(&made->axes[TL_AXIS_PRESET], NULL);
    if (preset != NULL) {
        configuration->preset = tl_preset_find(preset, error);
        if (configuration->preset == NULL) {
            return false;
        }
        record(made, &made->axes[TL_AXIS_PRESET], preset, NULL, NULL);
    }
    for (enum tl_slot slot = 0; slot < TL_SLOT_COUNT; slot++) {
        const tl_plan_axis *axis = &made->axes[TL_AXIS_FIRST_SLOT + slot];
        const char *standard = tl_default_choice(slot, configuration->preset);
        const char *choice = text_of(axis, standard);
        const char *location =
            tl_choice_is_file(choice) ? tl_experiment_locate(experiment, choice) : choice;
        configuration->runner.combination.modules[slot] = tl_module_get(slot, location, error);
        if (configuration->runner.combination.modules[slot] == NULL) {
            return false;
        }
        g_autofree char *shown = tl_experiment_short_name(experiment, axis->name, choice);
        g_autofree char *reason = why_slot_is_idle(configuration, slot);
        record(made, axis, shown, standard, reason);
    }
    return true;
}

static bool choose_setting(draft *made, tl_plan_axis *axis, GError **error)
{
    enum tl_slot slot = 0;
    const char *name = NULL;
    if (!tl_setting_split(axis->name, &slot, &name, error)) {
        return false;
    }
    const tl_module *module = made->configuration->runner.combination.modules[slot];
    const tl_parameter *parameter = tl_module_parameter(module, name);
    g_autofree char *reason = NULL;
    if (parameter != NULL) {
        int64_t value = 0;
        if (!tl_setting_parse(module, parameter, text_of(axis, NULL), &value, error)) {
            return false;
        }
        json_object_set_new(made->configuration->settings, axis->name, json_integer(value));
        axis->is_known = true;
        reason = why_slot_is_idle(made->configuration, slot);
    } else {
        axis->lacking = module;
        reason =
            g_strdup_printf("the %s %s has no such parameter", tl_slot_names[slot], module->name);
    }
    g_autofree char *shown = g_strconcat(axis->name, "=", text_of(axis, NULL), NULL);
    record(made, axis, shown, NULL, reason);
    return true;
}

static bool choose_play_and_allocator(draft *made, GError **error)
{
    tl_configuration *configuration = made->configuration;
    const char *standard = configuration->preset != NULL ? configuration->preset->play : NULL;
    const char *play = text_of(&made->axes[TL_AXIS_PLAY], standard);
    const char *allocator = text_of(&made->axes[TL_AXIS_ALLOCATOR], NULL);
    unsigned way = 0;
    if ((play != NULL && !tl_word_parse("way to play", play, tl_play_names, &way, error)) ||
        (allocator != NULL && !tl_allocator_check(allocator, error))) {
        return false;
    }
    bool has_graph = configuration->subject->info.has_graph;
    configuration->play = play != NULL && has_graph ? tl_play_names[way] : NULL;
    record(made, &made->axes[TL_AXIS_PLAY], play, standard,
           has_graph ? NULL : "the workload has no graph");

    bool measured = tl_is_measured(configuration);
    configuration->runner.allocator = measured ? allocator : NULL;
    record(made, &made->axes[TL_AXIS_ALLOCATOR], allocator, tl_allocators()[0],
           measured ? NULL : "the simulator has its own memory");
    return true;
}

static bool choose_threads(draft *made, GError **error)
{
    tl_configuration *configuration = made->configuration;
    const json_t *definition = made->plan->experiment->definition;
    const tl_plan_axis *axis = &made->axes[TL_AXIS_THREADS];
    const json_t *given = json_array_get(axis->values, axis->at);
    const json_t *fewest = json_object_get(definition, "min_threads");
    const json_t *most = json_object_get(definition, "max_threads");
    unsigned threads = number_or(given, configuration->cores);
    unsigned minimum = threads;
    unsigned maximum = threads;

    if (tl_combination_has(&configuration->runner.combination, TL_SLOT_TUNER, TL_RESIZES)) {
        unsigned roomy = MIN(TUNER_THREADS_PER_CORE * configuration->cores, TL_MAX_THREADS);
        minimum = number_or(fewest, 1);
        maximum = number_or(most, MAX(roomy, MAX(threads, minimum)));
        threads = given != NULL ? threads : CLAMP(threads, minimum, maximum);
    } else if (fewest != NULL || most != NULL) {
        g_autofree char *reason =
            g_strdup_printf("the tuner %s keeps the pool's size",
                            configuration->runner.combination.modules[TL_SLOT_TUNER]->name);
        add_no_effect(made, most != NULL ? "max_threads" : "min_threads", reason);
    }
    configuration->threads = threads;
    configuration->min_threads = minimum;
    configuration->max_threads = maximum;
    return (minimum <= threads && threads <= maximum) ||
           tl_refuse(error, "%u threads do not lie between --min-threads %u and --max-threads %u",
                     threads, minimum, maximum);
}

bool tl_configure(const tl_plan *plan, GArray *axes, bool measured, tl_configuration *configuration,
                  bool *is_repeat, GError **error)
{
    g_autoptr(GString) label = g_string_new(NULL);
    draft made = {plan, &g_array_index(axes, tl_plan_axis, 0), configuration, label, false};
    const tl_plan_axis *cores = &made.axes[TL_AXIS_CORES];
    const tl_target *target = measured ? NULL : plan->targets->pdata[made.axes[TL_AXIS_MACHINE].at];
    *configuration = (tl_configuration){
        .subject = plan->subjects->pdata[made.axes[TL_AXIS_WORKLOAD].at],
        .target = target,
        .cores = number_or(json_array_get(cores->values, cores->at), target ? target->cores : 1),
        .runner.kind = measured ? "measured" : "simulated",
        .settings = json_object(),
        .no_effect = json_array(),
    };
    bool is_sound = choose_strategies(&made, error) && choose_play_and_allocator(&made, error) &&
                    choose_threads(&made, error);
    for (unsigned index = TL_AXIS_FIRST_SETTING; is_sound && index < axes->len; index++) {
        is_sound = choose_setting(&made, &made.axes[index], error);
    }
    if (is_sound && label->len == 0) {
        const tl_module *queue = configuration->runner.combination.modules[TL_SLOT_QUEUE];
        g_string_append(label, configuration->preset ? configuration->preset->name : queue->name);
    }
    configuration->label = g_strdup(label->str);
    *is_repeat = made.is_repeat;
    return is_sound;
}

void tl_configuration_clear(tl_configuration *configuration)
{
    json_decref(configuration->settings);
    json_decref(configuration->no_effect);
    g_free(configuration->label);
}
