/* Vets a strategy by its object file, where no macro or header can hide what the source does. */
#include "bench/experiment/vet.h"

#include <string.h>

#include "bench/experiment/failure.h"
#include "bench/experiment/job.h"
#include "bench/experiment/kit.h"

#define REJECT(error, ...) (g_set_error(error, TL_FAILURE, TL_FAILURE_STRATEGY, __VA_ARGS__), false)

/* Calls that the simulator cannot see: they would hang it, or make a run unrepeatable. */
static const struct {
    const char *pattern;
    const char *equivalent;
} bypasses[] = {
    {"(pthread_(mutex|spin)|mtx)_(unlock)", "tl_mutex_unlock"},
    {"(pthread_(mutex|spin)|mtx)_.*", "tl_mutex and tl_mutex_lock"},
    {"pthread_rwlock.*", "tl_rwlock"},
    {"(pthread_cond|pthread_barrier|cnd|sem)_.*|syscall",
     "tl_host_futex_wait and tl_host_futex_wake"},
    {"pthread_(self|key_.*|[gs]etspecific)|thrd_current|tss_.*|gettid|sched_getcpu",
     "the seat's index, or tl_host_thread_number"},
    {"(sched|thrd|pthread)_yield", "tl_host_poll"},
    {"(clock_nano|nano|u|thrd_)?sleep", "tl_host_sleep_until"},
    {"(pthread|thrd)_.*", "tl_host_thread_start and tl_host_thread_join"},
    {"clock|clock_gettime|gettimeofday|times?|timespec_get", "tl_host_now_ns"},
    {"s?rand(om)?(_r)?|[delnmjs]rand48(_r)?|arc4random.*|getrandom|getentropy",
     "tl_random_below(&seat->random, limit)"},
};

/* Atomics that would cost nothing in the simulator, and so win every comparison. Instrumented for
 * ThreadSanitizer, each is a call, however it was written. The first match counts. */
static const struct {
    const char *operation;
    const char *what;
    const char *equivalent;
} atomics[] = {
    {"load", "an atomic load", "tl_load"},
    {"store", "an atomic store", "tl_store or tl_atomic_init"},
    {"exchange", "an atomic exchange", "tl_exchange"},
    {"fetch_(add|sub|or|and)", "an atomic update",
     "tl_fetch_add, tl_fetch_sub, tl_fetch_or or tl_fetch_and"},
    {"fetch|compare", "an atomic update", "tl_compare_exchange"},
    {"thread_fence", "a fence", "accesses that are TL_SEQ_CST"},
};

/* Takes the job, and returns the lines of its output. */
static GStrv read_object(const tl_module *module, tl_job *tool, GError **error)
{
    g_autoptr(tl_job) job = tool;
    if (!tl_job_run(job, error)) {
        return NULL;
    }
    if (!tl_job_succeeded(job)) {
        g_autofree char *reason = tl_job_explain(job);
        tl_give_up(error, "cannot read the object file of %s: %s", module->source, reason);
        return NULL;
    }
    return g_strsplit(job->output->str, "\n", -1);
}

/* ---- Symbols ---- */

static bool vet_call(const tl_module *module, const char *symbol, GError **error)
{
    for (size_t index = 0; index < G_N_ELEMENTS(bypasses); index++) {
        g_autofree char *whole = g_strdup_printf("^_*(%s)(64)?$", bypasses[index].pattern);
        if (g_regex_match_simple(whole, symbol, 0, 0)) {
            return REJECT(error,
                          "%s calls %s, which the simulator cannot see; use %s from "
                          "<tasklab/host.h>",
                          module->source, symbol, bypasses[index].equivalent);
        }
    }
    return true;
}

/* A strategy defines all that its slot's header declares under the slot's name. */
static bool vet_definitions(const tl_module *module, GHashTable *defined, GError **error)
{
    const char *slot = tl_slot_names[module->slot];
    g_autofree char *descriptor = g_strdup_printf("tl_%s_strategy", slot);
    if (!g_hash_table_contains(defined, descriptor)) {
        return REJECT(error, "%s is not a strategy for the slot %s: it lacks %s", module->source,
                      slot, descriptor);
    }
    g_autofree char *header = g_strdup_printf("tasklab/slot/%s.h", slot);
    g_autofree char *path = tl_kit_path("include", header, NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error)) {
        return false;
    }
    g_autofree char *pattern = g_strdup_printf("^(?!static)\\w[\\w *]*\\b(tl_%s_\\w+)\\(", slot);
    g_autoptr(GRegex) prototype = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GString) missing = g_string_new(NULL);
    for (g_regex_match(prototype, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *function = g_match_info_fetch(match, 1);
        if (!g_hash_table_contains(defined, function)) {
            g_string_append_printf(missing, "%s, ", function);
        }
    }
    return missing->len == 0 ||
           REJECT(error, "%s lacks %swhich <%s> asks for", module->source, missing->str, header);
}

static bool vet_symbols(const tl_module *module, const char *object, GError **error)
{
    g_auto(GStrv) lines = read_object(
        module, tl_job_new("nm", "--portability", "--extern-only", object, NULL), error);
    if (lines == NULL) {
        return false;
    }
    g_autoptr(GHashTable) defined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **line = lines; *line != NULL; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", 3);
        if (g_strv_length(words) < 2) {
            continue;
        }
        if (strcmp(words[1], "U") != 0) {
            g_hash_table_add(defined, g_strdup(words[0]));
        } else if (!vet_call(module, words[0], error)) {
            return false;
        }
    }
    return vet_definitions(module, defined, error);
}

/* ---- Code ---- */

/* `relocation` is its type and its symbol, and `place` reads "FILE:LINE". */
static bool vet_relocation(const char *relocation, const char *place, GError **error)
{
    if (g_regex_match_simple("^\\w*(TLS|TPOFF|TPREL)", relocation, G_REGEX_RAW, 0)) {
        return REJECT(error,
                      "%s uses a thread-local variable, which all simulated workers would share; "
                      "use an array indexed by seat->index",
                      place);
    }
    if (strstr(relocation, "atomic") == NULL) {
        return true;
    }
    for (size_t index = 0; index < G_N_ELEMENTS(atomics); index++) {
        g_autofree char *call =
            g_strdup_printf("\\s__(tsan_)?atomic\\d*_(%s)", atomics[index].operation);
        if (g_regex_match_simple(call, relocation, G_REGEX_RAW, 0)) {
            return REJECT(error,
                          "%s has %s that the simulator cannot see; use %s from <tasklab/host.h>",
                          place, atomics[index].what, atomics[index].equivalent);
        }
    }
    return true;
}

/* The listing has a line "/PATH:LINE", perhaps with a remark, above the code of each source line.
 * The kit's own headers are let be: they keep statistics and hints from the simulator on purpose.
 */
static bool vet_code(const tl_module *module, const char *object, GError **error)
{
    g_auto(GStrv) lines = read_object(
        module, tl_job_new("objdump", "--disassemble", "--reloc", "--line-numbers", object, NULL),
        error);
    if (lines == NULL) {
        return false;
    }
    g_autofree char *headers = tl_kit_path("include/", NULL);
    g_autofree char *strategies = tl_kit_path("strategies/", NULL);
    g_autofree char *place = g_strdup(module->source);
    bool is_ours = false;
    for (char **line = lines; *line != NULL; line++) {
        const char *relocation = strstr(*line, ": R_");
        if (g_path_is_absolute(*line)) {
            is_ours = g_str_has_prefix(*line, headers) || g_str_has_prefix(*line, strategies);
            const char *name = strrchr(*line, '/') + 1;
            const char *remark = strstr(name, " (discriminator");
            g_free(place);
            place = remark != NULL ? g_strndup(name, (size_t)(remark - name)) : g_strdup(name);
        } else if (relocation != NULL && !is_ours &&
                   !vet_relocation(relocation + strlen(": "), place, error)) {
            return false;
        }
    }
    return true;
}

bool tl_vet(const tl_module *module, const char *object, GError **error)
{
    return vet_symbols(module, object, error) && vet_code(module, object, error);
}
