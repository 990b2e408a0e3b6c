#include "import/mlpd/graft.h"

void graft_begin_batch(Graft *graft, const Batch *batch)
{
    graft->batch = batch;
    graft->next_path = graft->next_sum = graft->next_span = 0;
}

/* Paths are taken up only when needed, since the names of their methods lie in the same batch. */
static void take_up_path(Graft *graft)
{
    NewPath path = graft->batch->new_paths.items[graft->next_path++];
    StackId stack = 0;

    if (path.caller)
        stack = builder_stack(graft->methods->builder, graft->stacks.items[path.caller - 1],
                              methods_frame(graft->methods, path.method));
    array_push(&graft->stacks, stack);
}

StackId graft_stack(Graft *graft, PathId path)
{
    while (graft->stacks.count < path)
        take_up_path(graft);
    return path ? graft->stacks.items[path - 1] : 0;
}

static void publish_sum(Graft *graft, const PathSum *sum)
{
    Builder *builder = graft->methods->builder;
    Sample where = { .time = sum->time, .stack = graft_stack(graft, sum->path) };

    where.thread = threads_current(graft->threads, sum->thread)->id;
    if (sum->unbroken) {
        builder_add_stretch(builder, where, graft->time_metric, sum->time + sum->self);
        return;
    }

    size_t sample = builder_sample(builder, where);
    builder_add_value(builder, sample, graft->time_metric, sum->self);
    builder_add_value(builder, sample, graft->calls_metric, sum->calls);
    builder_add_durations(builder, sample, &sum->durations);
}

static void publish_span(Graft *graft, const PathSpan *span)
{
    builder_add_span(graft->methods->builder,
                     (Span){ span->start, span->end, graft_stack(graft, span->path),
                             threads_current(graft->threads, span->thread)->id });
}

void graft_publish(Graft *graft, size_t sums, size_t spans)
{
    enum { LOOK_AHEAD = 8 };
    const PathSum *all = graft->batch->sums.items;

    for (; graft->next_sum < sums; graft->next_sum++) {
        if (graft->next_sum + LOOK_AHEAD < sums)
            __builtin_prefetch(all[graft->next_sum + LOOK_AHEAD].durations.histogram);
        publish_sum(graft, &all[graft->next_sum]);
    }
    while (graft->next_span < spans)
        publish_span(graft, &graft->batch->spans.items[graft->next_span++]);
}

void graft_end_batch(Graft *graft)
{
    while (graft->next_path < graft->batch->new_paths.count)
        take_up_path(graft);
    graft_publish(graft, graft->batch->sums.count, graft->batch->spans.count);
}

void graft_free(Graft *graft)
{
    array_free(&graft->stacks);
}
