/* Writes what a command keeps. Each failure is a TL_FAILURE_SYSTEM. */
#ifndef TASKLAB_BENCH_FILES_H
#define TASKLAB_BENCH_FILES_H

#include <stdbool.h>

#include <glib.h>

/* With its parents. It may exist already. */
bool tl_make_folder(const char *path, GError **error);

/* These replace a file as a whole, so a crash leaves the old contents or the new. */
bool tl_write_bytes(const char *path, const char *bytes, size_t length, GError **error);
bool tl_write_file(const char *folder, const char *name, const char *text, GError **error);

#endif
