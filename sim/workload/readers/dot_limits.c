/* A quick look over a DOT text for what libcgraph would not survive.
 *
 * libcgraph has no limits and cannot be stopped half-way. It takes a few hundred bytes for an edge,
 * and a short "{a b ...} -> {c d ...}" makes millions; its time is quadratic in a token's length;
 * and a comment that is left open raises no error, but swallows the next file. This finds the
 * tokens and counts them, and leaves the grammar to libcgraph.
 */
#include "sim/workload/readers/dot_limits.h"

#include "sim/workload/readers/formats.h"

#include <string.h>

#define MAX_MEBIBYTES 512
#define MAX_EDGES 20000000
#define MAX_DEPTH 64
#define MAX_TOKEN_BYTES 65536
/* Some thousands overflow the parser's stack, with a message that blames the syntax. */
#define MAX_ARROWS_IN_STATEMENT 2000

/* The statements within one pair of braces. An operand is a node, a list of them or a subgraph. */
typedef struct level {
    uint64_t names;   /* In all its statements. */
    uint64_t operand; /* Names in the latest operand, */
    uint64_t before;  /* and in the one before its arrow. */
    unsigned arrows;
    bool continues; /* The next name belongs to this statement. */
} level;

typedef struct scan {
    tl_span text;
    size_t at;
    level levels[MAX_DEPTH + 1];
    unsigned depth;
    bool in_attributes;
    uint64_t edges;
} scan;

static bool is_next(const scan *dot, const char *opening)
{
    tl_span rest = {dot->text.start + dot->at, dot->text.length - dot->at};
    return rest.length > 0 && rest.start[0] == opening[0] && tl_span_skip(&rest, opening);
}

static bool is_in_name(char letter)
{
    return g_ascii_isalnum(letter) || letter == '_' || letter == '.' ||
           (unsigned char)letter >= 0x80;
}

/* Each of these three steps over what it names, and returns whether that was closed. */
static bool skip_comment(scan *dot)
{
    bool is_block = is_next(dot, "/*");
    for (dot->at += is_block ? 2 : 1; dot->at < dot->text.length; dot->at++) {
        if (is_block ? is_next(dot, "*/") : is_next(dot, "\n") || is_next(dot, "\r")) {
            dot->at += is_block ? 2 : 0;
            return true;
        }
    }
    return !is_block;
}

static bool skip_string(scan *dot)
{
    for (dot->at++; dot->at < dot->text.length; dot->at++) {
        if (is_next(dot, "\\\"") || is_next(dot, "\\\\")) {
            dot->at++;
        } else if (is_next(dot, "\"")) {
            dot->at++;
            return true;
        }
    }
    return false;
}

static bool skip_html(scan *dot)
{
    size_t open = 0;
    do {
        open += is_next(dot, "<") ? 1 : 0;
        open -= is_next(dot, ">") ? 1 : 0;
        dot->at++;
    } while (open > 0 && dot->at < dot->text.length);
    return open == 0;
}

static void count_names(scan *dot, uint64_t names)
{
    level *here = &dot->levels[dot->depth];
    if (dot->in_attributes) {
        return;
    }
    if (!here->continues) {
        *here = (level){.names = here->names};
    }
    here->continues = false;
    here->names += names;
    here->operand += names;
    dot->edges += here->before * names;
}

/* Steps over one token, and returns what is wrong with it, or NULL. */
static const char *take_token(scan *dot)
{
    level *here = &dot->levels[dot->depth];
    char letter = dot->text.start[dot->at];
    if (letter == '#' || is_next(dot, "//") || is_next(dot, "/*")) {
        return skip_comment(dot) ? NULL : "a comment is never closed";
    }
    if (letter == '"' || letter == '<') {
        count_names(dot, 1);
        return (letter == '"' ? skip_string(dot) : skip_html(dot)) ? NULL
                                                                   : "a string is never closed";
    }
    if (is_in_name(letter)) {
        while (dot->at < dot->text.length && is_in_name(dot->text.start[dot->at])) {
            dot->at++;
        }
        count_names(dot, 1);
        return NULL;
    }
    bool is_arrow = is_next(dot, "->") || is_next(dot, "--");
    dot->at += is_arrow ? 2 : 1;
    if (is_arrow) {
        here->before = here->operand;
        here->operand = 0;
        here->continues = true;
        if (++here->arrows > MAX_ARROWS_IN_STATEMENT) {
            return "one statement is past the limit of " G_STRINGIFY(
                MAX_ARROWS_IN_STATEMENT) " arrows; split it";
        }
    } else if (letter == '[' || letter == ']') {
        dot->in_attributes = letter == '[';
    } else if (letter == ',' && !dot->in_attributes) {
        here->continues = true;
    } else if (letter == '{') {
        if (dot->depth == MAX_DEPTH) {
            return "nested deeper than the limit of " G_STRINGIFY(MAX_DEPTH) " levels";
        }
        dot->levels[++dot->depth] = (level){0};
    } else if (letter == '}' && dot->depth > 0) {
        dot->depth--;
        count_names(dot, here->names);
    } else if (letter == '@') {
        return "not valid DOT: a name with \"@\" needs quotes"; /* libcgraph would stop there. */
    }
    return NULL;
}

bool tl_dot_check_limits(tl_span text, GError **error)
{
    if (text.length > (size_t)MAX_MEBIBYTES << 20) {
        return tl_workload_fail(error, "larger than the limit of %d MiB for DOT", MAX_MEBIBYTES);
    }
    if (memchr(text.start, '\0', text.length) != NULL) {
        return tl_workload_fail(error, "not valid DOT: the file holds a zero byte");
    }
    scan dot = {.text = text};
    while (dot.at < text.length) {
        size_t start = dot.at;
        bool is_block_comment = is_next(&dot, "/*");
        const char *problem = take_token(&dot);
        if (problem == NULL && dot.edges > MAX_EDGES) {
            problem = "more than the limit of " G_STRINGIFY(MAX_EDGES) " edges";
        }
        if (problem == NULL && dot.at - start > MAX_TOKEN_BYTES && !is_block_comment) {
            problem = "a token is longer than the limit of " G_STRINGIFY(MAX_TOKEN_BYTES) " bytes";
        }
        if (problem != NULL) {
            return TL_FAIL_AT(error, tl_span_line_at(text, start), "%s", problem);
        }
    }
    return true;
}
