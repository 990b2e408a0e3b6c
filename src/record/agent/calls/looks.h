/*
 * Times the calls that are too brief for the clock, by sampling.
 *
 * Reading the clock takes longer than such a call, and work overlaps with it, so no correction
 * makes those times right. Once a stack's calls have proved brief they are only counted. The time
 * that passes among them is known as a sum, and the control thread looks some thousand times a
 * second which call is running. A look that finds a probe drops that share.
 */
#ifndef PROWL_RECORD_AGENT_CALLS_LOOKS_H
#define PROWL_RECORD_AGENT_CALLS_LOOKS_H

#include "record/agent/track.h"

/* Looks at every thread, and returns the time until it should do so again. */
int64_t looks_take(void);

/* Takes the probes' cost out of the batch that was handed over, and shares out its untimed time. */
void looks_settle(Track *track, double tick_length);

/* Before the first use, and in the child of a fork. */
void looks_start_afresh(void);

#endif
