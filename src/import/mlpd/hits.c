#include "import/mlpd/hits.h"

typedef enum { WAITS_NEVER = 1, WAITS_SOMETIMES, WAITS_ALWAYS } WaitHabit;

void hits_note_code(Hits *hits, const MlpdRecord *record)
{
    if (record->size)
        extents_put(&hits->code, (Extent){ record->address, record->size, .key = record->id });
}

/* The log has only exported symbols, with no sizes, so a name is just a hint of what is near. */
void hits_note_symbol(Hits *hits, const MlpdRecord *record)
{
    enum { REACH = 1 << 20 };
    StringId name = builder_string(hits->methods->builder, slice_of(record->text));

    extents_put(&hits->symbols, (Extent){ record->address, REACH, .name = name });
}

void hits_add(Hits *hits, MlpdThread *thread, StackId stack, const MlpdRecord *record)
{
    array_push(&hits->waiting, (struct PendingHit){ record->time, record->address, thread, stack });
}

/* Mono's releases add suffixes such as _internal and _icall to these. */
static WaitHabit waits_by_name(Slice name)
{
    static const struct {
        const char *part;
        WaitHabit waits;
    } calls[] = {
        { "System.Threading.Thread:Sleep", WAITS_ALWAYS },
        { "System.Threading.Thread:Join", WAITS_ALWAYS },
        { "System.Threading.WaitHandle:Wait", WAITS_ALWAYS },
        { "System.Threading.WaitHandle:SignalAndWait", WAITS_ALWAYS },
        { "System.Threading.Monitor:Monitor_wait", WAITS_ALWAYS },
        { "System.GC:WaitForPendingFinalizers", WAITS_ALWAYS },
        { "System.Diagnostics.Process:WaitFor", WAITS_ALWAYS },
        { "System.Net.Sockets.Socket:Accept", WAITS_ALWAYS },
        { "System.Net.Sockets.Socket:Poll", WAITS_ALWAYS },
        { "System.Net.Sockets.Socket:Select", WAITS_ALWAYS },
        { "System.ConsoleDriver:InternalKeyAvailable", WAITS_ALWAYS },
        { "Mono.Unix.UnixSignal:WaitAny", WAITS_ALWAYS },
        { "System.Threading.Monitor:", WAITS_SOMETIMES },
        { "mono_monitor_enter", WAITS_SOMETIMES },
        { "System.Net.Sockets.Socket:", WAITS_SOMETIMES },
        { "System.Net.Dns:", WAITS_SOMETIMES },
        { "System.IO.MonoIO:Read", WAITS_SOMETIMES },
    };

    if (!slice_starts(name, "(wrapper managed-to-native) "))
        return WAITS_NEVER;
    for (size_t i = 0; i < LENGTH(calls); i++)
        if (slice_contains(name, calls[i].part))
            return calls[i].waits;
    return WAITS_NEVER;
}

static WaitHabit waits_in(Hits *hits, StackId stack)
{
    const Profile *profile = builder_profile(hits->methods->builder);
    FunctionId function = stack_function(profile, stack);
    WaitHabit waits = (WaitHabit)map_get(&hits->waits, function);

    if (!waits) {
        waits = waits_by_name(profile->strings.items[profile->functions.items[function].symbol]);
        map_put(&hits->waits, function, waits);
    }
    return waits;
}

/* For a sample in native code. A blocked thread is found at the same instruction every time. */
static bool is_idle(Hits *hits, const struct PendingHit *hit)
{
    WaitHabit waits = hit->stack ? waits_in(hits, hit->stack) : WAITS_ALWAYS;

    return hits->samples_all_threads &&
           (waits == WAITS_ALWAYS ||
            (waits == WAITS_SOMETIMES && hit->address == hit->thread->last_address));
}

static StackId native_stack(Hits *hits, const struct PendingHit *hit)
{
    const Extent *symbol = extents_find(&hits->symbols, hit->address);
    const Profile *profile = builder_profile(hits->methods->builder);

    hits->label.count = 0;
    if (symbol)
        text_format(&hits->label, "[native code near %.200s]",
                    profile_string(profile, symbol->name));
    else
        text_add(&hits->label, slice_of("[native code]"));
    return methods_remark(hits->methods, hit->stack, text_slice(&hits->label));
}

static void publish(Hits *hits, const struct PendingHit *hit)
{
    Builder *builder = hits->methods->builder;
    const Extent *code = extents_find(&hits->code, hit->address);
    Sample where = { .time = hit->time, .stack = hit->stack, .thread = hit->thread->id };

    if (!code) {
        where.stack = native_stack(hits, hit);
        where.idle = is_idle(hits, hit);
    } else if (!hit->stack) {
        where.stack = builder_stack(builder, 0, methods_frame(hits->methods, code->key));
    }
    hit->thread->last_address = hit->address;
    builder_add(builder, where, hits->metric, 1);
}

void hits_publish(Hits *hits)
{
    for (size_t i = 0; i < hits->waiting.count; i++)
        publish(hits, &hits->waiting.items[i]);
    hits->waiting.count = 0;
}

void hits_free(Hits *hits)
{
    extents_free(&hits->code);
    extents_free(&hits->symbols);
    array_free(&hits->waiting);
    map_free(&hits->waits);
    array_free(&hits->label);
}
