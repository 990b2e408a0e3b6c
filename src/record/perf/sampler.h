/* Samples processes from outside, through perf events. */
#ifndef PROWL_RECORD_PERF_SAMPLER_H
#define PROWL_RECORD_PERF_SAMPLER_H

#include "record/recorder.h"

typedef struct PerfSampler PerfSampler;

/* Samples what this recorder owns. NULL if an event cannot be had. */
PerfSampler *sampler_new(const Recorder *recorder, Error *err);

/* Whether some of a period that has ended are not in the log yet. */
bool sampler_owes_samples(const PerfSampler *sampler);

/* Logs what is left, and how much was lost. */
void sampler_finish(PerfSampler *sampler);
void sampler_free(PerfSampler *sampler);

/* A process that is held before its exec, and one that runs already. */
bool sampler_follow(PerfSampler *sampler, pid_t pid, Error *err);
bool sampler_attach(PerfSampler *sampler, pid_t pid, Error *err);

/* 0 turns logging off, which is how it starts. */
void sampler_set_period(PerfSampler *sampler, uint16_t period);

/* Takes in what the kernel has recorded. */
void sampler_work(PerfSampler *sampler);

/* As samples_flush. */
void sampler_flush(PerfSampler *sampler, bool all);

#endif
