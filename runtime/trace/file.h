/* The file that TASKLAB_TRACE names, and the buffers in front of it. */
#ifndef TASKLAB_TRACE_FILE_H
#define TASKLAB_TRACE_FILE_H

#include <tasklab/host.h>

#define TL__MOST_NUMBERS_IN_A_LINE 32

/* One runtime's way into the file. */
typedef struct tl__trace_writer tl__trace_writer;

/* Fails with TL_ENOMEM or TL_EIO. */
int tl__trace_open(tl__trace_writer **writer, const char *path, unsigned buffers);

/* Writes what is buffered, and frees the writer. TL_EIO says that some line was lost. */
int tl__trace_close(tl__trace_writer *writer);

/* Positive, and another for each file that the process has begun, or had before it forked. */
uint64_t tl__trace_file_number(const tl__trace_writer *writer);

void tl__trace_write(tl__trace_writer *writer, const uint64_t *numbers, unsigned count);

/* Positive, and unique in the process. */
uint64_t tl__trace_new_id(void);

#endif
