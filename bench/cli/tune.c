/* tasklab tune: the pool size for a workload, from the simulator, or for any program. */
#include <elf.h>
#include <stdio.h>
#include <string.h>

#include <tasklab/runtime.h>

#include "bench/cli/command.h"
#include "bench/experiment/files.h"
#include "bench/experiment/here.h"
#include "bench/report/names.h"
#include "bench/tune/advice.h"
#include "bench/tune/confirm.h"
#include "bench/tune/program.h"

enum {
    PROGRAM_THREADS_PER_CORE = 32, /* Its threads may be whole processes, as those of make are. */
};

static char *goal_text;
static gboolean least_cpu;
static double tolerance = TL_GOAL_TOLERANCE;
static gboolean native;
static char *maximise;
static char *minimise;

static const tl_key own_keys[] = {
    {"repeats", 0, TL_KEY_INTEGER, false, "N",
     "Runs of a size (default: " G_STRINGIFY(TL_TUNE_REPEATS) ")", 1, 1000},
    {0},
};

static const GOptionEntry options[] = {
    {"goal", 0, 0, G_OPTION_ARG_FILENAME, &goal_text,
     "As throughput (the default), p99 or 'p99<2ms'", "GOAL"},
    {"least-cpu", 0, 0, G_OPTION_ARG_NONE, &least_cpu,
     "Choose the least CPU time that meets the goal", NULL},
    {"tolerance", 0, 0, G_OPTION_ARG_DOUBLE, &tolerance,
     "How far a size may trail the best (default: " G_STRINGIFY(TL_GOAL_TOLERANCE) ")", "SHARE"},
    {"native", 0, 0, G_OPTION_ARG_NONE, &native, "Confirm the choice on real threads", NULL},
    {"maximise", 0, 0, G_OPTION_ARG_FILENAME, &maximise,
     "Score a command by the number that it prints after this", "REGEX"},
    {"minimise", 0, 0, G_OPTION_ARG_FILENAME, &minimise, "The same, where lower is better",
     "REGEX"},
    G_OPTION_ENTRY_NULL,
};

/* The sizes that the user allows. */
typedef struct limits {
    GArray *listed; /* Or NULL, for a search. */
    unsigned fewest;
    unsigned most;
} limits;

static void clear_limits(limits *sizes)
{
    g_clear_pointer(&sizes->listed, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(limits, clear_limits)

static unsigned repeats_of(const tl_invocation *invocation)
{
    return tl_own_count(invocation, "repeats", TL_TUNE_REPEATS);
}

static unsigned take_number(json_t *definition, const char *key, unsigned fallback)
{
    unsigned number = (unsigned)tl_json_integer(definition, key);
    json_object_del(definition, key);
    return number > 0 ? number : fallback;
}

/* Takes the flags that give sizes out of the definition. */
static bool take_limits(json_t *definition, unsigned usual_most, limits *sizes, GError **error)
{
    const json_t *threads = json_object_get(definition, "threads");
    if (threads != NULL) {
        if (json_object_get(definition, "min_threads") != NULL ||
            json_object_get(definition, "max_threads") != NULL) {
            return tl_refuse(error, "--threads lists the sizes, so it takes no limits beside it");
        }
        sizes->listed = g_array_new(FALSE, FALSE, sizeof(unsigned));
        for (size_t index = 0; index < json_array_size(threads); index++) {
            tl_sizes_add(sizes->listed,
                         (unsigned)json_integer_value(json_array_get(threads, index)));
        }
        json_object_del(definition, "threads");
    }
    sizes->fewest = take_number(definition, "min_threads", 1);
    sizes->most =
        take_number(definition, "max_threads", MIN(MAX(usual_most, sizes->fewest), TL_MAX_THREADS));
    return sizes->fewest <= sizes->most ||
           tl_refuse(error, "--min-threads %u is above --max-threads %u", sizes->fewest,
                     sizes->most);
}

static bool read_goal(const tl_measure *measures, tl_goal *goal, GError **error)
{
    if (!tl_goal_parse(goal_text, measures, goal, error)) {
        return false;
    }
    goal->wants_least_cpu = least_cpu;
    goal->tolerance = tolerance;
    return (tolerance >= 0 && tolerance < 1) ||
           tl_refuse(error, "--tolerance is a share from 0 to below 1, such as 0.05");
}

/* Before the runs, so that a mistyped folder does not cost them. */
static bool make_folder(const char *folder, GError **error)
{
    return folder == NULL || tl_make_folder(folder, error);
}

static bool write_folder(const tl_advice *advice, const json_t *object, const char *folder,
                         GError **error)
{
    g_autofree char *text = json_dumps(object, TL_JSON_FLAGS | JSON_INDENT(2));
    if (!tl_write_file(folder, "tune.json", text, error)) {
        return false;
    }
    g_autoptr(GError) cause = NULL;
    if (!tl_advice_draw(advice, folder, &cause)) {
        return tl_give_up(error, "%s", cause->message);
    }
    tl_note("the figures and tune.json are in %s", folder);
    return true;
}

static bool present(tl_invocation *invocation, const tl_advice *advice, GError **error)
{
    json_auto_t *object = tl_advice_json(advice);
    if (invocation->json) {
        tl_print_json(object);
    } else {
        g_autofree char *text = tl_advice_text(advice);
        fputs(text, stdout);
    }
    bool is_unmet = tl_curve_choose(advice->curve).pick == NULL;
    if (is_unmet && invocation->json) {
        tl_note("no size meets the goal");
    }
    if (is_unmet || (advice->measured != NULL &&
                     tl_confirm_judge(advice->curve, advice->measured) == TL_REFUTED)) {
        invocation->status = TL_EXIT_FAILED;
    }
    return invocation->out == NULL || write_folder(advice, object, invocation->out, error);
}

static bool check_scene(const tl_scene *scene, const json_t *definition, GError **error)
{
    if (scene->resizes) {
        return tl_refuse(error, "tune chooses a fixed size; tasklab compare --tuner ranks tuners");
    }
    return scene->has_arrivals || json_object_get(definition, "load") == NULL ||
           tl_refuse(error,
                     "--load multiplies the arrival rate, but all of %s is there at the start",
                     scene->workload);
}

/* A prediction that will be checked here is made for this machine's cores, shared as they are. */
static void mirror_this_machine(json_t *definition)
{
    json_auto_t *defaults =
        json_pack("{s:[i], s:b}", "cores", (int)tl_cores_here(), "mirror", true);
    json_object_update_missing(definition, defaults);
}

/* By its content too, since on some file systems every file may be executed. */
static bool is_program(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_test(path, G_FILE_TEST_IS_EXECUTABLE)) {
        return false;
    }
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (file == NULL || g_mapped_file_get_length(file) < SELFMAG) {
        return false;
    }
    const char *start = g_mapped_file_get_contents(file);
    return memcmp(start, ELFMAG, SELFMAG) == 0 || memcmp(start, "#!", 2) == 0;
}

static bool define_workload(tl_invocation *invocation, GError **error)
{
    if (maximise != NULL || minimise != NULL) {
        return tl_refuse(error,
                         "--maximise and --minimise score a command; a workload takes --goal");
    }
    if (is_program(invocation->operands[0])) {
        return tl_refuse(
            error,
            "%s is a program. If it uses libtasklab, run it with TASKLAB_TRACE=app.trace "
            "and tune app.trace; or measure it with tasklab tune -- COMMAND " TL_THREADS_MARK,
            invocation->operands[0]);
    }
    if (invocation->operand_count > 1) {
        return tl_refuse(error, "unexpected argument \"%s\"; a command follows --",
                         invocation->operands[1]);
    }
    json_object_set_new(invocation->definition, "repeats", json_integer(repeats_of(invocation)));
    if (native) {
        mirror_this_machine(invocation->definition);
    }
    return tl_take_workloads(invocation, error);
}

static bool tune_workload(tl_invocation *invocation, GError **error)
{
    json_t *definition = invocation->definition;
    g_auto(limits) sizes = {0};
    tl_goal goal;
    if (!read_goal(tl_workload_measures, &goal, error) || !define_workload(invocation, error) ||
        !take_limits(definition, TL_MAX_THREADS, &sizes, error)) {
        return false;
    }
    g_autoptr(tl_rig) rig = tl_rig_new(definition, false, invocation->jobs, error);
    if (rig == NULL || !check_scene(tl_rig_scene(rig), definition, error)) {
        return false;
    }
    g_autoptr(tl_rig) real = native ? tl_rig_new(definition, true, invocation->jobs, error) : NULL;
    if ((native && real == NULL) || !make_folder(invocation->out, error)) {
        return false;
    }
    g_autoptr(tl_curve) curve = tl_curve_new(&goal);
    g_autoptr(tl_curve) measured = native ? tl_curve_new(&goal) : NULL;
    bool is_simulated = sizes.listed != NULL
                            ? tl_rig_run(rig, curve, sizes.listed, repeats_of(invocation), error)
                            : tl_rig_explore(rig, curve, sizes.fewest, sizes.most, error);
    if (!is_simulated || (real != NULL && !tl_confirm_measure(real, curve, measured, error))) {
        return false;
    }
    const tl_scene *scene = tl_rig_scene(rig);
    g_autofree char *subject = tl_name_printable(scene->workload);
    return present(invocation, &(tl_advice){subject, scene, curve, measured}, error);
}

static bool refuse_workload_flags(const tl_invocation *invocation, GError **error)
{
    if (invocation->operand_count > g_strv_length(invocation->verbatim) || native) {
        return tl_refuse(error, "a command after -- takes no %s", native ? "--native" : "workload");
    }
    const char *const *usable =
        TL_NAMES("threads", "min_threads", "max_threads", "cores", "timeout", "memory");
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(invocation->definition, key, value)
    {
        if (!g_strv_contains(usable, key)) {
            g_autofree char *flag = g_strdelimit(g_strdup(key), "_", '-');
            return tl_refuse(error, "--%s is for a workload, and means nothing to a command", flag);
        }
    }
    return true;
}

static bool read_pattern(GRegex **pattern, const tl_measure **measures, GError **error)
{
    const char *text = maximise != NULL ? maximise : minimise;
    *measures = tl_timed_measures;
    if (text == NULL) {
        return true;
    }
    if (maximise != NULL && minimise != NULL) {
        return tl_refuse(error, "give --maximise or --minimise, not both");
    }
    *measures = maximise != NULL ? tl_maximised_measures : tl_minimised_measures;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    *pattern = g_regex_new(valid, G_REGEX_MULTILINE, 0, error);
    return *pattern != NULL;
}

static bool tune_program(tl_invocation *invocation, GError **error)
{
    json_t *definition = invocation->definition;
    g_autoptr(GRegex) pattern = NULL;
    g_auto(limits) sizes = {0};
    const tl_measure *measures = NULL;
    tl_goal goal;
    tl_program program = {.arguments = invocation->verbatim,
                          .timeout_ns = tl_definition_timeout_ns(definition),
                          .memory_bytes = tl_definition_memory_bytes(definition)};
    if (!refuse_workload_flags(invocation, error) || !read_pattern(&pattern, &measures, error) ||
        !read_goal(measures, &goal, error) || !tl_take_cores(invocation, &program.cores, error) ||
        !tl_check_cores_fit(program.cores, error) ||
        !take_limits(definition, PROGRAM_THREADS_PER_CORE * tl_cores_here(), &sizes, error) ||
        !tl_program_check(&program, error) || !make_folder(invocation->out, error)) {
        return false;
    }
    program.pattern = pattern;
    g_autoptr(tl_curve) curve = tl_curve_new(&goal);
    if (!tl_program_measure(&program, sizes.listed, sizes.fewest, sizes.most,
                            repeats_of(invocation), curve, error)) {
        return false;
    }
    g_autofree char *words = g_strjoinv(" ", program.arguments);
    g_autofree char *subject = tl_name_printable(words);
    return present(invocation, &(tl_advice){.subject = subject, .curve = curve}, error);
}

static bool tune(tl_invocation *invocation, GError **error)
{
    bool has_command = invocation->verbatim != NULL && invocation->verbatim[0] != NULL;
    return has_command ? tune_program(invocation, error) : tune_workload(invocation, error);
}

const tl_command tl_tune_command = {
    .name = "tune",
    .operands = "WORKLOAD | -- COMMAND",
    .summary = "Recommend the number of threads",
    .details =
        "A workload is simulated. A command is run, with " TL_THREADS_MARK
        " replaced in its arguments and its\nenvironment, and scored by its wall time. "
        "--threads lists the sizes to try; without it they are\nsearched, between "
        "--min-threads and --max-threads.\n\n"
        "Examples: tasklab tune service.trace --cores 64 --load 20 --goal 'p99<2ms'\n"
        "          tasklab tune --maximise 'requests/s' -- ./server-bench -t " TL_THREADS_MARK,
    .fewest_operands = 1,
    .most_operands = G_MAXUINT,
    .keys = TL_KEYS_ONE_RUN | TL_KEYS_MACHINE,
    .flags = TL_FLAG_JOBS | TL_FLAG_OUT,
    .own_keys = own_keys,
    .options = options,
    .run = tune,
};
