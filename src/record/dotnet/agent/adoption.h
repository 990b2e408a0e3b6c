/* A thread joins the recording at its first probe, and leaves it as it ends. */
#ifndef PROWL_RECORD_DOTNET_AGENT_ADOPTION_H
#define PROWL_RECORD_DOTNET_AGENT_ADOPTION_H

#include "record/agent/threads.h"

/* Other models may call malloc at a thread's first use. */
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

bool prepare_adoption(void);

/* NULL if memory has run out. */
RecordedThread *current_thread(void);

#endif
