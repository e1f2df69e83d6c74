/* Short ways to read Jansson values. */
#ifndef TASKLAB_BENCH_JSON_H
#define TASKLAB_BENCH_JSON_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include <jansson.h>

/* Fifteen digits print a decimal fraction as it was written. */
#define TL_JSON_FLAGS JSON_REAL_PRECISION(15)

/* NULL, or 0, where the key is absent. */
static inline const char *tl_json_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static inline int64_t tl_json_integer(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

/* These two give NaN, or "". */
static inline double tl_json_number(const json_t *object, const char *key)
{
    const json_t *member = json_object_get(object, key);
    return json_is_number(member) ? json_number_value(member) : NAN;
}

static inline const char *tl_json_text_or_empty(const json_t *object, const char *key)
{
    const char *text = tl_json_text(object, key);
    return text != NULL ? text : "";
}

static inline const char *tl_json_text_at(const json_t *array, size_t index)
{
    return json_string_value(json_array_get(array, index));
}

static inline bool tl_json_contains(const json_t *array, const json_t *value)
{
    for (size_t index = 0; index < json_array_size(array); index++) {
        if (json_equal(json_array_get(array, index), value)) {
            return true;
        }
    }
    return false;
}

#endif
