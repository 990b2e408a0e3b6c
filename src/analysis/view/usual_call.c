#include "analysis/view/usual_call.h"

#include <math.h>

#include "analysis/view/single_calls.h"

/* Each span that is taken out may need a pass over the others. */
enum { MOST_TAKEN_OUT = 1000 };

typedef struct {
    double time, calls;
} UsualCost;

typedef struct {
    const Profile *profile;
    StackId root;     /* the slow call's stack */
    StackId *grafts;  /* by stack: its place beneath the root, or 0 if it is in no such call */
    UsualCost *costs; /* by stack */
    Durations durations;
    int64_t count;
} Usual;

static bool is_within_itself(const Profile *profile, StackId stack)
{
    for (StackId above = stack; (above = profile->stacks.items[above].parent);)
        if (stack_function(profile, above) == stack_function(profile, stack))
            return true;
    return false;
}

/* Calls from other callers count too, unless the slow one is a step of a recursion. */
static void graft_stacks(Usual *usual, Builder *builder)
{
    const Profile *profile = usual->profile;
    FunctionId function = stack_function(profile, usual->root);
    bool is_nested = is_within_itself(profile, usual->root);

    for (StackId id = 1; id < profile->stacks.count; id++) {
        Stack stack = profile->stacks.items[id];

        if (usual->grafts[stack.parent])
            usual->grafts[id] = builder_stack(builder, usual->grafts[stack.parent], stack.frame);
        else if (is_nested ? id == usual->root : stack_function(profile, id) == function)
            usual->grafts[id] = usual->root;
    }
}

static void add_up_samples(Usual *usual, int time, int calls)
{
    const Profile *profile = usual->profile;

    for (size_t i = 0; i < profile->samples.count; i++) {
        Sample sample = profile->samples.items[i];

        if (sample.baseline)
            continue;
        usual->costs[sample.stack].time += (double)sample_value(profile, i, time);
        usual->costs[sample.stack].calls += (double)sample_value(profile, i, calls);
        if (usual->grafts[sample.stack] == usual->root && i < profile->timings.count)
            durations_merge(&usual->durations, &profile->timings.items[i]);
    }
    usual->count = usual->durations.timing.count;
}

static void take_out_kept(Usual *usual, const KeptCall *call)
{
    for (size_t i = 0; i < call->parts.count; i++) {
        CallPart part = call->parts.items[i];

        usual->costs[part.stack].time -= (double)part.self;
        usual->costs[part.stack].calls -= (double)part.timing.count;
    }
    usual->count--;
}

static void take_out_traced(Usual *usual, const Span *call)
{
    SpanList spans = { 0 };

    spans_within(usual->profile, call, &spans);
    for (size_t i = 0; i < spans.count; i++) {
        Span span = *spans.items[i];

        usual->costs[span.stack].time -= (double)span_length(span);
        usual->costs[span.stack].calls--;
        if (i > 0)
            usual->costs[usual->profile->stacks.items[span.stack].parent].time +=
                (double)span_length(span);
    }
    array_free(&spans);
    usual->count--;
}

static void take_out_slow_calls(Usual *usual, const SingleCall *call)
{
    const Profile *profile = usual->profile;
    int64_t median = usual->count > 0 && durations_are_whole(&usual->durations)
                         ? durations_percentile(&usual->durations, 50)
                         : INT64_MAX;
    size_t taken = 0;

    for (size_t i = 0; i < profile->kept_calls.count; i++) {
        const KeptCall *kept = &profile->kept_calls.items[i];

        if (kept == call->kept || (usual->grafts[kept->span.stack] == usual->root &&
                                   span_length(kept->span) / 2 > median))
            take_out_kept(usual, kept);
    }
    for (size_t i = 0; i < profile->spans.count; i++) {
        const Span *span = &profile->spans.items[i];

        if (span == call->traced || (usual->grafts[span->stack] == usual->root &&
                                     span_length(*span) / 2 > median && taken++ < MOST_TAKEN_OUT))
            take_out_traced(usual, span);
    }
}

static int64_t mean_of(double sum, int64_t count)
{
    return llround(CLAMP(sum / (double)count, 0, 9e18));
}

bool add_usual_call(Builder *builder, const Profile *profile, const SingleCall *call, Error *err)
{
    int time = profile_metric_by_role(profile, ROLE_TIMED);
    int calls = profile_metric_by_role(profile, ROLE_CALLS);
    Span span = call->kept ? call->kept->span : call->span;
    Usual usual = { profile, span.stack, xcalloc(profile->stacks.count, sizeof *usual.grafts),
                    .costs = xcalloc(profile->stacks.count, sizeof *usual.costs) };

    graft_stacks(&usual, builder);
    add_up_samples(&usual, time, calls);
    take_out_slow_calls(&usual, call);
    for (StackId id = 1; usual.count > 0 && id < profile->stacks.count; id++) {
        if (!usual.grafts[id])
            continue;

        size_t sample = builder_sample(
            builder, (Sample){ TIME_NONE, usual.grafts[id], span.thread, .baseline = true });
        builder_add_value(builder, sample, time, mean_of(usual.costs[id].time, usual.count));
        builder_add_value(builder, sample, calls, mean_of(usual.costs[id].calls, usual.count));
    }
    durations_clear(&usual.durations);
    free(usual.grafts);
    free(usual.costs);
    return usual.count > 0 || fail(err, "it is the only such call, so there is no usual one");
}
