/*
 * What has to be done as soon as a record arrives, on the thread that empties the rings: the one
 * that names samples can be a second behind, and by then the program has moved on.
 */
#ifndef PROWL_RECORD_PERF_LOOKOUT_H
#define PROWL_RECORD_PERF_LOOKOUT_H

#include "record/perf/notes.h"
#include "record/perf/probes.h"
#include "record/perf/witness.h"

typedef struct Lookout Lookout;

/* Borrows both. Free it after the rings. */
Lookout *lookout_new(Probes *probes, Witness *witness);
void lookout_free(Lookout *lookout);
RingWatcher lookout_watcher(Lookout *lookout);

/* Where a thread's outermost frame is, or 0. It spares glimpses of stacks that are copied whole. */
void lookout_know_stack(Lookout *lookout, pid_t tid, uint64_t outermost);

/* For a thread whose samples are not logged. */
void lookout_pass_over(Lookout *lookout, pid_t tid);

#endif
