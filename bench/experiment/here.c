/* Describes the real machine and this build. */
#include "bench/experiment/here.h"

#include <sys/utsname.h>

#include <tasklab/host.h>

#include "bench/experiment/failure.h"
#include "bench/experiment/kit.h"
#include "sim/machine/machine.h"

unsigned tl_cores_here(void)
{
    return MIN(tl_host_cpu_count(), TL_MAX_CORES);
}

bool tl_check_cores_fit(unsigned cores, GError **error)
{
    return cores <= tl_cores_here() ||
           tl_refuse(error, "cannot measure on %u cores: there are %u here", cores,
                     tl_cores_here());
}

json_t *tl_host_json(void)
{
    struct utsname system;
    uname(&system);
    g_autofree char *cpus = NULL;
    g_file_get_contents("/proc/cpuinfo", &cpus, NULL, NULL);
    g_autoptr(GRegex) model_line =
        g_regex_new("^model name\\s*: (.*)$", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *model = cpus != NULL && g_regex_match(model_line, cpus, 0, &match)
                                 ? g_match_info_fetch(match, 1)
                                 : g_strdup(system.machine);
    return json_pack("{s:s, s:i, s:o}", "cpu", model, "cores", (int)tl_cores_here(), "system",
                     json_sprintf("%s %s %s", system.sysname, system.release, system.machine));
}

json_t *tl_build_json(void)
{
    g_autofree char *flags = g_strjoinv(" ", (char **)tl_kit_list("measured", "compile_flags"));
    return json_pack("{s:s, s:i, s:s, s:s, s:s, s:s}", "version", tl_kit_text("build", "version"),
                     "model_version", TL_MODEL_VERSION, "compiler",
                     tl_kit_text("build", "compiler"), "flags", flags, "sanitizer",
                     tl_kit_text("build", "sanitizer"), "id", tl_kit_id());
}
