/*
 * Chrome's trace events. Threads are numbered as in the profile, since the ids that a system gives
 * them get reused, and a process is numbered as its first thread.
 */
#include <inttypes.h>

#include "export/laid_out.h"
#include "export/writers.h"

typedef struct {
    const Profile *profile;
    FILE *out;
    Map processes;
    bool started;
} TraceWriter;

/* Leaves the event open for its last fields. */
static void begin_event(TraceWriter *trace, char phase, Slice name, ThreadId thread)
{
    uint32_t process = map_get(&trace->processes, trace->profile->threads.items[thread].pid);

    fprintf(trace->out, "%s\n{\"ph\":\"%c\",\"pid\":%" PRIu32 ",\"tid\":%" PRIu32 ",\"name\":",
            trace->started ? "," : "", phase, process, thread + 1);
    write_json(trace->out, name);
    trace->started = true;
}

static void write_title(TraceWriter *trace, const char *kind, ThreadId thread, Slice title)
{
    begin_event(trace, 'M', slice_of(kind), thread);
    fputs(",\"args\":{\"name\":", trace->out);
    write_json(trace->out, title);
    fputs("}}", trace->out);
}

static void introduce_thread(TraceWriter *trace, ThreadId id)
{
    const Thread *thread = &trace->profile->threads.items[id];
    Text title = { 0 };

    if (!map_get(&trace->processes, thread->pid)) {
        map_put(&trace->processes, thread->pid, id + 1);
        if (thread->process)
            write_title(trace, "process_name", id, trace->profile->strings.items[thread->process]);
    }
    write_title(trace, "thread_name", id, slice_of(thread_title(trace->profile, id, &title)));
    array_free(&title);
}

bool write_chrome(View *view, FILE *out, Error *err)
{
    static const Scale microseconds = { UNIT_COUNT, 3 };
    TraceWriter trace = { .profile = view_profile(view), .out = out };
    const Metric *metric = view->metric == NO_METRIC ? NULL : &view->profile->metrics[view->metric];
    bool has_calls =
        view->profile->spans.count &&
        (!view->metric_was_named || metric->role == ROLE_TIMED || metric->role == ROLE_CALLS);

    if (!has_calls && (!metric || metric->unit != UNIT_NS || metric->decimals))
        return fail(err, "chrome lays costs out over time, and %s is no time; try speedscope",
                    view_metric_name(view));

    Moments moments = has_calls ? moments_of(view) : moments_of_samples(view);

    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", out);
    for (size_t i = 0; i < moments.count; i++) {
        const CallMoment *moment = &moments.items[i];

        if (i == 0 || moment->thread != moment[-1].thread)
            introduce_thread(&trace, moment->thread);
        begin_event(&trace, moment->is_entry ? 'B' : 'E',
                    exported_name(view, trace.profile, moment->function), moment->thread);
        fprintf(out, ",\"ts\":%s}", figure_exact(moment->time, microseconds).text);
    }
    fputs("\n]}\n", out);
    array_free(&moments);
    map_free(&trace.processes);
    return true;
}
