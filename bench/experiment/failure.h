/* Errors of the harness, and the exit status that each stands for. */
#ifndef TASKLAB_BENCH_FAILURE_H
#define TASKLAB_BENCH_FAILURE_H

#include <stdbool.h>

#include <glib.h>

enum tl_exit {
    TL_EXIT_DONE = 0,
    TL_EXIT_FAILED = 1, /* A fault or a regression was found, or a run failed. */
    TL_EXIT_USAGE = 2,  /* Bad usage or input. */
};

enum tl_failure {
    TL_FAILURE_INPUT,    /* The user can mend it in the command line or a file. */
    TL_FAILURE_COMPILE,  /* The message ends with the compiler's own lines. */
    TL_FAILURE_STRATEGY, /* A user's strategy compiles, but will not do. */
    TL_FAILURE_SYSTEM,   /* A full disk, a missing tool, a failed run. */
};

#define TL_FAILURE (tl_failure_quark())
GQuark tl_failure_quark(void);

/* Each sets *error and returns false. */
bool tl_refuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool tl_give_up(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Gives up with "cannot ACTION PATH: " and the meaning of errno. */
bool tl_give_up_on_file(GError **error, const char *action, const char *path);

/* Refuses with: unknown WHAT "NAME"; the PLURAL are KNOWN, ... */
bool tl_refuse_unknown(GError **error, const char *what, const char *name, const char *plural,
                       const char *const *known);

/* Writes "tasklab: " and one line to standard error. Control characters are shown as escapes. */
void tl_note(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints an error, and returns its exit status. Errors of other domains count as bad input. */
enum tl_exit tl_complain(const GError *error);

#endif
