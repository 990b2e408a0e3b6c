/* What has been defined in the log already. For the control thread. */
#ifndef PROWL_RECORD_MONO_AGENT_NAMES_REMEMBERED_H
#define PROWL_RECORD_MONO_AGENT_NAMES_REMEMBERED_H

#include "log/writer.h"
#include "record/agent/containers.h"

/* The entry's id is 0 until the caller sets it. Never NULL: without memory, nothing is kept. */
typedef struct {
    TableKey key;
    LogId id;
    bool has_lines;
} Name;

Name *remembered(HashTable *table, TableKey key);

#define NAME_TABLE                 \
    {                              \
        .entry_size = sizeof(Name) \
    }

#endif
