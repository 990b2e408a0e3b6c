/* Hands each event of a stream to the file that knows its subject. */
#include "dotnet/trace/providers.h"
#include "dotnet/trace/state.h"
#include "util/facts.h"

/* For a provider whose numbers differ from version to version. */
#define ANY_ID UINT32_MAX

typedef enum { AS_NAMES, AT_ONCE, IN_ORDER } Handling;

static EventTaker take_process, take_thread_start, take_thread_end;

static const struct {
    const char *provider;
    uint32_t id;
    Handling handling;
    EventTaker *take;
} takers[] = {
    { "", 0, AS_NAMES, NULL },
    { PROVIDER_SAMPLER, 0, AT_ONCE, take_sample },
    { PROVIDER_RUNTIME, 1, IN_ORDER, take_collection_start },
    { PROVIDER_RUNTIME, 2, IN_ORDER, take_collection_end },
    { PROVIDER_RUNTIME, 3, AT_ONCE, take_resumption },
    { PROVIDER_RUNTIME, 4, IN_ORDER, take_heap_sizes },
    { PROVIDER_RUNTIME, 9, AT_ONCE, take_suspension },
    { PROVIDER_RUNTIME, 10, AT_ONCE, take_allocation_tick },
    { PROVIDER_RUNTIME, 15, AS_NAMES, take_types },
    { PROVIDER_RUNTIME, 16, AT_ONCE, take_roots },
    { PROVIDER_RUNTIME, 17, AT_ONCE, take_dependents },
    { PROVIDER_RUNTIME, 18, AT_ONCE, take_nodes },
    { PROVIDER_RUNTIME, 19, AT_ONCE, take_edges },
    { PROVIDER_RUNTIME, 20, AT_ONCE, take_counted_allocation },
    { PROVIDER_RUNTIME, 21, IN_ORDER, take_survivors },
    { PROVIDER_RUNTIME, 22, IN_ORDER, take_moves },
    { PROVIDER_RUNTIME, 23, IN_ORDER, take_generation_range },
    { PROVIDER_RUNTIME, 32, AT_ONCE, take_counted_allocation },
    { PROVIDER_RUNTIME, 38, AT_ONCE, take_statics },
    { PROVIDER_RUNTIME, 72, AS_NAMES, take_method_details },
    { PROVIDER_RUNTIME, 80, AT_ONCE, take_exception },
    { PROVIDER_RUNTIME, 81, AT_ONCE, take_contention_start },
    { PROVIDER_RUNTIME, 85, IN_ORDER, take_thread_start },
    { PROVIDER_RUNTIME, 86, IN_ORDER, take_thread_end },
    { PROVIDER_RUNTIME, 91, AT_ONCE, take_contention_end },
    { PROVIDER_RUNTIME, 143, AS_NAMES, take_method_load },
    { PROVIDER_RUNTIME, 144, AS_NAMES, take_method_unload },
    { PROVIDER_RUNTIME, 145, AT_ONCE, take_compile_start },
    { PROVIDER_RUNTIME, 152, AS_NAMES, take_module_load },
    { PROVIDER_RUNTIME, 153, AT_ONCE, take_module_unload },
    { PROVIDER_RUNTIME, 159, AS_NAMES, take_precompiled_method },
    { PROVIDER_RUNTIME, 190, AS_NAMES, take_offsets },
    { PROVIDER_RUNTIME, 303, AT_ONCE, take_sampled_allocation },
    { PROVIDER_RUNDOWN, 144, AS_NAMES, take_listed_method },
    { PROVIDER_RUNDOWN, 150, AS_NAMES, take_listed_offsets },
    { PROVIDER_RUNDOWN, 154, AS_NAMES, take_listed_module },
    { PROVIDER_HOSTING, 3, IN_ORDER, take_request_start },
    { PROVIDER_HOSTING, 4, IN_ORDER, take_request_end },
    { PROVIDER_HOSTING, 5, IN_ORDER, take_request_failure },
    { PROVIDER_DIAGNOSTICS, ANY_ID, IN_ORDER, take_request_status },
    { PROVIDER_PIPE, 1, AS_NAMES, take_process },
};

static void take_process(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    (void)event;
    if (!trace->wants.is_live)
        log_fact(trace->log, FACT_COMMAND, narrowed(&trace->scratch, cursor_wide(in)));
}

static void take_thread_start(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    uint64_t managed = cursor_fixed(in, 8);

    cursor_bytes(in, 16); /* its domain, flags and managed number */
    if (!trace_wants(trace, EVENT_THREAD))
        return;

    LogId thread = trace_log_thread(trace, take_u32(in));
    map_put(&trace->started_threads, managed, thread);
    trace_log_event(
        trace,
        (LogEvent){ .kind = EVENT_THREAD, .time = event->time, .value = 1, .thread = thread });
}

/* It does not tell the system's number of the thread, so only one that was seen to start counts. */
static void take_thread_end(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    LogId thread = map_get(&trace->started_threads, cursor_fixed(in, 8));

    if (thread)
        trace_log_event(trace,
                        (LogEvent){ .kind = EVENT_THREAD, .time = event->time, .thread = thread });
}

static uint32_t define(void *context, Slice provider, uint32_t id)
{
    Trace *trace = context;

    trace->clr->pid = trace->header->pid;
    for (uint32_t i = 1; i < LENGTH(takers); i++)
        if ((takers[i].id == id || takers[i].id == ANY_ID) &&
            slice_is(provider, takers[i].provider))
            return i;
    return 0;
}

static void take_event(void *context, const NettraceEvent *event)
{
    Trace *trace = context;
    Handling handling = takers[event->meaning].handling;
    Cursor in = cursor_over(event->payload);

    if (handling == AT_ONCE && event->time > trace->end)
        return;
    trace->latest = MAX(trace->latest, handling == AS_NAMES ? 0 : event->time);
    if (handling == IN_ORDER)
        trace_defer(trace, takers[event->meaning].take, event, event->payload);
    else
        takers[event->meaning].take(trace, event, &in);
}

/* Sorting at every chance would be quadratic. */
static void reached(void *context, int64_t time)
{
    enum { WORTH_SORTING = 64 << 10 };
    Trace *trace = context;

    trace->complete_until = time;
    if (trace->deferred_payloads.count + trace->deferred.count * sizeof(Deferred) >
        trace->deferred_limit + WORTH_SORTING)
        trace_take_deferred(trace, time - 1);
}

Trace *trace_new(Clr *clr, TraceWants wants)
{
    /* About a millisecond, and an eighth of a second. */
    enum { FILE_GRAIN_BITS = 20, LIVE_GRAIN_BITS = 27 };
    Trace *trace = xcalloc(1, sizeof *trace);

    *trace = (Trace){
        .clr = clr,
        .log = clr->setup.log,
        .reader = nettrace_new((NettraceListener){ define, take_event, reached, trace }),
        .wants = wants,
        .end = INT64_MAX,
        .costs.grain_bits = wants.is_live ? LIVE_GRAIN_BITS : FILE_GRAIN_BITS,
        .lifetimes = lifetimes_new(),
        .dumps = dumps_new(),
    };
    trace->header = nettrace_header(trace->reader);
    trace_find_thread(trace, 0);
    return trace;
}

void trace_free(Trace *trace)
{
    if (!trace)
        return;
    nettrace_free(trace->reader);
    array_free(&trace->scratch);
    array_free(&trace->threads);
    map_free(&trace->thread_by_tid);
    map_free(&trace->started_threads);
    array_free(&trace->deferred);
    array_free(&trace->deferred_payloads);
    ledger_free(&trace->costs);
    ledger_free(&trace->events);
    array_free(&trace->early_map);
    array_free(&trace->requests);
    dictionary_free(&trace->request_names);
    map_free(&trace->request_hashes);
    lifetimes_free(trace->lifetimes);
    dumps_free(trace->dumps);
    free(trace);
}

Nettrace *trace_reader(const Trace *trace)
{
    return trace->reader;
}

TracedThread *trace_find_thread(Trace *trace, uint64_t tid)
{
    uint32_t number = map_get(&trace->thread_by_tid, tid);

    if (!number) {
        array_push(&trace->threads, (TracedThread){ .tid = tid });
        number = (uint32_t)trace->threads.count;
        map_put(&trace->thread_by_tid, tid, number);
    }
    trace->latest_thread = number - 1;
    return &trace->threads.items[number - 1];
}

void trace_log_event(Trace *trace, LogEvent event)
{
    event.period = trace->wants.period;
    if (trace_wants(trace, event.kind) && event.time <= trace->end)
        log_event(trace->log, event);
}

int64_t trace_complete_until(const Trace *trace)
{
    return trace->complete_until;
}

void trace_end_at(Trace *trace, int64_t time)
{
    trace->end = MIN(trace->end, time);
}

void trace_flush(Trace *trace, int64_t time)
{
    trace_take_deferred(trace, time);
    lifetimes_post(trace, TIME_NONE);
    log_postings(trace, &trace->costs, time);
    log_postings(trace, &trace->events, time);
}

TraceOutcome trace_finish(Trace *trace)
{
    uint64_t lost = nettrace_lost(trace->reader);

    trace_take_deferred(trace, INT64_MAX);
    if (!trace->wants.is_live)
        log_traits(trace->log, (LogTraits){ .start = TIME_NONE,
                                            .end = TIME_NONE,
                                            .resolution = INT64_C(1) << trace->costs.grain_bits,
                                            .clock_unit = UNIT_NS });
    lifetimes_post(trace, trace->end < INT64_MAX ? trace->end : trace->latest);
    trace_flush(trace, INT64_MAX);
    dumps_log(trace);
    trace->outcome.lost_events = lost;
    return trace->outcome;
}
