#include "import/common/csv.h"

enum { GROUP_DIGITS = 3, MOST_CELLS = 1024 };

/* Takes what follows the opening quote, up to and with the closing one. */
static bool take_quoted(Slice *line, Text *out)
{
    for (;;) {
        size_t quote = slice_find(*line, "\"");

        if (quote == SLICE_NOT_FOUND)
            return false;
        text_add(out, slice_head(*line, quote));
        *line = slice_tail(*line, quote + 1);
        if (!take_prefix(line, "\""))
            return true;
        array_push(out, '"');
    }
}

bool csv_split(CsvRow *row, Slice line)
{
    row->cells.count = row->unquoted.count = 0;
    /* Cells point into this text, so it must not move. */
    array_reserve(&row->unquoted, line.length + 1);
    while (line.length && row->cells.count < MOST_CELLS) {
        size_t start = row->unquoted.count;

        while (take_prefix(&line, " "))
            continue;
        if (take_prefix(&line, "\"") && !take_quoted(&line, &row->unquoted))
            return false;
        text_add(&row->unquoted, take_until(&line, row->separator));
        array_push(&row->cells, slice_trim(slice_tail(text_slice(&row->unquoted), start)));
    }
    return true;
}

Slice csv_cell(const CsvRow *row, size_t column)
{
    return column < row->cells.count ? row->cells.items[column] : slice_of("");
}

void csv_free(CsvRow *row)
{
    array_free(&row->cells);
    array_free(&row->unquoted);
}

char decimal_mark_of(Slice text)
{
    size_t point = slice_find_last(text, '.'), comma = slice_find_last(text, ',');
    bool both = point != SLICE_NOT_FOUND && comma != SLICE_NOT_FOUND;
    size_t mark = both ? MAX(point, comma) : MIN(point, comma), before = 0, after = 0;

    if (mark == SLICE_NOT_FOUND)
        return '\0';
    while (before < mark && is_digit(text.data[mark - before - 1]))
        before++;
    while (mark + after + 1 < text.length && is_digit(text.data[mark + after + 1]))
        after++;

    bool could_group = after == GROUP_DIGITS && before > 0 && before <= GROUP_DIGITS &&
                       text.data[0] != '0' && mark + after + 1 == text.length;
    return (char)(both || !could_group ? text.data[mark] : '\0');
}

static bool take_group_mark(Slice *text)
{
    /* The last three are no-break spaces and a typographic apostrophe. */
    static const char *const marks[] = { ",", ".", " ", "'", "\u00a0", "\u202f", "\u2019" };

    for (size_t i = 0; i < LENGTH(marks); i++)
        if (take_prefix(text, marks[i]))
            return true;
    return false;
}

bool parse_grouped(Slice text, char decimal_mark, int decimals, int64_t *value)
{
    char plain[64];
    size_t length = 0;
    char mark = decimal_mark_of(text);

    if (mark)
        decimal_mark = mark;
    for (; text.length && length < sizeof plain; text = slice_tail(text, 1)) {
        char c = text.data[0];

        if (c != decimal_mark && length && take_group_mark(&text)) {
            if (text.length < GROUP_DIGITS || !is_digit(text.data[1]) || !is_digit(text.data[0]))
                return false;
            c = text.data[0];
        }
        plain[length++] = (char)(c == decimal_mark ? '.' : c);
    }
    return text.length == 0 && parse_scaled((Slice){ plain, length }, decimals, value);
}
