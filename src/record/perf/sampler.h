/* Samples processes from outside, through perf events. */
#ifndef PROWL_RECORD_PERF_SAMPLER_H
#define PROWL_RECORD_PERF_SAMPLER_H

#include "record/perf/native.h"
#include "record/stacks.h"

typedef struct Sampler Sampler;

/* Borrows the modules and the stacks. */
Sampler *sampler_new(const NativeOptions *options, Modules *modules, Stacks *stacks, Error *err);

/* Logs what is left, and how much was lost. Accepts NULL. */
void sampler_finish(Sampler *sampler);

/* A process that is held before its exec, and one that runs already. */
bool sampler_follow(Sampler *sampler, pid_t pid, Error *err);
bool sampler_attach(Sampler *sampler, pid_t pid, Error *err);

void sampler_set_period(Sampler *sampler, uint16_t period);
void sampler_ignore(Sampler *sampler, pid_t pid);

/* Logs the samples that were taken before `time`. */
void sampler_work(Sampler *sampler, int64_t time);

#endif
