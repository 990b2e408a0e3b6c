#include "record/runtimes/java/ledger.h"

#include "record/processes/thread_name.h"
#include "util/clock.h"
#include "util/process.h"

#define OUTSIDE_JAVA "[outside Java code]"

/* Of sampling intervals. A thread that runs so long without a sample is not running Java. */
enum { MOST_CARRIED = 100, MOST_CARRIED_UNSAMPLED = 20 };

typedef struct JavaThread {
    pid_t tid;
    LogId id; /* 0 until it has a cost */
    ThreadName name;
    bool is_renamed; /* as Java calls it, which the kernel cuts short */
    int64_t counted, owed;
    int64_t carried, carried_since, carried_until; /* time that awaits a sample */
    int64_t samples;
    LogSample last_sample;
} JavaThread;

void java_ledger_free(JavaLedger *ledger)
{
    flight_free(&ledger->flight);
    array_free(&ledger->threads);
    map_free(&ledger->by_tid);
    map_free(&ledger->by_inner_id);
    array_free(&ledger->samples);
    array_free(&ledger->samplers);
}

static JavaThread *thread_in(JavaLedger *ledger, Map *index, pid_t id)
{
    if (!map_get(index, (uint64_t)id)) {
        array_push(&ledger->threads, (JavaThread){ .tid = id });
        map_put(index, (uint64_t)id, (uint32_t)ledger->threads.count);
    }
    return &ledger->threads.items[map_get(index, (uint64_t)id) - 1];
}

static void count_thread(JavaLedger *ledger, pid_t tid, bool is_owed)
{
    char path[64];
    uint64_t time;

    snprintf(path, sizeof path, "task/%d/schedstat", tid);

    Text times = process_file(ledger->pid, path);
    Slice rest = text_slice(&times);

    if (take_unsigned(&rest, &time)) {
        JavaThread *thread = thread_in(ledger, &ledger->by_tid, tid);

        if (!thread->counted)
            map_put(&ledger->by_inner_id, (uint64_t)process_inner_id(tid),
                    map_get(&ledger->by_tid, (uint64_t)tid));
        if (!thread->id && (int64_t)time != thread->counted)
            thread->name = thread_name(tid);
        thread->owed += is_owed ? MAX((int64_t)time - thread->counted, 0) : 0;
        thread->counted = (int64_t)time;
    }
    array_free(&times);
}

static void count_threads(JavaLedger *ledger, bool is_owed)
{
    TidList threads = process_threads(ledger->pid);

    for (size_t i = 0; i < threads.count; i++)
        count_thread(ledger, threads.items[i], is_owed);
    array_free(&threads);
}

void java_ledger_count(JavaLedger *ledger)
{
    if (ledger->period && !ledger->until)
        count_threads(ledger, ledger->modes & MODE_SAMPLE);
}

void java_ledger_begin(JavaLedger *ledger, uint16_t period, bool from_birth)
{
    ledger->period = period;
    ledger->since = ledger->settled_at = clock_now();
    ledger->until = 0;
    count_threads(ledger, from_birth && (ledger->modes & MODE_SAMPLE));
}

void java_ledger_end(JavaLedger *ledger)
{
    java_ledger_count(ledger);
    ledger->until = ledger->until ? ledger->until : clock_now();
}

static LogId metric(JavaLedger *ledger, StandardMetric which)
{
    if (!ledger->metrics[which])
        ledger->metrics[which] = log_standard_metric(ledger->journal->log, which, false);
    return ledger->metrics[which];
}

static LogId thread_id(JavaLedger *ledger, JavaThread *thread)
{
    LogThread logged = { .name = slice_of(thread->tid ? thread->name.text : POOLED_THREADS),
                         .process = slice_of("java"),
                         .tid = (uint64_t)thread->tid,
                         .pid = (uint64_t)ledger->pid };

    if (!thread->id)
        thread->id = journal_thread(ledger->journal, logged);
    return thread->id;
}

static void log_time(JavaLedger *ledger, LogSample where, int64_t time, int64_t samples)
{
    const LogValue values[] = {
        { metric(ledger, METRIC_CPU), where.activity == THREAD_RUNNING ? time : 0 },
        { metric(ledger, METRIC_WALL), time },
        { metric(ledger, METRIC_SAMPLES), samples },
    };

    log_sample(ledger->journal->log, where, values, LENGTH(values), NULL);
}

static void enter(JavaLedger *ledger, FlightCost cost)
{
    LogSample *where = &cost.where;
    int64_t start = MAX(where->time, ledger->since);
    int64_t end = MIN(add_capped(where->time, cost.kind == FLIGHT_WAIT ? cost.amount : 0),
                      ledger->until ? ledger->until : INT64_MAX);

    /* The program may have recordings of its own, which share the chunks. */
    if (end < start ||
        !(ledger->modes & (cost.kind == FLIGHT_ALLOCATION ? MODE_ALLOC : MODE_SAMPLE)))
        return;

    JavaThread *thread = thread_in(ledger, &ledger->by_inner_id, (pid_t)cost.tid);

    where->period = ledger->period;
    where->thread = thread_id(ledger, thread);
    if (thread->tid && !thread->is_renamed && cost.thread_name.length) {
        log_rename_thread(ledger->journal->log, thread->id, cost.thread_name);
        thread->is_renamed = true;
    }
    if (cost.kind == FLIGHT_ALLOCATION) {
        flight_log_allocation(ledger->journal->log, metric(ledger, METRIC_BYTES), &cost);
    } else if (cost.kind == FLIGHT_WAIT) {
        where->time = start;
        where->duration = end - start;
        log_time(ledger, *where, end - start, 0);
    } else {
        thread->samples++;
        array_push(&ledger->samples, *where);
        array_push(&ledger->samplers, (uint32_t)(thread - ledger->threads.items));
    }
}

void java_ledger_read(JavaLedger *ledger, JfrChunk *chunk)
{
    int64_t boot = clock_read(CLOCK_REALTIME) - clock_now();

    for (FlightCost cost; flight_next(&ledger->flight, chunk, &cost);) {
        cost.where.time = add_capped(cost.where.time, -boot);
        enter(ledger, cost);
    }
}

static void log_unsampled(JavaLedger *ledger, JavaThread *thread, const char *reason, int64_t time,
                          int64_t since, int64_t until)
{
    LogSample where = { .time = since,
                        .duration = until - since,
                        .stack = java_placeholder(&ledger->flight.names, 0, reason, OWNER_SYSTEM),
                        .thread = thread_id(ledger, thread),
                        .period = ledger->period };

    log_time(ledger, where, time, 0);
}

static void log_carried(JavaLedger *ledger, JavaThread *thread, const char *reason)
{
    log_unsampled(ledger, thread, reason, thread->carried, thread->carried_since,
                  thread->carried_until);
    thread->carried = 0;
}

static void log_samples(JavaLedger *ledger)
{
    for (size_t i = 0; i < ledger->samples.count; i++) {
        JavaThread *thread = &ledger->threads.items[ledger->samplers.items[i]];

        thread->owed += thread->carried;
        thread->carried = 0;

        int64_t share = thread->owed / thread->samples--;
        bool ended_uncounted = thread->tid && !thread->counted;

        thread->owed -= share;
        thread->last_sample = ledger->samples.items[i];
        log_time(ledger, thread->last_sample, ended_uncounted ? ledger->interval : share, 1);
    }
    ledger->samples.count = ledger->samplers.count = 0;
}

static bool was_sampled(const JavaLedger *ledger, const JavaThread *thread)
{
    return thread->last_sample.period == ledger->period;
}

void java_ledger_share(JavaLedger *ledger)
{
    int64_t now = ledger->until ? ledger->until : clock_now();
    int64_t interval = MAX(ledger->interval, 10 * MILLISECOND); /* a busy JVM does no better */

    log_samples(ledger);
    for (size_t i = 0; i < ledger->threads.count; i++) {
        JavaThread *thread = &ledger->threads.items[i];

        if (!thread->owed)
            continue;
        if (!thread->carried)
            thread->carried_since = ledger->settled_at;
        thread->carried_until = now;
        thread->carried += thread->owed;
        thread->owed = 0;
        if (thread->carried >
            interval * (was_sampled(ledger, thread) ? MOST_CARRIED : MOST_CARRIED_UNSAMPLED))
            log_carried(ledger, thread, OUTSIDE_JAVA);
    }
    ledger->settled_at = now;
}

void java_ledger_settle(JavaLedger *ledger, const char *reason)
{
    int64_t now = ledger->until ? ledger->until : clock_now();

    for (size_t i = 0; i < ledger->threads.count; i++) {
        JavaThread *thread = &ledger->threads.items[i];

        if (thread->carried && was_sampled(ledger, thread))
            log_time(ledger, thread->last_sample, thread->carried, 0);
        else if (thread->carried)
            log_carried(ledger, thread, thread->is_renamed ? NOT_SAMPLED : OUTSIDE_JAVA);
        if (thread->owed)
            log_unsampled(ledger, thread, reason, thread->owed, ledger->settled_at, now);
        thread->carried = thread->owed = 0;
    }
    ledger->settled_at = now;
}
