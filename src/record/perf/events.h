/* What can be sampled on or counted, on this machine and by this user. */
#ifndef PROWL_RECORD_PERF_EVENTS_H
#define PROWL_RECORD_PERF_EVENTS_H

#include <stddef.h>

#include "util/error.h"

typedef struct {
    const char *name, *description;
    bool available;
    Error why_not;
} EventOffer;

/* Tries each event for real. The caller frees the array. */
EventOffer *events_list(size_t *count);

#endif
