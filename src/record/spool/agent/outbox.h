/* Gathers messages into batches and appends them to the spool. For the control thread. */
#ifndef PROWL_RECORD_SPOOL_AGENT_OUTBOX_H
#define PROWL_RECORD_SPOOL_AGENT_OUTBOX_H

#include <stddef.h>

#include "record/spool/messages.h"

/* For AgentHooks. */
#define OUTBOX_DESTINATION "prowl's temporary folder; TMPDIR names another place"

/* Is shown each line of /proc/PID/maps that is sent. */
typedef void MappingVisitor(const char *line);

/* Begins a stream. Both return 0, or the errno of the first failure. `visit` may be NULL. */
int outbox_open(const char *recorder, bool has_own_descriptors, MappingVisitor *visit);
int outbox_flush(void);
void outbox_close(void);

void outbox_put(SpoolKind kind, const void *body, size_t size);

/* Sends where all code lies. */
void outbox_survey_code(void);

/* Sees to it that the supervisor knows what code lies at this address. */
void outbox_cover(uintptr_t address);

/* After code was unloaded. */
void outbox_forget_code(void);

/* For any thread: the next flush tells of all code. */
void outbox_want_code(void);

#endif
