/* tasklab calibrate: this machine's profile. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "bench/calibrate/calibration.h"
#include "bench/cli/command.h"
#include "bench/experiment/files.h"

static char *out;

static const tl_key own_keys[] = {
    {"rounds", 0, TL_KEY_INTEGER, false, "N",
     "How often to take each figure (default: " G_STRINGIFY(TL_CALIBRATION_ROUNDS) ")", 1, 1000},
    {0},
};

static const GOptionEntry options[] = {
    {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "Write the profile there, besides showing it",
     "FILE"},
    G_OPTION_ENTRY_NULL,
};

/* Found first, so that a mistyped path does not cost the measurements. The file is replaced as a
 * whole, which must not happen to a device. */
static bool check_out(GError **error)
{
    g_autofree char *folder = g_path_get_dirname(out);
    bool is_file =
        g_file_test(out, G_FILE_TEST_IS_REGULAR) || !g_file_test(out, G_FILE_TEST_EXISTS);
    return (out[0] != '\0' && is_file && g_file_test(folder, G_FILE_TEST_IS_DIR) &&
            access(folder, W_OK) == 0) ||
           tl_refuse(error, "--out: cannot write a file at \"%s\"", out);
}

static bool calibrate(tl_invocation *invocation, GError **error)
{
    if (out != NULL && !check_out(error)) {
        return false;
    }
    json_auto_t *calibration =
        tl_calibrate(tl_own_count(invocation, "rounds", TL_CALIBRATION_ROUNDS), error);
    if (calibration == NULL) {
        return false;
    }
    g_autofree char *text = tl_profile_text(calibration);
    if (out != NULL && !tl_write_bytes(out, text, strlen(text), error)) {
        return false;
    }
    if (invocation->json) {
        tl_print_json(calibration);
    } else {
        fputs(text, stdout);
    }
    tl_calibration_note_noise(calibration);
    return true;
}

const tl_command tl_calibrate_command = {
    .name = "calibrate",
    .operands = "",
    .summary = "Measure this machine's costs, and write its profile",
    .details = "It takes under half a minute, and wants the machine to itself.\n\n"
               "Example: tasklab calibrate --out here.yaml\n"
               "         tasklab sim fib:n=25 --machine here.yaml --cores 64",
    .own_keys = own_keys,
    .options = options,
    .run = calibrate,
};
