#include "analysis/catalog.h"

#include "analysis/summary.h"
#include "analysis/trees.h"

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
        { "stats", stats, false },     { "summary", summary, false },
        { "tree", call_tree, false },  { "callers", callers, true },
        { "callees", callees, true },  { "allocations", allocations, false },
        { "threads", threads, false },
    };

    return index < LENGTH(kinds) ? &kinds[index] : NULL;
}
