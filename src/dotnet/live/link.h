/*
 * Keeps the traces of one running process in step with what is asked for. None runs between
 * periods. Orders take effect over several calls of link_work, and quick ones merge.
 */
#ifndef PROWL_DOTNET_LIVE_LINK_H
#define PROWL_DOTNET_LIVE_LINK_H

#include <sys/types.h>

#include "dotnet/clr.h"

typedef struct Link Link;

typedef struct {
    TraceWants wants;  /* with `snapshots`, each period ends with one */
    bool needs_names;  /* for samples that someone else takes */
    bool keep_queries; /* of requests */
} LinkOptions;

/* Borrows the Clr. Adds its connections to the epoll set. NULL on failure. */
Link *link_open(pid_t pid, Clr *clr, LinkOptions options, int epoll, Error *err);

/* Logs what has come, and leaves the process as it was. The link is then lost. */
void link_finish(Link *link);
void link_free(Link *link);

/* Only before the program's first managed code. */
void link_add_startup_hook(Link *link, const char *assembly);

/* `is_new` says that the process has run no managed code yet. */
void link_begin_period(Link *link, uint16_t period, bool is_new);
void link_end_period(Link *link, bool takes_last_look);
/* Does to the heap what the end of a period would. */
void link_expect_exit(Link *link);
void link_take_snapshot(Link *link);

/* Reads what has come, and takes the next step. */
void link_work(Link *link);

/* Logs what has names by now. */
void link_flush(Link *link);

/* The runtime's numbers for the traces that it has begun and not ended; 0 for none. */
typedef struct {
    uint64_t ids[3];
} LinkSessions;

LinkSessions link_sessions(const Link *link);

/* Whether every order has been carried out. */
bool link_is_settled(const Link *link);
bool link_is_lost(const Link *link);

/* No more names will come for the code that ran, while logging, up to this time. */
int64_t link_named_until(const Link *link);

/* And up to this one, none is missing. A process that is killed takes its last ones along. */
int64_t link_certain_until(const Link *link);

#endif
