/*
 * Beside the traces of a period, short ones list the code that was there before, and dump or
 * collect the heap. The runtime dumps again whenever any trace starts or stops while a
 * dump's is open, so nothing else is done meanwhile.
 */
#include "dotnet/live/link.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "dotnet/live/period.h"
#include "dotnet/live/requests.h"
#include "dotnet/live/socket.h"
#include "util/clock.h"
#include "util/process.h"

typedef enum { ERRAND_NONE, ERRAND_LISTING, ERRAND_DUMP, ERRAND_COLLECTION } Errand;

struct Link {
    pid_t pid;
    Clr *clr;
    LinkOptions options;
    Channel channel;
    int hook_fd;
    bool lost;
    uint64_t snapshots;

    /* What is asked for. */
    bool logging, wants_collection;
    uint16_t period;
    unsigned snapshots_wanted;
    int64_t began_at;       /* the period; 0 if the process began in it */
    int64_t unlisted_since; /* 0 unless some code may lack its name */

    PeriodTraces main;
    Feed side;
    Errand errand;
    int64_t errand_start, listing_for, certain_until;
};

Link *link_open(pid_t pid, Clr *clr, LinkOptions options, int epoll, Error *err)
{
    int place = socket_find(pid, err);

    if (place < 0)
        return NULL;

    Link *link = xcalloc(1, sizeof *link);
    *link = (Link){ pid, clr, options, { place, epoll }, .hook_fd = -1 };
    return link;
}

__attribute__((format(printf, 2, 3))) static void warn(const Link *link, const char *format, ...)
{
    Text text = { 0 };
    va_list arguments;

    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    clr_warn(link->clr, text_string(&text));
    array_free(&text);
}

/* A trace that ends unasked does so because the process has. */
static TraceOutcome close_feed(Link *link, Feed *feed)
{
    if (feed->reply.length && !feed->reply.accepted && link->logging)
        warn(link,
             "the runtime of process %d refused a trace (error %#" PRIx64
             "): it is exiting, or is older than .NET 8",
             (int)link->pid, feed->reply.value);
    link->lost |= feed->state != FEED_NONE && feed->stop_fd < 0;
    return feed_close(feed);
}

static void close_main(Link *link)
{
    const Trace *names = link->main.names.trace;

    if (names && !link->lost && nettrace_state(trace_reader(names), NULL) == NETTRACE_ENDED)
        link->certain_until = clock_now();

    uint64_t lost = close_feed(link, &link->main.names).lost_events;
    lost += close_feed(link, &link->main.events).lost_events;
    if (lost)
        warn(link,
             "the runtime dropped %" PRIu64
             " events that came faster than prowl could read them, so figures are too low",
             lost);
}

static void close_side(Link *link)
{
    bool has_begun = link->side.stop_fd >= 0;
    TraceOutcome outcome = close_feed(link, &link->side);

    link->snapshots += outcome.snapshots;
    if (link->errand == ERRAND_DUMP && has_begun && !outcome.snapshots)
        warn(link, "a heap snapshot of process %d is left out, since part of it was lost",
             (int)link->pid);
    if (link->errand > ERRAND_LISTING)
        clr_set_forced(link->clr, link->errand_start, clock_now());
    link->errand = ERRAND_NONE;
    link->listing_for = 0;
}

void link_finish(Link *link)
{
    period_read(&link->main);
    feed_read(&link->side);
    close_side(link);
    close_main(link);
    if (link->period && link->options.wants.snapshots && !link->snapshots)
        warn(link,
             "process %d ended before its heap could be looked at: a snapshot is taken when "
             "logging goes off or Main returns, not at Environment.Exit or a crash",
             (int)link->pid);
    link->options.wants.snapshots = false;
    link->lost = true;
}

void link_free(Link *link)
{
    if (!link)
        return;
    link_finish(link);
    if (link->hook_fd >= 0)
        close(link->hook_fd);
    close(link->channel.place);
    free(link);
}

static void start_errand(Link *link, Errand errand, TraceRequest request)
{
    TraceWants wants = { .snapshots = errand == ERRAND_DUMP,
                         .period = link->period,
                         .listed_since = link->unlisted_since ? link->unlisted_since : clock_now(),
                         .is_live = true };

    link->errand = errand;
    link->errand_start = clock_now();
    if (errand != ERRAND_LISTING)
        clr_set_forced(link->clr, link->errand_start, INT64_MAX);
    feed_start(&link->side, &link->channel, request, trace_new(link->clr, wants));
}

static void start_main(Link *link)
{
    TraceWants wants = link->options.wants;

    wants.period = link->period;
    wants.snapshots = false;
    wants.is_live = true;
    if (!link->unlisted_since)
        link->unlisted_since = link->began_at;
    period_start(&link->main, &link->channel, link->clr, wants, link->options.keep_queries);
}

static bool needs_main(const Link *link)
{
    const TraceWants *wants = &link->options.wants;

    return link->options.needs_names || wants->samples || wants->allocations || wants->lifetimes ||
           wants->events;
}

static bool main_is_as_asked(const Link *link)
{
    return link->logging && needs_main(link)
               ? period_state(&link->main) == FEED_RUNNING && link->main.number == link->period
               : period_state(&link->main) == FEED_NONE;
}

/* Code that is compiled between a listing and the period's trace would have no name. */
static bool may_list(const Link *link)
{
    return link->unlisted_since &&
           (main_is_as_asked(link) || period_state(&link->main) == FEED_RUNNING);
}

static void choose_errand(Link *link)
{
    bool main_is_steady =
        period_state(&link->main) == FEED_NONE || period_state(&link->main) == FEED_RUNNING;
    ProcessVitals vitals;

    if (may_list(link)) {
        start_errand(link, ERRAND_LISTING, request_for_listing());
        link->listing_for = link->unlisted_since;
        link->unlisted_since = 0;
    } else if (link->snapshots_wanted && main_is_steady) {
        process_vitals(link->pid, &vitals);
        /* Its classes and fields are looked up in the modules, which a period's trace follows. */
        start_errand(
            link, ERRAND_DUMP,
            request_for_dump((uint64_t)vitals.resident, period_state(&link->main) == FEED_NONE));
        link->snapshots_wanted--;
        link->wants_collection = false;
    } else if (link->wants_collection && main_is_steady) {
        start_errand(link, ERRAND_COLLECTION, request_for_collection());
        link->wants_collection = false;
    }
}

static void step(Link *link)
{
    feed_stop(&link->side);
    if (link->side.state == FEED_OVER)
        close_side(link);
    if (link->errand == ERRAND_NONE && !link->lost)
        choose_errand(link);
    /* What the period's trace holds must wait for its names. */
    if (period_state(&link->main) == FEED_OVER && link->errand != ERRAND_LISTING)
        close_main(link);
    if (link->lost || link->errand > ERRAND_LISTING || main_is_as_asked(link))
        return;
    if (period_state(&link->main) == FEED_NONE)
        start_main(link);
    else if (period_state(&link->main) == FEED_RUNNING && link->errand == ERRAND_NONE)
        period_stop(&link->main);
}

void link_work(Link *link)
{
    period_read(&link->main);
    if (period_state(&link->main) == FEED_RUNNING)
        link->certain_until = MAX(link->certain_until, link_named_until(link));
    feed_read(&link->side);
    if (link->hook_fd >= 0 && (read(link->hook_fd, &(char){ 0 }, 1) >= 0 || errno != EAGAIN)) {
        close(link->hook_fd);
        link->hook_fd = -1;
    }
    /* Closing one trace may let the next begin, which in a dead process is over at once. */
    do {
        step(link);
    } while (link->side.state == FEED_OVER ||
             (link->errand == ERRAND_NONE && !link->lost && may_list(link)) ||
             (period_state(&link->main) == FEED_OVER && link->errand != ERRAND_LISTING));
}

void link_add_startup_hook(Link *link, const char *assembly)
{
    link->hook_fd = command_add_startup_hook(link->channel.place, assembly);
    epoll_ctl(link->channel.epoll, EPOLL_CTL_ADD, link->hook_fd,
              &(struct epoll_event){ .events = EPOLLIN });
}

void link_begin_period(Link *link, uint16_t period, bool is_new)
{
    if (link->logging && link->period == period)
        return;
    link->logging = true;
    link->period = period;
    link->began_at = is_new ? 0 : clock_now();
    /* The period may be over before its traces can start, and its samples need names all the same.
     */
    if (!link->unlisted_since && needs_main(link))
        link->unlisted_since = link->began_at;
    link_work(link);
}

static void want_last_look(Link *link)
{
    if (link->options.wants.snapshots)
        link->snapshots_wanted = MAX(link->snapshots_wanted, 1);
    /* Without it, what has died since the last collection would count as alive. */
    link->wants_collection = link->options.wants.lifetimes;
}

void link_end_period(Link *link, bool takes_last_look)
{
    if (!link->logging)
        return;
    link->logging = false;
    period_end_at(&link->main, clock_now());
    if (takes_last_look)
        want_last_look(link);
    link_work(link);
}

void link_expect_exit(Link *link)
{
    if (link->logging)
        want_last_look(link);
    link_work(link);
}

void link_take_snapshot(Link *link)
{
    enum { MOST_WAITING = 2 };

    link->snapshots_wanted = MIN(link->snapshots_wanted + 1, MOST_WAITING);
    link_work(link);
}

void link_flush(Link *link)
{
    period_flush(&link->main, link_named_until(link));
}

static uint64_t session_of(const Feed *feed)
{
    return feed->state == FEED_RUNNING ? feed->reply.value : 0;
}

LinkSessions link_sessions(const Link *link)
{
    return (LinkSessions){ { session_of(&link->main.names), session_of(&link->main.events),
                             session_of(&link->side) } };
}

bool link_is_settled(const Link *link)
{
    return link->lost || (main_is_as_asked(link) && link->errand == ERRAND_NONE &&
                          !link->snapshots_wanted && !link->wants_collection && link->hook_fd < 0);
}

bool link_is_lost(const Link *link)
{
    return link->lost;
}

int64_t link_certain_until(const Link *link)
{
    return link->certain_until;
}

int64_t link_named_until(const Link *link)
{
    int64_t time = period_state(&link->main) == FEED_NONE ? clock_now() : link->main.named_until;

    if (link->logging && !link->lost && !main_is_as_asked(link) && link->began_at)
        time = MIN(time, link->began_at);
    if (link->unlisted_since && !link->lost)
        time = MIN(time, link->unlisted_since - SECOND);
    return link->listing_for ? MIN(time, link->listing_for - SECOND) : time;
}
