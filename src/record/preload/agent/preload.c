#include "record/preload/agent/preload.h"

#include <dlfcn.h>
#include <sys/prctl.h>

#include "record/preload/agent/ledger.h"
#include "record/preload/agent/make_way.h"
#include "record/preload/agent/outbox.h"
#include "record/preload/agent/tallies.h"
#include "record/preload/agent/timer.h"

_Atomic uint32_t active_modes;

/* The linker's marks around this library's code. */
extern const char __ehdr_start[] INTERNAL, __etext[] INTERNAL;

static pthread_key_t farewell;
static PER_THREAD bool unwelcome;

bool is_own_code(uintptr_t address)
{
    return address >= (uintptr_t)__ehdr_start && address < (uintptr_t)__etext;
}

void find_next(void *slot, const char *name)
{
    void *function = dlsym(RTLD_NEXT, name);

    memcpy(slot, &function, sizeof function);
}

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
    if (this_thread)
        note_own_name(this_thread);
    thread_detach();
    if (gettid() == getpid())
        make_way_for_exit();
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
        note_own_name(thread);
        pthread_setspecific(farewell, thread);
        unwelcome = false;
    } else {
        thread_detach();
    }
    errno = programs_errno;
    return this_thread;
}

static int on_open(void)
{
    unwelcome = true;
    make_way_for_descriptors();
    tallies_restart();
    if (is_active(MODE_ALLOC) && !ledger_open())
        return ENOMEM;
    return outbox_open(agent_options.run_folder);
}

static int on_flush(void)
{
    if (is_active(MODE_SAMPLE))
        timer_check();
    tallies_send_ledger();
    return outbox_flush();
}

static void on_close(void)
{
    active_modes = 0;
    outbox_close();
}

__attribute__((constructor)) static void start(void)
{
    static AgentHooks hooks = {
        .kind = RECORDER_NATIVE,
        .follows_forks = true,
        .harvest = { tallies_define, tallies_write },
        .open = on_open,
        .flush = on_flush,
        .forget = outbox_forget_code,
        .close = on_close,
    };
    int programs_errno = errno;

    if (agent_configure() && pthread_key_create(&farewell, on_thread_end) == 0) {
        uint32_t modes = agent_options.modes & (MODE_SAMPLE | MODE_CALLS | MODE_ALLOC);

        if (agent_options.sampled_outside)
            modes &= ~(uint32_t)MODE_SAMPLE;
        if (modes & MODE_SAMPLE)
            hooks.sample_signal = timer_install();
        active_modes = modes;
        if (!modes || !adopt_thread() || !agent_start(&hooks))
            active_modes = 0;
        (void)at_quick_exit(agent_finish);
    }
    errno = programs_errno;
}

__attribute__((destructor)) static void stop(void)
{
    agent_finish();
}

void prowl_native_stand_down(void)
{
    outbox_mute();
    agent_finish();
}
