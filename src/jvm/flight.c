#include "jvm/flight.h"

#include "util/clock.h"

#define WEIGHT_EVENT "jdk.ObjectAllocationSample"
#define BUFFER_EVENT "jdk.ObjectAllocationInNewTLAB"

typedef struct {
    const char *name;
    FlightKind kind;
    ThreadActivity activity;
    const char *bytes; /* the field */
} KnownFlightEvent;

static const KnownFlightEvent known_events[] = {
    { "jdk.ExecutionSample", FLIGHT_SAMPLE, THREAD_RUNNING, NULL },
    { WEIGHT_EVENT, FLIGHT_ALLOCATION, THREAD_RUNNING, "weight" },
    { BUFFER_EVENT, FLIGHT_ALLOCATION, THREAD_RUNNING, "tlabSize" },
    { "jdk.ObjectAllocationOutsideTLAB", FLIGHT_ALLOCATION, THREAD_RUNNING, "allocationSize" },
    { "jdk.JavaMonitorEnter", FLIGHT_WAIT, THREAD_IN_LOCK, NULL },
    { "jdk.JavaMonitorWait", FLIGHT_WAIT, THREAD_IN_OTHER_WAIT, NULL },
    { "jdk.ThreadPark", FLIGHT_WAIT, THREAD_IN_OTHER_WAIT, NULL },
    { "jdk.ThreadSleep", FLIGHT_WAIT, THREAD_IN_SLEEP, NULL },
    { "jdk.SocketRead", FLIGHT_WAIT, THREAD_IN_IO, NULL },
    { "jdk.SocketWrite", FLIGHT_WAIT, THREAD_IN_IO, NULL },
    { "jdk.FileRead", FLIGHT_WAIT, THREAD_IN_IO, NULL },
    { "jdk.FileWrite", FLIGHT_WAIT, THREAD_IN_IO, NULL },
};

void flight_free(Flight *flight)
{
    java_names_free(&flight->names);
    array_free(&flight->thread_name);
    map_free(&flight->allocating);
}

static int64_t nanoseconds_of(const JfrHeader *header, uint64_t ticks)
{
    const double most = 0x1p61;
    double time = (double)(int64_t)ticks * SECOND / (double)MAX(header->ticks_per_second, 1);

    return (int64_t)CLAMP(time, -most, most);
}

static void read_thread(Flight *flight, JfrChunk *chunk, JfrValue thread, FlightCost *cost)
{
    Text *name = &flight->thread_name;

    name->count = 0;
    jfr_add_text(chunk, thread, "javaName", name);
    if (!name->count)
        jfr_add_text(chunk, thread, "osName", name);
    cost->tid = jfr_number(chunk, thread, "osThreadId");
    cost->thread_name = text_slice(name);
}

static FlightCost read_cost(Flight *flight, JfrChunk *chunk, JfrValue event,
                            const KnownFlightEvent *known)
{
    const JfrHeader *header = &chunk->header;
    JavaNames *names = &flight->names;
    uint64_t ticks = jfr_number(chunk, event, "startTime") - header->start_ticks;
    const char *thread = known->kind == FLIGHT_SAMPLE ? "sampledThread" : "eventThread";
    FlightCost cost = {
        .kind = known->kind,
        .where = { .time = add_capped(header->start, nanoseconds_of(header, ticks)),
                   .stack = java_stack(names, chunk, jfr_field(chunk, event, "stackTrace")),
                   .activity = known->activity,
                   .is_timely = true },
    };

    read_thread(flight, chunk, jfr_field(chunk, event, thread), &cost);
    if (known->kind == FLIGHT_ALLOCATION) {
        cost.amount = (int64_t)jfr_number(chunk, event, known->bytes);
        cost.where.type = java_class(names, chunk, jfr_field(chunk, event, "objectClass"));
    } else if (known->kind == FLIGHT_WAIT) {
        cost.amount = nanoseconds_of(header, jfr_number(chunk, event, "duration"));
        cost.where.idle =
            known->activity != THREAD_IN_LOCK && !java_stack_is_users(names, cost.where.stack);
        cost.where.stack = java_placeholder(names, cost.where.stack,
                                            activity_frame(known->activity), OWNER_SYSTEM);
    }
    return cost;
}

void flight_survey(Flight *flight, JfrChunk *chunk)
{
    size_t first = chunk->next_event;
    bool has_weights = false, has_buffers = false;

    for (JfrValue event; !has_buffers && jfr_next_event(chunk, &event);) {
        has_weights |= strcmp(event.type->name, WEIGHT_EVENT) == 0;
        has_buffers = strcmp(event.type->name, BUFFER_EVENT) == 0;
    }
    chunk->next_event = first;
    flight->uses_weights = has_weights && !has_buffers;
}

static bool counts(Flight *flight, const KnownFlightEvent *known, const FlightCost *cost)
{
    if (strcmp(known->name, WEIGHT_EVENT) != 0)
        return known->kind != FLIGHT_ALLOCATION || !flight->uses_weights;

    /* The first weighs all that its thread has allocated, also before the recording. */
    bool is_first = !map_get(&flight->allocating, cost->tid);

    map_put(&flight->allocating, cost->tid, true);
    return flight->uses_weights && !is_first;
}

bool flight_next(Flight *flight, JfrChunk *chunk, FlightCost *cost)
{
    for (JfrValue event; jfr_next_event(chunk, &event);) {
        for (const KnownFlightEvent *known = known_events;
             known < known_events + LENGTH(known_events); known++) {
            if (strcmp(event.type->name, known->name) != 0)
                continue;
            *cost = read_cost(flight, chunk, event, known);
            if (cost->amount >= 0 && counts(flight, known, cost))
                return true;
        }
    }
    return false;
}

void flight_log_allocation(LogWriter *log, LogId metric, const FlightCost *cost)
{
    log_variance(log, metric, (double)cost->amount * (double)cost->amount, ESTIMATE_ALL);
    log_sample(log, cost->where, &(LogValue){ metric, cost->amount }, 1, NULL);
}
