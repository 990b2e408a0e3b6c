/* One .NET process that is being recorded. */
#ifndef PROWL_RECORD_DOTNET_PROCESS_H
#define PROWL_RECORD_DOTNET_PROCESS_H

#include "record/dotnet/namer.h"
#include "record/processes/thread_name.h"
#include "record/recorder.h"

typedef struct {
    pid_t pid;
    bool has_own_ids; /* it is in a pid namespace of its own */
    ThreadName name;
    Journal *journal;
    Clr *clr;
    Link *link;
    LinkSessions noted;
    DotnetNamer *namer;
    int root_fd;     /* its files may be needed after it has gone */
    int gate_fd;     /* while it waits there; else -1 */
    int64_t gone_at; /* 0 while it runs */
} DotnetProcess;

/* Records the modes that the recorder owns, and `events`. NULL on failure. */
DotnetProcess *dotnet_process_open(Recorder *recorder, pid_t pid, uint32_t events, int epoll,
                                   Error *err);
void dotnet_process_free(DotnetProcess *process);

/* Lets it through the gate, if it waits there. */
void dotnet_process_release(DotnetProcess *process);

/* Logs its memory and processor time. */
void dotnet_process_log_counters(const DotnetProcess *process, uint16_t period);

#endif
