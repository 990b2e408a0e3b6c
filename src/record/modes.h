/* What can be recorded. Each mode means the same under every runtime. */
#ifndef PROWL_RECORD_MODES_H
#define PROWL_RECORD_MODES_H

#include <stddef.h>
#include <stdint.h>

typedef enum {
    MODE_SAMPLE = 1 << 0,
    MODE_CALLS = 1 << 1,
    MODE_ALLOC = 1 << 2,
    MODE_HEAP = 1 << 3, /* recorders snapshot by themselves at a period's end and at exit */
    MODE_LIFETIME = 1 << 4,
    EVERY_MODE = (1 << 5) - 1,
} Mode;

/* Mode bits. */
typedef uint32_t Modes;

/* Of the mode with that bit's index; NULL after the last. */
static inline const char *mode_name(size_t index)
{
    static const char *const names[] = { "sample", "calls", "alloc", "heap", "lifetime" };

    return index < sizeof names / sizeof *names ? names[index] : NULL;
}

#endif
