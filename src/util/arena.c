#include "util/arena.h"

#include "util/memory.h"

enum { BLOCK_BYTES = 64 << 10 };

struct ArenaBlock {
    struct ArenaBlock *next;
    char data[];
};

const char *arena_copy(Arena *arena, Slice text)
{
    size_t size = text.length + 1;

    if (size > arena->room) {
        size_t room = MAX(size, BLOCK_BYTES);
        struct ArenaBlock *block = xresize(NULL, 1, sizeof *block + room);

        block->next = arena->blocks;
        *arena = (Arena){ block, room, arena->bytes + room };
    }
    arena->room -= size;

    char *copy = arena->blocks->data + arena->room;
    if (text.length)
        memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    return copy;
}

void arena_free(Arena *arena)
{
    while (arena->blocks) {
        struct ArenaBlock *next = arena->blocks->next;

        free(arena->blocks);
        arena->blocks = next;
    }
    *arena = (Arena){ 0 };
}
