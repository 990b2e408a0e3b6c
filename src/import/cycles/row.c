#include "import/cycles/row.h"

#include <ctype.h>

#include "import/common/csv.h"
#include "import/common/lines.h"

enum { MOST_CELLS = 32 };

/* A blank stands for any run of blanks. */
static const char separators[] = { '\t', ';', ',', ' ' };

typedef struct {
    Slice items[MOST_CELLS];
    int count;
} Cells;

/* Whether a `<` after this text opens a template's arguments, and is no event or operator. */
static bool may_take_arguments(Slice before)
{
    return before.length && !slice_ends(before, "operator") &&
           (isalnum((unsigned char)before.data[before.length - 1]) || slice_ends(before, "_"));
}

/* Separators inside quotes, or inside a function's parentheses or angle brackets, do not count. */
static Slice take_cell(Slice *line, char separator)
{
    size_t length = 0, parentheses = 0, angles = 0;
    bool quoted = false;

    if (separator == ' ')
        take_blanks(line);
    for (; length < line->length; length++) {
        char c = line->data[length];

        if (c == '"')
            quoted = !quoted;
        else if (quoted)
            continue;
        else if (c == '(')
            parentheses++;
        else if (c == ')' && parentheses)
            parentheses--;
        else if (c == '<' && may_take_arguments(slice_head(*line, length)))
            angles++;
        else if (c == '>' && angles)
            angles--;
        else if (!parentheses && !angles && (c == separator || (separator == ' ' && is_blank(c))))
            break;
    }

    Slice cell = slice_trim(slice_head(*line, length));
    *line = slice_tail(*line, length + 1);
    if (cell.length >= 2 && cell.data[0] == '"' && cell.data[cell.length - 1] == '"')
        cell = slice_trim((Slice){ cell.data + 1, cell.length - 2 });
    return cell;
}

static void split(Slice line, char separator, Cells *cells)
{
    for (cells->count = 0; line.length && cells->count < MOST_CELLS; cells->count++)
        cells->items[cells->count] = take_cell(&line, separator);
}

static Slice cell_at(const Cells *cells, int column)
{
    return column >= 0 && column < cells->count ? cells->items[column] : slice_of("");
}

static bool is_any_of(Slice text, const char *const *words)
{
    for (; *words; words++)
        if (slice_is_nocase(text, *words))
            return true;
    return false;
}

/* Goes by the first word, so that "Cycle count" and "function_name" are understood. */
static bool names_field(Slice title, RowField field)
{
    static const char *const words[FIELD_KINDS][6] = {
        [FIELD_CYCLES] = { "cycles", "cycle", "counter", "ticks", "cyccnt" },
        [FIELD_EVENT] = { "event" },
        [FIELD_FUNCTION] = { "function", "func", "address" },
        [FIELD_CONTEXT] = { "context", "task", "thread" },
    };
    size_t length = 0;

    while (length < title.length && !strchr(" _-([:", title.data[length]))
        length++;
    return is_any_of(slice_head(title, length), words[field]);
}

static int find_column(const Cells *titles, RowField field)
{
    static const char *const usual[FIELD_KINDS] = { "cycles", "event", "function", "context" };
    int found = -1;

    for (int column = titles->count; column-- > 0;) {
        if (slice_is_nocase(titles->items[column], usual[field]))
            return column;
        if (names_field(titles->items[column], field))
            found = column;
    }
    return found;
}

/* LINE_OTHER if the line is no heading. */
static LineKind parse_heading(Slice line, char separator, RowLayout *layout)
{
    RowLayout found = { .separator = separator };
    int missing = 0;
    Cells titles;

    if (take_prefix(&line, "#"))
        take_blanks(&line);
    split(line, separator, &titles);
    for (RowField field = 0; field < FIELD_KINDS; field++) {
        found.columns[field] = find_column(&titles, field);
        missing += found.columns[field] < 0 && field != FIELD_CONTEXT;
    }
    if (missing)
        return missing == 1 && separator != ' ' ? LINE_SHORT_HEADING : LINE_OTHER;
    found.function_is_last = found.columns[FIELD_FUNCTION] == titles.count - 1;
    *layout = found;
    return LINE_HEADING;
}

/* A spreadsheet's 1.234E+03 is exact, but its 4.29497E+09 has lost digits. */
static bool lost_digits(Slice text)
{
    size_t mark = MIN(slice_find(text, "E"), slice_find(text, "e"));
    int64_t exponent;

    return mark != SLICE_NOT_FOUND && parse_scaled(slice_tail(text, mark + 1), 0, &exponent) &&
           exponent > (int64_t)mark - 2;
}

static bool parse_counter(Slice text, uint64_t *counter)
{
    enum { DECIMALS = 6, ONE = 1000000 };
    int64_t scaled;

    if (parse_unsigned(text, counter))
        return true;
    if (lost_digits(text) || !parse_grouped(text, '\0', DECIMALS, &scaled) || scaled % ONE ||
        scaled / ONE < INT32_MIN)
        return false;
    /* printf's %d makes the upper half of a 32-bit counter negative. */
    *counter = scaled < 0 ? (uint32_t)(scaled / ONE) : (uint64_t)(scaled / ONE);
    return true;
}

/* With blanks as separators, a name such as `operator new` spreads over several cells. */
static Slice function_cell(const RowLayout *layout, const Cells *cells)
{
    int column = layout->columns[FIELD_FUNCTION];
    Slice name = cell_at(cells, column), last = cell_at(cells, cells->count - 1);

    if (layout->function_is_last && layout->separator == ' ' && name.length && last.length)
        name.length = (size_t)(last.data + last.length - name.data);
    return name;
}

static LineKind parse_row(const RowLayout *layout, Slice line, CycleRow *row)
{
    static const char *const entries[] = { "enter", "entry", "e", ">", NULL };
    static const char *const exits[] = { "exit", "leave", "x", "<", NULL };
    Cells cells;

    split(line, layout->separator, &cells);

    Slice event = cell_at(&cells, layout->columns[FIELD_EVENT]);
    row->is_entry = is_any_of(event, entries);
    row->cycles = cell_at(&cells, layout->columns[FIELD_CYCLES]);
    row->function = function_cell(layout, &cells);
    row->context = cell_at(&cells, layout->columns[FIELD_CONTEXT]);
    if (!row->function.length || !(row->is_entry || is_any_of(event, exits)))
        return LINE_OTHER;
    return parse_counter(row->cycles, &row->counter) ? LINE_ROW : LINE_BAD_COUNTER;
}

/* Terminal programs can stamp each line, as in "[12:00:01.250] ". */
static Slice without_stamp(Slice line)
{
    Slice rest = slice_trim(line);

    if (!take_prefix(&rest, "[") || !slice_contains(rest, "]"))
        return line;

    Slice stamp = slice_trim(take_until(&rest, ']'));
    return stamp.length && is_digit(stamp.data[0]) ? slice_trim(rest) : line;
}

static bool is_empty(Slice line)
{
    for (size_t i = 0; i < line.length; i++)
        if (!is_blank(line.data[i]) && !strchr(",;\"", line.data[i]))
            return false;
    return true;
}

LineKind parse_trace_line(RowLayout *layout, Slice line, Text *scratch, CycleRow *row)
{
    line = without_stamp(without_noise(line, scratch));

    LineKind kind = layout->separator ? parse_row(layout, line, row) : LINE_OTHER;
    if (kind != LINE_OTHER)
        return kind;
    for (size_t i = 0; i < LENGTH(separators); i++) {
        RowLayout plain = { separators[i], { 0, 1, 2, 3 }, false };

        kind = parse_heading(line, separators[i], layout);
        if (kind != LINE_OTHER)
            return kind;
        if (!layout->separator && parse_row(&plain, line, row) == LINE_ROW) {
            *layout = plain;
            return LINE_ROW;
        }
    }
    return is_empty(line) || slice_starts(slice_trim(line), "#") ? LINE_EMPTY : LINE_OTHER;
}
