/*
 * Events that name code. A method is told when it is compiled or, if it is precompiled, when it is
 * first called. A rundown, at a stream's end, lists all that there are.
 */
#include "dotnet/trace/state.h"

enum { FLAG_COMPILED = 8, TIER_SHIFT = 7, TIER_MASK = 7, TIER_ON_STACK = 5 };

/* Leaves the module's path in the scratch text. */
void take_listed_module(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    uint64_t id = cursor_fixed(in, 8);
    uint8_t pdb_id[PDB_ID_BYTES] = { 0 };

    (void)event;
    cursor_bytes(in, 16); /* its assembly, and flags */

    Slice path = narrowed(&trace->scratch, cursor_wide(in));
    cursor_wide(in); /* the path of its native image */
    skip_instance(in);

    Slice told = cursor_bytes(in, sizeof pdb_id);
    memcpy(pdb_id, told.data, told.length);
    code_add_module(trace->clr->code, id, path, pdb_id);
}

static void log_module_event(Trace *trace, const NettraceEvent *event, bool loaded)
{
    Slice name = slice_basename(text_slice(&trace->scratch));

    if (slice_ends(name, ".dll"))
        name.length -= strlen(".dll");
    if (trace_wants(trace, EVENT_ASSEMBLY))
        trace_log_event(trace, (LogEvent){ .kind = EVENT_ASSEMBLY,
                                           .time = event->time,
                                           .value = loaded,
                                           .name = name,
                                           .thread = trace_log_thread(trace, event->thread) });
}

void take_module_load(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    take_listed_module(trace, event, in);
    log_module_event(trace, event, true);
}

void take_module_unload(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    take_listed_module(trace, event, in);
    log_module_event(trace, event, false);
}

static Slice take_names(Cursor *in)
{
    const uint8_t *start = in->at;

    for (int i = 0; i < 3; i++)
        cursor_wide(in);
    return (Slice){ (const char *)start, (size_t)(in->at - start) };
}

typedef struct {
    uint64_t method;
    BodyId body; /* 0 if the event is cut short */
    uint32_t size;
    bool compiled;
} Told;

static Told take_body(Trace *trace, Cursor *in, int64_t since)
{
    Told told = { .method = cursor_fixed(in, 8) };
    BodyInfo info = { .module = cursor_fixed(in, 8) };

    info.start = cursor_fixed(in, 8);
    info.size = told.size = take_u32(in);
    info.token = take_u32(in);

    uint32_t flags = take_u32(in);
    info.replaces_on_stack = (flags >> TIER_SHIFT & TIER_MASK) == TIER_ON_STACK;
    info.names = take_names(in);
    told.compiled = flags & FLAG_COMPILED;
    told.body = in->overrun ? 0 : code_add_body(trace->clr->code, &info, since);
    return told;
}

void take_compile_start(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    (void)in;
    trace_thread(trace, event->thread)->compiling_since = event->time;
}

void take_method_load(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    Told told = take_body(trace, in, event->time);
    TracedThread *thread = trace_thread(trace, event->thread);
    int64_t start = thread->compiling_since ? thread->compiling_since : event->time;

    thread->latest_method = told.method;
    thread->latest_body = told.body;
    if (!told.body || !told.compiled || !trace_wants(trace, EVENT_JIT))
        return;
    thread->compiling_since = 0;
    trace_log_event(trace, (LogEvent){ .kind = EVENT_JIT,
                                       .time = start,
                                       .duration = event->time - start,
                                       .value = told.size,
                                       .unit = UNIT_BYTES,
                                       .name = code_name(trace->clr->code, told.body),
                                       .thread = trace_log_thread(trace, event->thread) });
}

void take_method_unload(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    /* It may have come before the trace began. */
    code_end_body(trace->clr->code, take_body(trace, in, 0).body, event->time);
}

static void map_offsets(Trace *trace, Cursor *in, uint64_t method, BodyId body)
{
    if (cursor_fixed(in, 8) != method)
        return;
    cursor_bytes(in, 9); /* which version, and which part of it */

    uint64_t bytes = 4 * cursor_fixed(in, 2);
    Slice il = cursor_bytes(in, bytes), native = cursor_bytes(in, bytes);
    if (!in->overrun)
        code_map_body(trace->clr->code, body, il, native);
}

/* Offsets come after a body that is compiled, and before one that is listed. */
void take_offsets(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    const TracedThread *thread = trace_thread(trace, event->thread);

    map_offsets(trace, in, thread->latest_method, thread->latest_body);
}

void take_listed_offsets(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    (void)in;
    trace->early_map.count = 0;
    text_add(&trace->early_map, event->payload);
}

void take_listed_method(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    Told told = take_body(trace, in, trace->wants.listed_since);
    Cursor offsets = cursor_over(text_slice(&trace->early_map));

    (void)event;
    map_offsets(trace, &offsets, told.method, told.body);
    trace->early_map.count = 0;
}

/* The event for a precompiled method lacks its module, which this one tells just before. */
void take_method_details(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    TracedThread *thread = trace_thread(trace, event->thread);

    thread->latest_method = cursor_fixed(in, 8);
    thread->latest_body = 0;
    cursor_bytes(in, 8); /* its class */
    thread->details_token = take_u32(in);
    cursor_bytes(in, 4); /* how many type arguments follow */
    thread->details_module = cursor_fixed(in, 8);
}

void take_precompiled_method(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    const TracedThread *thread = trace_thread(trace, event->thread);
    bool has_details = cursor_fixed(in, 8) == thread->latest_method;
    BodyInfo info = { .module = has_details ? thread->details_module : 0,
                      .token = has_details ? thread->details_token : 0,
                      .names = take_names(in) };

    info.start = cursor_fixed(in, 8);
    if (info.start)
        code_add_body(trace->clr->code, &info, event->time);
}
