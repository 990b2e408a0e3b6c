/*
 * One trace of a running process, from the command that starts it to its last byte. Never blocks.
 */
#ifndef PROWL_DOTNET_LIVE_FEED_H
#define PROWL_DOTNET_LIVE_FEED_H

#include "dotnet/clr.h"
#include "dotnet/live/command.h"

typedef struct {
    int place; /* from socket_find */
    int epoll; /* the set that connections are added to */
} Channel;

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
    Channel channel;
    TraceRequest request;
    Trace *trace;
    CommandReply reply;
    int fd, stop_fd;
    Text received;
} Feed;

/* Takes over the trace. */
void feed_start(Feed *feed, const Channel *channel, TraceRequest request, Trace *trace);

/*
 * If it runs. Keep reading afterwards: the runtime does not stop a trace until all of it is read.
 */
void feed_stop(Feed *feed);

/* Feeds the trace with what has come, up to some megabytes. False if nothing had. */
bool feed_read(Feed *feed);

/* Finishes the trace, and leaves none. The runtime ends it too, once a write to it fails. */
TraceOutcome feed_close(Feed *feed);

#endif
