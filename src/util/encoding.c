/* Turns UTF-16, as Windows tools save it, into UTF-8. */
#include <iconv.h>
#include <inttypes.h>

#include "util/memory.h"
#include "util/source_filter.h"

enum { MARK_AND_CHARACTER = 6 };

typedef struct {
    Filter filter;
    iconv_t converter;
} Encoding;

static size_t encoding_read(Filter *filter, Source *input, char *out, size_t room, Error *damage)
{
    Slice ahead = source_peek(input, MARK_AND_CHARACTER);
    char *in = (char *)ahead.data; /* iconv only reads it */
    size_t in_left = ahead.length, out_left = room;

    if (ahead.length == 0)
        return 0;
    iconv(((Encoding *)filter)->converter, &in, &in_left, &out, &out_left);
    source_skip(input, ahead.length - in_left);
    if (out_left == room && in_left)
        fail(damage, "the UTF-16 text is damaged at byte %" PRIu64, source_offset(input));
    return room - out_left;
}

static void encoding_destroy(Filter *filter)
{
    iconv_close(((Encoding *)filter)->converter);
    free(filter);
}

Filter *utf16_filter_new(void)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");

    if ((intptr_t)converter == -1)
        return NULL;

    Encoding *result = xcalloc(1, sizeof *result);
    *result = (Encoding){ { encoding_read, encoding_destroy }, converter };
    return &result->filter;
}
