/* Knows what each range of root memory is, so that a snapshot can name its roots. */
#ifndef PROWL_RECORD_MONO_AGENT_ROOTS_H
#define PROWL_RECORD_MONO_AGENT_ROOTS_H

#include "record/mono/agent/snapshot.h"

/* Call it while the module is being loaded, since Mono tells of each range only once. */
void roots_install(void);

/* For the control thread. */
void roots_write(const CopiedRoot *roots, size_t count);

#endif
