/* The figures of tasklab bench. */
#include <math.h>
#include <string.h>

#include "bench/report/plot.h"
#include "bench/speed/speed.h"

typedef struct canvas {
    const GPtrArray *races;
    GPtrArray *libraries; /* Their names, tasklab first. A library's place is its style. */
    GPtrArray *plots;
    const char *subtitle;
} canvas;

static const tl_axis no_axis = {NULL, TL_UNIT_PLAIN, false};

static tl_plot *add_plot(canvas *all, tl_plot_kind kind, const char *name, const char *title,
                         tl_axis x, tl_axis y)
{
    tl_plot *plot = tl_plot_new(kind, name, title, all->subtitle, x, y);
    g_ptr_array_add(all->plots, plot);
    return plot;
}

/* A library's contender in a race, if it has a result. */
static const tl_contender *leader_of(const tl_race *race, const char *library)
{
    for (unsigned index = 0; index < race->leaders->len; index++) {
        const tl_contender *leader = race->leaders->pdata[index];
        if (strcmp(leader->library, library) == 0 && leader->objection == NULL) {
            return leader;
        }
    }
    return NULL;
}

/* An efficiency curve's label says where it crosses one half. */
static char *label_of(const tl_race *race, const tl_contender *leader)
{
    double score = tl_contender_score(leader).value;
    if (race->shape->score != TL_SCORE_GRAIN || !isfinite(score)) {
        return g_strdup(leader->library);
    }
    return g_strdup_printf("%s: 50%% from %s", leader->library,
                           tl_quantity_of(score, TL_UNIT_NANOSECONDS).text);
}

typedef void (*marker)(tl_plot *plot, const tl_race *race, const tl_contender *leader);

/* Draws a series for each library, from the races that have this score and, unless NULL, group. */
static void draw_libraries(const canvas *all, tl_plot *plot, tl_score score, const char *group,
                           marker mark)
{
    for (unsigned style = 0; style < all->libraries->len; style++) {
        const char *library = all->libraries->pdata[style];
        bool is_started = false;
        for (unsigned index = 0; index < all->races->len; index++) {
            const tl_race *race = all->races->pdata[index];
            const tl_contender *leader = leader_of(race, library);
            if (leader == NULL || race->shape->score != score ||
                (group != NULL && strcmp(race->shape->group, group) != 0)) {
                continue;
            }
            if (!is_started) {
                g_autofree char *label = label_of(race, leader);
                tl_plot_series(plot, label, style);
                is_started = true;
            }
            mark(plot, race, leader);
        }
    }
}

/* The legend calls every bar a 95% interval, which the range of a few rounds is not. */
static tl_estimate drawable(const tl_contender *leader, tl_estimate estimate)
{
    return leader->scores->len >= TL_FULL_ROUNDS ? estimate : tl_estimate_of(estimate.value);
}

static void mark_score(tl_plot *plot, const tl_race *race, const tl_contender *leader)
{
    tl_plot_row(plot, race->shape->name, drawable(leader, tl_contender_score(leader)));
}

static void mark_curve(tl_plot *plot, const tl_race *race, const tl_contender *leader)
{
    (void)race;
    for (size_t place = 0; place < tl_contender_sizes(leader); place++) {
        tl_plot_point(plot, tl_contender_counter(leader, place, "body_ns").value,
                      drawable(leader, tl_contender_counter(leader, place, "efficiency")));
    }
}

static void mark_wake(tl_plot *plot, const tl_race *race, const tl_contender *leader)
{
    (void)race;
    tl_plot_point(plot, tl_contender_figure(leader, "idle_cpu"),
                  drawable(leader, tl_contender_score(leader)));
}

static void draw_times(canvas *all)
{
    static const char *const groups[][2] = {
        {"core", "Cost of a task with an empty body"},
        {"uneven", "Cost of a task in uneven work"},
        {"crowded", "Cost of a task with four workers for each core"},
        {"features", "Cost of an operation, feature by feature"},
        {"simulator", "Cost of simulating a task"},
    };
    tl_axis time = {"Time per task (less is better)", TL_UNIT_NANOSECONDS, true};
    for (size_t index = 0; index < G_N_ELEMENTS(groups); index++) {
        tl_plot *plot =
            add_plot(all, TL_PLOT_DOTS, groups[index][0], groups[index][1], time, no_axis);
        draw_libraries(all, plot, TL_SCORE_TIME, groups[index][0], mark_score);
    }
}

static tl_estimate speedup_of(const tl_race *race)
{
    return drawable(race->rival, drawable(race->leaders->pdata[0], race->speedup));
}

static tl_estimate target_of(const tl_race *race)
{
    const tl_bench_goal *goal = race->shape->goal;
    return tl_estimate_of(goal != NULL && goal->speedup > 0 ? goal->speedup : NAN);
}

/* A series with a row for each race against a peer. */
static void draw_compared(const canvas *all, tl_plot *plot, const char *label, unsigned style,
                          tl_estimate (*figure_of)(const tl_race *race))
{
    tl_plot_series(plot, label, style);
    for (unsigned index = 0; index < all->races->len; index++) {
        const tl_race *race = all->races->pdata[index];
        if (!race->shape->has_no_peers && isfinite(race->speedup.value) &&
            !isnan(figure_of(race).value)) {
            g_autofree char *row =
                g_strdup_printf("%s (%s)", race->shape->name, race->rival->library);
            tl_plot_row(plot, row, figure_of(race));
        }
    }
}

static void draw_speedups(canvas *all)
{
    tl_axis ratio = {"The peer's figure over tasklab's (above 1, tasklab is ahead)", TL_UNIT_PLAIN,
                     true};
    tl_plot *plot =
        add_plot(all, TL_PLOT_DOTS, "speedup", "tasklab against the best peer", ratio, no_axis);
    draw_compared(all, plot, "Measured", 0, speedup_of);
    draw_compared(all, plot, "Target", 1, target_of);
}

static void draw_efficiency(canvas *all)
{
    tl_plot *plot = add_plot(all, TL_PLOT_LINES, "efficiency", "Efficiency on a stencil graph",
                             (tl_axis){"Task size", TL_UNIT_NANOSECONDS, true},
                             (tl_axis){"Work over core time", TL_UNIT_FRACTION, false});
    draw_libraries(all, plot, TL_SCORE_GRAIN, NULL, mark_curve);
    for (unsigned index = 0; index < all->races->len; index++) {
        const tl_race *race = all->races->pdata[index];
        const tl_contender *ours = leader_of(race, TL_OURS);
        if (race->shape->score == TL_SCORE_GRAIN && ours != NULL) {
            tl_plot_guide(plot, "50%");
            for (size_t place = 0; place < tl_contender_sizes(ours); place++) {
                tl_plot_point(plot, tl_contender_counter(ours, place, "body_ns").value,
                              tl_estimate_of(TL_EFFICIENT));
            }
        }
    }
}

static void draw_wakes(canvas *all)
{
    tl_plot *plot = add_plot(all, TL_PLOT_SCATTER, "wake", "Waking after 2 ms of idleness",
                             (tl_axis){"Share of a core used meanwhile", TL_UNIT_FRACTION, true},
                             (tl_axis){"Latency", TL_UNIT_NANOSECONDS, false});
    draw_libraries(all, plot, TL_SCORE_LATENCY, NULL, mark_wake);
}

bool tl_bench_plot(const tl_bench *bench, const GPtrArray *races, const char *folder,
                   GError **error)
{
    g_autofree char *subtitle =
        g_strdup_printf("Measured on %u core%s; medians", bench->cpus, bench->cpus > 1 ? "s" : "");
    g_autoptr(GPtrArray) libraries = g_ptr_array_new();
    g_autoptr(GPtrArray) plots = g_ptr_array_new_with_free_func((GDestroyNotify)tl_plot_free);
    for (unsigned index = 0; index < races->len; index++) {
        const tl_race *race = races->pdata[index];
        for (unsigned place = 0; place < race->leaders->len; place++) {
            const tl_contender *leader = race->leaders->pdata[place];
            if (!g_ptr_array_find_with_equal_func(libraries, leader->library, g_str_equal, NULL)) {
                g_ptr_array_add(libraries, leader->library);
            }
        }
    }
    canvas all = {races, libraries, plots, subtitle};
    draw_times(&all);
    draw_speedups(&all);
    draw_efficiency(&all);
    draw_wakes(&all);
    return tl_plots_draw(folder, (tl_plot *const *)plots->pdata, plots->len, error);
}
