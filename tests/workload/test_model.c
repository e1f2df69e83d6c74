/* The tests that need no runtime. */
#include "tests/workload/groups.h"

int main(void)
{
    int failures = run_draw_tests();
    failures += run_generator_tests();
    failures += run_table_tests();
    return failures + run_time_tests() > 0;
}
