/* A validation from start to end: a profile, the trials, their runs, the score and the folder. */
#include "bench/validate/validation.h"

#include <string.h>

#include "bench/calibrate/calibration.h"
#include "bench/experiment/failure.h"
#include "bench/experiment/files.h"
#include "bench/experiment/here.h"
#include "bench/experiment/machines.h"
#include "bench/validate/cases.h"
#include "bench/validate/record.h"
#include "bench/validate/score.h"
#include "bench/validate/show.h"
#include "bench/validate/trials.h"

#define FORMAT_VERSION 1
#define RECORD_NAME "validation"
#define PROFILE_NAME "machine.yaml"

static json_t *draw_afresh(const tl_validation_options *options)
{
    // clang-format off
    return json_pack("{s:i, s:I, s:i, s:b, s:o, s:o}",
        "version", FORMAT_VERSION,
        "seed", (json_int_t)options->seed,
        "cores", (int)options->cores,
        "pin", options->pin,
        "host", tl_host_json(),
        "trials", tl_trials_draw((uint64_t)options->seed, options->cores));
    // clang-format on
}

/* A case and a contender can have the same definition by chance, but never the same name. */
static bool are_same_trial(const json_t *one, const json_t *other)
{
    return json_equal(json_object_get(one, "name"), json_object_get(other, "name")) &&
           json_equal(json_object_get(one, "definition"), json_object_get(other, "definition"));
}

/* Only the measurements are taken from the file. What is run is drawn again from its seed, so a
 * folder from elsewhere cannot name code to compile. */
static bool take_measurements(json_t *trials, const json_t *stored_trials)
{
    for (size_t index = 0; index < json_array_size(trials); index++) {
        json_t *trial = json_array_get(trials, index);
        for (size_t place = 0; place < json_array_size(stored_trials); place++) {
            const json_t *stored = json_array_get(stored_trials, place);
            json_t *repeats = json_object_get(json_object_get(stored, "runs"), "measured");
            if (json_array_size(repeats) > 0 && are_same_trial(stored, trial)) {
                json_object_set_new(trial, "runs", json_pack("{s:O}", "measured", repeats));
            }
        }
    }
    for (size_t index = json_array_size(trials); index-- > 0;) {
        if (json_object_get(json_array_get(trials, index), "runs") == NULL) {
            json_array_remove(trials, index);
        }
    }
    return json_array_size(trials) > 0;
}

static json_t *load_measured(const char *folder, GError **error)
{
    g_autofree char *path = tl_record_path(folder, RECORD_NAME);
    json_error_t cause;
    json_auto_t *stored = json_load_file(path, 0, &cause);
    int version = 0;
    json_int_t seed = 0;
    int cores = 0;
    if (stored == NULL || json_unpack_ex(stored, &cause, 0, "{s:i, s:I, s:i}", "version", &version,
                                         "seed", &seed, "cores", &cores) != 0) {
        tl_refuse(error, "%s is no validation: %s", path, cause.text);
        return NULL;
    }
    if (version != FORMAT_VERSION) {
        tl_refuse(error, "%s has version %d; this tasklab reads version %d", path, version,
                  FORMAT_VERSION);
        return NULL;
    }
    if (seed < 0 || cores < 1 || cores > TL_MAX_CORES) {
        tl_refuse(error, "%s has a seed or a number of cores that is out of range", path);
        return NULL;
    }
    json_auto_t *validation = draw_afresh(&(tl_validation_options){
        .seed = seed,
        .cores = (unsigned)cores,
        .pin = json_is_true(json_object_get(stored, "pin")),
    });
    json_object_set(validation, "host", json_object_get(stored, "host"));
    json_object_set(validation, "machine", json_object_get(stored, "machine"));
    if (!take_measurements(json_object_get(validation, "trials"),
                           json_object_get(stored, "trials"))) {
        tl_refuse(error, "%s has no measurements of the cases that its seed gives", path);
        return NULL;
    }
    return json_incref(validation);
}

static bool keep_only(json_t *trials, const char *part, GError **error)
{
    for (size_t index = json_array_size(trials); part != NULL && index-- > 0;) {
        if (strstr(tl_json_text(json_array_get(trials, index), "name"), part) == NULL) {
            json_array_remove(trials, index);
        }
    }
    return json_array_size(trials) > 0 ||
           tl_refuse(error, "--only: no case or contest has \"%s\" in its name", part);
}

static bool store(const json_t *validation, const char *profile, const char *folder, GError **error)
{
    g_autofree char *tables = tl_validation_text(validation);
    g_autofree char *profile_text = NULL;
    bool has_file =
        !tl_target_is_named(profile) && g_file_get_contents(profile, &profile_text, NULL, NULL);
    return tl_record_store(folder, RECORD_NAME, validation, tables, error) &&
           (!has_file || tl_write_file(folder, PROFILE_NAME, profile_text, error)) &&
           tl_validation_plot(validation, folder, error);
}

static bool run_trials(json_t *validation, const char *profile,
                       const tl_validation_options *options, GError **error)
{
    json_t *trials = json_object_get(validation, "trials");
    json_auto_t *shared = json_pack("{s:O, s:O}", "seed", json_object_get(validation, "seed"),
                                    "pin", json_object_get(validation, "pin"));
    tl_trial_options how = {.machine = profile,
                            .cores = (unsigned)tl_json_integer(validation, "cores"),
                            .repeats = options->repeats,
                            .jobs = options->jobs,
                            .shared = shared};
    if (!tl_trials_simulate(trials, &how, error) ||
        (options->reuse == NULL && !tl_trials_measure(trials, &how, error))) {
        return false;
    }
    json_object_set_new(validation, "build", tl_build_json());
    json_object_update_new(validation, tl_trials_score(trials));
    return options->out == NULL || store(validation, profile, options->out, error);
}

tl_draft *tl_validation_calibrate(GError **error)
{
    tl_note("calibrating, since no --machine is given");
    json_auto_t *calibration = tl_calibrate(TL_CALIBRATION_ROUNDS, error);
    tl_draft *profile = calibration != NULL ? tl_profile_draft(calibration, error) : NULL;
    if (profile != NULL) {
        tl_calibration_note_noise(calibration);
    }
    return profile;
}

static bool calibrate_and_run(json_t *validation, const tl_validation_options *options,
                              GError **error)
{
    g_autoptr(tl_draft) profile = tl_validation_calibrate(error);
    if (profile == NULL) {
        return false;
    }
    json_object_set_new(validation, "machine", json_string("a fresh calibration"));
    return run_trials(validation, profile->path, options, error);
}

/* A folder keeps a copy of a profile, but only the name of a machine that needs no file. */
static char *stored_machine(const json_t *validation, const char *folder)
{
    g_autofree char *copy = g_build_filename(folder, PROFILE_NAME, NULL);
    const char *name = tl_json_text(validation, "machine");
    bool is_named =
        !g_file_test(copy, G_FILE_TEST_EXISTS) && name != NULL && tl_target_is_named(name);
    return g_strdup(is_named ? name : copy);
}

json_t *tl_validation_run(const tl_validation_options *options, GError **error)
{
    json_auto_t *validation =
        options->reuse != NULL ? load_measured(options->reuse, error) : draw_afresh(options);
    if (validation == NULL ||
        !keep_only(json_object_get(validation, "trials"), options->only, error) ||
        !tl_record_prepare(options->out, RECORD_NAME, error)) {
        return NULL;
    }
    if (options->machine == NULL && options->reuse == NULL) {
        return calibrate_and_run(validation, options, error) ? json_incref(validation) : NULL;
    }
    g_autofree char *profile = options->machine != NULL
                                   ? g_strdup(options->machine)
                                   : stored_machine(validation, options->reuse);
    g_autofree char *name = g_filename_display_basename(profile);
    json_object_set_new(validation, "machine", json_string(name));
    return run_trials(validation, profile, options, error) ? json_incref(validation) : NULL;
}
