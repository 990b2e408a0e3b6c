/*
 * Spans come in the order that they ended, so a call follows the run of all calls inside it. That
 * order tells the nesting even where times are equal, which sorting by time would not.
 */
#include "export/moments.h"

#define NO_CALL UINT32_MAX

typedef struct {
    Span span;
    uint32_t order;
    uint32_t first;       /* where its run of calls begins */
    uint32_t outermost;   /* of the calls whose run begins here */
    uint32_t next_inward; /* the next call whose run begins where this one's does */
} PendingCall;

static int compare_calls(const void *left, const void *right)
{
    const PendingCall *a = left, *b = right;

    return a->span.thread != b->span.thread ? ORDER(a->span.thread, b->span.thread)
                                            : ORDER(a->order, b->order);
}

static bool is_inside(const Profile *profile, Span inner, Span outer)
{
    const Stack *stacks = profile->stacks.items;

    return inner.thread == outer.thread && inner.start >= outer.start &&
           (inner.end > outer.start || stacks[inner.stack].depth > stacks[outer.stack].depth);
}

static void find_runs(const Profile *profile, PendingCall *calls, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = i;

        while (first && is_inside(profile, calls[first - 1].span, calls[i].span))
            first = calls[first - 1].first;
        calls[i].first = first;
        calls[i].next_inward = first == i ? NO_CALL : calls[first].outermost;
        calls[first].outermost = i;
    }
}

static void add_moment(Moments *moments, CallMoment moment)
{
    if (moments->count && array_last(moments)->thread == moment.thread)
        moment.time = MAX(moment.time, array_last(moments)->time);
    moment.order = (uint32_t)moments->count;
    array_push(moments, moment);
}

static Moments unfold(const Profile *profile, const PendingCall *calls, uint32_t count)
{
    Moments moments = { 0 };
    ARRAY(FunctionId) open = { 0 };

    array_push(&open, 0);
    for (uint32_t i = 0; i < count; i++) {
        Span ending = calls[i].span;

        for (uint32_t at = calls[i].first == i ? calls[i].outermost : NO_CALL; at != NO_CALL;
             at = calls[at].next_inward) {
            FunctionId function = stack_function(profile, calls[at].span.stack);

            array_push(&open, function);
            add_moment(&moments, (CallMoment){ calls[at].span.start - profile->start, ending.thread,
                                               function, function, .is_entry = true });
        }
        open.count--;
        add_moment(&moments,
                   (CallMoment){ ending.end - profile->start, ending.thread, open.items[open.count],
                                 *array_last(&open), .is_entry = false });
    }
    array_free(&open);
    return moments;
}

static void warn_of_limits(View *view, const Profile *profile)
{
    if (profile->clock_unit != UNIT_NS)
        view_warn(view, "each cycle is written as 1 ns; --clock-hz gives real times");
    if (profile->shortest_span) {
        Figure shortest = figure_amount(profile->shortest_span, (Scale){ profile->clock_unit, 0 },
                                        (FigureStyle){ .ascii = true });

        view_warn(view,
                  "there are too many calls to keep singly, so those under %s count as time in "
                  "their callers",
                  shortest.text);
    }
}

Moments moments_of(View *view)
{
    const Profile *profile = view_profile(view);
    uint32_t count = (uint32_t)profile->spans.count;
    ARRAY(PendingCall) calls = { 0 };

    for (uint32_t i = 0; i < count; i++)
        array_push(&calls, (PendingCall){ .span = profile->spans.items[i], .order = i });
    array_sort(&calls, compare_calls);
    find_runs(profile, calls.items, count);

    Moments moments = unfold(profile, calls.items, count);
    array_free(&calls);
    warn_of_limits(view, profile);
    return moments;
}
