/* Removing a test's folder. It needs libc alone, so that the runtime's tests can use it too. */
#ifndef TASKLAB_TESTS_SUPPORT_REMOVE_H
#define TASKLAB_TESTS_SUPPORT_REMOVE_H

#include <ftw.h>
#include <stdio.h>

static inline int remove_entry(const char *path, const struct stat *status, int kind,
                               struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

/* Returns 0, or -1 if something is left. */
static inline int remove_tree(const char *folder)
{
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

#endif
