#include "analysis/catalog/catalog.h"

#include "analysis/catalog/memory_trees.h"
#include "analysis/catalog/summary.h"
#include "analysis/costs/instructions.h"
#include "analysis/costs/trees.h"
#include "analysis/heap/heap.h"
#include "util/facts.h"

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

static Tree *instructions(const View *view, const TreeRequest *request, Error *err)
{
    return view_instructions_by_name(view, request->of, err);
}

static Tree *allocations(const View *view, const TreeRequest *request, Error *err)
{
    const char *reason = profile_fact(view->profile, FACT_NO_ALLOCATIONS);
    int metric = view_memory_metric(view);

    (void)request;
    if (metric != view->metric && view->metric_was_named) {
        fail(err, "allocations are not measured in %s; leave --metric out, or try --view stats",
             view_metric_name(view));
        return NULL;
    }
    if (metric == NO_METRIC && is_comparison(&view->options)) {
        fail(err, "there are no allocations to compare; --mode alloc records them");
        return NULL;
    }
    if (!view_can_compare(view, metric, err))
        return NULL;

    Tree *tree = view_allocations(view);
    if (metric == NO_METRIC)
        tree->note =
            reason ? reason : "the profile holds no allocations; --mode alloc records them";
    return tree;
}

static Tree *threads(const View *view, const TreeRequest *request, Error *err)
{
    (void)request, (void)err;
    return view_threads(view);
}

static Tree *processes(const View *view, const TreeRequest *request, Error *err)
{
    (void)request, (void)err;
    return view_processes(view);
}

static Tree *slowest(const View *view, const TreeRequest *request, Error *err)
{
    return view_slowest(view, request->of, err);
}

enum {
    OF_SAMPLES = CHOICE_METRIC | CHOICES_OF_THREADS | CHOICES_OF_MOMENTS | CHOICES_OF_STACKS |
                 CHOICE_CALL | CHOICE_THRESHOLD | CHOICES_OF_BASELINES | CHOICE_SHARES |
                 CHOICE_PER_SECOND,
    OF_CODE = OF_SAMPLES | CHOICES_OF_FRAMES,
    OF_INSTRUCTIONS = CHOICE_METRIC | CHOICES_OF_THREADS | CHOICES_OF_MOMENTS | CHOICE_OF,
    OF_A_SNAPSHOT = CHOICES_OF_MOMENTS | CHOICE_SNAPSHOT | CHOICE_THRESHOLD,
    OF_GROWTH = OF_A_SNAPSHOT | CHOICE_SINCE | CHOICES_OF_BASELINES,
    OF_A_CLASS = OF_GROWTH | CHOICE_OF,
    OF_NEW_OBJECTS = OF_A_CLASS & ~CHOICE_BASELINE_FILE, /* two runs share no object */
    OF_ORIGINS = CHOICES_OF_STACKS | CHOICES_OF_FRAMES,
    OF_LIVE_BLOCKS = OF_GROWTH | CHOICES_OF_THREADS | OF_ORIGINS, /* a native program's heap */
    OF_EVENTS =
        CHOICES_OF_THREADS | CHOICES_OF_MOMENTS | CHOICES_OF_FRAMES | CHOICE_CALL | CHOICE_OF,
    OF_PROCESSES =
        OF_SAMPLES & ~(CHOICES_OF_BASELINES | CHOICE_SHARES | CHOICE_PER_SECOND | CHOICE_CALL),
    OF_SINGLE_CALLS = CHOICES_OF_THREADS | CHOICES_OF_MOMENTS | CHOICE_CALL | CHOICE_OF,
};

static const TreeKind kinds[] = {
    { "stats", stats, OF_CODE, .costs_only = true },
    { "summary", summary, .obeys = OF_CODE | CHOICE_INVERT },
    { "tree", call_tree, OF_CODE | CHOICE_INVERT, .costs_only = true },
    { "callers", callers, OF_CODE | CHOICE_OF, .needs_subject = true, .costs_only = true },
    { "callees", callees, OF_CODE | CHOICE_OF, .needs_subject = true, .costs_only = true },
    { "instructions", instructions, OF_INSTRUCTIONS, .needs_subject = true, .costs_only = true },
    { "allocations", allocations, OF_CODE, .costs_only = true },
    { "threads", threads, OF_SAMPLES, .costs_only = true },
    { "processes", processes, .obeys = OF_PROCESSES },
    { "slowest", slowest, .obeys = OF_SINGLE_CALLS },
    { "heap", build_heap, .obeys = OF_GROWTH },
    { "retainers", build_retainers, OF_A_CLASS, .needs_subject = true },
    { "births", build_births, OF_A_CLASS | OF_ORIGINS, .needs_subject = true },
    { "paths", build_paths, OF_NEW_OBJECTS & ~CHOICE_THRESHOLD, .needs_subject = true },
    { "referrers", build_referrers, OF_NEW_OBJECTS, .needs_subject = true },
    { "references", build_references, OF_NEW_OBJECTS, .needs_subject = true },
    { "objects", build_objects, OF_NEW_OBJECTS, .needs_subject = true },
    { "growing", build_growing, .obeys = OF_A_SNAPSHOT | CHOICE_SINCE },
    { "retained", build_retained, .obeys = OF_A_SNAPSHOT },
    { "cycles", build_cycles, .obeys = OF_A_SNAPSHOT },
    { "snapshots", build_snapshots, .obeys = 0 },
    { "lifetime", build_lifetimes, .obeys = OF_ORIGINS | CHOICE_THRESHOLD },
    { "events", build_events, .obeys = OF_EVENTS },
    { "event-log", build_event_log, .obeys = OF_EVENTS },
};

const TreeKind *tree_kind(size_t index)
{
    return index < LENGTH(kinds) ? &kinds[index] : NULL;
}

const TreeKind *tree_kind_named(const char *name)
{
    for (size_t i = 0; i < LENGTH(kinds); i++)
        if (strcmp(kinds[i].name, name) == 0)
            return &kinds[i];
    return NULL;
}

Choices tree_kind_obeys(const TreeKind *kind, const Profile *profile)
{
    bool of_blocks = kind->build == build_heap && (!profile || heap_is_of_blocks(profile));

    return of_blocks ? OF_LIVE_BLOCKS : kind->obeys;
}

bool tree_kind_check(const TreeKind *kind, const Profile *profile, Choices made, Error *err)
{
    Choices ignored = made & ~tree_kind_obeys(kind, profile);

    if (ignored & CHOICES_OF_BASELINES)
        return fail(err, "--view %s cannot be compared; prowl report shows it", kind->name);
    if (ignored)
        return fail(err, "%s does not go with --view %s", choice_name(ignored), kind->name);
    /* With a baseline, these narrow that. */
    if (made & CHOICE_SNAPSHOT && made & CHOICES_OF_MOMENTS && !(made & CHOICES_OF_BASELINES))
        return fail(err, "--snapshot and %s both pick the snapshot; give one of them",
                    choice_name(made & CHOICES_OF_MOMENTS));
    return true;
}

Choices request_choices(const TreeRequest *request)
{
    return (request->of ? CHOICE_OF : 0U) | (request->snapshot ? CHOICE_SNAPSHOT : 0U) |
           (request->since ? CHOICE_SINCE : 0U);
}
