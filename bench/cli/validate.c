/* tasklab validate: how far the simulator can be trusted. */
#include <stdio.h>

#include "bench/cli/command.h"
#include "bench/experiment/here.h"
#include "bench/validate/show.h"
#include "bench/validate/sizing.h"
#include "bench/validate/theory.h"
#include "bench/validate/validation.h"

static struct {
    gboolean theory;
    char *graphs;
    gboolean measured;
    gboolean pin;
    gboolean tuning;
    gboolean tuners;
    gboolean simulate;
    char *machine;
    char *reuse;
    char *only;
} flags;

static const tl_key own_keys[] = {
    /* One repeat would have no error of its own. */
    {"repeats", 0, TL_KEY_INTEGER, false, "N",
     "Measurements of each case (default: " G_STRINGIFY(TL_VALIDATION_REPEATS) ")", 2, 1000},
    {0},
};

static const GOptionEntry options[] = {
    {"theory", 0, 0, G_OPTION_ARG_NONE, &flags.theory, "Only against theory", NULL},
    {"graphs", 0, 0, G_OPTION_ARG_FILENAME, &flags.graphs,
     "For theory: graphs whose optima its optimal.csv lists", "DIR"},
    {"measured", 0, 0, G_OPTION_ARG_NONE, &flags.measured, "Only against this machine", NULL},
    {"machine", 0, 0, G_OPTION_ARG_FILENAME, &flags.machine,
     "This machine's profile (default: calibrate first)", "NAME|FILE"},
    {"pin", 0, 0, G_OPTION_ARG_NONE, &flags.pin, "Bind each worker to a CPU", NULL},
    {"only", 0, 0, G_OPTION_ARG_FILENAME, &flags.only, "Only the cases with this in their name",
     "TEXT"},
    {"reuse", 0, 0, G_OPTION_ARG_FILENAME, &flags.reuse,
     "Simulate again, against the measurements in an earlier --out", "DIR"},
    {"tuning", 0, 0, G_OPTION_ARG_NONE, &flags.tuning,
     "Instead, hold the picks of tasklab tune against every size", NULL},
    {"tuners", 0, 0, G_OPTION_ARG_NONE, &flags.tuners,
     "Instead, hold the tuners against the best fixed size", NULL},
    {"simulate", 0, 0, G_OPTION_ARG_NONE, &flags.simulate,
     "In those two, put the simulator in place of real threads", NULL},
    G_OPTION_ENTRY_NULL,
};

static bool read_options(const tl_invocation *invocation, tl_validation_options *how,
                         GError **error)
{
    const json_t *seed = json_object_get(invocation->definition, "seed");
    const json_t *cores = json_object_get(invocation->definition, "cores");
    *how = (tl_validation_options){
        .machine = flags.machine,
        .reuse = flags.reuse,
        .only = flags.only,
        .out = invocation->out,
        .seed = seed != NULL ? json_integer_value(seed) : TL_DEFAULT_SEED,
        .cores = tl_cores_here(),
        .repeats = tl_own_count(invocation, "repeats", TL_VALIDATION_REPEATS),
        .jobs = invocation->jobs > 0 ? invocation->jobs : tl_cores_here(),
        .pin = flags.pin,
    };
    if (flags.reuse != NULL && (seed != NULL || cores != NULL || flags.pin ||
                                json_object_get(invocation->own, "repeats") != NULL)) {
        return tl_refuse(error,
                         "--reuse takes --seed, --cores, --pin and --repeats from its folder");
    }
    return tl_take_cores(invocation, &how->cores, error) &&
           (flags.simulate || tl_check_cores_fit(how->cores, error));
}

/* Adds a check's outcome to `answer`, prints its text unless JSON is wanted, and sets the status.
 * It takes over both. */
static void present(tl_invocation *invocation, json_t *answer, const char *key, json_t *outcome,
                    char *text)
{
    if (!invocation->json) {
        printf("%s%s", json_object_size(answer) > 0 ? "\n" : "", text);
    }
    if (!json_is_true(json_object_get(outcome, "held"))) {
        invocation->status = TL_EXIT_FAILED;
    }
    json_object_set_new(answer, key, outcome);
    g_free(text);
}

static bool against_machine(tl_invocation *invocation, const tl_validation_options *how,
                            json_t *answer, GError **error)
{
    json_t *validation = tl_validation_run(how, error);
    if (validation == NULL) {
        return false;
    }
    present(invocation, answer, "measured", validation, tl_validation_text(validation));
    return true;
}

/* Each of these checks has its own defaults. */
static tl_validation_options sizing_options(const tl_invocation *invocation,
                                            const tl_sizing_check *check, tl_validation_options how)
{
    how.repeats = tl_own_count(invocation, "repeats", check->usual_repeats);
    if (json_object_get(invocation->definition, "cores") == NULL) {
        how.cores = MIN(how.cores, TL_SIZING_MOST_CORES);
    }
    return how;
}

static bool check_sizes(tl_invocation *invocation, const tl_sizing_check *check,
                        const tl_validation_options *how, json_t *answer, GError **error)
{
    json_t *outcome = tl_sizing_validate(check, how, !flags.simulate, error);
    if (outcome == NULL) {
        return false;
    }
    present(invocation, answer, check->name, outcome, tl_sizing_text(check, outcome));
    return true;
}

static bool validate_sizes(tl_invocation *invocation, json_t *answer, GError **error)
{
    if (!flags.tuning && !flags.tuners) {
        return tl_refuse(error, "--simulate goes with --tuning or --tuners");
    }
    if (flags.reuse != NULL || flags.measured || flags.theory || flags.graphs != NULL) {
        return tl_refuse(
            error, "--tuning and --tuners are checks of their own, and take no flag of the others");
    }
    tl_validation_options how;
    if (!read_options(invocation, &how, error)) {
        return false;
    }
    tl_validation_options picks = sizing_options(invocation, &tl_picks_check, how);
    tl_validation_options tuners = sizing_options(invocation, &tl_tuners_check, how);
    /* A refusal of the second must not wait for the minutes that the first takes. */
    return (!flags.tuning || tl_sizing_prepare(&tl_picks_check, &picks, error)) &&
           (!flags.tuners || tl_sizing_prepare(&tl_tuners_check, &tuners, error)) &&
           (!flags.tuning || check_sizes(invocation, &tl_picks_check, &picks, answer, error)) &&
           (!flags.tuners || check_sizes(invocation, &tl_tuners_check, &tuners, answer, error));
}

static bool against_theory(tl_invocation *invocation, const tl_theory_options *how, json_t *answer,
                           GError **error)
{
    json_t *theory = tl_theory_run(how, error);
    if (theory == NULL) {
        return false;
    }
    present(invocation, answer, "theory", theory, tl_theory_text(theory));
    return true;
}

static bool validate_simulator(tl_invocation *invocation, json_t *answer, GError **error)
{
    tl_validation_options how;
    if (!read_options(invocation, &how, error)) {
        return false;
    }
    /* --only and --reuse pick from the measured cases, unless --theory is given. */
    bool wants_theory = flags.theory || (!flags.measured && how.only == NULL && how.reuse == NULL);
    bool wants_machine = flags.measured || !flags.theory;
    if (!wants_theory && flags.graphs != NULL) {
        return tl_refuse(error, "--graphs belongs to the check against theory; add --theory");
    }
    if (!wants_machine && (how.machine != NULL || how.reuse != NULL || how.pin ||
                           json_object_get(invocation->own, "repeats") != NULL ||
                           json_object_get(invocation->definition, "cores") != NULL)) {
        return tl_refuse(error,
                         "--theory takes no --machine, --reuse, --pin, --repeats or --cores");
    }
    tl_theory_options theory = {.only = how.only,
                                .graphs = flags.graphs,
                                .out = how.out,
                                .seed = how.seed,
                                .jobs = how.jobs};
    return (!wants_theory || tl_theory_prepare(&theory, error)) &&
           (!wants_machine || against_machine(invocation, &how, answer, error)) &&
           (!wants_theory || against_theory(invocation, &theory, answer, error));
}

static bool validate(tl_invocation *invocation, GError **error)
{
    json_auto_t *answer = json_object();
    bool is_of_sizes = flags.tuning || flags.tuners || flags.simulate;
    if (is_of_sizes ? !validate_sizes(invocation, answer, error)
                    : !validate_simulator(invocation, answer, error)) {
        return false;
    }
    if (invocation->json) {
        tl_print_json(answer);
    }
    return true;
}

const tl_command tl_validate_command = {
    .name = "validate",
    .operands = "",
    .summary = "Hold the simulator against theory, and against this machine",
    .details =
        "It takes a few minutes, and wants the machine to itself. The exit status is 1 if a "
        "criterion is missed.\n\nExample: tasklab validate --machine here.yaml --out accuracy",
    .keys = TL_KEYS_SEED | TL_KEYS_CORES,
    .flags = TL_FLAG_JOBS | TL_FLAG_OUT,
    .own_keys = own_keys,
    .options = options,
    .run = validate,
};
