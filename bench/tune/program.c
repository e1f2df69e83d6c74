/* Runs a user's program, and scores it. */
#include "bench/tune/program.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include "bench/experiment/failure.h"
#include "bench/experiment/here.h"
#include "bench/experiment/job.h"
#include "bench/tune/status.h"

enum {
    PLENTY_PER_CORE = 4,
    SHOWN_ERROR_BYTES = 8192,
};

/* Each size costs the user a whole run in every round. */
#define RESOLUTION 0.1
#define LONG_WAIT_NS 10e9

static bool has_mark(char **words)
{
    while (*words != NULL && strstr(*words, TL_THREADS_MARK) == NULL) {
        words++;
    }
    return *words != NULL;
}

bool tl_program_check(const tl_program *program, GError **error)
{
    g_auto(GStrv) environment = g_get_environ();
    if (!has_mark(program->arguments) && !has_mark(environment)) {
        return tl_refuse(error, "neither the command nor the environment holds " TL_THREADS_MARK
                                "; try tasklab tune -- make -j" TL_THREADS_MARK);
    }
    const char *name = program->arguments[0];
    g_autofree char *path = g_find_program_in_path(name);
    return path != NULL || strstr(name, TL_THREADS_MARK) != NULL ||
           tl_refuse(error, "there is no program \"%s\" to run", name);
}

static char **with_threads(char **words, unsigned threads)
{
    g_autofree char *number = g_strdup_printf("%u", threads);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; *words != NULL; words++) {
        g_autoptr(GString) word = g_string_new(*words);
        g_string_replace(word, TL_THREADS_MARK, number, 0);
        g_strv_builder_add(builder, word->str);
    }
    return g_strv_builder_end(builder);
}

static tl_job *make_job(const tl_program *program, unsigned threads)
{
    g_auto(GStrv) arguments = with_threads(program->arguments, threads);
    g_auto(GStrv) environment = g_get_environ();
    tl_job *job = tl_job_new(arguments[0], NULL);
    tl_job_add_all(job, (const char *const *)arguments + 1);
    job->environment = with_threads(environment, threads);
    job->cpus = program->cores;
    job->timeout_ns = program->timeout_ns;
    job->memory_bytes = program->memory_bytes;
    return job;
}

static double first_number(const char *text)
{
    g_autoptr(GRegex) number = g_regex_new(
        "-?(\\d{1,3}(,\\d{3})+(?!\\d)|\\d*\\.?\\d+)(\\.\\d+)?([eE][-+]?\\d+)?", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(number, text, 0, &match)) {
        return NAN;
    }
    g_autoptr(GString) digits = g_string_new(NULL);
    g_autofree char *found = g_match_info_fetch(match, 0);
    g_string_replace(g_string_assign(digits, found), ",", "", 0);
    return g_ascii_strtod(digits->str, NULL);
}

/* NaN if there is none. */
static double find_score(const GRegex *pattern, const GString *output)
{
    g_autofree char *text = g_utf8_make_valid(output->str, (gssize)output->len);
    bool has_group = g_regex_get_capture_count(pattern) > 0;
    g_autoptr(GMatchInfo) match = NULL;
    int start = -1;
    int end = -1;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_match_info_fetch_pos(match, has_group ? 1 : 0, &start, &end);
    }
    if (start < 0) {
        return NAN;
    }
    g_autofree char *place = has_group ? g_strndup(text + start, (size_t)(end - start))
                                       : g_strndup(text + end, strcspn(text + end, "\n"));
    return first_number(place);
}

static bool add_score(const GRegex *pattern, const tl_job *job, json_t *run, GError **error)
{
    double score = find_score(pattern, job->output);
    if (isnan(score)) {
        score = find_score(pattern, job->errors);
    }
    if (isnan(score)) {
        return tl_give_up(error, "it printed no number that \"%s\" finds",
                          g_regex_get_pattern(pattern));
    }
    if (score <= 0 || isinf(score)) {
        return tl_give_up(error, "its score is %g, and only finite scores above zero compare",
                          score);
    }
    json_object_set_new(run, "score", json_real(score));
    return true;
}

/* Its own account goes first. Many programs give theirs on standard output. */
static bool fail_with(const tl_job *job, GError **error)
{
    const GString *account = job->errors->len > 0 ? job->errors : job->output;
    size_t shown = MIN(account->len, SHOWN_ERROR_BYTES);
    fwrite(account->str + account->len - shown, 1, shown, stderr);
    if (shown > 0 && account->str[account->len - 1] != '\n') {
        fputc('\n', stderr);
    }
    if (job->end == TL_JOB_EXITED) {
        return tl_give_up(error, "it ended with status %d", job->code);
    }
    g_autofree char *reason = tl_job_explain(job);
    return tl_give_up(error, "%s", reason);
}

static int64_t children_cpu_ns(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_CHILDREN, &usage);
    int64_t seconds = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec;
    return (seconds * G_USEC_PER_SEC + usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1000;
}

static json_t *run_once(const tl_program *program, unsigned threads, GError **error)
{
    g_autoptr(tl_job) job = make_job(program, threads);
    int64_t cpu_ns = children_cpu_ns();
    int64_t start_us = g_get_monotonic_time();
    bool has_run = tl_job_run(job, error);
    int64_t time_ns = (g_get_monotonic_time() - start_us) * 1000;
    tl_status_clear();
    if (!has_run) {
        return NULL;
    }
    if (!tl_job_succeeded(job)) {
        fail_with(job, error);
        return NULL;
    }
    json_auto_t *run = json_pack("{s:I, s:I}", "time_ns", (json_int_t)time_ns, "cpu_ns",
                                 (json_int_t)(children_cpu_ns() - cpu_ns));
    bool is_scored = program->pattern == NULL || add_score(program->pattern, job, run, error);
    return is_scored ? json_incref(run) : NULL;
}

/* Every other round goes backwards, so that a drift in the machine's speed favours no size. */
static bool run_rounds(void *subject, tl_curve *curve, const GArray *sizes, unsigned rounds,
                       GError **error)
{
    const tl_program *program = subject;
    for (unsigned round = 0; round < rounds; round++) {
        for (unsigned turn = 0; turn < sizes->len; turn++) {
            unsigned threads =
                g_array_index(sizes, unsigned, round % 2 == 0 ? turn : sizes->len - 1 - turn);
            json_auto_t *run = run_once(program, threads, error);
            if (run == NULL) {
                g_prefix_error(error,
                               "%s failed with " TL_THREADS_MARK " = %u: ", program->arguments[0],
                               threads);
                return false;
            }
            tl_curve_add(curve, threads, round, run);
            tl_status_show(curve, threads);
        }
    }
    tl_status_clear();
    return true;
}

static void note_duration(const tl_curve *warm_up, unsigned rounds)
{
    double total_ns = 0;
    for (unsigned index = 0; index < warm_up->sizes->len; index++) {
        total_ns +=
            rounds * tl_size_estimate(warm_up->sizes->pdata[index], tl_timed_measures).value;
    }
    if (total_ns > LONG_WAIT_NS) {
        tl_note("warmed up; %u runs remain, which will take about %s", rounds * warm_up->sizes->len,
                tl_quantity_brief(total_ns, TL_UNIT_NANOSECONDS).text);
    }
}

bool tl_program_measure(tl_program *program, const GArray *sizes, unsigned fewest, unsigned most,
                        unsigned rounds, tl_curve *curve, GError **error)
{
    unsigned cores = program->cores > 0 ? program->cores : tl_cores_here();
    tl_exploration exploration = {
        .fewest = fewest,
        .most = most,
        .cores = cores,
        .plenty = PLENTY_PER_CORE * cores,
        .first_rounds = 1,
        .rounds = 1,
        .resolution = RESOLUTION,
    };
    g_autoptr(tl_curve) warm_up = tl_curve_new(&curve->goal);
    if (sizes != NULL
            ? !run_rounds(program, warm_up, sizes, 1, error)
            : !tl_explore(&exploration, &(tl_probe){run_rounds, program}, warm_up, error)) {
        return false;
    }
    note_duration(warm_up, rounds);
    g_autoptr(GArray) found = tl_curve_threads(warm_up);
    return run_rounds(program, curve, found, rounds, error);
}
