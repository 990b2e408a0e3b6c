/* The views of what a managed runtime did: how long its objects lived, and its events. */
#ifndef PROWL_ANALYSIS_RUNTIME_RUNTIME_H
#define PROWL_ANALYSIS_RUNTIME_RUNTIME_H

#include "analysis/view/view.h"

/* Classes, their allocating methods and those methods' callers; the total counts objects. */
Tree *view_lifetimes(const View *view);

/* In place of one kind of event. */
#define ALL_EVENTS EVENT_KINDS

/* Such as "Collections". */
const char *event_kind_title(EventKind kind);

/*
 * The kinds of event, beneath each its names, and beneath those their stacks; for one kind, the
 * names are on top. The total counts events; a counter's readings only where it is about counters.
 */
Tree *view_events(const View *view, EventKind kind);

/* The latest `most` events in order of time, over their stacks. Counters only if asked for. */
Tree *view_event_log(const View *view, EventKind kind, size_t most);

#endif
