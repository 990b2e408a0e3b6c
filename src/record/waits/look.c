#include "record/waits/look.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "util/process.h"

enum { LINE_BYTES = 256, ARGUMENTS = 6, CONTENDED = 2 };

typedef struct {
    int64_t number; /* -1 outside any, as in a page fault */
    uint64_t arguments[ARGUMENTS];
} SystemCall;

typedef struct {
    long number;
    ThreadActivity activity;
    Expectancy expectancy;
} CallKind;

/* Any other that blocks is taken for I/O. */
static const CallKind call_kinds[] = {
    { SYS_nanosleep, THREAD_IN_SLEEP, AWAITS_NO_WORK },
    { SYS_clock_nanosleep, THREAD_IN_SLEEP, AWAITS_NO_WORK },
    { SYS_wait4, THREAD_AWAITS_CHILD, AWAITS_NO_WORK },
    { SYS_waitid, THREAD_AWAITS_CHILD, AWAITS_NO_WORK },
    { SYS_clone, THREAD_AWAITS_CHILD, AWAITS_NO_WORK },
    { SYS_clone3, THREAD_AWAITS_CHILD, AWAITS_NO_WORK },
    { SYS_flock, THREAD_IN_LOCK, AWAITS_NO_WORK },
    { SYS_fcntl, THREAD_IN_LOCK, AWAITS_NO_WORK },
    { SYS_futex, THREAD_IN_OTHER_WAIT, AWAITS_WORK },
    { SYS_semop, THREAD_IN_OTHER_WAIT, AWAITS_WORK },
    { SYS_semtimedop, THREAD_IN_OTHER_WAIT, AWAITS_WORK },
    { SYS_rt_sigtimedwait, THREAD_IN_OTHER_WAIT, AWAITS_WORK },
    { SYS_rt_sigsuspend, THREAD_IN_OTHER_WAIT, AWAITS_WORK },
    { SYS_restart_syscall, THREAD_IN_OTHER_WAIT, AWAITS_WORK_IF_MANY },
    { SYS_accept, THREAD_IN_IO, AWAITS_WORK },
    { SYS_accept4, THREAD_IN_IO, AWAITS_WORK },
    { SYS_epoll_pwait, THREAD_IN_IO, AWAITS_WORK },
    { SYS_msgrcv, THREAD_IN_IO, AWAITS_WORK },
    { SYS_mq_timedreceive, THREAD_IN_IO, AWAITS_WORK },
    { SYS_ppoll, THREAD_IN_IO, AWAITS_WORK_IF_MANY },
    { SYS_pselect6, THREAD_IN_IO, AWAITS_WORK_IF_MANY },
    { SYS_recvfrom, THREAD_IN_IO, AWAITS_WORK_IF_MANY },
    { SYS_recvmsg, THREAD_IN_IO, AWAITS_WORK_IF_MANY },
#ifdef SYS_poll
    { SYS_vfork, THREAD_AWAITS_CHILD, AWAITS_NO_WORK },
    { SYS_pause, THREAD_IN_OTHER_WAIT, AWAITS_WORK },
    { SYS_epoll_wait, THREAD_IN_IO, AWAITS_WORK },
    { SYS_poll, THREAD_IN_IO, AWAITS_WORK_IF_MANY },
    { SYS_select, THREAD_IN_IO, AWAITS_WORK_IF_MANY },
#endif
};

pid_t look_at_mutex(pid_t tid, uint64_t address)
{
    pthread_mutex_t mutex = { 0 };
    bool is_read = process_read(tid, address, &mutex, sizeof mutex) == sizeof mutex;

    /* glibc's own locks are a bare word, and whatever follows that is no owner. */
    return is_read && mutex.__data.__nusers > 0 ? mutex.__data.__owner : 0;
}

static void classify_futex(pid_t tid, const SystemCall *call, Look *look)
{
    int command = (int)call->arguments[1] & FUTEX_CMD_MASK;

    if (command != FUTEX_LOCK_PI && (command != FUTEX_WAIT || (int)call->arguments[2] != CONTENDED))
        return;
    look->activity = THREAD_IN_LOCK;
    look->expectancy = AWAITS_NO_WORK;
    look->mutex = call->arguments[0];
    look->holder = look_at_mutex(tid, look->mutex);
}

static bool is_stream(pid_t tid, uint64_t descriptor)
{
    char name[sizeof "fd/-2147483648"];

    snprintf(name, sizeof name, "fd/%d", (int)descriptor);

    char *target = process_link(tid, name);
    bool has_no_path = target[0] != '/';

    free(target);
    return has_no_path;
}

/* Scripting languages sleep by selecting from no descriptors. */
static bool polls_nothing(const SystemCall *call, const Look *look)
{
    return look->activity == THREAD_IN_IO && look->expectancy == AWAITS_WORK_IF_MANY &&
           call->arguments[0] == 0 && call->arguments[1] == 0;
}

static void classify(pid_t tid, const SystemCall *call, Look *look)
{
    look->activity = THREAD_IN_IO;
    for (const CallKind *kind = call_kinds; kind < call_kinds + LENGTH(call_kinds); kind++) {
        if (kind->number == call->number) {
            look->activity = kind->activity;
            look->expectancy = kind->expectancy;
        }
    }
    if (call->number == SYS_futex)
        classify_futex(tid, call, look);
    else if (polls_nothing(call, look))
        *look = (Look){ .activity = THREAD_IN_SLEEP };
    else if ((call->number == SYS_read || call->number == SYS_readv) &&
             is_stream(tid, call->arguments[0]))
        look->expectancy = AWAITS_WORK_IF_MANY;
}

static uint64_t take_field(Slice *line)
{
    uint64_t value = 0;

    parse_unsigned(take_word(line), &value);
    return value;
}

/* "running", or the call's number, its arguments, the stack pointer and the program counter. */
static Seen read_call(pid_t tid, Slice line, Look *look)
{
    SystemCall call = { 0 };

    if (!parse_scaled(take_word(&line), 0, &call.number))
        return SEEN_RUNNING;
    for (size_t i = 0; call.number >= 0 && i < ARGUMENTS; i++)
        call.arguments[i] = take_field(&line);
    classify(tid, &call, look);
    look->stack_pointer = take_field(&line);
    look->program_counter = take_field(&line);
    return look->program_counter ? SEEN_WAITING : SEEN_GONE;
}

/* Anyone may know this much. */
static Seen read_state(pid_t tid, Look *look)
{
    char name[sizeof "task/-2147483648/stat"];

    snprintf(name, sizeof name, "task/%d/stat", tid);

    Text stat = process_file(tid, name);
    Slice rest = slice_tail(text_slice(&stat), slice_find_last(text_slice(&stat), ')') + 1);
    Slice state = slice_head(take_word(&rest), 1);
    Seen seen = SEEN_WAITING;

    *look = (Look){ THREAD_IN_OTHER_WAIT, .expectancy = AWAITS_WORK_IF_MANY };
    if (slice_is(state, "D"))
        *look = (Look){ .activity = THREAD_IN_IO };
    else if (slice_is(state, "R"))
        seen = SEEN_RUNNING;
    else if (state.length == 0 || slice_is(state, "X") || slice_is(state, "Z"))
        seen = SEEN_GONE;
    array_free(&stat);
    return seen;
}

static Slice read_line(int fd, char text[LINE_BYTES])
{
    ssize_t length = pread(fd, text, LINE_BYTES, 0);

    return (Slice){ text, (size_t)MAX(length, 0) };
}

Seen look_at(pid_t tid, Look *look, char *room, size_t room_bytes)
{
    char before[LINE_BYTES], after[LINE_BYTES];
    int fd = process_open(tid, "syscall");
    Slice line = fd >= 0 ? read_line(fd, before) : slice_of("");

    *look = (Look){ 0 };

    Seen seen = line.length ? read_call(tid, line, look) : read_state(tid, look);

    if (line.length && seen == SEEN_WAITING) {
        look->stack = (Slice){ room, process_read(tid, look->stack_pointer, room, room_bytes) };
        if (!slice_equal(line, read_line(fd, after)))
            seen = SEEN_RUNNING;
    }
    if (fd >= 0)
        close(fd);
    return seen;
}
