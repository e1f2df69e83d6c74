/* Opening a user's text file, and saying what is wrong with it.
 *
 * Every message is one line, "FILE: line N: cause", without the program's name or a newline.
 */
#ifndef TASKLAB_SIM_INPUT_TEXT_H
#define TASKLAB_SIM_INPUT_TEXT_H

#include "sim/input/span.h"

#include <stdarg.h>

/* Sets *error and returns false. A NULL path and line 0 are left out. Control characters and
 * bytes that are not UTF-8 are replaced, so the message may quote anything from the file. */
bool tl_input_fail(GError **error, const char *path, size_t line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
bool tl_input_vfail(GError **error, const char *path, size_t line, const char *format,
                    va_list arguments) G_GNUC_PRINTF(4, 0);

/* The contents of a regular file of at most limit_bytes, mapped rather than copied, and without
 * UTF-8's byte-order mark. Empty and binary files are refused, and so is UTF-16. */
GBytes *tl_text_load(const char *path, size_t limit_bytes, GError **error);
tl_span tl_text_span(GBytes *text);

#endif
