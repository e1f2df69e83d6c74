/* Writes report.html: one file with no script, which fetches nothing. */
#include "bench/experiment/files.h"
#include "bench/experiment/json.h"
#include "bench/report/figures.h"
#include "bench/report/names.h"
#include "bench/report/parts.h"
#include "bench/report/plot_model.h"
#include "bench/report/summary.h"

enum {
    OPEN_TABLE_LIMIT = 4,
    TABLE_LIMIT = 100,
    ROW_LIMIT = 60,
    OVERVIEW_ROW_LIMIT = 500
};

static const char style[] =
    "body{font:16px/1.5 system-ui,Helvetica,Arial,sans-serif;color:#1c1c1c;background:#fff;"
    "max-width:84rem;margin:0 auto;padding:1.5rem 1rem 4rem;overflow-wrap:anywhere}\n"
    "h1{font-size:1.7rem;line-height:1.25;margin:0 0 .2rem}\n"
    "h2{font-size:1.25rem;margin:2.6rem 0 .4rem;padding-top:.8rem;border-top:1px solid #ddd}\n"
    "h3{font-size:.95rem;margin:1.4rem 0 .3rem}\n"
    "p,ul{max-width:50rem;margin:.4rem 0}ul{padding-left:1.2rem}a{color:#0060a0}\n"
    "nav{margin:1.2rem 0;display:flex;flex-wrap:wrap;gap:.2rem 1.1rem;font-size:.9rem}\n"
    ".finding{border-left:4px solid #0072b2;background:#f3f8fb;padding:.6rem 1rem;margin:1rem 0}\n"
    ".finding>p,.finding>ul{max-width:66rem}.finding>p{font-size:1.12rem}"
    ".note,figcaption{color:#555;font-size:.88rem}\n"
    ".figures{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(100%,35rem),1fr));"
    "gap:1.6rem 2rem;margin:1rem 0}\n"
    "figure{margin:0;min-width:0}img{display:block;width:100%;max-width:46rem}\n"
    "figcaption{padding-left:2%}.scroll{overflow-x:auto;"
    /* Shades the right edge while there is more to scroll to. */
    "background:linear-gradient(#fff,#fff) right/1rem 100% no-repeat local,"
    "linear-gradient(to left,#0003,#0000) right/1rem 100% no-repeat}\n"
    "table{border-collapse:collapse;font-size:.9rem;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.25rem .7rem;text-align:left;white-space:nowrap;"
    "border-bottom:1px solid #e6e6e6}\n"
    "th{border-bottom-color:#888}.number{text-align:right}"
    ".stressed{background:#f3f8fb;font-weight:600}\n"
    "summary{cursor:pointer;margin-top:1.2rem;color:#0060a0}\n"
    "dl{display:grid;grid-template-columns:max-content 1fr;gap:.3rem 1.2rem}"
    "dt{color:#555}dd{margin:0}\n"
    "@media(max-width:40rem){dl{display:block}dt{margin-top:.5rem}th,td{padding:.25rem .4rem}}\n"
    "pre{background:#f5f5f5;padding:.7rem 1rem;white-space:pre-wrap;font-size:.88rem}\n";

static const struct {
    const char *anchor;
    const char *heading;
    const char *guidance;
} topics[TL_TOPIC_COUNT] = {
    {"throughput", "Throughput",
     "Higher is better. In every figure, whiskers are 95% intervals over the repeats, and lines "
     "are drawn slightly apart so that equal ones stay visible."},
    {"latency", "Latency",
     "Lower is better. Response time runs from when a task is ready until it ends."},
    {"percentiles", "Latency percentiles",
     "Lower is better. This section and the next two show each workload in the case where its "
     "strategies differ most."},
    {"time", "Where the time went", "The time of all workers, over all repeats."},
    {"pool", "Pool size", ""},
    {"timeline", "Timelines", "What each worker ran, in one repeat; white is idle."},
};

static void append_printable(GString *page, const char *tag, const char *text)
{
    g_autofree char *printable = tl_name_printable(text);
    tl_html_append(page, "<%s>%s</%s>\n", tag, printable, tag);
}

static void append_list(GString *page, const char *class, const GPtrArray *sentences, guint first)
{
    if (sentences->len <= first) {
        return;
    }
    tl_html_append(page, "<ul class=\"%s\">\n", class);
    for (guint i = first; i < sentences->len; i++) {
        append_printable(page, "li", sentences->pdata[i]);
    }
    g_string_append(page, "</ul>\n");
}

static void append_table(GString *page, tl_table *table)
{
    if (table != NULL) {
        tl_table_append_html(table, page);
        tl_table_free(table);
    }
}

static void append_findings(GString *page, const tl_results *results)
{
    for (guint i = 0; i < results->parts->len; i++) {
        const tl_part *part = results->parts->pdata[i];
        g_autoptr(GPtrArray) findings = tl_part_findings(part);
        tl_html_append(page, "<section class=\"finding\">\n<div class=\"note\">%s</div>\n",
                       part->description);
        tl_html_append(page, "<p><strong>%s</strong></p>\n", (const char *)findings->pdata[0]);
        append_list(page, "details", findings, 1);
        g_string_append(page, "</section>\n");
    }
    g_autoptr(GPtrArray) caveats = tl_results_caveats(results);
    append_list(page, "note", caveats, 0);
    append_table(page, tl_failure_table(results, ROW_LIMIT));
}

static void append_rankings(GString *page, const tl_part *part)
{
    guint count = part->contests->len;
    if (count > 1) {
        append_table(page, tl_overview_table(part, OVERVIEW_ROW_LIMIT));
    }
    bool is_folded = count > OPEN_TABLE_LIMIT || (count > 1 && !tl_part_has_rivals(part));
    if (is_folded) {
        tl_html_append(page, "<details><summary>The full tables of %s %u %s cases</summary>\n",
                       count > TABLE_LIMIT ? "the first" : "all", MIN(count, TABLE_LIMIT),
                       part->mode_name);
    }
    for (guint i = 0; i < MIN(count, TABLE_LIMIT); i++) {
        append_table(page, tl_ranking_table(tl_contest_at(part, i), ROW_LIMIT));
    }
    g_string_append(page, is_folded ? "</details>\n" : "");
}

/* As an image and not inline, so that nothing in a figure can act on the page. */
static bool append_figure(GString *page, const char *folder, const tl_plot *plot, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/%s.svg", folder, plot->name);
    g_autofree char *svg = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &svg, &size, error)) {
        return false;
    }
    g_autofree char *encoded = g_base64_encode((const guchar *)svg, size);
    tl_html_append(page, "<figure><img alt=\"%s. %s\" ", plot->title, plot->subtitle);
    g_string_append_printf(page, "src=\"data:image/svg+xml;base64,%s\">\n<figcaption>", encoded);
    static const char *const files[][2] = {
        {"svg", "SVG"}, {"pdf", "PDF"}, {"gp", "script"}, {"dat", "data"}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        tl_html_append(page, "%s<a href=\"figures/%s.%s\">%s</a>", i > 0 ? " · " : "", plot->name,
                       files[i][0], files[i][1]);
    }
    g_string_append(page, "</figcaption></figure>\n");
    return true;
}

static bool has_plots(const tl_figures *figures, tl_topic topic)
{
    for (guint i = 0; i < figures->plots[topic]->len; i++) {
        if (!tl_plot_is_empty(figures->plots[topic]->pdata[i])) {
            return true;
        }
    }
    return false;
}

static bool has_section(const tl_figures *figures, tl_topic topic)
{
    return has_plots(figures, topic) || figures->notes[topic]->len > 0;
}

static bool append_topic(GString *page, const char *folder, const tl_figures *figures,
                         tl_topic topic, GError **error)
{
    tl_html_append(page, "<h2 id=\"%s\">%s</h2>\n<p class=\"note\">%s", topics[topic].anchor,
                   topics[topic].heading, has_plots(figures, topic) ? topics[topic].guidance : "");
    for (guint i = 0; i < figures->notes[topic]->len; i++) {
        tl_html_append(page, " %s", (const char *)figures->notes[topic]->pdata[i]);
    }
    g_string_append(page, "</p>\n<div class=\"figures\">\n");
    for (guint i = 0; i < figures->plots[topic]->len; i++) {
        const tl_plot *plot = figures->plots[topic]->pdata[i];
        if (!tl_plot_is_empty(plot) && !append_figure(page, folder, plot, error)) {
            return false;
        }
    }
    g_string_append(page, "</div>\n");
    return true;
}

/* An object as "key value · key value"; a list as "a, b". */
static void append_value(GString *text, json_t *value)
{
    if (json_is_string(value)) {
        g_string_append(text, json_string_value(value));
    } else if (json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            g_string_append(text, i > 0 ? ", " : "");
            append_value(text, json_array_get(value, i));
        }
    } else if (json_is_object(value)) {
        const char *separator = "";
        const char *key = NULL;
        json_t *member = NULL;
        json_object_foreach(value, key, member)
        {
            g_string_append_printf(text, "%s%s: ", separator, key);
            append_value(text, member);
            separator = " · ";
        }
    } else {
        char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
        g_string_append(text, dumped);
        free(dumped);
    }
}

static void append_facts(GString *page, const char *term, json_t *values)
{
    for (size_t i = 0; i < MIN(json_array_size(values), ROW_LIMIT); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        append_value(text, json_array_get(values, i));
        append_printable(page, "dt", i == 0 ? term : "");
        append_printable(page, "dd", text->str);
    }
}

static void append_provenance(GString *page, const tl_results *results)
{
    g_string_append(page, "<h2 id=\"method\">Machine, build and command</h2>\n<dl>\n");
    append_facts(page, "Machine", results->hosts);
    append_facts(page, "Build", results->builds);
    json_auto_t *definition = json_pack("[O*]", json_object_get(results->experiment, "definition"));
    append_facts(page, "Experiment", definition);
    append_facts(page, "Inputs", json_object_get(results->experiment, "inputs"));
    g_string_append(page, "</dl>\n<p>The command that made this folder:</p>\n");
    append_printable(page, "pre", tl_json_text_or_empty(results->experiment, "command"));
    g_string_append(
        page,
        "<p>To run it again from the folder's own contents, and be told whether the results held, "
        "run this in the folder:</p>\n<pre>tasklab reproduce .</pre>\n");
}

static char *title_of(const tl_results *results)
{
    const char *given = tl_json_text_or_empty(results->experiment, "title");
    if (given[0] != '\0') {
        return g_strdup(given);
    }
    g_autoptr(GPtrArray) workloads = tl_contests_by_workload(results->contests);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < workloads->len; i++) {
        const tl_contest *first = ((const GPtrArray *)workloads->pdata[i])->pdata[0];
        g_ptr_array_add(names, (void *)tl_json_text_or_empty(first->dimensions, "workload"));
    }
    g_autofree char *joined = tl_names_join(names, "and", 3);
    return g_strconcat("Scheduling ", joined, NULL);
}

static void append_head(GString *page, const tl_results *results)
{
    g_autofree char *title = title_of(results);
    g_string_append(page,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
    append_printable(page, "title", title);
    g_string_append_printf(page, "<style>\n%s</style>\n</head>\n<body>\n", style);
    append_printable(page, "h1", title);
    tl_html_append(page, "<p class=\"note\">A tasklab report on %zu run%s</p>\n",
                   results->run_count, results->run_count == 1 ? "" : "s");
}

static void append_contents(GString *page, const tl_figures *figures)
{
    g_string_append(page, "<nav>\n");
    for (tl_topic topic = 0; topic < TL_TOPIC_COUNT; topic++) {
        if (has_section(figures, topic)) {
            tl_html_append(page, "<a href=\"#%s\">%s</a>\n", topics[topic].anchor,
                           topics[topic].heading);
        }
    }
    g_string_append(page, "<a href=\"#tables\">Tables</a>\n<a href=\"#method\">Machine, build and "
                          "command</a>\n</nav>\n");
}

bool tl_report_write(const tl_results *results, GError **error)
{
    g_autoptr(tl_figures) figures = tl_figures_new(results);
    g_autoptr(GPtrArray) plots = g_ptr_array_new();
    for (size_t topic = 0; topic < TL_TOPIC_COUNT; topic++) {
        g_ptr_array_extend(plots, figures->plots[topic], NULL, NULL);
    }
    g_autofree char *folder = g_build_filename(results->folder, "figures", NULL);
    if (!tl_plots_draw(folder, (void *)plots->pdata, plots->len, error)) {
        return false;
    }

    g_autoptr(GString) page = g_string_new(NULL);
    append_head(page, results);
    append_findings(page, results);
    append_contents(page, figures);
    for (tl_topic topic = 0; topic < TL_TOPIC_COUNT; topic++) {
        if (has_section(figures, topic) && !append_topic(page, folder, figures, topic, error)) {
            return false;
        }
    }
    tl_html_append(page, "<h2 id=\"tables\">Tables</h2>\n<p class=\"note\">%s</p>\n",
                   tl_table_legend(results));
    for (guint i = 0; i < results->parts->len; i++) {
        append_rankings(page, results->parts->pdata[i]);
    }
    append_provenance(page, results);
    g_string_append(page, "</body>\n</html>\n");
    return tl_write_file(results->folder, "report.html", page->str, error);
}
