/*
 * What has to be done as soon as a record arrives, on the thread that empties the rings: the one
 * that names samples can be a second behind, and by then the program has moved on.
 */
#ifndef PROWL_RECORD_PERF_LOOKOUT_H
#define PROWL_RECORD_PERF_LOOKOUT_H

#include "record/perf/probes.h"
#include "record/perf/witness.h"

/* Records of its own. Each body starts with a LookoutNote. */
enum {
    RECORD_GLIMPSE = 0x10000, /* then a live stack, from `address` on */
    RECORD_ROOT,              /* then the folder that the next mapping's path starts from */
    RECORD_COMMAND,           /* then what the process runs */
    RECORD_STATUS,
};

typedef struct {
    pid_t tid;
    uint64_t address;
    int status; /* as wait gives it */
} LookoutNote;

KernelRecord *lookout_text_note(uint32_t type, int64_t time, LookoutNote note, const char *text);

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
