/* ASP.NET Core's requests, which move from thread to thread, and are known by their activity. */
#include "dotnet/trace/providers.h"
#include "dotnet/trace/state.h"
#include "util/search.h"

enum { MOST_OPEN = 1 << 16, MOST_NAMES = 10000, STATUS_FAILED = 500 };

static bool is_before(const void *item, const void *key)
{
    return ((const UnansweredRequest *)item)->activity < *(const uint64_t *)key;
}

static UnansweredRequest *find_request(Trace *trace, uint64_t activity)
{
    size_t at = array_count_before(&trace->requests, &activity, is_before);

    return at < trace->requests.count && trace->requests.items[at].activity == activity
               ? &trace->requests.items[at]
               : NULL;
}

/* Paths that hold ids would make the names grow without end. */
static Slice keep_name(Trace *trace, Slice name, Slice otherwise)
{
    Dictionary *names = &trace->request_names;
    uint64_t hash = hash_slice(name);

    if (!map_get(&trace->request_hashes, hash) && names->entries.count >= MOST_NAMES)
        return otherwise;
    map_put(&trace->request_hashes, hash, 1);
    return dictionary_entry(names, name)->key;
}

static void log_request(Trace *trace, const UnansweredRequest *request, int64_t end)
{
    trace_log_event(trace, (LogEvent){ .kind = EVENT_REQUEST,
                                       .time = request->start,
                                       .duration = end - request->start,
                                       .value = request->status,
                                       .name = request->name,
                                       .thread = request->thread });
}

void take_request_start(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    if (!trace_wants(trace, EVENT_REQUEST))
        return;

    Text name = { 0 };
    narrowed(&name, cursor_wide(in));
    array_push(&name, ' ');
    text_add(&name, narrowed(&trace->scratch, cursor_wide(in)));

    UnansweredRequest request = { .activity = event->activity,
                                  .start = event->time,
                                  .thread = trace_log_thread(trace, event->thread),
                                  .name = keep_name(trace, text_slice(&name),
                                                    slice_of("[other requests]")) };
    size_t at = array_count_before(&trace->requests, &event->activity, is_before);

    array_free(&name);
    /* Unless the trace also has the tasks' activities, nothing tells which end is this one's. */
    if (event->activity && trace->requests.count < MOST_OPEN)
        array_insert(&trace->requests, at, request);
    else
        log_request(trace, &request, request.start);
}

/* Its source, its name, and pairs of a property and its value. */
void take_request_status(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    UnansweredRequest *request = find_request(trace, event->activity);
    Text *text = &trace->scratch;

    cursor_wide(in);
    if (!request || !slice_is(narrowed(text, cursor_wide(in)), REQUEST_END_EVENT))
        return;
    for (uint64_t pairs = cursor_fixed(in, 2); pairs && !in->overrun; pairs--) {
        Slice property = narrowed(text, cursor_wide(in));
        bool is_status = slice_is(property, "StatusCode"), is_query = slice_is(property, "Value");
        Slice value = narrowed(text, cursor_wide(in));

        if (is_status)
            parse_scaled(value, 0, &request->status);
        if (is_query && slice_starts(value, "?")) {
            Text name = { 0 };

            text_add(&name, request->name);
            text_add(&name, value);
            request->name = keep_name(trace, text_slice(&name), request->name);
            array_free(&name);
        }
    }
}

void take_request_failure(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    UnansweredRequest *request = find_request(trace, event->activity);

    (void)in;
    if (request)
        request->status = STATUS_FAILED;
}

void take_request_end(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    UnansweredRequest *request = find_request(trace, event->activity);

    (void)in;
    if (!request)
        return;

    size_t at = (size_t)(request - trace->requests.items);
    log_request(trace, request, event->time);
    array_remove(&trace->requests, at);
}
