/* A runner: reads one run specification, plays it, and prints the result. See protocol.h. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "sim/runner/run.h"
#include "sim/workload/units.h"

static bool choose_threads(const tl_run_state *run, tl_options *options, GError **error)
{
    const tl_run_spec *spec = &run->spec;
    unsigned least = MAX(spec->min_threads, 1);
    unsigned most = spec->max_threads > 0 ? spec->max_threads : TL_MAX_THREADS;
    unsigned threads = spec->threads > 0 ? spec->threads : MAX(MIN(run->cores, most), least);
    if (threads < least || threads > most) {
        return tl_workload_fail(error, "%u threads are not between the least, %u, and the most, %u",
                                threads, least, most);
    }
    *options = (tl_options){.threads = threads,
                            .min_threads = least,
                            .max_threads = MAX(spec->max_threads, threads),
                            .pin = spec->pin,
                            .seed = (uint64_t)spec->seed,
                            .settings = spec->settings};
    return true;
}

/* Found before the run, so that a mistyped folder does not cost its result. */
static bool check_trace_folder(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return tl_workload_fail(error, "%s: the trace needs a file's name, not a folder's", path);
    }
    return access(folder, W_OK) == 0 ||
           tl_workload_fail(error, "%s: cannot write the trace: %s", path, g_strerror(errno));
}

static bool prepare(json_t *request, tl_run_state *run, GError **error)
{
    const tl_run_spec *spec = &run->spec;
    if (!tl_run_spec_from_json(request, &run->spec, error) || !tl_run_prepare_host(run, error) ||
        !choose_threads(run, &run->options.runtime, error) ||
        (spec->trace != NULL && !check_trace_folder(spec->trace, error))) {
        return false;
    }
    run->strategies = tl_describe_strategies(spec->settings, error);
    if (run->strategies == NULL) {
        return false;
    }
    tl_load_options options = {.unit = spec->unit,
                               .columns = spec->columns,
                               .time_scale = spec->time_scale,
                               .rate_scale = spec->rate_scale,
                               .seed = (uint64_t)spec->seed,
                               .cores = spec->cores > 0 ? spec->cores : run->cores};
    run->workload = tl_workload_load(spec->workload, &options, error);
    if (run->workload == NULL) {
        return false;
    }
    unsigned play = run->workload->play;
    if (spec->play != NULL &&
        !tl_word_parse("way to play graphs", spec->play, tl_play_names, &play, error)) {
        return false;
    }
    run->options.play = play;
    run->options.warm_up = spec->warm_up;
    run->options.spans = MAX(spec->timeline, spec->trace != NULL ? TL_TRACE_SPANS : 0);
    run->options.submitters_share = spec->mirror;
    return true;
}

static bool perform(tl_run_state *run, GError **error)
{
    run->result = json_pack("{si ss}", "version", TL_PROTOCOL_VERSION, "mode", tl_run_mode);
    if (!tl_run_on_host(run, error)) {
        return false;
    }
    if (run->playback.error != 0) {
        return tl_workload_fail(error, "could not %s: %s", run->playback.action,
                                tl_strerror(run->playback.error));
    }
    if (!tl_run_add_result(run, error) ||
        (run->spec.trace != NULL && !tl_run_write_trace(run, error))) {
        return false;
    }
    /* 15 digits say all that a double knows without its binary dust. */
    bool is_written =
        json_dumpf(run->result, stdout, JSON_COMPACT | JSON_REAL_PRECISION(15)) == 0 &&
        putchar('\n') != EOF && fflush(stdout) == 0;
    return is_written || tl_workload_fail(error, "cannot print the result: %s", g_strerror(errno));
}

int main(int argument_count, char **arguments)
{
    json_error_t cause;
    json_t *request = argument_count > 1 ? json_loads(arguments[1], JSON_REJECT_DUPLICATES, &cause)
                                         : json_loadf(stdin, JSON_REJECT_DUPLICATES, &cause);
    g_autoptr(GError) error = NULL;
    tl_run_state run = {0};
    enum tl_runner_status status = TL_RUNNER_BAD_INPUT;
    if (request == NULL) {
        tl_workload_fail(&error, "the run specification is not JSON: %s", cause.text);
    } else if (prepare(request, &run, &error)) {
        status = perform(&run, &error) ? TL_RUNNER_DONE : TL_RUNNER_FAILED;
    }
    if (error != NULL) {
        fprintf(stderr, "%s\n", error->message);
    }
    tl_playback_clear(&run.playback);
    tl_workload_free(run.workload);
    json_decref(run.strategies);
    json_decref(run.result);
    json_decref(request);
    return (int)status;
}
