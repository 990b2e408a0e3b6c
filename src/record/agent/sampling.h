/* Counts the signals of a thread's timer as samples. */
#ifndef PROWL_RECORD_AGENT_SAMPLING_H
#define PROWL_RECORD_AGENT_SAMPLING_H

#include "record/agent/threads.h"

/* For the handler. If a stack is wanted, it fills the sample track's path and then ends. */
bool sampling_begin(RecordedThread *thread);
void sampling_end(RecordedThread *thread);

/* Raises the signal no more. */
void sampling_stop(void);

#endif
