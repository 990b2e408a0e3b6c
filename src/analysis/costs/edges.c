#include "analysis/costs/edges.h"

/* Edges know nothing of threads, times or paths. */
static bool edges_apply(const View *view)
{
    const Profile *profile = view->profile;

    return profile->edges.count && view_selects_all_threads(view) && !view->reshaped &&
           !view->options.period && !view->options.ranged && view->metric != NO_METRIC &&
           profile->metrics[view->metric].role != ROLE_CALLS;
}

static Side edge_side(const View *view, Edge edge)
{
    if (edge.baseline)
        return view->options.compare ? SIDE_BEFORE : SIDE_NONE;
    return SIDE_AFTER;
}

static bool is_library(const View *view, FunctionId function)
{
    return view->flattened && view->labels.items[function].system;
}

/* Calls that go round a cycle are in their edges more than once. */
static int64_t capped(const View *view, int64_t total, Side side)
{
    int64_t whole = view->wholes[side];

    return whole >= 0 ? MIN(total, whole) : total;
}

typedef struct {
    int64_t own, in, out; /* `in` counts only calls from functions that are not hidden */
} Flow;

static Flow *flows_of(const View *view, Side side)
{
    const Profile *profile = view->profile;
    Flow *flows = xcalloc(profile->functions.count, sizeof *flows);

    for (size_t i = 0; i < profile->samples.count; i++)
        if (view_side(view, &profile->samples.items[i]) == side)
            flows[stack_function(profile, profile->samples.items[i].stack)].own +=
                sample_value(profile, i, view->metric);
    for (size_t i = 0; i < profile->edges.count; i++) {
        Edge edge = profile->edges.items[i];
        int64_t value = edge_value(profile, i, view->metric);

        if (edge_side(view, edge) != side || edge.caller == edge.callee)
            continue;
        flows[edge.caller].out += value;
        if (!is_library(view, edge.caller))
            flows[edge.callee].in += value;
    }
    return flows;
}

bool edges_correct_totals(const View *view, CostTable *sums)
{
    if (!view->profile->estimated || !edges_apply(view))
        return !view->profile->estimated;
    for (Side side = SIDE_AFTER; side <= (is_comparison(&view->options) ? SIDE_BEFORE : SIDE_AFTER);
         side++) {
        Flow *flows = flows_of(view, side);

        for (FunctionId id = 1; id < view->profile->functions.count; id++) {
            Flow flow = flows[id];
            Cost sum = cost_at(sums, id);
            int64_t total =
                is_library(view, id) ? MAX(flow.in, sum.self[side]) : flow.own + flow.out;

            if (is_library(view, id) && !flow.in)
                continue;
            sum.total[side] = capped(view, total, side);
            sum.present |= total != 0;
            costs_set(sums, id, &sum);
        }
        free(flows);
    }
    return true;
}

/* Calls that go round a cycle can add up to more than either of their ends. */
static int64_t capped_edge(const View *view, const Flow *flows, Edge edge, int64_t value, Side side)
{
    Flow caller = flows[edge.caller], callee = flows[edge.callee];

    return capped(view, MIN(value, MIN(caller.own + caller.out, callee.own + callee.out)), side);
}

/* Calls from a library back into the user's code pass through hidden frames: those stay guesses. */
static bool correct_side(const View *view, const bool *subject, Direction direction, Side side,
                         CostTable *sums)
{
    const Profile *profile = view->profile;
    int calls = profile_metric_by_role(profile, ROLE_CALLS);
    bool *corrected = xcalloc(view->labels.count, sizeof *corrected), exact = true;
    Flow *flows = flows_of(view, side);

    for (size_t i = 0; i < profile->edges.count; i++) {
        Edge edge = profile->edges.items[i];
        FunctionId neighbour = direction == CALLERS ? edge.caller : edge.callee;

        if (!subject[direction == CALLERS ? edge.callee : edge.caller] || !edge.caller ||
            !edge.callee || edge_side(view, edge) != side)
            continue;
        if (is_library(view, edge.caller)) {
            exact &= is_library(view, edge.callee) && direction == CALLERS;
            continue;
        }

        Cost sum = cost_at(sums, neighbour);
        if (!corrected[neighbour]) {
            sum.total[side] = 0;
            sum.calls = side == SIDE_AFTER ? 0 : sum.calls;
            sum.present = corrected[neighbour] = true;
        }
        sum.total[side] +=
            capped_edge(view, flows, edge, edge_value(profile, i, view->metric), side);
        sum.self[side] = MIN(sum.self[side], sum.total[side]);
        sum.calls += side == SIDE_AFTER ? edge_value(profile, i, calls) : 0;
        costs_set(sums, neighbour, &sum);
    }
    free(corrected);
    free(flows);
    return exact;
}

bool edges_correct_neighbours(const View *view, const bool *subject, Direction direction,
                              CostTable *sums)
{
    if (!view->profile->estimated || !edges_apply(view))
        return !view->profile->estimated;

    bool exact = correct_side(view, subject, direction, SIDE_AFTER, sums);
    return (!view->options.compare || correct_side(view, subject, direction, SIDE_BEFORE, sums)) &&
           exact;
}
