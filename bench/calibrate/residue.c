/* The cost of plain instructions, which are no primitive that a probe could time.
 *
 * The simulator charges for what code does to shared memory, and sees nothing else of it. So one
 * thread runs empty tasks for real and in the simulator, and the time that the simulation lacks is
 * the plain instructions'. A forked child is joined without a choice among tasks, which sets the
 * player's share apart from the worker loop's.
 */
#include "bench/calibrate/calibration.h"
#include "bench/experiment/here.h"
#include "bench/experiment/solo.h"

enum {
    MOST_RUNS = 9
};

static bool time_per_task(const tl_solo *solo, double *time_ns, GError **error)
{
    json_auto_t *result = tl_solo_run(solo, error);
    if (result != NULL) {
        *time_ns = (double)tl_json_integer(result, "makespan_ns") /
                   (double)tl_json_integer(result, "tasks");
    }
    return result != NULL;
}

/* Samples `key` as what the profile leaves unexplained of a task of the workload. */
static bool sample_residue(const char *profile, const char *workload, const char *key,
                           unsigned runs, json_t *samples, GError **error)
{
    json_auto_t *definition = json_pack("{s:[s], s:b}", "workloads", workload, "mirror", true);
    g_autoptr(tl_solo) simulated = tl_solo_new(definition, profile, 1, error);
    g_autoptr(tl_solo) real = simulated != NULL ? tl_solo_new(definition, NULL, 1, error) : NULL;
    g_autoptr(GPtrArray) both = g_ptr_array_new();
    g_ptr_array_add(both, simulated);
    g_ptr_array_add(both, real);
    double explained_ns = 0;
    if (real == NULL || !tl_solos_link(both, tl_cores_here(), error) ||
        !time_per_task(simulated, &explained_ns, error)) {
        return false;
    }
    for (unsigned run = 0; run < runs; run++) {
        double real_ns = 0;
        if (!time_per_task(real, &real_ns, error)) {
            return false;
        }
        tl_samples_add(samples, key, real_ns - explained_ns);
    }
    return true;
}

bool tl_sample_residues(const json_t *calibration, unsigned rounds, json_t *samples, GError **error)
{
    static const struct {
        const char *key;
        const char *workload;
    } residues[] = {
        {"player_ns", "tree:depth=8,fanout=4,mean=1ns"},
        {"task_ns", "requests:arrivals=at-once,tasks=50000,mean=1ns,service=constant"},
    };
    json_auto_t *so_far = json_deep_copy(calibration);
    bool is_sampled = true;
    for (size_t index = 0; is_sampled && index < G_N_ELEMENTS(residues); index++) {
        json_t *figures =
            json_pack("{s:{s:i}, s:{s:i}}", "player_ns", "value", 0, "task_ns", "value", 0);
        json_object_update_new(figures, tl_figures_of(samples));
        json_object_set_new(so_far, "figures", figures);
        g_autoptr(tl_draft) profile = tl_profile_draft(so_far, error);
        is_sampled = profile != NULL &&
                     sample_residue(profile->path, residues[index].workload, residues[index].key,
                                    MIN(rounds, MOST_RUNS), samples, error);
    }
    return is_sampled;
}
