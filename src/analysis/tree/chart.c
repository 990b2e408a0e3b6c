#include "analysis/tree/chart.h"

const char *chart_text(Tree *tree, const int64_t *values, size_t count, ChartBase base)
{
    static const char *const bars[] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
    const size_t tallest = LENGTH(bars) - 1;
    int64_t least = base == CHART_FROM_ZERO ? 0 : INT64_MAX, most = INT64_MIN;
    Text text = { 0 };

    for (size_t i = 0; i < count; i++) {
        if (values[i] != NO_VALUE) {
            least = MIN(least, values[i]);
            most = MAX(most, values[i]);
        }
    }

    double range = MAX((double)most - (double)least, 1);
    for (size_t i = 0; i < count; i++) {
        double height = ((double)values[i] - (double)least) / range * (double)tallest;

        text_add(&text, slice_of(values[i] == NO_VALUE ? " " : bars[(size_t)(height + 0.5)]));
    }

    const char *kept = tree_keep_text(tree, "%s", text_string(&text));
    array_free(&text);
    return kept;
}
