/* Blocks still live, from samples that hold what was allocated less what was freed. */
#include "analysis/costs/origins.h"
#include "analysis/heap/rows.h"
#include "analysis/view/caveats.h"
#include "analysis/view/cost.h"

enum { SUM_BYTES, SUM_BLOCKS, SUM_BEFORE, SUM_VARIANCE, SUM_COUNT };
enum { COLUMN_BEFORE = COLUMN_OBJECTS + 1, COLUMN_AFTER };

bool has_live_blocks(const Profile *profile)
{
    return profile_standard_metric(profile, METRIC_LIVE) != NO_METRIC;
}

bool heap_is_of_blocks(const Profile *profile)
{
    return has_live_blocks(profile) && !profile->snapshots.count;
}

static void fill_row(Tree *tree, NodeId node, const int64_t *sums, const void *context)
{
    (void)context;
    tree_set(tree, node, COLUMN_TOTAL, sums[SUM_BYTES]);
    tree_set(tree, node, COLUMN_SELF, tree_node(tree, node)->depth ? 0 : sums[SUM_BYTES]);
    tree_set(tree, node, COLUMN_OBJECTS, sums[SUM_BLOCKS]);
    tree_set_variances(tree, node, (double)llabs(sums[SUM_VARIANCE]), 0);
    if (tree->columns[COLUMN_TOTAL].kind == CELL_CHANGE) {
        tree_set(tree, node, COLUMN_BEFORE, sums[SUM_BEFORE]);
        tree_set(tree, node, COLUMN_AFTER, sums[SUM_BEFORE] + sums[SUM_BYTES]);
    }
}

/* Blocks that are freed while logging is off are logged outside any period. */
static bool by_end_of(const Profile *profile, const Sample *sample, uint32_t period)
{
    int64_t end = profile->periods.items[period - 1].end;

    if (sample->period)
        return sample->period <= period;
    return end == TIME_NONE || sample->time + profile->slice_width <= end;
}

/* SIDE_BEFORE up to the first moment, SIDE_AFTER from there to the second. */
static Side side_of(const View *view, HeapQuery query, const Sample *sample)
{
    if (!view->threads[sample->thread])
        return SIDE_NONE;
    if (view->options.compare)
        return view_side(view, sample);
    if (view->options.ranged && sample->time != TIME_NONE) {
        int64_t since_start = MAX(sample->time - view->profile->start, 0);

        return since_start < view->options.from ? SIDE_BEFORE
               : since_start < view->options.to ? SIDE_AFTER
                                                : SIDE_NONE;
    }
    if (query.snapshot && !by_end_of(view->profile, sample, query.snapshot))
        return SIDE_NONE;
    return query.before && by_end_of(view->profile, sample, query.before) ? SIDE_BEFORE
                                                                          : SIDE_AFTER;
}

static Tree *live_tree_new(bool changes, bool counts_blocks)
{
    Scale bytes = { UNIT_BYTES, 0 };
    Tree *tree = heap_tree_new("Allocated by, called by", changes);

    describe_as_held(tree, "The bytes that were allocated through this row and not freed.");
    tree->metric = metric_info(METRIC_LIVE).name;
    tree->columns[COLUMN_TOTAL].title = "Live";
    tree->columns[COLUMN_OBJECTS].title = counts_blocks ? "Blocks" : NULL;
    tree->least = 1;
    if (changes) {
        tree_add_column(tree, (Column){ "before", "Before", "Live at the first moment.",
                                        CELL_AMOUNT, bytes, 2 });
        tree_add_column(tree, (Column){ "after", "After", "Live at the second moment.", CELL_AMOUNT,
                                        bytes, 2 });
    }
    return tree;
}

Tree *heap_live_blocks(const View *view, HeapQuery query)
{
    const Profile *profile = view->profile;
    int bytes = profile_standard_metric(profile, METRIC_LIVE),
        blocks = profile_standard_metric(profile, METRIC_LIVE_OBJECTS);
    Tree *tree = live_tree_new(query.before || view->options.ranged || view->options.compare,
                               blocks != NO_METRIC);
    Origins *origins = origins_new(tree, view, SUM_COUNT, fill_row, NULL, 0);

    if (estimate_scope(view, bytes) != ESTIMATE_NONE)
        tree_add_margins(tree);
    add_caveats(tree, view, bytes);
    for (size_t i = 0; i < profile->samples.count; i++) {
        const Sample *sample = &profile->samples.items[i];
        Side side = side_of(view, query, sample);
        PlaceId place = view_allocator(view, sample->stack);
        int64_t size = sample_value(profile, i, bytes);
        /*
         * Another file is a whole of its own; within one, the first moment is part of the second.
         */
        int change = side == SIDE_AFTER ? 1 : sample->baseline ? -1 : 0;

        if (side != SIDE_NONE && (place || !view->reshaped))
            origins_add(origins, 0, place,
                        (int64_t[]){ change * size, change * sample_value(profile, i, blocks),
                                     side == SIDE_BEFORE ? size : 0,
                                     abs(change) * variance_at(profile, i, bytes) });
    }
    origins_finish(origins);
    return view_apply_threshold(view, tree);
}
