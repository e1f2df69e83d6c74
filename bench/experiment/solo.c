/* A plan of one run. */
#include "bench/experiment/solo.h"

#include "bench/experiment/failure.h"
#include "bench/experiment/run.h"

tl_solo *tl_solo_plan(const json_t *definition, bool measured, GError **error)
{
    json_auto_t *whole =
        json_pack("{s:[s], s:i}", "modes", measured ? "measured" : "simulated", "repeats", 1);
    json_object_update_new(whole, json_deep_copy(definition));
    if (measured && json_object_get(whole, "cores") != NULL) {
        json_object_set(whole, "measured_cores", json_object_get(whole, "cores"));
    }

    tl_solo *solo = g_new0(tl_solo, 1);
    solo->experiment = tl_experiment_new(whole, "");
    tl_experiment_resolve(solo->experiment);
    solo->plan = tl_plan_new(solo->experiment, error);
    if (solo->plan == NULL || !tl_plan_check_fits_here(solo->plan, error)) {
        tl_solo_free(solo);
        return NULL;
    }
    return solo;
}

tl_solo *tl_solo_new(const json_t *definition, const char *machine, unsigned cores, GError **error)
{
    json_auto_t *placed = json_pack("{s:[i]}", "cores", (int)cores);
    if (machine != NULL && json_object_set_new(placed, "machine", json_pack("[s]", machine)) != 0) {
        tl_refuse(error, "the path of the machine's profile is not UTF-8");
        return NULL;
    }
    json_object_update_new(placed, json_deep_copy(definition));
    return tl_solo_plan(placed, machine == NULL, error);
}

void tl_solo_free(tl_solo *solo)
{
    g_clear_pointer(&solo->plan, tl_plan_free);
    tl_experiment_free(solo->experiment);
    g_free(solo);
}

bool tl_solos_link(const GPtrArray *solos, unsigned jobs, GError **error)
{
    tl_runner *runners = g_new(tl_runner, solos->len);
    for (unsigned index = 0; index < solos->len; index++) {
        const tl_solo *solo = solos->pdata[index];
        runners[index] = tl_plan_configuration(solo->plan, 0)->runner;
    }
    bool are_linked = tl_runners_link(runners, solos->len, jobs, error);
    g_free(runners);
    return are_linked;
}

json_t *tl_solo_run(const tl_solo *solo, GError **error)
{
    g_autoptr(tl_job) job = tl_run_job(solo->plan, 0, &(tl_run_options){.at_once = 1}, error);
    if (job == NULL || !tl_job_run(job, error)) {
        return NULL;
    }
    json_t *result = tl_run_take_result(solo->plan, job);
    if (result == NULL) {
        g_autofree char *name = tl_run_name(solo->plan, 0);
        g_autofree char *cause = tl_job_explain(job);
        tl_give_up(error, "%s: %s", name, cause);
    }
    return result;
}
