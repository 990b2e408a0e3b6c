#include "analysis/catalog/catalog.h"

#include "analysis/catalog/memory_trees.h"
#include "analysis/catalog/summary.h"
#include "analysis/costs/trees.h"

static Tree *stats(const View *view, const TreeRequest *request, Error *err)
{
    (void)request, (void)err;
    return view_stats(view);
}

static Tree *summary(const View *view, const TreeRequest *request, Error *err)
{
    (void)err;
    return view_summary(view, request->top, request->style);
}

static Tree *call_tree(const View *view, const TreeRequest *request, Error *err)
{
    (void)request, (void)err;
    return view_call_tree(view);
}

static Tree *callers(const View *view, const TreeRequest *request, Error *err)
{
    return view_neighbours_by_name(view, request->of, CALLERS, err);
}

static Tree *callees(const View *view, const TreeRequest *request, Error *err)
{
    return view_neighbours_by_name(view, request->of, CALLEES, err);
}

static Tree *allocations(const View *view, const TreeRequest *request, Error *err)
{
    const char *reason = profile_fact(view->profile, "no allocations");
    Tree *tree = view_allocations(view);

    (void)request, (void)err;
    if (view_memory_metric(view) == NO_METRIC)
        tree->note =
            reason ? reason : "the profile holds no allocations; --mode alloc records them";
    return tree;
}

static Tree *threads(const View *view, const TreeRequest *request, Error *err)
{
    (void)request, (void)err;
    return view_threads(view);
}

const TreeKind *tree_kind(size_t index)
{
    static const TreeKind kinds[] = {
        { "stats", .build = stats, .costs_only = true },
        { "summary", .build = summary },
        { "tree", .build = call_tree, .costs_only = true },
        { "callers", .build = callers, .needs_subject = true, .costs_only = true },
        { "callees", .build = callees, .needs_subject = true, .costs_only = true },
        { "allocations", .build = allocations, .costs_only = true },
        { "threads", .build = threads, .costs_only = true },
        { "heap", .build = build_heap, .takes_since = true },
        { "retainers", .build = build_retainers, .needs_subject = true, .takes_since = true },
        { "births", .build = build_births, .needs_subject = true, .takes_since = true },
        { "paths", .build = build_paths, .needs_subject = true, .takes_since = true },
        { "referrers", .build = build_referrers, .needs_subject = true, .takes_since = true },
        { "references", .build = build_references, .needs_subject = true, .takes_since = true },
        { "objects", .build = build_objects, .needs_subject = true, .takes_since = true },
        { "growing", .build = build_growing, .takes_since = true },
        { "retained", .build = build_retained, .one_sided = true },
        { "cycles", .build = build_cycles, .one_sided = true },
        { "snapshots", .build = build_snapshots, .one_sided = true },
        { "lifetime", .build = build_lifetimes, .one_sided = true },
        { "events", .build = build_events, .one_sided = true },
        { "event-log", .build = build_event_log, .one_sided = true },
    };

    return index < LENGTH(kinds) ? &kinds[index] : NULL;
}
