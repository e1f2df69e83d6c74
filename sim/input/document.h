/* A YAML file as a tree of Jansson values, each of which remembers its line.
 *
 * Every scalar is a JSON string, and a null is the empty one. The reader asks for the type that it
 * wants, so a name such as "no" or "1.10" stays what was written.
 *
 * A document keeps its first error and ignores later ones. So read all keys without checking,
 * and call tl_document_check before using what was read:
 *
 *     tl_document_keys(document, root, TL_NAMES("version", "cores"));
 *     cores = tl_document_integer(document, json_object_get(root, "cores"), 1, 1024, 8);
 *     if (!tl_document_check(document, error)) ...
 *
 * Each call accepts NULL for a value that is absent, and then gives the fallback.
 */
#ifndef TASKLAB_SIM_INPUT_DOCUMENT_H
#define TASKLAB_SIM_INPUT_DOCUMENT_H

#include "sim/input/names.h"
#include "sim/input/text.h"

#include <jansson.h>
#include <stdint.h>

#define TL_DOCUMENT_MAX_BYTES ((size_t)128 << 20)
#define TL_DOCUMENT_MAX_DEPTH 64
#define TL_DOCUMENT_MAX_VALUES 10000000 /* Counted as if every alias were written out. */

typedef struct tl_document {
    char *path;
    json_t *root;      /* Always a mapping. */
    GHashTable *lines; /* json_t * to its line; for a value in a mapping, its key's line. */
    GError *error;
} tl_document;

/* Refuse duplicate keys, a second document, and what is past the limits. Aliases and merge keys
 * ("<<") are resolved. `path` only names the text in messages, and may be NULL. */
tl_document *tl_document_load(const char *path, GError **error);
tl_document *tl_document_parse(const char *path, tl_span text, GError **error);
void tl_document_free(tl_document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tl_document, tl_document_free)

/* Records an error of the caller's own at the line of `value`. */
void tl_document_fail(tl_document *document, const json_t *value, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Returns false, with a copy of the first error, if there was one. */
bool tl_document_check(const tl_document *document, GError **error);

/* Requires the key "version", and refuses one above `newest`. Call it first: a newer file's
 * unknown keys are not the cause. */
int64_t tl_document_version(tl_document *document, int64_t newest);

/* Whether `mapping` is one, with no key but these; an unknown key's error names the nearest. */
bool tl_document_keys(tl_document *document, json_t *mapping, const char *const *keys);

/* The value of a key that has to be there; NULL after an error. */
json_t *tl_document_require(tl_document *document, const json_t *mapping, const char *key);

/* Lists, in which a lone value counts as a list of one, and a null as none. */
size_t tl_document_length(const json_t *list);
json_t *tl_document_item(json_t *list, size_t index);

/* The text belongs to the document. */
const char *tl_document_string(tl_document *document, const json_t *value, const char *fallback);
bool tl_document_boolean(tl_document *document, const json_t *value, bool fallback);
int64_t tl_document_integer(tl_document *document, const json_t *value, int64_t minimum,
                            int64_t maximum, int64_t fallback);
double tl_document_real(tl_document *document, const json_t *value, double minimum, double maximum,
                        double fallback);

/* A time that is not negative; see tl_parse_time for bare_unit_ns. */
int64_t tl_document_time_ns(tl_document *document, const json_t *value, double bare_unit_ns,
                            int64_t fallback_ns);

/* The index of the value among `names`, in any letter case. */
size_t tl_document_choice(tl_document *document, const json_t *value, const char *const *names,
                          size_t fallback);

#endif
