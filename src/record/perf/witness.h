/*
 * What perf events do not tell of a process, and only lasts as long as it does: its arguments and
 * its exit status. As a part of the lookout, it is used only under the rings' lock.
 */
#ifndef PROWL_RECORD_PERF_WITNESS_H
#define PROWL_RECORD_PERF_WITNESS_H

#include <poll.h>

#include "record/perf/rings.h"

typedef struct {
    pid_t pid;
    int64_t time;
} UnreadExec;

typedef struct {
    bool keeps_arguments, can_tell_status;
    ARRAY(UnreadExec) execs;
    ARRAY(struct pollfd) handles;
    ARRAY(pid_t) pids; /* by handle */
} Witness;

Witness witness_new(bool keeps_arguments);
void witness_free(Witness *witness);

void witness_await_status(Witness *witness, pid_t pid);
void witness_await_command(Witness *witness, pid_t pid, int64_t time);
void witness_see(Witness *witness, const KernelRecord *record);

/* Adds RECORD_COMMAND and RECORD_STATUS. Returns the time by which to call it again, or 0. */
int64_t witness_report(Witness *witness, KernelRecords *added);

#endif
