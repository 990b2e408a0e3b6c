/* Collects heap dumps. They wait for the stream's end, where the last classes are named. */
#include "dotnet/trace/dump.h"
#include "dotnet/trace/state.h"

struct Dumps {
    ARRAY(Dump) all;
};

Dumps *dumps_new(void)
{
    return xcalloc(1, sizeof(Dumps));
}

static void dump_free(Dump *dump)
{
    array_free(&dump->nodes);
    array_free(&dump->edges);
    array_free(&dump->roots);
    array_free(&dump->dependents);
    arena_free(&dump->fields);
}

void dumps_free(Dumps *dumps)
{
    for (size_t i = 0; i < dumps->all.count; i++)
        dump_free(&dumps->all.items[i]);
    array_free(&dumps->all);
    free(dumps);
}

static Dump *open_dump(const Trace *trace)
{
    Dump *last = trace->dumps->all.count ? array_last(&trace->dumps->all) : NULL;

    return last && !last->ended ? last : NULL;
}

/* The dump that an event belongs to; NULL if none is wanted. */
static Dump *dump_for(Trace *trace, const NettraceEvent *event)
{
    if (!trace->wants.snapshots)
        return NULL;
    /* The end of the collection that made the last one may be waiting. */
    trace_take_deferred(trace, event->time - 1);
    if (!open_dump(trace))
        array_push(&trace->dumps->all,
                   (Dump){ .start = event->time, .lost_before = nettrace_lost(trace->reader) });
    open_dump(trace)->latest = event->time;
    return open_dump(trace);
}

void dumps_end_collection(Trace *trace, int64_t time)
{
    Dump *dump = open_dump(trace);

    if (!dump || time < dump->latest)
        return;
    dump->ended = true;
    dump->broken |= dump->edges_wanted != dump->edges.count;
}

/* Returns the event's number within its kind. The count is not needed: entries fill the rest. */
static uint32_t take_bulk_head(Trace *trace, Cursor *in, Dump *dump)
{
    uint32_t number = take_u32(in);

    take_u32(in);
    skip_instance(in);
    dump->broken |= nettrace_lost(trace->reader) != dump->lost_before;
    return number;
}

void take_nodes(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    Dump *dump = dump_for(trace, event);
    uint64_t latest_id = 0;
    uint32_t type = 0;

    if (!dump)
        return;
    if (take_bulk_head(trace, in, dump) != dump->node_events++)
        dump->broken = true;
    while (cursor_left(in) && !dump->broken) {
        uint64_t address = take_pointer(trace, in), size = cursor_fixed(in, 8);
        uint64_t id = cursor_fixed(in, 8), edges = cursor_fixed(in, 8);

        if (id != latest_id)
            type = clr_type_by_id(trace->clr, latest_id = id);
        dump->broken = in->overrun || edges > UINT32_MAX;
        dump->edges_wanted += edges;
        array_push(&dump->nodes, (DumpNode){ address, size, type, (uint32_t)edges });
    }
}

void take_edges(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    Dump *dump = dump_for(trace, event);

    if (!dump)
        return;
    if (take_bulk_head(trace, in, dump) != dump->edge_events++)
        dump->broken = true;
    while (cursor_left(in) && !dump->broken) {
        array_push(&dump->edges, take_pointer(trace, in));
        cursor_bytes(in, 4); /* the field, which is always 0 */
    }
}

void take_roots(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    enum { WEAK = 2 };
    static const RootKind kinds[] = { ROOT_STACK, ROOT_FINALIZER, ROOT_HANDLE };
    Dump *dump = dump_for(trace, event);

    if (!dump)
        return;
    take_bulk_head(trace, in, dump);
    while (cursor_left(in)) {
        DumpRoot root = { .address = take_pointer(trace, in), .field = slice_of("") };
        uint8_t kind = cursor_byte(in);
        uint32_t flags = take_u32(in);

        take_pointer(trace, in); /* the handle or the method */
        root.kind = kind < LENGTH(kinds) ? kinds[kind] : ROOT_RUNTIME;
        if (root.address && !(flags & WEAK))
            array_push(&dump->roots, root);
    }
}

void take_dependents(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    Dump *dump = dump_for(trace, event);

    if (!dump)
        return;
    take_bulk_head(trace, in, dump);
    while (cursor_left(in)) {
        DumpDependent dependent = { .key = take_pointer(trace, in) };

        dependent.value = take_pointer(trace, in);
        take_pointer(trace, in); /* the handle */
        array_push(&dump->dependents, dependent);
    }
}

void take_statics(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    enum { OF_THREAD = 1 };
    Dump *dump = dump_for(trace, event);

    cursor_bytes(in, 12); /* how many, and their domain */
    skip_instance(in);
    while (dump && cursor_left(in)) {
        cursor_bytes(in, 8); /* where the field lies */

        DumpRoot root = { .address = cursor_fixed(in, 8) };
        cursor_bytes(in, 8); /* the object's class */
        root.kind = take_u32(in) & OF_THREAD ? ROOT_THREAD_STATIC : ROOT_STATIC;
        root.field = narrowed(&trace->scratch, cursor_wide(in));
        root.field.data = arena_copy(&dump->fields, root.field);
        if (root.address)
            array_push(&dump->roots, root);
    }
}

void take_types(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    enum { IS_ARRAY = 8 };
    Clr *clr = trace->clr;

    (void)event;
    take_u32(in); /* how many */
    skip_instance(in);
    while (cursor_left(in)) {
        uint32_t index = clr_type_by_id(clr, cursor_fixed(in, 8));
        ClrType type = { .module = cursor_fixed(in, 8) };

        type.token = take_u32(in);

        bool is_array = take_u32(in) & IS_ARRAY;
        cursor_byte(in); /* whether it is a class, a struct or a number */
        type.name = narrowed(&trace->scratch, cursor_wide(in));

        Cursor arguments = cursor_over(cursor_bytes(in, 8 * cursor_fixed(in, 4)));
        if (in->overrun || slice_equal(type.name, clr->types.items[index].name))
            continue;
        type.name.data = arena_copy(&clr->type_names, type.name);
        type.element = is_array ? clr_type_by_id(clr, cursor_fixed(&arguments, 8)) : 0;
        clr->types.items[index] = type;
    }
}

void dumps_log(Trace *trace)
{
    for (size_t i = 0; i < trace->dumps->all.count; i++) {
        Dump *dump = &trace->dumps->all.items[i];

        if (dump->broken || !dump->ended) {
            trace->outcome.broken_snapshots++;
        } else if (dump->nodes.count && !(trace->wants.is_live && trace->outcome.snapshots)) {
            /* Another tool that starts a trace meanwhile makes the runtime dump again. */
            dump_log(trace->clr, dump, trace->wants.period);
            trace->outcome.snapshots++;
        }
        dump_free(dump);
    }
    trace->dumps->all.count = 0;
}
