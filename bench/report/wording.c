/* Phrases that several parts of a report use. */
#include "bench/report/summary.h"

#include <math.h>
#include <string.h>

tl_quantity tl_words_mean(const tl_entry *entry, tl_metric metric)
{
    return tl_quantity_of(entry->means[metric].value, tl_metric_describe(metric)->unit);
}

char *tl_words_ratio(double ratio)
{
    if (ratio >= 2) {
        return g_strdup_printf("%s× as high", tl_quantity_brief(ratio, TL_UNIT_PLAIN).text);
    }
    double percent = fabs(ratio - 1) * 100;
    return g_strdup_printf("%.*f%% %s", percent < 9.95 || percent > 99, percent,
                           ratio < 1 ? "lower" : "higher");
}

char *tl_words_ratio_interval(tl_estimate ratio)
{
    tl_quantity value = tl_quantity_of(ratio.value, TL_UNIT_PLAIN);
    tl_quantity low = tl_quantity_of(ratio.low, TL_UNIT_PLAIN);
    tl_quantity high = tl_quantity_of(ratio.high, TL_UNIT_PLAIN);
    if (strcmp(low.text, high.text) == 0) {
        return g_strdup_printf("%s×", value.text);
    }
    if (ratio.high > 1000 * ratio.value) {
        return g_strdup_printf("%s× (very uncertain)", value.text);
    }
    return g_strdup_printf("%s× (%s–%s)", value.text, low.text, high.text);
}

char *tl_words_metric(const tl_contest *contest, tl_metric metric)
{
    const char *noun = tl_metric_describe(metric)->noun;
    if (!tl_metric_is_of_class(metric)) {
        return g_strdup(noun);
    }
    return g_strdup_printf("%s of the class %s", noun,
                           (const char *)contest->classes->pdata[metric - TL_CLASS_WAIT_P99]);
}
