/*
 * Chrome's trace events, as an object with `traceEvents`, a bare array, or an event on each line.
 *
 * Times are microseconds. Only slices (B, E and X) take time; samples and a V8 profile in the
 * trace become metrics of their own. Process and thread ids may be strings. py-spy and
 * dotnet-trace write their samples as slices, and are known by their categories.
 */
#include "import/common/label.h"
#include "import/formats.h"
#include "import/json/slices.h"
#include "import/json/trace_samples.h"
#include "import/json/v8.h"
#include "util/dictionary.h"
#include "util/text.h"

typedef struct {
    ThreadId thread;
    StringId process; /* its id as text */
    TraceSlices slices;
} ChromeTrack;

typedef struct {
    V8Profile profile;
    ThreadId thread;
} V8Sampler;

typedef enum { WRITER_TRACER, WRITER_PY_SPY, WRITER_DOTNET } TraceWriter;

typedef struct {
    char phase;
    TraceWriter writer;
    int64_t time, duration, weight, line;
    Text name, pid, tid, id, frame, file;
    Text given_name; /* to a thread or process, by a metadata event */
    V8Profile piece;
} TraceEvent;

typedef struct {
    Builder *out;
    Json *json;
    TraceEvent event;
    Text key;
    Dictionary frames, track_numbers, sampler_numbers;
    ARRAY(ChromeTrack) tracks;
    ARRAY(V8Sampler) samplers;
    TraceSamples samples;
    Map process_names;
    size_t slice_count, timeless_count;
    bool has_calls;
} ChromeTrace;

static Match probe_chrome(Slice head)
{
    if (!looks_like_json(head))
        return MATCH_NONE;
    if (mentions_key(head, "traceEvents") || mentions_key(head, "ph"))
        return MATCH_LIKELY;
    /* Long members of these kinds can come before the events. */
    return mentions_key(head, "displayTimeUnit") || mentions_key(head, "systemTraceEvents") ||
                   mentions_key(head, "deviceProperties") || mentions_key(head, "dataOrigin") ||
                   mentions_key(head, "stackFrames") || mentions_key(head, "sf")
               ? MATCH_POSSIBLE
               : MATCH_NONE;
}

static void set_text(Text *text, Slice value)
{
    text->count = 0;
    text_add(text, value);
}

static Slice key_with_process(ChromeTrace *trace, const Text *id)
{
    set_text(&trace->key, text_slice(&trace->event.pid));
    array_push(&trace->key, '\n');
    text_add(&trace->key, text_slice(id));
    return text_slice(&trace->key);
}

static ChromeTrack *track_of_event(ChromeTrace *trace)
{
    const TraceEvent *event = &trace->event;
    uint32_t *number = dictionary_at(&trace->track_numbers, key_with_process(trace, &event->tid));

    if (!*number) {
        ChromeTrack track = { .process = builder_string(trace->out, text_slice(&event->pid)) };
        Thread thread = { 0 };

        if (!parse_unsigned(text_slice(&event->tid), &thread.tid))
            thread.name = builder_string(trace->out, text_slice(&event->tid));
        if (!parse_unsigned(text_slice(&event->pid), &thread.pid))
            thread.process = track.process;
        track.thread = builder_thread(trace->out, thread);
        array_push(&trace->tracks, track);
        *number = (uint32_t)trace->tracks.count;
    }
    return &trace->tracks.items[*number - 1];
}

static FrameId frame_of_event(ChromeTrace *trace)
{
    const TraceEvent *event = &trace->event;
    Builder *out = trace->out;
    Slice name = text_slice(&event->name);
    Frame frame = { 0 };

    if (event->writer == WRITER_PY_SPY) {
        frame.function = builder_function(
            out, (FunctionInfo){ .symbol = name, .file = text_slice(&event->file) });
        frame.line = (uint32_t)CLAMP(event->line, 0, UINT32_MAX);
        return builder_frame(out, frame);
    }

    FrameId *known = memo_at(&trace->frames, name);
    if (!*known) {
        frame.function =
            builder_function(out, event->writer == WRITER_DOTNET ? parse_dotnet_label(out, name)
                                                                 : parse_label(out, name));
        *known = builder_frame(out, frame);
    }
    return *known;
}

static void add_slice(ChromeTrace *trace, Phase phase)
{
    const TraceEvent *event = &trace->event;
    TraceSlice slice = { .start = event->time,
                         .order = (uint32_t)trace->slice_count,
                         .phase = phase };

    if (event->time == TIME_NONE ||
        __builtin_add_overflow(event->time, phase == PHASE_COMPLETE ? MAX(0, event->duration) : 0,
                               &slice.end)) {
        trace->timeless_count++;
        return;
    }
    if (phase == PHASE_COMPLETE && event->duration < 0)
        builder_warn(trace->out, "some slices have no usable `dur`, and take no time");
    builder_reach(trace->out, slice.start);
    builder_reach(trace->out, slice.end);
    if (phase != PHASE_END)
        slice.frame = frame_of_event(trace);
    if (phase != PHASE_COMPLETE)
        slice.name = builder_string(trace->out, text_slice(&event->name));
    trace->has_calls |= phase != PHASE_END && event->writer == WRITER_TRACER;

    ChromeTrack *track = track_of_event(trace);
    array_push(&track->slices, slice);
    trace->slice_count++;
}

static void add_name(ChromeTrace *trace)
{
    const TraceEvent *event = &trace->event;
    Builder *out = trace->out;

    if (slice_is(text_slice(&event->name), "thread_name")) {
        ThreadId thread = track_of_event(trace)->thread;
        StringId name = builder_string(out, text_slice(&event->given_name));

        if (thread)
            builder_profile(out)->threads.items[thread].name = name;
    } else if (slice_is(text_slice(&event->name), "process_name")) {
        map_put(&trace->process_names, builder_string(out, text_slice(&event->pid)),
                builder_string(out, text_slice(&event->given_name)));
    }
}

/* The first event of a profile is on the sampled thread; the later ones are on the sampler's. */
static void add_profile_piece(ChromeTrace *trace)
{
    TraceEvent *event = &trace->event;
    Slice key = key_with_process(trace, event->id.count ? &event->id : &event->tid);
    uint32_t *number = dictionary_at(&trace->sampler_numbers, key);

    if (!*number) {
        V8Sampler sampler = { .profile.out = trace->out, .thread = track_of_event(trace)->thread };

        array_push(&trace->samplers, sampler);
        *number = (uint32_t)trace->samplers.count;
    }
    v8_append(&trace->samplers.items[*number - 1].profile, &event->piece);
}

static void add_sample(ChromeTrace *trace)
{
    const TraceEvent *event = &trace->event;
    TraceSample sample = { event->time, event->weight, .thread = track_of_event(trace)->thread };

    trace_samples_add(&trace->samples, sample, text_slice(&event->frame));
}

static void begin_event(TraceEvent *event, char phase)
{
    v8_free(&event->piece);
    event->phase = phase;
    event->time = event->duration = TIME_NONE;
    event->writer = WRITER_TRACER;
    event->weight = 1;
    event->line = 0;
    event->name.count = event->pid.count = event->tid.count = 0;
    event->id.count = event->given_name.count = event->frame.count = event->file.count = 0;
}

static void finish_event(ChromeTrace *trace)
{
    const TraceEvent *event = &trace->event;
    Slice name = text_slice(&event->name);

    if (json_ended(trace->json))
        return;
    if (event->phase == 'X')
        add_slice(trace, PHASE_COMPLETE);
    else if (event->phase == 'B')
        add_slice(trace, PHASE_BEGIN);
    else if (event->phase == 'E')
        add_slice(trace, PHASE_END);
    else if (event->phase == 'M')
        add_name(trace);
    else if (event->phase == 'P' && event->frame.count)
        add_sample(trace);
    else if (slice_is(name, "Profile") || slice_is(name, "ProfileChunk") ||
             slice_is(name, "CpuProfile"))
        add_profile_piece(trace);
}

static void read_data(ChromeTrace *trace)
{
    Json *json = trace->json;

    for (Slice key; json_member(json, &key);) {
        if (slice_is(key, "timeDeltas") || slice_is(key, "startTime"))
            v8_read_member(&trace->event.piece, json, key);
        else if (!slice_is(key, "cpuProfile"))
            json_skip(json);
        else if (json_object(json))
            while (json_member(json, &key))
                v8_read_member(&trace->event.piece, json, key);
    }
}

static void read_arguments(ChromeTrace *trace)
{
    Json *json = trace->json;

    if (!json_object(json))
        return;
    for (Slice key; json_member(json, &key);) {
        if (slice_is(key, "name"))
            set_text(&trace->event.given_name, json_text(json));
        else if (slice_is(key, "filename"))
            set_text(&trace->event.file, json_text(json));
        else if (slice_is(key, "line"))
            trace->event.line = json_number(json, 0, 0);
        else if (!slice_is(key, "data"))
            json_skip(json);
        else if (json_object(json))
            read_data(trace);
    }
}

static TraceWriter writer_of(Slice category)
{
    if (slice_is(category, "py-spy"))
        return WRITER_PY_SPY;
    return slice_is(category, "sampleEvent") ? WRITER_DOTNET : WRITER_TRACER;
}

static void read_event_member(ChromeTrace *trace, Slice key)
{
    TraceEvent *event = &trace->event;
    Json *json = trace->json;

    if (slice_is(key, "ph")) {
        Slice phase = json_text(json);

        event->phase = (char)(phase.length ? phase.data[0] : '\0');
    } else if (slice_is(key, "cat")) {
        event->writer = writer_of(json_text(json));
    } else if (slice_is(key, "ts")) {
        event->time = json_number(json, 3, TIME_NONE);
    } else if (slice_is(key, "dur")) {
        event->duration = json_number(json, 3, TIME_NONE);
    } else if (slice_is(key, "name")) {
        set_text(&event->name, json_text(json));
    } else if (slice_is(key, "pid")) {
        set_text(&event->pid, json_text(json));
    } else if (slice_is(key, "tid")) {
        set_text(&event->tid, json_text(json));
    } else if (slice_is(key, "id")) {
        set_text(&event->id, json_text(json));
    } else if (slice_is(key, "sf")) {
        set_text(&event->frame, json_text(json));
    } else if (slice_is(key, "weight")) {
        event->weight = json_number(json, 0, 1);
    } else if (slice_is(key, "args")) {
        read_arguments(trace);
    } else {
        json_skip(json);
    }
}

/* `phase` is that of the events that give none. */
static void read_events(ChromeTrace *trace, char phase)
{
    Json *json = trace->json;

    if (!json_array(json))
        return;
    while (json_item(json)) {
        if (!json_object(json))
            continue;
        begin_event(&trace->event, phase);
        for (Slice key; json_member(json, &key);)
            read_event_member(trace, key);
        finish_event(trace);
    }
    begin_event(&trace->event, '\0');
}

/* An object at the top either holds the events or is one. */
static void read_top_object(ChromeTrace *trace)
{
    begin_event(&trace->event, '\0');
    for (Slice key; json_member(trace->json, &key);) {
        if (slice_is(key, "traceEvents"))
            read_events(trace, '\0');
        else if (slice_is(key, "samples"))
            read_events(trace, 'P');
        else if (slice_is(key, "stackFrames"))
            trace_samples_read_frames(&trace->samples, trace->json);
        else
            read_event_member(trace, key);
    }
    finish_event(trace);
}

/* Hermes marks each thread with a slice of no length, beside its samples. */
static void prefer_samples_to_no_time(Profile *profile)
{
    int timed = profile_metric_by_role(profile, ROLE_TIMED);

    if (timed != NO_METRIC && profile->metrics[timed].magnitude == 0)
        profile->default_metric = profile_metric_by_role(profile, ROLE_COST);
}

static bool build(ChromeTrace *trace, Error *err)
{
    Builder *out = trace->out;
    bool sound = true;

    for (size_t i = 0; i < trace->tracks.count && builder_ok(out, NULL); i++) {
        ChromeTrack *track = &trace->tracks.items[i];
        StringId process = map_get(&trace->process_names, track->process);

        if (process)
            builder_profile(out)->threads.items[track->thread].process = process;
        nest_slices(out, track->thread, &track->slices, !trace->has_calls);
    }
    for (size_t i = 0; i < trace->samplers.count && sound; i++)
        sound = v8_build(&trace->samplers.items[i].profile, trace->samplers.items[i].thread,
                         "javascript", err);
    if (trace->timeless_count)
        builder_warn(out, "slices with no usable `ts` are left out (%zu of them)",
                     trace->timeless_count);
    sound = sound && trace_samples_build(&trace->samples, err);
    prefer_samples_to_no_time(builder_profile(out));
    return sound;
}

static void trace_free(ChromeTrace *trace)
{
    Text *const texts[] = { &trace->event.name,       &trace->event.pid,
                            &trace->event.tid,        &trace->event.id,
                            &trace->event.given_name, &trace->event.frame,
                            &trace->event.file,       &trace->key };

    for (size_t i = 0; i < LENGTH(texts); i++)
        array_free(texts[i]);
    for (size_t i = 0; i < trace->tracks.count; i++)
        array_free(&trace->tracks.items[i].slices);
    for (size_t i = 0; i < trace->samplers.count; i++)
        v8_free(&trace->samplers.items[i].profile);
    v8_free(&trace->event.piece);
    trace_samples_free(&trace->samples);
    array_free(&trace->tracks);
    array_free(&trace->samplers);
    dictionary_free(&trace->frames);
    dictionary_free(&trace->track_numbers);
    dictionary_free(&trace->sampler_numbers);
    map_free(&trace->process_names);
}

static bool read_chrome(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    ChromeTrace trace = {
        .out = out,
        .json = json_open(in, out),
        .event.piece.out = out,
        .samples.out = out,
    };

    (void)options;
    while (json_item(trace.json)) {
        if (json_is_array(trace.json))
            read_events(&trace, '\0');
        else if (json_object(trace.json))
            read_top_object(&trace);
    }

    bool sound = build(&trace, err);
    trace_free(&trace);
    return json_close(trace.json, err) && sound &&
           (profile_has_data(builder_profile(out)) ||
            fail(err, "this trace has no samples, and no events that take time (B and E, or X)"));
}

const Importer chrome_importer = { "chrome trace", probe_chrome, read_chrome, TAKES_NOTHING };
