/*
 * gprof's report, in GNU or BSD style: a flat table and a call graph, in either order, among prose.
 *
 * The graph leaves out mcount and its kin, so the flat table's figures win where there are any.
 * Calls within a cycle carry no time, and a cycle "as a whole" is no function. Ports for embedded
 * processors count cycles, in thousands or millions, under a taller heading.
 */
#include <math.h>

#include "import/common/estimate.h"
#include "import/common/lines.h"
#include "import/formats.h"

typedef enum { PART_PROSE, PART_FLAT, PART_GRAPH } GprofPart;

/* What the call graph says of one function. */
typedef struct {
    FunctionId function;
    int64_t self, calls;
} GraphEntry;

typedef struct {
    Frame frame;
    int64_t self, calls;
    int64_t share;      /* in hundredths of a percent */
    int64_t cumulative; /* in the flat table so far */
    int64_t step;       /* to which `self` is rounded */
    int64_t correction; /* of `self` */
} FlatRow;

typedef struct {
    Builder *out;
    int time_metric, calls_metric;
    int decimals; /* that make the metric's values of the report's */
    GprofPart part;
    bool has_rows; /* the part's heading is over */
    bool has_tables;
    ARRAY(FlatRow) rows;
    size_t first_row; /* of the flat table at hand */
    ARRAY(GraphEntry) entries;
    FunctionId caller; /* whose callees the graph is listing */
} Gprof;

static GprofPart part_after(Slice heading)
{
    take_blanks(&heading);
    take_prefix(&heading, "%");

    Slice first = take_word(&heading), second = take_word(&heading);
    if (slice_is(first, "cumulative") && slice_is(second, "self"))
        return PART_FLAT;
    if (slice_is(first, "index") && slice_starts(second, "%") && slice_contains(heading, "self"))
        return PART_GRAPH;
    return PART_PROSE;
}

static Match probe_gprof(Slice head)
{
    Slice text = whole_lines(head);

    for (Slice line; take_line(&text, &line);)
        if (part_after(line) != PART_PROSE)
            return MATCH_LIKELY;
    return MATCH_NONE;
}

/* Times always have a point, which tells them from counts. */
static bool take_time(const Gprof *reader, Slice *line, int64_t *time)
{
    Slice rest = *line, word = take_word(&rest);

    if (!slice_contains(word, ".") || !parse_scaled(word, reader->decimals, time) || *time < 0 ||
        *time > INT64_MAX / 2)
        return false;
    *line = rest;
    return true;
}

/* `N`, `N/TOTAL` or `N+RECURSIVE`; gives N. */
static int64_t take_calls(Slice *line)
{
    Slice rest = *line, word = take_word(&rest);
    uint64_t calls, other;

    if (!take_digits(&word, 10, &calls) || calls > INT64_MAX)
        return 0;
    if (word.length &&
        !((take_prefix(&word, "/") || take_prefix(&word, "+")) && parse_unsigned(word, &other)))
        return 0;
    *line = rest;
    return (int64_t)calls;
}

static bool is_index(Slice word)
{
    uint64_t unused;

    return (take_prefix(&word, "[") || take_prefix(&word, "(")) &&
           take_digits(&word, 10, &unused) && (slice_is(word, "]") || slice_is(word, ")"));
}

static bool take_index(Slice *name)
{
    Slice rest = *name;

    if (!is_index(take_last_word(&rest)))
        return false;
    *name = rest;
    return true;
}

/* gprof -l writes `name (file:line @ address)`. */
static Frame frame_named(Gprof *reader, Slice name)
{
    FunctionInfo info = { .language = LANGUAGE_NATIVE };
    Frame frame = { 0 };

    name = slice_trim(slice_head(name, slice_find(name, " <cycle ")));
    if (slice_ends(name, ")") && slice_contains(name, " @ ")) {
        size_t open = slice_find_last(name, '(');
        Slice place = slice_tail(name, open == SLICE_NOT_FOUND ? open : open + 1);

        place = slice_head(place, slice_find(place, " @ "));
        frame.line = take_line_suffix(&place);
        info.file = place;
        name = slice_trim(slice_head(name, open));
    }
    info.symbol = name;
    frame.function = builder_function(reader->out, info);
    return frame;
}

static void add_own(Gprof *reader, Frame frame, int64_t self, int64_t calls)
{
    size_t sample = builder_sample(reader->out, flat_sample(reader->out, frame));

    builder_add_value(reader->out, sample, reader->time_metric, self);
    builder_add_value(reader->out, sample, reader->calls_metric, calls);
}

/* What the last digit of the number ahead is worth. */
static int64_t rounding_step(const Gprof *reader, Slice line)
{
    Slice fraction = take_word(&line);
    int64_t step = 1;

    take_until(&fraction, '.');
    for (size_t place = fraction.length; place < (size_t)reader->decimals; place++)
        step *= 10;
    return step;
}

/* percent cumulative self [calls self/call total/call] name */
static bool read_flat_row(Gprof *reader, Slice line)
{
    FlatRow row = { 0 };
    int64_t unused;

    if (!parse_scaled(take_word(&line), 2, &row.share) ||
        !take_time(reader, &line, &row.cumulative))
        return false;
    row.step = rounding_step(reader, line);
    if (!take_time(reader, &line, &row.self))
        return false;
    row.calls = take_calls(&line);
    while (take_time(reader, &line, &unused))
        continue;
    take_index(&line);
    if (slice_trim(line).length == 0)
        return false;
    row.frame = frame_named(reader, line);
    array_push(&reader->rows, row);
    return true;
}

/*
 * A sample that straddles two functions is split between them, and rounding then makes 0.015 s
 * into 0.02. The percentage is finer, so it wins where the two truly disagree. Returns whether the
 * percentages add up to the whole.
 */
static bool finish_flat_table(Gprof *reader)
{
    size_t count = reader->rows.count - reader->first_row;
    double shares = 0;

    for (size_t i = reader->first_row; i < reader->rows.count; i++)
        shares += (double)reader->rows.items[i].share;
    for (size_t i = reader->first_row; i < reader->rows.count; i++) {
        FlatRow *row = &reader->rows.items[i];
        double worth = (double)array_last(&reader->rows)->cumulative / fmax(shares, 1);
        double exact = (double)row->share * worth, excess = exact - (double)row->self;
        double doubt = (worth + exact * (double)count / fmax(shares, 1)) / 2;
        double step = (double)row->step;

        if (shares > 0 && exact >= 0 && fabs(excess) > doubt + step / 10 && fabs(excess) < step)
            row->correction = llround(CLAMP(excess, -step / 2, step / 2));
        add_own(reader, row->frame, row->self + row->correction, row->calls);
    }
    reader->first_row = reader->rows.count;
    return shares == 0 || shares + (double)count >= 100 * 100;
}

/* A function's only caller was charged its rounded time. */
static void correct_edges(Gprof *reader)
{
    const Profile *profile = builder_profile(reader->out);
    Map corrected = { 0 };

    for (size_t i = 0; i < reader->rows.count; i++)
        if (reader->rows.items[i].correction)
            map_put(&corrected, reader->rows.items[i].frame.function, (uint32_t)i + 1);
    for (size_t i = 0; i < profile->edges.count; i++) {
        uint32_t number = map_get(&corrected, profile->edges.items[i].callee);
        const FlatRow *row = number ? &reader->rows.items[number - 1] : NULL;

        if (row && edge_value(profile, i, reader->calls_metric) == row->calls &&
            edge_value(profile, i, reader->time_metric) >= row->self)
            builder_add_edge(reader->out, profile->edges.items[i], reader->time_metric,
                             row->correction);
    }
    map_free(&corrected);
}

/* [index] percent self children [calls] name [index] */
static void read_primary(Gprof *reader, Slice line)
{
    int64_t self, unused;

    take_word(&line);
    if (!take_time(reader, &line, &unused) || !take_time(reader, &line, &self) ||
        !take_time(reader, &line, &unused))
        return;

    int64_t calls = take_calls(&line);
    take_index(&line);
    if (slice_ends(line, " as a whole>"))
        return;
    reader->caller = frame_named(reader, line).function;
    array_push(&reader->entries, (GraphEntry){ reader->caller, self, calls });
}

/* [self children] calls name [index] */
static void read_callee(Gprof *reader, Slice line)
{
    int64_t self = 0, children = 0;

    if (take_time(reader, &line, &self))
        take_time(reader, &line, &children);

    int64_t calls = take_calls(&line);
    if (!take_index(&line))
        return;

    Edge edge = { .caller = reader->caller, .callee = frame_named(reader, line).function };
    builder_add_edge(reader->out, edge, reader->time_metric, self + children);
    builder_add_edge(reader->out, edge, reader->calls_metric, calls);
    /* Neither table counts these among a function's calls. */
    if (edge.caller == edge.callee)
        add_own(reader, (Frame){ .function = edge.callee }, 0, calls);
}

static void read_graph_row(Gprof *reader, Slice line)
{
    if (slice_starts(line, "--"))
        reader->caller = 0;
    else if (slice_starts(line, "["))
        read_primary(reader, line);
    else if (reader->caller)
        read_callee(reader, line);
}

/* The lines between a table's first heading and its first row may give another unit. */
static void read_heading(Gprof *reader, Slice line)
{
    static const struct {
        const char *mark;
        int decimals;
    } scales[] = { { "(K)", 3 }, { "(M)", 6 }, { "(G)", 9 } };
    Metric *metric = &builder_profile(reader->out)->metrics[reader->time_metric];

    if (take_prefix(&line, "%") && slice_is(take_word(&line), "cycles") && metric->magnitude == 0) {
        metric->name = builder_string(reader->out, slice_of("cycles"));
        metric->unit = UNIT_COUNT;
        reader->decimals = 0;
    }
    for (size_t i = 0; i < LENGTH(scales) && metric->unit == UNIT_COUNT; i++)
        if (slice_starts(line, scales[i].mark))
            reader->decimals = scales[i].decimals;
}

/* False for a line that starts like a row of the flat table and is none. */
static bool read_line(Gprof *reader, Slice line)
{
    GprofPart next = part_after(line);

    if (next != PART_PROSE) {
        finish_flat_table(reader);
        reader->part = next;
        reader->has_rows = false;
        reader->has_tables = true;
    } else if (line.length == 0) {
        return true;
    } else if (is_digit(line.data[0]) && reader->part == PART_FLAT) {
        reader->has_rows = true;
        return read_flat_row(reader, line);
    } else if (reader->part == PART_FLAT && reader->has_rows) {
        reader->part = PART_PROSE;
    } else if (reader->part != PART_PROSE) {
        reader->has_rows = reader->has_rows || slice_starts(line, "[");
        if (reader->has_rows)
            read_graph_row(reader, line);
        else
            read_heading(reader, line);
    }
    return true;
}

static bool read_gprof(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    Gprof reader = { .out = out, .decimals = 9 };
    Skipped skipped = { 0 };
    Text clean = { 0 };

    (void)options;
    reader.time_metric = builder_standard_metric(out, METRIC_SUMMED_TIME);
    reader.calls_metric = builder_standard_metric(out, METRIC_CALLS);
    for (Slice line; source_line(in, &line);)
        if (!read_line(&reader, slice_trim(without_noise(line, &clean))))
            skip_line(&skipped, in);

    bool is_whole = finish_flat_table(&reader);
    if (source_ended_mid_line(in) && (reader.part == PART_GRAPH ? reader.caller != 0 : !is_whole))
        warn_of_cut(in, out);
    correct_edges(&reader);
    for (size_t i = 0; i < reader.entries.count && reader.rows.count == 0; i++) {
        GraphEntry entry = reader.entries.items[i];

        add_own(&reader, (Frame){ .function = entry.function }, entry.self, entry.calls);
    }
    array_free(&reader.entries);
    array_free(&reader.rows);
    array_free(&clean);

    if (!reader.has_tables)
        return fail(err, "the report has neither a flat profile nor a call graph");
    warn_of_skipped(&skipped, out, "a row of the flat profile");
    if (builder_profile(out)->metrics[reader.time_metric].magnitude == 0)
        builder_warn(out, "no time accumulated: the program ended before gprof's first sample");
    estimate_tree(out);
    return true;
}

const Importer gprof_importer = { "gprof", probe_gprof, read_gprof, TAKES_NOTHING };
