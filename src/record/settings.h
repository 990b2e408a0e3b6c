/* What the user asks the recorders for. */
#ifndef PROWL_RECORD_SETTINGS_H
#define PROWL_RECORD_SETTINGS_H

#include <stdbool.h>

#include "record/modes.h"
#include "util/memory.h"

/* All zeros is the default. */
typedef struct {
    Modes modes;
    uint32_t trace; /* 1 << EventKind */
    uint32_t rate;
    int64_t lookback; /* nanoseconds */
    char *event;
    uint64_t every, alloc_every;
    StringList counters, only, slow;
    bool wall_clock, exact_callers, keep_arguments;
} RecordSettings;

/* Single calls can only be kept where they are timed. */
static inline Modes settings_modes(const RecordSettings *settings)
{
    if (settings->slow.count)
        return settings->modes | MODE_CALLS;
    return settings->modes ? settings->modes : MODE_SAMPLE;
}

static inline bool settings_ask_for_events(const RecordSettings *settings)
{
    return settings->event || settings->every || settings->counters.count;
}

#endif
