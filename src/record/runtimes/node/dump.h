/* Follows the jitdump in which V8 tells of its code, with times and source positions. */
#ifndef PROWL_RECORD_RUNTIMES_NODE_DUMP_H
#define PROWL_RECORD_RUNTIMES_NODE_DUMP_H

#include <sys/types.h>

#include "record/runtimes/node/code.h"
#include "symbols/jitdump.h"

/* All zeros is one that has not been found. */
typedef struct {
    Jitdump file;
    bool is_ours; /* and so is emptied as it is read */
} NodeDump;

/* Looks among the files that the process has open, or once it has gone, in the agent's folder. */
bool dump_find(NodeDump *dump, pid_t pid, const char *folder);

/* Adds the whole records that are new. */
void dump_follow(NodeDump *dump, ScriptCode *code);

#endif
