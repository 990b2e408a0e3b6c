#include "dotnet/live/requests.h"

#include "dotnet/trace/providers.h"

#define KEY_COLLECTIONS 0x1 /* and allocation ticks */
#define KEY_MODULES 0x8
#define KEY_COMPILED_METHODS 0x10
#define KEY_THREADS 0x800
#define KEY_CONTENTION 0x4000
#define KEY_EXCEPTIONS 0x8000
#define KEY_IL_OFFSETS 0x20000
#define KEY_CLASSES 0x1080000
#define KEY_DUMP 0x100000
#define KEY_SURVIVORS 0x400000
#define KEY_COLLECT_NOW 0x800000
#define KEY_PRECOMPILED_METHODS 0x6000000000
#define KEY_SAMPLED_ALLOCATIONS 0x80000000000 /* from .NET 10, where they replace the ticks */

#define KEY_TASK_ACTIVITIES 0x80
#define KEY_DIAGNOSTIC_EVENTS 0x802

#define REQUEST_STATUS                                                \
    "FilterAndPayloadSpecs=\"Microsoft.AspNetCore/" REQUEST_END_EVENT \
    ":-httpContext.Response.StatusCode"

enum { USUAL_BUFFER_MEGABYTES = 128 };

static void add(TraceRequest *request, Provider provider)
{
    request->providers[request->provider_count++] = provider;
}

static bool has_kind(TraceWants wants, EventKind kind)
{
    return wants.events >> kind & 1;
}

/* Walking the stack for each new method would cost more than naming it. */
TraceRequest request_for_names(void)
{
    Provider names = { PROVIDER_RUNTIME,
                       KEY_MODULES | KEY_COMPILED_METHODS | KEY_PRECOMPILED_METHODS |
                           KEY_IL_OFFSETS,
                       NULL };

    return (TraceRequest){ USUAL_BUFFER_MEGABYTES, .without_stacks = true, { names }, 1 };
}

TraceRequest request_for_events(TraceWants wants, bool keep_queries)
{
    TraceRequest request = { .buffer_megabytes = USUAL_BUFFER_MEGABYTES };
    uint64_t keywords = 0;

    if (wants.allocations || wants.lifetimes || has_kind(wants, EVENT_GC))
        keywords |= KEY_COLLECTIONS | KEY_SAMPLED_ALLOCATIONS;
    if (wants.lifetimes)
        keywords |= KEY_SURVIVORS;
    if (has_kind(wants, EVENT_EXCEPTION))
        keywords |= KEY_EXCEPTIONS;
    if (has_kind(wants, EVENT_THREAD))
        keywords |= KEY_THREADS;
    if (has_kind(wants, EVENT_LOCK))
        keywords |= KEY_CONTENTION;
    if (keywords)
        add(&request, (Provider){ PROVIDER_RUNTIME, keywords, NULL });
    if (wants.samples)
        add(&request, (Provider){ .name = PROVIDER_SAMPLER });
    if (has_kind(wants, EVENT_REQUEST)) {
        add(&request, (Provider){ .name = PROVIDER_HOSTING });
        add(&request, (Provider){ PROVIDER_TASKS, KEY_TASK_ACTIVITIES, NULL });
        add(&request,
            (Provider){ PROVIDER_DIAGNOSTICS, KEY_DIAGNOSTIC_EVENTS,
                        keep_queries ? REQUEST_STATUS ";httpContext.Request.QueryString.Value\""
                                     : REQUEST_STATUS "\"" });
    }
    return request;
}

/* A trace must have a provider, but that need not exist. */
TraceRequest request_for_listing(void)
{
    return (TraceRequest){ USUAL_BUFFER_MEGABYTES, true, false, { { .name = "Prowl" } }, 1 };
}

TraceRequest request_for_collection(void)
{
    return (TraceRequest){
        USUAL_BUFFER_MEGABYTES, false, false, { { PROVIDER_RUNTIME, KEY_COLLECT_NOW, NULL } }, 1
    };
}

/*
 * Nothing is sent until the whole dump is in the buffer. It takes 32 bytes for an object, which has
 * at least 24, and 12 for a reference of 8.
 */
TraceRequest request_for_dump(uint64_t resident_bytes, bool with_listing)
{
    uint64_t megabytes = USUAL_BUFFER_MEGABYTES + 3 * (resident_bytes >> 20);
    Provider dump = { PROVIDER_RUNTIME, KEY_COLLECTIONS | KEY_CLASSES | KEY_DUMP | KEY_COLLECT_NOW,
                      NULL };

    return (TraceRequest){ (uint32_t)MIN(megabytes, UINT32_MAX), with_listing, false, { dump }, 1 };
}
