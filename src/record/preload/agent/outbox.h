/* Gathers messages into batches and appends them to the spool. For the control thread. */
#ifndef PROWL_RECORD_PRELOAD_AGENT_OUTBOX_H
#define PROWL_RECORD_PRELOAD_AGENT_OUTBOX_H

#include <stddef.h>

#include "record/preload/messages.h"

/* Begins a stream. Both return 0, or the errno of the first failure. */
int outbox_open(const char *path, bool has_own_descriptors);
int outbox_flush(void);
void outbox_close(void);

void outbox_put(SpoolKind kind, const void *body, size_t size);

/* Sends where all code lies, and looks in what is new for the functions that --slow names. */
void outbox_survey_code(void);

/* Sees to it that the supervisor knows what code lies at this address. */
void outbox_cover(uintptr_t address);

/* After code was unloaded. */
void outbox_forget_code(void);

/* For any thread: the next flush tells of all code. */
void outbox_want_code(void);

#endif
