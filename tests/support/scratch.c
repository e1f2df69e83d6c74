/* What the tests of input share. */
#include "tests/support/scratch.h"

#include <stdio.h>
#include <string.h>

#include "tests/support/remove.h"

static char *folder;

int make_scratch_folder(void **state)
{
    (void)state;
    folder = g_dir_make_tmp("tasklab-test-XXXXXX", NULL);
    return folder != NULL ? 0 : -1;
}

int remove_scratch_folder(void **state)
{
    (void)state;
    int result = remove_tree(folder);
    g_free(folder);
    return result;
}

const char *scratch_folder(void)
{
    return folder;
}

const char *write_bytes(const char *name, tl_span contents)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    /* Without its usual flags GLib does not wait for the disk, but nor does it truncate. */
    remove(path);
    assert_true(g_file_set_contents_full(path, contents.start, (gssize)contents.length,
                                         G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return g_intern_string(path);
}

const char *write_text(const char *name, const char *contents)
{
    return write_bytes(name, tl_span_of(contents));
}

void assert_message(const GError *error, const char *cause)
{
    const char *message = error != NULL ? error->message : "no error";
    if (error == NULL || strstr(message, cause) == NULL || strchr(message, '\n') != NULL) {
        fail_msg("expected one line with: %s\nbut got: %s", cause, message);
    }
}
