#include "record/preload/agent/preload.h"

#include <sys/prctl.h>

#include "record/preload/agent/process/last_thread.h"
#include "record/spool/messages.h"

_Atomic uint32_t active_modes;
PER_THREAD volatile uintptr_t hook_position;

static pthread_key_t farewell;
static PER_THREAD bool unwelcome;

static void note_own_name(RecordedThread *thread)
{
    char name[SPOOL_NAME_BYTES] = "";

    prctl(PR_GET_NAME, name);
    thread_rename(thread, name);
}

/* Asks to be called once more, so that the program's own destructors are recorded too. */
static void on_thread_end(void *thread)
{
    if (!unwelcome) {
        unwelcome = true;
        pthread_setspecific(farewell, thread);
        return;
    }
    if (!active_modes)
        return;
    if (this_thread)
        note_own_name(this_thread);
    thread_detach();
    last_thread_watch();
}

RecordedThread *adopt_thread(void)
{
    if (unwelcome)
        return NULL;
    unwelcome = true; /* what follows may allocate, or be interrupted */

    int programs_errno = errno;
    RecordedThread *thread = thread_attach();

    if (thread && !thread->own)
        thread->own = pool_take(&(Pool){ 0 }, sizeof(NativeThread));
    if (thread && thread->own) {
        NativeThread *own = thread->own;

        table_empty(&own->other_stacks);
        own->is_on_other_stack = false;
        note_own_name(thread);
        pthread_setspecific(farewell, thread);
        unwelcome = false;
    } else {
        thread_detach();
    }
    errno = programs_errno;
    return this_thread;
}

bool prepare_adoption(void)
{
    return pthread_key_create(&farewell, on_thread_end) == 0;
}

void refuse_thread(void)
{
    unwelcome = true;
}
