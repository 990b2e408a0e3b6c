#include "control/keeper/wire.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "util/memory.h"

bool wire_send(int socket, Packet packet)
{
    uint32_t header[] = { packet.kind, packet.number };
    struct iovec parts[] = {
        { header, sizeof header },
        { (void *)packet.body.data, packet.body.length },
    };
    struct msghdr message = { .msg_iov = parts, .msg_iovlen = LENGTH(parts) };

    if (packet.body.length > WIRE_LONGEST_BODY) {
        errno = E2BIG;
        return false;
    }
    return TEMP_FAILURE_RETRY(sendmsg(socket, &message, MSG_NOSIGNAL)) >= 0;
}

Reception wire_receive(int socket, PacketBuffer *buffer, Packet *packet)
{
    uint32_t header[2];
    struct iovec parts[] = { { header, sizeof header }, { buffer->bytes, sizeof buffer->bytes } };
    struct msghdr message = { .msg_iov = parts, .msg_iovlen = LENGTH(parts) };
    ssize_t length = recvmsg(socket, &message, MSG_DONTWAIT);

    /* A peer that left packets unread causes one ECONNRESET; its own last packets follow. */
    if (length < 0 && errno == ECONNRESET)
        length = recvmsg(socket, &message, MSG_DONTWAIT);
    if (length < 0 && (errno == EAGAIN || errno == EINTR))
        return WIRE_EMPTY;
    if (length < (ssize_t)sizeof header)
        return WIRE_CLOSED;
    *packet = (Packet){
        (PacketKind)header[0],
        header[1],
        { buffer->bytes, (size_t)length - sizeof header },
    };
    return WIRE_RECEIVED;
}

static bool serve(int socket, const struct sockaddr *address, socklen_t length)
{
    return bind(socket, address, length) == 0 && listen(socket, 4) == 0;
}

static bool call(int socket, const struct sockaddr *address, socklen_t length)
{
    return connect(socket, address, length) == 0;
}

/* A socket's path has room for 107 bytes, so it goes through a descriptor of the folder. */
static int open_socket(const char *run_folder, bool (*use)(int, const struct sockaddr *, socklen_t))
{
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    int folder = open(run_folder, O_PATH | O_DIRECTORY | O_CLOEXEC);

    if (folder < 0)
        return -1;

    int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/" WIRE_SOCKET, folder);
    if (fd >= 0 && !use(fd, (const struct sockaddr *)&address, sizeof address)) {
        close(fd);
        fd = -1;
    }
    close(folder);
    return fd;
}

int wire_listen(const char *run_folder)
{
    return open_socket(run_folder, serve);
}

int wire_connect(const char *run_folder)
{
    return open_socket(run_folder, call);
}
