/*
 * Folded stacks: `root;...;leaf COUNT`, a line each.
 *
 * Names hold spaces, counts may have fractions, a stack may be empty, and difffolded.pl writes two
 * counts.
 */
#include "import/common/label.h"
#include "import/common/lines.h"
#include "import/formats.h"
#include "model/classify.h"
#include "util/text.h"

typedef struct {
    size_t stacks, nested, paired, empty, others;
} Census;

/* What a line's labels come to, as far as a semicolon. */
typedef struct {
    size_t length; /* with that semicolon */
    StackId stack;
    bool in_kernel;
} Prefix;

typedef struct {
    Builder *out;
    ARRAY(FrameId) frames;  /* by the StringId of their label */
    Text labels;            /* of the line before, */
    ARRAY(Prefix) prefixes; /* most of which the next shares, as tools sort their lines */
    int metric;
    int before_metric; /* NO_METRIC unless lines have two counts */
} FoldedReader;

static bool is_comment(Slice line)
{
    line = slice_trim(line);
    return line.length == 0 || line.data[0] == '#';
}

static bool take_count(Slice *line, Slice *count)
{
    int64_t unused;

    *count = take_last_word(line);
    return parse_scaled(*count, 0, &unused);
}

static Census take_census(Slice head)
{
    Census census = { 0 };
    Slice text = whole_lines(head), line, count;

    while (take_line(&text, &line)) {
        if (is_comment(line))
            continue;

        size_t length = line.length;
        bool starts_with_blank = line.data[0] == ' ';
        if (!take_count(&line, &count)) {
            census.others++;
        } else if (line.length == 0) {
            census.empty += starts_with_blank && count.length + 1 == length;
        } else {
            census.stacks++;
            census.nested += slice_contains(line, ";");
            census.paired += take_count(&line, &count) && line.length;
        }
    }
    return census;
}

/* A first stack so deep that its count lies beyond the head. */
static bool is_one_long_stack(Slice head)
{
    return head.length == PROBE_BYTES && whole_lines(head).length == head.length &&
           slice_contains(head, ";") && head.data[0] != '{';
}

static Match probe_folded(Slice head)
{
    Census census = take_census(head);
    bool plausible = census.nested ? census.stacks >= census.others
                                   : (census.stacks || census.empty) && census.others == 0 &&
                                         !has_foreign_signature(head);

    return plausible || is_one_long_stack(head) ? MATCH_POSSIBLE : MATCH_NONE;
}

static FrameId frame_of(FoldedReader *reader, Slice label, bool in_kernel)
{
    StringId id = builder_string(reader->out, label);

    if (id >= reader->frames.count)
        array_resize(&reader->frames, id + 1);

    FrameId *known = &reader->frames.items[id];
    if (!*known) {
        FunctionInfo info = parse_label(reader->out, slice_trim(label));
        Frame frame = { .line = info.line, .inlined = slice_ends(label, "_[i]") };

        info.line = 0;
        /* Kernel frames are seldom marked, but they follow one of a few entry points. */
        if (in_kernel)
            info.owner = OWNER_SYSTEM;
        frame.function = builder_function(reader->out, info);
        *known = builder_frame(reader->out, frame);
    }
    return *known;
}

static Prefix shared_prefix(FoldedReader *reader, Slice labels)
{
    Slice before = text_slice(&reader->labels);
    Prefix shared = { 0 };
    size_t count = 0;

    for (; count < reader->prefixes.count; shared = reader->prefixes.items[count++]) {
        size_t length = reader->prefixes.items[count].length;

        if (!slice_equal(slice_tail(slice_head(labels, length), shared.length),
                         slice_tail(slice_head(before, length), shared.length)))
            break;
    }
    reader->prefixes.count = count;
    reader->labels.count = shared.length;
    text_add(&reader->labels, slice_tail(labels, shared.length));
    return shared;
}

static StackId stack_of(FoldedReader *reader, Slice labels)
{
    Prefix prefix = shared_prefix(reader, labels);

    for (Slice rest = slice_tail(labels, prefix.length);
         rest.length && builder_ok(reader->out, NULL);) {
        Slice label = take_until(&rest, ';');

        if (label.length == 0)
            continue;
        prefix.stack =
            builder_stack(reader->out, prefix.stack, frame_of(reader, label, prefix.in_kernel));
        prefix.in_kernel = prefix.in_kernel || enters_kernel(label);
        prefix.length = labels.length - rest.length;
        if (rest.length)
            array_push(&reader->prefixes, prefix);
    }
    return prefix.stack;
}

static bool read_line(FoldedReader *reader, Slice line)
{
    Slice count, before = { 0 };

    if (!take_count(&line, &count) ||
        (reader->before_metric != NO_METRIC && !take_count(&line, &before)))
        return false;

    Sample where = { .time = TIME_NONE, .stack = stack_of(reader, line) };
    return add_decimal(reader->out, where, reader->metric, count) &&
           add_decimal(reader->out, where, reader->before_metric, before);
}

static bool read_folded(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    Census census = take_census(slice_head(source_peek(in, PROBE_BYTES), PROBE_BYTES));
    FoldedReader reader = {
        .out = out,
        .metric = builder_standard_metric(out, METRIC_SAMPLES),
        .before_metric = NO_METRIC,
    };
    Skipped skipped = { 0 };

    (void)options;
    if (census.nested > 1 && census.paired == census.stacks) {
        reader.before_metric = builder_metric(out, slice_of("before"), UNIT_COUNT, ROLE_COST);
        builder_warn(out, "every line has two counts; the first is the metric `before`");
    }
    for (Slice line; source_line(in, &line);)
        if (!is_comment(line) && !read_line(&reader, line))
            skip_line(&skipped, in);
    array_free(&reader.frames);
    array_free(&reader.labels);
    array_free(&reader.prefixes);
    warn_of_skipped(&skipped, out, "a stack followed by a count");
    return profile_has_data(builder_profile(out)) ||
           fail(err, "no line is a stack followed by a count, such as `main;work 12`");
}

const Importer folded_importer = { "folded", probe_folded, read_folded, TAKES_NOTHING };
