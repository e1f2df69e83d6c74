/* Figures of a metric against a number that the experiment varies, with a line for each strategy.
 */
#include "bench/experiment/json.h"
#include "bench/report/dimensions.h"
#include "bench/report/figures.h"
#include "bench/report/parts.h"
#include "bench/report/ranking.h"
#include "sim/input/quantity.h"

#include <math.h>
#include <string.h>

/* The most figures of one kind, and the most values that each get a tick. */
enum {
    PANEL_LIMIT = 6,
    NAMED_TICK_LIMIT = 16
};

/* Reads "16", "0.8" or "100us". NaN for anything else. */
static double place_of(const char *text, tl_unit *unit)
{
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    if (end != text && *end == '\0') {
        return number;
    }
    int64_t time_ns = 0;
    if (tl_parse_time(tl_span_of(text), 0, &time_ns) != TL_PARSED) {
        return NAN;
    }
    *unit = TL_UNIT_NANOSECONDS;
    return (double)time_ns;
}

/* Values that double or more from one to the next are best spaced by their logarithms. */
static bool suits_logarithms(const GArray *places)
{
    double least = INFINITY;
    double most = 0;
    double sum = 0;
    for (guint i = 0; i < places->len; i++) {
        least = fmin(least, g_array_index(places, double, i));
        most = fmax(most, g_array_index(places, double, i));
        sum += g_array_index(places, double, i);
    }
    return least > 0 && most >= 4 * least && sum / places->len < least + 0.45 * (most - least);
}

/* Contests that differ in one dimension only. */
typedef struct panel {
    const char *dimension;
    GPtrArray *contests;
    GArray *places; /* Of doubles, one for each contest. */
    tl_unit unit;
} panel;

static void free_panel(void *data)
{
    g_ptr_array_unref(((panel *)data)->contests);
    g_array_unref(((panel *)data)->places);
    g_free(data);
}

static GPtrArray *find_panels(const tl_part *part, const char *dimension)
{
    GPtrArray *panels = g_ptr_array_new_with_free_func(free_panel);
    g_autoptr(GHashTable) by_rest = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < part->contests->len; i++) {
        tl_contest *contest = tl_contest_at(part, i);
        tl_unit unit = strcmp(dimension, "workload.rate") == 0 ? TL_UNIT_PER_SECOND : TL_UNIT_PLAIN;
        double place = place_of(tl_json_text_or_empty(contest->dimensions, dimension), &unit);
        if (!isfinite(place)) {
            continue;
        }
        g_autofree char *rest = tl_contest_name(contest, dimension);
        panel *found = g_hash_table_lookup(by_rest, rest);
        if (found == NULL) {
            found = g_new(panel, 1);
            *found = (panel){dimension, g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof place),
                             unit};
            g_ptr_array_add(panels, found);
            g_hash_table_insert(by_rest, g_steal_pointer(&rest), found);
        }
        found->unit = MAX(found->unit, unit); /* A time of 0 needs no unit. */
        g_ptr_array_add(found->contests, contest);
        g_array_append_val(found->places, place);
    }
    for (guint i = panels->len; i > 0; i--) {
        if (((panel *)panels->pdata[i - 1])->contests->len < 2) {
            g_ptr_array_remove_index(panels, i - 1);
        }
    }
    return panels;
}

static const char *axis_label(const char *dimension)
{
    static const char *const labels[][2] = {
        {"cores", "Cores"},
        {"threads", "Threads"},
        {"workload.load", "Offered load (1 is all the cores' time)"},
        {"workload.rate", "Arrivals per second"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        if (strcmp(dimension, labels[i][0]) == 0) {
            return labels[i][1];
        }
    }
    return tl_dimension_name(dimension);
}

static bool any_look_alike(const panel *along)
{
    for (guint i = 0; i < along->places->len; i++) {
        double place = g_array_index(along->places, double, i);
        for (guint j = 0; j < i; j++) {
            double other = g_array_index(along->places, double, j);
            if (place != other && strcmp(tl_quantity_brief(place, along->unit).text,
                                         tl_quantity_brief(other, along->unit).text) == 0) {
                return true;
            }
        }
    }
    return false;
}

static void add_ticks(tl_plot *plot, const panel *along)
{
    bool needs_digits = any_look_alike(along);
    for (guint i = 0; i < along->places->len; i++) {
        double place = g_array_index(along->places, double, i);
        tl_quantity label = needs_digits ? tl_quantity_precise(place, along->unit)
                                         : tl_quantity_brief(place, along->unit);
        if (along->unit == TL_UNIT_PLAIN && place == floor(place) && fabs(place) < 1e4) {
            g_snprintf(label.text, sizeof label.text, "%.0f", place);
        }
        tl_plot_tick(plot, place, label.text);
    }
}

static tl_plot *start_plot(tl_figures *figures, const panel *along, const tl_contest *contest,
                           tl_topic topic, const char *quantity, tl_axis y)
{
    const char *name = tl_dimension_name(along->dimension);
    g_autofree char *title = g_strdup_printf("%s against %s", quantity, name);
    g_autofree char *stem = g_ascii_strdown(title, -1);
    g_autofree char *detail = tl_contest_name(contest, along->dimension);
    g_autofree char *subtitle = tl_contest_describe(contest, along->dimension);
    tl_axis x = {axis_label(along->dimension), along->unit, suits_logarithms(along->places)};
    tl_plot *plot =
        tl_figures_add(figures, (tl_heading){topic, contest->part, stem, detail, title, subtitle},
                       TL_PLOT_LINES, x, y);
    if (along->contests->len <= NAMED_TICK_LIMIT) {
        add_ticks(plot, along);
    }
    return plot;
}

/* With a baseline, the values are ratios to it. */
static void add_lines(tl_plot *plot, const panel *along, const GPtrArray *chosen, tl_metric metric,
                      const tl_entry *baseline)
{
    for (guint i = 0; i < chosen->len; i++) {
        const tl_entry *strategy = chosen->pdata[i];
        tl_plot_series(plot, strategy->label, strategy->style);
        for (guint j = 0; j < along->contests->len; j++) {
            GHashTable *entries = ((const tl_contest *)along->contests->pdata[j])->entry_by_label;
            const tl_entry *entry = g_hash_table_lookup(entries, strategy->label);
            const tl_entry *other =
                baseline == NULL ? entry : g_hash_table_lookup(entries, baseline->label);
            if (entry == NULL || other == NULL) {
                continue;
            }
            tl_estimate value = entry->means[metric];
            if (baseline != NULL) {
                g_autoptr(GArray) ratios = tl_entry_ratios(entry, other, metric);
                value = tl_estimate_geometric_mean((void *)ratios->data, ratios->len);
            }
            tl_plot_point(plot, g_array_index(along->places, double, j), value);
            tl_plot_flag_saturated(plot, entry);
        }
    }
}

static double widest_gap(const panel *along)
{
    double widest = 0;
    for (guint i = 0; i < along->contests->len; i++) {
        widest = fmax(widest, tl_contest_gap(along->contests->pdata[i]));
    }
    return widest;
}

static void add_metric(tl_figures *figures, const panel *along, tl_metric metric)
{
    const tl_contest *first = along->contests->pdata[0];
    tl_topic topic = tl_metric_topic(metric);
    g_autoptr(GPtrArray) chosen = tl_figures_choose_entries(figures, topic, along->contests);
    tl_axis y = tl_metric_axis(along->contests, metric);
    const char *quantity = tl_metric_describe(metric)->heading;
    add_lines(start_plot(figures, along, first, topic, quantity, y), along, chosen, metric, NULL);

    /* Where throughput grows manyfold, a gap of a tenth between strategies is too thin to see. */
    if (metric == TL_THROUGHPUT && y.logarithmic && chosen->len > 1 && !first->open_loop &&
        widest_gap(along) < log(2)) {
        const tl_entry *baseline = chosen->pdata[0];
        g_autofree char *label = g_strdup_printf("Ratio to %s", baseline->label);
        tl_plot *plot = start_plot(figures, along, first, topic, "Relative throughput",
                                   (tl_axis){label, TL_UNIT_PLAIN, true});
        add_lines(plot, along, chosen, metric, baseline);
    }
}

static bool any_is_ranked_by(const GPtrArray *contests, tl_metric metric)
{
    for (guint i = 0; i < contests->len; i++) {
        if (((const tl_contest *)contests->pdata[i])->ranked_by == metric) {
            return true;
        }
    }
    return false;
}

static void add_panel(tl_figures *figures, const panel *along)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tl_drawn_metrics); i++) {
        tl_metric metric = tl_drawn_metrics[i];
        bool is_shown = false;
        for (guint j = 0; j < along->contests->len; j++) {
            is_shown |= tl_contest_shows(along->contests->pdata[j], metric);
        }
        /* Latencies that are all saturated say little, and are drawn only for want of others. */
        const tl_part *part = ((const tl_contest *)along->contests->pdata[0])->part;
        if (metric == TL_RESPONSE_P99 && any_is_ranked_by(part->contests, metric)) {
            is_shown = any_is_ranked_by(along->contests, metric);
        }
        if (is_shown) {
            add_metric(figures, along, metric);
        }
    }
}

static guint most_points(const GPtrArray *panels)
{
    guint most = 0;
    for (guint i = 0; i < panels->len; i++) {
        most = MAX(most, ((const panel *)panels->pdata[i])->contests->len);
    }
    return most;
}

bool tl_figures_add_curves(tl_figures *figures, const tl_part *part)
{
    /* The dimension with the most values gets the most figures; the others show the same runs. */
    guint longest = 0;
    for (guint i = 0; i < part->varying->len; i++) {
        g_autoptr(GPtrArray) panels = find_panels(part, part->varying->pdata[i]);
        longest = MAX(longest, most_points(panels));
    }

    g_autoptr(GHashTable) covered = g_hash_table_new(NULL, NULL);
    /* From the back, because cores and threads come last and are the first to be asked about. */
    for (guint i = part->varying->len; i > 0; i--) {
        const char *dimension = part->varying->pdata[i - 1];
        g_autoptr(GPtrArray) panels = find_panels(part, dimension);
        guint points = most_points(panels);
        g_autoptr(GPtrArray) chosen = tl_spread_out(panels, points == longest ? PANEL_LIMIT
                                                            : points > 2      ? PANEL_LIMIT / 2
                                                                              : 1);
        if (chosen->len < panels->len) {
            tl_figures_note(figures, TL_TOPIC_THROUGHPUT,
                            "Of %u possible %s figures against %s, the page shows %u.", panels->len,
                            part->mode_name, tl_dimension_name(dimension), chosen->len);
        }
        for (guint j = 0; j < chosen->len; j++) {
            add_panel(figures, chosen->pdata[j]);
        }
        for (guint j = 0; j < panels->len; j++) {
            const GPtrArray *contests = ((const panel *)panels->pdata[j])->contests;
            for (guint k = 0; k < contests->len; k++) {
                g_hash_table_add(covered, contests->pdata[k]);
            }
        }
    }
    return g_hash_table_size(covered) == part->contests->len;
}

/* A label is its choices joined by " + ". Returns it without the choice "SETTING=VALUE", or NULL if
 * it has no such choice with a number for its value. */
static char *take_setting(const char *label, const char *setting, double *place, tl_unit *unit)
{
    g_auto(GStrv) choices = g_strsplit(label, " + ", -1);
    g_autoptr(GString) rest = g_string_new(NULL);
    size_t length = strlen(setting);
    *place = NAN;
    for (size_t i = 0; choices[i] != NULL; i++) {
        if (strncmp(choices[i], setting, length) == 0 && choices[i][length] == '=') {
            *place = place_of(choices[i] + length + 1, unit);
        } else {
            g_string_append_printf(rest, "%s%s", rest->len > 0 ? " + " : "", choices[i]);
        }
    }
    return isfinite(*place) ? g_strdup(rest->str) : NULL;
}

static void add_setting(tl_figures *figures, tl_contest *contest, const char *setting)
{
    g_autoptr(GPtrArray) contests = g_ptr_array_new();
    g_ptr_array_add(contests, contest);
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(double));
    panel along = {setting, contests, places,
                   g_str_has_suffix(setting, "_ns") ? TL_UNIT_NANOSECONDS : TL_UNIT_PLAIN};
    g_autoptr(GPtrArray) all = tl_contest_entries_by_style(contest);
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    g_autoptr(GPtrArray) rests = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < all->len; i++) {
        double place = NAN;
        char *rest = take_setting(((tl_entry *)all->pdata[i])->label, setting, &place, &along.unit);
        if (rest != NULL) {
            g_ptr_array_add(entries, all->pdata[i]);
            g_ptr_array_add(rests, rest);
            g_array_append_val(places, place);
        }
    }
    if (entries->len < 3) {
        return;
    }

    tl_metric metric = contest->ranked_by;
    tl_plot *plot =
        start_plot(figures, &along, contest, tl_metric_topic(metric),
                   tl_metric_describe(metric)->heading, tl_metric_axis(contests, metric));
    g_autoptr(GHashTable) drawn = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < entries->len && g_hash_table_size(drawn) < TL_SERIES_LIMIT; i++) {
        if (!g_hash_table_add(drawn, rests->pdata[i])) {
            continue;
        }
        tl_plot_series(plot, rests->pdata[i], g_hash_table_size(drawn) - 1);
        for (guint j = i; j < entries->len; j++) {
            const tl_entry *entry = entries->pdata[j];
            if (strcmp(rests->pdata[i], rests->pdata[j]) == 0) {
                tl_plot_point(plot, g_array_index(places, double, j), entry->means[metric]);
                tl_plot_flag_saturated(plot, entry);
            }
        }
    }
}

void tl_figures_add_setting_curves(tl_figures *figures, tl_contest *contest)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < contest->entries->len; i++) {
        g_auto(GStrv) choices = g_strsplit(tl_entry_at(contest, i)->label, " + ", -1);
        for (size_t j = 0; choices[j] != NULL && g_hash_table_size(seen) < PANEL_LIMIT; j++) {
            char *equals = strchr(choices[j], '=');
            if (equals != NULL) {
                *equals = '\0';
                if (g_hash_table_add(seen, g_strdup(choices[j]))) {
                    add_setting(figures, contest, choices[j]);
                }
            }
        }
    }
}
