/*
 * heaptrack's files, of format 1 to 3. A line is a letter and hexadecimal numbers:
 *
 *   s [LENGTH] TEXT                            a string; these count from 1
 *   i ADDRESS MODULE [FUNCTION [FILE LINE]]... an address, innermost function first; from 1
 *   t ADDRESS PARENT                           a stack; from 1
 *   a SIZE STACK                               a kind of block; from 0
 *   + KIND, - KIND                             one is allocated, or freed
 *   c MILLISECONDS                             the clock
 */
#include <inttypes.h>
#include <stdio.h>

#include "import/common/lines.h"
#include "import/formats.h"
#include "util/clock.h"
#include "util/facts.h"
#include "util/limits.h"

enum { NEWEST_FORMAT = 3, FIRST_WITH_LENGTHS = 3 };

typedef struct {
    int64_t size;
    StackId stack;
    bool is_changed;
    int64_t made; /* in this slice of time */
    int64_t live;
    int64_t at_peak; /* `live` at the peak numbered `peak`; at any later one it was `live` */
    uint64_t peak;
} Kind;

/* Of a kind, in this slice of time. */
typedef struct {
    size_t kind;
    int64_t live_before;
} Change;

typedef struct {
    StackId child, sibling;
} Links;

typedef struct {
    Builder *out;
    uint64_t format;
    ARRAY(StringId) strings;
    ARRAY(FrameId) frames;
    ARRAY(bool) serves_allocation; /* by FrameId */
    ARRAY(size_t) addresses;       /* where the frames of each one end */
    ARRAY(StackId) stacks;
    ARRAY(Links) links;   /* by stack, for the first few children of each */
    Map further_children; /* by parent and frame */
    ARRAY(Kind) kinds;
    ARRAY(Change) changes;
    int64_t time, slice_end;
    int64_t live, most_live;
    uint64_t peaks;
    int metrics[STANDARD_METRICS];
    bool in_command;  /* whose arguments may hold line ends */
    bool is_timeless; /* the whole run is one slice */
    uint64_t line_number;
    Skipped skipped;
} Heaptrack;

/* One more than each digit's value. */
static const uint8_t hex_values[UINT8_MAX + 1] = {
    ['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, ['a'] = 11, 12, 13, 14, 15, 16,
};

/* A blank and a number. There are millions, so this is quicker than take_digits. */
static inline bool take_hex(Slice *line, uint64_t *value)
{
    enum { MOST_DIGITS = 16 };
    size_t length = 1;
    uint64_t number = 0;

    if (line->length < 2 || line->data[0] != ' ')
        return false;
    for (uint8_t digit; length < line->length && (digit = hex_values[(uint8_t)line->data[length]]);
         length++)
        number = number << 4 | (digit - 1U);
    if (length == 1 || length > 1 + MOST_DIGITS)
        return false;
    *value = number;
    *line = (Slice){ line->data + length, line->length - length };
    return true;
}

static bool parse_version(Slice line, uint64_t *format)
{
    uint64_t version;

    return take_prefix(&line, "v") && take_hex(&line, &version) && take_hex(&line, format) &&
           line.length == 0;
}

static Match probe_heaptrack(Slice head)
{
    Slice line;
    uint64_t format;

    return take_line(&head, &line) && parse_version(line, &format) && head.length > 1 &&
                   head.data[1] == ' '
               ? MATCH_CERTAIN
               : MATCH_NONE;
}

static bool read_string(Heaptrack *reader, Slice line)
{
    uint64_t length;
    bool is_sound = reader->format < FIRST_WITH_LENGTHS || take_hex(&line, &length);

    array_push(&reader->strings, builder_string(reader->out, slice_tail(line, 1)));
    return is_sound;
}

static bool take_string(const Heaptrack *reader, Slice *line, Slice *text)
{
    uint64_t number;

    if (!take_hex(line, &number) || number >= reader->strings.count)
        return false;
    *text = builder_profile(reader->out)->strings.items[reader->strings.items[number]];
    return true;
}

static void note_service(Heaptrack *reader, FrameId frame)
{
    const Profile *profile = builder_profile(reader->out);
    const Function *function = &profile->functions.items[profile->frames.items[frame].function];
    Slice module = profile->strings.items[profile->modules.items[function->module].name];

    array_resize(&reader->serves_allocation, profile->frames.count);
    reader->serves_allocation.items[frame] =
        slice_starts(profile->strings.items[function->name], "operator new") ||
        (function->owner == OWNER_SYSTEM && function->module && !slice_contains(module, ".so"));
}

static bool read_address(Heaptrack *reader, Slice line)
{
    char unnamed[sizeof "0xffffffffffffffff"];
    uint64_t address = 0;
    Slice path = { 0 };
    bool is_sound = take_hex(&line, &address) && take_string(reader, &line, &path), goes_on;
    ModuleId module = path.length ? builder_module(reader->out, path) : 0;

    snprintf(unnamed, sizeof unnamed, "0x%" PRIx64, address);
    do {
        FunctionInfo info = { .module = module, .language = LANGUAGE_NATIVE };
        uint64_t number = 0;

        goes_on = take_string(reader, &line, &info.symbol) &&
                  take_string(reader, &line, &info.file) && take_hex(&line, &number) && line.length;
        if (info.symbol.length == 0)
            info.symbol = slice_of(unnamed);

        Frame frame = { builder_function(reader->out, info), .line = (uint32_t)number,
                        .inlined = goes_on };
        array_push(&reader->frames, builder_frame(reader->out, frame));
        note_service(reader, *array_last(&reader->frames));
    } while (goes_on);
    array_push(&reader->addresses, reader->frames.count);
    return is_sound;
}

/*
 * builder_stack, without its one index of all stacks: there are millions, and each search of it
 * would miss the cache, while a parent here is nearly always new and has few children.
 */
static StackId child_of(Heaptrack *reader, StackId parent, FrameId frame)
{
    enum { MOST_LINKED = 16 };
    const Profile *profile = builder_profile(reader->out);
    uint64_t key = (uint64_t)parent << 32 | frame;
    size_t linked = 0;
    StackId child = reader->links.items[parent].child;

    for (; child; child = reader->links.items[child].sibling, linked++)
        if (profile->stacks.items[child].frame == frame)
            return child;
    if (linked == MOST_LINKED && (child = map_get(&reader->further_children, key)))
        return child;
    child = builder_new_stack(reader->out, parent, frame);
    if (!child)
        return 0;
    array_push(&reader->links, (Links){ 0 });
    if (linked == MOST_LINKED) {
        map_put(&reader->further_children, key, child);
    } else {
        reader->links.items[child].sibling = reader->links.items[parent].child;
        reader->links.items[parent].child = child;
    }
    return child;
}

static bool read_stack(Heaptrack *reader, Slice line)
{
    uint64_t address, parent;
    bool is_sound = take_hex(&line, &address) && address < reader->addresses.count &&
                    take_hex(&line, &parent) && parent < reader->stacks.count;
    StackId stack = is_sound ? reader->stacks.items[parent] : 0;

    if (is_sound && address)
        for (size_t i = reader->addresses.items[address]; i > reader->addresses.items[address - 1];)
            stack = child_of(reader, stack, reader->frames.items[--i]);
    array_push(&reader->stacks, stack);
    return is_sound;
}

/* As in prowl's own recordings, a stack ends at the function that asked, not in C++'s library. */
static StackId asker_of(const Heaptrack *reader, StackId whole)
{
    const Profile *profile = builder_profile(reader->out);
    StackId stack = whole;

    while (stack && reader->serves_allocation.items[profile->stacks.items[stack].frame])
        stack = profile->stacks.items[stack].parent;
    return stack ? stack : whole;
}

static bool read_kind(Heaptrack *reader, Slice line)
{
    uint64_t size, stack;
    bool is_sound = take_hex(&line, &size) && size <= INT64_MAX && take_hex(&line, &stack) &&
                    stack < reader->stacks.count;

    array_push(&reader->kinds,
               is_sound
                   ? (Kind){ (int64_t)size, .stack = asker_of(reader, reader->stacks.items[stack]) }
                   : (Kind){ 0 });
    return is_sound;
}

static void remember_peak(Kind *kind, uint64_t peak)
{
    if (kind->peak != peak)
        kind->at_peak = kind->live;
    kind->peak = peak;
}

static inline bool add_change(Heaptrack *reader, uint64_t number, bool is_made)
{
    if (number >= reader->kinds.count)
        return false;

    Kind *kind = &reader->kinds.items[number];
    if (!kind->is_changed)
        array_push(&reader->changes, (Change){ number, kind->live });
    kind->is_changed = true;
    remember_peak(kind, reader->peaks);
    kind->made += is_made;
    kind->live += is_made ? 1 : -1;
    reader->live = add_capped(reader->live, is_made ? kind->size : -kind->size);
    if (reader->live > reader->most_live) {
        reader->most_live = reader->live;
        reader->peaks++;
    }
    return true;
}

/* One that is too large is left for the builder to refuse. */
static int64_t bytes_of(const Kind *kind, int64_t count)
{
    int64_t bytes;

    return __builtin_mul_overflow(kind->size, count, &bytes) ? INT64_MAX : bytes;
}

/* Without times, a sample is found by its stack and needs no search. */
static size_t sample_of(const Heaptrack *reader, const Kind *kind)
{
    Sample where = { .time = reader->is_timeless ? TIME_NONE : reader->time, .stack = kind->stack };

    return reader->is_timeless ? builder_new_sample(reader->out, &where)
                               : builder_sample(reader->out, where);
}

static void end_slice(Heaptrack *reader)
{
    Builder *out = reader->out;

    for (size_t i = 0; i < reader->changes.count; i++) {
        Kind *kind = &reader->kinds.items[reader->changes.items[i].kind];
        size_t sample = sample_of(reader, kind);
        int64_t grown = kind->live - reader->changes.items[i].live_before;

        builder_add_value(out, sample, reader->metrics[METRIC_BYTES], bytes_of(kind, kind->made));
        builder_add_value(out, sample, reader->metrics[METRIC_OBJECTS], kind->made);
        builder_add_value(out, sample, reader->metrics[METRIC_LIVE], bytes_of(kind, grown));
        builder_add_value(out, sample, reader->metrics[METRIC_LIVE_OBJECTS], grown);
        kind->made = 0;
        kind->is_changed = false;
    }
    reader->changes.count = 0;
}

static bool read_clock(Heaptrack *reader, Slice line)
{
    uint64_t milliseconds;

    if (!take_hex(&line, &milliseconds) || milliseconds > INT64_MAX / MILLISECOND)
        return false;

    int64_t time = (int64_t)milliseconds * MILLISECOND;
    if (time >= reader->slice_end && !reader->is_timeless) {
        end_slice(reader);
        reader->time = time;
    }
    reader->slice_end = builder_reach(reader->out, time);
    return true;
}

static void begin_run(Heaptrack *reader)
{
    array_resize(&reader->strings, 1);
    array_resize(&reader->addresses, 1);
    array_resize(&reader->stacks, 1);
    reader->frames.count = reader->kinds.count = 0;
    reader->time = reader->live = reader->most_live = 0;
    reader->slice_end = builder_reach(reader->out, 0);
}

static void end_run(Heaptrack *reader)
{
    end_slice(reader);
    for (size_t i = 0; i < reader->kinds.count; i++) {
        Kind *kind = &reader->kinds.items[i];

        remember_peak(kind, reader->peaks);
        if (kind->at_peak)
            builder_add_value(reader->out, sample_of(reader, kind), reader->metrics[METRIC_PEAK],
                              bytes_of(kind, kind->at_peak));
    }
}

static bool read_line(Heaptrack *reader, Slice line)
{
    Slice rest = slice_tail(line, 1);
    uint64_t number;

    if (reader->in_command && !slice_starts(line, "I ") && !slice_starts(line, "s "))
        return true;
    reader->in_command = false;
    switch (line.length ? line.data[0] : '#') {
    case '+':
    case '-':
        return take_hex(&rest, &number) && add_change(reader, number, line.data[0] == '+');
    case 's':
        return read_string(reader, rest);
    case 'i':
        return read_address(reader, rest);
    case 't':
        return read_stack(reader, rest);
    case 'a':
        return read_kind(reader, rest);
    case 'c':
        return read_clock(reader, rest);
    case 'v':
        end_run(reader);
        begin_run(reader);
        return parse_version(line, &reader->format);
    case 'X':
        builder_fact(reader->out, FACT_COMMAND, slice_trim(rest));
        reader->in_command = true;
        return true;
    default: /* comments, the machine's memory, resident size, attaching, suppressions */
        return line.length == 0 || strchr("#IRAS", line.data[0]);
    }
}

/* Most lines are these, so they go without a search for their end. `text` ends with LF. */
static bool take_change(Heaptrack *reader, Slice *text)
{
    char sign = text->data[0];
    Slice rest = { text->data + 1, text->length - 1 };
    uint64_t number;

    if ((sign != '+' && sign != '-') || !take_hex(&rest, &number) || rest.data[0] != '\n' ||
        !add_change(reader, number, sign == '+'))
        return false;
    *text = (Slice){ rest.data + 1, rest.length - 1 };
    return true;
}

static void read_lines(Heaptrack *reader, Source *in)
{
    enum { LONGEST_LINE = 2 * LIMIT_NAME_BYTES };
    size_t last;

    while (builder_ok(reader->out, NULL) &&
           (last = slice_find_last(source_peek(in, LONGEST_LINE), '\n')) != SLICE_NOT_FOUND) {
        Slice text = slice_head(source_peek(in, 0), last + 1), line;

        while (text.length) {
            reader->line_number++;
            if (!take_change(reader, &text) && take_line(&text, &line) &&
                !read_line(reader, line) && reader->skipped.count++ == 0)
                reader->skipped.first = reader->line_number;
        }
        source_skip(in, last + 1);
    }
    if (source_peek(in, 1).length && !slice_starts(source_peek(in, 1), "#"))
        builder_warn_of_damage(reader->out, "line %" PRIu64 " has no end; was the file cut short?",
                               reader->line_number + 1);
}

static bool check_head(Slice head, Error *err)
{
    Slice line;
    uint64_t format = 0;

    if (!take_line(&head, &line) || !parse_version(line, &format) || format < 1 ||
        format > NEWEST_FORMAT)
        return fail(err,
                    "this is heaptrack's format %" PRIu64 ", and prowl reads 1 to %d; try: "
                    "heaptrack_print FILE -F stacks.txt",
                    format, NEWEST_FORMAT);
    return !slice_starts(head, "x ") ||
           fail(err, "this is a raw heaptrack file, with no names; put it through "
                     "heaptrack_interpret, or record without --raw");
}

static bool read_heaptrack(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    Heaptrack reader = { .out = out, .is_timeless = options->costs_only };

    if (!check_head(source_peek(in, PROBE_BYTES), err))
        return false;
    for (StandardMetric metric = METRIC_BYTES; metric <= METRIC_PEAK; metric++)
        reader.metrics[metric] = builder_standard_metric(out, metric);
    array_resize(&reader.links, builder_profile(out)->stacks.count);
    builder_set_resolution(out, MILLISECOND);
    read_lines(&reader, in);
    /* These make room for the samples. */
    array_free(&reader.stacks);
    array_free(&reader.links);
    map_free(&reader.further_children);
    end_run(&reader);
    warn_of_skipped(&reader.skipped, out, "a record of heaptrack's");
    array_free(&reader.strings);
    array_free(&reader.frames);
    array_free(&reader.serves_allocation);
    array_free(&reader.addresses);
    array_free(&reader.kinds);
    array_free(&reader.changes);
    return builder_profile(out)->samples.count ||
           fail(err, "heaptrack saw no allocation; is the program linked statically?");
}

const Importer heaptrack_importer = { "heaptrack", probe_heaptrack, read_heaptrack, TAKES_NOTHING };
