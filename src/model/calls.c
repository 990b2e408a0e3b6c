#include "model/calls.h"

StackId calls_top(const CallStack *calls)
{
    return calls->open.count ? array_last(&calls->open)->stack : 0;
}

static Sample here(const CallStack *calls)
{
    return (Sample){ .time = calls->now, .stack = calls_top(calls), .thread = calls->thread };
}

void calls_advance(CallStack *calls, int64_t time)
{
    if (calls->open.count == 0) {
        calls->now = time;
    } else if (time > calls->now) {
        builder_add_stretch(calls->builder, here(calls), calls->time_metric, time);
        calls->now = time;
    }
}

void calls_enter(CallStack *calls, FunctionId function, int64_t time)
{
    calls_advance(calls, time);

    OpenCall call = { builder_call(calls->builder, calls_top(calls), function), calls->now };
    if (!builder_ok(calls->builder, NULL))
        return;
    array_push(&calls->open, call);
    builder_add(calls->builder, here(calls), calls->calls_metric, 1);
}

void calls_pop(CallStack *calls, int64_t time)
{
    if (calls->open.count == 0)
        return;
    calls_advance(calls, time);
    if (builder_ok(calls->builder, NULL)) {
        const OpenCall *call = array_last(&calls->open);
        Durations one = { .timing = timing_of(calls->now - call->start) };

        builder_add_durations(calls->builder, builder_sample(calls->builder, here(calls)), &one);
        builder_add_span(calls->builder,
                         (Span){ call->start, calls->now, call->stack, calls->thread });
    }
    calls->open.count--;
}

bool calls_leave(CallStack *calls, FunctionId function, int64_t time)
{
    const Profile *profile = builder_profile(calls->builder);
    size_t depth = calls->open.count, floor = depth > FURTHEST_EXIT ? depth - FURTHEST_EXIT : 0;

    while (depth > floor && stack_function(profile, calls->open.items[depth - 1].stack) != function)
        depth--;
    if (depth == floor)
        return false;
    while (calls->open.count >= depth)
        calls_pop(calls, time);
    return true;
}

void calls_finish(CallStack *calls, int64_t time)
{
    while (calls->open.count)
        calls_pop(calls, time);
    array_free(&calls->open);
}
