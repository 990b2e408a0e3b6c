/*
 * Finds the stack of an allocation, exactly, and nearly always without Mono's walk, which costs a
 * hundred times as much as the allocation.
 *
 * A method's frame has one size at each of its calls. That is read from its prologue, and believed
 * once a whole walk has found the caller there.
 */
#ifndef PROWL_RECORD_MONO_AGENT_CALLERS_H
#define PROWL_RECORD_MONO_AGENT_CALLERS_H

#include "record/mono/agent/state.h"

/* It may wait for one of Mono's locks, so call it before taking the track. */
ContextNode *callers_node(ThreadData *data, Track *track);

/* Mono has freed a method, and may put another at its address. */
void callers_forget(void);

#endif
