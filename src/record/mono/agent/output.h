/* Writes the threads' batches to the log. For the control thread. */
#ifndef PROWL_RECORD_MONO_AGENT_OUTPUT_H
#define PROWL_RECORD_MONO_AGENT_OUTPUT_H

#include "record/mono/agent/state.h"

/* Sets `stream`. Returns 0 or an errno. */
int output_open(void);
void output_write(RecordedThread *thread, TrackKind kind, const TrackBatch *batch);
void output_close(void);

#endif
