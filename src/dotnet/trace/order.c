/* Puts in time order the few events whose meaning depends on what other threads did before. */
#include "dotnet/trace/state.h"

void trace_defer(Trace *trace, EventTaker *take, const NettraceEvent *event, Slice payload)
{
    array_push(&trace->deferred, (Deferred){ take, event->time, event->thread, event->activity,
                                             trace->deferred_payloads.count, payload.length });
    text_add(&trace->deferred_payloads, payload);
    array_push(&trace->deferred_payloads, '\0'); /* so that offsets tell the order of arrival */
}

static int by_time(const void *left, const void *right)
{
    const Deferred *a = left, *b = right;

    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->offset, b->offset);
}

void trace_take_deferred(Trace *trace, int64_t until)
{
    Text payloads = trace->deferred_payloads;
    size_t count = trace->deferred.count;

    array_sort(&trace->deferred, by_time);
    trace->deferred.count = 0;
    trace->deferred_payloads = (Text){ 0 };
    for (size_t i = 0; i < count; i++) {
        Deferred deferred = trace->deferred.items[i];
        NettraceEvent event = { .time = deferred.time,
                                .thread = deferred.thread,
                                .activity = deferred.activity,
                                .payload = { payloads.items + deferred.offset, deferred.length } };
        Cursor in = cursor_over(event.payload);

        if (deferred.time <= until)
            deferred.take(trace, &event, &in);
        else
            trace_defer(trace, deferred.take, &event, event.payload);
    }
    trace->deferred_limit =
        2 * (trace->deferred_payloads.count + trace->deferred.count * sizeof(Deferred));
    array_free(&payloads);
}
