/* Lists of the names that a user may write, and the one that a misspelling meant. */
#ifndef TASKLAB_SIM_INPUT_NAMES_H
#define TASKLAB_SIM_INPUT_NAMES_H

#include <stdbool.h>
#include <stddef.h>

#define TL_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Finds `word` among names, which end with NULL, in any letter case. */
bool tl_find_name(const char *word, const char *const *names, unsigned *index);

/* The fewest edits away from `word` among names, which end with NULL; NULL if there are none. */
const char *tl_nearest_name(const char *word, const char *const *names);

#endif
