/*
 * OProfile's `opreport --symbols` and `opreport --callgraph`.
 *
 * The heading says which columns there are. Long values overflow their columns, so rows are read
 * word by word. In a block of the call graph, callers are indented above the function, callees
 * below.
 */
#include "import/common/estimate.h"
#include "import/common/lines.h"
#include "import/formats.h"

typedef enum { COLUMN_OTHER, COLUMN_SAMPLES, COLUMN_PLACE, COLUMN_IMAGE, COLUMN_APP } ColumnMeaning;

enum { MOST_COLUMNS = 64 };

typedef struct {
    Builder *out;
    ColumnMeaning columns[MOST_COLUMNS]; /* before the symbol, which takes the rest of a row */
    size_t column_count;
    StringId events[MOST_COLUMNS];
    size_t event_count;
    int metrics[MOST_COLUMNS];
    bool is_graph;
    FunctionId caller; /* whose callees the block is listing */
} Opreport;

typedef struct {
    int64_t samples[MOST_COLUMNS]; /* by column */
    Slice place, image, app, symbol;
} ReportedRow;

static bool is_heading(Slice line)
{
    return (slice_starts(line, "samples ") || slice_starts(line, "vma ")) &&
           slice_contains(line, "%") && slice_ends(slice_trim(line), "symbol name");
}

static Match probe_opreport(Slice head)
{
    Slice text = whole_lines(head);

    for (Slice line; take_line(&text, &line);)
        if (is_heading(line))
            return MATCH_LIKELY;
    return MATCH_NONE;
}

/* Further columns are other events, or the same event on other processors or threads. */
static int metric_of_column(Opreport *reader, size_t number)
{
    Slice name = slice_of("samples");

    if (number && number < reader->event_count)
        name = builder_profile(reader->out)->strings.items[reader->events[number]];
    return builder_metric(reader->out, name, UNIT_COUNT, ROLE_COST);
}

static void read_heading(Opreport *reader, Slice line)
{
    static const struct {
        const char *title;
        ColumnMeaning column;
    } titles[] = {
        { "samples", COLUMN_SAMPLES },  { "cum. samples", COLUMN_OTHER },
        { "cum. %", COLUMN_OTHER },     { "linenr info", COLUMN_PLACE },
        { "image name", COLUMN_IMAGE }, { "app name", COLUMN_APP },
        { "diff %", COLUMN_OTHER },
    };
    size_t sample_columns = 0;

    reader->column_count = 0;
    for (; line.length && !slice_starts(line, "symbol name") && reader->column_count < MOST_COLUMNS;
         take_blanks(&line)) {
        size_t i = 0;

        while (i < LENGTH(titles) && !take_prefix(&line, titles[i].title))
            i++;
        if (i == LENGTH(titles))
            take_word(&line);

        ColumnMeaning column = i < LENGTH(titles) ? titles[i].column : COLUMN_OTHER;
        reader->metrics[reader->column_count] =
            column == COLUMN_SAMPLES ? metric_of_column(reader, sample_columns++) : NO_METRIC;
        reader->columns[reader->column_count++] = column;
    }
}

/* A word, but for `(no location information)` and `anon (tgid:7 range:0x1000-0x2000)`. */
static Slice take_cell(Slice *line)
{
    take_blanks(line);

    Slice start = *line, word = take_word(line);
    if ((slice_starts(word, "(") && !slice_ends(word, ")")) || slice_starts(*line, " (tgid:") ||
        slice_starts(*line, " (deleted)"))
        take_until(line, ')');
    return slice_head(start, start.length - line->length);
}

static bool parse_row(const Opreport *reader, Slice line, ReportedRow *row)
{
    for (size_t i = 0; i < reader->column_count; i++) {
        Slice cell = take_cell(&line);

        switch (reader->columns[i]) {
        case COLUMN_SAMPLES:
            if (!parse_scaled(cell, 0, &row->samples[i]))
                return false;
            break;
        case COLUMN_PLACE:
            row->place = slice_starts(cell, "(") ? slice_of("") : cell;
            break;
        case COLUMN_IMAGE:
            row->image = cell;
            break;
        case COLUMN_APP:
            row->app = cell;
            break;
        case COLUMN_OTHER:
            break;
        }
    }
    row->symbol = slice_trim(line);
    return row->symbol.length > 0;
}

static FunctionId function_of(Opreport *reader, ReportedRow *row)
{
    Slice image = row->image.length ? row->image : row->app;
    FunctionInfo info = {
        .symbol = row->symbol,
        .module = builder_module(reader->out, image),
        .line = take_line_suffix(&row->place),
    };

    info.file = row->place;
    /* Pooled under one name, these would outrank real functions. */
    if (slice_is(row->symbol, "(no symbols)") && image.length)
        info.symbol = slice_basename(image);
    return builder_function(reader->out, info);
}

static bool read_row(Opreport *reader, Slice line)
{
    bool indented = is_blank(line.data[0]);
    ReportedRow row = { 0 };

    if (indented && (!reader->is_graph || !reader->caller))
        return true;
    if (!parse_row(reader, line, &row))
        return false;
    if (slice_ends(row.symbol, " [self]"))
        return true;

    FunctionId function = function_of(reader, &row);
    for (size_t i = 0; i < reader->column_count; i++) {
        if (indented)
            builder_add_edge(reader->out, (Edge){ .caller = reader->caller, .callee = function },
                             reader->metrics[i], row.samples[i]);
        else
            builder_add(reader->out, flat_sample(reader->out, (Frame){ .function = function }),
                        reader->metrics[i], row.samples[i]);
    }
    if (!indented)
        reader->caller = function;
    return true;
}

static void read_preamble(Opreport *reader, Slice line)
{
    if (take_prefix(&line, "CPU:")) {
        builder_fact(reader->out, "processor", slice_trim(line));
    } else if (take_prefix(&line, "Counted ") && reader->event_count < MOST_COLUMNS) {
        Slice event = take_word(&line);

        if (reader->event_count == 0)
            builder_fact(reader->out, "event", event);
        reader->events[reader->event_count++] = builder_string(reader->out, event);
    }
}

static bool read_opreport(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    Opreport reader = { .out = out };
    Skipped skipped = { 0 };
    Text clean = { 0 };

    (void)options;
    for (Slice line; source_line(in, &line);) {
        line = without_noise(line, &clean);
        if (is_heading(line)) {
            read_heading(&reader, line);
        } else if (reader.column_count == 0) {
            read_preamble(&reader, line);
        } else if (slice_starts(line, "---")) {
            reader.is_graph = true;
            reader.caller = 0;
        } else if (slice_trim(line).length && !read_row(&reader, line)) {
            skip_line(&skipped, in);
        }
    }
    if (source_ended_mid_line(in) && reader.caller && reader.is_graph)
        warn_of_cut(in, out);
    array_free(&clean);
    warn_of_skipped(&skipped, out, "a row of the report");
    estimate_tree(out);
    return profile_has_data(builder_profile(out)) || fail(err, "the report lists no symbols");
}

const Importer opreport_importer = { "opreport", probe_opreport, read_opreport, TAKES_NOTHING };
