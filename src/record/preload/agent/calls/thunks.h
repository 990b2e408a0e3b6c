/*
 * What the stubs call. Compilers keep values in any register across a call whose callee they know,
 * so a thunk keeps them all. It first tries a probe that uses only the integer ones.
 */
#ifndef PROWL_RECORD_PRELOAD_AGENT_CALLS_THUNKS_H
#define PROWL_RECORD_PRELOAD_AGENT_CALLS_THUNKS_H

#include "record/preload/plan.h"

extern void (*const thunks[PROBE_KINDS])(void);

/* Before a module is patched. */
void thunks_prepare(uint32_t wide_states);

#endif
