/*
 * The maps that bpftrace prints: `@name[KEY, KEY]: VALUE`, where a key that is a stack has a line
 * for each frame, the innermost first. An empty stack is an empty key.
 *
 * A frame is `function+12`, or in perf mode `ADDRESS function+12 (module)`.
 */
#include "import/common/label.h"
#include "import/common/lines.h"
#include "import/formats.h"
#include "model/classify.h"

typedef struct {
    FunctionId function;
    bool in_kernel;
} Called;

typedef struct {
    Builder *out;
    Text map;   /* its name, with the @; empty between entries */
    Text lines; /* of the stack that is being read */
    ARRAY(Called) frames;
    StackId keys; /* those that are no stacks */
    bool has_stack;
} Bpftrace;

static bool opens_entry(Slice line)
{
    return slice_starts(line, "@") && slice_contains(line, "[");
}

static Match probe_bpftrace(Slice head)
{
    Slice text = whole_lines(head), line;

    while (take_line(&text, &line)) {
        line = slice_trim(line);
        if (opens_entry(line) && (slice_ends(line, "[") || slice_ends(line, ",")))
            return MATCH_LIKELY;
    }
    return MATCH_NONE;
}

static Slice take_module(Slice *frame)
{
    Slice rest = *frame, module = { 0 };
    uint64_t address;

    if (!take_digits(&rest, 16, &address) || !take_prefix(&rest, " "))
        return module;

    size_t open = slice_find_last(rest, '(');
    if (slice_ends(rest, ")") && open != SLICE_NOT_FOUND && open && rest.data[open - 1] == ' ') {
        module = slice_tail(slice_head(rest, rest.length - 1), open + 1);
        rest.length = open - 1;
    }
    *frame = rest;
    return slice_is(module, "[unknown]") ? slice_of("") : module;
}

/* Nothing marks a stack as the kernel's but the way into it. */
static void end_stack(Bpftrace *reader)
{
    Slice text = text_slice(&reader->lines), frame;
    bool in_kernel = false;

    for (Slice rest = text; take_line(&rest, &frame);) {
        take_module(&frame);
        in_kernel = in_kernel || enters_kernel(without_offset(frame));
    }
    while (take_line(&text, &frame)) {
        Slice module = take_module(&frame);
        FunctionInfo info = {
            .symbol = without_offset(frame),
            .module = module.length ? builder_module(reader->out, module) : 0,
            .language = in_kernel ? LANGUAGE_KERNEL : LANGUAGE_UNKNOWN,
        };

        array_push(&reader->frames, (Called){ builder_function(reader->out, info), in_kernel });
    }
    reader->lines.count = 0;
}

static void add_keys(Bpftrace *reader, Slice keys)
{
    while (keys.length) {
        FunctionInfo key = { .symbol = slice_trim(take_until(&keys, ',')) };

        if (key.symbol.length)
            reader->keys =
                builder_call(reader->out, reader->keys, builder_function(reader->out, key));
    }
}

static StackId add_frames(const Bpftrace *reader, StackId stack, bool in_kernel)
{
    for (size_t i = reader->frames.count; i--;)
        if (reader->frames.items[i].in_kernel == in_kernel)
            stack = builder_call(reader->out, stack, reader->frames.items[i].function);
    return stack;
}

static void add_entry(const Bpftrace *reader, int64_t value)
{
    Slice name = slice_tail(text_slice(&reader->map), 1);
    int metric = name.length ? builder_metric(reader->out, name, UNIT_COUNT, ROLE_COST)
                             : builder_standard_metric(reader->out, METRIC_SAMPLES);
    StackId stack = add_frames(reader, add_frames(reader, reader->keys, false), true);

    builder_add(reader->out, (Sample){ .time = TIME_NONE, .stack = stack }, metric, value);
}

static bool has_empty_key(Slice keys)
{
    return slice_starts(keys, "]") || slice_starts(keys, ",") || slice_contains(keys, ", ,") ||
           slice_contains(keys, ", ]");
}

/* The rest of a line that is no frame. False if it ends a stack with something but a number. */
static bool read_keys(Bpftrace *reader, Slice text)
{
    size_t close = slice_find(text, "]:");
    int64_t value;

    end_stack(reader);
    if (close == SLICE_NOT_FOUND) {
        reader->has_stack = true;
        add_keys(reader, text);
        return true;
    }

    bool is_number = parse_scaled(slice_trim(slice_tail(text, close + 2)), 0, &value);
    if (is_number && (reader->has_stack || has_empty_key(text))) {
        add_keys(reader, slice_head(text, close));
        add_entry(reader, value);
    }
    reader->map.count = 0;
    return is_number || !reader->has_stack;
}

static bool read_line(Bpftrace *reader, Slice text)
{
    if (opens_entry(text)) {
        reader->map.count = reader->lines.count = reader->frames.count = 0;
        reader->keys = 0;
        reader->has_stack = false;
        text_add(&reader->map, take_until(&text, '['));
        return read_keys(reader, text);
    }
    if (reader->map.count == 0 || text.length == 0)
        return true;
    if (slice_starts(text, ",") || slice_starts(text, "]"))
        return read_keys(reader, text);
    text_add(&reader->lines, text);
    array_push(&reader->lines, '\n');
    return true;
}

static bool read_bpftrace(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    Bpftrace reader = { .out = out };
    Skipped skipped = { 0 };
    Text clean = { 0 };

    (void)options;
    for (Slice line; source_line(in, &line);)
        if (!read_line(&reader, slice_trim(without_noise(line, &clean))))
            skip_line(&skipped, in);
    if (reader.map.count)
        builder_warn_of_damage(out, "the last stack has no value; was the file cut short?");
    warn_of_skipped(&skipped, out, "the end of a stack with one number");
    array_free(&reader.map);
    array_free(&reader.lines);
    array_free(&reader.frames);
    array_free(&clean);
    return profile_has_data(builder_profile(out)) ||
           fail(err, "no stack has one number; fill the map with count() or sum()");
}

const Importer bpftrace_importer = { "bpftrace", probe_bpftrace, read_bpftrace, TAKES_NOTHING };
