#include "record/preload/agent/make_way.h"

#include <grp.h>
#include <linux/capability.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "record/agent/control.h"
#include "record/preload/agent/interpose.h"

#define WATCH_INTERVAL (20 * MILLISECOND)
#define DEPARTURE_PATIENCE (5 * SECOND)

static _Atomic pid_t control_tid;

/* With the program's table of descriptors, each open would race with its dup2 and close. */
void make_way_for_descriptors(void)
{
    control_tid = gettid();
#ifdef CLOSE_RANGE_UNSHARE
    close_range(0, UINT_MAX, CLOSE_RANGE_UNSHARE);
#endif
}

static bool is_present(void)
{
    return control_tid && tgkill(getpid(), control_tid, 0) == 0;
}

/* Besides the watcher there is the control thread, unless it has left. */
static bool program_has_threads(void)
{
    return !threads_have_ended(1) && !(threads_have_ended(2) && is_present());
}

/* The last thread calls exit, which needs the program's descriptors to flush its output. */
static void *exit_after_last_thread(void *unused)
{
    (void)unused;
    prctl(PR_SET_NAME, AGENT_THREAD_NAME);
    while (program_has_threads())
        nanosleep(&(struct timespec){ .tv_nsec = WATCH_INTERVAL }, NULL);
    exit(EXIT_SUCCESS);
}

void make_way_for_exit(void)
{
    sigset_t all;
    pthread_t watcher;

    if (!is_present())
        return;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    pthread_create(&watcher, NULL, exit_after_last_thread, NULL);
}

/* Returns once the kernel no longer counts the thread. */
static void depart(const char *warning)
{
    int64_t deadline = clock_now() + DEPARTURE_PATIENCE;

    agent_warn(warning);
    agent_finish();
    while (is_present() && clock_now() < deadline)
        sched_yield();
}

/* Some namespaces admit only a process with one thread. True if it is worth another try. */
static bool make_way_for_namespace(void)
{
    int programs_errno = errno;
    bool in_the_way = errno == EINVAL && is_present();

    if (in_the_way)
        depart("a program has changed namespaces, and is not recorded until it execs");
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

    if (is_present() && capabilities_of(control_tid) != capabilities_of(0))
        depart("a program has changed its capabilities, and is not recorded until it execs");
    errno = programs_errno;
}

/* Early, since dlsym is no call for the child of a vfork; but other constructors may come first. */
#define DEFINE_NEXT(name)                                      \
    static __typeof__(name) *next_##name;                      \
    __attribute__((constructor)) static void find_##name(void) \
    {                                                          \
        if (!next_##name)                                      \
            find_next(&next_##name, #name);                    \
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
