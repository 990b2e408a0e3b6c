/* What can be sampled on or counted, on this machine and by this user. */
#ifndef PROWL_RECORD_PERF_EVENTS_H
#define PROWL_RECORD_PERF_EVENTS_H

#include <linux/perf_event.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "util/error.h"

typedef struct {
    const char *name, *description;
    bool available;
    Error why_not;
} EventOffer;

/* Tries each event for real. The caller frees the array. */
EventOffer *events_list(size_t *count);

#define DEFAULT_EVENT "cpu-time"

typedef struct {
    uint32_t type;
    uint64_t config;
    bool is_time;   /* counts nanoseconds on a processor */
    bool user_only; /* this user may not see what happens in the kernel */
} EventChoice;

/* Never fires, and anyone may open it. */
#define IDLE_EVENT \
    ((EventChoice){ .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY, .user_only = true })

/* Besides the listed names: rHEX for a processor's raw event, and GROUP:NAME for a tracepoint. */
bool event_choose(const char *name, EventChoice *choice, Error *why_not);
bool event_is_time(const char *name);

/* Disabled, on the clock of clock_now, and following new threads and processes. */
struct perf_event_attr event_attributes(EventChoice choice);

/* The descriptor, or -1 with errno. Does without what only recent kernels offer. */
int event_open(struct perf_event_attr attributes, pid_t tid, int cpu);

#endif
