#include "analysis/catalog/memory_trees.h"

#include "analysis/costs/trees.h"
#include "analysis/heap/heap.h"
#include "analysis/runtime/runtime.h"
#include "util/facts.h"

/* Readers know best why their file lacks something, and leave that as a fact. */
static const char *excuse(const View *view, const char *fact, const char *otherwise)
{
    const char *reason = profile_fact(view->profile, fact);

    return reason ? reason : otherwise;
}

/* Each of two files that are compared counts its own snapshots from 1. */
static bool pick_numbered(const Profile *profile, bool baseline, size_t wanted, uint32_t *number,
                          Error *err)
{
    size_t count = 0;

    for (uint32_t i = 0; i < profile->snapshots.count; i++)
        if (profile->snapshots.items[i]->baseline == baseline && ++count == wanted)
            *number = i + 1;
    return wanted <= count ||
           fail(err, "there is no snapshot %zu; the profile has %zu", wanted, count);
}

static bool pick_snapshots(const View *view, const TreeRequest *request, HeapQuery *query,
                           Error *err)
{
    const Profile *profile = view->profile;

    if (profile->snapshots.count == 0)
        return fail(err, "%s",
                    excuse(view, FACT_NO_SNAPSHOTS,
                           "the profile holds no heap snapshots; --mode heap takes them"));
    query->snapshot = heap_last_snapshot(view, SIDE_AFTER);
    query->before = heap_last_snapshot(view, SIDE_BEFORE);
    if (!pick_numbered(profile, false, request->snapshot, &query->snapshot, err) ||
        !pick_numbered(profile, view->options.compare, request->since, &query->before, err))
        return false;
    if (!query->snapshot)
        return fail(err,
                    "there is no heap snapshot in what was selected; --view snapshots lists them");
    if (!query->before && is_comparison(&view->options))
        return fail(err, "the side to compare with holds no heap snapshot");
    return query->before != query->snapshot ||
           fail(err, "snapshot %u cannot be compared with itself; --since and --snapshot pick two",
                query->snapshot);
}

/* A number after # picks one object. */
static bool pick_subject(const View *view, const char *name, HeapQuery *query, Error *err)
{
    const Snapshot *snapshot = view->profile->snapshots.items[query->snapshot - 1];
    uint64_t number;

    if (name[0] == '#' && parse_unsigned(slice_of(name + 1), &number)) {
        if (number == 0 || number > snapshot->object_count)
            return fail(err, "there is no object %s; the snapshot has %u", name,
                        snapshot->object_count);
        query->object = (uint32_t)number;
        query->type = heap_class_of(view->profile, *query);
        return true;
    }

    Tree *classes = heap_classes(view, *query);
    const Label *label = tree_pick(classes, name, "class", err);
    bool found = label != NULL;
    query->type = found ? label->id : 0;
    tree_free(classes);
    return found;
}

static Tree *of_heap(HeapAnalysis *analysis, const View *view, const TreeRequest *request,
                     Error *err)
{
    HeapQuery query = { 0 };

    return pick_snapshots(view, request, &query, err)
               ? view_apply_threshold(view, analysis(view, query))
               : NULL;
}

static Tree *of_class(HeapAnalysis *analysis, const View *view, const TreeRequest *request,
                      Error *err)
{
    HeapQuery query = { 0 };
    bool picked =
        pick_snapshots(view, request, &query, err) && pick_subject(view, request->of, &query, err);

    return picked ? view_apply_threshold(view, analysis(view, query)) : NULL;
}

/* A report prints every row, and beyond the nearest neighbours there is no end of them. */
static Tree *next_to_class(HeapAnalysis *analysis, const View *view, const TreeRequest *request,
                           Error *err)
{
    Tree *tree = of_class(analysis, view, request, err);

    for (NodeId node = 1; tree && node < tree->nodes.count; node++)
        tree->nodes.items[node].pending = false;
    return tree;
}

#define HEAP_BUILDER(name, scope, analysis)                              \
    Tree *name(const View *view, const TreeRequest *request, Error *err) \
    {                                                                    \
        return scope(analysis, view, request, err);                      \
    }

HEAP_BUILDER(build_snapshots, of_heap, heap_snapshots)
HEAP_BUILDER(build_retained, of_heap, heap_retained)
HEAP_BUILDER(build_cycles, of_heap, heap_cycles)
HEAP_BUILDER(build_retainers, of_class, heap_retainers)
HEAP_BUILDER(build_paths, of_class, heap_paths)
HEAP_BUILDER(build_referrers, next_to_class, heap_referrers)
HEAP_BUILDER(build_references, next_to_class, heap_references)
HEAP_BUILDER(build_births, of_class, heap_births)
HEAP_BUILDER(build_objects, of_class, heap_objects)

Tree *build_heap(const View *view, const TreeRequest *request, Error *err)
{
    const Profile *profile = view->profile;
    size_t last = request->snapshot ? request->snapshot : view->options.period;
    size_t first = request->since ? request->since : view->options.baseline_period;

    if (!heap_is_of_blocks(profile))
        return of_heap(heap_classes, view, request, err);
    if (!view_can_compare(view, profile_standard_metric(profile, METRIC_LIVE), err))
        return NULL;
    if ((request->snapshot || request->since) && (view->options.ranged || view->options.compare)) {
        fail(err, "with --time or two files, live blocks take no --snapshot or --since");
        return NULL;
    }
    if (MAX(first, last) <= profile->periods.count && (!last || first < last))
        return heap_live_blocks(
            view, (HeapQuery){ .snapshot = (uint32_t)last, .before = (uint32_t)first });
    fail(err,
         "live blocks are counted at the ends of periods, the earlier first; the profile has %zu",
         profile->periods.count);
    return NULL;
}

Tree *build_growing(const View *view, const TreeRequest *request, Error *err)
{
    HeapQuery query = { 0 };

    if (!pick_snapshots(view, request, &query, err))
        return NULL;
    query.before = request->since ? query.before : heap_first_snapshot(view, SIDE_AFTER);
    if (query.before && query.before + 2 <= query.snapshot)
        return view_apply_threshold(view, heap_steady_growth(view, query));
    fail(err, "steady growth takes three snapshots or more; `prowl diff --view heap` compares two");
    return NULL;
}

Tree *build_lifetimes(const View *view, const TreeRequest *request, Error *err)
{
    (void)request;
    if (view->profile->lifetimes.count)
        return view_lifetimes(view);
    fail(err, "%s",
         excuse(view, FACT_NO_LIFETIMES,
                "the profile holds no lifetimes; --mode lifetime records them"));
    return NULL;
}

static bool pick_kind(const char *name, EventKind *picked, Error *err)
{
    Text words = { 0 };

    *picked = ALL_EVENTS;
    for (EventKind kind = 0; name && kind < EVENT_KINDS; kind++) {
        if (strcasecmp(name, event_kind_name(kind)) == 0 ||
            strcasecmp(name, event_kind_title(kind)) == 0)
            *picked = kind;
        text_format(&words, "%s%s", kind ? ", " : "", event_kind_name(kind));
    }

    bool known =
        !name || *picked != ALL_EVENTS ||
        fail(err, "no kind of event is named '%s'; there are %s", name, text_string(&words));
    array_free(&words);
    return known;
}

static Tree *explained(const View *view, Tree *events)
{
    if (view->profile->events.count == 0)
        events->note = "the profile holds no runtime events; --trace records them";
    return events;
}

Tree *build_events(const View *view, const TreeRequest *request, Error *err)
{
    EventKind kind;

    return pick_kind(request->of, &kind, err) ? explained(view, view_events(view, kind)) : NULL;
}

Tree *build_event_log(const View *view, const TreeRequest *request, Error *err)
{
    EventKind kind;

    return pick_kind(request->of, &kind, err)
               ? explained(view, view_event_log(view, kind, SIZE_MAX))
               : NULL;
}
