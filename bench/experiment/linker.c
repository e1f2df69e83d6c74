/* Compiles strategies and links runners, through the cache. */
#include "bench/experiment/linker.h"

#include "bench/experiment/cache.h"
#include "bench/experiment/failure.h"
#include "bench/experiment/kit.h"

const char *const *tl_allocators(void)
{
    return tl_kit_list("build", "allocators");
}

static const char *allocator_of(const tl_runner *runner)
{
    return runner->allocator != NULL ? runner->allocator : "system";
}

static char *object_path(const char *kind, const tl_module *module)
{
    /* A file's path is compiled into it, for assertions and debuggers. */
    g_autofree char *recipe =
        g_strjoin("\n", kind, module->fingerprint, module->is_custom ? module->source : "", NULL);
    g_autofree char *name = g_strconcat(tl_slot_names[module->slot], ".o", NULL);
    return tl_cache_path(name, recipe);
}

char *tl_runner_path(const tl_runner *runner)
{
    g_autoptr(GString) recipe = g_string_new(allocator_of(runner));
    for (enum tl_slot slot = 0; slot < TL_SLOT_COUNT; slot++) {
        g_autofree char *object = object_path(runner->kind, runner->combination.modules[slot]);
        g_string_append(recipe, object);
    }
    g_autofree char *name = g_strconcat(runner->kind, "-runner", NULL);
    return tl_cache_path(name, recipe->str);
}

static void add_object(tl_cache_batch *objects, tl_job *link, const char *kind,
                       const tl_module *module)
{
    g_autofree char *object = object_path(kind, module);
    g_autofree char *action = g_strconcat("compile ", module->source, NULL);
    tl_job_add(link, object);
    tl_job *compile = tl_cache_batch_add(objects, object, action);
    if (compile != NULL) {
        tl_job_add_all(compile, tl_kit_list(kind, "compile_flags"));
        /* Its warnings were shown when it was vetted. */
        tl_job_add_all(compile, (const char *[]){"-w", "-c", "-x", "c", module->source, NULL});
    }
}

static void add_libraries(tl_job *link, const tl_runner *runner)
{
    /* A group, since the core calls the strategies' slots and they call the core. */
    tl_job_add(link, "-Wl,--start-group");
    for (const char *const *name = tl_kit_list(runner->kind, "libraries"); *name != NULL; name++) {
        g_autofree char *library = tl_kit_path("lib", *name, NULL);
        tl_job_add(link, library);
    }
    tl_job_add(link, "-Wl,--end-group");
    tl_job_add_all(link, tl_kit_list("allocators", allocator_of(runner)));
    tl_job_add_all(link, tl_kit_list(runner->kind, "link_flags"));
}

bool tl_runners_link(const tl_runner *runners, size_t count, unsigned jobs, GError **error)
{
    g_autoptr(tl_cache_batch) objects = tl_cache_batch_new();
    g_autoptr(tl_cache_batch) programs = tl_cache_batch_new();
    unsigned missing = 0;
    for (size_t index = 0; index < count; index++) {
        const tl_runner *runner = &runners[index];
        if (tl_kit_list(runner->kind, "libraries") == NULL) {
            return tl_give_up(error, "this build has no %s runner", runner->kind);
        }
        g_autofree char *path = tl_runner_path(runner);
        tl_job *link = tl_cache_batch_add(programs, path, "link the strategies into a runner");
        if (link == NULL) {
            continue;
        }
        missing++;
        for (enum tl_slot slot = 0; slot < TL_SLOT_COUNT; slot++) {
            add_object(objects, link, runner->kind, runner->combination.modules[slot]);
        }
        add_libraries(link, runner);
    }
    if (missing > 1) {
        tl_note("linking %u runners, which are kept for next time", missing);
    }
    return tl_cache_batch_make(objects, jobs, error) && tl_cache_batch_make(programs, jobs, error);
}
