/* Events that have a stack: samples, allocations, exceptions and waits for locks. */
#include <math.h>

#include "dotnet/trace/state.h"
#include "util/clock.h"

/* The runtime samples once in so many allocated bytes, on average. */
#define SAMPLING_DISTANCE 102400.0

/* With fewer, the margin says all that there is to say. */
enum { TICKS_BEYOND_CHANCE = 20 };

static Posting posting_for(Trace *trace, const NettraceEvent *event, PostingKind kind)
{
    return (Posting){ .kind = kind,
                      .stack = trace_stack(trace, event),
                      .thread = trace_log_thread(trace, event->thread),
                      .time = event->time,
                      .count = 1 };
}

/* The sampler sleeps for its interval between rounds, so a sample stands for more than that. */
void take_sample(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    enum { IN_MANAGED_CODE = 2, LONGEST_ROUND = 100 * MILLISECOND };

    if (!trace->wants.samples)
        return;

    Posting posting =
        posting_for(trace, event,
                    cursor_byte(in) == IN_MANAGED_CODE ? POSTING_SAMPLE : POSTING_EXTERNAL_SAMPLE);
    TracedThread *thread = trace_thread(trace, event->thread);
    int64_t gap = event->time - thread->sampled_at;

    posting.amount =
        (double)(gap > 0 && gap < LONGEST_ROUND ? gap : trace->header->sample_interval);
    thread->sampled_at = event->time;
    ledger_post(&trace->costs, &posting);
}

/* One object of `size` was seen, which stands for others like it. */
static void post_estimate(Trace *trace, const NettraceEvent *event, Birth birth, double size)
{
    Posting posting = posting_for(trace, event, POSTING_ESTIMATED_ALLOCATION);

    posting.type = birth.type;
    posting.count = birth.count;
    posting.amount = birth.bytes;
    posting.variance.count = fmax(variance_of_observation(1, birth.count), 0);
    posting.variance.amount = birth.bytes * fmax(birth.bytes - size, 0);
    if (trace->wants.allocations)
        ledger_post(&trace->costs, &posting);
    birth.stack = posting.stack;
    birth.time = event->time;
    if (trace->wants.lifetimes && birth.address && birth.count > 0)
        trace_defer(trace, take_birth, event, (Slice){ (const char *)&birth, sizeof birth });
}

/* All that was allocated since the last tick is charged to the object that crossed the mark. */
void take_allocation_tick(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    if (!trace->wants.allocations && !trace->wants.lifetimes)
        return;

    Birth birth = { .bytes = take_u32(in) };
    birth.large = take_u32(in) != 0;
    skip_instance(in);
    if (cursor_left(in))
        birth.bytes = (double)cursor_fixed(in, 8);
    take_pointer(trace, in); /* the class's id */
    birth.type = clr_type_by_name(trace->clr, cursor_wide(in));
    take_u32(in); /* which of a server's heaps */
    birth.address = take_pointer(trace, in);

    double size = (double)cursor_fixed(in, 8);
    birth.count = size > 0 ? birth.bytes / size : 0;
    trace->ticks++;
    post_estimate(trace, event, birth, size);
}

/* Every byte has the same chance. */
void take_sampled_allocation(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    if (!trace->wants.allocations && !trace->wants.lifetimes)
        return;

    Birth birth = { .large = take_u32(in) != 0 };
    skip_instance(in);
    take_pointer(trace, in); /* the class's id */
    birth.type = clr_type_by_name(trace->clr, cursor_wide(in));
    birth.address = take_pointer(trace, in);

    double size = (double)cursor_fixed(in, 8);
    if (size < 1)
        return;
    birth.count = -1 / expm1(size * log1p(-1 / SAMPLING_DISTANCE));
    birth.bytes = birth.count * size;
    post_estimate(trace, event, birth, size);
}

/* Only where the trace began with the program. They make the estimates needless. */
void take_counted_allocation(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    if (!trace->wants.allocations || trace->wants.is_live)
        return;

    Posting posting = posting_for(trace, event, POSTING_COUNTED_ALLOCATION);
    take_pointer(trace, in); /* the address */
    posting.type = clr_type_by_id(trace->clr, take_pointer(trace, in));
    posting.count = take_u32(in);
    posting.amount = (double)cursor_fixed(in, 8);
    trace->has_counts = true;
    ledger_post(&trace->costs, &posting);
}

void take_exception(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    if (!trace_wants(trace, EVENT_EXCEPTION))
        return;

    Posting posting = posting_for(trace, event, POSTING_EXCEPTION);
    posting.type = clr_type_by_name(trace->clr, cursor_wide(in));
    ledger_post(&trace->events, &posting);
}

void take_contention_start(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    TracedThread *thread = trace_thread(trace, event->thread);

    (void)in;
    if (!trace_wants(trace, EVENT_LOCK))
        return;
    thread->blocked_since = event->time;
    thread->blocked_stack = trace_stack(trace, event);
}

void take_contention_end(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    TracedThread *thread = trace_thread(trace, event->thread);
    double wait = (double)(event->time - thread->blocked_since);

    (void)in;
    if (!thread->blocked_since)
        return;
    ledger_post(&trace->events, &(Posting){ .kind = POSTING_LOCK,
                                            .stack = thread->blocked_stack,
                                            .thread = trace_log_thread(trace, event->thread),
                                            .time = thread->blocked_since,
                                            .count = 1,
                                            .amount = wait,
                                            .longest = wait });
    thread->blocked_since = 0;
}

static int64_t whole(double value)
{
    return llround(fmax(-0x1p62, fmin(value, 0x1p62)));
}

static void log_samples(Trace *trace, const Posting *posting, LogSample where, bool waits)
{
    Clr *clr = trace->clr;

    /* Some runtimes call every sample external, so only a known wait tells that it slept. */
    where.idle = posting->kind == POSTING_EXTERNAL_SAMPLE && waits;

    LogValue values[] = { { clr_metric(clr, METRIC_CPU), where.idle ? 0 : whole(posting->amount) },
                          { 0, whole(posting->amount) },
                          { 0, whole(posting->count) } };
    values[1].metric = clr_metric(clr, METRIC_WALL);
    values[2].metric = clr_metric(clr, METRIC_SAMPLES);
    log_sample(trace->log, where, values, LENGTH(values), NULL);
    if (!trace->warned_of_sampler)
        clr_warn(clr, "these samples are .NET's own, which stops a thread only where it is "
                      "safe to: a method with no loop is charged to its caller, and time in "
                      "native code or in an unusual wait to the last managed method");
    trace->warned_of_sampler = true;
}

static void log_allocations(Trace *trace, const Posting *posting, LogSample where)
{
    Clr *clr = trace->clr;
    ClrType *type = &clr->types.items[posting->type];
    bool estimated = posting->kind == POSTING_ESTIMATED_ALLOCATION;

    if (estimated && trace->has_counts)
        return;

    LogValue values[] = { { clr_metric(clr, METRIC_BYTES), whole(posting->amount) },
                          { 0, whole(posting->count + type->remainder) } };
    values[1].metric = clr_metric(clr, METRIC_OBJECTS);
    type->remainder += posting->count - (double)values[1].value;
    where.type = clr_log_type(clr, posting->type);
    if (estimated) {
        log_variance(trace->log, values[0].metric, posting->variance.amount, ESTIMATE_ALL);
        log_variance(trace->log, values[1].metric, posting->variance.count, ESTIMATE_ALL);
    }
    log_sample(trace->log, where, values, LENGTH(values), NULL);
    if (estimated && trace->ticks >= TICKS_BEYOND_CHANCE && !trace->warned_of_ticks) {
        clr_warn(clr, "before .NET 10, each 100 KB of allocations is charged to one class: "
                      "the total is sound, but a class's share can be off by up to a factor "
                      "of two, beyond its margin");
        trace->warned_of_ticks = true;
    }
}

static void log_fate(Trace *trace, const Posting *posting, LogId stack)
{
    log_lifetime(trace->log, (LogLifetime){ .type = clr_log_type(trace->clr, posting->type),
                                            .stack = stack,
                                            .fate = (Fate)(posting->kind - POSTING_LIFETIME),
                                            .estimated = true,
                                            .objects = whole(posting->count),
                                            .bytes = whole(posting->amount),
                                            .age_collections = whole(posting->age.collections),
                                            .age_time = whole(posting->age.time) });
}

static void log_incidents(Trace *trace, const Posting *posting, LogId stack)
{
    bool is_lock = posting->kind == POSTING_LOCK;

    trace_log_event(trace, (LogEvent){ .kind = is_lock ? EVENT_LOCK : EVENT_EXCEPTION,
                                       .time = posting->time,
                                       .duration = whole(posting->amount),
                                       .longest = whole(posting->longest),
                                       .count = whole(posting->count),
                                       .name = is_lock ? slice_of("lock")
                                                       : clr_type_name(trace->clr, posting->type),
                                       .stack = stack,
                                       .thread = posting->thread });
}

void log_postings(Trace *trace, TraceLedger *ledger, int64_t until)
{
    for (size_t i = 0; i < ledger->postings.count; i++) {
        const Posting *posting = &ledger->postings.items[i];

        if (posting->time > until)
            continue;

        NamedStack stack = clr_log_stack(trace->clr, posting->stack, posting->time);
        LogSample where = { .time = posting->time,
                            .stack = stack.id,
                            .thread = posting->thread,
                            .period = trace->wants.period };

        trace->outcome.stacks++;
        trace->outcome.unnamed_stacks += stack.unnamed;
        if (posting->kind <= POSTING_EXTERNAL_SAMPLE)
            log_samples(trace, posting, where, stack.waits);
        else if (posting->kind <= POSTING_COUNTED_ALLOCATION)
            log_allocations(trace, posting, where);
        else if (posting->kind < POSTING_LIFETIME)
            log_incidents(trace, posting, stack.id);
        else
            log_fate(trace, posting, stack.id);
    }
    ledger_drop_until(ledger, until);
}
