/* What --slow asks for, as prowl passes it to its agents. */
#ifndef PROWL_RECORD_SLOW_H
#define PROWL_RECORD_SLOW_H

#include <stdint.h>

#include "util/error.h"

enum { MOST_SLOW_NAMES = 16, SLOW_NAME_BYTES = 1000 };

typedef struct {
    char name[SLOW_NAME_BYTES];
    int64_t least;        /* 0 keeps the slowest, however quick */
    bool serves_requests; /* a recorder asked for it, to give requests their trees */
} SlowWish;

/* How many calls are kept in each period. */
enum { SLOWEST_KEPT = 20, MOST_SLOW_KEPT = 1000 };

static inline uint32_t slow_calls_kept(const SlowWish *wish)
{
    return wish->least ? MOST_SLOW_KEPT : SLOWEST_KEPT;
}

/* From NAME or NAME:DURATION. */
bool slow_parse(const char *text, SlowWish *wish, Error *err);

#endif
