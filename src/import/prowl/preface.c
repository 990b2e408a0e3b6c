#include "import/prowl/preface.h"

#include "import/prowl/chunk.h"
#include "import/prowl/decoder.h"
#include "util/source.h"

enum { PREFACE_BYTES = 64 << 10 };

Profile *log_preface(const char *path)
{
    Error ignored;
    Profile *profile = profile_new();
    Source *source = source_open(path, (Watcher){ 0 }, &ignored);
    Slice head = source ? source_peek(source, PREFACE_BYTES) : slice_of(NULL);
    Chunk chunk;

    if (chunk_scan(head, &chunk) == CHUNK_WHOLE) {
        Builder *builder = builder_new(profile, 0);
        Decoder *decoder = decoder_new(builder);

        decoder_feed(decoder, slice_head(head, chunk.length));
        decoder_free(decoder);
        builder_free(builder);
    }
    source_free(source);
    return profile;
}
