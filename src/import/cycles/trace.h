/*
 * A cycle trace, held whole: the counter's width, and the calls that were open as it began, are
 * known only at its end.
 */
#ifndef PROWL_IMPORT_CYCLES_TRACE_H
#define PROWL_IMPORT_CYCLES_TRACE_H

#include "import/import.h"

typedef struct {
    uint64_t counter; /* as logged; unwrap_counters makes a time of it */
    FunctionId function;
    uint32_t context : 31;
    uint32_t is_entry : 1;
} TraceStep;

typedef struct {
    ARRAY(TraceStep) steps;
    ARRAY(ThreadId) threads; /* by context */
} CycleTrace;

/* Turns each counter into the time since the first step: nanoseconds if the clock rate is given. */
bool unwrap_counters(CycleTrace *trace, const ImportOptions *options, Builder *out, Error *err);

/* Adds the calls of a trace whose counters have been unwrapped. */
void replay_trace(const CycleTrace *trace, Builder *out);

#endif
