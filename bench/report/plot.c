/* Collects a plot's series, and has gnuplot draw them. */
#include "bench/experiment/failure.h"
#include "bench/experiment/files.h"
#include "bench/report/names.h"
#include "bench/report/plot_model.h"

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

/* The characters that fit across the figure, in the legend and beside a row. */
enum {
    TITLE_LIMIT = 72,
    SUBTITLE_LIMIT = 104,
    LABEL_LIMIT = 76,
    ROW_LIMIT = 44
};

/* Okabe and Ito's colours, less the yellow that is faint on white. */
static const unsigned palette[] = {0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7,
                                   0xE69F00, 0x56B4E9, 0x000000};

static const char *keep(tl_plot *plot, const char *text, size_t limit)
{
    g_autofree char *shortened = tl_name_shortened(text == NULL ? "" : text, limit);
    return g_string_chunk_insert(plot->strings, shortened);
}

static void clear_series(void *series)
{
    g_array_unref(((tl_series *)series)->marks);
}

tl_plot *tl_plot_new(tl_plot_kind kind, const char *name, const char *title, const char *subtitle,
                     tl_axis x, tl_axis y)
{
    tl_plot *plot = g_new0(tl_plot, 1);
    plot->kind = kind;
    plot->reach = NAN;
    plot->strings = g_string_chunk_new(1024);
    plot->name = g_strcanon(g_string_chunk_insert(plot->strings, name),
                            G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '-');
    plot->title = keep(plot, title, TITLE_LIMIT);
    plot->subtitle = keep(plot, subtitle, SUBTITLE_LIMIT);
    plot->x = x;
    plot->x.label = keep(plot, x.label, TITLE_LIMIT);
    plot->y = y;
    plot->y.label = keep(plot, y.label, ROW_LIMIT);
    plot->series = g_array_new(FALSE, FALSE, sizeof(tl_series));
    g_array_set_clear_func(plot->series, clear_series);
    plot->ticks = g_array_new(FALSE, FALSE, sizeof(tl_tick));
    plot->rows = g_ptr_array_new();
    plot->row_numbers = g_hash_table_new(g_str_hash, g_str_equal);
    return plot;
}

void tl_plot_free(tl_plot *plot)
{
    if (plot == NULL) {
        return;
    }
    g_array_unref(plot->series);
    g_array_unref(plot->ticks);
    g_ptr_array_unref(plot->rows);
    g_hash_table_unref(plot->row_numbers);
    g_string_chunk_free(plot->strings);
    g_free(plot);
}

static GArray *latest_marks(const tl_plot *plot)
{
    g_assert(plot->series->len > 0);
    return g_array_index(plot->series, tl_series, plot->series->len - 1).marks;
}

/* gnuplot cannot address an empty block of data. */
static void drop_empty_series(tl_plot *plot)
{
    if (plot->series->len > 0 && latest_marks(plot)->len == 0) {
        g_array_set_size(plot->series, plot->series->len - 1);
    }
}

static void start_series(tl_plot *plot, const char *label, tl_series series)
{
    drop_empty_series(plot);
    series.label = keep(plot, label, LABEL_LIMIT);
    series.marks = g_array_new(FALSE, FALSE, sizeof(tl_mark));
    g_array_append_val(plot->series, series);
}

void tl_plot_series(tl_plot *plot, const char *label, unsigned style)
{
    start_series(plot, label,
                 (tl_series){.style = style, .colour = palette[style % G_N_ELEMENTS(palette)]});
}

void tl_plot_fill(tl_plot *plot, const char *label, unsigned colour)
{
    start_series(plot, label, (tl_series){.colour = colour});
}

void tl_plot_guide(tl_plot *plot, const char *label)
{
    start_series(plot, label, (tl_series){.colour = 0x999999, .is_guide = true});
}

void tl_plot_point(tl_plot *plot, double x, tl_estimate y)
{
    plot->kept_latest = tl_axis_shows(plot->x, x) && tl_axis_shows(plot->y, y.value);
    if (!plot->kept_latest) {
        return;
    }
    GArray *marks = latest_marks(plot);
    guint index = marks->len;
    while (index > 0 && g_array_index(marks, tl_mark, index - 1).place > x) {
        index--;
    }
    tl_mark mark = {.place = x, .value = y};
    g_array_insert_val(marks, index, mark);
    plot->latest = index;
}

static double row_number(tl_plot *plot, const char *row)
{
    void *number = NULL;
    if (!g_hash_table_lookup_extended(plot->row_numbers, row, NULL, &number)) {
        number = GUINT_TO_POINTER(plot->rows->len);
        g_hash_table_insert(plot->row_numbers, g_string_chunk_insert(plot->strings, row), number);
        g_ptr_array_add(plot->rows, (void *)keep(plot, row, ROW_LIMIT));
    }
    return GPOINTER_TO_UINT(number);
}

void tl_plot_row(tl_plot *plot, const char *row, tl_estimate x)
{
    tl_mark mark = {.place = row_number(plot, row), .value = x};
    plot->kept_latest = tl_axis_shows(plot->x, x.value);
    if (plot->kept_latest) {
        plot->latest = latest_marks(plot)->len;
        g_array_append_val(latest_marks(plot), mark);
    }
}

void tl_plot_span(tl_plot *plot, const char *row, double begin, double end)
{
    tl_plot_row(plot, row, (tl_estimate){end - begin, begin, end});
}

void tl_plot_flag(tl_plot *plot, const char *meaning)
{
    if (plot->kept_latest) {
        g_array_index(latest_marks(plot), tl_mark, plot->latest).flagged = true;
        plot->flag_meaning = keep(plot, meaning, LABEL_LIMIT);
    }
}

void tl_plot_tick(tl_plot *plot, double x, const char *label)
{
    guint index = plot->ticks->len;
    while (index > 0 && g_array_index(plot->ticks, tl_tick, index - 1).place > x) {
        index--;
    }
    if (index == 0 || g_array_index(plot->ticks, tl_tick, index - 1).place < x) {
        tl_tick tick = {x, keep(plot, label, ROW_LIMIT)};
        g_array_insert_val(plot->ticks, index, tick);
    }
}

void tl_plot_reach(tl_plot *plot, double value)
{
    plot->reach = value;
}

void tl_plot_separate_spans(tl_plot *plot)
{
    plot->separates_spans = true;
}

bool tl_plot_is_empty(const tl_plot *plot)
{
    for (guint i = 0; i < plot->series->len; i++) {
        const tl_series *series = &g_array_index(plot->series, tl_series, i);
        if (!series->is_guide && series->marks->len > 0) {
            return false;
        }
    }
    return true;
}

static bool write_file(const char *folder, const tl_plot *plot, const char *extension,
                       const char *contents, GError **error)
{
    g_autofree char *name = g_strconcat(plot->name, ".", extension, NULL);
    return tl_write_file(folder, name, contents, error);
}

static void remove_files(const char *folder, const tl_plot *plot)
{
    static const char *const extensions[] = {"dat", "gp", "svg", "pdf"};
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++) {
        g_autofree char *path = g_strdup_printf("%s/%s.%s", folder, plot->name, extensions[i]);
        g_unlink(path);
    }
}

static bool run_gnuplot(const char *folder, char **arguments, GError **error)
{
    g_autofree char *complaints = NULL;
    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (!g_spawn_sync(folder, arguments, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL,
                      NULL, NULL, NULL, &complaints, &status, &cause)) {
        return tl_give_up(error, "the figures need gnuplot: %s", cause->message);
    }
    if (!g_spawn_check_wait_status(status, NULL)) {
        /* The cause is on the last line, below an echo of the command. */
        const char *last_line = strrchr(g_strstrip(complaints), '\n');
        return tl_give_up(error, "gnuplot failed in %s: %s", folder,
                          last_line == NULL ? complaints : last_line + 1);
    }
    return true;
}

/* Cairo stamps a PDF with the time, and gnuplot cannot tell it not to. The entry is overwritten
 * with spaces, since a PDF finds its objects by their offsets. */
static bool erase_date(const char *folder, const tl_plot *plot, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/%s.pdf", folder, plot->name);
    g_autofree char *bytes = NULL;
    gsize size = 0;
    g_autoptr(GError) cause = NULL;
    if (!g_file_get_contents(path, &bytes, &size, &cause)) {
        return tl_give_up(error, "%s", cause->message);
    }
    static const char opening[] = "/CreationDate (";
    char *start = memmem(bytes, size, opening, strlen(opening));
    const char *end = start != NULL ? strchr(start, ')') : NULL;
    if (end == NULL) {
        return true;
    }
    memset(start, ' ', (size_t)(end + 1 - start));
    return tl_write_bytes(path, bytes, size, error);
}

bool tl_plots_draw(const char *folder, tl_plot *const *plots, size_t count, GError **error)
{
    if (!tl_make_folder(folder, error)) {
        return false;
    }
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(arguments, g_strdup("gnuplot"));
    g_ptr_array_add(arguments, g_strdup("--default-settings"));
    guint options = arguments->len;
    for (size_t i = 0; i < count; i++) {
        if (tl_plot_is_empty(plots[i])) {
            remove_files(folder, plots[i]);
            continue;
        }
        drop_empty_series(plots[i]);
        g_autofree char *data = tl_plot_data(plots[i]);
        g_autofree char *script = tl_plot_script(plots[i]);
        if (!write_file(folder, plots[i], "dat", data, error) ||
            !write_file(folder, plots[i], "gp", script, error)) {
            return false;
        }
        g_ptr_array_add(arguments, g_strdup_printf("./%s.gp", plots[i]->name));
    }
    if (arguments->len == options) {
        return true;
    }
    g_ptr_array_add(arguments, NULL);
    bool is_drawn = run_gnuplot(folder, (char **)arguments->pdata, error);
    for (size_t i = 0; i < count && is_drawn; i++) {
        is_drawn = tl_plot_is_empty(plots[i]) || erase_date(folder, plots[i], error);
    }
    return is_drawn;
}
