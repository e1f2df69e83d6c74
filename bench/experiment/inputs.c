/* Hashes an experiment's files, copies them into its folder, and finds them there again. */
#include "bench/experiment/inputs.h"

#include <stdlib.h>
#include <string.h>

#include "bench/experiment/failure.h"
#include "bench/experiment/files.h"

static const char *const kind_names[] = {
    [TL_FILE_WORKLOAD] = "workload",
    [TL_FILE_MACHINE] = "machine",
    [TL_FILE_STRATEGY] = "strategy",
};

static GBytes *map_file(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    return file != NULL ? g_mapped_file_get_bytes(file) : NULL;
}

/* `copy` is its place in the folder. */
static bool add_input(json_t *inputs, const char *name, const char *kind, const char *path,
                      const char *copy, GError **error)
{
    g_autoptr(GBytes) contents = map_file(path, error);
    if (contents == NULL) {
        return false;
    }
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, contents);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    /* A stand-in has no lasting path to be found at. */
    bool is_large =
        g_bytes_get_size(contents) > TL_MAX_COPY_BYTES && !g_str_has_prefix(absolute, "/proc/");
    json_t *input = json_pack("{s:s, s:s, s:s, s:s*, s:s}", "name", name, "kind", kind, "sha256",
                              hash, "copy", is_large ? NULL : copy, "path", absolute);
    return json_array_append_new(inputs, input) == 0 ||
           tl_refuse(error, "the path of %s is not UTF-8, which results are stored in", name);
}

/* The length of the folder, with its last slash, that holds a source and all its headers. */
static size_t common_folder_length(const char *source, const GPtrArray *headers)
{
    size_t length = strlen(source);
    for (unsigned index = 0; index < headers->len; index++) {
        while (strncmp(source, headers->pdata[index], length) != 0) {
            length--;
        }
    }
    while (source[length - 1] != '/') {
        length--;
    }
    return length;
}

/* The copies keep their places relative to each other, so that the includes still hold. */
static bool add_strategy(json_t *inputs, const tl_named_file *file, const char *path,
                         const char *place, GError **error)
{
    enum tl_slot slot = 0;
    const tl_module *module =
        tl_slot_find(file->key, &slot, error) ? tl_module_get(slot, path, error) : NULL;
    if (module == NULL) {
        return false;
    }
    g_autofree char *source = g_canonicalize_filename(path, NULL);
    size_t common = common_folder_length(source, module->headers);
    g_autofree char *copy = g_build_filename(place, source + common, NULL);
    bool added = add_input(inputs, file->name, kind_names[file->kind], source, copy, error);
    for (unsigned index = 0; added && index < module->headers->len; index++) {
        const char *header = module->headers->pdata[index];
        g_autofree char *header_copy = g_build_filename(place, header + common, NULL);
        added = add_input(inputs, header + common, "header", header, header_copy, error);
    }
    return added;
}

/* A build folder is too much to copy, and changes with each build: its task graph stands for it. */
static const char *stand_in(const tl_plan *plan, const tl_named_file *file, const char *path)
{
    for (unsigned index = 0; index < plan->subjects->len; index++) {
        const tl_subject *subject = plan->subjects->pdata[index];
        if (subject->file == file->name && g_file_test(path, G_FILE_TEST_IS_DIR)) {
            return subject->argument;
        }
    }
    return path;
}

json_t *tl_inputs_describe(const tl_plan *plan, GError **error)
{
    json_auto_t *inputs = json_array();
    g_autoptr(GArray) files = tl_experiment_files(plan->experiment);
    for (unsigned index = 0; index < files->len; index++) {
        const tl_named_file *file = &g_array_index(files, tl_named_file, index);
        const char *path = tl_experiment_locate(plan->experiment, file->name);
        g_autofree char *place = g_strdup_printf("inputs/%u", index);
        g_autofree char *absolute = g_canonicalize_filename(path, NULL);
        g_autofree char *last = g_path_get_basename(absolute);
        g_autofree char *copy = g_build_filename(place, last, NULL);
        if (file->kind == TL_FILE_STRATEGY ? !add_strategy(inputs, file, path, place, error)
                                           : !add_input(inputs, file->name, kind_names[file->kind],
                                                        stand_in(plan, file, path), copy, error)) {
            return NULL;
        }
    }
    return json_incref(inputs);
}

static bool copy_file(const char *from, const char *to, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(to);
    if (!tl_make_folder(parent, error)) {
        return false;
    }
    g_autoptr(GBytes) contents = map_file(from, error);
    if (contents == NULL) {
        return false;
    }
    size_t length = 0;
    const char *bytes = g_bytes_get_data(contents, &length);
    return tl_write_bytes(to, bytes != NULL ? bytes : "", length, error);
}

bool tl_inputs_copy(json_t *inputs, const char *folder, GError **error)
{
    for (size_t index = 0; index < json_array_size(inputs); index++) {
        json_t *input = json_array_get(inputs, index);
        if (tl_json_text(input, "copy") == NULL) {
            continue;
        }
        g_autofree char *copy = g_build_filename(folder, tl_json_text(input, "copy"), NULL);
        if (!copy_file(tl_json_text(input, "path"), copy, error)) {
            return false;
        }
        json_object_del(input, "path");
    }
    return true;
}

static bool lies_inside(const char *path, const char *folder)
{
    g_autofree char *real_path = realpath(path, NULL);
    g_autofree char *real_folder = realpath(folder, NULL);
    return real_path != NULL && real_folder != NULL && g_str_has_prefix(real_path, real_folder) &&
           real_path[strlen(real_folder)] == '/';
}

/* A large workload may have been put beside the results, or be where it was. */
static char *find_input(const json_t *input, const char *folder, GError **error)
{
    const char *name = tl_json_text(input, "name");
    const char *copy = tl_json_text(input, "copy");
    const char *original = tl_json_text(input, "path");
    g_autofree char *last = g_path_get_basename(name);
    g_autofree char *path = g_build_filename(folder, copy != NULL ? copy : last, NULL);
    if (lies_inside(path, folder) && g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return g_steal_pointer(&path);
    }
    if (copy != NULL || g_strcmp0(tl_json_text(input, "kind"), "workload") != 0) {
        tl_refuse(error, "%s lacks its copy of %s", folder, name);
    } else if (original != NULL && g_file_test(original, G_FILE_TEST_IS_REGULAR)) {
        return g_strdup(original);
    } else {
        tl_refuse(error, "%s was too large to keep with the results; put it at %s", name, path);
    }
    return NULL;
}

static bool adopt(tl_experiment *experiment, const json_t *input, const char *folder,
                  GError **error)
{
    const char *name = tl_json_text(input, "name");
    if (name == NULL) {
        return tl_refuse(error, "%s: an input has no name", folder);
    }
    g_autofree char *path = find_input(input, folder, error);
    g_autoptr(GBytes) contents = path != NULL ? map_file(path, error) : NULL;
    if (contents == NULL) {
        return false;
    }
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, contents);
    if (g_strcmp0(hash, tl_json_text(input, "sha256")) != 0) {
        return tl_refuse(error, "%s has changed since the results were made", path);
    }
    if (g_strcmp0(tl_json_text(input, "kind"), "header") != 0) {
        g_hash_table_replace(experiment->locations, g_strdup(name), g_steal_pointer(&path));
    }
    return true;
}

bool tl_inputs_adopt(tl_experiment *experiment, const json_t *inputs, const char *folder,
                     GError **error)
{
    for (size_t index = 0; index < json_array_size(inputs); index++) {
        if (!adopt(experiment, json_array_get(inputs, index), folder, error)) {
            return false;
        }
    }
    g_autoptr(GArray) files = tl_experiment_files(experiment);
    for (unsigned index = 0; index < files->len; index++) {
        const tl_named_file *file = &g_array_index(files, tl_named_file, index);
        const char *location = g_hash_table_lookup(experiment->locations, file->name);
        if (location == NULL ||
            (file->kind == TL_FILE_STRATEGY && !lies_inside(location, folder))) {
            return tl_refuse(error, "%s lacks its copy of %s", folder, file->name);
        }
    }
    return true;
}
