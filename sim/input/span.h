/* Pieces of a text, taken apart without copying. */
#ifndef TASKLAB_SIM_INPUT_SPAN_H
#define TASKLAB_SIM_INPUT_SPAN_H

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

/* A piece of someone else's text. It need not end with a zero byte. */
typedef struct tl_span {
    const char *start;
    size_t length;
} tl_span;

/* The two arguments for "%.*s", cut to a length that suits a message. */
#define TL_SPAN_SHOWN(span) (int)MIN((span).length, 80), (span).start

tl_span tl_span_of(const char *text);
tl_span tl_span_trim(tl_span span);
bool tl_span_is(tl_span span, const char *word); /* In any letter case. */

/* If *span opens with `opening`, steps over it. */
bool tl_span_skip(tl_span *span, const char *opening);

/* Takes what comes before the first `mark` off the front of *rest, and the mark too. Without a
 * mark it returns false and changes nothing. */
bool tl_span_take_until(tl_span *rest, char mark, tl_span *before);

/* These take their result off the front of *rest, and return false once none is left. A line
 * ends with LF, CRLF or CR, which is dropped; white space separates words. */
bool tl_span_next_line(tl_span *rest, tl_span *line);
bool tl_span_next_word(tl_span *rest, tl_span *word);

/* The line, from 1, that holds the byte at `offset`. */
size_t tl_span_line_at(tl_span text, size_t offset);

#endif
