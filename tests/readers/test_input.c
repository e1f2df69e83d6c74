/* Text files, quantities and YAML documents. */
#include "sim/input/document.h"
#include "sim/input/quantity.h"

#include "tests/support/scratch.h"

#include <inttypes.h>

static int64_t time_of(const char *text, double bare_unit_ns)
{
    int64_t time_ns = -1;
    assert_int_equal(tl_parse_time(tl_span_of(text), bare_unit_ns, &time_ns), TL_PARSED);
    return time_ns;
}

static tl_parse_status time_status(const char *text)
{
    int64_t time_ns = 0;
    return tl_parse_time(tl_span_of(text), 0, &time_ns);
}

static void times_are_exact(void **state)
{
    (void)state;
    assert_int_equal(time_of(" 1.5 ms ", 0), 1500000);
    assert_int_equal(time_of("2E3\u00b5s", 0), 2000000);
    assert_int_equal(time_of("0", 0), 0);
    assert_int_equal(time_of("-.5Seconds", 1), -500000000);
    assert_int_equal(time_of("1700000000.123456789", 1e9), 1700000000123456789);
    assert_int_equal(time_of("0.00000000150000000000000000000001", 1e9), 2);
    assert_int_equal(time_of("1e-999999999999", 1e9), 0);
    assert_int_equal(time_of("1000", 0.25), 250);
    assert_int_equal(time_of("1e10", 0.001), 10000000);
    assert_int_equal(time_status("5"), TL_PARSE_NEEDS_UNIT);
    assert_int_equal(time_status("5 parsecs"), TL_PARSE_UNKNOWN_UNIT);
    assert_int_equal(time_status("1e10s"), TL_PARSE_TOO_LARGE);
    assert_int_equal(time_status("1.2.3s"), TL_PARSE_MALFORMED);
    assert_int_equal(time_status("nan"), TL_PARSE_MALFORMED);
}

static void any_time_survives_being_written_in_seconds(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 10000; round++) {
        int64_t seconds = g_rand_int(random);
        int64_t fraction = g_rand_int_range(random, 0, 1000000000);
        g_autofree char *text = g_strdup_printf("%" PRId64 ".%09" PRId64 "s", seconds, fraction);
        assert_int_equal(time_of(text, 0), seconds * 1000000000 + fraction);
    }
}

static void files_lose_their_mark(void **state)
{
    (void)state;
    g_autoptr(GBytes) text = tl_text_load(write_text("marked", "\uFEFFhi"), 100, NULL);
    assert_non_null(text);
    assert_true(tl_span_is(tl_text_span(text), "hi"));
}

static void assert_file_refused(const char *path, const char *cause)
{
    g_autoptr(GError) error = NULL;
    assert_null(tl_text_load(path, 8, &error));
    assert_message(error, cause);
}

static void unusable_files_are_refused(void **state)
{
    (void)state;
    assert_file_refused(write_text("long", "123456789"), "larger than the limit of 8 bytes");
    assert_file_refused(write_text("blank", " \n"), "empty");
    assert_file_refused(write_bytes("binary", (tl_span){"a\0b", 3}), "not a text file");
    assert_file_refused(write_bytes("wide", (tl_span){"\xFF\xFEh\0i\0", 6}), "save it as UTF-8");
    assert_file_refused(scratch_folder(), "not a regular file");
    assert_file_refused("no such\nfile", "no such\\nfile: ");
}

static void values_are_typed_on_request(void **state)
{
    (void)state;
    const char *text =
        "---\nbase: &base {cores: 1e2, name: no}\n"
        "mine:\n  <<: *base\n  name: 1.10\n  wait: 2ms\n  pin: Yes\n  none: ~\n---\n";
    g_autoptr(tl_document) document = tl_document_parse("f", tl_span_of(text), NULL);
    assert_non_null(document);
    json_t *mine = json_object_get(document->root, "mine");
    assert_true(tl_document_keys(document, mine, TL_NAMES("cores", "name", "wait", "pin", "none")));
    assert_int_equal(tl_document_integer(document, json_object_get(mine, "cores"), 1, 100, 0), 100);
    assert_string_equal(tl_document_string(document, json_object_get(mine, "name"), ""), "1.10");
    assert_int_equal(tl_document_time_ns(document, json_object_get(mine, "wait"), 0, 0), 2000000);
    assert_true(tl_document_boolean(document, json_object_get(mine, "pin"), false));
    assert_int_equal(tl_document_length(json_object_get(mine, "none")), 0);
    assert_int_equal(tl_document_integer(document, NULL, 1, 9, 7), 7);
    assert_true(tl_document_check(document, NULL));
}

static void assert_document_refused(const char *text, const char *cause)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(tl_document) document = tl_document_parse("f", tl_span_of(text), &error);
    if (document != NULL) {
        tl_document_version(document, 1);
        tl_document_keys(document, document->root, TL_NAMES("version", "cores", "share"));
        tl_document_integer(document, json_object_get(document->root, "cores"), 1, 8, 1);
        tl_document_real(document, json_object_get(document->root, "share"), 0, 1, 0);
        assert_false(tl_document_check(document, &error));
    }
    assert_message(error, cause);
}

static void errors_name_the_line(void **state)
{
    (void)state;
    assert_document_refused("version: 1\ncoers:\n  - 1\n",
                            "f: line 2: unknown key \"coers\"; the nearest is \"cores\"");
    assert_document_refused("version: 2\nnovel: 1\n", "line 1: version 2 needs a newer");
    assert_document_refused("cores: 1\n", "add \"version: 1\"");
    assert_document_refused("version: 1\n\ncores: 9\n", "line 3: 9 is not between 1 and 8");
    assert_document_refused("version: 1\ncores: 1.5\n", "not a whole number");
    assert_document_refused("version: 1\ncores: [1]\n", "not a list");
    assert_document_refused("version: 1\ncores:\n", "line 2: the value is missing");
    assert_document_refused("version: 1\nshare: nan\n", "not between");
    assert_document_refused("a: 1\nb: 2\na: 3\n", "line 3: the key \"a\" appears twice");
    assert_document_refused("\u00e9:\n\tb: 2\n", "indent with spaces");
    assert_document_refused("a: 1\nb: caf\xE9 x\n", "line 2: not valid YAML");
    assert_document_refused("a: 1\n---\nb: 2\n", "line 3: a second YAML document");
    assert_document_refused("a: &a [*a]\n", "no finished anchor");
    assert_document_refused("a: {<<: 3}\n", "can only merge");
    assert_document_refused("- 1\n", "expected keys");
    assert_document_refused("# nothing\n", "no keys");
}

static void limits_hold(void **state)
{
    (void)state;
    g_autofree char *brackets = g_strnfill(100000, '[');
    assert_document_refused(brackets, "limit of 64 levels");

    g_autoptr(GString) doubling = g_string_new("a0: &a0 [x, x]\n");
    for (int level = 1; level < 60; level++) {
        g_string_append_printf(doubling, "a%d: &a%d [*a%d, *a%d]\n", level, level, level - 1,
                               level - 1);
    }
    assert_document_refused(doubling->str, "with aliases written out");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_are_exact),
        cmocka_unit_test(any_time_survives_being_written_in_seconds),
        cmocka_unit_test(files_lose_their_mark),
        cmocka_unit_test(unusable_files_are_refused),
        cmocka_unit_test(values_are_typed_on_request),
        cmocka_unit_test(errors_name_the_line),
        cmocka_unit_test(limits_hold),
    };
    return cmocka_run_group_tests(tests, make_scratch_folder, remove_scratch_folder);
}
