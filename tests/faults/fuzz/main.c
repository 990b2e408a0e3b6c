/* The libFuzzer entry point. $FUZZ_TARGET names the target; scripts/fuzz sets it. */
#include <stdlib.h>

#include "../feed.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    feed(getenv("FUZZ_TARGET"), (Slice){ (const char *)data, size });
    return 0;
}
