/* The time that a profile's samples stand for, where it has no such metric but tells enough. */
#ifndef PROWL_MODEL_CPU_TIME_H
#define PROWL_MODEL_CPU_TIME_H

#include "model/builder.h"

typedef struct {
    int metric; /* `cpu` itself, one of perf's clocks, or `samples`; NO_METRIC if none tells */
    double nanoseconds; /* for each of its units */
} CpuSource;

CpuSource cpu_source(const Profile *profile);
int64_t cpu_time_of(const Profile *profile, size_t sample, CpuSource source);

/* Whether a metric is one of those, or `wall`. */
bool is_sampled_time(const Profile *profile, int metric);

/* Gives a profile that has a source the metric `cpu`, unless it has it. Returns that. */
int builder_derive_cpu_time(Builder *builder);

#endif
