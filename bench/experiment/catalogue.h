/* The strategies that a runner can be linked from: the built-in ones, and the user's files. */
#ifndef TASKLAB_BENCH_CATALOGUE_H
#define TASKLAB_BENCH_CATALOGUE_H

#include <glib.h>

#include <tasklab/strategy.h>

typedef struct tl_module {
    enum tl_slot slot;
    char *name; /* A built-in strategy's name, or the name of the user's file: "mine.c". */
    char *source;
    bool is_custom;
    GPtrArray *headers; /* The user's own that a custom source includes, as absolute paths. */
    char *fingerprint;  /* Changes with the source and those headers. */
    tl_strategy declared;
    char *description; /* Private: holds the strings of `declared`. */
} tl_module;

/* One strategy for each slot. */
typedef struct tl_combination {
    const tl_module *modules[TL_SLOT_COUNT];
} tl_combination;

/* By enum tl_slot, ending with NULL. */
extern const char *const tl_slot_names[TL_SLOT_COUNT + 1];

bool tl_slot_find(const char *name, enum tl_slot *slot, GError **error);

/* The built-in strategies of a slot, the default first, ending with NULL. */
const char *const *tl_slot_strategies(enum tl_slot slot);

/* Whether a choice names a file rather than a built-in strategy. */
bool tl_choice_is_file(const char *choice);

/* The module for a built-in name or a path. A file is compiled and vetted first, and its errors are
 * TL_FAILURE_COMPILE or TL_FAILURE_STRATEGY. Modules last until tl_catalogue_close(). */
const tl_module *tl_module_get(enum tl_slot slot, const char *choice, GError **error);
void tl_catalogue_close(void);

/* NULL if the module has no parameter of that name. */
const tl_parameter *tl_module_parameter(const tl_module *module, const char *name);

/* Whether the combination's strategy in a slot declares an enum tl_property. */
bool tl_combination_has(const tl_combination *combination, enum tl_slot slot, unsigned property);

#endif
