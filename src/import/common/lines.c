#include "import/common/lines.h"

#include <inttypes.h>

enum { MOST_DECIMALS = 6 };

void skip_line(Skipped *skipped, const Source *in)
{
    if (skipped->count++ == 0)
        skipped->first = source_line_number(in);
}

void warn_of_skipped(const Skipped *skipped, Builder *out, const char *expected)
{
    if (skipped->count == 1)
        builder_warn(out, "line %" PRIu64 " is not %s, and was skipped", skipped->first, expected);
    else if (skipped->count)
        builder_warn(out, "line %" PRIu64 " is not %s; it and %" PRIu64 " more were skipped",
                     skipped->first, expected, skipped->count - 1);
}

void warn_of_cut(const Source *in, Builder *out)
{
    builder_warn_of_damage(out,
                           "the file ends in the middle of line %" PRIu64 "; was it cut short?",
                           source_line_number(in));
}

/* Binary data has NULs early, among other control bytes; a name may have a stray one. */
static bool is_binary(Slice head)
{
    enum { TELLING_BYTES = 1024, MOST_STRAY = 2 };
    Slice start = slice_head(head, TELLING_BYTES);
    size_t controls = 0;

    for (size_t i = 0; i < start.length; i++)
        controls += (unsigned char)start.data[i] < '\t';
    return slice_find_last(start, '\0') != SLICE_NOT_FOUND &&
           (controls > MOST_STRAY || !slice_contains(start, "\n"));
}

Slice whole_lines(Slice head)
{
    if (is_binary(head))
        return slice_of("");
    return head.length < PROBE_BYTES ? head : slice_head(head, slice_find_last(head, '\n'));
}

Slice without_noise(Slice line, Text *clean)
{
    static const char no_break_space[] = "\xc2\xa0";

    if (!memchr(line.data, '\0', line.length) && !memchr(line.data, '\033', line.length) &&
        !memchr(line.data, (unsigned char)no_break_space[0], line.length))
        return line;
    for (clean->count = 0; line.length;) {
        if (take_prefix(&line, no_break_space)) {
            array_push(clean, ' ');
            continue;
        }
        if (take_prefix(&line, "\033[")) {
            while (line.length && (is_digit(line.data[0]) || line.data[0] == ';'))
                line = slice_tail(line, 1);
        } else if (line.data[0]) {
            array_push(clean, line.data[0]);
        }
        line = slice_tail(line, 1);
    }
    return text_slice(clean);
}

Slice take_last_word(Slice *text)
{
    Slice rest = slice_trim(*text);
    size_t start = rest.length;

    while (start && !is_blank(rest.data[start - 1]))
        start--;
    *text = slice_trim(slice_head(rest, start));
    return slice_tail(rest, start);
}

bool parse_line_number(Slice text, uint32_t *line)
{
    uint64_t number;

    if (!take_digits(&text, 10, &number) || text.length || number > UINT32_MAX)
        return false;
    *line = (uint32_t)number;
    return true;
}

uint32_t take_line_suffix(Slice *path)
{
    size_t colon = slice_find_last(*path, ':');
    uint32_t line = 0;

    if (colon != SLICE_NOT_FOUND && parse_line_number(slice_tail(*path, colon + 1), &line))
        path->length = colon;
    return line;
}

static uint8_t decimals_needed(Slice number)
{
    uint8_t decimals = MOST_DECIMALS;
    int64_t value;

    if (!parse_scaled(number, MOST_DECIMALS, &value))
        return 0;
    for (; decimals && value % 10 == 0; decimals--)
        value /= 10;
    return decimals;
}

bool add_decimal(Builder *out, Sample where, int metric, Slice number)
{
    int64_t value;

    if (metric == NO_METRIC)
        return true;
    builder_raise_decimals(out, metric, decimals_needed(number));
    if (!parse_scaled(number, builder_profile(out)->metrics[metric].decimals, &value))
        return false;
    builder_add(out, where, metric, value);
    return true;
}
