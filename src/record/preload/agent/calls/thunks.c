#include "record/preload/agent/calls/thunks.h"

#ifdef __x86_64__

#include <cpuid.h>

#include "record/preload/agent/interpose.h"

INTERNAL void thunk_enter(void), thunk_leave(void), thunk_return(void), thunk_import(void);

void (*const thunks[PROBE_KINDS])(void) = {
    [PROBE_ENTER] = thunk_enter,
    [PROBE_LEAVE] = thunk_leave,
    [PROBE_RETURN] = thunk_return,
    [PROBE_IMPORT] = thunk_import,
};

/*
 * The C library's functions change these registers, which our own code leaves alone. Saving them is
 * slow, so the processor is asked first whether they hold anything, if it can tell.
 */
uint32_t thunks_wide_states;
bool thunks_can_ask;

void thunks_prepare(uint32_t wide_states)
{
    enum { FEATURES = 1, XSAVE_FEATURES = 0xd, TELLS_STATES_IN_USE = 4 };
    unsigned a, b, c, d;

    if (!(wide_states & ~thunks_wide_states) || !__get_cpuid(FEATURES, &a, &b, &c, &d) ||
        !(c & bit_OSXSAVE))
        return;
    thunks_can_ask =
        __get_cpuid_count(XSAVE_FEATURES, 1, &a, &b, &c, &d) && (a & TELLS_STATES_IN_USE);
    thunks_wide_states |= wide_states;
}

#endif
