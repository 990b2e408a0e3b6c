/*
 * Completes samples whose stack is deeper than the kernel copies, from glimpses of the live stack.
 *
 * No glimpse is taken at the sample's own moment, so callers are believed only if the glimpses on
 * both sides of it agree. Otherwise it keeps the outer frames that they all share, and a gap.
 */
#ifndef PROWL_RECORD_PERF_DEEP_STACKS_H
#define PROWL_RECORD_PERF_DEEP_STACKS_H

#include "record/naming/samples.h"
#include "symbols/unwind.h"

typedef struct {
    TakenSample sample;
    SampleTally *tally; /* where it goes in the end */
    Backtrace inner;
    Unwinding stuck;
} CutSample;

/* All zeros is empty. Everything comes in order of time. */
typedef struct {
    ARRAY(struct DeepStack) threads;
    int64_t allowance, allowed_at; /* frames that may be unwound */
} DeepStacks;

/* Copies the traces. `last_whole` is the thread's latest stack that needed no help. */
void deep_add_sample(DeepStacks *deep, pid_t tid, CutSample cut, const Backtrace *last_whole);
void deep_add_glimpse(DeepStacks *deep, pid_t tid, int64_t time, StackCopy copy);

/* Passes on the samples for which no more glimpses will come. */
void deep_advance(DeepStacks *deep, int64_t now);

/* The same for all of a thread's, before its address space goes. */
void deep_end_thread(DeepStacks *deep, pid_t tid);

/* The same for all. Leaves it empty. */
void deep_finish(DeepStacks *deep);

#endif
