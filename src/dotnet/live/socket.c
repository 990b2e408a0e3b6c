/* The socket is `dotnet-diagnostic-PID-KEY-socket` in the process's own temporary folder. */
#include "dotnet/live/socket.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "util/process.h"

/* Through /proc, since the path may be longer than an address can hold. */
int socket_connect(int place)
{
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d", place);
    if (fd < 0 || connect(fd, (struct sockaddr *)&address, sizeof address) == 0)
        return fd;

    int error = errno;
    close(fd);
    errno = error;
    return -1;
}

/* Killed programs leave their sockets behind, and containers may share a folder. */
static bool is_served_by(int place, pid_t pid)
{
    struct ucred peer = { 0 };
    int fd = socket_connect(place);

    if (fd < 0)
        return false;
    getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof peer });
    close(fd);
    return peer.pid == pid;
}

static int find_in(DIR *folder, pid_t pid)
{
    char prefix[64];
    const struct dirent *entry;

    snprintf(prefix, sizeof prefix, "dotnet-diagnostic-%d-", (int)process_inner_id(pid));
    while ((entry = readdir(folder))) {
        if (!slice_starts(slice_of(entry->d_name), prefix))
            continue;

        int place = openat(dirfd(folder), entry->d_name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
        if (place >= 0 && is_served_by(place, pid))
            return place;
        if (place >= 0)
            close(place);
    }
    return -1;
}

int socket_find(pid_t pid, Error *err)
{
    char *own = process_variable(pid, "TMPDIR");
    const char *temporary = own && *own ? own : "/tmp";
    char *path = xformat("/proc/%d/%s/%s", (int)pid, *temporary == '/' ? "root" : "cwd", temporary);
    DIR *folder = opendir(path);
    int place = folder ? find_in(folder, pid) : -1;

    if (!folder && errno == EACCES)
        fail(err, "process %d belongs to another user; run prowl as that user or as root",
             (int)pid);
    else if (place < 0)
        fail(err,
             "process %d has no diagnostics socket in %s; .NET makes none if that folder cannot be "
             "written or has a long path, or if DOTNET_EnableDiagnostics is 0",
             (int)pid, temporary);
    if (folder)
        closedir(folder);
    free(path);
    free(own);
    return place;
}
