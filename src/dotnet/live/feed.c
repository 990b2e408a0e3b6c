#include "dotnet/live/feed.h"

#include <errno.h>
#include <sys/epoll.h>
#include <unistd.h>

enum { READ_BYTES = 256 << 10, MOST_READS = 32 };

static void ask(Feed *feed)
{
    feed->fd = command_start_trace(feed->channel.place, &feed->request);
    feed->state = feed->fd < 0 ? FEED_OVER : FEED_STARTING;
    feed->received.count = 0;
    if (feed->fd >= 0)
        epoll_ctl(feed->channel.epoll, EPOLL_CTL_ADD, feed->fd,
                  &(struct epoll_event){ .events = EPOLLIN });
}

static void hang_up(Feed *feed)
{
    if (feed->fd >= 0) {
        epoll_ctl(feed->channel.epoll, EPOLL_CTL_DEL, feed->fd, NULL);
        close(feed->fd);
    }
    feed->fd = -1;
    feed->state = FEED_OVER;
}

void feed_start(Feed *feed, const Channel *channel, TraceRequest request, Trace *trace)
{
    *feed = (Feed){ .channel = *channel, .request = request, .trace = trace, .stop_fd = -1 };
    ask(feed);
}

void feed_stop(Feed *feed)
{
    if (feed->state != FEED_RUNNING)
        return;
    feed->stop_fd = command_stop_trace(feed->channel.place, feed->reply.value);
    feed->state = FEED_STOPPING;
}

static void take_refusal(Feed *feed)
{
    hang_up(feed);
    /* .NET 8 cannot do without stacks. */
    if (feed->request.without_stacks) {
        feed->request.without_stacks = false;
        feed->reply = (CommandReply){ 0 };
        ask(feed);
    }
}

static void digest(Feed *feed)
{
    Slice rest = text_slice(&feed->received);

    if (feed->state == FEED_STARTING) {
        feed->reply = command_reply(rest);
        if (feed->reply.length && !feed->reply.accepted)
            take_refusal(feed);
        if (!feed->reply.accepted)
            return;
        feed->state = FEED_RUNNING;
        rest = slice_tail(rest, feed->reply.length);
    }
    rest = slice_tail(rest, nettrace_feed(trace_reader(feed->trace), rest));
    memmove(feed->received.items, rest.data, rest.length);
    feed->received.count = rest.length;
    /* A child that was forked meanwhile may hold the connection open. */
    if (nettrace_state(trace_reader(feed->trace), NULL) != NETTRACE_OPEN)
        hang_up(feed);
}

bool feed_read(Feed *feed)
{
    Text *received = &feed->received;
    int reads = 0;

    for (; feed->state != FEED_NONE && feed->state != FEED_OVER && reads < MOST_READS; reads++) {
        array_reserve(received, received->count + READ_BYTES);

        ssize_t count = read(feed->fd, received->items + received->count, READ_BYTES);
        if (count < 0 && (errno == EAGAIN || errno == EINTR))
            break;
        if (count > 0) {
            received->count += (size_t)count;
            digest(feed);
        } else {
            nettrace_feed_cut(trace_reader(feed->trace), text_slice(received));
            hang_up(feed);
        }
    }
    return reads > 0;
}

TraceOutcome feed_close(Feed *feed)
{
    if (feed->state == FEED_NONE)
        return (TraceOutcome){ 0 };

    TraceOutcome outcome = trace_finish(feed->trace);
    hang_up(feed);
    if (feed->stop_fd >= 0)
        close(feed->stop_fd);
    trace_free(feed->trace);
    array_free(&feed->received);
    *feed = (Feed){ 0 };
    return outcome;
}
