/* Follows the JIT compiler while logging is on, for samples and for events. */
#ifndef PROWL_RECORD_MONO_AGENT_EVENTS_COMPILATIONS_H
#define PROWL_RECORD_MONO_AGENT_EVENTS_COMPILATIONS_H

#include "record/mono/agent/state.h"

void compilations_switch(bool on);

static inline bool is_compiling(const ThreadData *data)
{
    return data->compilation_count && data->compilations_period == current_period;
}

#endif
