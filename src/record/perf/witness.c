#include "record/perf/witness.h"

#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "record/perf/fields.h"
#include "record/perf/notes.h"
#include "record/processes/arguments.h"
#include "util/clock.h"
#include "util/process.h"

/* Leaves most of the usual 1,024 descriptors to the rest of prowl. */
enum { MOST_HANDLES = 256 };

/* The kernel tells of an exec before it has laid out the arguments. */
#define RETRY_AFTER (250 * MICROSECOND)
#define GIVE_UP_AFTER (250 * MILLISECOND)

/* The kernel's struct pidfd_info, which older headers lack. The status came with Linux 6.15. */
typedef struct {
    uint64_t mask, cgroup;
    uint32_t ids[11];
    int32_t status;
} HandleInfo;

#define GET_HANDLE_INFO _IOWR(0xFF, 11, HandleInfo)
enum { INFO_HAS_STATUS = 1 << 3 };

static int open_handle(pid_t pid)
{
    return (int)syscall(SYS_pidfd_open, pid, 0);
}

Witness witness_new(bool keeps_arguments)
{
    Witness witness = { .keeps_arguments = keeps_arguments };
    int own = open_handle(getpid());

    if (own >= 0) {
        witness.can_tell_status = ioctl(own, GET_HANDLE_INFO, &(HandleInfo){ 0 }) == 0;
        close(own);
    }
    return witness;
}

void witness_free(Witness *witness)
{
    for (size_t i = 0; i < witness->handles.count; i++)
        close(witness->handles.items[i].fd);
    array_free(&witness->handles);
    array_free(&witness->pids);
    array_free(&witness->execs);
}

void witness_await_status(Witness *witness, pid_t pid)
{
    int fd = witness->can_tell_status && witness->pids.count < MOST_HANDLES ? open_handle(pid) : -1;

    if (fd < 0)
        return;
    array_push(&witness->handles, (struct pollfd){ .fd = fd });
    array_push(&witness->pids, pid);
}

void witness_await_command(Witness *witness, pid_t pid, int64_t time)
{
    array_push(&witness->execs, (UnreadExec){ pid, time });
}

void witness_see(Witness *witness, const KernelRecord *record)
{
    Cursor body = record_body(record);
    pid_t pid = take_id(&body);

    take_id(&body); /* of a fork, the parent */
    if (record->header.type == PERF_RECORD_FORK && take_id(&body) == pid)
        witness_await_status(witness, pid);
    if (record->header.type == PERF_RECORD_COMM && record->header.misc & PERF_RECORD_MISC_COMM_EXEC)
        witness_await_command(witness, pid, record->time);
}

static bool report_command(const Witness *witness, UnreadExec exec, KernelRecords *added)
{
    StringList words = process_arguments_to_log(exec.pid, witness->keeps_arguments);
    Text line = { 0 };
    bool is_read = words.count > 0;

    for (size_t i = 0; i < words.count; i++)
        text_format(&line, "%s%s", i ? " " : "", words.items[i]);
    if (is_read)
        array_push(added, note_with_text(RECORD_COMMAND, exec.time + 1,
                                         (LookoutNote){ .tid = exec.pid }, text_string(&line)));
    array_free(&line);
    strings_free(&words);
    return is_read;
}

/* A handle hangs up once its process has been waited for. */
static void report_statuses(Witness *witness, KernelRecords *added)
{
    if (!witness->handles.count || poll(witness->handles.items, witness->handles.count, 0) <= 0)
        return;
    for (size_t i = witness->handles.count; i-- > 0;) {
        struct pollfd handle = witness->handles.items[i];
        HandleInfo info = { .mask = INFO_HAS_STATUS };

        if (!handle.revents)
            continue;
        if (ioctl(handle.fd, GET_HANDLE_INFO, &info) == 0 && info.mask & INFO_HAS_STATUS) {
            LookoutNote note = { .tid = witness->pids.items[i], .status = info.status };

            array_push(added, note_with_text(RECORD_STATUS, clock_now(), note, ""));
        }
        close(handle.fd);
        array_remove(&witness->handles, i);
        array_remove(&witness->pids, i);
    }
}

int64_t witness_report(Witness *witness, KernelRecords *added)
{
    int64_t now = clock_now();

    for (size_t i = witness->execs.count; i-- > 0;) {
        UnreadExec exec = witness->execs.items[i];

        if (report_command(witness, exec, added) || now - exec.time > GIVE_UP_AFTER ||
            !process_is_alive(exec.pid))
            array_remove(&witness->execs, i);
    }
    report_statuses(witness, added);
    return witness->execs.count ? now + RETRY_AFTER : 0;
}
