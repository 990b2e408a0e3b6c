/* The library calls that would lose a thread, or what has been measured. */
#include <alloca.h>
#include <dlfcn.h>
#include <stdarg.h>

#include "record/preload/agent/outbox.h"
#include "record/preload/agent/preload.h"
#include "record/preload/agent/timer.h"

static struct {
    int (*pthread_create)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
    int (*execve)(const char *, char *const *, char *const *);
    int (*execvpe)(const char *, char *const *, char *const *);
    int (*fexecve)(int, char *const *, char *const *);
    int (*dlclose)(void *);
    int (*daemon)(int, int);
    void (*exit)(int);
} next;

/* Early, since dlsym is no call for the child of a vfork; but other constructors may come first. */
__attribute__((constructor)) static void find_originals(void)
{
    if (next.exit)
        return;
    find_next(&next.pthread_create, "pthread_create");
    find_next(&next.execve, "execve");
    find_next(&next.execvpe, "execvpe");
    find_next(&next.fexecve, "fexecve");
    find_next(&next.dlclose, "dlclose");
    find_next(&next.daemon, "daemon");
    find_next(&next.exit, "_exit");
}

typedef struct {
    void *(*routine)(void *);
    void *argument;
} ThreadStart;

static void *start_sampled(void *context)
{
    ThreadStart start = *(ThreadStart *)context;

    region_free(&(Region){ context, sizeof start });
    if (adopt_thread())
        timer_welcome_thread();
    return start.routine(start.argument);
}

/* A thread that allocates or calls a hook is adopted then, but a timer must be there before. */
EXPORTED int pthread_create(pthread_t *newthread, const pthread_attr_t *attr,
                            void *(*start_routine)(void *), void *arg)
{
    Region start = { 0 };

    find_originals();
    if (!is_active(MODE_SAMPLE) || is_own_code((uintptr_t)start_routine) ||
        !region_reserve(&start, sizeof(ThreadStart)))
        return next.pthread_create(newthread, attr, start_routine, arg);
    *(ThreadStart *)start.data = (ThreadStart){ start_routine, arg };

    int error = next.pthread_create(newthread, attr, start_sampled, start.data);

    if (error)
        region_free(&start);
    return error;
}

EXPORTED void _exit(int status)
{
    find_originals();
    agent_finish();
    next.exit(status);
    __builtin_unreachable();
}

EXPORTED void _Exit(int status)
{
    _exit(status);
}

/* The parent leaves by the C library's own _exit, which is not the one above. */
EXPORTED int daemon(int nochdir, int noclose)
{
    find_originals();
    agent_flush();
    return next.daemon(nochdir, noclose);
}

static void before_exec(void)
{
    find_originals();
    agent_flush();
}

EXPORTED int execve(const char *path, char *const argv[], char *const envp[])
{
    before_exec();
    return next.execve(path, argv, envp);
}

EXPORTED int execvpe(const char *file, char *const argv[], char *const envp[])
{
    before_exec();
    return next.execvpe(file, argv, envp);
}

EXPORTED int fexecve(int fd, char *const argv[], char *const envp[])
{
    before_exec();
    return next.fexecve(fd, argv, envp);
}

EXPORTED int execv(const char *path, char *const argv[])
{
    return execve(path, argv, environ);
}

EXPORTED int execvp(const char *file, char *const argv[])
{
    return execvpe(file, argv, environ);
}

typedef enum { LIST_PLAIN, LIST_SEARCH, LIST_ENVIRONMENT } ListExec;

static int exec_list(ListExec kind, const char *path, const char *first, va_list rest)
{
    size_t count = 1;
    va_list counting;

    va_copy(counting, rest);
    for (const char *word = first; word; word = va_arg(counting, const char *))
        count++;
    va_end(counting);

    /* cppcheck-suppress allocaCalled ; the child of a vfork may not use the heap */
    char **words = alloca(count * sizeof *words);

    words[0] = (char *)first;
    for (size_t i = 1; i < count; i++)
        words[i] = va_arg(rest, char *);
    if (kind == LIST_SEARCH)
        return execvp(path, words);
    return execve(path, words, kind == LIST_ENVIRONMENT ? va_arg(rest, char **) : environ);
}

#define DEFINE_LIST_EXEC(name, path, kind)                      \
    EXPORTED int name(const char *(path), const char *arg, ...) \
    {                                                           \
        va_list rest;                                           \
                                                                \
        va_start(rest, arg);                                    \
        int result = exec_list(kind, path, arg, rest);          \
        va_end(rest);                                           \
        return result;                                          \
    }

DEFINE_LIST_EXEC(execl, path, LIST_PLAIN)
DEFINE_LIST_EXEC(execlp, file, LIST_SEARCH)
DEFINE_LIST_EXEC(execle, path, LIST_ENVIRONMENT)

/* The library's place is told while it has one, and forgotten once its destructors have run. */
EXPORTED int dlclose(void *handle)
{
    find_originals();
    outbox_want_code();
    agent_flush();

    int result = next.dlclose(handle);

    agent_forget();
    return result;
}
