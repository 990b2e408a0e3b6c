/* Strings that live and die together, and never move. */
#ifndef PROWL_UTIL_ARENA_H
#define PROWL_UTIL_ARENA_H

#include "util/slice.h"

/* All zeros is empty. */
typedef struct {
    struct ArenaBlock *blocks;
    size_t room;  /* unused bytes in the newest block */
    size_t bytes; /* held in all */
} Arena;

/* A copy that ends with NUL. */
const char *arena_copy(Arena *arena, Slice text);
void arena_free(Arena *arena);

#endif
