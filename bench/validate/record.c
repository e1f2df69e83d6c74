/* Writes the records of checks. */
#include "bench/validate/record.h"

#include <string.h>

#include "bench/experiment/failure.h"
#include "bench/experiment/files.h"

char *tl_record_path(const char *folder, const char *name)
{
    g_autofree char *file = g_strconcat(name, ".json", NULL);
    return g_build_filename(folder, file, NULL);
}

bool tl_record_prepare(const char *folder, const char *name, GError **error)
{
    if (folder == NULL) {
        return true;
    }
    g_autofree char *path = tl_record_path(folder, name);
    if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        return tl_refuse(error, "%s exists already; choose another --out", path);
    }
    return tl_make_folder(folder, error);
}

bool tl_record_store(const char *folder, const char *name, const json_t *outcome,
                     const char *tables, GError **error)
{
    g_autofree char *path = tl_record_path(folder, name);
    g_autofree char *json = json_dumps(outcome, TL_JSON_FLAGS | JSON_INDENT(2));
    g_autofree char *tables_file = g_strconcat(name, ".txt", NULL);
    return tl_write_bytes(path, json, strlen(json), error) &&
           tl_write_file(folder, tables_file, tables, error);
}
