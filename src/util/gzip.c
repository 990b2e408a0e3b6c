/* Inflates gzip, including files of several members, as `cat a.gz b.gz` makes. */
#include <inttypes.h>
#include <isa-l/igzip_lib.h>

#include "util/memory.h"
#include "util/source_filter.h"

typedef enum { MEMBER_GOES_ON, MEMBER_ENDED, MEMBER_DAMAGED } Progress;

typedef struct {
    Filter filter;
    struct inflate_state stream;
    Progress progress;
} Gzip;

static Progress inflate_some(struct inflate_state *stream)
{
    if (isal_inflate(stream) < 0)
        return MEMBER_DAMAGED;
    return stream->block_state == ISAL_BLOCK_FINISH ? MEMBER_ENDED : MEMBER_GOES_ON;
}

static size_t gzip_read(Filter *filter, Source *input, char *out, size_t room, Error *damage)
{
    enum { MEMBER_HEADER_BYTES = 64 << 10 }; /* ISA-L loses its place in one that comes in parts */
    Gzip *gzip = (Gzip *)filter;
    struct inflate_state *stream = &gzip->stream;
    size_t made = 0;

    while (made == 0 && !damage->message[0]) {
        Slice ahead = source_peek(input, gzip->progress == MEMBER_ENDED ? MEMBER_HEADER_BYTES : 1);

        if (gzip->progress == MEMBER_ENDED) {
            if (!slice_starts(ahead, "\x1f\x8b"))
                break;
            isal_inflate_init(stream);
            stream->crc_flag = ISAL_GZIP;
        }
        stream->next_in = (uint8_t *)ahead.data;
        stream->avail_in = (uint32_t)ahead.length;
        stream->next_out = (uint8_t *)out;
        stream->avail_out = (uint32_t)room;
        gzip->progress = inflate_some(stream);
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
    free(filter);
}

Filter *gzip_filter_new(void)
{
    Gzip *gzip = xcalloc(1, sizeof *gzip);

    gzip->filter = (Filter){ gzip_read, gzip_destroy };
    gzip->progress = MEMBER_ENDED;
    return &gzip->filter;
}
