/*
 * The call tree that Visual Studio's profiler exports as CSV.
 *
 * Rows are depth-first, and level 0 is the process. Each column of exclusive values is a metric.
 * Averages are no use: they round to 0.00. Numbers are in the exporting user's locale.
 */
#include "import/common/csv.h"
#include "import/common/lines.h"
#include "import/formats.h"

#define NO_COLUMN SIZE_MAX

typedef struct {
    size_t column;
    int metric;
    int decimals; /* that make the metric's values of the column's */
} Measure;

typedef struct {
    uint64_t level;
    StackId stack;
} Ancestor;

typedef struct {
    Builder *out;
    CsvRow row;
    size_t level, name, module, file, line; /* columns */
    ARRAY(Measure) measures;
    char decimal_mark;
    ThreadId thread;
    ARRAY(Ancestor) path;
} CallTree;

static bool has_word(Slice heading, const char *word)
{
    for (; heading.length; heading = slice_tail(heading, 1))
        if (slice_is_nocase(slice_head(heading, strlen(word)), word))
            return true;
    return false;
}

/* Whether the heading is the title, in any case and with any spacing. */
static bool is_titled(Slice heading, const char *title)
{
    for (; heading.length; heading = slice_tail(heading, 1)) {
        if (heading.data[0] == ' ' || heading.data[0] == '_')
            continue;
        if (!*title || (heading.data[0] | 0x20) != *title++)
            return false;
    }
    return !*title;
}

static size_t find_column(const CsvRow *row, const char *title)
{
    for (size_t column = 0; column < row->cells.count; column++)
        if (is_titled(row->cells.items[column], title))
            return column;
    return NO_COLUMN;
}

static bool split_heading(CsvRow *row, Slice line)
{
    enum { LONGEST_HEADING = 8192 };

    for (const char *separator = ",;\t|"; *separator && line.length < LONGEST_HEADING;
         separator++) {
        row->separator = *separator;
        if (csv_split(row, line) && find_column(row, "level") != NO_COLUMN &&
            find_column(row, "functionname") != NO_COLUMN)
            return true;
    }
    return false;
}

static Match probe_call_tree(Slice head)
{
    enum { MOST_TITLE_LINES = 20 };
    Slice text = whole_lines(head), line;
    CsvRow row = { 0 };
    bool found = false;

    for (int count = 0; !found && count < MOST_TITLE_LINES && take_line(&text, &line); count++)
        found = split_heading(&row, line);
    csv_free(&row);
    return found ? MATCH_LIKELY : MATCH_NONE;
}

static bool is_exclusive(Slice heading)
{
    Slice rest = heading, first = take_word(&rest);

    return (has_word(heading, "exclusive") || slice_is_nocase(first, "self")) &&
           !has_word(first, "avg") && !has_word(first, "average") && !has_word(first, "min") &&
           !has_word(first, "max") && !has_word(heading, "overhead");
}

static bool is_percentage(Slice heading)
{
    return slice_ends(heading, "%") || slice_ends(heading, "(%)");
}

/* A percentage is dropped where the values themselves, of the same name, are there too. */
static void add_measure(CallTree *tree, size_t column, Slice heading)
{
    Profile *profile = builder_profile(tree->out);
    Slice name =
        slice_trim(slice_head(heading, MIN(MIN(slice_find(heading, "("), slice_find(heading, "[")),
                                           slice_find(heading, "%"))));
    int known = profile->metric_count;
    Unit unit = is_percentage(heading)                                  ? UNIT_PERCENT
                : has_word(heading, "time") || has_word(heading, "cpu") ? UNIT_NS
                : has_word(heading, "bytes")                            ? UNIT_BYTES
                                                                        : UNIT_COUNT;
    Measure measure = { column, builder_metric(tree->out, name, unit, ROLE_COST), 0 };

    if (measure.metric < known)
        return;
    if (unit == UNIT_PERCENT) {
        measure.decimals = 2;
        builder_raise_decimals(tree->out, measure.metric, 2);
    } else if (unit == UNIT_NS) {
        measure.decimals = 6; /* from milliseconds */
    }
    array_push(&tree->measures, measure);
}

static void read_heading(CallTree *tree)
{
    const CsvRow *row = &tree->row;
    size_t calls = MIN(find_column(row, "numberofcalls"), find_column(row, "callcount"));

    tree->level = find_column(row, "level");
    tree->name = find_column(row, "functionname");
    tree->module = MIN(find_column(row, "modulename"), find_column(row, "module"));
    tree->file = MIN(find_column(row, "sourcefilename"), find_column(row, "sourcefile"));
    tree->line = find_column(row, "functionlinenumber");
    tree->decimal_mark = row->separator == ';' ? ',' : '.';
    for (int percentages = 0; percentages <= 1; percentages++)
        for (size_t column = 0; column < row->cells.count; column++)
            if (is_exclusive(row->cells.items[column]) &&
                is_percentage(row->cells.items[column]) == percentages)
                add_measure(tree, column, row->cells.items[column]);
    if (calls != NO_COLUMN)
        array_push(&tree->measures,
                   (Measure){ calls, builder_standard_metric(tree->out, METRIC_CALLS), 0 });
}

/* Newer versions write `123 (4.56%)`. */
static Slice value_cell(const CallTree *tree, const Measure *measure)
{
    Slice cell = csv_cell(&tree->row, measure->column);

    return slice_trim(slice_head(cell, MIN(slice_find(cell, " ("), slice_find(cell, "%"))));
}

/* `1,250` could be either, so the first number that is beyond doubt decides. */
static void find_decimal_mark(CallTree *tree, Slice rows)
{
    for (Slice line; take_line(&rows, &line) && csv_split(&tree->row, line);) {
        for (size_t i = 0; i < tree->measures.count; i++) {
            const Measure *measure = &tree->measures.items[i];
            char mark = decimal_mark_of(value_cell(tree, measure));

            if (measure->decimals && mark) {
                tree->decimal_mark = mark;
                return;
            }
        }
    }
}

/* An empty cell is 0. */
static bool parse_value(CallTree *tree, const Measure *measure, int64_t *value)
{
    Slice cell = value_cell(tree, measure);

    *value = 0;
    if (cell.length == 0)
        return measure->column < tree->row.cells.count;
    if (measure->decimals == 0)
        return parse_grouped(cell, '\0', 0, value);
    if (decimal_mark_of(cell))
        tree->decimal_mark = decimal_mark_of(cell);
    return parse_grouped(cell, tree->decimal_mark, measure->decimals, value);
}

static FunctionId function_of_row(CallTree *tree)
{
    FunctionInfo info = {
        .symbol = csv_cell(&tree->row, tree->name),
        .module = builder_module(tree->out, csv_cell(&tree->row, tree->module)),
        .file = csv_cell(&tree->row, tree->file),
    };
    int64_t line;

    if (parse_grouped(csv_cell(&tree->row, tree->line), '\0', 0, &line))
        info.line = (uint32_t)CLAMP(line, 0, UINT32_MAX);
    return builder_function(tree->out, info);
}

static StackId descend_to(CallTree *tree, uint64_t level)
{
    while (tree->path.count && array_last(&tree->path)->level >= level)
        tree->path.count--;

    Ancestor parent = tree->path.count ? *array_last(&tree->path) : (Ancestor){ 0 };
    Ancestor self = { level, builder_call(tree->out, parent.stack, function_of_row(tree)) };
    if (level > parent.level + 1)
        builder_warn(tree->out, "the levels skip a step; were rows removed or sorted?");
    if (level)
        array_push(&tree->path, self);
    return self.stack;
}

static bool read_row(CallTree *tree)
{
    int64_t level, values[MOST_METRICS + 1];
    bool has_values = false;

    if (!parse_grouped(csv_cell(&tree->row, tree->level), '\0', 0, &level) || level < 0 ||
        csv_cell(&tree->row, tree->name).length == 0)
        return false;
    for (size_t i = 0; i < tree->measures.count; i++) {
        if (!parse_value(tree, &tree->measures.items[i], &values[i]))
            return false;
        has_values = has_values || values[i];
    }
    if (level == 0) {
        StringId process = builder_string(tree->out, csv_cell(&tree->row, tree->name));

        tree->thread = builder_thread(tree->out, (Thread){ .name = process, .process = process });
        tree->path.count = 0;
        if (!has_values)
            return true;
    }

    Sample where = { .time = TIME_NONE, .thread = tree->thread };
    where.stack = descend_to(tree, (uint64_t)level);

    size_t sample = builder_sample(tree->out, where);
    for (size_t i = 0; i < tree->measures.count; i++)
        builder_add_value(tree->out, sample, tree->measures.items[i].metric, values[i]);
    return true;
}

static bool is_empty(const CsvRow *row)
{
    for (size_t column = 0; column < row->cells.count; column++)
        if (row->cells.items[column].length)
            return false;
    return true;
}

static bool read_call_tree(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    CallTree tree = { .out = out };
    Skipped skipped = { 0 };
    Slice line;

    (void)options;
    while (source_line(in, &line) && !split_heading(&tree.row, line))
        continue;
    read_heading(&tree);
    find_decimal_mark(&tree, whole_lines(slice_head(source_peek(in, PROBE_BYTES), PROBE_BYTES)));
    while (tree.measures.count && source_line(in, &line))
        if (!csv_split(&tree.row, line) || !(is_empty(&tree.row) || read_row(&tree)))
            skip_line(&skipped, in);

    bool has_measures = tree.measures.count > 0;
    csv_free(&tree.row);
    array_free(&tree.measures);
    array_free(&tree.path);
    warn_of_skipped(&skipped, out, "a row of the call tree");
    if (!has_measures)
        return fail(err, "this call tree has no Exclusive column; show one and export it again");
    return profile_has_data(builder_profile(out)) ||
           fail(err, "this call tree has no row with a level, a function and numbers");
}

const Importer visual_studio_importer = { "Visual Studio CSV", probe_call_tree, read_call_tree,
                                          TAKES_NOTHING };
