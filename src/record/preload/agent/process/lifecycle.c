/* The library calls that would lose a thread, or what has been measured. */
#include <dlfcn.h>

#include "record/preload/agent/preload.h"
#include "record/preload/agent/timer.h"
#include "record/spool/agent/outbox.h"

DEFINE_NEXT(pthread_create)
DEFINE_NEXT(_exit)
DEFINE_NEXT(daemon)
DEFINE_NEXT(dlclose)

typedef struct {
    void *(*routine)(void *);
    void *argument;
} ThreadStart;

static void *start_sampled(void *context)
{
    ThreadStart start = *(ThreadStart *)context;

    region_free(&(Region){ context, sizeof start });
    timer_welcome_thread();
    adopt_thread();
    return start.routine(start.argument);
}

/* A thread that allocates or calls a hook is adopted then, but a timer must be there before. */
EXPORTED int pthread_create(pthread_t *newthread, const pthread_attr_t *attr,
                            void *(*start_routine)(void *), void *arg)
{
    Region start = { 0 };

    find_pthread_create();
    if (!is_active(MODE_SAMPLE) || is_own_code((uintptr_t)start_routine) ||
        !region_reserve(&start, sizeof(ThreadStart)))
        return next_pthread_create(newthread, attr, start_routine, arg);
    *(ThreadStart *)start.data = (ThreadStart){ start_routine, arg };

    int error = next_pthread_create(newthread, attr, start_sampled, start.data);

    if (error)
        region_free(&start);
    return error;
}

EXPORTED void _exit(int status)
{
    find__exit();
    agent_finish();
    next__exit(status);
    __builtin_unreachable();
}

EXPORTED void _Exit(int status)
{
    _exit(status);
}

/* The parent leaves by the C library's own _exit, which is not the one above. */
EXPORTED int daemon(int nochdir, int noclose)
{
    find_daemon();
    agent_flush();
    return next_daemon(nochdir, noclose);
}

/* The library's place is told while it has one, and forgotten once its destructors have run. */
EXPORTED int dlclose(void *handle)
{
    find_dlclose();
    outbox_want_code();
    agent_flush();

    int result = next_dlclose(handle);

    agent_forget();
    return result;
}
