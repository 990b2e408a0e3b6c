/* Enters a recorded process's code in its address space, as what the recorders know it for. */
#ifndef PROWL_RECORD_NAMING_CODE_MAP_H
#define PROWL_RECORD_NAMING_CODE_MAP_H

#include "record/recorder.h"
#include "symbols/address_space.h"

/* Executable memory; `file.path` is spelled as the kernel does. */
void code_map_add(RecordContext *context, AddressSpace *space, Mapping where, MappedFile file);

/* Tells the recorders of a process that starts with a copy of another's address space. */
void code_map_fork(RecordContext *context, pid_t parent, pid_t child);

#endif
