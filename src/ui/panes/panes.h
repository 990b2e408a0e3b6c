/* Every pane. */
#ifndef PROWL_UI_PANES_PANES_H
#define PROWL_UI_PANES_PANES_H

#include "ui/pane.h"

extern const PaneOps calls_pane, stats_pane, slowest_pane, allocations_pane, output_pane;
extern const PaneOps heap_pane, blocks_pane, lifetime_pane, events_pane, processes_pane;
extern const PaneOps flame_pane, graph_pane, treemap_pane, timeline_pane, source_pane, summary_pane;

/* In the order of their tabs, and then NULL. */
extern const PaneOps *const all_panes[];

/* An `available` for panes that show any cost along stacks. */
bool has_stacks(const Browser *browser);

/* Takes the keys back, if the Output pane is passing them to the program. */
void output_stop_typing(Browser *browser);

/* The pane that answers best for such a profile. It may not be available. */
const PaneOps *suited_pane(const Browser *browser);

/* Shows the evidence for a finding, in whichever pane and view that takes. */
void go_to_finding(Browser *browser, const Finding *finding);

#endif
