/* Loading a workload in a test. */
#include "tests/support/loading.h"

#include <math.h>
#include <string.h>

tl_workload *load(const char *path, const char *columns)
{
    g_autoptr(GError) error = NULL;
    tl_workload *workload = tl_workload_load(path, &(tl_load_options){.columns = columns}, &error);
    if (workload == NULL) {
        fail_msg("%s", error->message);
    }
    return workload;
}

void assert_refused(const char *path, const char *columns, const char *cause)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(tl_workload) workload =
        tl_workload_load(path, &(tl_load_options){.columns = columns}, &error);
    assert_message(error, cause);
    assert_message(error, path);
    assert_null(workload);
}

void assert_figures(const tl_workload *workload, uint64_t tasks, uint64_t edges, int64_t work_ns,
                    int64_t critical_path_ns)
{
    tl_info info = tl_workload_info(workload, 1);
    assert_int_equal(info.tasks, tasks);
    assert_int_equal(info.edges, edges);
    assert_int_equal(info.work_ns, work_ns);
    assert_int_equal(info.critical_path_ns, critical_path_ns);
}

bool has_note(const tl_workload *workload, const char *words)
{
    for (guint index = 0; index < workload->notes->len; index++) {
        if (strstr(g_ptr_array_index(workload->notes, index), words) != NULL) {
            return true;
        }
    }
    return false;
}

void assert_near(double value, double expected, double share)
{
    if (!(fabs(value - expected) <= share * fabs(expected))) {
        fail_msg("%.17g is not within %g of %.17g", value, share, expected);
    }
}
