/* Writing the trace.
 *
 * The environment and exit() belong to the process, so this file alone in the library has state
 * that runtimes share. The first to name a file empties it, and all append whole lines to it. It
 * stays open and locked until the process ends, which tells other processes to pick another name.
 */
#include "file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tasklab/error.h>

static const char header[] = "# tasklab trace v1\n"
                             "# id task arrival_ns cpu_ns blocked_ns follows...\n";

enum {
    MOST_DIGITS = 20,
    MOST_LINE_BYTES = TL__MOST_NUMBERS_IN_A_LINE * (MOST_DIGITS + 1),
    BUFFER_BYTES = 32 << 10,
};

typedef struct trace_file {
    uint64_t number;
    int descriptor;
    dev_t device;
    ino_t inode;
    tl_mutex lock; /* Keeps a write whole, should it take several calls. */
    bool has_failed;
    struct trace_file *next;
} trace_file;

typedef struct line_buffer {
    tl_mutex lock; /* Each thread keeps to one buffer, so they seldom meet. */
    size_t used;
    char text[BUFFER_BYTES];
} line_buffer;

struct tl__trace_writer {
    trace_file *file;
    tl__trace_writer *next;
    unsigned buffer_count;
    line_buffer buffers[];
};

/* Lock order: this one, a buffer's, a file's. */
static struct {
    tl_mutex lock;
    bool has_handlers;
    uint64_t files_begun;
    trace_file *files;
    tl__trace_writer *writers;
    _Atomic uint64_t last_id;
} process;

uint64_t tl__trace_new_id(void)
{
    return tl_fetch_add(&process.last_id, 1, TL_RELAXED) + 1;
}

/* Returns whether the file is still complete. */
static bool append(trace_file *file, const char *text, size_t bytes)
{
    tl_mutex_lock(&file->lock);
    while (bytes > 0 && !file->has_failed) {
        ssize_t written = write(file->descriptor, text, bytes);
        if (written > 0) {
            text += written;
            bytes -= (size_t)written;
        } else {
            file->has_failed = written == 0 || errno != EINTR;
        }
    }
    bool is_complete = !file->has_failed;
    tl_mutex_unlock(&file->lock);
    return is_complete;
}

static bool flush_writer(tl__trace_writer *writer)
{
    bool is_complete = true;
    for (unsigned index = 0; index < writer->buffer_count; index++) {
        line_buffer *buffer = &writer->buffers[index];
        tl_mutex_lock(&buffer->lock);
        is_complete = append(writer->file, buffer->text, buffer->used);
        buffer->used = 0;
        tl_mutex_unlock(&buffer->lock);
    }
    return is_complete;
}

static void flush_at_exit(void)
{
    tl_mutex_lock(&process.lock);
    for (tl__trace_writer *writer = process.writers; writer != NULL; writer = writer->next) {
        flush_writer(writer);
    }
    tl_mutex_unlock(&process.lock);
}

/* A fork() finds the lists whole, and its child leaves the parent's lines to the parent. */
static void lock_process(void)
{
    tl_mutex_lock(&process.lock);
}

static void unlock_process(void)
{
    tl_mutex_unlock(&process.lock);
}

static void start_afresh_in_child(void)
{
    while (process.files != NULL) {
        trace_file *file = process.files;
        process.files = file->next;
        close(file->descriptor);
        tl_host_free(file);
    }
    process.writers = NULL;
    unlock_process();
}

/* Takes over the descriptor if it succeeds. Fails with TL_EBUSY if another process has the file. */
static int begin_file(trace_file **begun, int descriptor, const struct stat *status)
{
    if (S_ISREG(status->st_mode)) {
        if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            return TL_EBUSY;
        }
        if (ftruncate(descriptor, 0) != 0) {
            return TL_EIO;
        }
    }
    trace_file *file = tl_host_alloc(sizeof *file);
    if (file == NULL) {
        return TL_ENOMEM;
    }
    *file = (trace_file){.number = ++process.files_begun,
                         .descriptor = descriptor,
                         .device = status->st_dev,
                         .inode = status->st_ino,
                         .next = process.files};
    if (!append(file, header, strlen(header))) {
        tl_host_free(file);
        return TL_EIO;
    }
    process.files = file;
    *begun = file;
    return 0;
}

static int open_file(trace_file **opened, const char *path)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY, 0666);
    if (descriptor < 0) {
        return TL_EIO;
    }
    struct stat status;
    int error = fstat(descriptor, &status) == 0 ? 0 : TL_EIO;
    for (trace_file *file = process.files; file != NULL && error == 0; file = file->next) {
        if (file->device == status.st_dev && file->inode == status.st_ino) {
            close(descriptor);
            *opened = file;
            return 0;
        }
    }
    error = error != 0 ? error : begin_file(opened, descriptor, &status);
    if (error != 0) {
        close(descriptor);
    }
    return error;
}

static int join_file_locked(tl__trace_writer *writer, const char *path)
{
    if (!process.has_handlers) {
        if (atexit(flush_at_exit) != 0 ||
            pthread_atfork(lock_process, unlock_process, start_afresh_in_child) != 0) {
            return TL_ENOMEM;
        }
        process.has_handlers = true;
    }
    int error = open_file(&writer->file, path);
    if (error == TL_EBUSY) {
        char own_path[PATH_MAX];
        int length = snprintf(own_path, sizeof own_path, "%s.%d", path, (int)getpid());
        error = length < PATH_MAX ? open_file(&writer->file, own_path) : TL_EIO;
    }
    if (error == 0) {
        writer->next = process.writers;
        process.writers = writer;
    }
    return error == TL_EBUSY ? TL_EIO : error;
}

int tl__trace_open(tl__trace_writer **writer, const char *path, unsigned buffers)
{
    tl__trace_writer *self = tl_host_alloc(sizeof *self + buffers * sizeof(line_buffer));
    if (self == NULL) {
        return TL_ENOMEM;
    }
    self->buffer_count = buffers;
    for (unsigned index = 0; index < buffers; index++) {
        tl_mutex_init(&self->buffers[index].lock);
        self->buffers[index].used = 0;
    }
    lock_process();
    int error = join_file_locked(self, path);
    unlock_process();
    if (error != 0) {
        tl_host_free(self);
        return error;
    }
    *writer = self;
    return 0;
}

int tl__trace_close(tl__trace_writer *writer)
{
    bool is_complete = flush_writer(writer);
    lock_process();
    tl__trace_writer **link = &process.writers;
    while (*link != writer) {
        link = &(*link)->next;
    }
    *link = writer->next;
    unlock_process();
    tl_host_free(writer);
    return is_complete ? 0 : TL_EIO;
}

uint64_t tl__trace_file_number(const tl__trace_writer *writer)
{
    return writer->file->number;
}

/* snprintf() would take longer than many a task. */
static char *put_number(char *text, uint64_t number)
{
    char digits[MOST_DIGITS];
    size_t unused = sizeof digits;
    do {
        digits[--unused] = (char)('0' + number % 10);
        number /= 10;
    } while (number != 0);
    return mempcpy(text, digits + unused, sizeof digits - unused);
}

void tl__trace_write(tl__trace_writer *writer, const uint64_t *numbers, unsigned count)
{
    line_buffer *self = &writer->buffers[tl_host_thread_number() % writer->buffer_count];
    tl_mutex_lock(&self->lock);
    if (self->used + MOST_LINE_BYTES > BUFFER_BYTES) {
        append(writer->file, self->text, self->used);
        self->used = 0;
    }
    char *end = self->text + self->used;
    for (unsigned index = 0; index < count; index++) {
        end = put_number(end, numbers[index]);
        *end++ = index + 1 < count ? ' ' : '\n';
    }
    self->used = (size_t)(end - self->text);
    tl_mutex_unlock(&self->lock);
}
