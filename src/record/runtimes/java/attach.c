#include "record/runtimes/java/attach.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "record/processes/thread_name.h"
#include "util/process.h"

int attach_connect(pid_t pid)
{
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    struct ucred peer;
    socklen_t length = sizeof peer;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

    snprintf(address.sun_path, sizeof address.sun_path, "/proc/%d/root/tmp/" ATTACH_SOCKET "%d",
             pid, process_inner_id(pid));
    if (fd < 0 || (connect(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
                   getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0 && peer.pid == pid))
        return fd;
    close(fd);
    return -1;
}

static bool catches_quit(pid_t pid)
{
    Text status = process_file(pid, "status");
    Slice rest = slice_tail(text_slice(&status), slice_find(text_slice(&status), "SigCgt:"));
    uint64_t caught = 0;

    take_word(&rest);
    take_blanks(&rest);
    take_digits(&rest, 16, &caught);
    array_free(&status);
    return caught >> (SIGQUIT - 1) & 1;
}

/* A counter's value follows its name and some padding. */
static Slice counter_named(Slice counters, const char *name)
{
    Slice rest = slice_tail(slice_tail(counters, slice_find(counters, name)), strlen(name));

    while (rest.length && !rest.data[0])
        rest = slice_tail(rest, 1);
    return rest;
}

static bool counters_allow_attaching(const char *path)
{
    char bytes[1 << 16];
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    ssize_t length = fd >= 0 ? read(fd, bytes, sizeof bytes) : 0;
    Slice counters = { bytes, (size_t)MAX(length, 0) };

    if (fd >= 0)
        close(fd);
    return slice_starts(counter_named(counters, "sun.rt.jvmCapabilities"), "1");
}

/* Only a file that it has mapped is surely its own, since pids recur. */
static bool says_it_can_attach(pid_t pid)
{
    Text maps = process_file(pid, "maps");
    char *ending = xformat("/%d", process_inner_id(pid));
    bool found = false;

    for (Slice rest = text_slice(&maps); rest.length && !found;) {
        Slice line = take_until(&rest, '\n'), inner = slice_tail(line, slice_find(line, "/"));

        if (!slice_contains(inner, "/hsperfdata_") || !slice_ends(inner, ending))
            continue;

        char *path = xformat("/proc/%d/root%.*s", pid, (int)inner.length, inner.data);

        found = counters_allow_attaching(path);
        free(path);
    }
    free(ending);
    array_free(&maps);
    return found;
}

static bool has_thread(pid_t pid, const char *wanted)
{
    TidList threads = process_threads(pid);
    bool found = false;

    for (size_t i = 0; i < threads.count && !found; i++) {
        ThreadName name = thread_name(threads.items[i]);

        found = slice_starts(slice_of(name.text), wanted);
    }
    array_free(&threads);
    return found;
}

/* That thread is among the last to start. */
bool attach_is_ready(pid_t pid)
{
    return has_thread(pid, "VM Periodic");
}

/* It starts its listener once, and takes any later signal as a request for its threads. */
bool attach_may_signal(pid_t pid)
{
    return catches_quit(pid) && says_it_can_attach(pid) && !has_thread(pid, "Attach Listener");
}

bool attach_signal(pid_t pid, int folder)
{
    char *name = xformat(ATTACH_SIGNAL_FILE "%d", process_inner_id(pid));
    int fd = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    free(name);
    if (fd < 0)
        return false;
    close(fd);
    kill(pid, SIGQUIT);
    return true;
}

/* The protocol's version, the operation and three arguments, each ended by a NUL. */
bool attach_send(int connection, const char *command)
{
    Text request = { 0 };

    text_add(&request, (Slice){ "1\0jcmd", sizeof "1\0jcmd" });
    text_add(&request, slice_of(command));
    text_add(&request, (Slice){ "\0\0", 3 });

    bool is_sent =
        send(connection, request.items, request.count, MSG_NOSIGNAL) == (ssize_t)request.count;

    array_free(&request);
    return is_sent;
}

bool attach_receive(int connection, Text *reply)
{
    enum { MOST_BYTES = 1 << 16 };
    char bytes[1024];
    ssize_t length;

    while ((length = read(connection, bytes, sizeof bytes)) > 0 && reply->count < MOST_BYTES)
        text_add(reply, (Slice){ bytes, (size_t)length });
    return length >= 0 || errno != EAGAIN;
}
