#include "import/mlpd/graft.h"

void graft_begin(Graft *graft, Batch *batch)
{
    graft->batch = batch;
    graft->placed = 1;
}

StackId graft_stack(Graft *graft, uint32_t call)
{
    FoldedCall *calls = graft->batch->calls.items;

    for (; graft->placed <= call; graft->placed++) {
        FoldedCall *next = &calls[graft->placed];

        if (next->parent)
            next->stack = builder_stack(graft->methods->builder, calls[next->parent].stack,
                                        methods_frame(graft->methods, next->method));
        else
            next->stack = calls_top(&threads_current(graft->threads, next->method)->calls);
    }
    return calls[call].stack;
}

static void add_call(const Graft *graft, Sample where, const FoldedCall *call)
{
    Builder *builder = graft->methods->builder;

    /* Time with no open call belongs to no function. */
    if (!call->stack)
        return;
    where.stack = call->stack;

    size_t sample = builder_sample(builder, where);
    builder_add_value(builder, sample, graft->time_metric, call->self);
    builder_add_value(builder, sample, graft->calls_metric, call->timing.count);
    builder_add_timing(builder, sample, &call->timing);
}

static void add_spans(const Graft *graft, const Stretch *stretch, ThreadId thread)
{
    const Batch *batch = graft->batch;

    for (uint32_t i = stretch->first_span; i < stretch->end_span; i++) {
        Span span = batch->spans.items[i];

        span.stack = batch->calls.items[span.stack].stack;
        span.thread = thread;
        builder_add_span(graft->methods->builder, span);
    }
}

static void keep_open_calls(const Graft *graft, const Stretch *stretch, Sample where,
                            CallStack *stack)
{
    const FoldedCall *calls = graft->batch->calls.items;
    size_t depth = stack->open.count;

    for (uint32_t open = stretch->open_call; calls[open].parent; open = calls[open].parent)
        depth++;
    array_resize(&stack->open, depth);
    for (uint32_t open = stretch->open_call; calls[open].parent; open = calls[open].parent) {
        where.stack = calls[open].stack;
        stack->open.items[--depth] = (OpenCall){ where.stack, calls[open].entered };
        builder_add(stack->builder, where, graft->calls_metric, 1);
    }
}

void graft_stretch(Graft *graft, const Stretch *stretch)
{
    const FoldedCall *calls = graft->batch->calls.items;
    CallStack *stack = &threads_current(graft->threads, calls[stretch->first_call].method)->calls;
    Sample where = { .time = stretch->start, .thread = stack->thread };

    stack->time_metric = graft->time_metric;
    calls_advance(stack, stretch->start);
    graft_stack(graft, stretch->end_call - 1);
    for (uint32_t i = stretch->first_call; i < stretch->end_call; i++)
        add_call(graft, where, &calls[i]);
    add_spans(graft, stretch, stack->thread);
    keep_open_calls(graft, stretch, where, stack);
    stack->now = MAX(stack->now, stretch->end);
}

/* Unwinding through precompiled code leaves methods that were never entered: those do nothing. */
void graft_leave(Graft *graft, LogThread *thread, const Record *record)
{
    const Profile *profile = builder_profile(graft->methods->builder);
    FrameId frame = map_get(&graft->methods->frames, record->id);

    if (frame)
        calls_leave(&thread->calls, profile->frames.items[frame].function, record->time);
}
