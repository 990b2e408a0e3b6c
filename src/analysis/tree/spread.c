#include "analysis/tree/spread.h"

#include <math.h>

/* A row's histogram is packed: the heights of its bars above the buckets that it runs between. */
enum { BARS = 14, BAR_BITS = 3, TALLEST = (1 << BAR_BITS) - 1, BARS_SHIFT = 2 * BUCKET_BITS };

int tree_add_percentiles(Tree *tree, Scale scale, PercentileSpares spares)
{
    const Column columns[PERCENTILES] = {
        { "p50", "p50", "The median: half of the calls took no longer.", CELL_AMOUNT, scale,
          spares.p50 },
        { "p90", "p90", "One call in ten took longer.", CELL_AMOUNT, scale, spares.p90 },
        { "p99", "p99", "One call in a hundred took longer.", CELL_AMOUNT, scale, spares.p99 },
    };

    for (size_t i = 0; i < PERCENTILES; i++)
        tree_add_column(tree, columns[i]);
    return tree->column_count - PERCENTILES;
}

/* Both scales are logarithmic, so that one slow call shows beside a million quick ones. */
static uint64_t pack_histogram(Bins bins)
{
    unsigned first = bin_bucket(bins.items[0]), last = bin_bucket(bins.items[bins.count - 1]);
    unsigned width = MAX(last - first + 1, BARS);
    double counts[BARS] = { 0 }, most = 2;
    uint64_t packed = (uint64_t)first << BUCKET_BITS | MIN(first + width - 1, BUCKETS - 1);

    for (size_t i = 0; i < bins.count; i++) {
        double *count = &counts[(bin_bucket(bins.items[i]) - first) * BARS / width];

        *count += (double)bin_count(bins.items[i]);
        most = MAX(most, *count);
    }

    double steps = (TALLEST - 1) / log(most);
    for (unsigned bar = 0; bar < BARS; bar++)
        if (counts[bar] >= 1)
            packed |= (uint64_t)(counts[bar] > 1 ? 1 + lround(steps * log(counts[bar])) : 1)
                      << (BARS_SHIFT + bar * BAR_BITS);
    return packed;
}

RowSpread spread_of(const Durations *durations)
{
    static const int percents[PERCENTILES] = { 50, 90, 99 };
    bool known = durations->timing.count > 0 && durations_are_whole(durations);
    Bin room[BUCKETS];
    Bins bins = histogram_bins(durations->histogram, room);
    RowSpread spread = { .histogram = known && bins.count ? (int64_t)pack_histogram(bins) : 0 };

    for (int i = 0; i < PERCENTILES; i++)
        spread.percentiles[i] =
            known ? bins_percentile(bins, &durations->timing, percents[i]) : NO_VALUE;
    return spread;
}

void tree_set_percentiles(Tree *tree, NodeId node, int first_column, const Durations *durations)
{
    RowSpread spread = spread_of(durations);

    for (int i = 0; i < PERCENTILES; i++)
        tree_set(tree, node, first_column + i, spread.percentiles[i]);
    tree_set(tree, node, COLUMN_HISTOGRAM, spread.histogram);
}

static void add_bars(uint64_t packed, unsigned step, Text *out)
{
    static const char *const bars[TALLEST + 1] = { " ", "▁", "▂", "▃", "▄", "▅", "▆", "█" };

    for (unsigned bar = 0; bar < BARS; bar += step) {
        uint64_t first = packed >> (BARS_SHIFT + bar * BAR_BITS) & TALLEST;
        uint64_t last = packed >> (BARS_SHIFT + (bar + step - 1) * BAR_BITS) & TALLEST;

        text_add(out, slice_of(bars[MAX(first, last)]));
    }
}

void tree_describe_spread(const Tree *tree, NodeId node, FigureStyle style, int width, Text *out)
{
    uint64_t packed = (uint64_t)tree_value(tree, node, COLUMN_HISTOGRAM);

    out->count = 0;
    if (!packed)
        return;

    Scale scale = tree->columns[tree_find_column(tree, "p50")].scale;
    unsigned first = packed >> BUCKET_BITS & (BUCKETS - 1), last = packed & (BUCKETS - 1);

    text_format(out, "%s ", figure_amount(bucket_scaled(first, 1), scale, style).text);
    add_bars(packed, 1, out);
    text_format(out, " %s", figure_amount(bucket_scaled(last, 1), scale, style).text);
    if (slice_width(text_slice(out)) <= width)
        return;
    out->count = 0;
    add_bars(packed, width < BARS ? 2 : 1, out);
}
