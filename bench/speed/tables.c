/* The results of tasklab bench, as tables. */
#include <math.h>
#include <stdio.h>

#include "bench/experiment/here.h"
#include "bench/experiment/json.h"
#include "bench/experiment/kit.h"
#include "bench/report/names.h"
#include "bench/report/table.h"
#include "bench/speed/speed.h"
#include "sim/input/document.h"

static tl_quantity score_text(const tl_bench_shape *shape, double score)
{
    tl_quantity text = {"never"};
    if (shape->score == TL_SCORE_MEMORY && isfinite(score)) {
        snprintf(text.text, sizeof text.text, "%.0f B", score);
    } else if (!isinf(score)) {
        text = tl_quantity_of(score, TL_UNIT_NANOSECONDS);
    }
    return text;
}

static void add_blank(tl_table *table)
{
    tl_table_cell(table, "%s", "");
}

static void add_number(tl_table *table, const char *unit, double value)
{
    if (isnan(value)) {
        add_blank(table);
    } else {
        tl_table_cell(table, "%.2f%s", value, unit);
    }
}

static void add_score(tl_table *table, const tl_bench_shape *shape, const tl_contender *contender)
{
    tl_estimate score = tl_contender_score(contender);
    tl_table_cell(table, "%s", score_text(shape, score.value).text);
    if (tl_estimate_has_interval(score)) {
        tl_table_cell(table, "%s to %s", score_text(shape, score.low).text,
                      score_text(shape, score.high).text);
    } else {
        add_blank(table);
    }
}

static void add_shares(tl_table *table, const tl_contender *contender)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (!isnan(tl_contender_figure(contender, "share_caller"))) {
        g_string_append_printf(text, "%3.0f;",
                               100 * tl_contender_figure(contender, "share_caller"));
    }
    for (unsigned place = 1; !isnan(tl_contender_share(contender, place)); place++) {
        g_string_append_printf(text, " %3.0f", 100 * tl_contender_share(contender, place));
    }
    tl_table_cell(table, "%s", text->str);
}

static void add_remark(tl_table *table, const tl_contender *contender)
{
    if (contender->objection != NULL) {
        g_autofree char *printable = tl_name_printable(contender->objection);
        tl_table_cell(table, "%s: %s", contender->has_failed ? "failed" : "no result", printable);
    } else if (!isnan(tl_contender_figure(contender, "idle_cpu"))) {
        tl_table_cell(
            table, "idle at %s of a core",
            tl_quantity_of(tl_contender_figure(contender, "idle_cpu"), TL_UNIT_FRACTION).text);
    } else if (!isnan(tl_contender_figure(contender, "rank_error"))) {
        tl_table_cell(table, "rank error %.2f", tl_contender_figure(contender, "rank_error"));
    } else {
        add_blank(table);
    }
}

static tl_table *new_table(const char *caption, const char *const *headings, const char *alignments)
{
    tl_table *table = tl_table_new(caption);
    for (size_t column = 0; headings[column] != NULL; column++) {
        tl_table_column(table, headings[column],
                        alignments[column] == 'r' ? TL_ALIGN_RIGHT : TL_ALIGN_LEFT);
    }
    return table;
}

static tl_table *libraries_table(const GPtrArray *races)
{
    tl_table *table = new_table("Each library in its best variant (measured)",
                                TL_NAMES("Shape", "Library", "Variant", "Median", "Interval",
                                         "Rounds", "CPUs", "% of tasks", ""),
                                "lllrrrrll");
    for (unsigned index = 0; index < races->len; index++) {
        const tl_race *race = races->pdata[index];
        for (unsigned place = 0; place < race->leaders->len; place++) {
            const tl_contender *leader = race->leaders->pdata[place];
            tl_table_cell(table, "%s", place == 0 ? race->shape->name : "");
            tl_table_cell(table, "%s", leader->library);
            tl_table_cell(table, "%s", leader->variant);
            add_score(table, race->shape, leader);
            tl_table_cell(table, "%u", leader->scores->len);
            add_number(table, "", tl_contender_cpus(leader));
            add_shares(table, leader);
            add_remark(table, leader);
        }
    }
    tl_table_note(
        table, "Times are per task; for loop per round, for wake the latency, for stencil "
               "the smallest task that keeps 50%% efficiency, and for a command the whole call.");
    tl_table_note(table,
                  "Intervals are at least 95%% from 6 rounds on, and the whole range before.");
    tl_table_note(table, "%% of tasks: on the calling thread; on the busiest others.");
    return table;
}

static void add_goal(tl_table *table, const tl_bench_shape *shape)
{
    const tl_bench_goal *goal = shape->goal;
    g_autoptr(GString) text = g_string_new(NULL);
    if (goal->speedup > 0) {
        g_string_printf(text, "%.2gx", goal->speedup);
    } else {
        g_string_assign(text, score_text(shape, goal->limit).text);
    }
    if (goal->aim > 0 && goal->speedup > 0) {
        g_string_append_printf(text, ", aim %.2gx", goal->aim);
    } else if (goal->aim > 0) {
        g_string_append_printf(text, ", aim %s", score_text(shape, goal->aim).text);
    }
    if (goal->idle_cpu > 0) {
        g_string_append_printf(text, ", idle < %g%%", 100 * goal->idle_cpu);
    }
    tl_table_cell(table, "%s", text->str);
}

static void add_verdict(tl_table *table, const tl_race *race)
{
    double idle_cpu = tl_contender_figure(race->leaders->pdata[0], "idle_cpu");
    g_autoptr(GString) text = g_string_new(tl_attainment_name(race->verdict.attainment));
    if (race->verdict.is_within_noise) {
        g_string_append(text, ", within noise");
    }
    if (!isnan(idle_cpu)) {
        g_string_append_printf(text, " (idle %.1f%%)", 100 * idle_cpu);
    }
    tl_table_cell(table, "%s", text->str);
}

static void add_comparison(tl_table *table, const tl_race *race)
{
    const tl_contender *rival = race->rival;
    tl_table_cell(table, "%s", rival != NULL ? rival->library : "");
    tl_table_cell(table, "%s",
                  rival != NULL ? score_text(race->shape, tl_contender_score(rival).value).text
                                : "");
    add_number(table, "x", race->speedup.value);
    if (tl_estimate_has_interval(race->speedup)) {
        tl_table_cell(table, "%.2f to %.2f", race->speedup.low, race->speedup.high);
    } else {
        add_blank(table);
    }
}

static void note_tally(tl_table *table, const tl_bench *bench, const GPtrArray *races)
{
    unsigned counts[TL_GOAL_AIM_REACHED + 1] = {0};
    for (unsigned index = 0; index < races->len; index++) {
        const tl_race *race = races->pdata[index];
        counts[race->verdict.attainment] += race->shape->goal != NULL;
    }
    tl_table_note(table, "Targets: %u reached, %u missed, %u not measured%s.",
                  counts[TL_GOAL_REACHED] + counts[TL_GOAL_AIM_REACHED], counts[TL_GOAL_MISSED],
                  counts[TL_GOAL_UNMEASURED],
                  counts[TL_GOAL_UNMEASURED] > 0 && !bench->with_peers ? " without --peers" : "");
}

static void note_conditions(tl_table *table, const tl_bench *bench)
{
    json_auto_t *host = tl_host_json();
    g_autoptr(GString) software = g_string_new(tl_kit_text("build", "compiler"));
    const char *const *name = bench->with_peers ? tl_kit_list("benchmark", "peers") : NULL;
    for (; name != NULL && *name != NULL; name++) {
        const char *version = tl_peer_version(*name);
        if (version != NULL && g_hash_table_contains(bench->offers, *name)) {
            g_string_append_printf(software, ", %s %s", *name, version);
        }
    }
    tl_table_note(table, "On %u core%s of %s, %s; %s.", bench->cpus, bench->cpus > 1 ? "s" : "",
                  tl_json_text(host, "cpu"), tl_json_text(host, "system"), software->str);
}

static tl_table *targets_table(const tl_bench *bench, const GPtrArray *races)
{
    tl_table *table = new_table("tasklab against its targets (measured)",
                                TL_NAMES("Shape", TL_OURS, "Against", "Its figure", "Speed-up",
                                         "Interval", "Target", "Verdict"),
                                "lrlrrrll");
    for (unsigned index = 0; index < races->len; index++) {
        const tl_race *race = races->pdata[index];
        const tl_bench_shape *shape = race->shape;
        tl_table_cell(table, "%s", shape->name);
        tl_table_cell(table, "%s",
                      score_text(shape, tl_contender_score(race->leaders->pdata[0]).value).text);
        add_comparison(table, race);
        if (shape->goal != NULL) {
            add_goal(table, shape);
            add_verdict(table, race);
        } else {
            add_blank(table);
            add_blank(table);
        }
    }
    note_tally(table, bench, races);
    tl_table_note(
        table, "The speed-up is the other's figure over tasklab's, so above 1 tasklab is ahead.");
    note_conditions(table, bench);
    return table;
}

char *tl_bench_tables(const tl_bench *bench, const GPtrArray *races, bool as_markdown)
{
    g_autoptr(tl_table) libraries = libraries_table(races);
    g_autoptr(tl_table) targets = targets_table(bench, races);
    GString *text = g_string_new(NULL);
    /* What matters most comes first on a page, and last in a terminal. */
    if (as_markdown) {
        tl_table_append_markdown(targets, text);
        g_string_append_c(text, '\n');
        tl_table_append_markdown(libraries, text);
    } else {
        tl_table_append_text(libraries, text);
        g_string_append_c(text, '\n');
        tl_table_append_text(targets, text);
    }
    return g_string_free(text, FALSE);
}
