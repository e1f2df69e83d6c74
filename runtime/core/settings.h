/* The linked strategies and their parameters: all of the core that a runner needs to describe them.
 */
#ifndef TASKLAB_CORE_SETTINGS_H
#define TASKLAB_CORE_SETTINGS_H

#include <tasklab/strategy.h>

/* By slot. parts.c has both. */
extern const tl_strategy *const tl__strategies[TL_SLOT_COUNT];
extern const char *const tl__slot_names[TL_SLOT_COUNT];

/* Fills in each slot's parameters. Fails with TL_ESETTING. */
int tl__apply_settings(tl_setup setups[TL_SLOT_COUNT], const char *settings);

#endif
