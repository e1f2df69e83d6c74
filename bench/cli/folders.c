/* tasklab report, diff and reproduce: the commands that start from a results folder. */
#include <stdio.h>
#include <stdlib.h>

#include "bench/cli/command.h"
#include "bench/experiment/folder.h"
#include "bench/experiment/spreadsheet.h"
#include "bench/experiment/sweep.h"
#include "bench/report/report.h"

static double tolerance = TL_DEFAULT_TOLERANCE;
static gboolean may_compile;

#define TOLERANCE_OPTION                                                                           \
    {                                                                                              \
        "tolerance", 0, 0, G_OPTION_ARG_DOUBLE, &tolerance,                                        \
            "How far a measured ratio may move (default: " G_STRINGIFY(TL_DEFAULT_TOLERANCE) ")",  \
            "SHARE"                                                                                \
    }

#define EXIT_STATUSES                                                                              \
    "The exit status is 1 if a comparison failed, and 2 if nothing could be compared or the new "  \
    "results are unfinished."

static const GOptionEntry diff_options[] = {TOLERANCE_OPTION, G_OPTION_ENTRY_NULL};

static const GOptionEntry reproduce_options[] = {
    {"yes", 0, 0, G_OPTION_ARG_NONE, &may_compile, "Compile the folder's C files without asking",
     NULL},
    TOLERANCE_OPTION,
    G_OPTION_ENTRY_NULL,
};

static bool write_report(const tl_results *results, GError **error)
{
    g_autoptr(GError) cause = NULL;
    return tl_report_write(results, &cause) ||
           tl_give_up(error, "the results are saved, but not the report: %s", cause->message);
}

bool tl_present_folder(tl_invocation *invocation, const char *folder, GError **error)
{
    g_autoptr(tl_results) results = tl_results_load(folder, error);
    if (results == NULL) {
        return false;
    }
    g_autofree char *page = g_build_filename(folder, "report.html", NULL);
    if (invocation->json) {
        json_auto_t *object = tl_report_json(results);
        g_autofree char *shown = g_utf8_make_valid(page, -1);
        json_object_set_new(object, "report", json_string(shown));
        tl_print_json(object);
    } else {
        g_autofree char *text = tl_report_text(results);
        fputs(text, stdout);
    }
    fflush(stdout);
    if (!write_report(results, error)) {
        return false;
    }
    size_t failed = tl_results_failed_runs(results);
    if (failed > 0) {
        tl_note("%zu run%s failed", failed, failed == 1 ? "" : "s");
        invocation->status = TL_EXIT_FAILED;
    }
    tl_note("the report is %s", page);
    return true;
}

static bool report(tl_invocation *invocation, GError **error)
{
    const char *folder = invocation->operands[0];
    if (!tl_present_folder(invocation, folder, error)) {
        return false;
    }
    /* The runs that failed were not this command's. */
    invocation->status = TL_EXIT_DONE;
    return tl_spreadsheet_write(folder, error);
}

static bool check_tolerance(GError **error)
{
    return (tolerance > 0 && tolerance < 10) ||
           tl_refuse(error, "--tolerance is a share above 0 and below 10, such as 0.15");
}

/* The verdicts rest on results.jsonl, but it is results.csv that people read. */
static bool check_spreadsheet(tl_judgement *judgement, const char *folder, const char *age,
                              GError **error)
{
    size_t line = 0;
    if (!tl_spreadsheet_check(folder, &line, error)) {
        return false;
    }
    if (line > 0) {
        tl_judgement_add_caveat(judgement,
                                "The %s results.csv disagrees with the results.jsonl that was "
                                "judged, first on line %zu.",
                                age, line);
    }
    return true;
}

/* Prints it and sets the exit status. A check that was too thin to pass is an error. */
static bool pronounce(tl_invocation *invocation, const tl_judgement *judgement, GError **error)
{
    if (invocation->json) {
        json_auto_t *object = tl_judgement_json(judgement);
        tl_print_json(object);
    } else {
        g_autofree char *text = tl_judgement_text(judgement);
        fputs(text, stdout);
    }
    fflush(stdout);
    if (tl_judgement_verdict(judgement) == TL_VERDICT_FAILED) {
        invocation->status = TL_EXIT_FAILED;
        return true;
    }
    const char *shortfall = tl_judgement_shortfall(judgement);
    return shortfall == NULL || tl_refuse(error, "%s", shortfall);
}

static bool diff(tl_invocation *invocation, GError **error)
{
    const char *old_folder = invocation->operands[0];
    const char *new_folder = invocation->operands[1];
    g_autoptr(tl_results) before =
        check_tolerance(error) ? tl_results_load(old_folder, error) : NULL;
    g_autoptr(tl_results) after = before ? tl_results_load(new_folder, error) : NULL;
    if (after == NULL) {
        return false;
    }
    g_autoptr(tl_judgement) judgement = tl_judge(before, after, tolerance);
    return check_spreadsheet(judgement, old_folder, "old", error) &&
           check_spreadsheet(judgement, new_folder, "new", error) &&
           pronounce(invocation, judgement, error);
}

static bool ask_to_compile(const tl_experiment *experiment, GError **error)
{
    g_autoptr(GArray) files = tl_experiment_files(experiment);
    bool has_source = false;
    for (unsigned index = 0; index < files->len; index++) {
        const tl_named_file *file = &g_array_index(files, tl_named_file, index);
        if (file->kind == TL_FILE_STRATEGY) {
            tl_note("the folder holds C source, which would run as you: %s",
                    tl_experiment_locate(experiment, file->name));
            has_source = true;
        }
    }
    if (!has_source || may_compile) {
        return true;
    }
    tl_note("compile and run it, with the headers that it includes? [y/N]");
    char answer[16] = "";
    if (fgets(answer, sizeof answer, stdin) != NULL &&
        g_regex_match_simple("^\\s*y(es)?\\s*$", answer, G_REGEX_CASELESS | G_REGEX_RAW, 0)) {
        return true;
    }
    return tl_refuse(error, "nothing was compiled; read the source, then answer y or give --yes");
}

static bool reproduce(tl_invocation *invocation, GError **error)
{
    const char *original = invocation->operands[0];
    g_autoptr(tl_results) before = check_tolerance(error) ? tl_results_load(original, error) : NULL;
    g_autoptr(tl_experiment) experiment = before ? tl_folder_experiment(original, error) : NULL;
    if (experiment == NULL) {
        return false;
    }
    g_autofree char *same = realpath(original, NULL);
    g_autofree char *other = invocation->out != NULL ? realpath(invocation->out, NULL) : NULL;
    if (g_strcmp0(same, other) == 0) {
        return tl_refuse(error, "--out must be another folder than the one to reproduce");
    }
    if (!ask_to_compile(experiment, error)) {
        return false;
    }
    /* A fresh folder each time: one that was there would be resumed, and nothing run again. */
    g_autofree char *out = invocation->out != NULL
                               ? g_strdup(invocation->out)
                               : g_dir_make_tmp("tasklab-reproduced-XXXXXX", error);
    if (out == NULL) {
        return false;
    }
    tl_experiment_fit_here(experiment);
    tl_sweep_options how = {.out = out, .jobs = invocation->jobs};
    g_autofree char *folder = tl_sweep(experiment, &how, error);
    g_autoptr(tl_results) after = folder != NULL ? tl_results_load(folder, error) : NULL;
    g_autoptr(tl_judgement) judgement = after != NULL ? tl_judge(before, after, tolerance) : NULL;
    bool is_done = judgement != NULL && check_spreadsheet(judgement, original, "old", error) &&
                   pronounce(invocation, judgement, error);

    /* Results that nobody asked to keep are worth keeping only to see why they did not hold. */
    bool is_in_doubt =
        judgement != NULL && tl_judgement_verdict(judgement) >= TL_VERDICT_INCONCLUSIVE;
    if (invocation->out == NULL && !is_in_doubt) {
        tl_folder_discard(out);
    } else if (after != NULL) {
        tl_note("the new results are in %s", out);
    }
    return is_done && (invocation->out == NULL || write_report(after, error));
}

const tl_command tl_report_command = {
    .name = "report",
    .operands = "DIR",
    .summary = "Remake a results folder's table, figures and page",
    .fewest_operands = 1,
    .most_operands = 1,
    .run = report,
};

const tl_command tl_reproduce_command = {
    .name = "reproduce",
    .operands = "DIR",
    .summary = "Rerun a results folder, and say whether it held",
    .details = EXIT_STATUSES,
    .fewest_operands = 1,
    .most_operands = 1,
    .flags = TL_FLAG_JOBS | TL_FLAG_OUT,
    .options = reproduce_options,
    .run = reproduce,
};

const tl_command tl_diff_command = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary = "Say whether a new results folder bears out an old one",
    .details = EXIT_STATUSES,
    .fewest_operands = 2,
    .most_operands = 2,
    .options = diff_options,
    .run = diff,
};
