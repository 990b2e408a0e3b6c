/*
 * speedscope's format. Each profile becomes a thread, and each kind of unit a metric.
 *
 * dotnet-trace writes samples as if they were calls. Its older versions close frames of the same
 * instant in any order.
 */
#include "import/common/label.h"
#include "import/formats.h"
#include "import/json/speedscope_file.h"
#include "model/calls.h"

enum { MOST_WEIGHT_DECIMALS = 6 };

typedef struct {
    const char *name, *metric;
    Unit unit;
    int decimals; /* that make nanoseconds of a time */
} SpeedscopeUnit;

typedef struct {
    Builder *out;
    const SpeedscopeFile *file;
    bool is_dotnet;
    FrameId *frames; /* by number; the last stands for any that is missing */
    StackId *stacks; /* by path */
    uint32_t *open_counts;
} SpeedscopeReader;

/* One profile on its way into the model. */
typedef struct {
    const SpeedscopeProfile *profile;
    const SpeedscopeUnit *unit;
    int metric, decimals;
    bool has_calls;
    CallStack calls;
    StackId stack;
    int64_t now;
} ProfilePass;

static Match probe_speedscope(Slice head)
{
    /* A trace event's arguments can have any keys. */
    if (!looks_like_json(head) || mentions_key(head, "ph"))
        return MATCH_NONE;
    return (mentions_key(head, "$schema") && slice_contains(head, "speedscope")) ||
                   (mentions_key(head, "shared") && mentions_key(head, "frames")) ||
                   (mentions_key(head, "profiles") &&
                    (mentions_key(head, "endValue") || mentions_key(head, "at") ||
                     mentions_key(head, "samples")) &&
                    !mentions_key(head, "callFrame"))
               ? MATCH_LIKELY
               : MATCH_NONE;
}

static Slice text_of(const SpeedscopeReader *reader, StringId id)
{
    return builder_profile(reader->out)->strings.items[id];
}

/* prowl's export of such a file has the same markers, but its names are already split. */
static bool is_dotnet(const SpeedscopeReader *reader)
{
    if (slice_starts(text_of(reader, reader->file->exporter), "prowl"))
        return false;
    for (size_t i = 0; i < reader->file->frames.count; i++)
        if (is_dotnet_marker(text_of(reader, reader->file->frames.items[i].name)))
            return true;
    return slice_contains(text_of(reader, reader->file->exporter), "TraceEvent");
}

/* py-spy has a frame for each line of a function, so a line is no part of a function's identity. */
static FrameId frame_of(const SpeedscopeReader *reader, SpeedscopeFrame written)
{
    Slice name = text_of(reader, written.name);
    FunctionInfo info = { .symbol = name,
                          .file = path_of_url(reader->out, text_of(reader, written.file)) };

    if (reader->is_dotnet)
        info = parse_dotnet_label(reader->out, name);
    else if (!written.file)
        info = parse_label(reader->out, name);

    Frame frame = { .line = written.line ? written.line : info.line };
    info.line = 0;
    frame.function = builder_function(reader->out, info);
    return builder_frame(reader->out, frame);
}

static uint32_t checked_frame(const SpeedscopeReader *reader, uint32_t number)
{
    size_t missing = reader->file->frames.count;

    if (number < missing)
        return number;
    if (!reader->frames[missing]) {
        reader->frames[missing] = frame_of(reader, (SpeedscopeFrame){ 0 });
        if (number == NO_INDEX)
            builder_warn(reader->out,
                         "a frame is not given by its index, and is shown as [unknown]");
        else
            builder_warn(reader->out, "frame %u is used but not defined, and is shown as [unknown]",
                         number);
    }
    return (uint32_t)missing;
}

static const SpeedscopeUnit *unit_of(const SpeedscopeReader *reader,
                                     const SpeedscopeProfile *profile)
{
    static const SpeedscopeUnit units[] = {
        { "none", "weight", UNIT_COUNT, 0 },    { "bytes", "bytes", UNIT_BYTES, 0 },
        { "nanoseconds", "time", UNIT_NS, 0 },  { "microseconds", "time", UNIT_NS, 3 },
        { "milliseconds", "time", UNIT_NS, 6 }, { "seconds", "time", UNIT_NS, 9 },
    };
    Slice name = text_of(reader, profile->unit);

    for (size_t i = 0; i < LENGTH(units); i++)
        if (slice_is_nocase(name, units[i].name))
            return &units[i];
    if (name.length)
        builder_warn(reader->out, "the unit `%.*s` is unknown; its values are shown as they are",
                     SLICE_SHOWN(name));
    else
        builder_warn(reader->out, "a profile has no `unit`; its values are shown as they are");
    return &units[0];
}

static uint8_t decimals_used(const SpeedscopeProfile *profile)
{
    int decimals = 0;

    for (size_t i = 0; i < profile->weights.count; i++)
        decimals = MAX(decimals, profile->weights.items[i].decimals);
    for (size_t i = 0; i < profile->events.count; i++)
        decimals = MAX(decimals, profile->events.items[i].at.decimals);
    return (uint8_t)MIN(decimals, MOST_WEIGHT_DECIMALS);
}

/* A sample of time with an empty stack is of a thread that had nothing to run. */
static void advance(SpeedscopeReader *reader, ProfilePass *pass, int64_t weight)
{
    Sample where = { .time = TIME_NONE, .stack = pass->stack, .thread = pass->calls.thread };
    int64_t end;

    if (__builtin_add_overflow(pass->now, weight, &end))
        end = INT64_MAX;
    if (pass->unit->unit == UNIT_NS && weight >= 0)
        where.time = pass->now;
    where.idle = !pass->stack && pass->unit->unit == UNIT_NS;
    if (!pass->has_calls || !pass->stack) {
        if (where.time == TIME_NONE)
            builder_add(reader->out, where, pass->metric, weight);
        else
            builder_add_stretch(reader->out, where, pass->metric, end);
    }
    pass->now = MAX(pass->now, end);
}

static void add_samples(SpeedscopeReader *reader, ProfilePass *pass)
{
    const SpeedscopeProfile *profile = pass->profile;

    if (profile->samples.count != profile->weights.count)
        builder_warn_of_damage(reader->out,
                               "a profile has %zu samples but %zu weights; the rest are left out",
                               profile->samples.count, profile->weights.count);
    for (size_t i = 0; i < MIN(profile->samples.count, profile->weights.count); i++) {
        pass->stack = reader->stacks[profile->samples.items[i]];
        advance(reader, pass, amount_scaled(profile->weights.items[i], pass->decimals));
    }
    pass->stack = 0;
}

static void advance_to(SpeedscopeReader *reader, ProfilePass *pass, Amount at)
{
    int64_t weight, time = amount_scaled(at, pass->decimals);

    if (!pass->stack)
        pass->now = time;
    else if (time > pass->now)
        advance(reader, pass,
                __builtin_sub_overflow(time, pass->now, &weight) ? INT64_MAX : weight);
}

static void open_frame(SpeedscopeReader *reader, ProfilePass *pass, FrameId frame)
{
    if (pass->has_calls) {
        calls_enter(&pass->calls, builder_profile(reader->out)->frames.items[frame].function,
                    pass->now);
        pass->stack = calls_top(&pass->calls);
    } else {
        pass->stack = builder_stack(reader->out, pass->stack, frame);
    }
}

static void close_frame(SpeedscopeReader *reader, ProfilePass *pass)
{
    calls_pop(&pass->calls, pass->now);
    pass->stack = builder_profile(reader->out)->stacks.items[pass->stack].parent;
}

/* The close of any open frame ends the innermost, which puts right those that are out of order. */
static void add_events(SpeedscopeReader *reader, ProfilePass *pass)
{
    const SpeedscopeProfile *profile = pass->profile;

    for (size_t i = 0; i < profile->events.count; i++) {
        SpeedscopeEvent event = profile->events.items[i];
        uint32_t frame = checked_frame(reader, event.frame);

        advance_to(reader, pass, event.at);
        if (event.opens) {
            reader->open_counts[frame]++;
            open_frame(reader, pass, reader->frames[frame]);
        } else if (reader->open_counts[frame]) {
            reader->open_counts[frame]--;
            close_frame(reader, pass);
        } else {
            builder_warn(reader->out, "some frames are closed that were never opened");
        }
    }
    advance_to(reader, pass, profile->end);
    calls_finish(&pass->calls, pass->now);
    for (size_t i = 0; i < profile->events.count; i++)
        reader->open_counts[checked_frame(reader, profile->events.items[i].frame)] = 0;
}

static void add_profile(SpeedscopeReader *reader, const SpeedscopeProfile *profile)
{
    Builder *out = reader->out;
    const SpeedscopeUnit *unit = unit_of(reader, profile);
    ProfilePass pass = {
        .profile = profile,
        .unit = unit,
        .decimals = unit->decimals,
        .has_calls = profile->events.count && unit->unit == UNIT_NS && !reader->is_dotnet,
    };

    pass.metric = builder_metric(out, slice_of(unit->metric), unit->unit, ROLE_COST);
    /* A sampled profile may have made the metric already. */
    if (pass.has_calls)
        builder_profile(out)->metrics[pass.metric].role = ROLE_TIMED;
    pass.calls = (CallStack){
        .builder = out,
        .thread = builder_thread(out, (Thread){ .name = profile->name }),
        .time_metric = pass.metric,
        .calls_metric = pass.has_calls ? builder_standard_metric(out, METRIC_CALLS) : NO_METRIC,
    };
    if (unit->unit != UNIT_NS) {
        builder_raise_decimals(out, pass.metric, decimals_used(profile));
        pass.decimals = builder_profile(out)->metrics[pass.metric].decimals;
    }
    pass.now = amount_scaled(profile->start, pass.decimals);
    add_samples(reader, &pass);
    add_events(reader, &pass);
}

/* An empty profile must not make its metric the default. */
static bool has_costs(const SpeedscopeProfile *profile)
{
    for (size_t i = 0; i < profile->weights.count; i++)
        if (profile->weights.items[i].digits)
            return true;
    return profile->events.count || profile->samples.count != profile->weights.count;
}

static void build(const SpeedscopeFile *file)
{
    SpeedscopeReader reader = {
        .out = file->out,
        .file = file,
        .frames = xcalloc(file->frames.count + 1, sizeof(FrameId)),
        .stacks = xcalloc(file->paths.count + 1, sizeof(StackId)),
        .open_counts = xcalloc(file->frames.count + 1, sizeof(uint32_t)),
    };

    reader.is_dotnet = is_dotnet(&reader);
    if (file->exporter)
        builder_fact(reader.out, "profiler", text_of(&reader, file->exporter));
    for (size_t i = 0; i < file->frames.count; i++)
        reader.frames[i] = frame_of(&reader, file->frames.items[i]);
    for (size_t i = 0; i < file->paths.count; i++) {
        SpeedscopePath path = file->paths.items[i];

        reader.stacks[i + 1] = builder_stack(reader.out, reader.stacks[path.parent],
                                             reader.frames[checked_frame(&reader, path.frame)]);
    }
    for (size_t i = 0; i < file->profiles.count; i++)
        if (has_costs(&file->profiles.items[i]))
            add_profile(&reader, &file->profiles.items[i]);
    free(reader.frames);
    free(reader.stacks);
    free(reader.open_counts);
}

static bool read_speedscope(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    Json *json = json_open(in, out);

    (void)options;
    while (json_item(json)) {
        SpeedscopeFile file = { .out = out };

        speedscope_file_read(&file, json);
        build(&file);
        speedscope_file_free(&file);
    }
    return json_close(json, err) &&
           (profile_has_data(builder_profile(out)) ||
            fail(err, "this speedscope file has no samples or events under `profiles`"));
}

const Importer speedscope_importer = { "speedscope", probe_speedscope, read_speedscope,
                                       TAKES_NOTHING };
