/* What each worker ran and when, for the few runs that kept their timelines. */
#include "bench/experiment/json.h"
#include "bench/report/dimensions.h"
#include "bench/report/figures.h"
#include "sim/runner/protocol.h"

#include <math.h>

#define TIMELINE_LIMIT 8
#define WORKER_LIMIT 64
#define BOXES_PER_ROW 250 /* Past this many, tasks are thinner than two pixels. */
#define COLUMNS 160
#define SHADES 4

typedef struct span {
    unsigned worker;
    double begin_ns;
    double end_ns;
    size_t class;
} span;

typedef struct schedule {
    GArray *spans;
    unsigned workers;
    double end_ns;
    bool has_more_workers;
} schedule;

static schedule read_schedule(const json_t *result)
{
    schedule read = {.spans = g_array_new(FALSE, FALSE, sizeof(span))};
    const json_t *spans = json_object_get(json_object_get(result, "timeline"), "spans");
    for (size_t i = 0; i < json_array_size(spans); i++) {
        const json_t *numbers = json_array_get(spans, i);
        json_int_t worker = json_integer_value(json_array_get(numbers, TL_SPAN_WORKER));
        span task = {
            .worker = (unsigned)worker,
            .begin_ns = json_number_value(json_array_get(numbers, TL_SPAN_START_NS)),
            .end_ns = json_number_value(json_array_get(numbers, TL_SPAN_END_NS)),
            .class = (size_t)json_integer_value(json_array_get(numbers, TL_SPAN_CLASS)),
        };
        read.has_more_workers |= worker >= WORKER_LIMIT;
        if (worker >= 0 && worker < WORKER_LIMIT && task.begin_ns >= 0 &&
            task.end_ns > task.begin_ns) {
            g_array_append_val(read.spans, task);
            read.workers = MAX(read.workers, task.worker + 1);
            read.end_ns = fmax(read.end_ns, task.end_ns);
        }
    }
    /* Workers that ran nothing get their empty rows too. */
    read.workers =
        (unsigned)fmin(fmax(read.workers, tl_json_number(result, "threads")), WORKER_LIMIT);
    return read;
}

/* After the start of the last span that was kept, the missing ones would look like idleness. */
static void cut_at_last_start(schedule *tasks)
{
    double last_start_ns = g_array_index(tasks->spans, span, tasks->spans->len - 1).begin_ns;
    if (last_start_ns > 0) {
        tasks->end_ns = last_start_ns;
    }
    for (guint i = 0; i < tasks->spans->len; i++) {
        span *task = &g_array_index(tasks->spans, span, i);
        task->end_ns = fmin(task->end_ns, tasks->end_ns);
    }
}

static void add_box(tl_plot *plot, unsigned worker, double begin_ns, double end_ns)
{
    char row[16];
    g_snprintf(row, sizeof row, "%u", worker);
    tl_plot_span(plot, row, begin_ns, end_ns);
}

/* A box for each task, coloured by its class. */
static void add_tasks(tl_plot *plot, const schedule *tasks, const json_t *classes)
{
    static const unsigned colours[] = {0x4477AA, 0xDDCC77, 0xCC6677, 0x88CCEE, 0x44AA99,
                                       0x117733, 0xAA4499, 0x999933, 0x882255};
    const size_t last = G_N_ELEMENTS(colours) - 1;
    size_t count = json_array_size(classes);
    tl_plot_separate_spans(plot);
    for (size_t class = 0; class <= last; class ++) {
        const char *name = tl_json_text_or_empty(json_array_get(classes, class), "name");
        const char *label = class == last && count > last + 1 ? "others" : name;
        tl_plot_fill(plot, count > 1 ? label : "a task", colours[class]);
        for (guint i = 0; i < tasks->spans->len; i++) {
            const span *task = &g_array_index(tasks->spans, span, i);
            if (MIN(task->class, last) == class) {
                add_box(plot, task->worker, task->begin_ns, task->end_ns);
            }
        }
    }
}

/* 0 for idle, and up to SHADES for busy throughout. */
static int shade_of(double busy_share)
{
    return (int)ceil(fmin(busy_share, 1) * SHADES - 1e-6);
}

/* Each worker's row in slices of time, darker where it was busier. */
static void add_shading(tl_plot *plot, const schedule *tasks)
{
    static const unsigned colours[SHADES] = {0xDCE7F2, 0xABC4DD, 0x769EC5, 0x35628F};
    static const char *const labels[SHADES] = {"up to 25% busy", "up to 50% busy", "up to 75% busy",
                                               "up to 100% busy"};
    double width_ns = tasks->end_ns / COLUMNS;
    double busy[WORKER_LIMIT][COLUMNS] = {{0}};
    double counted_until[WORKER_LIMIT] = {0};
    for (guint i = 0; i < tasks->spans->len; i++) {
        const span *task = &g_array_index(tasks->spans, span, i);
        /* A task that ran while its parent waited lies within that parent's span. */
        double begin = fmax(task->begin_ns / width_ns, counted_until[task->worker]);
        double end = fmax(task->end_ns / width_ns, begin);
        counted_until[task->worker] = end;
        for (int column = (int)begin; column < COLUMNS && column < end; column++) {
            busy[task->worker][column] += fmin(end, column + 1) - fmax(begin, column);
        }
    }
    for (int shade = 1; shade <= SHADES; shade++) {
        tl_plot_fill(plot, labels[shade - 1], colours[shade - 1]);
        for (unsigned worker = 0; worker < tasks->workers; worker++) {
            int begin = 0;
            for (int column = 0; column <= COLUMNS; column++) {
                if (column < COLUMNS && shade_of(busy[worker][column]) == shade) {
                    continue;
                }
                if (column > begin) {
                    add_box(plot, worker, begin * width_ns, column * width_ns);
                }
                begin = column + 1;
            }
        }
    }
}

/* On one scale, the strategy that ends sooner is seen to. But none is squeezed out of sight. */
static double shared_end_ns(const tl_contest *contest, const tl_run *run)
{
    double end_ns = run->metrics[TL_MAKESPAN];
    for (guint i = 0; i < contest->entries->len; i++) {
        const tl_run *rival = tl_entry_find_run(tl_entry_at(contest, i), run->seed);
        end_ns = rival != NULL ? fmax(end_ns, rival->metrics[TL_MAKESPAN]) : end_ns;
    }
    return fmin(end_ns, 4 * run->metrics[TL_MAKESPAN]);
}

static void add_timeline(tl_figures *figures, const tl_contest *contest, const tl_entry *entry,
                         const tl_run *run)
{
    json_auto_t *line = tl_run_parse(run);
    const json_t *result = json_object_get(line, "result");
    schedule tasks = read_schedule(result);
    g_autoptr(GArray) spans = tasks.spans;
    if (spans->len == 0) {
        return;
    }
    bool is_cut = json_is_true(json_object_get(json_object_get(result, "timeline"), "truncated"));
    if (is_cut) {
        cut_at_last_start(&tasks);
    }
    g_autofree char *title =
        g_strconcat(is_cut ? "The start of the timeline of " : "Timeline of ", entry->label, NULL);
    g_autofree char *subtitle = tl_contest_describe(contest, NULL);
    g_autofree char *name = tl_contest_name(contest, NULL);
    g_autofree char *detail =
        g_strconcat(contest->entries->len > 1 ? entry->label : "", " ", name, NULL);
    tl_heading heading = {TL_TOPIC_TIMELINE, contest->part, "timeline", detail, title, subtitle};
    tl_plot *plot = tl_figures_add(
        figures, heading, TL_PLOT_SPANS, (tl_axis){"Time", TL_UNIT_NANOSECONDS, false},
        (tl_axis){tasks.has_more_workers ? "The first 64 workers" : "Worker", TL_UNIT_PLAIN,
                  false});
    if (!is_cut) {
        tl_plot_reach(plot, shared_end_ns(contest, run));
    }
    for (unsigned worker = 0; worker < tasks.workers; worker++) {
        add_box(plot, worker, NAN, NAN);
    }
    if (spans->len <= BOXES_PER_ROW * tasks.workers) {
        add_tasks(plot, &tasks, json_object_get(result, "classes"));
    } else {
        add_shading(plot, &tasks);
    }
}

void tl_figures_add_timelines(tl_figures *figures, const tl_part *part)
{
    guint count = 0;
    for (guint i = 0; i < part->contests->len; i++) {
        const tl_contest *contest = tl_contest_at(part, i);
        for (guint j = 0; j < contest->entries->len; j++) {
            const tl_entry *entry = tl_entry_at(contest, j);
            for (guint k = 0; k < entry->runs->len; k++) {
                if (tl_run_at(entry, k)->has_timeline && count++ < TIMELINE_LIMIT) {
                    add_timeline(figures, contest, entry, tl_run_at(entry, k));
                }
            }
        }
    }
    if (count > TIMELINE_LIMIT) {
        tl_figures_note(figures, TL_TOPIC_TIMELINE, "Of %u %s timelines, the first %d are drawn.",
                        count, part->mode_name, TIMELINE_LIMIT);
    }
}
