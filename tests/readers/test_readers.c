/* Runs the readers' tests. */
#include "tests/readers/groups.h"

int main(void)
{
    int failures = run_csv_tests();
    failures += run_graph_tests();
    failures += run_ninja_tests();
    failures += run_property_tests();
    failures += run_public_tests();
    failures += run_recording_tests();
    failures += run_scenario_tests();
    failures += run_wfformat_tests();
    return failures == 0 ? 0 : 1;
}
