/* The tests of the report library. */
#include "tests/report/groups.h"

#include <glib.h>

int main(void)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    int failed = test_statistics();
    failed += test_units();
    failed += test_loading();
    failed += test_ranking();
    failed += test_page();
    failed += test_judging();
    return failed > 0;
}
