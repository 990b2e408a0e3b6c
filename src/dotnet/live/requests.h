/* What to ask of the runtime for each kind of trace. */
#ifndef PROWL_DOTNET_LIVE_REQUESTS_H
#define PROWL_DOTNET_LIVE_REQUESTS_H

#include "dotnet/clr.h"
#include "dotnet/live/command.h"

/* These two run through a period. */
TraceRequest request_for_names(void);
TraceRequest request_for_events(TraceWants wants, bool keep_queries);

/* These three have done their work once they have started. */
TraceRequest request_for_listing(void);
TraceRequest request_for_collection(void);
TraceRequest request_for_dump(uint64_t resident_bytes, bool with_listing);

#endif
