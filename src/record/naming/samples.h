/*
 * One event's samples on their way to the log: named, and added up by stack and thread.
 *
 * Compilers tell of their code late, so a sample with a frame that has no name yet is held back
 * for a while.
 */
#ifndef PROWL_RECORD_NAMING_SAMPLES_H
#define PROWL_RECORD_NAMING_SAMPLES_H

#include "record/naming/stacks.h"

typedef struct {
    LogSample where;      /* without its stack */
    bool whole;           /* the outermost frame was reached */
    const char *no_stack; /* a literal that stands in for the stack, and says why; or NULL */
    int64_t count;
    int64_t weight; /* the nanoseconds or events that they stand for together */
} TakenSample;

/* All zeros but for the first group is empty. The metrics are defined with the first sample. */
typedef struct {
    Modules *modules;
    Stacks *stacks;
    LogWriter *log;
    const char *event; /* borrowed; NULL is time */
    bool is_default;

    LogId count_metric, weight_metric, wall_metric;
    Map by_place;
    ARRAY(TakenSample) sums;
    ARRAY(struct HeldSample) held;
} SampleTally;

void samples_add(SampleTally *tally, TakenSample sample, const Backtrace *trace);

/* Writes what is ready. With `all`, as at the end of a period, only a namer is waited for. */
void samples_flush(SampleTally *tally, bool all);

/* Only after a flush of all. */
void samples_free(SampleTally *tally);

#endif
