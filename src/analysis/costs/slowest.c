/* Single calls and requests, longest first, beside the percentiles of their kind. */
#include "analysis/costs/trees.h"
#include "analysis/tree/spread.h"
#include "analysis/view/single_calls.h"

enum { MOST_LISTED = 10000 };
enum {
    COLUMN_NUMBER = COLUMN_SELF + 1,
    COLUMN_START,
    COLUMN_CALLS,
    COLUMN_PERCENTILES,
    COLUMN_THREAD = COLUMN_PERCENTILES + PERCENTILES
};

/* Of all the selected calls of each listed function, and the requests of each listed name. */
typedef struct {
    Map numbers; /* from 1, by kind_of */
    ARRAY(Durations) durations;
} Kinds;

static uint64_t kind_of(const Profile *profile, const SingleCall *call)
{
    return call->request ? pack_pair(1, call->request->name)
                         : stack_function(profile, call->span.stack);
}

/* NULL unless it is listed. */
static Durations *durations_of(const Kinds *kinds, uint64_t kind)
{
    uint32_t number = map_get(&kinds->numbers, kind);

    return number ? &kinds->durations.items[number - 1] : NULL;
}

static Kinds measure_kinds(const View *view, const SingleCalls *calls)
{
    const Profile *profile = view->profile;
    Kinds kinds = { 0 };

    for (size_t i = 0; i < calls->count; i++) {
        if (!durations_of(&kinds, kind_of(profile, &calls->items[i]))) {
            array_push(&kinds.durations, (Durations){ 0 });
            map_put(&kinds.numbers, kind_of(profile, &calls->items[i]),
                    (uint32_t)kinds.durations.count);
        }
    }
    for (size_t i = 0; i < profile->timings.count; i++) {
        const Sample *sample = &profile->samples.items[i];
        Durations *sum = durations_of(&kinds, stack_function(profile, sample->stack));

        if (sum && !sample->baseline &&
            view_selects(view, sample->thread, sample->period, sample->time))
            durations_merge(sum, &profile->timings.items[i]);
    }
    for (size_t i = 0; i < profile->events.count; i++) {
        const Event *event = &profile->events.items[i];
        Durations *sum =
            event->kind == EVENT_REQUEST ? durations_of(&kinds, pack_pair(1, event->name)) : NULL;

        if (sum && view_selects(view, event->thread, event->period, event->time))
            durations_add_event(sum, event);
    }
    return kinds;
}

static Tree *slowest_tree_new(const Profile *profile)
{
    const Scale time = { profile->clock_unit, 0 }, count = { UNIT_COUNT, 0 };
    Tree *tree = tree_new("longest", time);

    tree->title = "Call";
    tree->flat = true;
    tree->columns[COLUMN_TOTAL] =
        (Column){ "total", "Time", "How long this one call took.", CELL_AMOUNT, time, 0 };
    tree->columns[COLUMN_SELF].title = NULL;
    tree_set(tree, 0, COLUMN_SELF, NO_VALUE);
    tree_add_column(tree,
                    (Column){ "call", "#", "Its number, as --call takes it.", CELL_ID, count, 1 });
    tree_add_column(tree, (Column){ "start", "Start", "When it began, since the start.",
                                    CELL_AMOUNT, time, 2 });
    tree_add_column(tree,
                    (Column){ "calls", "Calls", "How many there were of that name, slow or not.",
                              CELL_AMOUNT, count, 4 });
    tree_add_percentiles(tree, time, (PercentileSpares){ 1, 6, 3 });
    tree_add_column(tree, (Column){ "thread", "Thread", "Where it ran.", CELL_TEXT, count, 5 });
    return tree;
}

static void add_call(Tree *tree, const View *view, const SingleCall *call, size_t number,
                     const Durations *kind)
{
    const Profile *profile = view->profile;
    Label label = call_label(view, call);
    Text thread = { 0 };

    label.key = call_key(call);

    NodeId row = tree_add(tree, 0, tree_keep_label(tree, label));
    tree_set(tree, row, COLUMN_TOTAL, span_length(call->span));
    tree_set(tree, row, COLUMN_SELF, NO_VALUE);
    tree_set(tree, row, COLUMN_NUMBER, (int64_t)number);
    tree_set(tree, row, COLUMN_START, call->span.start - profile->start);
    tree_set(tree, row, COLUMN_CALLS, kind->timing.count);
    tree_set_percentiles(tree, row, COLUMN_PERCENTILES,
                         call->request || !profile->lacks_histograms ? kind : &(Durations){ 0 });
    tree_set_text(tree, row, COLUMN_THREAD,
                  tree_keep_text(tree, "%s", thread_title(profile, call->span.thread, &thread)));
    tree_set(tree, 0, COLUMN_TOTAL, MAX(tree_total(tree, 0), span_length(call->span)));
    array_free(&thread);
}

static bool has_merged_requests(const Profile *profile)
{
    for (size_t i = 0; i < profile->events.count; i++)
        if (profile->events.items[i].kind == EVENT_REQUEST && profile->events.items[i].count > 1)
            return true;
    return false;
}

static void note_what_is_missing(Tree *tree, const Profile *profile, size_t listed)
{
    if (has_merged_requests(profile))
        tree_add_note(tree, "of so many requests only the slowest are all listed");
    if (listed == MOST_LISTED)
        tree_add_note(tree, tree_keep_text(tree, "only the longest %d", MOST_LISTED));
    else if (profile->spans.count && profile->shortest_span > 1)
        tree_add_note(tree, tree_keep_text(tree, "calls under %s are not kept singly",
                                           figure_amount(profile->shortest_span,
                                                         tree->columns[COLUMN_TOTAL].scale,
                                                         (FigureStyle){ .ascii = true })
                                               .text));
}

Tree *view_slowest(const View *view, const char *name, Error *err)
{
    const View *whole = view_unnarrowed(view);
    SingleCalls calls = { 0 };

    if (!view_single_calls(whole, name, MOST_LISTED, &calls, err))
        return NULL;

    Tree *tree = slowest_tree_new(whole->profile);
    Kinds kinds = measure_kinds(whole, &calls);

    for (size_t i = 0; i < calls.count; i++) {
        const SingleCall *call = &calls.items[i];

        if (view == whole || call_key(call) == call_key(&view->call))
            add_call(tree, whole, call, i + 1, durations_of(&kinds, kind_of(whole->profile, call)));
    }
    note_what_is_missing(tree, whole->profile, calls.count);
    for (size_t i = 0; i < kinds.durations.count; i++)
        durations_clear(&kinds.durations.items[i]);
    array_free(&kinds.durations);
    map_free(&kinds.numbers);
    array_free(&calls);
    return tree;
}
