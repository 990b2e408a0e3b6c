/* Follows the jitdump in which V8 tells of its code, with times and source positions. */
#ifndef PROWL_RECORD_RUNTIMES_NODE_JITDUMP_H
#define PROWL_RECORD_RUNTIMES_NODE_JITDUMP_H

#include <sys/types.h>

#include "record/runtimes/node/code.h"
#include "util/text.h"

/* All zeros is one that has not been found. */
typedef struct {
    bool is_open, is_ours; /* and so is emptied as it is read */
    int fd;
    off_t offset;
    Text unread;    /* the start of a record */
    Text positions; /* the record that belongs to the next body */
} Jitdump;

/* Looks among the files that the process has open, or once it has gone, in the agent's folder. */
bool jitdump_find(Jitdump *dump, pid_t pid, const char *folder);

/* Adds the whole records that are new. */
void jitdump_read(Jitdump *dump, ScriptCode *code);
void jitdump_close(Jitdump *dump);

#endif
