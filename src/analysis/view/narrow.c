/*
 * Narrows a view to one call, by giving it a profile that holds nothing else. What the call's own
 * tree does not tell, such as samples and allocations, is taken from the slices of its time.
 */
#include <math.h>

#include "analysis/view/single_calls.h"
#include "analysis/view/usual_call.h"
#include "analysis/view/view_steps.h"

enum { SLICES_IN_CALL = 512 };

typedef struct {
    const View *whole;
    const SingleCall *call;
    Builder *builder;
    int time, calls; /* metrics */
} Narrowing;

bool call_tells(const Profile *profile, const SingleCall *call, int metric)
{
    return (call->kept || call->traced) && metric != NO_METRIC &&
           (profile->metrics[metric].role == ROLE_TIMED ||
            profile->metrics[metric].role == ROLE_CALLS);
}

static void add_part(const Narrowing *narrowing, Sample where, CallPart part)
{
    size_t sample = builder_sample(narrowing->builder, where);

    builder_add_value(narrowing->builder, sample, narrowing->time, part.self);
    builder_add_value(narrowing->builder, sample, narrowing->calls, part.timing.count);
    builder_add_durations(narrowing->builder, sample, &(Durations){ .timing = part.timing });
}

static void add_kept_call(const Narrowing *narrowing, const KeptCall *call)
{
    for (size_t i = 0; i < call->parts.count; i++)
        add_part(narrowing,
                 (Sample){ TIME_NONE, call->parts.items[i].stack, .thread = call->span.thread },
                 call->parts.items[i]);
}

static void add_own_time(const Narrowing *narrowing, Span span)
{
    builder_add_stretch(narrowing->builder,
                        (Sample){ span.start, span.stack, .thread = span.thread }, narrowing->time,
                        span.end);
}

/* Goes back through time. Each open span ends where its part that is yet to be added does. */
static void add_traced_call(const Narrowing *narrowing, const Span *call)
{
    const Stack *stacks = narrowing->whole->profile->stacks.items;
    SpanList spans = { 0 };
    ARRAY(Span) open = { 0 };

    spans_within(narrowing->whole->profile, call, &spans);
    for (size_t i = 0; i < spans.count; i++) {
        Span span = *spans.items[i];

        while (open.count && stacks[array_last(&open)->stack].depth >= stacks[span.stack].depth)
            add_own_time(narrowing, open.items[--open.count]);
        if (open.count) {
            Span *caller = array_last(&open);

            add_own_time(narrowing, (Span){ span.end, caller->end, caller->stack, span.thread });
            caller->end = span.start;
        }
        array_push(&open, span);
        add_part(narrowing, (Sample){ span.start, span.stack, .thread = span.thread },
                 (CallPart){ .timing = timing_of(span_length(span)) });
    }
    while (open.count)
        add_own_time(narrowing, open.items[--open.count]);
    while (spans.count)
        builder_add_span(narrowing->builder, *spans.items[--spans.count]);
    array_free(&open);
    array_free(&spans);
}

/* A request may pass from thread to thread. */
static bool is_on_its_thread(const SingleCall *call, ThreadId thread)
{
    return (!call->kept && !call->traced) || thread == call->span.thread;
}

static void copy_sample(const Narrowing *narrowing, size_t index, Sample where, double factor)
{
    const Profile *from = narrowing->whole->profile;
    size_t sample = SIZE_MAX;

    for (int metric = 0; metric < from->metric_count; metric++) {
        int64_t value = sample_value(from, index, metric);

        if (!value || call_tells(from, narrowing->call, metric))
            continue;
        if (sample == SIZE_MAX)
            sample = builder_sample(narrowing->builder, where);
        builder_add_value(narrowing->builder, sample, metric,
                          llround(CLAMP((double)value * factor, -9e18, 9e18)));
        builder_add_variance(narrowing->builder, sample, metric,
                             sample_variance(from, index, metric) * factor * factor,
                             from->metrics[metric].estimate);
    }
}

static int64_t logged_time(const Profile *profile)
{
    int64_t time = profile->periods.count ? 0 : profile->end - profile->start;

    for (size_t i = 0; i < profile->periods.count; i++) {
        Period period = profile->periods.items[i];

        time =
            add_capped(time, (period.end == TIME_NONE ? profile->end : period.end) - period.start);
    }
    return time;
}

/* The baseline is the rest of the profile, scaled to as many slices. */
static void add_samples_of_its_time(const Narrowing *narrowing, bool with_baseline)
{
    const Profile *from = narrowing->whole->profile;
    Span span = narrowing->call->span;
    int64_t width = from->slice_width, slices = span.end / width - span.start / width + 1;
    double covered = (double)slices * (double)width;
    double factor = covered / MAX((double)logged_time(from) - covered, covered);

    for (size_t i = 0; i < from->samples.count; i++) {
        Sample where = from->samples.items[i];

        if (where.baseline || where.time == TIME_NONE ||
            !is_on_its_thread(narrowing->call, where.thread))
            continue;
        where.baseline = where.time > span.end || where.time + width <= span.start;
        where.time = where.baseline ? TIME_NONE : MAX(where.time, span.start);
        if (!where.baseline || with_baseline)
            copy_sample(narrowing, i, where, where.baseline ? factor : 1);
    }
}

/* A collection holds up every thread. */
static void add_events(const Narrowing *narrowing)
{
    const Profile *from = narrowing->whole->profile;
    Span span = narrowing->call->span;

    for (size_t i = 0; i < from->events.count; i++) {
        Event event = from->events.items[i];

        if (event.time >= span.start && event.time <= span.end &&
            (event.kind == EVENT_GC || is_on_its_thread(narrowing->call, event.thread)))
            builder_add_event(narrowing->builder, event);
    }
}

static Profile *empty_profile_for(const Profile *from, const SingleCall *call)
{
    Profile *profile = profile_without_samples(from);

    profile->lifetimes.count = 0;
    profile->start = call->span.start;
    profile->end = call->span.end;
    profile->default_metric = from->default_metric;
    if (call->traced)
        profile->slice_width = span_length(call->span) / SLICES_IN_CALL + 1;
    if (call->traced || call->kept)
        profile->default_metric = profile_metric_by_role(from, ROLE_TIMED);
    return profile;
}

bool view_narrow(View *view, const ViewOptions *options, Error *err)
{
    const View *whole = view->unnarrowed;
    const SingleCall *call = &view->call;

    if (!view_pick_call(whole, options, &view->call, err))
        return false;
    view->profile = view->narrowed_profile = empty_profile_for(whole->profile, call);

    const Narrowing narrowing = {
        whole, call, builder_new(view->narrowed_profile, (size_t)whole->profile->budget.limit),
        profile_metric_by_role(whole->profile, ROLE_TIMED),
        profile_metric_by_role(whole->profile, ROLE_CALLS)
    };

    if (call->kept)
        add_kept_call(&narrowing, call->kept);
    if (call->traced)
        add_traced_call(&narrowing, call->traced);
    add_samples_of_its_time(&narrowing, is_comparison(options));
    add_events(&narrowing);

    bool narrowed = (!is_comparison(options) || (!call->kept && !call->traced) ||
                     add_usual_call(narrowing.builder, whole->profile, call, err)) &&
                    builder_ok(narrowing.builder, err);
    builder_free(narrowing.builder);
    return narrowed;
}
