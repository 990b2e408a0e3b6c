/* Where nothing tells of threads: each joins the recording when it is first met, until it ends. */
#ifndef PROWL_RECORD_AGENT_ADOPTION_H
#define PROWL_RECORD_AGENT_ADOPTION_H

#include "record/agent/threads.h"

/* Both run on the thread itself, and may be NULL. */
typedef struct {
    bool (*furnish)(RecordedThread *thread); /* false leaves it out */
    void (*after_end)(void);
} AdoptionHooks;

/* Once, before any thread is adopted. */
bool prepare_adoption(AdoptionHooks given);

/* Keeps the calling thread out of the recording. */
void refuse_thread(void);

/* Attaches the calling thread. NULL if it is ending, or is not to be recorded. */
RecordedThread *adopt_thread(void);

static inline RecordedThread *current_thread(void)
{
    return LIKELY(this_thread) ? this_thread : adopt_thread();
}

#endif
