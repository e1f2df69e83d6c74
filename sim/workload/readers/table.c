/* The file formats, in the order in which they are tried. Every folder goes to Ninja's. */
#include "sim/workload/readers/formats.h"

const tl_reader *const tl_readers[] = {
    &tl_recording_reader, &tl_ninja_reader, &tl_dot_reader, &tl_scenario_reader,
    &tl_wfformat_reader,  &tl_stg_reader,   &tl_csv_reader, NULL,
};
