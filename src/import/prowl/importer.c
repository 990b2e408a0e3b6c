/* Reads a whole .prowl log. */
#include <fcntl.h>
#include <unistd.h>

#include "import/formats.h"
#include "import/prowl/chunk.h"
#include "import/prowl/decoder.h"
#include "log/format.h"

/* Enough chunks to keep the decoder's threads busy, and few enough to show a first screen soon. */
enum { STRIDE_BYTES = 1 << 20 };

/* A log's first bytes can be damaged. An archive of one looks the same, but for its signature. */
static Match probe(Slice head)
{
    Chunk first;

    if (slice_starts(head, LOG_MAGIC))
        return MATCH_CERTAIN;
    return !has_foreign_signature(head) && chunk_scan(head, &first) == CHUNK_DAMAGED &&
                   slice_starts(slice_tail(head, first.length), LOG_MAGIC)
               ? MATCH_POSSIBLE
               : MATCH_NONE;
}

static bool is_still_written(const Source *in)
{
    int fd = source_path(in) ? open(source_path(in), O_RDONLY | O_CLOEXEC) : -1;

    if (fd < 0)
        return false;

    bool written = log_has_writer(fd);
    close(fd);
    return written;
}

static bool read_log(Source *in, Builder *out, const ImportOptions *options, Error *err)
{
    Decoder *decoder = decoder_new(out);
    bool still_written = is_still_written(in);
    size_t stride = source_path(in) ? STRIDE_BYTES : 1; /* a pipe may be slow to bring more */
    size_t unused = 0;

    if (options->to)
        builder_keep_detail(out, options->from, options->to);
    if (options->costs_only)
        decoder_keep_costs_only(decoder);
    for (Slice ahead;
         decoder_ok(decoder, err) && (ahead = source_peek(in, unused + stride)).length > unused;) {
        size_t used = decoder_feed(decoder, ahead);

        source_skip(in, used);
        unused = ahead.length - used;
    }
    decoder_finish(decoder, unused, still_written);

    bool understood = decoder_ok(decoder, err);
    decoder_free(decoder);
    return understood;
}

const Importer prowl_importer = { "prowl", probe, read_log, TAKES_SYMBOLS };
