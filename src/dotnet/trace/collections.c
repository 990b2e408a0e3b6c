/*
 * Makes one event of each collection, with the time for which it stopped the program. A background
 * collection stops it twice, and blocking ones may run meanwhile.
 */
#include <endian.h>

#include "dotnet/trace/state.h"

/* Others are the sampler's, the debugger's and the JIT's. */
enum { SUSPEND_TO_COLLECT = 1, SUSPEND_TO_PREPARE = 6 };
enum { TYPE_BACKGROUND = 1, REASON_INDUCED = 1, OLDEST_GENERATION = 2 };

void take_suspension(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    uint32_t reason = take_u32(in);

    if (reason == SUSPEND_TO_COLLECT || reason == SUSPEND_TO_PREPARE)
        trace_thread(trace, event->thread)->suspending_since = event->time;
}

static void publish(Trace *trace, Collection *collection)
{
    if (collection->event.name.length)
        trace_log_event(trace, collection->event);
    *collection = (Collection){ 0 };
}

static void take_pause(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    int64_t start = (int64_t)cursor_fixed(in, 8);
    Collection *cause = trace->blocking.event.name.length ? &trace->blocking : &trace->background;

    cause->event.time = MIN(cause->event.time, start);
    cause->event.duration = add_capped(cause->event.duration, event->time - start);
    publish(trace, &trace->blocking);
}

void take_resumption(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    TracedThread *thread = trace_thread(trace, event->thread);
    uint64_t start = htole64((uint64_t)thread->suspending_since);

    (void)in;
    if (start)
        trace_defer(trace, take_pause, event, (Slice){ (const char *)&start, sizeof start });
    thread->suspending_since = 0;
}

void take_collection_start(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    static const char *const names[] = { "gen 0", "gen 1", "gen 2" };
    uint32_t number = take_u32(in), generation = take_u32(in), reason = take_u32(in);
    bool background = take_u32(in) == TYPE_BACKGROUND;
    bool forced = reason == REASON_INDUCED && event->time >= trace->clr->forced_from &&
                  event->time <= trace->clr->forced_until;
    Collection *collection = background ? &trace->background : &trace->blocking;

    generation = MIN(generation, OLDEST_GENERATION);
    publish(trace, collection);
    collection->number = number;
    collection->event = (LogEvent){ .kind = EVENT_GC,
                                    .time = event->time,
                                    .unit = UNIT_BYTES,
                                    .name = slice_of(forced       ? "gen 2, forced by prowl"
                                                     : background ? "gen 2, background"
                                                                  : names[generation]) };
    if (trace_wants(trace, EVENT_GC))
        collection->event.thread = trace_log_thread(trace, event->thread);
    lifetimes_begin_collection(trace, generation, background);
}

void take_collection_end(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    bool background = take_u32(in) == trace->background.number;

    trace->background.ended = background;
    lifetimes_end_collection(trace, background, event->time);
    dumps_end_collection(trace, event->time);
}

/* They follow a collection's end. */
void take_heap_sizes(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    enum { FIRST_HEAPS = 4, OTHER_FIGURES_BYTES = 30 };
    uint64_t bytes = 0;

    (void)event;
    for (int heap = 0; heap < FIRST_HEAPS; heap++) {
        bytes += cursor_fixed(in, 8);
        cursor_bytes(in, 8); /* how much was promoted */
    }
    cursor_bytes(in, OTHER_FIGURES_BYTES);
    bytes += cursor_fixed(in, 8); /* the pinned heap */

    Collection *ended = trace->background.ended ? &trace->background : &trace->blocking;
    ended->event.value = (int64_t)(bytes & INT64_MAX);
    if (ended == &trace->background)
        publish(trace, ended);
}
