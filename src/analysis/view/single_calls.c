#include "analysis/view/single_calls.h"

#define NO_SINGLE_CALLS \
    "the profile holds no single calls or requests; record with --slow NAME to keep the slowest"

typedef void CallVisitor(void *context, const SingleCall *call);

static bool is_single_request(const Event *event)
{
    return event->kind == EVENT_REQUEST && event->count == 1 && event->time != TIME_NONE &&
           event->duration > 0 && event->duration < INT64_MAX / 4;
}

bool profile_has_single_calls(const Profile *profile)
{
    for (size_t i = 0; i < profile->events.count; i++)
        if (is_single_request(&profile->events.items[i]))
            return true;
    for (size_t i = 0; i < profile->kept_calls.count; i++)
        if (!profile->kept_calls.items[i].serves_request)
            return true;
    return profile->spans.count > 0;
}

static uint16_t period_at(const Profile *profile, int64_t time)
{
    size_t period = profile->periods.count;

    while (period && profile->periods.items[period - 1].start > time)
        period--;
    return (uint16_t)period;
}

static void visit_if_selected(const View *view, SingleCall call, uint16_t period,
                              CallVisitor *visit, void *context)
{
    if (view_selects(view, call.span.thread, period, call.span.start))
        visit(context, &call);
}

static void visit_calls(const View *view, CallVisitor *visit, void *context)
{
    const Profile *profile = view->profile;

    for (size_t i = 0; i < profile->kept_calls.count; i++) {
        const KeptCall *kept = &profile->kept_calls.items[i];

        if (!kept->serves_request)
            visit_if_selected(view, (SingleCall){ kept->span, .kept = kept }, kept->period, visit,
                              context);
    }
    for (size_t i = 0; i < profile->spans.count; i++) {
        const Span *span = &profile->spans.items[i];

        visit_if_selected(view, (SingleCall){ *span, .traced = span },
                          view->options.period ? period_at(profile, span->start) : 0, visit,
                          context);
    }
    for (size_t i = 0; i < profile->events.count; i++) {
        const Event *event = &profile->events.items[i];

        if (is_single_request(event))
            visit_if_selected(
                view,
                (SingleCall){ { event->time, event->time + event->duration, 0, event->thread },
                              .request = event },
                event->period, visit, context);
    }
}

static StringId name_of(const View *view, const SingleCall *call)
{
    const Profile *profile = view->profile;
    const Function *function = &profile->functions.items[stack_function(profile, call->span.stack)];

    return call->request             ? call->request->name
           : view->options.raw_names ? function->symbol
                                     : function->name;
}

Label call_label(const View *view, const SingleCall *call)
{
    const Profile *profile = view_unnarrowed(view)->profile;

    return call->request ? label_of_text(profile_string(profile, call->request->name))
                         : label_of_function(profile, stack_function(profile, call->span.stack),
                                             view->options.raw_names);
}

uint64_t call_key(const SingleCall *call)
{
    Span span = call->span;

    return hash_mix(hash_mix((uint64_t)span.start, (uint64_t)span.end),
                    pack_pair(span.stack, span.thread)) |
           1;
}

typedef struct {
    const View *view;
    Tree *tree;
    Map rows; /* by name */
} CallNames;

static void add_name(void *context, const SingleCall *call)
{
    CallNames *names = context;
    StringId name = name_of(names->view, call);
    NodeId row = map_get(&names->rows, name);

    if (!row) {
        row = tree_add(names->tree, 0, tree_keep_label(names->tree, call_label(names->view, call)));
        map_put(&names->rows, name, row);
    }
    tree_set(names->tree, row, COLUMN_TOTAL,
             MAX(tree_total(names->tree, row), span_length(call->span)));
}

Tree *view_call_names(const View *view)
{
    CallNames names = { view_unnarrowed(view),
                        .tree = tree_new("", (Scale){ view->profile->clock_unit, 0 }) };

    visit_calls(names.view, add_name, &names);
    map_free(&names.rows);
    return names.tree;
}

bool view_has_calls_of(const View *view, const char *full_name)
{
    Tree *names = view_call_names(view);
    bool found = false;

    for (NodeId row = 0; !found && (row = tree_next(names, row, false));)
        found = strcmp(tree_node(names, row)->label->name, full_name) == 0;
    tree_free(names);
    return found;
}

/* NULL on failure. The name is the profile's. */
static const char *pick_name(const View *view, const char *name, Error *err)
{
    Tree *names = view_call_names(view);
    bool any = false;

    for (NodeId row = 0; (row = tree_next(names, row, false));)
        any |= label_matches(tree_node(names, row)->label, name);

    const Label *label = any ? tree_pick(names, name, "function", err) : NULL;
    const char *picked = label ? label->name : NULL;

    if (!any)
        fail(err, "no single call or request is named '%s'; --view slowest lists those there are",
             name);
    tree_free(names);
    return picked;
}

typedef struct {
    const View *view;
    const char *name;
    bool hides_system;
    size_t most;
    int64_t least;
    SingleCalls *calls;
} CallGathering;

static int longest_first(const void *left, const void *right)
{
    Span a = ((const SingleCall *)left)->span, b = ((const SingleCall *)right)->span;

    return span_length(a) != span_length(b) ? ORDER(span_length(b), span_length(a))
           : a.start != b.start             ? ORDER(a.start, b.start)
                                : ORDER(pack_pair(a.thread, a.stack), pack_pair(b.thread, b.stack));
}

static void keep_longest(CallGathering *gathering)
{
    SingleCalls *calls = gathering->calls;

    array_sort(calls, longest_first);
    if (calls->count > gathering->most) {
        gathering->least = span_length(calls->items[gathering->most].span);
        calls->count = gathering->most;
    }
}

static bool is_users(const Profile *profile, StackId stack)
{
    return profile->functions.items[stack_function(profile, stack)].owner == OWNER_USER;
}

static void gather(void *context, const SingleCall *call)
{
    CallGathering *gathering = context;
    const Profile *profile = gathering->view->profile;

    if (span_length(call->span) < gathering->least ||
        (gathering->name &&
         profile_string(profile, name_of(gathering->view, call)) != gathering->name) ||
        (gathering->hides_system && call->traced && !is_users(profile, call->span.stack)))
        return;
    array_push(gathering->calls, *call);
    if (gathering->calls->count / 2 > gathering->most)
        keep_longest(gathering);
}

static bool has_users_spans(const Profile *profile)
{
    for (size_t i = 0; i < profile->spans.count; i++)
        if (is_users(profile, profile->spans.items[i].stack))
            return true;
    return false;
}

bool view_single_calls(const View *view, const char *name, size_t most, SingleCalls *calls,
                       Error *err)
{
    view = view_unnarrowed(view);

    CallGathering gathering = { view, .most = most, .calls = calls };

    if (!profile_has_single_calls(view->profile))
        return fail(err, NO_SINGLE_CALLS);
    if (name && !(gathering.name = pick_name(view, name, err)))
        return false;
    gathering.hides_system = !name && !view->options.system && has_users_spans(view->profile);
    visit_calls(view, gather, &gathering);
    keep_longest(&gathering);
    return true;
}

typedef struct {
    uint64_t key;
    SingleCall *found;
} CallSearch;

static void take_if_sought(void *context, const SingleCall *call)
{
    const CallSearch *search = context;

    if (call_key(call) == search->key)
        *search->found = *call;
}

static const KeptCall *call_that_served(const Profile *profile, Span request)
{
    for (size_t i = 0; i < profile->kept_calls.count; i++) {
        const KeptCall *kept = &profile->kept_calls.items[i];

        if (kept->serves_request && kept->span.thread == request.thread &&
            kept->span.start <= request.start + (request.end - request.start) / 20 &&
            kept->span.end >= request.end)
            return kept;
    }
    return NULL;
}

bool view_pick_call(const View *view, const ViewOptions *options, SingleCall *call, Error *err)
{
    SingleCalls calls = { 0 };

    *call = (SingleCall){ 0 };
    if (options->call_key) {
        visit_calls(view, take_if_sought, &(CallSearch){ options->call_key, call });
        if (call_key(call) != options->call_key)
            return fail(err, "that call is no longer among those selected");
    } else if (!view_single_calls(view, options->call_of, options->call, &calls, err)) {
        return false;
    } else if (calls.count < options->call) {
        fail(err, "there is no call %zu; --view slowest lists %zu", options->call, calls.count);
        array_free(&calls);
        return false;
    } else {
        *call = *array_last(&calls);
        array_free(&calls);
    }
    if (call->request)
        call->kept = call_that_served(view->profile, call->span);
    return true;
}

/* A thread's spans are in the order that they ended, so a call's callees come just before it. */
void spans_within(const Profile *profile, const Span *call, SpanList *spans)
{
    const Stack *stacks = profile->stacks.items;

    spans->count = 0;
    array_push(spans, call);
    for (const Span *span = call; span > profile->spans.items;) {
        if ((--span)->thread != call->thread)
            continue;
        if (span->start < call->start || span->end > call->end ||
            stacks[span->stack].depth <= stacks[call->stack].depth)
            break;
        array_push(spans, span);
    }
}
