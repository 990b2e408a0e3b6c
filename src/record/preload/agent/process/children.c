#include "record/preload/agent/process/children.h"

#include <alloca.h>
#include <dlfcn.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>

#include "record/agent/channel.h"
#include "record/agent/control.h"
#include "record/preload/agent/interpose.h"
#include "util/slice.h"

#define PRELOAD "LD_PRELOAD="

/* What follows this in an environment is ours. Of two LD_PRELOADs the loader takes the last. */
#define ADDED_MARK "PROWL_ADDED=1"

enum { MOST_VARIABLES = 32 };

static _Atomic(const char *) own_path; /* NULL until prepared */
static char *variables[MOST_VARIABLES];
static size_t variable_count;
static atomic_bool has_new_child, has_bare_shell;

static void note_child(void)
{
    has_new_child = true;
}

void children_prepare(void)
{
    Pool pool = { 0 };
    Dl_info own;

    for (char **entry = environ; *entry && variable_count < MOST_VARIABLES; entry++) {
        bool is_ours = slice_starts(slice_of(*entry), "PROWL_") && strcmp(*entry, ADDED_MARK) != 0;
        char *copy = is_ours ? pool_take(&pool, strlen(*entry) + 1) : NULL;

        if (copy)
            variables[variable_count++] = strcpy(copy, *entry);
    }
    if (dladdr(variables, &own) && !strchr(own.dli_fname, ' '))
        own_path = own.dli_fname;
    pthread_atfork(note_child, NULL, NULL);

    bool is_added = false;

    for (char **entry = environ; *entry; entry++) {
        is_added |= strcmp(*entry, ADDED_MARK) == 0;
        if (is_added)
            *entry = NULL;
    }
}

void children_give_up(void)
{
    own_path = NULL;
}

void children_check(void)
{
    if (atomic_exchange(&has_new_child, false) &&
        !(channel_is_within_reach() && (!own_path || access(own_path, R_OK) == 0)))
        agent_warn("a program can no longer read prowl's files, having changed its root folder, "
                   "user or limits, so what it starts may lack calls and allocations");
    if (atomic_exchange(&has_bare_shell, false))
        agent_warn("a program ran system or popen with its environment cleared, so those commands "
                   "lack calls and allocations");
}

/* The last entry's value, or NULL. */
static const char *value_in(char *const *environment, const char *prefix)
{
    const char *value = NULL;

    for (; environment && *environment; environment++)
        if (slice_starts(slice_of(*environment), prefix))
            value = *environment + strlen(prefix);
    return value;
}

/* One that names another channel is for another prowl. */
static bool lacks_agent(char *const *environment)
{
    const char *channel = value_in(environment, ENV_CHANNEL "=");

    if (!own_path || (channel && strcmp(channel, agent_options.channel) != 0))
        return false;
    return !channel || !slice_starts(slice_of(value_in(environment, PRELOAD)), own_path);
}

/* One of the calls that start a program, with all its arguments but the environment. */
typedef struct ProgramStart {
    int (*call)(const struct ProgramStart *start, char *const *environment);
    const char *path;
    char *const *arguments;
    int fd;
    pid_t *pid;
    const posix_spawn_file_actions_t *actions;
    const posix_spawnattr_t *attributes;
} ProgramStart;

static int start_program(const ProgramStart *start, char *const *environment)
{
    size_t count = 0;

    note_child();
    if (!start->pid)
        agent_flush();
    if (!lacks_agent(environment) || access(own_path, R_OK) != 0)
        return start->call(start, environment);
    while (environment && environment[count])
        count++;

    const char *others = value_in(environment, PRELOAD);
    /* cppcheck-suppress allocaCalled ; the child of a vfork may not use the heap */
    char *preload = alloca(sizeof PRELOAD + strlen(own_path) + 1 + slice_of(others).length);
    /* cppcheck-suppress allocaCalled */
    char **whole = alloca((count + variable_count + 3) * sizeof *whole);

    stpcpy(stpcpy(stpcpy(stpcpy(preload, PRELOAD), own_path), ":"), slice_of(others).data);
    for (size_t i = 0; i < count; i++)
        whole[i] = environment[i];
    whole[count++] = (char *)ADDED_MARK;
    whole[count++] = preload;
    memcpy(whole + count, variables, variable_count * sizeof *whole);
    whole[count + variable_count] = NULL;
    return start->call(start, whole);
}

#define DEFINE_START(name, ...)                                                 \
    DEFINE_NEXT(name)                                                           \
    static int call_##name(const ProgramStart *start, char *const *environment) \
    {                                                                           \
        find_##name();                                                          \
        return next_##name(__VA_ARGS__, start->arguments, environment);         \
    }

DEFINE_START(execve, start->path)
DEFINE_START(execvpe, start->path)
DEFINE_START(fexecve, start->fd)
DEFINE_START(posix_spawn, start->pid, start->path, start->actions, start->attributes)
DEFINE_START(posix_spawnp, start->pid, start->path, start->actions, start->attributes)

EXPORTED int execve(const char *path, char *const argv[], char *const envp[])
{
    return start_program(&(ProgramStart){ call_execve, path, .arguments = argv }, envp);
}

EXPORTED int execvpe(const char *file, char *const argv[], char *const envp[])
{
    return start_program(&(ProgramStart){ call_execvpe, file, .arguments = argv }, envp);
}

EXPORTED int fexecve(int fd, char *const argv[], char *const envp[])
{
    return start_program(&(ProgramStart){ call_fexecve, .arguments = argv, .fd = fd }, envp);
}

#define DEFINE_SPAWN(name, path)                                                                  \
    EXPORTED int name(pid_t *pid, const char *(path),                                             \
                      const posix_spawn_file_actions_t *file_actions,                             \
                      const posix_spawnattr_t *attrp, char *const argv[], char *const envp[])     \
    {                                                                                             \
        pid_t unwanted;                                                                           \
                                                                                                  \
        return start_program(&(ProgramStart){ call_##name, path, argv, -1, pid ? pid : &unwanted, \
                                              file_actions, attrp },                              \
                             envp);                                                               \
    }

DEFINE_SPAWN(posix_spawn, path)
DEFINE_SPAWN(posix_spawnp, file)

/* These two start their shell within the C library, with the program's own environment. */
DEFINE_NEXT(system)
DEFINE_NEXT(popen)

static void before_shell(void)
{
    note_child();
    if (own_path && !strstr(slice_of(value_in(environ, PRELOAD)).data, own_path))
        has_bare_shell = true;
}

EXPORTED int system(const char *command)
{
    find_system();
    before_shell();
    return next_system(command);
}

EXPORTED FILE *popen(const char *command, const char *modes)
{
    find_popen();
    before_shell();
    return next_popen(command, modes);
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
