#include "record/dotnet/gate.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "record/installed.h"
#include "util/environment.h"

#define PROFILERS_VARIABLE "CORECLR_NOTIFICATION_PROFILERS"
#define ANY_CLASS "{7b1c5a0e-3f52-4d0b-9a61-70726f776c00}"

static bool watch(const Gate *gate, int fd)
{
    return epoll_ctl(gate->epoll, EPOLL_CTL_ADD, fd, &(struct epoll_event){ .events = EPOLLIN }) ==
           0;
}

bool gate_open(Gate *gate, const char *run_folder, int epoll, Error *err)
{
    int folder = open(run_folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    struct sockaddr_un address = gate_address(folder);

    *gate =
        (Gate){ socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), .epoll = epoll };

    bool opened = (bind(gate->listener, (struct sockaddr *)&address, sizeof address) == 0 &&
                   listen(gate->listener, SOMAXCONN) == 0 && watch(gate, gate->listener)) ||
                  fail_errno(err, "cannot make a socket in %s", run_folder);
    if (folder >= 0)
        close(folder);
    return opened;
}

void gate_close(Gate *gate)
{
    if (gate->listener >= 0)
        close(gate->listener);
    for (size_t i = 0; i < gate->silent.count; i++)
        close(gate->silent.items[i]);
    array_free(&gate->silent);
}

/* Such profilers come beside the main one, which a monitoring product may have taken. */
bool gate_equip(Launch *launch, Error *err)
{
    char *agent = installed_path(DOTNET_AGENT_FILE);

    if (!agent)
        return fail(err, "lib/prowl/" DOTNET_AGENT_FILE " is missing; install prowl again");

    const char *others = environment_get(&launch->environment, PROFILERS_VARIABLE);
    char *all = xformat("%s=" ANY_CLASS ";%s", agent, others ? others : "");
    environment_set(&launch->environment, PROFILERS_VARIABLE, all);
    environment_set(&launch->environment, "CORECLR_ENABLE_NOTIFICATION_PROFILERS", "1");
    free(all);
    free(agent);
    return true;
}

bool gate_next(Gate *gate, Arrival *arrival)
{
    for (int fd; (fd = accept4(gate->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK)) >= 0;) {
        watch(gate, fd);
        array_push(&gate->silent, fd);
    }
    for (size_t i = gate->silent.count; i-- > 0;) {
        int fd = gate->silent.items[i];
        struct ucred peer = { 0 };
        char reason;
        ssize_t count = read(fd, &reason, 1);

        if (count < 0 && errno == EAGAIN)
            continue;
        array_remove(&gate->silent, i);
        epoll_ctl(gate->epoll, EPOLL_CTL_DEL, fd, NULL);
        getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof peer });
        if (count == 1 && peer.pid) {
            *arrival = (Arrival){ fd, peer.pid, (GateReason)reason };
            return true;
        }
        close(fd);
    }
    return false;
}
