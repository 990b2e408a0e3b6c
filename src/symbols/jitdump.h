/* Reads the jitdump in which a compiler tells of its code, also while that is being written. */
#ifndef PROWL_SYMBOLS_JITDUMP_H
#define PROWL_SYMBOLS_JITDUMP_H

#include <sys/types.h>

#include "symbols/generated_code.h"
#include "util/text.h"

#define JITDUMP_MAGIC "DTiJ"

/* All zeros is one that is not open. */
typedef struct {
    bool is_open;
    int fd;
    off_t offset; /* how far it has been read */
    Text unread;
    size_t used;    /* of `unread` */
    Text positions; /* the latest record of source lines, which comes before its body */
} Jitdump;

/* `access` is O_RDONLY or O_RDWR. False unless it is a regular file. */
bool jitdump_open(Jitdump *dump, const char *path, int access);
void jitdump_close(Jitdump *dump);

/* Adds the next body, and tells where it starts. False if there is no whole one yet. */
bool jitdump_add_body(Jitdump *dump, GeneratedCode *code, uint64_t *start);

#endif
