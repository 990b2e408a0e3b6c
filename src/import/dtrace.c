/*
 * The aggregations that DTrace prints: indented frames, the innermost first, and then a count.
 *
 * A frame is module`function+0x1f, or an address. Other keys, such as execname, come before the
 * frames. A blank line may part a kernel stack from its user stack, so only a count ends an entry.
 */
#include "import/common/label.h"
#include "import/common/lines.h"
#include "import/formats.h"

typedef struct {
    Builder *out;
    ARRAY(FunctionId) frames;
    StackId keys;
} Dtrace;

static bool is_frame(Slice text)
{
    return slice_contains(text, "`") || slice_starts(text, "0x");
}

static Match probe_dtrace(Slice head)
{
    Slice text = whole_lines(head), line;
    bool after_frame = false, has_module = slice_contains(text, "`");
    uint64_t count;

    if (!has_module && !slice_contains(text, "FUNCTION:NAME"))
        return MATCH_NONE;
    while (take_line(&text, &line)) {
        line = slice_trim(line);
        if (after_frame && parse_unsigned(line, &count) && !is_frame(line))
            return MATCH_LIKELY;
        after_frame = is_frame(line);
    }
    return MATCH_NONE;
}

static bool is_kernel(Slice module)
{
    return slice_is(module, "unix") || slice_is(module, "genunix") || slice_is(module, "vmlinux") ||
           slice_is(module, "mach_kernel") || slice_is(module, "kernel") ||
           slice_starts(module, "kernel.");
}

static FunctionId function_of(Builder *out, Slice frame)
{
    FunctionInfo info = { 0 };

    if (slice_contains(frame, "`")) {
        Slice module = take_until(&frame, '`');

        info.module = builder_module(out, module);
        info.language = is_kernel(module) ? LANGUAGE_KERNEL : LANGUAGE_UNKNOWN;
    }
    info.symbol = without_offset(frame);
    return builder_function(out, info);
}

static void forget_entry(Dtrace *dtrace)
{
    dtrace->frames.count = 0;
    dtrace->keys = 0;
}

static void add_entry(Dtrace *dtrace, int64_t count)
{
    Sample where = { .time = TIME_NONE, .stack = dtrace->keys };

    for (size_t i = dtrace->frames.count; i--;)
        where.stack = builder_call(dtrace->out, where.stack, dtrace->frames.items[i]);
    builder_add(dtrace->out, where, builder_standard_metric(dtrace->out, METRIC_SAMPLES), count);
    forget_entry(dtrace);
}

static bool read_dtrace(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    Dtrace dtrace = { .out = out };
    Text clean = { 0 };
    bool after_heading = false;

    (void)options;
    for (Slice line; source_line(in, &line);) {
        line = without_noise(line, &clean);

        Slice text = slice_trim(line);
        bool is_heading = slice_ends(text, "FUNCTION:NAME");
        int64_t count;

        if (text.length == 0)
            continue;
        if (parse_scaled(text, 0, &count))
            add_entry(&dtrace, count);
        else if (is_frame(text) || (dtrace.frames.count && is_blank(line.data[0]) && !is_heading))
            array_push(&dtrace.frames, function_of(out, text));
        else if (is_heading || after_heading || !is_blank(line.data[0]) ||
                 slice_contains(text, ":"))
            forget_entry(&dtrace);
        else
            dtrace.keys =
                builder_call(out, 0, builder_function(out, (FunctionInfo){ .symbol = text }));
        after_heading = is_heading;
    }
    if (dtrace.frames.count)
        builder_warn_of_damage(out, "the last stack has no count; was the file cut short?");
    array_free(&dtrace.frames);
    array_free(&clean);
    return profile_has_data(builder_profile(out)) ||
           fail(err, "no stack is followed by a count; aggregate with @[ustack()] = count()");
}

const Importer dtrace_importer = { "DTrace", probe_dtrace, read_dtrace, TAKES_NOTHING };
