/* A site can have any number of URLs, and whoever reads the log has to keep each that it names. */
#ifndef PROWL_RECORD_MONO_AGENT_EVENTS_REQUESTS_H
#define PROWL_RECORD_MONO_AGENT_EVENTS_REQUESTS_H

#include "util/slice.h"

/* The name itself, or once there have been many, a coarser one. For the log's writer alone. */
Slice request_name(Slice name);

#endif
