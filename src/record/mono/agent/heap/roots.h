/* Knows what each range of root memory is, so that a snapshot can name its roots. */
#ifndef PROWL_RECORD_MONO_AGENT_HEAP_ROOTS_H
#define PROWL_RECORD_MONO_AGENT_HEAP_ROOTS_H

#include "record/mono/agent/state.h"

typedef struct {
    uintptr_t place, object;
} CopiedRoot;

/* Call it while the module is being loaded, since Mono tells of each range only once. */
void roots_install(void);

/* For the control thread. */
void roots_write(const CopiedRoot *roots, size_t count);

#endif
