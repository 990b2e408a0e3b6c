#include "record/agent/adoption.h"

#include <errno.h>
#include <sys/prctl.h>

#include "record/agent/control.h"

static AdoptionHooks hooks;
static pthread_key_t farewell;
static PER_THREAD bool unwelcome;

static void note_own_name(RecordedThread *thread)
{
    char name[sizeof thread->name] = "";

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
    if (!agent_is_running())
        return;
    if (this_thread)
        note_own_name(this_thread);
    thread_detach();
    if (hooks.after_end)
        hooks.after_end();
}

bool prepare_adoption(AdoptionHooks given)
{
    hooks = given;
    return pthread_key_create(&farewell, on_thread_end) == 0;
}

void refuse_thread(void)
{
    unwelcome = true;
}

RecordedThread *adopt_thread(void)
{
    if (unwelcome)
        return NULL;
    unwelcome = true; /* what follows may allocate, or be interrupted */

    int programs_errno = errno;
    RecordedThread *thread = thread_attach();

    if (thread && (!hooks.furnish || hooks.furnish(thread))) {
        note_own_name(thread);
        pthread_setspecific(farewell, thread);
        unwelcome = false;
    } else {
        thread_detach();
    }
    errno = programs_errno;
    return this_thread;
}
