/* Names that a user writes: finding one in a list, and showing one safely. */
#ifndef TASKLAB_SIM_INPUT_NAMES_H
#define TASKLAB_SIM_INPUT_NAMES_H

#include <stdbool.h>
#include <stddef.h>

#define TL_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Finds `word` among names, which end with NULL, in any letter case. */
bool tl_find_name(const char *word, const char *const *names, unsigned *index);

/* The fewest edits away from `word` among names, which end with NULL; NULL if there are none. */
const char *tl_nearest_name(const char *word, const char *const *names);

/* A copy on one line, in valid UTF-8. A newline shows as \n, and other control characters, which
 * could steer a terminal or break an SVG file, as their codes. */
char *tl_name_printable(const char *name);

#endif
