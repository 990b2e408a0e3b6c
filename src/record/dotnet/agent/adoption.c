#include "record/dotnet/agent/adoption.h"

#include <sys/prctl.h>

#include "record/spool/messages.h"

static pthread_key_t farewell;

static void note_own_name(RecordedThread *thread)
{
    char name[SPOOL_NAME_BYTES] = "";

    prctl(PR_GET_NAME, name);
    thread_rename(thread, name);
}

static void on_thread_end(void *thread)
{
    note_own_name(thread);
    thread_detach();
}

bool prepare_adoption(void)
{
    return pthread_key_create(&farewell, on_thread_end) == 0;
}

RecordedThread *current_thread(void)
{
    if (UNLIKELY(!this_thread) && thread_attach()) {
        note_own_name(this_thread);
        pthread_setspecific(farewell, this_thread);
    }
    return this_thread;
}
