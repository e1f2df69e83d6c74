/* Prints a judgement. */
#include "bench/report/judgement.h"
#include "bench/report/names.h"
#include "bench/report/table.h"

#define ROW_LIMIT 40

static const char *const verdict_names[] = {
    [TL_VERDICT_HELD] = "held",
    [TL_VERDICT_NOT_COMPARABLE] = "not comparable",
    [TL_VERDICT_INCONCLUSIVE] = "inconclusive",
    [TL_VERDICT_FAILED] = "failed",
};

static const tl_comparison *comparison_at(const tl_judgement *judgement, guint index)
{
    return judgement->comparisons->pdata[index];
}

static guint count_of(const tl_judgement *judgement, tl_verdict verdict)
{
    guint count = 0;
    for (guint i = 0; i < judgement->comparisons->len; i++) {
        count += comparison_at(judgement, i)->verdict == verdict;
    }
    return count;
}

tl_verdict tl_judgement_verdict(const tl_judgement *judgement)
{
    tl_verdict gravest = TL_VERDICT_HELD;
    for (guint i = 0; i < judgement->comparisons->len; i++) {
        gravest = MAX(gravest, comparison_at(judgement, i)->verdict);
    }
    return gravest;
}

const char *tl_judgement_shortfall(const tl_judgement *judgement)
{
    if (count_of(judgement, TL_VERDICT_NOT_COMPARABLE) == judgement->comparisons->len) {
        return "nothing could be compared";
    }
    if (judgement->is_new_unfinished && tl_judgement_verdict(judgement) != TL_VERDICT_HELD) {
        return "the new results are unfinished; the command that began them resumes them";
    }
    return NULL;
}

void tl_judgement_add_caveat(tl_judgement *judgement, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(judgement->caveats, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

/* The gravest come first, so that they are never the ones left out. */
static void append_mode(GString *text, const tl_judgement *judgement, tl_mode mode,
                        const char *caption)
{
    g_autoptr(tl_table) table = tl_table_new(caption);
    tl_table_column(table, "Verdict", TL_ALIGN_LEFT);
    tl_table_column(table, "Strategy and case", TL_ALIGN_LEFT);
    tl_table_column(table, "Reason", TL_ALIGN_LEFT);
    guint rows = 0;
    for (int verdict = TL_VERDICT_FAILED; verdict >= TL_VERDICT_HELD; verdict--) {
        for (guint i = 0; i < judgement->comparisons->len; i++) {
            const tl_comparison *row = comparison_at(judgement, i);
            if ((int)row->verdict == verdict && row->mode == mode && rows++ < ROW_LIMIT) {
                tl_table_cell(table, "%s", verdict_names[verdict]);
                tl_table_cell(table, "%s%s%s", row->label, row->contest[0] != '\0' ? ", " : "",
                              row->contest);
                tl_table_cell(table, "%s", row->reason);
            }
        }
    }
    if (rows > ROW_LIMIT) {
        tl_table_note(table, "%u more rows, none graver, are left out; --json has them all.",
                      rows - ROW_LIMIT);
    }
    if (rows > 0) {
        tl_table_append_text(table, text);
        g_string_append_c(text, '\n');
    }
}

char *tl_judgement_text(const tl_judgement *judgement)
{
    GString *text = g_string_new(NULL);
    g_autofree char *measured =
        g_strdup_printf("Measured: each ratio to the baseline must stay within %s",
                        tl_quantity_brief(judgement->tolerance, TL_UNIT_FRACTION).text);
    append_mode(text, judgement, TL_MODE_SIMULATED, "Simulated: each result must be identical");
    append_mode(text, judgement, TL_MODE_MEASURED, measured);
    g_string_append_printf(
        text, "Of %u comparison%s: %u held, %u failed, %u inconclusive, %u not comparable.\n",
        judgement->comparisons->len, judgement->comparisons->len == 1 ? "" : "s",
        count_of(judgement, TL_VERDICT_HELD), count_of(judgement, TL_VERDICT_FAILED),
        count_of(judgement, TL_VERDICT_INCONCLUSIVE),
        count_of(judgement, TL_VERDICT_NOT_COMPARABLE));
    for (guint i = 0; i < judgement->caveats->len; i++) {
        g_string_append_printf(text, "%s\n", (const char *)judgement->caveats->pdata[i]);
    }
    return g_string_free(text, FALSE);
}

json_t *tl_judgement_json(const tl_judgement *judgement)
{
    json_t *comparisons = json_array();
    for (guint i = 0; i < judgement->comparisons->len; i++) {
        const tl_comparison *row = comparison_at(judgement, i);
        json_t *object = json_pack("{s:s, s:s, s:s, s:s, s:s}", "mode", tl_mode_names[row->mode],
                                   "case", row->contest, "label", row->label, "verdict",
                                   verdict_names[row->verdict], "reason", row->reason);
        if (row->mode == TL_MODE_MEASURED) {
            json_object_set_new(object, "old_ratio", tl_estimate_json(row->before));
            json_object_set_new(object, "new_ratio", tl_estimate_json(row->after));
            json_object_set_new(object, "change", tl_estimate_json(row->change));
        }
        json_array_append_new(comparisons, object);
    }
    json_t *counts = json_object();
    for (size_t verdict = 0; verdict < G_N_ELEMENTS(verdict_names); verdict++) {
        json_object_set_new(counts, verdict_names[verdict],
                            json_integer(count_of(judgement, (tl_verdict)verdict)));
    }
    return json_pack("{s:s, s:o?, s:o, s:o, s:o}", "verdict",
                     verdict_names[tl_judgement_verdict(judgement)], "tolerance",
                     json_real(judgement->tolerance), "counts", counts, "caveats",
                     tl_names_json(judgement->caveats), "comparisons", comparisons);
}
