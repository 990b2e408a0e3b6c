/*
 * Gives each thread a timer that raises a signal in it while logging is on. The timer follows the
 * thread's own CPU time, so a thread that waits is never interrupted.
 */
#ifndef PROWL_RECORD_AGENT_SAMPLING_H
#define PROWL_RECORD_AGENT_SAMPLING_H

#include "record/agent/threads.h"

typedef struct {
    int signal; /* whose handler the recorder has installed; 0 for no sampling */
    uint32_t rate;
    bool wall_clock; /* follow the time of day instead, and tell idle samples apart */
} Sampling;

/* For the handler. If a stack is wanted, it fills the sample track's path and then ends. */
bool sampling_begin(RecordedThread *thread);
void sampling_end(RecordedThread *thread);

/* For the control thread: raises the signal no more. */
void sampling_stop(void);

/* The rest is for the core. */

void sampling_configure(Sampling sampling);

/* For the thread itself. False if it gets no timer yet. */
bool sampling_prepare(RecordedThread *thread);
void sampling_switch(RecordedThread *thread, bool on);
void sampling_release(RecordedThread *thread);

#endif
