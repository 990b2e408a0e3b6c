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
} ScopeUnit;

typedef struct {
    Builder *out;
    const ScopeFile *file;
    bool is_dotnet;
    FrameId *frames; /* by number; the last stands for any that is missing */
    StackId *stacks; /* by path */
    uint32_t *open_counts;
} SpeedscopeReader;

/* One profile on its way into the model. */
typedef struct {
    const ScopeProfile *profile;
    const ScopeUnit *unit;
    int metric, decimals;
    bool has_calls;
    CallStack calls;
    StackId stack;
    int64_t now;
} Pass;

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

static Slice text_of(const SpeedscopeReader *scope, StringId id)
{
    return builder_profile(scope->out)->strings.items[id];
}

/* prowl's export of such a file has the same markers, but its names are already split. */
static bool is_dotnet(const SpeedscopeReader *scope)
{
    if (slice_starts(text_of(scope, scope->file->exporter), "prowl"))
        return false;
    for (size_t i = 0; i < scope->file->frames.count; i++)
        if (is_dotnet_marker(text_of(scope, scope->file->frames.items[i].name)))
            return true;
    return slice_contains(text_of(scope, scope->file->exporter), "TraceEvent");
}

/* py-spy has a frame for each line of a function, so a line is no part of a function's identity. */
static FrameId frame_of(const SpeedscopeReader *scope, ScopeFrame written)
{
    Slice name = text_of(scope, written.name);
    FunctionInfo info = { .symbol = name,
                          .file = path_of_url(scope->out, text_of(scope, written.file)) };

    if (scope->is_dotnet)
        info = parse_dotnet_label(scope->out, name);
    else if (!written.file)
        info = parse_label(scope->out, name);

    Frame frame = { .line = written.line ? written.line : info.line };
    info.line = 0;
    frame.function = builder_function(scope->out, info);
    return builder_frame(scope->out, frame);
}

static uint32_t checked_frame(const SpeedscopeReader *scope, uint32_t number)
{
    size_t missing = scope->file->frames.count;

    if (number < missing)
        return number;
    if (!scope->frames[missing]) {
        scope->frames[missing] = frame_of(scope, (ScopeFrame){ 0 });
        if (number == NO_INDEX)
            builder_warn(scope->out,
                         "a frame is not given by its index, and is shown as [unknown]");
        else
            builder_warn(scope->out, "frame %u is used but not defined, and is shown as [unknown]",
                         number);
    }
    return (uint32_t)missing;
}

static const ScopeUnit *unit_of(const SpeedscopeReader *scope, const ScopeProfile *profile)
{
    static const ScopeUnit units[] = {
        { "none", "weight", UNIT_COUNT, 0 },    { "bytes", "bytes", UNIT_BYTES, 0 },
        { "nanoseconds", "time", UNIT_NS, 0 },  { "microseconds", "time", UNIT_NS, 3 },
        { "milliseconds", "time", UNIT_NS, 6 }, { "seconds", "time", UNIT_NS, 9 },
    };
    Slice name = text_of(scope, profile->unit);

    for (size_t i = 0; i < LENGTH(units); i++)
        if (slice_is_nocase(name, units[i].name))
            return &units[i];
    if (name.length)
        builder_warn(scope->out, "the unit `%.*s` is unknown; its values are shown as they are",
                     SLICE_SHOWN(name));
    else
        builder_warn(scope->out, "a profile has no `unit`; its values are shown as they are");
    return &units[0];
}

static uint8_t decimals_used(const ScopeProfile *profile)
{
    int decimals = 0;

    for (size_t i = 0; i < profile->weights.count; i++)
        decimals = MAX(decimals, profile->weights.items[i].decimals);
    for (size_t i = 0; i < profile->events.count; i++)
        decimals = MAX(decimals, profile->events.items[i].at.decimals);
    return (uint8_t)MIN(decimals, MOST_WEIGHT_DECIMALS);
}

/* A sample of time with an empty stack is of a thread that had nothing to run. */
static void advance(SpeedscopeReader *scope, Pass *pass, int64_t weight)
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
            builder_add(scope->out, where, pass->metric, weight);
        else
            builder_add_stretch(scope->out, where, pass->metric, end);
    }
    pass->now = MAX(pass->now, end);
}

static void add_samples(SpeedscopeReader *scope, Pass *pass)
{
    const ScopeProfile *profile = pass->profile;

    if (profile->samples.count != profile->weights.count)
        builder_warn_of_damage(scope->out,
                               "a profile has %zu samples but %zu weights; the rest are left out",
                               profile->samples.count, profile->weights.count);
    for (size_t i = 0; i < MIN(profile->samples.count, profile->weights.count); i++) {
        pass->stack = scope->stacks[profile->samples.items[i]];
        advance(scope, pass, amount_scaled(profile->weights.items[i], pass->decimals));
    }
    pass->stack = 0;
}

static void advance_to(SpeedscopeReader *scope, Pass *pass, Amount at)
{
    int64_t weight, time = amount_scaled(at, pass->decimals);

    if (!pass->stack)
        pass->now = time;
    else if (time > pass->now)
        advance(scope, pass, __builtin_sub_overflow(time, pass->now, &weight) ? INT64_MAX : weight);
}

static void open_frame(SpeedscopeReader *scope, Pass *pass, FrameId frame)
{
    if (pass->has_calls) {
        calls_enter(&pass->calls, builder_profile(scope->out)->frames.items[frame].function,
                    pass->now);
        pass->stack = calls_top(&pass->calls);
    } else {
        pass->stack = builder_stack(scope->out, pass->stack, frame);
    }
}

static void close_frame(SpeedscopeReader *scope, Pass *pass)
{
    calls_pop(&pass->calls, pass->now);
    pass->stack = builder_profile(scope->out)->stacks.items[pass->stack].parent;
}

/* The close of any open frame ends the innermost, which puts right those that are out of order. */
static void add_events(SpeedscopeReader *scope, Pass *pass)
{
    const ScopeProfile *profile = pass->profile;

    for (size_t i = 0; i < profile->events.count; i++) {
        ScopeEvent event = profile->events.items[i];
        uint32_t frame = checked_frame(scope, event.frame);

        advance_to(scope, pass, event.at);
        if (event.opens) {
            scope->open_counts[frame]++;
            open_frame(scope, pass, scope->frames[frame]);
        } else if (scope->open_counts[frame]) {
            scope->open_counts[frame]--;
            close_frame(scope, pass);
        } else {
            builder_warn(scope->out, "some frames are closed that were never opened");
        }
    }
    advance_to(scope, pass, profile->end);
    calls_finish(&pass->calls, pass->now);
    for (size_t i = 0; i < profile->events.count; i++)
        scope->open_counts[checked_frame(scope, profile->events.items[i].frame)] = 0;
}

static void add_profile(SpeedscopeReader *scope, const ScopeProfile *profile)
{
    Builder *out = scope->out;
    const ScopeUnit *unit = unit_of(scope, profile);
    Pass pass = {
        .profile = profile,
        .unit = unit,
        .decimals = unit->decimals,
        .has_calls = profile->events.count && unit->unit == UNIT_NS && !scope->is_dotnet,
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
    add_samples(scope, &pass);
    add_events(scope, &pass);
}

/* An empty profile must not make its metric the default. */
static bool has_costs(const ScopeProfile *profile)
{
    for (size_t i = 0; i < profile->weights.count; i++)
        if (profile->weights.items[i].digits)
            return true;
    return profile->events.count || profile->samples.count != profile->weights.count;
}

static void build(const ScopeFile *file)
{
    SpeedscopeReader scope = {
        .out = file->out,
        .file = file,
        .frames = xcalloc(file->frames.count + 1, sizeof(FrameId)),
        .stacks = xcalloc(file->paths.count + 1, sizeof(StackId)),
        .open_counts = xcalloc(file->frames.count + 1, sizeof(uint32_t)),
    };

    scope.is_dotnet = is_dotnet(&scope);
    if (file->exporter)
        builder_fact(scope.out, "profiler", text_of(&scope, file->exporter));
    for (size_t i = 0; i < file->frames.count; i++)
        scope.frames[i] = frame_of(&scope, file->frames.items[i]);
    for (size_t i = 0; i < file->paths.count; i++) {
        ScopePath path = file->paths.items[i];

        scope.stacks[i + 1] = builder_stack(scope.out, scope.stacks[path.parent],
                                            scope.frames[checked_frame(&scope, path.frame)]);
    }
    for (size_t i = 0; i < file->profiles.count; i++)
        if (has_costs(&file->profiles.items[i]))
            add_profile(&scope, &file->profiles.items[i]);
    free(scope.frames);
    free(scope.stacks);
    free(scope.open_counts);
}

static bool read_speedscope(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    Json *json = json_open(in, out);

    (void)options;
    while (json_item(json)) {
        ScopeFile file = { .out = out };

        scope_read(&file, json);
        build(&file);
        scope_free(&file);
    }
    return json_close(json, err) &&
           (profile_has_data(builder_profile(out)) ||
            fail(err, "this speedscope file has no samples or events under `profiles`"));
}

const Importer speedscope_importer = { "speedscope", probe_speedscope, read_speedscope,
                                       TAKES_NOTHING };
