/* Writes and removes temporary files. */
#include "bench/calibrate/draft.h"

#include <glib/gstdio.h>

#include "bench/experiment/failure.h"

tl_draft *tl_draft_new(const char *extension, const char *text, GError **error)
{
    g_autofree char *pattern = g_strconcat("tasklab-XXXXXX.", extension, NULL);
    g_autoptr(tl_draft) draft = g_new0(tl_draft, 1);
    g_autoptr(GError) cause = NULL;
    int file = g_file_open_tmp(pattern, &draft->path, &cause);
    if (file < 0 || !g_close(file, &cause) ||
        !g_file_set_contents_full(draft->path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, &cause)) {
        tl_give_up(error, "%s", cause->message);
        return NULL;
    }
    return g_steal_pointer(&draft);
}

void tl_draft_free(tl_draft *draft)
{
    if (draft->path != NULL) {
        g_unlink(draft->path);
    }
    g_free(draft->path);
    g_free(draft);
}
