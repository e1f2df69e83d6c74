/* Takes in a user's strategy: finds its headers, compiles it, has it vetted, and describes it. */
#include "bench/experiment/custom.h"

#include <string.h>

#include "bench/experiment/cache.h"
#include "bench/experiment/failure.h"
#include "bench/experiment/kit.h"
#include "bench/experiment/vet.h"

static bool add_to_hash(GChecksum *hash, const char *path, GError **error)
{
    g_autofree char *text = NULL;
    size_t length = 0;
    if (!g_file_get_contents(path, &text, &length, error)) {
        return false;
    }
    g_checksum_update(hash, (const guchar *)text, (gssize)length + 1);
    return true;
}

/* -H prints each header as dots, a space and a path. Seen from the source's own folder, the user's
 * are the relative ones. A source that fails here fails again, in full, when it is compiled. */
static bool find_headers(tl_module *module, GError **error)
{
    g_autofree char *source = g_canonicalize_filename(module->source, NULL);
    g_autofree char *local = g_strconcat("./", module->name, NULL);
    g_autoptr(tl_job) job = tl_compiler_job();
    job->folder = g_path_get_dirname(source);
    tl_job_add_all(job, tl_kit_list("build", "describe_flags"));
    tl_job_add_all(job, (const char *[]){"-M", "-H", "-x", "c", local, NULL});
    if (!tl_job_run(job, error)) {
        return false;
    }
    g_auto(GStrv) lines = g_strsplit(job->errors->str, "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        const char *rest = *line + strspn(*line, ".");
        if (rest == *line || rest[0] != ' ' || g_path_is_absolute(rest + 1)) {
            continue;
        }
        g_autofree char *header = g_canonicalize_filename(rest + 1, job->folder);
        if (!g_ptr_array_find_with_equal_func(module->headers, header, g_str_equal, NULL)) {
            g_ptr_array_add(module->headers, g_steal_pointer(&header));
        }
    }
    return true;
}

static bool take_fingerprint(tl_module *module, GError **error)
{
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    bool taken = add_to_hash(hash, module->source, error) && find_headers(module, error);
    for (unsigned index = 0; taken && index < module->headers->len; index++) {
        taken = add_to_hash(hash, module->headers->pdata[index], error);
    }
    module->fingerprint = g_strdup(g_checksum_get_string(hash));
    return taken;
}

/* Unoptimised, so that the object does just what the source does. `flags` is a key of the kit. */
static bool compile(const tl_module *module, const char *flags, const char *object, GError **error)
{
    g_autofree char *action = g_strconcat("compile ", module->source, NULL);
    g_autoptr(tl_cache_batch) batch = tl_cache_batch_new();
    tl_job *job = tl_cache_batch_add(batch, object, action);
    if (job != NULL) {
        tl_job_add_all(job, tl_kit_list("build", "describe_flags"));
        tl_job_add_all(job, tl_kit_list("build", flags));
        tl_job_add_all(job, (const char *[]){"-c", "-x", "c", module->source, NULL});
    }
    return tl_cache_batch_make(batch, 1, error);
}

static bool vet(const tl_module *module, GError **error)
{
    /* The object holds the source's path, which a refusal shows. */
    g_autofree char *path = g_canonicalize_filename(module->source, NULL);
    g_autofree char *recipe = g_strjoin("\n", module->fingerprint, path, NULL);
    g_autofree char *object = tl_cache_path("vetted.o", recipe);
    return compile(module, "vet_flags", object, error) && tl_vet(module, object, error);
}

/* The describer exists only for a source that has passed, so a known one is not vetted again. */
static bool link_describer(const tl_module *module, const char *describer, GError **error)
{
    g_autofree char *action = g_strconcat("link ", module->source, NULL);
    g_autoptr(tl_cache_batch) batch = tl_cache_batch_new();
    tl_job *job = tl_cache_batch_add(batch, describer, action);
    if (job == NULL) {
        return true;
    }
    g_autofree char *descriptor = g_strdup_printf("tl_%s_strategy", tl_slot_names[module->slot]);
    g_autofree char *alias = g_strconcat("-Wl,--defsym=tl_described_strategy=", descriptor, NULL);
    g_autofree char *object = tl_cache_path("described.o", module->fingerprint);
    g_autofree char *program = tl_kit_path("describe.c", NULL);
    tl_job_add_all(job, tl_kit_list("build", "describe_flags"));
    tl_job_add_all(job, (const char *[]){"-Wl,--gc-sections", alias, program, object, NULL});
    return compile(module, "warning_flags", object, error) && vet(module, error) &&
           tl_cache_batch_make(batch, 1, error);
}

bool tl_custom_load(tl_module *module, const char *path, size_t *length, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return tl_refuse(error, "%s: no such file", path);
    }
    /* The compiler would take a leading - for a flag, and a leading @ for a file of flags. */
    module->source = g_strconcat(path[0] == '-' || path[0] == '@' ? "./" : "", path, NULL);
    module->name = g_path_get_basename(path);
    if (!take_fingerprint(module, error)) {
        return false;
    }
    g_autofree char *name = g_strconcat("describe-", tl_slot_names[module->slot], NULL);
    g_autofree char *describer = tl_cache_path(name, module->fingerprint);
    g_autoptr(tl_job) job = tl_job_new(describer, NULL);
    job->timeout_ns = INT64_C(30000000000);
    if (!link_describer(module, describer, error) || !tl_job_run(job, error)) {
        return false;
    }
    if (!tl_job_succeeded(job)) {
        g_autofree char *reason = tl_job_explain(job);
        return tl_refuse(error, "%s: reading its descriptor: %s", path, reason);
    }
    *length = job->output->len;
    module->description = g_memdup2(job->output->str, job->output->len + 1);
    return true;
}
