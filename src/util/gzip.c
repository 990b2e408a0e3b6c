/*
 * Inflates gzip, including files of several members, as `cat a.gz b.gz` makes. ISA-L does it twice
 * as fast as zlib, where it is installed.
 */
#include <inttypes.h>

#ifdef HAVE_ISAL
#include <isa-l/igzip_lib.h>
#else
#define ZLIB_CONST
#include <zlib.h>
#endif

#include "util/memory.h"
#include "util/source_filter.h"

typedef enum { MEMBER_GOES_ON, MEMBER_ENDED, MEMBER_DAMAGED } Progress;

/* Both libraries name the fields for input and output alike. */
#ifdef HAVE_ISAL
typedef struct inflate_state Inflater;

static void stream_begin(Inflater *stream)
{
    isal_inflate_init(stream);
    stream->crc_flag = ISAL_GZIP;
}

static Progress stream_inflate(Inflater *stream)
{
    if (isal_inflate(stream) < 0)
        return MEMBER_DAMAGED;
    return stream->block_state == ISAL_BLOCK_FINISH ? MEMBER_ENDED : MEMBER_GOES_ON;
}

static void stream_end(Inflater *stream)
{
    (void)stream;
}
#else
typedef z_stream Inflater;

/* If this fails, so does inflating. */
static void stream_begin(Inflater *stream)
{
    enum { GZIP_WRAPPER = 16 };

    inflateInit2(stream, MAX_WBITS + GZIP_WRAPPER);
}

static Progress stream_inflate(Inflater *stream)
{
    int status = inflate(stream, Z_NO_FLUSH);

    if (status == Z_STREAM_END)
        return MEMBER_ENDED;
    return status == Z_OK || status == Z_BUF_ERROR ? MEMBER_GOES_ON : MEMBER_DAMAGED;
}

static void stream_end(Inflater *stream)
{
    inflateEnd(stream);
}
#endif

typedef struct {
    Filter filter;
    Inflater stream;
    Progress progress;
} Gzip;

static size_t gzip_read(Filter *filter, Source *input, char *out, size_t room, Error *damage)
{
    enum { MEMBER_HEADER_BYTES = 64 << 10 }; /* ISA-L loses its place in one that comes in parts */
    Gzip *gzip = (Gzip *)filter;
    Inflater *stream = &gzip->stream;
    size_t made = 0;

    while (made == 0 && !damage->message[0]) {
        Slice ahead = source_peek(input, gzip->progress == MEMBER_ENDED ? MEMBER_HEADER_BYTES : 1);

        if (gzip->progress == MEMBER_ENDED) {
            if (!slice_starts(ahead, "\x1f\x8b"))
                break;
            stream_end(stream);
            stream_begin(stream);
        }
        stream->next_in = (uint8_t *)ahead.data;
        stream->avail_in = (uint32_t)ahead.length;
        stream->next_out = (uint8_t *)out;
        stream->avail_out = (uint32_t)room;
        gzip->progress = stream_inflate(stream);
        source_skip(input, ahead.length - stream->avail_in);
        made = room - stream->avail_out;

        bool starved = gzip->progress == MEMBER_GOES_ON && ahead.length == 0 && made == 0;
        if (starved || gzip->progress == MEMBER_DAMAGED)
            fail(damage, "the gzip stream %s at byte %" PRIu64,
                 starved ? "is cut short" : "is damaged", source_offset(input));
    }
    return made;
}

static void gzip_destroy(Filter *filter)
{
    stream_end(&((Gzip *)filter)->stream);
    free(filter);
}

Filter *gzip_filter_new(void)
{
    Gzip *gzip = xcalloc(1, sizeof *gzip);

    gzip->filter = (Filter){ gzip_read, gzip_destroy };
    gzip->progress = MEMBER_ENDED;
    return &gzip->filter;
}
