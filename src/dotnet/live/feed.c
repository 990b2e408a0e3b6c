#include "dotnet/live/feed.h"

#include <errno.h>
#include <sys/epoll.h>
#include <unistd.h>

enum { READ_BYTES = 256 << 10, MOST_READS = 32 };

void feed_start(Feed *feed, int place, int epoll, const TraceRequest *request, Trace *trace)
{
    *feed = (Feed){ .trace = trace, .fd = command_start_trace(place, request), .stop_fd = -1 };
    feed->state = feed->fd < 0 ? FEED_OVER : FEED_STARTING;
    if (feed->fd >= 0)
        epoll_ctl(epoll, EPOLL_CTL_ADD, feed->fd, &(struct epoll_event){ .events = EPOLLIN });
}

void feed_stop(Feed *feed, int place)
{
    feed->stop_fd = command_stop_trace(place, feed->session);
    feed->state = FEED_STOPPING;
}

static void digest(Feed *feed)
{
    Slice rest = text_slice(&feed->received);

    if (feed->state == FEED_STARTING) {
        CommandReply reply = command_reply(rest);

        if (!reply.length)
            return;
        feed->session = reply.value;
        feed->refused = !reply.accepted;
        feed->state = reply.accepted ? FEED_RUNNING : FEED_OVER;
        rest = slice_tail(rest, reply.length);
    }
    rest = slice_tail(rest, nettrace_feed(trace_reader(feed->trace), rest));
    memmove(feed->received.items, rest.data, rest.length);
    feed->received.count = rest.length;
    /* A child that was forked meanwhile may hold the connection open. */
    if (nettrace_state(trace_reader(feed->trace), NULL) != NETTRACE_OPEN)
        feed->state = FEED_OVER;
}

bool feed_read(Feed *feed)
{
    Text *received = &feed->received;

    for (int reads = 0; feed->state != FEED_NONE && feed->state != FEED_OVER; reads++) {
        if (reads == MOST_READS)
            return false;
        array_reserve(received, received->count + READ_BYTES);

        ssize_t count = read(feed->fd, received->items + received->count, READ_BYTES);
        if (count < 0 && (errno == EAGAIN || errno == EINTR))
            break;
        if (count > 0) {
            received->count += (size_t)count;
            digest(feed);
        } else {
            nettrace_feed_cut(trace_reader(feed->trace), text_slice(received));
            feed->state = FEED_OVER;
        }
    }
    return true;
}

TraceOutcome feed_close(Feed *feed)
{
    if (feed->state == FEED_NONE)
        return (TraceOutcome){ 0 };

    TraceOutcome outcome = trace_finish(feed->trace);
    if (feed->fd >= 0)
        close(feed->fd);
    if (feed->stop_fd >= 0)
        close(feed->stop_fd);
    trace_free(feed->trace);
    array_free(&feed->received);
    *feed = (Feed){ 0 };
    return outcome;
}
