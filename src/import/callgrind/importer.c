/*
 * The Callgrind format, which Cachegrind, Xdebug, pprof and many others also write.
 *
 * Costs are added up here, since `summary:` is often wrong. Values stay in the file's own units.
 * Python's lsprof writes `fi=` for `fl=`, and old Xdebug never names a callee's file. In
 * prowl's own files `[root]` is no function, and calls those that start stacks.
 */
#include "import/callgrind/names.h"
#include "import/callgrind/threads.h"
#include "import/common/estimate.h"
#include "import/common/lines.h"
#include "import/formats.h"
#include "util/facts.h"
#include "util/hash.h"
#include "util/text.h"

enum { MOST_POSITIONS = 3 };

typedef struct {
    StringId object, file, name;
} FunctionSpot;

typedef struct {
    FunctionId function;
    bool nested; /* a deeper level of recursion, written f'2 */
} RecursionLevel;

/* Ids by number. Numbers mostly count up, and an array then saves a cache miss for each. */
typedef struct {
    ARRAY(uint32_t) low;
    Map high;
    size_t count;
} Numbered;

typedef struct {
    ThreadGraphs graphs; /* names are the strings of `graphs.whole` */
    Builder *out;        /* of the thread at hand */
    ThreadId thread;
    uint64_t pid;
    CallgrindCreator creator;
    Numbered objects, files, names; /* from the numbers that abbreviate them */
    Numbered defined;               /* the function last defined under each name */

    Text events;
    int metrics[MOST_METRICS], event_count;
    bool ignores_counts; /* an event is itself named "calls", or the counts are made up */
    int position_count, line_position;
    uint64_t positions[MOST_POSITIONS];

    StringId object, function_file, file;
    RecursionLevel current;
    StringId home; /* the file that its frames need not name */
    FunctionSpot target;
    bool targets_have_files;
    bool in_call; /* the next cost line is a call's */
    uint64_t call_count;
    bool expects_totals;
    bool may_end; /* after the last line */
} Callgrind;

static Match probe_callgrind(Slice head)
{
    Slice text = whole_lines(head), line;
    bool events = false;

    if (slice_starts(text, "# callgrind format"))
        return MATCH_CERTAIN;
    while (take_line(&text, &line)) {
        events = events || slice_starts(line, "events:");
        if (events && slice_starts(line, "fn="))
            return MATCH_CERTAIN;
    }
    return events ? MATCH_POSSIBLE : MATCH_NONE;
}

static uint32_t numbered_get(const Numbered *table, uint64_t number)
{
    uint32_t id = number < table->low.count ? table->low.items[number] : 0;

    return id ? id : map_get(&table->high, number);
}

static void numbered_put(Numbered *table, uint64_t number, uint32_t id)
{
    enum { SPARSEST = 4, ALWAYS_LOW = 1024 };

    if (number >= table->low.count && number < ALWAYS_LOW + SPARSEST * table->count++)
        array_resize(&table->low, number + 1);
    if (number < table->low.count)
        table->low.items[number] = id;
    if (number >= table->low.count || (!id && table->high.count))
        map_put(&table->high, number, id);
}

static void numbered_free(Numbered *table)
{
    array_free(&table->low);
    map_free(&table->high);
    table->count = 0;
}

static Slice text_of(const Callgrind *reader, StringId id)
{
    return builder_profile(reader->graphs.whole)->strings.items[id];
}

/* `(7) name` defines an abbreviation and `(7)` uses it; `(below main)` is just a name. */
static StringId read_name(Callgrind *reader, Numbered *table, Slice text)
{
    Slice rest = text = slice_trim(text);
    uint64_t number;

    if (!take_prefix(&rest, "(") || !take_unsigned(&rest, &number) || !take_prefix(&rest, ")"))
        return builder_string(reader->graphs.whole, text);
    take_blanks(&rest);
    if (rest.length)
        numbered_put(table, number, builder_string(reader->graphs.whole, rest));
    return numbered_get(table, number);
}

static Slice known_path(const Callgrind *reader, StringId id)
{
    Slice path = text_of(reader, id);

    return slice_is(path, "???") ? slice_of("") : path;
}

static RecursionLevel level_at(Callgrind *reader, FunctionSpot spot)
{
    Slice name = text_of(reader, spot.name);
    FunctionInfo info = {
        .symbol = name,
        .module = builder_module(reader->out, known_path(reader, spot.object)),
        .file = known_path(reader, spot.file),
        .language = reader->creator == CREATOR_XDEBUG ? LANGUAGE_PHP : LANGUAGE_UNKNOWN,
    };
    RecursionLevel level = { .nested = take_callgrind_context(&info, reader->creator) };

    if (reader->creator == CREATOR_CACHEGRIND)
        level.function =
            cachegrind_function(reader->out, numbered_get(&reader->defined, spot.name), info);
    else if (reader->creator != CREATOR_PROWL || !slice_is(name, "[root]"))
        level.function = builder_function(reader->out, info);
    return level;
}

static void begin_function(Callgrind *reader, StringId name)
{
    if (reader->function_file)
        reader->file = reader->function_file;
    reader->current = level_at(reader, (FunctionSpot){ reader->object, reader->file, name });

    const Profile *profile = builder_profile(reader->out);
    Slice home = profile->strings.items[profile->functions.items[reader->current.function].file];
    bool may_move = reader->creator == CREATOR_CACHEGRIND && is_included_file(home);
    reader->home = may_move ? 0 : builder_string(reader->graphs.whole, home);
    if (!reader->targets_have_files)
        numbered_put(&reader->defined, name, reader->current.function);
}

/* A target's object and file hold for one call; its name holds until the next `cfn=`. */
static RecursionLevel take_target(Callgrind *reader)
{
    FunctionSpot spot = reader->target;
    FunctionId known = reader->targets_have_files ? 0 : numbered_get(&reader->defined, spot.name);

    reader->target.object = reader->target.file = 0;
    if (known && !reader->object)
        return (RecursionLevel){ .function = known };
    spot.object = spot.object ? spot.object : reader->object;
    spot.file = spot.file ? spot.file : reader->file;
    return level_at(reader, spot);
}

static bool is_word_end(Slice rest)
{
    return rest.length == 0 || is_blank(rest.data[0]);
}

static bool take_position(Slice *line, uint64_t *position)
{
    uint64_t number;

    take_blanks(line);
    if (take_prefix(line, "*"))
        return is_word_end(*line);

    bool forward = take_prefix(line, "+"), back = !forward && take_prefix(line, "-");
    if (!take_unsigned(line, &number))
        return false;
    *position = forward ? *position + number : back ? *position - number : number;
    return is_word_end(*line);
}

/* Xdebug's memory can be negative, and old Cachegrind writes a point for 0. */
static bool take_cost(Slice *line, int64_t *cost)
{
    Slice word = take_word(line);
    uint64_t number;

    if (parse_unsigned(word, &number) && number <= INT64_MAX) {
        *cost = (int64_t)number;
        return true;
    }
    *cost = 0;
    return slice_is(word, ".") || parse_scaled(word, 0, cost);
}

/* A function's total is that of its outermost level, which holds all the deeper ones. */
static void correct_total(Callgrind *reader, int metric, int64_t cost)
{
    if (cost)
        builder_add_edge(reader->out, (Edge){ .caller = reader->current.function }, metric, cost);
}

static Sample own_sample(const Callgrind *reader, Frame frame)
{
    Sample sample = flat_sample(reader->out, frame);

    sample.thread = reader->thread;
    return sample;
}

static void add_self(Callgrind *reader, const int64_t *costs, int count)
{
    uint64_t line = reader->line_position < 0 ? 0 : reader->positions[reader->line_position];
    Frame frame = {
        .function = reader->current.function,
        .file = reader->file == reader->home
                    ? 0
                    : builder_string(reader->out, known_path(reader, reader->file)),
        .line = line <= UINT32_MAX ? (uint32_t)line : 0,
    };
    size_t sample = builder_sample(reader->out, own_sample(reader, frame));

    for (int i = 0; i < count; i++) {
        builder_add_value(reader->out, sample, reader->metrics[i], costs[i]);
        if (reader->current.nested)
            correct_total(reader, reader->metrics[i], -costs[i]);
    }
}

static void add_call(Callgrind *reader, const int64_t *costs, int count)
{
    Builder *out = reader->out;
    RecursionLevel caller = reader->current, callee = take_target(reader);
    Edge edge = { .caller = caller.function, .callee = callee.function };
    bool recursive = caller.function == callee.function;

    for (int i = 0; caller.function && i < count; i++) {
        builder_add_edge(out, edge, reader->metrics[i], costs[i]);
        if (caller.nested && !recursive)
            correct_total(reader, reader->metrics[i], -costs[i]);
        else if (!caller.nested && recursive && callee.nested)
            correct_total(reader, reader->metrics[i], costs[i]);
    }
    if (!reader->ignores_counts && reader->call_count) {
        int calls = builder_standard_metric(out, METRIC_CALLS);

        if (caller.function)
            builder_add_edge(out, edge, calls, (int64_t)reader->call_count);
        builder_add(out, own_sample(reader, (Frame){ .function = callee.function }), calls,
                    (int64_t)reader->call_count);
    }
}

static bool read_costs(Callgrind *reader, Slice line)
{
    int64_t costs[MOST_METRICS];
    int count = 0;
    bool in_call = reader->in_call;

    reader->in_call = false;
    for (int i = 0; i < reader->position_count; i++)
        if (!take_position(&line, &reader->positions[i]))
            return false;

    for (take_blanks(&line); line.length && count < reader->event_count; take_blanks(&line))
        if (!take_cost(&line, &costs[count++]))
            return false;
    if (!reader->current.function && !(in_call && reader->creator == CREATOR_PROWL))
        return false;
    reader->may_end = count && reader->creator == CREATOR_UNKNOWN;
    if (in_call)
        add_call(reader, costs, count);
    else if (count)
        add_self(reader, costs, count);
    return true;
}

static bool read_setting(Callgrind *reader, Slice key, Slice value)
{
    if (slice_is(key, "fn")) {
        begin_function(reader, read_name(reader, &reader->names, value));
    } else if (slice_is(key, "fl")) {
        reader->file = reader->function_file = read_name(reader, &reader->files, value);
    } else if (slice_is(key, "fi") || slice_is(key, "fe")) {
        reader->file = read_name(reader, &reader->files, value);
    } else if (slice_is(key, "ob")) {
        reader->object = read_name(reader, &reader->objects, value);
    } else if (slice_is(key, "cfn")) {
        reader->target.name = read_name(reader, &reader->names, value);
    } else if (slice_is(key, "cfi") || slice_is(key, "cfl")) {
        reader->target.file = read_name(reader, &reader->files, value);
        reader->targets_have_files = true;
    } else if (slice_is(key, "cob")) {
        reader->target.object = read_name(reader, &reader->objects, value);
    } else if (slice_is(key, "calls")) {
        reader->in_call = true;
        reader->call_count = 0;
        return parse_unsigned(take_word(&value), &reader->call_count);
    } else if (slice_is(key, "jfi") || slice_is(key, "jfn")) {
        /* Jumps cost nothing, but may define an abbreviation. */
        read_name(reader, slice_is(key, "jfi") ? &reader->files : &reader->names, value);
    } else {
        return slice_is(key, "jump") || slice_is(key, "jcnd") || slice_is(key, "rec") ||
               slice_is(key, "frfn");
    }
    return true;
}

static void find_metrics(Callgrind *reader)
{
    Slice names = text_slice(&reader->events);

    reader->event_count = 0;
    for (Slice name; reader->event_count < MOST_METRICS && (name = take_word(&names)).length;) {
        bool calls = slice_is(name, "calls");

        reader->ignores_counts = reader->ignores_counts || calls;
        reader->metrics[reader->event_count++] =
            builder_metric(reader->out, name, slice_ends(name, "(bytes)") ? UNIT_BYTES : UNIT_COUNT,
                           calls ? ROLE_CALLS : ROLE_COST);
    }
}

static void read_positions(Callgrind *reader, Slice names)
{
    reader->position_count = 0;
    reader->line_position = -1;
    for (Slice name; reader->position_count < MOST_POSITIONS && (name = take_word(&names)).length;
         reader->position_count++)
        if (slice_is(name, "line"))
            reader->line_position = reader->position_count;
}

static void begin_thread(Callgrind *reader, Slice number)
{
    uint64_t tid;

    if (!parse_unsigned(number, &tid))
        return;

    ThreadGraph graph = thread_graphs_switch(&reader->graphs, reader->pid, tid);
    reader->out = graph.builder;
    reader->thread = graph.thread;
    reader->current.function = 0;
    numbered_free(&reader->defined);
    find_metrics(reader);
}

static CallgrindCreator creator_of(Slice name)
{
    if (slice_starts(name, "callgrind-"))
        return CREATOR_CALLGRIND;
    if (slice_starts(name, "xdebug"))
        return CREATOR_XDEBUG;
    return slice_is(name, "prowl") ? CREATOR_PROWL : CREATOR_UNKNOWN;
}

static void read_heading(Callgrind *reader, Slice key, Slice value)
{
    if (slice_is(key, "events")) {
        reader->events.count = 0;
        text_add(&reader->events, value);
        find_metrics(reader);
    } else if (slice_is(key, "pid")) {
        parse_unsigned(value, &reader->pid);
    } else if (slice_is(key, "thread")) {
        begin_thread(reader, value);
    } else if (slice_is(key, "desc") && reader->creator == CREATOR_UNKNOWN &&
               slice_starts(value, "I1 cache")) {
        reader->creator = CREATOR_CACHEGRIND;
    } else if (slice_is(key, "positions")) {
        read_positions(reader, value);
    } else if (slice_is(key, "desc") && slice_is(value, "Calls: not counted")) {
        reader->ignores_counts = true;
    } else if (slice_is(key, "cmd")) {
        builder_fact(reader->graphs.whole, FACT_COMMAND, value);
    } else if (slice_is(key, "creator")) {
        builder_fact(reader->graphs.whole, "profiler", value);
        reader->creator = creator_of(value);
        reader->expects_totals =
            reader->creator == CREATOR_CALLGRIND || reader->creator == CREATOR_PROWL;
    } else if (slice_is(key, "totals")) {
        reader->expects_totals = false;
    }
}

static bool read_line(Callgrind *reader, Slice line)
{
    size_t length = 0;

    take_blanks(&line);
    reader->may_end = line.length == 0 || line.data[0] == '#' || slice_starts(line, "====");
    if (reader->may_end)
        return true;
    while (length < line.length && line.data[length] >= 'a' && line.data[length] <= 'z')
        length++;
    if (length == 0)
        return read_costs(reader, line);

    Slice key = slice_head(line, length), rest = slice_tail(line, length);
    if (take_prefix(&rest, "="))
        return read_setting(reader, key, rest);
    if (!take_prefix(&rest, ":"))
        return false;
    read_heading(reader, key, slice_trim(rest));
    reader->may_end = true;
    return true;
}

static bool read_callgrind(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    Callgrind reader = { .graphs.whole = out, .out = out, .position_count = 1 };
    Skipped skipped = { 0 };

    (void)options;
    for (Slice line; source_line(in, &line);)
        if (!read_line(&reader, line))
            skip_line(&skipped, in);
    numbered_free(&reader.objects);
    numbered_free(&reader.files);
    numbered_free(&reader.names);
    numbered_free(&reader.defined);
    array_free(&reader.events);

    if (!thread_graphs_finish(&reader.graphs, err))
        return false;
    if (reader.event_count == 0)
        return fail(err, "this Callgrind file has no `events:` line; did its program finish?");
    warn_of_skipped(&skipped, out, "in the Callgrind format");
    if (reader.expects_totals || reader.in_call)
        builder_warn_of_damage(out, "the file ends early; what comes before is shown");
    else if (source_ended_mid_line(in) && !reader.may_end)
        warn_of_cut(in, out);
    return true;
}

const Importer callgrind_importer = { "callgrind", probe_callgrind, read_callgrind, TAKES_NOTHING };
