#include "import/common/whole.h"

Slice peek_whole(Source *in, Builder *out, size_t held_per_byte)
{
    Slice bytes = source_peek(in, SIZE_MAX);

    return builder_can_hold(out, (held_per_byte - 1) * bytes.length) ? bytes : slice_of("");
}
