/*
 * Turns what CoreCLR's traces say into a .prowl log, for files and running programs alike.
 *
 * A Clr is what is known of one process, and a Trace one stream of events from it. Precompiled and
 * earlier code is named only at a stream's end, or by another stream, so whatever has a stack waits
 * in the trace, added up, until trace_flush.
 */
#ifndef PROWL_DOTNET_CLR_H
#define PROWL_DOTNET_CLR_H

#include "dotnet/names/code.h"
#include "dotnet/trace/nettrace.h"

typedef struct Clr Clr;
typedef struct Trace Trace;

typedef struct {
    LogWriter *log;
    const char *root; /* of the process's files; "" for this machine's */
    /* Defines a thread in the log. May be NULL: then threads have only their numbers. */
    LogId (*define_thread)(void *context, uint64_t tid);
    /* May be NULL: then warnings only go to the log. */
    void (*warn)(void *context, const char *text);
    void *context;
} ClrSetup;

Clr *clr_new(ClrSetup setup);
void clr_free(Clr *clr);
ManagedCode *clr_code(const Clr *clr);
void clr_warn(const Clr *clr, const char *text);

/* Collections between these times were forced by prowl. */
void clr_set_forced(Clr *clr, int64_t from, int64_t until);

/* What to log. Names are always taken. */
typedef struct {
    bool samples, allocations, lifetimes, snapshots;
    uint32_t events; /* a bit for each EventKind */
    uint16_t period;
    int64_t listed_since; /* how long the code that a rundown lists has been there, at least */
    bool is_live;
} TraceWants;

Trace *trace_new(Clr *clr, TraceWants wants);
void trace_free(Trace *trace);

/* Feed this. */
Nettrace *trace_reader(const Trace *trace);

/* The stream itself has said that no event before this time is still to come. */
int64_t trace_complete_until(const Trace *trace);

/* Of later events, only names and the fates of earlier objects count. */
void trace_end_at(Trace *trace, int64_t time);

/* Says that every event up to `time` has been fed, and logs them, but for snapshots. */
void trace_flush(Trace *trace, int64_t time);

typedef struct {
    uint64_t lost_events, snapshots, broken_snapshots;
    uint64_t stacks, unnamed_stacks; /* that were logged; those with a frame that has no name */
} TraceOutcome;

/* Logs the rest. */
TraceOutcome trace_finish(Trace *trace);

#endif
