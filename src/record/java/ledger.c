#include "record/java/ledger.h"

#include "util/clock.h"
#include "util/process.h"

typedef struct JavaThread {
    pid_t tid;
    LogId id; /* 0 until it has a cost */
    char name[16];
    bool is_renamed; /* as Java calls it, which the kernel cuts short */
    int64_t counted, owed;
    int64_t samples;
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
        if (!thread->id && (int64_t)time != thread->counted) {
            Text name = process_file(tid, "comm");

            snprintf(thread->name, sizeof thread->name, "%.*s",
                     SLICE_SHOWN(slice_trim(text_slice(&name))));
            array_free(&name);
        }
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
    map_free(&ledger->flight.allocating);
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
    LogThread logged = { .name = slice_of(thread->tid ? thread->name : POOLED_THREADS),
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

void java_ledger_settle(JavaLedger *ledger, const char *reason)
{
    int64_t now = ledger->until ? ledger->until : clock_now();

    for (size_t i = 0; i < ledger->samples.count; i++) {
        JavaThread *thread = &ledger->threads.items[ledger->samplers.items[i]];
        int64_t share = thread->owed / thread->samples--;

        thread->owed -= share;
        log_time(ledger, ledger->samples.items[i], share, 1);
    }
    ledger->samples.count = ledger->samplers.count = 0;
    for (size_t i = 0; i < ledger->threads.count; i++) {
        JavaThread *thread = &ledger->threads.items[i];

        if (!thread->owed)
            continue;

        LogSample where = { .time = ledger->settled_at,
                            .duration = now - ledger->settled_at,
                            .stack =
                                java_placeholder(&ledger->flight.names, 0, reason, OWNER_SYSTEM),
                            .thread = thread_id(ledger, thread),
                            .period = ledger->period };

        log_time(ledger, where, thread->owed, 0);
        thread->owed = 0;
    }
    ledger->settled_at = now;
}
