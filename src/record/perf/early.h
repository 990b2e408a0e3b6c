/* Samples that came before a runtime had told of its code, which unwinding them needs. */
#ifndef PROWL_RECORD_PERF_EARLY_H
#define PROWL_RECORD_PERF_EARLY_H

#include "record/naming/samples.h"
#include "record/perf/fields.h"
#include "record/processes/tasks.h"

typedef struct {
    TakenSample sample;
    SampleTally *tally;
    SampledProcess *process;
    SampleFields fields;
} EarlySample;

/* All zeros is empty. */
typedef struct {
    ARRAY(EarlySample) waiting;
    size_t bytes;
} EarlySamples;

/* Keeps a copy of it, and is true, if it has to wait. */
bool early_keep(EarlySamples *early, EarlySample sample);

/* Hands on those that need wait no longer. */
void early_release(EarlySamples *early, void (*take)(void *context, const EarlySample *sample),
                   void *context);

#endif
