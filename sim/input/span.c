/* Pieces of a text, taken apart without copying. */
#include "sim/input/span.h"

#include <string.h>

tl_span tl_span_of(const char *text)
{
    return (tl_span){text, strlen(text)};
}

static void advance(tl_span *span, size_t length)
{
    span->start += length;
    span->length -= length;
}

tl_span tl_span_trim(tl_span span)
{
    while (span.length > 0 && g_ascii_isspace(span.start[0])) {
        advance(&span, 1);
    }
    while (span.length > 0 && g_ascii_isspace(span.start[span.length - 1])) {
        span.length--;
    }
    return span;
}

bool tl_span_is(tl_span span, const char *word)
{
    return span.length == strlen(word) && g_ascii_strncasecmp(span.start, word, span.length) == 0;
}

bool tl_span_skip(tl_span *span, const char *opening)
{
    size_t length = strlen(opening);
    if (span->length < length || memcmp(span->start, opening, length) != 0) {
        return false;
    }
    advance(span, length);
    return true;
}

bool tl_span_take_until(tl_span *rest, char mark, tl_span *before)
{
    const char *found = memchr(rest->start, mark, rest->length);
    if (found == NULL) {
        return false;
    }
    *before = (tl_span){rest->start, (size_t)(found - rest->start)};
    advance(rest, before->length + 1);
    return true;
}

bool tl_span_next_line(tl_span *rest, tl_span *line)
{
    if (rest->length == 0) {
        return false;
    }
    size_t length = 0;
    while (length < rest->length && rest->start[length] != '\n' && rest->start[length] != '\r') {
        length++;
    }
    *line = (tl_span){rest->start, length};
    advance(rest, length);
    if (rest->length > 0 && rest->start[0] == '\r') {
        advance(rest, 1);
    }
    if (rest->length > 0 && rest->start[0] == '\n') {
        advance(rest, 1);
    }
    return true;
}

bool tl_span_next_word(tl_span *rest, tl_span *word)
{
    while (rest->length > 0 && g_ascii_isspace(rest->start[0])) {
        advance(rest, 1);
    }
    size_t length = 0;
    while (length < rest->length && !g_ascii_isspace(rest->start[length])) {
        length++;
    }
    *word = (tl_span){rest->start, length};
    advance(rest, length);
    return length > 0;
}

size_t tl_span_line_at(tl_span text, size_t offset)
{
    tl_span rest = {text.start, MIN(text.length, offset + 1)};
    tl_span line;
    size_t number = 0;
    while (tl_span_next_line(&rest, &line)) {
        number++;
    }
    return number;
}
