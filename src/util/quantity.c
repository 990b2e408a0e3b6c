#include "util/quantity.h"

#include "util/memory.h"

bool take_prefixed(Slice *text, double base, uint64_t *value)
{
    static const char prefixes[] = { 'k', 'm', 'g', 't' };
    int64_t millionths;

    if (!take_scaled(text, 6, &millionths))
        return false;
    take_blanks(text);

    double amount = (double)millionths / 1e6;
    const char *prefix =
        text->length ? memchr(prefixes, *text->data | 0x20, sizeof prefixes) : NULL;
    for (const char *step = prefixes; prefix && step <= prefix; step++)
        amount *= base;
    *text = slice_tail(*text, prefix != NULL);
    if (amount < 1 || amount > 1e18)
        return false;
    *value = (uint64_t)(amount + 0.5);
    return true;
}

bool parse_size(Slice text, uint64_t *bytes, Error *err)
{
    Slice rest = text;

    return (take_prefixed(&rest, 1024, bytes) &&
            (rest.length == 0 || slice_is_nocase(rest, "b") || slice_is_nocase(rest, "ib"))) ||
           fail(err, "'%.*s' is not a size such as 500M or 4G", SLICE_SHOWN(text));
}

bool parse_duration(Slice text, int64_t *nanoseconds, Error *err)
{
    static const struct {
        const char *name;
        int decimals;
    } units[] = { { "ns", 0 }, { "us", 3 }, { "µs", 3 }, { "ms", 6 }, { "s", 9 } };

    for (size_t i = 0; i < LENGTH(units); i++) {
        Slice number = slice_trim(slice_head(text, text.length - strlen(units[i].name)));

        if (slice_ends(text, units[i].name) &&
            parse_scaled(number, units[i].decimals, nanoseconds) && *nanoseconds > 0)
            return true;
    }
    return fail(err, "'%.*s' is not a duration such as 500ms or 2s", SLICE_SHOWN(text));
}
