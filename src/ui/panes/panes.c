#include "ui/panes/panes.h"

/* Tabs go in this order: Calls, Stats, Allocations, Heap, the pictures, Summary, the rest. */
const PaneOps *const all_panes[] = {
    &calls_pane,  &stats_pane,   &allocations_pane, &heap_pane,   &blocks_pane,  &flame_pane,
    &graph_pane,  &treemap_pane, &timeline_pane,    &source_pane, &summary_pane, &lifetime_pane,
    &events_pane, &slowest_pane, &processes_pane,   &output_pane, NULL,
};

bool has_stacks(const Browser *browser)
{
    return browser->profile->samples.count > 0;
}

static bool has_callers(const Profile *profile)
{
    for (size_t i = 1; i < profile->stacks.count; i++)
        if (profile->stacks.items[i].parent)
            return true;
    return false;
}

const PaneOps *suited_pane(const Browser *browser)
{
    const Profile *profile = browser->profile;
    int metric = browser->view->metric;
    MetricRole role = metric == NO_METRIC ? ROLE_KINDS : profile->metrics[metric].role;

    if (profile->snapshots.count &&
        (!has_stacks(browser) || (role != ROLE_COST && role != ROLE_TIMED)))
        return &heap_pane;
    if (!has_stacks(browser))
        return &output_pane;
    if (role == ROLE_BYTES || role == ROLE_OBJECTS)
        return &allocations_pane;
    return has_callers(profile) && !is_comparison(&browser->options) ? &calls_pane : &stats_pane;
}

void go_to_finding(Browser *browser, const Finding *finding)
{
    const PaneOps *const panes[] = {
        [SEE_CALLS] = &calls_pane,
        [SEE_STATS] = &stats_pane,
        [SEE_ALLOCATIONS] = &allocations_pane,
        [SEE_HEAP] = browser->profile->snapshots.count ? &heap_pane : &blocks_pane,
        [SEE_EVENTS] = &events_pane,
        [SEE_PROCESSES] = &processes_pane,
    };

    if (finding->metric && strcmp(finding->metric, view_metric_name(browser->view)) != 0) {
        browser->options.metric = finding->metric;
        browser_reshape(browser);
    }
    if (finding->inside) {
        browser->options.system = true;
        browser_reshape(browser);
    }
    browser_go(browser, panes[finding->evidence], finding->inside ? 0 : finding->label_key);
}
