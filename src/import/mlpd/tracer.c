#include "import/mlpd/tracer.h"

#include "import/mlpd/paths.h"
#include "model/calls.h"

typedef struct {
    PathId path;
    int64_t entered;
} OpenPath;

typedef struct {
    uint64_t id;
    PathId root;
    ARRAY(OpenPath) open;
    int64_t now, last_time;
    ARRAY(PathId) touched; /* the paths that hold sums, */
    int64_t touched_at;    /* and a time in their slice */
} CallingThread;

/* A call that is open at some moment of a stretch. */
typedef struct {
    PathId path;
    PathId charged; /* with its callees: `path` if it ends in the stretch, else the spare path 0 */
    uint64_t callees; /* their time */
} TracedCall;

struct Tracer {
    Paths paths;
    Map numbers; /* from an id to 1 + an index into `threads` */
    ARRAY(CallingThread) threads;

    Batch *batch;
    uint32_t next_call, next_long_call;

    uint32_t in_stretch; /* the thread's number, or 0 */
    int64_t start;
    PathId last_path;
    TracedCall levels[DEEPEST_IN_STRETCH + 1];
};

Tracer *tracer_new(void)
{
    return xcalloc(1, sizeof(Tracer));
}

static PathId top_of(const CallingThread *thread)
{
    return thread->open.count ? array_last(&thread->open)->path : thread->root;
}

static void hand_on_sums(Tracer *tracer, CallingThread *thread)
{
    PathSum row = { .thread = thread->id, .time = thread->touched_at };

    for (size_t i = 0; i < thread->touched.count; i++)
        paths_hand_on(&tracer->paths, tracer->batch, thread->touched.items[i], row);
    thread->touched.count = 0;
}

/* Time with no open call belongs to no function. */
static void advance(Tracer *tracer, CallingThread *thread, int64_t time)
{
    if (thread->open.count && time > thread->now)
        array_push(&tracer->batch->sums,
                   (PathSum){ thread->id, top_of(thread), .unbroken = true, .time = thread->now,
                              .self = time - thread->now });
    thread->now = thread->open.count ? MAX(thread->now, time) : time;
}

static void close_calls(Tracer *tracer, CallingThread *thread, size_t kept, int64_t time)
{
    advance(tracer, thread, time);
    while (thread->open.count > kept) {
        OpenPath call = thread->open.items[--thread->open.count];

        array_push(&tracer->batch->sums,
                   (PathSum){ thread->id, call.path, .time = thread->now,
                              .durations.timing = timing_of(thread->now - call.entered) });
        array_push(&tracer->batch->spans,
                   (PathSpan){ thread->id, call.path, call.entered, thread->now });
    }
}

/* Unwinding through precompiled code leaves methods that were never entered: those do nothing. */
static void leave(Tracer *tracer, CallingThread *thread, const MlpdRecord *record)
{
    const CallPath *paths = tracer->paths.known.items;
    size_t depth = thread->open.count;

    for (; depth && thread->open.count - depth < FURTHEST_EXIT; depth--) {
        if (paths[thread->open.items[depth - 1].path].method == record->id) {
            close_calls(tracer, thread, depth - 1, record->time);
            return;
        }
    }
}

/* Programs repeat themselves, so a path that came next before is mostly the right one. */
static void add_calls(Tracer *tracer, CallingThread *thread, uint32_t end)
{
    const Call *calls = tracer->batch->calls.items;
    CallPath *paths = tracer->paths.known.items;
    PathId last = tracer->last_path;

    for (uint32_t i = tracer->next_call; i < end; i++) {
        Call call = calls[i];
        TracedCall *caller = &tracer->levels[call.depth];
        PathId id = paths[last].successors[0];

        if (!path_is(&paths[id], caller->path, call.method)) {
            PathId other = paths[last].successors[1];

            if (!path_is(&paths[other], caller->path, call.method)) {
                other = paths_find(&tracer->paths, tracer->batch, caller->path, call.method);
                paths = tracer->paths.known.items;
            }
            paths[last].successors[1] = id;
            paths[last].successors[0] = id = other;
        }
        caller->callees += call.duration;
        paths[caller->charged].callees += call.duration;
        caller[1] = (TracedCall){ id, call.open ? 0 : id, 0 };
        last = id;
        if (call.open)
            continue;
        if (paths[id].count == 0)
            array_push(&thread->touched, id);
        path_add_call(&tracer->paths, &paths[id], call.duration);
    }
    tracer->next_call = end;
    tracer->last_path = last;
}

static void catch_up(Tracer *tracer, CallingThread *thread, StretchPosition position)
{
    Batch *batch = tracer->batch;

    for (; tracer->next_long_call < batch->long_calls.count; tracer->next_long_call++) {
        const LongCall *call = &batch->long_calls.items[tracer->next_long_call];

        if (call->last.calls > position.calls)
            break;
        add_calls(tracer, thread, call->last.calls);
        array_push(&batch->spans, (PathSpan){ thread->id, tracer->levels[call->last.depth].path,
                                              call->start, call->end });
    }
    add_calls(tracer, thread, position.calls);
}

/* Returns the thread's number. */
static uint32_t begin_stretch(Tracer *tracer, uint64_t id, int64_t time)
{
    uint32_t number = map_get(&tracer->numbers, id);
    int64_t width = tracer->batch->slice_width;

    if (!number) {
        PathId root = paths_find(&tracer->paths, tracer->batch, 0, id);

        array_push(&tracer->threads, (CallingThread){ .id = id, .root = root });
        number = (uint32_t)tracer->threads.count;
        map_put(&tracer->numbers, id, number);
    }

    CallingThread *thread = &tracer->threads.items[number - 1];
    if (time / width != thread->touched_at / width)
        hand_on_sums(tracer, thread);
    advance(tracer, thread, time);
    thread->touched_at = tracer->start = time;
    tracer->levels[0] = (TracedCall){ .path = tracer->last_path = top_of(thread) };
    return tracer->in_stretch = number;
}

/* The calls left open pass to the thread's own stack, with the time that they have had so far. */
static void end_stretch(Tracer *tracer, const MlpdRecord *record)
{
    CallingThread *thread = &tracer->threads.items[tracer->in_stretch - 1];
    const uint64_t *entries = batch_words(tracer->batch, record);

    catch_up(tracer, thread, record->position);
    for (uint32_t depth = thread->open.count ? 0 : 1; depth <= record->words.count; depth++) {
        const TracedCall *level = &tracer->levels[depth];
        int64_t entered = depth ? (int64_t)entries[depth - 1] : tracer->start;

        array_push(&tracer->batch->sums,
                   (PathSum){ thread->id, level->path, .time = tracer->start, .calls = depth > 0,
                              .self = record->time - entered - (int64_t)level->callees });
        if (depth)
            array_push(&thread->open, (OpenPath){ level->path, entered });
    }
    thread->now = MAX(thread->now, record->time);
    tracer->in_stretch = 0;
}

static void end_thread(Tracer *tracer, CallingThread *thread, int64_t time)
{
    close_calls(tracer, thread, 0, time);
    hand_on_sums(tracer, thread);
    array_free(&thread->open);
    array_free(&thread->touched);
}

static void change_thread(Tracer *tracer, MlpdRecord *record)
{
    uint32_t number = map_get(&tracer->numbers, record->id);

    if (number && record->detail == CHANGE_UNLOADED)
        end_thread(tracer, &tracer->threads.items[number - 1], record->time);
    record->before.sums = (uint32_t)tracer->batch->sums.count;
    record->before.spans = (uint32_t)tracer->batch->spans.count;
}

/* For any record of a thread that has made calls. */
static void follow(Tracer *tracer, uint32_t number, const MlpdRecord *buffer, MlpdRecord *record)
{
    CallingThread *thread = &tracer->threads.items[number - 1];

    thread->last_time = MAX(thread->last_time, buffer->time);
    if (record->kind == RECORD_LEAVE)
        leave(tracer, thread, record);
    if (record->kind != RECORD_ALLOCATION && record->kind != RECORD_THROW &&
        record->kind != RECORD_MONITOR)
        return;
    if (number == tracer->in_stretch)
        catch_up(tracer, thread, record->position);
    record->path =
        number == tracer->in_stretch ? tracer->levels[record->position.depth].path : top_of(thread);
}

void tracer_run(Tracer *tracer, Batch *batch)
{
    const MlpdRecord *buffer = batch->records.items;
    uint32_t number = 0;

    if (tracer->threads.count == 0 && !batch->holds[RECORD_STRETCH])
        return;
    tracer->batch = batch;
    tracer->next_call = tracer->next_long_call = 0;
    for (size_t i = 0; i < batch->records.count; i++) {
        MlpdRecord *record = &batch->records.items[i];

        if (record->kind == RECORD_BUFFER) {
            buffer = record;
            number = map_get(&tracer->numbers, buffer->id);
        } else if (record->kind == RECORD_STRETCH) {
            number = begin_stretch(tracer, buffer->id, record->time);
        } else if (record->kind == RECORD_STRETCH_END) {
            end_stretch(tracer, record);
        } else if (record->kind == RECORD_THREAD) {
            change_thread(tracer, record);
        }
        if (number)
            follow(tracer, number, buffer, record);
    }
}

void tracer_finish(Tracer *tracer, Batch *last)
{
    tracer->batch = last;
    for (size_t i = 0; i < tracer->threads.count; i++)
        end_thread(tracer, &tracer->threads.items[i], tracer->threads.items[i].last_time);
    paths_free(&tracer->paths);
    map_free(&tracer->numbers);
    array_free(&tracer->threads);
    free(tracer);
}
