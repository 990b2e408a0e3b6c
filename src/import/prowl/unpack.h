/* Takes a chunk's records apart. That needs nothing from other chunks, so any thread can do it. */
#ifndef PROWL_IMPORT_PROWL_UNPACK_H
#define PROWL_IMPORT_PROWL_UNPACK_H

#include "import/prowl/chunk.h"
#include "util/text.h"

/* All zeros is empty. */
typedef struct {
    Text plain;

    /*
     * Record after record: its kind, the number of its fields, and those. A string's fields are the
     * offset and length of its text in `plain`. Kinds that this prowl does not know are left out.
     */
    ARRAY(uint64_t) numbers;
    bool whole; /* else they stop where the chunk makes no sense */
} Unpacked;

/* Replaces what `out` held. */
void unpack_chunk(const Chunk *chunk, Unpacked *out);
void unpacked_free(Unpacked *unpacked);

#endif
