/* Decompresses zstd, including files of several frames. */
#include <inttypes.h>
#include <zstd.h>

#include "util/memory.h"
#include "util/source_filter.h"

typedef struct {
    Filter filter;
    ZSTD_DStream *stream;
    bool within_frame;
} Zstd;

static size_t zstd_read(Filter *filter, Source *input, char *out, size_t room, Error *damage)
{
    Zstd *zstd = (Zstd *)filter;
    ZSTD_outBuffer made = { .size = room };

    made.dst = out;
    while (made.pos == 0 && !damage->message[0]) {
        Slice ahead = source_peek(input, 1);
        ZSTD_inBuffer given = { ahead.data, ahead.length, 0 };

        if (ahead.length == 0 && !zstd->within_frame)
            break;

        size_t wanted = ZSTD_decompressStream(zstd->stream, &made, &given);
        source_skip(input, given.pos);
        zstd->within_frame = wanted != 0;
        if (ZSTD_isError(wanted))
            fail(damage, "the zstd stream is damaged at byte %" PRIu64 " (%s)",
                 source_offset(input), ZSTD_getErrorName(wanted));
        else if (zstd->within_frame && ahead.length == 0 && made.pos == 0)
            fail(damage, "the zstd stream is cut short at byte %" PRIu64, source_offset(input));
    }
    return made.pos;
}

static void zstd_destroy(Filter *filter)
{
    ZSTD_freeDStream(((Zstd *)filter)->stream);
    free(filter);
}

Filter *zstd_filter_new(void)
{
    ZSTD_DStream *stream = ZSTD_createDStream();

    if (!stream)
        return NULL;

    Zstd *zstd = xcalloc(1, sizeof *zstd);
    *zstd = (Zstd){ { zstd_read, zstd_destroy }, stream, false };
    return &zstd->filter;
}
