#include "ui/panes/panes.h"

/* Tabs go in this order: Calls, Stats, Allocations, Heap, the pictures, Summary, the rest. */
const PaneOps *const all_panes[] = {
    &calls_pane,   &stats_pane,    &allocations_pane, &heap_pane,     &blocks_pane,
    &flame_pane,   &graph_pane,    &treemap_pane,     &timeline_pane, &source_pane,
    &summary_pane, &lifetime_pane, &events_pane,      NULL,
};

bool has_stacks(const Browser *browser)
{
    return browser->profile->samples.count > 0;
}
