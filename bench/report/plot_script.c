/* Lays a plot out and writes its gnuplot script. Lengths are in the pixels of the SVG file. */
#include "bench/report/names.h"
#include "bench/report/plot_layout.h"

#include <math.h>
#include <string.h>

#define WIDTH 720
#define HEADING_HEIGHT 62
#define AXIS_HEIGHT 58 /* The ticks and the label under the frame. */
#define FRAME_HEIGHT 290
#define MARGIN 16
#define RIGHT_MARGIN 30
#define LEGEND_ROW_HEIGHT 22
#define LEGEND_SAMPLE_WIDTH 50
#define CHARACTER_WIDTH 7
#define CROWDED_MARKS 14 /* More on a line than this are drawn smaller. */

/* With a decimal point in every locale. */
number tl_decimal(double value)
{
    number result;
    g_ascii_formatd(result.text, sizeof result.text, "%.7g", value);
    return result;
}

/* Between double quotes gnuplot runs backticks and reads escapes, so those go in octal; an escape
 * that starts with 0 takes four digits. The label of a tick is also a format. */
void tl_layout_write_quoted(layout *figure, const char *text, bool is_format)
{
    WRITE(figure, "\"");
    for (const char *at = text; *at != '\0'; at++) {
        if (strchr("\"`\\", *at) != NULL) {
            WRITE(figure, *at < 0100 ? "\\%04o" : "\\%03o", (unsigned)*at);
        } else if (*at == '%' && is_format) {
            WRITE(figure, "%%%%");
        } else if (*at == '&' && at[1] == '#') {
            /* The SVG terminal would pass this on as a character reference. */
            WRITE(figure, "&\u2060");
        } else {
            g_string_append_c(figure->script, *at);
        }
    }
    WRITE(figure, "\"");
}

static double text_width(const char *text)
{
    return (double)tl_name_width(text) * CHARACTER_WIDTH;
}

bool tl_layout_has_whiskers(const layout *figure)
{
    for (guint i = 0; i < figure->plot->series->len && figure->plot->kind < TL_PLOT_STACKS; i++) {
        const GArray *marks = series_at(figure, i)->marks;
        for (guint j = 0; j < marks->len; j++) {
            if (g_array_index(marks, tl_mark, j).value.high >
                g_array_index(marks, tl_mark, j).value.low) {
                return true;
            }
        }
    }
    return false;
}

static void lay_out_legend(layout *figure)
{
    const char *flag_meaning = figure->plot->flag_meaning;
    unsigned entries = (unsigned)(flag_meaning != NULL) + (unsigned)tl_layout_has_whiskers(figure);
    double widest =
        fmax(text_width(flag_meaning != NULL ? flag_meaning : ""), text_width(WHISKER_MEANING));
    for (guint i = 0; i < figure->plot->series->len; i++) {
        entries += series_at(figure, i)->label[0] != '\0';
        widest = fmax(widest, text_width(series_at(figure, i)->label));
    }
    figure->legend_column_width = widest + LEGEND_SAMPLE_WIDTH + 14;
    unsigned fitting = MAX(1, (unsigned)((WIDTH - MARGIN) / figure->legend_column_width));
    figure->legend_rows = (entries + fitting - 1) / fitting;
}

/* Whether the series of a dot plot share rows, and so need lanes of their own within each. */
unsigned tl_layout_lanes_per_row(const layout *figure)
{
    guint marks = 0;
    for (guint i = 0; i < figure->plot->series->len; i++) {
        marks += series_at(figure, i)->marks->len;
    }
    bool shared = figure->plot->kind == TL_PLOT_DOTS && marks > figure->plot->rows->len;
    return shared ? figure->series_count : 1;
}

static void lay_out(layout *figure)
{
    const tl_plot *plot = figure->plot;
    for (guint i = 0; i < plot->series->len; i++) {
        figure->series_count += !series_at(figure, i)->is_guide;
        figure->most_marks = MAX(figure->most_marks, series_at(figure, i)->marks->len);
    }
    figure->marker_scale =
        plot->kind == TL_PLOT_LINES && figure->most_marks > CROWDED_MARKS ? 0.6 : 1;
    lay_out_legend(figure);
    figure->values = tl_plot_value_range(plot);
    if (tl_plot_has_rows(plot)) {
        double widest = 0;
        for (guint i = 0; i < plot->rows->len; i++) {
            widest = fmax(widest, text_width(plot->rows->pdata[i]));
        }
        figure->left = widest + (plot->y.label[0] != '\0' ? 56 : 28);
        figure->row_height = plot->kind == TL_PLOT_SPANS
                                 ? CLAMP(384.0 / plot->rows->len, 3, 28)
                                 : 16 + 11.0 * tl_layout_lanes_per_row(figure);
        figure->frame_height = fmax(figure->row_height * plot->rows->len, 56);
    } else {
        figure->places = tl_plot_place_range(plot);
        figure->left = 98;
        figure->frame_height = FRAME_HEIGHT;
    }
    figure->frame_width = WIDTH - figure->left - RIGHT_MARGIN;
    figure->height = ceil(HEADING_HEIGHT + figure->frame_height + AXIS_HEIGHT +
                          LEGEND_ROW_HEIGHT * figure->legend_rows + 8);
}

static number from_top(const layout *figure, double pixels)
{
    return tl_decimal(1 - pixels / figure->height);
}

static void write_frame(layout *figure)
{
    double bottom = HEADING_HEIGHT + figure->frame_height;
    WRITE(figure, "set label ");
    tl_layout_write_quoted(figure, figure->plot->title, false);
    WRITE(figure, " at screen 0.02,%s font \"Helvetica Bold,16\"\n", from_top(figure, 18).text);
    WRITE(figure, "set label ");
    tl_layout_write_quoted(figure, figure->plot->subtitle, false);
    WRITE(figure, " at screen 0.02,%s textcolor rgb \"#555555\"\n", from_top(figure, 39).text);
    WRITE(figure, "set lmargin at screen %s\nset rmargin at screen %s\n",
          tl_decimal(figure->left / WIDTH).text, tl_decimal(1 - (double)RIGHT_MARGIN / WIDTH).text);
    WRITE(figure, "set tmargin at screen %s\nset bmargin at screen %s\n",
          from_top(figure, HEADING_HEIGHT).text, from_top(figure, bottom).text);
    WRITE(figure, "set border 3 linecolor rgb \"#555555\"\n"
                  "set tics nomirror out scale 0.5,0 textcolor rgb \"#222222\"\n"
                  "set errorbars 0.6 dashtype solid\nset clip two\n"
                  "set style fill solid noborder\n");
    /* An interval blanks a disc of this size around its point, and the markers beneath with it. A
     * size of 0 would mean the default. */
    WRITE(figure, "set pointintervalbox 0.1\n");
    WRITE(figure, "set grid %s back linetype 1 linecolor rgb \"#e4e4e4\"\n",
          tl_plot_has_rows(figure->plot) ? "xtics" : "xtics ytics");
    WRITE(figure, "set key Left reverse samplen %d\n", figure->plot->kind <= TL_PLOT_STEPS ? 3 : 1);
}

/* gnuplot's own legend guesses widths, and can run off the figure. */
void tl_layout_write_legend_place(layout *figure)
{
    unsigned column = figure->legend_entries / figure->legend_rows;
    unsigned row = figure->legend_entries % figure->legend_rows;
    figure->legend_entries++;
    double x = MARGIN + LEGEND_SAMPLE_WIDTH + column * figure->legend_column_width;
    double y =
        HEADING_HEIGHT + figure->frame_height + AXIS_HEIGHT + LEGEND_ROW_HEIGHT * (row + 0.5);
    WRITE(figure, " at %s,%s", tl_decimal(x / WIDTH).text, from_top(figure, y).text);
}

static void write_tick(layout *figure, const char *label, double place)
{
    WRITE(figure, g_str_has_suffix(figure->script->str, "(") ? "" : ", ");
    tl_layout_write_quoted(figure, label, true);
    WRITE(figure, " %s", tl_decimal(place).text);
}

/* Leaves out those that would overprint the one before. */
static void write_named_ticks(layout *figure, tl_range range)
{
    double free_from = -INFINITY;
    for (guint i = 0; i < figure->plot->ticks->len; i++) {
        const tl_tick *tick = &g_array_index(figure->plot->ticks, tl_tick, i);
        double middle = tl_axis_share(figure->plot->x, range, tick->place) * figure->frame_width;
        double reach = text_width(tick->label) / 2 + 5;
        if (middle - reach >= free_from) {
            write_tick(figure, tick->label, tick->place);
            free_from = middle + reach;
        }
    }
}

static void start_axis(layout *figure, char letter, const char *label, tl_range range)
{
    WRITE(figure, "set label ");
    tl_layout_write_quoted(figure, label, false);
    if (letter == 'x') {
        WRITE(figure, " at graph 0.5, screen %s center",
              from_top(figure, HEADING_HEIGHT + figure->frame_height + 42).text);
    } else {
        WRITE(figure, " at screen 0.028, graph 0.5 center rotate by 90");
    }
    WRITE(figure, "\nset %crange [%s:%s]\nset %ctics (", letter, tl_decimal(range.low).text,
          tl_decimal(range.high).text, letter);
}

static void write_axis(layout *figure, char letter, tl_axis axis, tl_range range)
{
    if (axis.logarithmic) {
        WRITE(figure, "set logscale %c\n", letter);
    }
    start_axis(figure, letter, axis.label, range);
    if (letter == 'x' && figure->plot->ticks->len > 0) {
        write_named_ticks(figure, range);
    } else {
        g_autoptr(GArray) ticks = tl_axis_ticks(axis, range);
        for (guint i = 0; i < ticks->len; i++) {
            double place = g_array_index(ticks, double, i);
            write_tick(figure, tl_quantity_brief(place, axis.unit).text, place);
        }
    }
    WRITE(figure, ")\n");
}

static void write_rows(layout *figure)
{
    const GPtrArray *rows = figure->plot->rows;
    start_axis(figure, 'y', figure->plot->y.label, (tl_range){rows->len - 0.5, -0.5});
    guint stride = 1;
    while (figure->row_height * stride < 16) {
        stride *= 2;
    }
    for (guint i = 0; i < rows->len; i += stride) {
        write_tick(figure, rows->pdata[i], i);
    }
    WRITE(figure, ") scale 0\n");
    if (tl_layout_lanes_per_row(figure) > 1) {
        WRITE(figure,
              "set for [row=1:%u] arrow from graph 0, first row - 0.5 to graph 1, first row - 0.5 "
              "nohead back linecolor rgb \"#bbbbbb\"\n",
              rows->len - 1);
    }
}

char *tl_plot_script(const tl_plot *plot)
{
    layout whole = {.plot = plot, .script = g_string_new(NULL)};
    layout *figure = &whole;
    lay_out(figure);
    WRITE(figure, "# To redraw, run this in the same folder: gnuplot %s.gp\n", plot->name);
    WRITE(figure, "reset\nset encoding utf8\ndata = \"%s.dat\"\n", plot->name);
    WRITE(figure, "set terminal svg size %d,%d dynamic noenhanced font \"Helvetica,13\"", WIDTH,
          (int)figure->height);
    WRITE(figure, " background \"white\"\nset output \"%s.svg\"\n", plot->name);
    write_frame(figure);
    WRITE(figure, "set xtics offset 0,0.25\n");
    if (tl_plot_has_rows(plot)) {
        write_axis(figure, 'x', plot->x, figure->values);
        write_rows(figure);
    } else {
        write_axis(figure, 'x', plot->x, figure->places);
        write_axis(figure, 'y', plot->y, figure->values);
    }
    tl_layout_write_series(figure);
    WRITE(figure, "\nset terminal pdfcairo size %sin,%sin noenhanced font \"Helvetica,13\"",
          tl_decimal(WIDTH / 100.0).text, tl_decimal(figure->height / 100).text);
    WRITE(figure, " fontscale 0.54 linewidth 1.2 dashlength 2 pointscale 1\n");
    WRITE(figure, "set output \"%s.pdf\"\nreplot\nunset output\n", plot->name);
    return g_string_free(figure->script, FALSE);
}
