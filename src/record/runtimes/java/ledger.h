/*
 * Logs what one JVM's events cost. Flight Recorder takes a few threads at a time, and only while
 * they run Java, so a thread's processor time is read from the kernel and shared among its samples.
 */
#ifndef PROWL_RECORD_RUNTIMES_JAVA_LEDGER_H
#define PROWL_RECORD_RUNTIMES_JAVA_LEDGER_H

#include <sys/types.h>

#include "jvm/flight.h"
#include "record/journal.h"
#include "record/modes.h"

#define NOT_SAMPLED "[not sampled]"

/* All zeros but for the first group and the flight's log is empty. */
typedef struct {
    pid_t pid;
    Modes modes;
    Journal *journal;
    int64_t interval; /* between samples */

    Flight flight;
    uint16_t period;
    int64_t since, until; /* of that period; `until` is 0 while it lasts */
    int64_t settled_at;
    ARRAY(struct JavaThread) threads;
    Map by_tid, by_inner_id; /* 1 + an index into `threads` */
    ARRAY(LogSample) samples;
    ARRAY(uint32_t) samplers; /* the thread of each */
    LogId metrics[STANDARD_METRICS];
} JavaLedger;

void java_ledger_free(JavaLedger *ledger);

/* With `from_birth`, the time that the process has taken so far counts too. */
void java_ledger_begin(JavaLedger *ledger, uint16_t period, bool from_birth);
void java_ledger_end(JavaLedger *ledger);

/* Reads the threads' processor times. Call it often: those of a thread are lost at its end. */
void java_ledger_count(JavaLedger *ledger);

void java_ledger_read(JavaLedger *ledger, JfrChunk *chunk);

/* Shares each thread's time among the samples read. With none, it is carried to the next. */
void java_ledger_share(JavaLedger *ledger);

/* Logs all that is carried, and under `reason` what has been counted since the last sharing. */
void java_ledger_settle(JavaLedger *ledger, const char *reason);

#endif
