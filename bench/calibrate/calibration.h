/* A calibration: this machine's costs, as the simulator's model defines them.
 *
 * It is a JSON object, whose keys docs/accuracy.md lists. Under `figures`, each key of a profile
 * that was measured has its `value`, and the quartiles of its rounds as `low` and `high`.
 */
#ifndef TASKLAB_BENCH_CALIBRATE_CALIBRATION_H
#define TASKLAB_BENCH_CALIBRATE_CALIBRATION_H

#include <glib.h>

#include "bench/calibrate/draft.h"
#include "bench/experiment/json.h"

#define TL_CALIBRATION_ROUNDS 21

/* calibration.c. Starts no round after 15 s, so it may make fewer. */
json_t *tl_calibrate(unsigned rounds, GError **error);

/* figures.c. `samples` has an array of numbers for each key. */
void tl_samples_add(json_t *samples, const char *key, double value);
json_t *tl_figures_of(json_t *samples);

/* Why the figures are not to be trusted: an array of sentences, empty if the machine was quiet.
 * `interference` is the share of the CPUs' time that went to something else. */
json_t *tl_figures_noise(json_t *figures, double interference);

/* Says on standard error what a calibration's `noise` holds, if anything. */
void tl_calibration_note_noise(const json_t *calibration);

/* residue.c. Adds to the samples what real runs of empty tasks take beyond what the calibration so
 * far explains. */
bool tl_sample_residues(const json_t *calibration, unsigned rounds, json_t *samples,
                        GError **error);

/* profile.c. The commented YAML of a profile, which the caller frees. */
char *tl_profile_text(const json_t *calibration);

/* The same in a temporary file. */
tl_draft *tl_profile_draft(const json_t *calibration, GError **error);

#endif
