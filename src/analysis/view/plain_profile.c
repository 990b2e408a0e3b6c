/*
 * Turns a view back into a plain profile. The new one starts as a copy of the old one's tables
 * without their samples, so every id stays good, and shares its strings and snapshots.
 */
#include "analysis/view/cost.h"
#include "analysis/view/view_steps.h"
#include "model/builder.h"

#define COPY_TABLE(to, from, table)                                                  \
    (array_resize(&(to)->table, (from)->table.count),                                \
     (from)->table.count ? memcpy((to)->table.items, (from)->table.items,            \
                                  (from)->table.count * sizeof *(from)->table.items) \
                         : NULL)

Profile *profile_without_samples(const Profile *from)
{
    Profile *to = profile_new();

    COPY_TABLE(to, from, strings);
    COPY_TABLE(to, from, modules);
    COPY_TABLE(to, from, functions);
    COPY_TABLE(to, from, frames);
    COPY_TABLE(to, from, stacks);
    COPY_TABLE(to, from, threads);
    COPY_TABLE(to, from, processes);
    COPY_TABLE(to, from, types);
    COPY_TABLE(to, from, periods);
    COPY_TABLE(to, from, lifetimes);
    COPY_TABLE(to, from, facts);
    COPY_TABLE(to, from, warnings);
    for (int i = 0; i < from->metric_count; i++) {
        const Metric *metric = &from->metrics[i];

        to->metrics[i] = (Metric){ metric->name, metric->unit, metric->role,
                                   .decimals = metric->decimals, .partial = metric->partial };
    }
    for (size_t i = 0; i < to->threads.count; i++)
        to->threads.items[i].hidden |= to->threads.items[i].baseline;
    to->format = from->format;
    to->metric_count = from->metric_count;
    to->estimated = from->estimated;
    to->damaged = from->damaged;
    to->lacks_histograms = from->lacks_histograms;
    to->ending = from->ending;
    to->start = from->start;
    to->end = from->end;
    to->slice_width = from->slice_width;
    to->clock_unit = from->clock_unit;
    to->shortest_span = from->shortest_span;
    to->span_budget = from->span_budget;
    return to;
}

void view_free_profile(Profile *profile)
{
    if (profile)
        profile->snapshots.count = 0;
    profile_free(profile);
}

typedef struct {
    const View *view;
    Builder *builder;
    StackId *stacks; /* by place */
    bool same_stacks;
} Copy;

static FunctionId function_of(const Copy *copy, PlaceId place)
{
    const Label *label = view_label(copy->view, place);

    if (label->kind == LABEL_FUNCTION)
        return label->id;
    return builder_function(copy->builder,
                            (FunctionInfo){ .symbol = slice_of(label->name), .owner = OWNER_USER });
}

static bool is_under_threshold(const View *view, PlaceId place)
{
    return view->shape.places.items[place].parent &&
           100 * (double)llabs(cost_at(view->costs, place).total[SIDE_AFTER]) <
               view->threshold * (double)llabs(view->total);
}

/* Fills `stacks` for a view that is not inverted. What a threshold hides goes to its caller. */
static void make_stacks(Copy *copy)
{
    const View *view = copy->view;

    for (PlaceId place = 1; place < view->shape.places.count; place++) {
        StackId above = copy->stacks[view->shape.places.items[place].parent];

        copy->stacks[place] = is_under_threshold(view, place)
                                  ? above
                                  : builder_call(copy->builder, above, function_of(copy, place));
    }
}

static StackId inverted_stack(const Copy *copy, PlaceId place)
{
    StackId stack = 0;

    for (; place; place = copy->view->shape.places.items[place].parent)
        stack = builder_call(copy->builder, stack, function_of(copy, place));
    return stack;
}

/* Makes `stack` the new one. A place of 0 in the result means that it is dropped. */
static Move move_stack(Copy *copy, StackId *stack)
{
    Move move = copy->view->stacks[*stack];

    if (copy->same_stacks || !move.place)
        return move;
    if (copy->view->inverted && !copy->stacks[move.place])
        copy->stacks[move.place] = inverted_stack(copy, move.place);
    move.own &= copy->view->inverted || !is_under_threshold(copy->view, move.place);
    *stack = copy->stacks[move.place];
    return move;
}

static void copy_samples(Copy *copy)
{
    const Profile *from = copy->view->profile;

    for (size_t i = 0; i < from->samples.count && builder_ok(copy->builder, NULL); i++) {
        Sample sample = from->samples.items[i];

        if (view_side(copy->view, &sample) != SIDE_AFTER)
            continue;

        Move move = move_stack(copy, &sample.stack);
        if (!move.place)
            continue;

        size_t index = builder_sample(copy->builder, sample);
        bool own = move.own || copy->same_stacks;
        for (int metric = 0; metric < from->metric_count; metric++) {
            if (own || from->metrics[metric].role != ROLE_CALLS)
                builder_add_value(copy->builder, index, metric, sample_value(from, i, metric));
            builder_add_variance(copy->builder, index, metric, sample_variance(from, i, metric),
                                 estimate_scope(copy->view, metric));
        }
        if (own && i < from->timings.count)
            builder_add_durations(copy->builder, index, &from->timings.items[i]);
    }
}

static bool clip_span(const View *view, Span *span)
{
    const Profile *profile = view->profile;
    int64_t from = span->start, to = span->end;

    if (view->options.ranged) {
        from = MAX(from - profile->start, view->options.from) + profile->start;
        to = MIN(to - profile->start, view->options.to) + profile->start;
    }
    if (view->options.period) {
        Period period = profile->periods.items[view->options.period - 1];

        from = MAX(from, period.start);
        to = period.end == TIME_NONE ? to : MIN(to, period.end);
    }
    span->start = from;
    span->end = to;
    return view->threads[span->thread] && from <= to;
}

static void copy_spans_and_events(Copy *copy)
{
    const View *view = copy->view;
    const Profile *from = view->profile;

    for (size_t i = 0; i < from->spans.count && !view->inverted; i++) {
        Span span = from->spans.items[i];
        Move move = move_stack(copy, &span.stack);

        if (move.place && move.own && clip_span(view, &span))
            builder_add_span(copy->builder, span);
    }
    for (size_t i = 0; i < from->events.count; i++) {
        Event event = from->events.items[i];

        if (view_selects(view, event.thread, event.period, event.time))
            builder_add_event(copy->builder, event);
    }
}

/* Where a frame is hidden its time goes to its caller, and its calls nowhere. */
static void copy_kept_call(Copy *copy, const KeptCall *from)
{
    KeptCall call = *from;
    Move move = move_stack(copy, &call.span.stack);

    call.parts = (CallParts){ 0 };
    if (!move.place || !(move.own || call.serves_request) ||
        !view_selects(copy->view, call.span.thread, call.period, call.span.start))
        return;
    for (size_t i = 0; i < from->parts.count; i++) {
        CallPart part = from->parts.items[i];

        move = move_stack(copy, &part.stack);
        if (!move.own && !copy->same_stacks)
            part.timing = (Timing){ 0 };
        if (move.place)
            array_push(&call.parts, part);
    }
    builder_keep_call(copy->builder, call);
}

static void share_snapshots(const View *view, Profile *to)
{
    for (size_t i = 0; i < view->profile->snapshots.count; i++) {
        Snapshot *snapshot = view->profile->snapshots.items[i];

        if (!snapshot->baseline && view_selects_moment(view, snapshot->period, snapshot->time))
            array_push(&to->snapshots, snapshot);
    }
}

static void copy_edges(Copy *copy)
{
    const Profile *from = copy->view->profile;

    for (size_t i = 0; i < from->edges.count; i++)
        for (int metric = 0; !from->edges.items[i].baseline && metric < from->metric_count;
             metric++)
            builder_add_edge(copy->builder, from->edges.items[i], metric,
                             edge_value(from, i, metric));
}

static bool has_baseline(const Profile *profile)
{
    for (size_t i = 0; i < profile->samples.count; i++)
        if (profile->samples.items[i].baseline)
            return true;
    for (size_t i = 0; i < profile->snapshots.count; i++)
        if (profile->snapshots.items[i]->baseline)
            return true;
    return false;
}

/* A baseline is no part of the whole. */
static bool selects_all(const View *view)
{
    const Profile *profile = view->profile;

    for (size_t i = 0; i < profile->samples.count; i++)
        if (!profile->samples.items[i].baseline &&
            view_side(view, &profile->samples.items[i]) != SIDE_AFTER)
            return false;
    return !view->options.ranged && !view->options.period && view_selects_all_threads(view);
}

bool view_make_profile(View *view, Error *err)
{
    Copy copy = { .view = view,
                  .same_stacks = !view->flattened && !view->reshaped && !view->inverted &&
                                 view->threshold == 0 };

    if (view->reshaped_profile)
        return true;

    bool whole = copy.same_stacks && selects_all(view);
    if (whole && view->metric == profile_default_metric(view->profile) &&
        !has_baseline(view->profile))
        return true;

    view->reshaped_profile = profile_without_samples(view->profile);
    view->reshaped_profile->default_metric = view->metric;
    copy.builder = builder_new(view->reshaped_profile, (size_t)view->profile->budget.limit);
    copy.stacks = xcalloc(view->shape.places.count, sizeof *copy.stacks);
    if (!copy.same_stacks && !view->inverted)
        make_stacks(&copy);
    copy_samples(&copy);
    copy_spans_and_events(&copy);
    for (size_t i = 0; i < view->profile->kept_calls.count && !view->inverted; i++)
        copy_kept_call(&copy, &view->profile->kept_calls.items[i]);
    share_snapshots(view, view->reshaped_profile);
    if (whole)
        copy_edges(&copy);
    if (!builder_ok(copy.builder, err)) {
        view_free_profile(view->reshaped_profile);
        view->reshaped_profile = NULL;
    }
    builder_free(copy.builder);
    free(copy.stacks);
    return view->reshaped_profile != NULL;
}
