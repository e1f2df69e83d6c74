/* Errors of the harness, and how they reach the user. */
#include "bench/experiment/failure.h"

#include <errno.h>
#include <stdio.h>

#include "sim/input/names.h"

GQuark tl_failure_quark(void)
{
    return g_quark_from_static_string("tasklab-failure");
}

bool tl_refuse(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(TL_FAILURE, TL_FAILURE_INPUT, format, arguments));
    va_end(arguments);
    return false;
}

bool tl_give_up(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(TL_FAILURE, TL_FAILURE_SYSTEM, format, arguments));
    va_end(arguments);
    return false;
}

bool tl_give_up_on_file(GError **error, const char *action, const char *path)
{
    return tl_give_up(error, "cannot %s %s: %s", action, path, g_strerror(errno));
}

bool tl_refuse_unknown(GError **error, const char *what, const char *name, const char *plural,
                       const char *const *known)
{
    g_autofree char *names = g_strjoinv(", ", (char **)known);
    return tl_refuse(error, "unknown %s \"%s\"; the %s are %s", what, name, plural, names);
}

void tl_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    /* A name may hold a newline, or a sequence that commands the terminal. */
    g_autofree char *line = tl_name_printable(text);
    fprintf(stderr, "tasklab: %s\n", line);
}

enum tl_exit tl_complain(const GError *error)
{
    if (g_error_matches(error, TL_FAILURE, TL_FAILURE_COMPILE)) {
        fprintf(stderr, "tasklab: %s\n", error->message);
        return TL_EXIT_USAGE;
    }
    tl_note("%s", error->message);
    if (g_error_matches(error, TL_FAILURE, TL_FAILURE_SYSTEM) ||
        g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOSPC)) {
        return TL_EXIT_FAILED;
    }
    return TL_EXIT_USAGE;
}
