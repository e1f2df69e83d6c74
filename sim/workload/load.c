/* Finds out what a WORKLOAD argument is, and hands it to the generator or reader that knows it. */
#include "sim/workload/load.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "sim/input/text.h"
#include "sim/workload/generator.h"
#include "sim/workload/packed.h"
#include "sim/workload/reader.h"
#include "sim/workload/scale.h"
#include "sim/workload/units.h"

#define STANDARD_UNIT_NS 1000

bool tl_workload_is_generated(const char *argument)
{
    return tl_generator_find(argument) != NULL;
}

void tl_input_note_unit(const tl_input *input, tl_workload *workload)
{
    tl_workload_note(workload, "the file names no unit, so 1 counts as %s%s",
                     tl_time_format(input->unit_ns).text,
                     input->unit_is_given ? "" : "; --unit changes that");
}

/* The first file here, by name, that is called `stem` but for its suffix; or NULL. */
static char *find_with_suffix(const char *stem)
{
    g_autofree char *start = g_strconcat(stem, ".", NULL);
    g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
    char *first = NULL;
    for (const char *name = NULL; folder != NULL && (name = g_dir_read_name(folder)) != NULL;) {
        if (g_str_has_prefix(name, start) && (first == NULL || strcmp(name, first) < 0)) {
            g_free(first);
            first = g_strdup(name);
        }
    }
    return first;
}

static bool fail_to_find(const char *argument, int code, GError **error)
{
    /* Without a dot or a slash before any parameters, it was probably meant as a generator. */
    char mark = argument[strcspn(argument, ":./")];
    if (code != ENOENT || mark == '.' || mark == '/') {
        return tl_workload_fail(error, "%s", g_strerror(code));
    }
    g_autofree char *file = argument[0] != '\0' ? find_with_suffix(argument) : NULL;
    if (file != NULL) {
        return tl_workload_fail(error, "no such file or generator; for the file here, write %s",
                                file);
    }
    g_autoptr(GString) names = g_string_new(tl_generators[0]->name);
    for (size_t index = 1; tl_generators[index] != NULL; index++) {
        g_string_append_printf(names, ", %s", tl_generators[index]->name);
    }
    return tl_workload_fail(error, "no such file or generator; the generators are %s", names->str);
}

static bool dispatch(const tl_input *input, tl_workload *workload, GError **error)
{
    g_autoptr(GString) formats = g_string_new(NULL);
    for (const tl_reader *const *reader = tl_readers; *reader != NULL; reader++) {
        if ((*reader)->recognises(input)) {
            workload->format = (*reader)->name;
            return (*reader)->read(input, workload, error);
        }
        g_string_append_printf(formats, "%s%s", formats->len > 0 ? ", " : "", (*reader)->name);
    }
    return tl_workload_fail(error, "the %s is in none of the known formats: %s",
                            input->is_folder ? "folder" : "file", formats->str);
}

/* Puts the workload's name before an error, and returns false. */
static bool blame(const char *name, GError **error)
{
    if (error == NULL) {
        return false;
    }
    g_autoptr(GError) cause = g_steal_pointer(error);
    return tl_workload_fail(error, "%s: %s", name, cause->message);
}

static bool read_path(tl_input *input, tl_workload *workload, GError **error)
{
    struct stat status;
    if (stat(input->path, &status) != 0) {
        return fail_to_find(input->path, errno, error) || blame(input->path, error);
    }
    input->is_folder = S_ISDIR(status.st_mode);
    g_autoptr(GBytes) bytes = S_ISREG(status.st_mode) ? tl_packed_open(input->path) : NULL;
    if (bytes != NULL) {
        workload->format = "packed";
        return tl_packed_read(bytes, workload, error) || blame(input->path, error);
    }
    if (!input->is_folder) {
        bytes = tl_text_load(input->path, TL_MAX_FILE_BYTES, error);
        if (bytes == NULL) {
            return false;
        }
        input->text = g_bytes_get_data(bytes, &input->length);
    }
    return dispatch(input, workload, error) || blame(input->path, error);
}

static bool fill(const char *argument, const tl_load_options *options, tl_workload *workload,
                 GError **error)
{
    double unit_ns = STANDARD_UNIT_NS;
    if (options->unit != NULL && !tl_unit_parse(options->unit, &unit_ns, error)) {
        return false;
    }
    const tl_generator *generator = tl_generator_find(argument);
    if (generator != NULL) {
        workload->format = "generator";
        return tl_generator_run(generator, argument, options->seed, workload, error) ||
               blame(argument, error);
    }
    const char *dot = strrchr(argument, '.');
    bool has_suffix = dot != NULL && strchr(dot, '/') == NULL;
    g_autofree char *suffix = g_ascii_strdown(has_suffix ? dot + 1 : "", -1);
    tl_input input = {.path = argument,
                      .suffix = suffix,
                      .text = "",
                      .unit_ns = unit_ns,
                      .unit_is_given = options->unit != NULL,
                      .columns = options->columns};
    return read_path(&input, workload, error);
}

tl_workload *tl_workload_read(const char *argument, const tl_load_options *options, GError **error)
{
    g_autoptr(tl_workload) workload = tl_workload_new();
    bool is_read = fill(argument, options, workload, error) &&
                   (tl_workload_check(workload, error) || blame(argument, error));
    return is_read ? g_steal_pointer(&workload) : NULL;
}

tl_workload *tl_workload_load(const char *argument, const tl_load_options *options, GError **error)
{
    g_autoptr(tl_workload) workload = tl_workload_read(argument, options, error);
    bool is_loaded =
        workload != NULL && (tl_workload_scale(workload, options, error) || blame(argument, error));
    return is_loaded ? g_steal_pointer(&workload) : NULL;
}
