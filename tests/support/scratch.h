/* What the tests of input share: a scratch folder, and a check of error messages. */
#ifndef TASKLAB_TESTS_SUPPORT_SCRATCH_H
#define TASKLAB_TESTS_SUPPORT_SCRATCH_H

#include "sim/input/text.h"

#include <setjmp.h>
#include <stdint.h>

#include <cmocka.h>

/* A group's set-up and tear-down. */
int make_scratch_folder(void **state);
int remove_scratch_folder(void **state);
const char *scratch_folder(void);

#define RUN_GROUP(tests)                                                                           \
    cmocka_run_group_tests_name(__FILE__, tests, make_scratch_folder, remove_scratch_folder)

/* Each returns the file's path, which lasts until the program ends. */
const char *write_bytes(const char *name, tl_span contents);
const char *write_text(const char *name, const char *contents);

/* There is an error, of one line, that holds `cause`. */
void assert_message(const GError *error, const char *cause);

#endif
