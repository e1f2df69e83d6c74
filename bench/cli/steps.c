/* Finds the source lines of a fault's steps, with addr2line, and prints them as a table. */
#include "bench/cli/steps.h"

#include <stdio.h>
#include <string.h>

#include "bench/experiment/failure.h"
#include "bench/experiment/job.h"

/* `place` reads "FILE:LINE", perhaps with a remark after it. */
static void add_frame(json_t *step, const char *function, const char *place)
{
    const char *colon = strrchr(place, ':');
    gint64 line = colon != NULL ? g_ascii_strtoll(colon + 1, NULL, 10) : 0;
    if (line == 0) {
        return;
    }
    g_autofree char *path = g_utf8_make_valid(place, colon - place);
    g_autofree char *file = g_path_get_basename(path);
    json_t *from = json_object_get(step, "from");
    if (from != NULL) {
        json_array_append_new(from, json_sprintf("%s:%" G_GINT64_FORMAT, file, line));
    } else {
        json_object_update_new(step, json_pack("{s:s, s:I, s:s, s:[]}", "file", file, "line",
                                               (json_int_t)line, "function", function, "from"));
    }
}

/* For each address comes a line that repeats it, and then two lines for each frame. */
static void read_frames(GHashTable *located, const char *output)
{
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    json_t *frames = NULL;
    for (char **line = lines; line[0] != NULL && line[1] != NULL; line++) {
        if (g_str_has_prefix(*line, "0x")) {
            frames =
                g_hash_table_lookup(located, GSIZE_TO_POINTER(g_ascii_strtoull(*line, NULL, 16)));
        } else {
            /* Of a mutex's step, the line that locks or unlocks says more than the mutex's own. */
            bool has_caller =
                line[2] != NULL && line[2][0] != '\0' && !g_str_has_prefix(line[2], "0x");
            if (!has_caller || strstr(line[1], "tasklab/host/lock.h:") == NULL) {
                add_frame(frames, line[0], line[1]);
            }
            line++;
        }
    }
}

static void *place_of(const json_t *step)
{
    return GSIZE_TO_POINTER((gsize)tl_json_integer(step, "place"));
}

bool tl_steps_locate(json_t *steps, const char *program, GError **error)
{
    g_autoptr(GHashTable) located =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)json_decref);
    g_autoptr(tl_job) job = tl_job_new("addr2line", "--addresses", "--functions", "--inlines", "-e",
                                       program, "0", NULL);
    g_hash_table_insert(located, NULL, json_object());
    for (size_t index = 0; index < json_array_size(steps); index++) {
        void *place = place_of(json_array_get(steps, index));
        if (g_hash_table_insert(located, place, json_object())) {
            g_autofree char *address = g_strdup_printf("%zx", GPOINTER_TO_SIZE(place));
            tl_job_add(job, address);
        }
    }
    if (!tl_job_run(job, error)) {
        return false;
    }
    if (!tl_job_succeeded(job)) {
        g_autofree char *reason = tl_job_explain(job);
        return tl_give_up(error, "cannot find the source lines of the fault: %s", reason);
    }
    read_frames(located, job->output->str);
    for (size_t index = 0; index < json_array_size(steps); index++) {
        json_t *step = json_array_get(steps, index);
        json_object_update(step, g_hash_table_lookup(located, place_of(step)));
        json_object_del(step, "place");
    }
    return true;
}

static void print_place(const json_t *step)
{
    enum {
        MOST_CALLERS = 2
    };
    printf("%s:%" G_GINT64_FORMAT " %s", tl_json_text(step, "file"), tl_json_integer(step, "line"),
           tl_json_text(step, "function"));
    const json_t *from = json_object_get(step, "from");
    for (size_t index = 0; index < json_array_size(from) && index < MOST_CALLERS; index++) {
        printf(" < %s", tl_json_text_at(from, index));
    }
}

void tl_steps_print(const json_t *steps, const json_t *thread_names)
{
    int width = 0;
    for (size_t index = 0; index < json_array_size(steps); index++) {
        width = MAX(width, (int)strlen(tl_json_text(json_array_get(steps, index), "operation")));
    }
    printf(" step  %-9s  %-*s  where\n", "thread", width, "operation");
    for (size_t index = 0; index < json_array_size(steps); index++) {
        const json_t *step = json_array_get(steps, index);
        int thread = (int)tl_json_integer(step, "thread");
        const char *name = tl_json_text_at(thread_names, (size_t)thread);
        bool has_place = tl_json_text(step, "file") != NULL;
        if (json_object_get(step, "step") != NULL) {
            printf("%5" G_GINT64_FORMAT, tl_json_integer(step, "step"));
        } else {
            printf("%5s", "=>");
        }
        printf("  %-2d %-6s  %-*s", thread,
               g_str_has_prefix(name, "tasklab-") ? name + strlen("tasklab-") : name,
               has_place ? width + 2 : 0, tl_json_text(step, "operation"));
        if (has_place) {
            print_place(step);
        }
        putchar('\n');
    }
}
