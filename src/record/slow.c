#include "record/slow.h"

#include "util/memory.h"
#include "util/quantity.h"
#include "util/slice.h"

/* Mono's and C++'s names have colons of their own, but no part of a name starts as a number. */
static bool is_duration(Slice text)
{
    if (!take_prefix(&text, "-"))
        take_prefix(&text, ".");
    return text.length == 0 || is_digit(*text.data);
}

bool slow_parse(const char *text, SlowWish *wish, Error *err)
{
    Slice name = slice_trim(slice_of(text));
    size_t colon = slice_find_last(name, ':');

    *wish = (SlowWish){ .least = 0 };
    if (colon != SLICE_NOT_FOUND && is_duration(slice_trim(slice_tail(name, colon + 1)))) {
        Slice duration = slice_trim(slice_tail(name, colon + 1));

        if (!parse_duration(duration, &wish->least, err))
            return false;
        name = slice_trim(slice_head(name, colon));
    }
    if (name.length == 0 || name.length >= sizeof wish->name)
        return fail(err,
                    "expected a function's name of under %d bytes, as in Handle or Handle:50ms",
                    SLOW_NAME_BYTES);
    memcpy(wish->name, name.data, name.length);
    return true;
}
