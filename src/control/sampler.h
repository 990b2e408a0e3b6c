/* What records native programs from outside them. record/perf/native.h has the contracts. */
#ifndef PROWL_CONTROL_SAMPLER_H
#define PROWL_CONTROL_SAMPLER_H

#include "control/session/session.h"

struct NativeRecording;

typedef struct {
    uint32_t default_rate; /* with perf events */
    struct NativeRecording *(*start)(const Session *session, const char *log_path,
                                     const char *run_folder, Error *err);
    void (*stop)(struct NativeRecording *sampler);
    void (*finish)(struct NativeRecording *sampler);
    bool (*environment)(const struct NativeRecording *sampler, StringList *settings);
    bool (*follow)(struct NativeRecording *sampler, pid_t pid, Error *err);
    void (*set_period)(struct NativeRecording *sampler, uint32_t period);
    void (*ignore)(struct NativeRecording *sampler, pid_t pid);
    int (*descriptor)(const struct NativeRecording *sampler);
    void (*work)(struct NativeRecording *sampler);
    char *(*take_notice)(struct NativeRecording *sampler);
} SamplerOps;

#endif
