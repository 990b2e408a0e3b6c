/*
 * Mono turns the overflow of a stack into an exception only if managed code causes it, and a
 * callback always reaches deeper than its method. So a callback begins by touching all the stack
 * that it could need, and a fault there is handed to Mono as the method's own.
 */
#ifndef PROWL_RECORD_MONO_AGENT_OVERFLOW_H
#define PROWL_RECORD_MONO_AGENT_OVERFLOW_H

#include "record/mono/agent/state.h"

typedef enum { OVERFLOW_IN_ENTRY, OVERFLOW_IN_ALLOCATION, OVERFLOW_PLACES } OverflowPlace;

/* An address in each of Mono's functions that call the callbacks, which it does not export. */
extern _Atomic(const void *) overflow_callers[OVERFLOW_PLACES] INTERNAL;

/* Once Mono has its handlers. */
void overflow_install(void);

static inline __attribute__((always_inline)) void overflow_first(OverflowPlace place)
{
    const size_t needed = place == OVERFLOW_IN_ENTRY ? 2 << 10 : 12 << 10;

    if (UNLIKELY(!atomic_load_explicit(&overflow_callers[place], memory_order_relaxed)))
        overflow_callers[place] = __builtin_return_address(0);
    (void)*((const volatile char *)__builtin_dwarf_cfa() - needed);
    KEEP_ORDER();
}

#endif
