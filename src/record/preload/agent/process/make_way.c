/*
 * Keeps the agent out of the program's way. Its thread would otherwise make some calls fail or
 * abort, and its system calls break the rules of a sandbox.
 */
#include <errno.h>
#include <grp.h>
#include <linux/capability.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "record/agent/control.h"
#include "record/preload/agent/interpose.h"
#include "record/preload/agent/process/children.h"
#include "record/preload/agent/process/last_flush.h"

/* Some namespaces admit only a process with one thread. True if it is worth another try. */
static bool make_way_for_namespace(void)
{
    int programs_errno = errno;
    bool in_the_way = errno == EINVAL && agent_is_running();

    if (in_the_way)
        agent_depart("a program has changed namespaces, and is not recorded until it execs");
    errno = programs_errno;
    return in_the_way;
}

static uint32_t capabilities_of(pid_t tid)
{
    struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3, tid };
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = { 0 };

    syscall(SYS_capget, &header, sets);
    return sets[0].effective & (CAP_TO_MASK(CAP_SETUID) | CAP_TO_MASK(CAP_SETGID));
}

/*
 * The C library repeats a change of user or group in every thread, and aborts unless all have the
 * same result. Capabilities, which decide that, are each thread's own.
 */
static void make_way_for_identity(void)
{
    int programs_errno = errno;

    if (agent_is_running() && capabilities_of(agent_thread()) != capabilities_of(0))
        agent_depart("a program has changed its capabilities, and is not recorded until it execs");
    errno = programs_errno;
}

/* A filter may kill for any system call that the agent makes, on whichever thread. */
static void make_way_for_filter(void)
{
    int programs_errno = errno;

    last_flush_remove();
    children_give_up();
    if (agent_is_running())
        agent_depart(
            "a program has limited its system calls with seccomp, so prowl's agent has left it: "
            "from then on, it and what it starts can be sampled only with perf events");
    errno = programs_errno;
}

typedef long SyscallFunction(long, long, long, long, long, long, long);
typedef int PrctlFunction(int, long, long, long, long);

static SyscallFunction *next_system_call;
static PrctlFunction *next_process_control;

__attribute__((constructor)) static void find_variadic_calls(void)
{
    find_next(&next_system_call, "syscall");
    find_next(&next_process_control, "prctl");
}

/* The two are variadic, which for whole words comes to the same. */
EXPORTED SyscallFunction system_call __asm__("syscall");
EXPORTED PrctlFunction process_control __asm__("prctl");

/* Libraries try what the kernel offers with calls that must fail. */
static bool sets_filter(long mode, long flags, long program)
{
    return mode == SECCOMP_SET_MODE_FILTER ? program != 0
                                           : mode == SECCOMP_SET_MODE_STRICT && !flags;
}

long system_call(long number, long a, long b, long c, long d, long e, long f)
{
    if (!next_system_call)
        find_variadic_calls();
    if (((int)number == SYS_seccomp && sets_filter((int)a, (int)b, c)) ||
        ((int)number == SYS_prctl && (int)a == PR_SET_SECCOMP))
        make_way_for_filter();
    return next_system_call(number, a, b, c, d, e, f);
}

int process_control(int option, long a, long b, long c, long d)
{
    if (!next_process_control)
        find_variadic_calls();
    if (option == PR_SET_SECCOMP && ((int)a == SECCOMP_MODE_STRICT || b != 0))
        make_way_for_filter();
    return next_process_control(option, a, b, c, d);
}

#define DEFINE_NAMESPACE_CALL(name, parameters, ...)                                        \
    DEFINE_NEXT(name)                                                                       \
    EXPORTED int name parameters                                                            \
    {                                                                                       \
        find_##name();                                                                      \
        int result = next_##name(__VA_ARGS__);                                              \
        return result != 0 && make_way_for_namespace() ? next_##name(__VA_ARGS__) : result; \
    }

#define DEFINE_IDENTITY_CALL(name, parameters, ...) \
    DEFINE_NEXT(name)                               \
    EXPORTED int name parameters                    \
    {                                               \
        find_##name();                              \
        make_way_for_identity();                    \
        return next_##name(__VA_ARGS__);            \
    }

DEFINE_NAMESPACE_CALL(unshare, (int flags), flags)
DEFINE_NAMESPACE_CALL(setns, (int fd, int nstype), fd, nstype)

DEFINE_IDENTITY_CALL(setuid, (uid_t uid), uid)
DEFINE_IDENTITY_CALL(setgid, (gid_t gid), gid)
DEFINE_IDENTITY_CALL(seteuid, (uid_t uid), uid)
DEFINE_IDENTITY_CALL(setegid, (gid_t gid), gid)
DEFINE_IDENTITY_CALL(setreuid, (uid_t ruid, uid_t euid), ruid, euid)
DEFINE_IDENTITY_CALL(setregid, (gid_t rgid, gid_t egid), rgid, egid)
DEFINE_IDENTITY_CALL(setresuid, (uid_t ruid, uid_t euid, uid_t suid), ruid, euid, suid)
DEFINE_IDENTITY_CALL(setresgid, (gid_t rgid, gid_t egid, gid_t sgid), rgid, egid, sgid)
DEFINE_IDENTITY_CALL(setgroups, (size_t n, const gid_t *groups), n, groups)
DEFINE_IDENTITY_CALL(initgroups, (const char *user, gid_t group), user, group)
