/* tasklab check: links the chosen strategies into a check runner, and reports what it finds. */
#include <stdio.h>
#include <string.h>

#include "bench/cli/command.h"
#include "bench/cli/steps.h"
#include "bench/experiment/choices.h"
#include "bench/experiment/here.h"
#include "bench/experiment/job.h"
#include "sim/check/counts.h"

static struct {
    char *scenario;
    char *replay;
} flags;

static const tl_key own_keys[] = {
    {"interleavings", 0, TL_KEY_INTEGER, false, "N",
     "How many distinct ones to try (default: " G_STRINGIFY(TL_DEFAULT_INTERLEAVINGS) ")", 1,
     TL_MOST_INTERLEAVINGS},
    {"steps", 0, TL_KEY_INTEGER, false, "N", "Show all of a fault's last N steps", 1, G_MAXINT},
    {0},
};

static const GOptionEntry options[] = {
    {"scenario", 0, 0, G_OPTION_ARG_FILENAME, &flags.scenario, "Search this one only", "NAME"},
    {"replay", 0, 0, G_OPTION_ARG_FILENAME, &flags.replay, "Run again what a report names",
     "SCENARIO:RUN"},
    G_OPTION_ENTRY_NULL,
};

/* ---- The request ---- */

static bool add_scenario(json_t *request, const char *name, GError **error)
{
    return name == NULL || json_object_set_new(request, "scenario", json_string(name)) == 0 ||
           tl_refuse(error, "a scenario's name is not valid UTF-8");
}

static bool add_replay(json_t *request, GError **error)
{
    if (flags.replay == NULL) {
        return true;
    }
    if (flags.scenario != NULL || json_object_get(request, "interleavings") != NULL) {
        return tl_refuse(error, "--replay makes one run, so it takes no --%s",
                         flags.scenario != NULL ? "scenario" : "interleavings");
    }
    g_auto(GStrv) parts = g_strsplit(flags.replay, ":", 2);
    gint64 run = 0;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_signed(parts[1], 10, 0, G_MAXINT64, &run, NULL)) {
        return tl_refuse(error, "--replay: \"%.80s\" is not SCENARIO:RUN", flags.replay);
    }
    json_object_set_new(request, "replay", json_integer(run));
    return add_scenario(request, parts[0], error);
}

static bool fill_request(json_t *request, const tl_invocation *invocation, GError **error)
{
    json_object_update(request, invocation->own);
    json_t *seed = json_object_get(invocation->definition, "seed");
    if (seed != NULL) {
        json_object_set(request, "seed", seed);
    }
    return add_scenario(request, flags.scenario, error) && add_replay(request, error);
}

/* ---- The runner ---- */

static json_t *without_search(const char *verdict, const char *message)
{
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    return json_pack("{s:s, s:i, s:s}", "verdict", verdict, "interleavings", 0, "message", valid);
}

static json_t *ask(const char *program, const json_t *request, const json_t *definition,
                   GError **error)
{
    g_autoptr(tl_job) job = tl_job_new(program, NULL);
    job->input = json_dumps(request, 0);
    job->timeout_ns = tl_definition_timeout_ns(definition);
    job->memory_bytes = tl_definition_memory_bytes(definition);
    if (!tl_job_run(job, error)) {
        return NULL;
    }
    const char *last_line = strrchr(g_strchomp(job->output->str), '\n');
    json_t *reply =
        last_line != NULL && job->end == TL_JOB_EXITED ? json_loads(last_line, 0, NULL) : NULL;
    if (tl_json_text(reply, "verdict") != NULL) {
        /* What a strategy prints is of use in one run, and noise in thousands. */
        if (flags.replay != NULL) {
            fwrite(job->output->str, 1, (size_t)(last_line - job->output->str), stderr);
            fputs(job->errors->str, stderr);
        }
        return reply;
    }
    json_decref(reply);
    g_autofree char *reason = tl_job_explain(job);
    if (job->end == TL_JOB_EXITED && job->code == TL_EXIT_USAGE) {
        tl_refuse(error, "%s", reason);
        return NULL;
    }
    return without_search(job->end == TL_JOB_OUT_OF_TIME ? "timeout" : "crash", reason);
}

static void append_flag(GString *line, const char *name, const char *value)
{
    g_autofree char *word = tl_shell_word(value);
    g_string_append_printf(line, " --%s %s", name, word);
}

char *tl_check_command_line(const tl_combination *combination)
{
    GString *line = g_string_new("tasklab check");
    for (enum tl_slot slot = 0; slot < TL_SLOT_COUNT; slot++) {
        const tl_module *module = combination->modules[slot];
        if (module->is_custom || strcmp(module->name, tl_default_choice(slot, NULL)) != 0) {
            append_flag(line, tl_slot_names[slot],
                        module->is_custom ? module->source : module->name);
        }
    }
    return g_string_free(line, FALSE);
}

static json_t *replay_command(const tl_runner *runner, const char *settings, const json_t *reply)
{
    g_autofree char *start = tl_check_command_line(&runner->combination);
    g_autoptr(GString) line = g_string_new(start);
    if (settings[0] != '\0') {
        append_flag(line, "set", settings);
    }
    g_string_append_printf(line, " --replay %s:%" G_GINT64_FORMAT, tl_json_text(reply, "scenario"),
                           tl_json_integer(reply, "run"));
    g_autofree char *valid = g_utf8_make_valid(line->str, -1);
    return json_string(valid);
}

/* A strategy with variables outside its own state carries them from one run into the next. */
static bool confirm_replay(const char *program, json_t *request, const json_t *reply,
                           const json_t *definition, GError **error)
{
    json_object_set(request, "scenario", json_object_get(reply, "scenario"));
    json_object_set(request, "replay", json_object_get(reply, "run"));
    json_auto_t *again = ask(program, request, definition, error);
    if (again != NULL &&
        !json_equal(json_object_get(again, "steps"), json_object_get(reply, "steps"))) {
        tl_note("the replay differs: does a strategy keep state in a global or static variable?");
    }
    return again != NULL;
}

static json_t *search(const tl_invocation *invocation, json_t *request, GError **error)
{
    tl_runner runner = {.kind = "check"};
    g_autofree char *settings = NULL;
    if (!tl_choose_runner(invocation->definition, &runner, &settings, error)) {
        return NULL;
    }
    runner.allocator = NULL;
    if (!tl_runners_link(&runner, 1, tl_cores_here(), error)) {
        return NULL;
    }
    g_autofree char *program = tl_runner_path(&runner);
    json_object_set_new(request, "settings", json_string(settings));
    json_auto_t *reply = ask(program, request, invocation->definition, error);
    if (json_object_get(reply, "run") != NULL) {
        bool needs_confirming =
            flags.replay == NULL && strcmp(tl_json_text(reply, "verdict"), "timeout") != 0;
        if ((needs_confirming &&
             !confirm_replay(program, request, reply, invocation->definition, error)) ||
            !tl_steps_locate(json_object_get(reply, "steps"), program, error)) {
            return NULL;
        }
        json_object_set_new(reply, "replay", replay_command(&runner, settings, reply));
    }
    return json_incref(reply);
}

/* ---- The report ---- */

static void print_pass(const json_t *reply)
{
    const json_t *scenarios = json_object_get(reply, "scenarios");
    printf("%-12s %13s\n", "scenario", "interleavings");
    for (size_t index = 0; index < json_array_size(scenarios); index++) {
        const json_t *scenario = json_array_get(scenarios, index);
        printf("%-12s %13" G_GINT64_FORMAT "  %s\n", tl_json_text(scenario, "name"),
               tl_json_integer(scenario, "interleavings"), tl_json_text(scenario, "summary"));
    }
    gint64 count = tl_json_integer(reply, "interleavings");
    printf("\npass: no fault in %" G_GINT64_FORMAT " %s (simulated)\n", count,
           count == 1 ? "interleaving" : "distinct interleavings");
}

static void print_fault(const json_t *reply, bool has_chosen_steps)
{
    printf("%s: %s\n", tl_json_text(reply, "fault"), tl_json_text(reply, "message"));
    printf("in the scenario \"%s\", after %" G_GINT64_FORMAT " steps (simulated)\n\n",
           tl_json_text(reply, "scenario"), tl_json_integer(reply, "length"));
    tl_steps_print(json_object_get(reply, "steps"), json_object_get(reply, "threads"));
    printf("\nTo replay it%s:\n  %s\n", has_chosen_steps ? "" : " (add --steps 100 to see more)",
           tl_json_text(reply, "replay"));
}

static void report(tl_invocation *invocation, const json_t *reply)
{
    const char *verdict = tl_json_text(reply, "verdict");
    bool has_passed = strcmp(verdict, "pass") == 0;
    invocation->status = has_passed ? TL_EXIT_DONE : TL_EXIT_FAILED;
    if (invocation->json) {
        tl_print_json(reply);
    } else if (has_passed) {
        print_pass(reply);
    } else if (json_object_get(reply, "replay") != NULL) {
        print_fault(reply, json_object_get(invocation->own, "steps") != NULL);
    } else {
        printf("%s: %s\n", verdict, tl_json_text(reply, "message"));
    }
}

static bool check(tl_invocation *invocation, GError **error)
{
    json_auto_t *request = json_object();
    json_auto_t *reply =
        fill_request(request, invocation, error) ? search(invocation, request, error) : NULL;
    if (reply != NULL) {
        report(invocation, reply);
    } else if (invocation->json && (g_error_matches(*error, TL_FAILURE, TL_FAILURE_COMPILE) ||
                                    g_error_matches(*error, TL_FAILURE, TL_FAILURE_STRATEGY))) {
        json_auto_t *refusal = without_search("compile-error", (*error)->message);
        tl_print_json(refusal);
    }
    return reply != NULL;
}

const tl_command tl_check_command = {
    .name = "check",
    .operands = "",
    .summary = "Search interleavings for races, lost tasks and deadlocks",
    .details = "Example: tasklab check --queue ./my_queue.c",
    .keys = TL_KEYS_STRATEGIES | TL_KEYS_SEED | TL_KEYS_LIMITS,
    .own_keys = own_keys,
    .options = options,
    .run = check,
};
