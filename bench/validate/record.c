/* Writes the records of checks. */
#include "bench/validate/record.h"

#include "bench/experiment/failure.h"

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
    return g_mkdir_with_parents(folder, 0777) == 0 || tl_give_up_on_file(error, "create", folder);
}

static bool write_text(const char *path, const char *text, GError **error)
{
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(path, text, -1, &cause) || tl_give_up(error, "%s", cause->message);
}

bool tl_record_attach(const char *folder, const char *file, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, file, NULL);
    return write_text(path, text, error);
}

bool tl_record_store(const char *folder, const char *name, const json_t *outcome,
                     const char *tables, GError **error)
{
    g_autofree char *path = tl_record_path(folder, name);
    g_autofree char *json = json_dumps(outcome, TL_JSON_FLAGS | JSON_INDENT(2));
    g_autofree char *tables_file = g_strconcat(name, ".txt", NULL);
    return write_text(path, json, error) && tl_record_attach(folder, tables_file, tables, error);
}
