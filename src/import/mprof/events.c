/* One thread's events. Each starts with a byte of a 3-bit code and 5 bits of detail. */
#include "import/mprof/reader.h"

enum { CODE_ENTER = 1, CODE_LEAVE = 3, CODE_ALLOCATION, CODE_METHOD, CODE_CLASS, CODE_OTHER };
enum { DETAIL_BITS = 5, DETAIL_ENDS = 16, METHOD_FREED = 1 };
enum { CLASS_EXCEPTION = 2, CLASS_MONITOR = 3, MONITOR_CONTENDED = 1 };

typedef enum {
    OTHER_THREAD = 1,
    OTHER_COLLECTION,
    OTHER_MARK,
    OTHER_SWEEP,
    OTHER_HEAP_SIZE,
    OTHER_STOP_WORLD,
    OTHER_START_WORLD,
    OTHER_COMPILERS_ALLOCATION,
    OTHER_STACK_SECTION,
} OtherEventKind;

typedef struct {
    Mprof *reader;
    Builder *out;
    Cursor *in;
    MprofThread *thread;
    uint64_t ticks;
} EventBlock;

static MprofThread *thread_with_id(Mprof *reader, uint64_t id)
{
    uint32_t number = map_get(&reader->thread_numbers, id);

    if (number)
        return &reader->threads.items[number - 1];

    CallStack calls = { reader->out, builder_thread(reader->out, (Thread){ .tid = id }), NO_METRIC,
                        NO_METRIC, .now = 0 };
    array_push(&reader->threads, (MprofThread){ .calls = calls });
    map_put(&reader->thread_numbers, id, (uint32_t)reader->threads.count);
    return array_last(&reader->threads);
}

static int64_t read_time(EventBlock *block)
{
    block->ticks += mprof_number(block->in);
    return mprof_time(block->reader, block->ticks);
}

static StackId current_stack(const MprofThread *thread)
{
    if (!thread->has_sections)
        return calls_top(&thread->calls);
    return thread->section.count ? *array_last(&thread->section) : 0;
}

static Event event_here(const EventBlock *block, EventKind kind, StringId name, int64_t time)
{
    return (
        Event){ .kind = kind, .name = name, .time = time, .thread = block->thread->calls.thread };
}

static void end_event(EventBlock *block, Event *event, int64_t time)
{
    event->duration = time - event->time;
    if (event->name && !block->in->overrun)
        builder_add_event(block->out, *event);
    event->name = 0;
}

static void read_call(EventBlock *block, bool enters, uint64_t id)
{
    CallStack *calls = &block->thread->calls;
    int64_t time = read_time(block);

    if (block->in->overrun)
        return;
    if (calls->time_metric == NO_METRIC) {
        calls->time_metric = builder_standard_metric(block->out, METRIC_TIME);
        calls->calls_metric = builder_standard_metric(block->out, METRIC_CALLS);
    }
    if (enters)
        calls_enter(calls, mprof_method(block->reader, id), time);
    else
        calls_leave(calls, mprof_method(block->reader, id), time);
}

/* An allocation carries no time, so it takes that of the event before. */
static void read_allocation(EventBlock *block, uint64_t class)
{
    Mprof *reader = block->reader;
    Builder *out = block->out;
    uint64_t size = mprof_number(block->in);
    uint64_t caller = reader->directives[DIRECTIVE_CALLERS] ? mprof_number(block->in) : 0;

    if (reader->directives[DIRECTIVE_ADDRESSES])
        mprof_number(block->in);
    if (block->in->overrun)
        return;

    Sample where = { mprof_time(reader, block->ticks), current_stack(block->thread),
                     block->thread->calls.thread, mprof_class(reader, class), .period = 0 };
    if (caller && !where.stack)
        where.stack = builder_call(out, 0, mprof_method(reader, caller));
    builder_add(out, where, builder_standard_metric(out, METRIC_BYTES),
                (int64_t)(size & INT64_MAX));
    builder_add(out, where, builder_standard_metric(out, METRIC_OBJECTS), 1);
}

/* Compiling is no call: its time stays with the method that waits for it. */
static void read_method_event(EventBlock *block, unsigned detail)
{
    MprofThread *thread = block->thread;
    FunctionId method = mprof_method(block->reader, mprof_number(block->in));
    StringId name = builder_profile(block->out)->functions.items[method].name;
    int64_t time = read_time(block);

    if (detail & METHOD_FREED)
        return;
    if (!(detail & DETAIL_ENDS))
        array_push(&thread->compiling, event_here(block, EVENT_JIT, name, time));
    else if (thread->compiling.count)
        end_event(block, &thread->compiling.items[--thread->compiling.count], time);
}

static void read_class_event(EventBlock *block, unsigned detail)
{
    MprofThread *thread = block->thread;
    TypeId type = mprof_class(block->reader, mprof_number(block->in));
    StringId name = builder_profile(block->out)->types.items[type].name;
    Event event = event_here(block, EVENT_EXCEPTION, name, read_time(block));

    event.stack = current_stack(thread);
    if ((detail & 3) == CLASS_EXCEPTION)
        end_event(block, &event, event.time);
    if ((detail & 3) != CLASS_MONITOR)
        return;

    uint64_t state = mprof_number(block->in);
    mprof_number(block->in); /* the lock's address */
    event.kind = EVENT_LOCK;
    if (state == MONITOR_CONTENDED)
        thread->wait = event;
    else
        end_event(block, &thread->wait, event.time);
}

static void read_thread_event(EventBlock *block, bool ends)
{
    mprof_number(block->in); /* its id */

    Event event = event_here(block, EVENT_THREAD, 0, read_time(block));
    event.value = !ends;
    if (!block->in->overrun)
        builder_add_event(block->out, event);
}

static void read_collection(EventBlock *block, bool ends)
{
    Event *collection = &block->thread->collection;
    uint8_t generation = (uint8_t)mprof_number(block->in);
    int64_t time = read_time(block);

    if (ends) {
        collection->value = block->reader->heap_size;
        collection->unit = UNIT_BYTES;
        end_event(block, collection, time);
    } else {
        StringId name = builder_string(block->out, slice_of(generation ? "major" : "minor"));

        *collection = event_here(block, EVENT_GC, name, time);
    }
}

/* Keeps so many outer frames and lists the new ones, the innermost first. */
static bool read_stack_section(EventBlock *block)
{
    MprofThread *thread = block->thread;
    uint64_t kept = mprof_number(block->in), count = mprof_number(block->in);

    if (kept > thread->section.count || count > cursor_left(block->in))
        return false;
    thread->has_sections = true;
    array_resize(&thread->section, kept + count);

    /* Each entry holds a function at first, and then the stack that ends with it. */
    StackId *frames = thread->section.items;
    for (size_t i = thread->section.count; i-- > kept;)
        frames[i] = mprof_method(block->reader, mprof_number(block->in) >> 1);
    for (size_t i = kept; i < thread->section.count; i++)
        frames[i] = builder_call(block->out, i ? frames[i - 1] : 0, frames[i]);
    return true;
}

static bool read_other_event(EventBlock *block, unsigned detail)
{
    switch ((OtherEventKind)(detail % DETAIL_ENDS)) {
    case OTHER_THREAD:
        read_thread_event(block, detail & DETAIL_ENDS);
        return true;
    case OTHER_COLLECTION:
        read_collection(block, detail & DETAIL_ENDS);
        return true;
    case OTHER_MARK:
    case OTHER_SWEEP:
    case OTHER_STOP_WORLD:
    case OTHER_START_WORLD:
        mprof_number(block->in); /* the collection */
        read_time(block);
        return true;
    case OTHER_HEAP_SIZE:
        block->reader->heap_size = (int64_t)(mprof_number(block->in) & INT64_MAX);
        mprof_number(block->in); /* the collection */
        return true;
    case OTHER_COMPILERS_ALLOCATION:
        read_allocation(block, mprof_number(block->in));
        return true;
    case OTHER_STACK_SECTION:
        return read_stack_section(block);
    }
    return false;
}

static bool read_event(EventBlock *block, uint8_t first)
{
    unsigned code = first & 7, detail = first >> 3;

    switch (code) {
    case CODE_ENTER:
    case CODE_LEAVE:
        read_call(block, code == CODE_ENTER, mprof_number(block->in) << DETAIL_BITS | detail);
        return true;
    case CODE_ALLOCATION:
        read_allocation(block, mprof_number(block->in) << DETAIL_BITS | detail);
        return true;
    case CODE_METHOD:
        read_method_event(block, detail);
        return true;
    case CODE_CLASS:
        read_class_event(block, detail);
        return true;
    case CODE_OTHER:
        return read_other_event(block, detail);
    default:
        return false;
    }
}

bool mprof_read_events(Mprof *reader, Cursor *in)
{
    EventBlock block = { .reader = reader, .out = reader->out, .in = in };

    mprof_clock(reader, in);
    block.thread = thread_with_id(reader, mprof_number(in));
    block.ticks = mprof_number(in);
    for (uint8_t first; (first = cursor_byte(in));)
        if (!read_event(&block, first))
            return false;
    if (!in->overrun && block.thread->calls.open.count)
        calls_advance(&block.thread->calls, mprof_time(reader, block.ticks));
    mprof_clock(reader, in);
    return true;
}

void mprof_finish_threads(Mprof *reader)
{
    for (size_t i = 0; i < reader->threads.count; i++) {
        MprofThread *thread = &reader->threads.items[i];

        calls_finish(&thread->calls, thread->calls.now);
        array_free(&thread->section);
        array_free(&thread->compiling);
    }
    array_free(&reader->threads);
}
