/* Inflates gzip, including files of several members, as `cat a.gz b.gz` makes. */
#include <inttypes.h>

#define ZLIB_CONST
#include <zlib.h>

#include "util/filter.h"
#include "util/memory.h"

typedef struct {
    Filter filter;
    z_stream stream;
    bool between_members;
} Gzip;

static size_t gzip_read(Filter *filter, Source *input, char *out, size_t room, Error *damage)
{
    Gzip *gzip = (Gzip *)filter;
    z_stream *stream = &gzip->stream;

    stream->next_out = (Bytef *)out;
    stream->avail_out = (uInt)room;
    while (stream->avail_out == room && !damage->message[0]) {
        Slice ahead = source_peek(input, gzip->between_members ? 2 : 1);

        if (gzip->between_members) {
            if (!slice_starts(ahead, "\x1f\x8b"))
                break;
            inflateReset(stream);
        }
        stream->next_in = (const Bytef *)ahead.data;
        stream->avail_in = (uInt)ahead.length;

        int status = inflate(stream, Z_NO_FLUSH);
        source_skip(input, ahead.length - stream->avail_in);
        gzip->between_members = status == Z_STREAM_END;
        if (status != Z_OK && status != Z_STREAM_END)
            fail(damage, "the gzip stream %s at byte %" PRIu64,
                 ahead.length ? "is damaged" : "is cut short", source_offset(input));
    }
    return room - stream->avail_out;
}

static void gzip_destroy(Filter *filter)
{
    inflateEnd(&((Gzip *)filter)->stream);
    free(filter);
}

Filter *gzip_filter_new(void)
{
    enum { GZIP_WRAPPER = 16 };
    Gzip *gzip = xcalloc(1, sizeof *gzip);

    gzip->filter = (Filter){ gzip_read, gzip_destroy };
    if (inflateInit2(&gzip->stream, MAX_WBITS + GZIP_WRAPPER) == Z_OK)
        return &gzip->filter;
    free(gzip);
    return NULL;
}
