#include "import/whole.h"

Slice peek_whole(Source *in, Builder *out, size_t held_per_byte)
{
    Slice bytes = slice_of("");

    for (size_t had = SIZE_MAX; bytes.length != had;) {
        had = bytes.length;
        bytes = source_peek(in, had + 1);
        if (!builder_can_hold(out, held_per_byte * bytes.length))
            return slice_of("");
    }
    return bytes;
}
