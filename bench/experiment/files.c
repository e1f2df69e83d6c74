/* GLib's calls for files, with errors that stand for a failure rather than for bad input. */
#include "bench/experiment/files.h"

#include <string.h>

#include "bench/experiment/failure.h"

bool tl_make_folder(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 || tl_give_up_on_file(error, "create", path);
}

bool tl_write_bytes(const char *path, const char *bytes, size_t length, GError **error)
{
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents_full(path, bytes, (gssize)length, G_FILE_SET_CONTENTS_CONSISTENT,
                                    0666, &cause) ||
           tl_give_up(error, "%s", cause->message);
}

bool tl_write_file(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return tl_write_bytes(path, text, strlen(text), error);
}
