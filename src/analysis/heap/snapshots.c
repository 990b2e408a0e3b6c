/* Picks and lists snapshots. */
#include "analysis/heap/rows.h"

static bool is_selected(const View *view, uint32_t number, Side side)
{
    const Snapshot *snapshot = snapshot_numbered(view->profile, number);

    if (snapshot->baseline)
        return side == SIDE_BEFORE && view_selects_baseline(view, snapshot->period, snapshot->time);
    if (view->options.baseline_period && snapshot->period == view->options.baseline_period)
        return side == SIDE_BEFORE;
    return side == SIDE_AFTER && view_selects_moment(view, snapshot->period, snapshot->time);
}

uint32_t heap_first_snapshot(const View *view, Side side)
{
    for (uint32_t number = 1; number <= view->profile->snapshots.count; number++)
        if (is_selected(view, number, side))
            return number;
    return 0;
}

uint32_t heap_last_snapshot(const View *view, Side side)
{
    uint32_t number = (uint32_t)view->profile->snapshots.count;

    while (number && !is_selected(view, number, side))
        number--;
    return number;
}

Tree *heap_snapshots(const View *view, HeapQuery query)
{
    const Profile *profile = view->profile;
    Tree *tree = heap_tree_new("Snapshot", false);
    int time = tree_add_column(tree, (Column){ "time",
                                               "Taken at",
                                               "The time since the start.",
                                               CELL_AMOUNT,
                                               { profile->clock_unit, 0 },
                                               0 });

    (void)query;
    describe_as_held(tree, "The size of all objects.");
    tree->flat = true;
    tree->sort_column = SORT_AS_ADDED;
    for (uint32_t number = 1; number <= profile->snapshots.count; number++) {
        const Snapshot *snapshot = snapshot_numbered(profile, number);
        Label label = label_of_text(tree_keep_text(tree, "snapshot %u", number));

        label.id = number;

        NodeId node = add_row(
            tree, 0, tree_keep_label(tree, label),
            (Figures){ snapshot->total_size, snapshot->total_size, snapshot->object_count });
        tree_set(tree, node, time,
                 snapshot->time == TIME_NONE ? NO_VALUE : snapshot->time - profile->start);
        tree_set(tree, 0, COLUMN_TOTAL, MAX(tree_total(tree, 0), snapshot->total_size));
    }
    return tree;
}
