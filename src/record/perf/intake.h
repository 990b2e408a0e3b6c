/* The sampler's state, and the part of it that weighs and unwinds each sample. */
#ifndef PROWL_RECORD_PERF_INTAKE_H
#define PROWL_RECORD_PERF_INTAKE_H

#include "record/perf/deep_stacks.h"
#include "record/perf/early.h"
#include "record/perf/lookout.h"
#include "record/processes/family.h"
#include "record/waits/waits.h"

typedef struct PerfSampler PerfSampler;

struct PerfSampler {
    RecordContext *context;
    Journal *journal;
    Modules *modules;
    Probes probes;
    Lookout *lookout;
    ARRAY(SampleTally) tallies; /* one for each probe but the fine one */
    Tasks tasks;
    Witness witness;
    Family family;
    DeepStacks deep;
    Waits *waits; /* NULL unless time is sampled */
    KernelRecords waiting;
    EarlySamples early;
    Backtrace trace;
    uint16_t period;
    uint64_t taken, taken_finely, lost;
    int64_t uncounted; /* time of fine samples that has yet to make up a whole one */
    bool is_described, is_fine_described;
};

void intake_sample(PerfSampler *sampler, const KernelRecord *record);

/* For early_release; the context is the sampler. */
void intake_unwind(void *context, const EarlySample *early);

#endif
