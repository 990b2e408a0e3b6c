/*
 * The text that Apple's Shark makes of its top-down outline: `| | + COUNT, function, module`.
 *
 * Each level is two columns, and a row's count, or percentage, includes the rows under it.
 */
#include "import/common/lines.h"
#include "import/formats.h"

enum { PERCENT_DECIMALS = 1 };

typedef struct {
    size_t indent;
    StackId stack;
    int64_t self;
    int metric;
} SharkRow;

typedef ARRAY(SharkRow) OpenRows;

static Match probe_shark(Slice head)
{
    Slice text = whole_lines(head), line;

    for (int i = 0; i < 4 && take_line(&text, &line); i++)
        if (slice_is(slice_trim(line), "SharkProfileViewer"))
            return MATCH_CERTAIN;
    return MATCH_NONE;
}

static void close_rows(Builder *out, OpenRows *open, size_t indent)
{
    for (; open->count && array_last(open)->indent >= indent; open->count--) {
        const SharkRow *row = array_last(open);

        /* Rounded percentages can add up to more than their parent's. */
        if (row->self > 0)
            builder_add(out, (Sample){ .time = TIME_NONE, .stack = row->stack }, row->metric,
                        row->self);
    }
}

static bool read_row(Builder *out, OpenRows *open, Slice line)
{
    SharkRow row = { 0 };

    while (row.indent < line.length && strchr(" |+-:!", line.data[row.indent]))
        row.indent++;
    line = slice_tail(line, row.indent);

    Slice figure = take_until(&line, ',');
    bool is_percent = slice_ends(figure, "%");
    size_t comma = slice_find_last(line, ',');

    figure.length -= is_percent;
    if (!parse_scaled(figure, is_percent ? PERCENT_DECIMALS : 0, &row.self) || !line.length)
        return false;
    row.metric = is_percent ? builder_metric(out, slice_of("percent"), UNIT_COUNT, ROLE_COST)
                            : builder_standard_metric(out, METRIC_SAMPLES);
    if (is_percent && row.metric != NO_METRIC)
        builder_raise_decimals(out, row.metric, PERCENT_DECIMALS);

    FunctionInfo info = { .symbol = slice_trim(slice_head(line, comma)) };
    if (comma != SLICE_NOT_FOUND) {
        Slice module = slice_trim(slice_tail(line, comma + 1));

        info.module = builder_module(out, module);
        info.language = slice_is(module, "mach_kernel") ? LANGUAGE_KERNEL : LANGUAGE_UNKNOWN;
    }
    close_rows(out, open, row.indent);
    if (open->count) {
        row.stack = array_last(open)->stack;
        array_last(open)->self = add_capped(array_last(open)->self, -row.self);
    }
    row.stack = builder_call(out, row.stack, builder_function(out, info));
    array_push(open, row);
    return true;
}

static bool read_shark(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    OpenRows open = { 0 };
    Skipped skipped = { 0 };
    Text clean = { 0 };

    (void)options;
    for (Slice line; source_line(in, &line);) {
        line = without_noise(line, &clean);

        Slice text = slice_trim(line);
        if (text.length && !slice_starts(text, "#") && !slice_is(text, "SharkProfileViewer") &&
            !read_row(out, &open, line))
            skip_line(&skipped, in);
    }
    close_rows(out, &open, 0);
    array_free(&open);
    array_free(&clean);
    warn_of_skipped(&skipped, out, "a count, a function and a module");
    return profile_has_data(builder_profile(out)) ||
           fail(err, "no line is a row of Shark's outline, such as `+ 12, main, shop`");
}

const Importer shark_importer = { "Shark", probe_shark, read_shark, TAKES_NOTHING };
