/* A Trace's insides, shared by the files that each take the events of one subject. */
#ifndef PROWL_DOTNET_TRACE_STATE_H
#define PROWL_DOTNET_TRACE_STATE_H

#include "dotnet/trace/ledger.h"
#include "dotnet/trace/process.h"
#include "dotnet/wide.h"

/* The runtime's events do not describe their fields. Later versions add some at the end. */
typedef void EventTaker(Trace *trace, const NettraceEvent *event, Cursor *in);

/* What a thread has begun. Times are 0 for nothing. */
typedef struct {
    uint64_t tid;
    LogId id; /* 0 until it is needed */
    int64_t sampled_at, suspending_since, compiling_since;
    int64_t blocked_since;
    uint32_t blocked_stack;
    uint64_t latest_method, details_module;
    uint32_t details_token;
    BodyId latest_body;
} TracedThread;

/* An event that waits for those of other threads. */
typedef struct {
    EventTaker *take;
    int64_t time;
    uint64_t thread, activity;
    size_t offset, length; /* of its payload */
} Deferred;

typedef struct {
    LogEvent event; /* has no name while there is none */
    uint32_t number;
    bool ended;
} Collection;

typedef struct {
    uint64_t activity;
    int64_t start;
    LogId thread;
    Slice name;
    int64_t status;
} UnansweredRequest;

typedef struct Lifetimes Lifetimes;
typedef struct Dumps Dumps;

struct Trace {
    Clr *clr;
    LogWriter *log;
    Nettrace *reader;
    const NettraceHeader *header;
    TraceWants wants;
    int64_t end, latest, complete_until;
    TraceOutcome outcome;
    Text scratch;

    ARRAY(TracedThread) threads;
    Map thread_by_tid;   /* from 1 */
    Map started_threads; /* in the log, by the runtime's id */
    size_t latest_thread;

    ARRAY(Deferred) deferred;
    Text deferred_payloads;
    size_t deferred_limit;

    TraceLedger costs, events;
    uint64_t ticks;
    bool has_counts, warned_of_ticks, warned_of_sampler;

    Text early_map; /* of IL offsets, for the body that is listed next */
    Collection blocking, background;
    ARRAY(UnansweredRequest) requests; /* by activity */
    Dictionary request_names;
    Map request_hashes;
    Lifetimes *lifetimes;
    Dumps *dumps;
};

/* The pointer holds until the next call. */
TracedThread *trace_find_thread(Trace *trace, uint64_t tid);
static inline TracedThread *trace_thread(Trace *trace, uint64_t tid)
{
    TracedThread *latest = &trace->threads.items[trace->latest_thread];

    return latest->tid == tid ? latest : trace_find_thread(trace, tid);
}

static inline LogId trace_log_thread(Trace *trace, uint64_t tid)
{
    TracedThread *thread = trace_thread(trace, tid);

    return thread->id ? thread->id : (thread->id = clr_thread(trace->clr, tid));
}

static inline uint32_t trace_stack(Trace *trace, const NettraceEvent *event)
{
    NettraceStack *stack = event->stack;

    if (!stack->memo)
        stack->memo = clr_intern_stack(trace->clr, stack->addresses, trace->header->pointer_size);
    return stack->memo;
}

static inline uint64_t take_pointer(const Trace *trace, Cursor *in)
{
    return cursor_fixed(in, trace->header->pointer_size);
}

static inline uint32_t take_u32(Cursor *in)
{
    return (uint32_t)cursor_fixed(in, 4);
}

/* Most events name the runtime that sent them, and there is only one. */
static inline void skip_instance(Cursor *in)
{
    cursor_bytes(in, 2);
}

static inline bool trace_wants(const Trace *trace, EventKind kind)
{
    return trace->wants.events >> kind & 1;
}

/* Logs it if it is wanted, in the trace's period. */
void trace_log_event(Trace *trace, LogEvent event);

/* order.c: `take` gets the event later, in time order, with this payload and no stack. */
void trace_defer(Trace *trace, EventTaker *take, const NettraceEvent *event, Slice payload);
void trace_take_deferred(Trace *trace, int64_t until);

/* methods.c */
EventTaker take_module_load, take_module_unload, take_listed_module, take_compile_start,
    take_method_load, take_method_unload, take_listed_method, take_method_details,
    take_precompiled_method, take_offsets, take_listed_offsets;

/* costs.c */
EventTaker take_sample, take_allocation_tick, take_sampled_allocation, take_counted_allocation,
    take_exception, take_contention_start, take_contention_end;
void log_postings(Trace *trace, TraceLedger *ledger, int64_t until);

/* collections.c; all but the first two in time order */
EventTaker take_suspension, take_resumption, take_collection_start, take_collection_end,
    take_heap_sizes;

/* requests.c, in time order */
EventTaker take_request_start, take_request_status, take_request_failure, take_request_end;

/* lifetimes.c, in time order */
typedef struct {
    uint64_t address;
    int64_t time;
    double count, bytes; /* that it stands for */
    uint32_t stack, type;
    bool large;
} Birth;

EventTaker take_birth, take_generation_range, take_survivors, take_moves;
Lifetimes *lifetimes_new(void);
void lifetimes_free(Lifetimes *lifetimes);
void lifetimes_begin_collection(Trace *trace, uint32_t generation, bool background);
void lifetimes_end_collection(Trace *trace, bool background, int64_t time);

/* Posts the living; with their ages, if the trace ends at `end` and that is not TIME_NONE. */
void lifetimes_post(Trace *trace, int64_t end);

/* dumps.c */
EventTaker take_types, take_nodes, take_edges, take_roots, take_dependents, take_statics;
Dumps *dumps_new(void);
void dumps_free(Dumps *dumps);
void dumps_end_collection(Trace *trace, int64_t time);
void dumps_log(Trace *trace);

#endif
