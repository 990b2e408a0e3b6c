/*
 * What Python's cProfile and profile modules dump, and pstats reads: a marshalled dictionary of
 *
 *     (file, line, name): (primitive calls, calls, self, total, {caller: figures})
 *
 * cProfile's figures are (calls, primitive calls, self, total); profile's are just the calls.
 */
#include <math.h>

#include "import/common/estimate.h"
#include "import/common/whole.h"
#include "import/formats.h"
#include "import/python/marshal.h"
#include "util/clock.h"

enum { KEY_ITEMS = 3, ENTRY_ITEMS = 5, CALLER_ITEMS = 4 };

typedef struct {
    Builder *out;
    Marshal marshal;
    int time_metric, calls_metric;
    ARRAY(int64_t) unexplained; /* by function: its stated total, less its self value and edges */
} Pstats;

static bool is_key(MarshalValue value)
{
    return value.is_tuple && value.count == KEY_ITEMS;
}

static Match probe_pstats(Slice head)
{
    Marshal marshal = { .cursor = cursor_over(head) };

    marshal_dictionary(&marshal);

    bool keyed = is_key(marshal_value(&marshal));
    marshal_tuple(&marshal, ENTRY_ITEMS);
    marshal_free(&marshal);
    return keyed && !marshal.cursor.overrun ? MATCH_CERTAIN : MATCH_NONE;
}

/* The bound keeps a function's own arithmetic from overflowing; NaN gives 0. */
static int64_t whole(double number)
{
    return llround(fmin(fmax(number, 0), (double)(INT64_MAX / 4)));
}

static int64_t nanoseconds(double seconds)
{
    return whole(seconds * (double)SECOND);
}

static FunctionId read_function(Pstats *reader)
{
    MarshalValue key = marshal_value(&reader->marshal);
    FunctionInfo info = {
        .symbol = key.items[2].text,
        .file = slice_is(key.items[0].text, "~") ? slice_of("") : key.items[0].text,
        .line = (uint32_t)MIN(whole(key.items[1].number), UINT32_MAX),
        .language = LANGUAGE_PYTHON,
    };

    if (!is_key(key))
        reader->marshal.cursor.overrun = true;
    if (reader->marshal.cursor.overrun)
        return 0;

    FunctionId function = builder_function(reader->out, info);
    if (function >= reader->unexplained.count)
        array_resize(&reader->unexplained, function + 1);
    return function;
}

static void read_caller(Pstats *reader, FunctionId callee, int64_t calls, int64_t total)
{
    Edge edge = { .caller = read_function(reader), .callee = callee };
    MarshalValue figures = marshal_value(&reader->marshal);
    double count = figures.items[0].number;
    int64_t time = figures.count == CALLER_ITEMS
                       ? nanoseconds(figures.items[3].number)
                       : whole((double)total * count / (double)MAX(calls, 1));

    if (reader->marshal.cursor.overrun)
        return;
    builder_add_edge(reader->out, edge, reader->time_metric, time);
    builder_add_edge(reader->out, edge, reader->calls_metric, whole(count));
    if (edge.caller != callee && builder_ok(reader->out, NULL))
        reader->unexplained.items[edge.caller] -= time;
}

static void read_entry(Pstats *reader)
{
    Marshal *marshal = &reader->marshal;
    FunctionId function = read_function(reader);

    marshal_tuple(marshal, ENTRY_ITEMS);
    marshal_value(marshal);

    int64_t calls = whole(marshal_value(marshal).items[0].number);
    int64_t self = nanoseconds(marshal_value(marshal).items[0].number);
    int64_t total = nanoseconds(marshal_value(marshal).items[0].number);
    if (marshal->cursor.overrun)
        return;

    Sample where = flat_sample(reader->out, (Frame){ .function = function });
    builder_add(reader->out, where, reader->time_metric, self);
    builder_add(reader->out, where, reader->calls_metric, calls);
    int64_t *unexplained = &reader->unexplained.items[function], sum;
    if (__builtin_add_overflow(*unexplained, total - self, &sum))
        marshal->cursor.overrun = true;
    else
        *unexplained = sum;
    for (marshal_dictionary(marshal); marshal_pair(marshal);)
        read_caller(reader, function, calls, total);
}

/* Dumps may have been appended to each other, and each numbers its shared values from 0. */
static void read_dumps(Pstats *reader)
{
    Marshal *marshal = &reader->marshal;

    do {
        for (marshal_dictionary(marshal); marshal_pair(marshal);)
            read_entry(reader);
        marshal_free(marshal);
    } while (!marshal->cursor.overrun && cursor_left(&marshal->cursor));
}

static bool read_pstats(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    enum { HELD_PER_BYTE = 24 }; /* at worst, by shared values */
    Slice bytes = peek_whole(in, out, HELD_PER_BYTE);
    Pstats reader = { .out = out, .marshal.cursor = cursor_over(bytes) };
    const Cursor *cursor = &reader.marshal.cursor;

    (void)options;
    reader.time_metric = builder_standard_metric(out, METRIC_SUMMED_TIME);
    reader.calls_metric = builder_standard_metric(out, METRIC_CALLS);
    read_dumps(&reader);
    for (FunctionId id = 1; id < reader.unexplained.count && !cursor->overrun; id++)
        if (reader.unexplained.items[id])
            builder_add_edge(out, (Edge){ .caller = id }, reader.time_metric,
                             reader.unexplained.items[id]);
    array_free(&reader.unexplained);

    size_t offset = bytes.length - cursor_left(cursor);
    if (!profile_has_data(builder_profile(out)))
        return fail(err, "this Python profile is damaged at byte %zu; record it again", offset);
    if (cursor->overrun)
        builder_warn_of_damage(out, "the file is damaged at byte %zu; what comes before is shown",
                               offset);
    estimate_tree(out);
    return true;
}

const Importer pstats_importer = { "cProfile", probe_pstats, read_pstats, TAKES_NOTHING };
