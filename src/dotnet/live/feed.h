/* One trace of a running process, from the command that starts it to its last byte. Never blocks.
 */
#ifndef PROWL_DOTNET_LIVE_FEED_H
#define PROWL_DOTNET_LIVE_FEED_H

#include "dotnet/clr.h"
#include "dotnet/live/command.h"

typedef enum {
    FEED_NONE,
    FEED_STARTING,
    FEED_RUNNING,
    FEED_STOPPING,
    FEED_OVER, /* by order, because the process has ended, or because it never began */
} FeedState;

/* All zeros is none. */
typedef struct {
    FeedState state;
    Trace *trace;
    bool refused;
    int fd, stop_fd;
    uint64_t session;
    Text received;
} Feed;

/* Takes over the trace. Adds its connection to the epoll set. */
void feed_start(Feed *feed, int place, int epoll, const TraceRequest *request, Trace *trace);

/* Keep reading afterwards: the runtime does not stop a trace until all of it is read. */
void feed_stop(Feed *feed, int place);

/* Feeds the trace with what has come. False if more is waiting. */
bool feed_read(Feed *feed);

/* Finishes the trace, and leaves none. The runtime ends a trace whose connection closes. */
TraceOutcome feed_close(Feed *feed);

#endif
