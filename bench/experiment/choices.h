/* From a definition's presets, slots and settings to a runner and its parameters. */
#ifndef TASKLAB_BENCH_CHOICES_H
#define TASKLAB_BENCH_CHOICES_H

#include "bench/experiment/json.h"
#include "bench/experiment/linker.h"

typedef struct tl_preset {
    const char *name;
    const char *summary;
    const char *strategies[TL_SLOT_COUNT]; /* NULL leaves the slot's default. */
    const char *play;
} tl_preset;

/* Ends with an entry that has no name. */
extern const tl_preset tl_presets[];

const tl_preset *tl_preset_find(const char *name, GError **error);

/* A slot's strategy where no flag names one. `preset` may be NULL. */
const char *tl_default_choice(enum tl_slot slot, const tl_preset *preset);

/* Whether it chooses a preset, or the strategy of any slot. */
bool tl_definition_names_strategy(const json_t *definition);

bool tl_allocator_check(const char *name, GError **error);

/* Finds the slot of "queue.tries", and points `parameter` at "tries". */
bool tl_setting_split(const char *setting, enum tl_slot *slot, const char **parameter,
                      GError **error);

/* Reads a value, with a unit if it is a time, and checks its range. */
bool tl_setting_parse(const tl_module *module, const tl_parameter *parameter, const char *text,
                      int64_t *value, GError **error);

/* Refuses a setting, naming the parameters that the module does have. */
bool tl_setting_refuse(const tl_module *module, const char *setting, GError **error);

/* {"queue.tries": 4} as tl_options.settings takes it. The caller frees the text. */
char *tl_settings_text(json_t *settings);

/* For a command that needs one runner and no experiment: fills in all of the runner but its kind,
 * and gives the text for tl_options.settings, which the caller frees. Lists are refused. */
bool tl_choose_runner(json_t *definition, tl_runner *runner, char **settings, GError **error);

/* A value of the parameter of that name, with a unit if it is a time. The caller frees it. */
char *tl_setting_value_text(const char *name, int64_t value);

#endif
