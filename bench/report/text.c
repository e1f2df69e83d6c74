/* The report for a terminal. */
#include "bench/report/parts.h"
#include "bench/report/summary.h"

/* Past this many contests, each gets a row and not a table. */
enum {
    TABLE_LIMIT = 12,
    ROW_LIMIT = 40,
    FAILURE_LIMIT = 12
};

static void append_table(GString *text, tl_table *table)
{
    if (table != NULL) {
        tl_table_append_text(table, text);
        g_string_append_c(text, '\n');
        tl_table_free(table);
    }
}

static void append_tables(GString *text, const tl_part *part, guint all_contests)
{
    guint count = part->contests->len;
    if ((count > 1 && all_contests > TABLE_LIMIT) || (count > 1 && !tl_part_has_rivals(part))) {
        append_table(text, tl_overview_table(part, ROW_LIMIT));
        return;
    }
    for (guint i = 0; i < count; i++) {
        append_table(text, tl_ranking_table(tl_contest_at(part, i), ROW_LIMIT));
    }
}

static void append_findings(GString *text, const tl_part *part)
{
    g_autoptr(GPtrArray) findings = tl_part_findings(part);
    g_string_append_printf(text, "%s%s:\n", g_str_has_suffix(text->str, "\n\n") ? "" : "\n",
                           part->description);
    for (guint i = 0; i < findings->len; i++) {
        tl_text_append_wrapped(text, i == 0 ? "  " : "  - ", findings->pdata[i]);
    }
}

char *tl_report_text(const tl_results *results)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < results->parts->len; i++) {
        append_tables(text, results->parts->pdata[i], results->contests->len);
    }
    append_table(text, tl_failure_table(results, FAILURE_LIMIT));
    if (tl_table_legend(results)[0] != '\0') {
        tl_text_append_wrapped(text, "", tl_table_legend(results));
    }
    g_autoptr(GPtrArray) caveats = tl_results_caveats(results);
    for (guint i = 0; i < caveats->len; i++) {
        tl_text_append_wrapped(text, "", caveats->pdata[i]);
    }
    for (guint i = 0; i < results->parts->len; i++) {
        append_findings(text, results->parts->pdata[i]);
    }
    return g_string_free(text, FALSE);
}
