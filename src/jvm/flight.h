/* What a flight recording's events cost, for files and running programs alike. */
#ifndef PROWL_JVM_FLIGHT_H
#define PROWL_JVM_FLIGHT_H

#include "jvm/names.h"

typedef enum { FLIGHT_SAMPLE, FLIGHT_ALLOCATION, FLIGHT_WAIT } FlightKind;

typedef struct {
    FlightKind kind;
    LogSample where; /* without a thread or period, and timed from 1970 */
    uint64_t tid;    /* as the JVM knows it; 0 for a virtual thread */
    Slice thread_name;
    int64_t amount; /* of bytes, or of nanoseconds waited */
} FlightCost;

/* All zeros but for the names' log is empty. */
typedef struct {
    JavaNames names;
    Text thread_name;
    bool uses_weights; /* of sampled allocations, and not the buffers that tell of the same bytes */
    Map allocating;    /* threads */
} Flight;

void flight_free(Flight *flight);

/* Chooses which events tell of a whole chunk's allocations. Without this, the buffers do. */
void flight_survey(Flight *flight, JfrChunk *chunk);

/* False after the last so far. The thread's name holds until the next call. */
bool flight_next(Flight *flight, JfrChunk *chunk, FlightCost *cost);

/* Logs an allocation, which is a sample that stands for many. */
void flight_log_allocation(LogWriter *log, LogId metric, const FlightCost *cost);

#endif
