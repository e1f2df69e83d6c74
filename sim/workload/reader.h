/* What a file format gives the loader. To add one, add a row to readers/table.c. */
#ifndef TASKLAB_SIM_WORKLOAD_READER_H
#define TASKLAB_SIM_WORKLOAD_READER_H

#include "sim/workload/load.h"

typedef struct tl_input {
    const char *path;
    const char *suffix; /* In lower case and without the dot; "" if there is none. */
    bool is_folder;
    /* The whole file, without a byte-order mark or a final NUL. Empty only for a folder. */
    const char *text;
    size_t length;
    double unit_ns;      /* What a bare number means where the format names no unit, */
    bool unit_is_given;  /* and whether the user said so. */
    const char *columns; /* NULL if not given. */
} tl_input;

typedef struct tl_reader {
    const char *name;
    const char *summary;
    /* The first reader in the table that says yes gets the input. */
    bool (*recognises)(const tl_input *input);
    /* Fills an empty workload, with unscaled times. The loader puts "PATH: " before an error. */
    bool (*read)(const tl_input *input, tl_workload *workload, GError **error);
} tl_reader;

/* Ends with NULL. */
extern const tl_reader *const tl_readers[];

/* For a reader that has used `unit_ns`: notes what the numbers were taken to mean. */
void tl_input_note_unit(const tl_input *input, tl_workload *workload);

#endif
