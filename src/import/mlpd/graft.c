#include "import/mlpd/graft.h"

void graft_begin_batch(Graft *graft, const Batch *batch)
{
    graft->batch = batch;
    graft->next_call = graft->next_long_call = 0;
}

void graft_begin_stretch(Graft *graft, LogThread *thread, const Record *record)
{
    CallStack *calls = &thread->calls;

    calls->time_metric = graft->time_metric;
    calls->calls_metric = graft->calls_metric;
    calls_advance(calls, record->time);
    tallies_move_to(&thread->tallies, calls, record->time);
    graft->thread = thread;
    graft->start = record->time;
    graft->last_path = 0;
    graft->levels[0] = (struct Level){ .stack = calls_top(calls) };
}

static uint32_t look_up_path(const Graft *graft, StackId caller, uint64_t method)
{
    Tallies *tallies = &graft->thread->tallies;
    uint32_t path = tallies_find(tallies, caller, method);

    if (path)
        return path;

    FrameId frame = methods_frame(graft->methods, method);
    return tallies_add_path(tallies, caller, method,
                            builder_stack(graft->methods->builder, caller, frame));
}

static inline bool is_path(const PathTally *path, StackId caller, uint64_t method)
{
    return ((path->method ^ method) | (path->caller ^ caller)) == 0;
}

/* Programs repeat themselves, so the path that came next the last time is mostly the right one. */
static void add_calls(Graft *graft, uint32_t end)
{
    Tallies *tallies = &graft->thread->tallies;
    const Call *calls = graft->batch->calls.items;
    PathTally *paths = tallies->paths.items;
    uint32_t last = graft->last_path;

    for (uint32_t i = graft->next_call; i < end; i++) {
        Call call = calls[i];
        struct Level *caller = &graft->levels[call.depth];
        uint32_t path = paths[last].successors[0];

        if (!is_path(&paths[path], caller->stack, call.method)) {
            uint32_t other = paths[last].successors[1];

            if (!is_path(&paths[other], caller->stack, call.method)) {
                other = look_up_path(graft, caller->stack, call.method);
                paths = tallies->paths.items;
            }
            paths[last].successors[1] = path;
            paths[last].successors[0] = path = other;
        }
        caller->callees += call.duration;
        paths[caller->path].callees += call.duration;
        caller[1] = (struct Level){ paths[path].stack, call.open ? 0 : path, 0 };
        if (!call.open)
            tallies_add_call(tallies, path, call.duration);
        last = path;
    }
    graft->next_call = end;
    graft->last_path = last;
}

static void catch_up(Graft *graft, Position position)
{
    const Batch *batch = graft->batch;

    for (; graft->next_long_call < batch->long_calls.count; graft->next_long_call++) {
        const LongCall *call = &batch->long_calls.items[graft->next_long_call];

        if (call->last.calls > position.calls)
            break;
        add_calls(graft, call->last.calls);
        builder_add_span(graft->methods->builder,
                         (Span){ call->start, call->end, graft->levels[call->last.depth].stack,
                                 graft->thread->calls.thread });
    }
    add_calls(graft, position.calls);
}

StackId graft_stack(Graft *graft, const LogThread *thread, Position position)
{
    if (thread != graft->thread)
        return calls_top(&thread->calls);
    catch_up(graft, position);
    return graft->levels[position.depth].stack;
}

/* The calls left open pass to the thread's own stack, with the time that they have had so far. */
void graft_end_stretch(Graft *graft, const Record *record)
{
    CallStack *calls = &graft->thread->calls;
    const uint64_t *entries = batch_words(graft->batch, record);
    Sample where = { .time = graft->start, .thread = calls->thread };

    catch_up(graft, record->position);
    for (uint32_t depth = 0; depth <= record->words.count; depth++) {
        const struct Level *level = &graft->levels[depth];
        int64_t entered = depth ? (int64_t)entries[depth - 1] : graft->start;

        if (!level->stack)
            continue;
        where.stack = level->stack;
        builder_add(calls->builder, where, calls->time_metric,
                    record->time - entered - level->callees);
        if (depth) {
            builder_add(calls->builder, where, calls->calls_metric, 1);
            array_push(&calls->open, (OpenCall){ level->stack, entered });
        }
    }
    calls->now = MAX(calls->now, record->time);
    graft->thread = NULL;
}

/* Unwinding through precompiled code leaves methods that were never entered: those do nothing. */
void graft_leave(Graft *graft, LogThread *thread, const Record *record)
{
    const Profile *profile = builder_profile(graft->methods->builder);
    FrameId frame = map_get(&graft->methods->frames, record->id);

    if (frame)
        calls_leave(&thread->calls, profile->frames.items[frame].function, record->time);
}
