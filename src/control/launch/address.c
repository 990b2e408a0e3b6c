#include "control/launch/address.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include "control/launch/spawn.h"
#include "util/memory.h"

bool port_is_listening(uint16_t port)
{
    struct sockaddr_in address = { .sin_family = AF_INET,
                                   .sin_port = htons(port),
                                   .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);

    if (fd < 0)
        return false;

    bool listening = connect(fd, (struct sockaddr *)&address, sizeof address) == 0;
    close(fd);
    return listening;
}

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);

    return value && *value;
}

void open_browser(const char *address)
{
    char opener[] = "xdg-open";
    char *copy = xstrdup(address);
    Error no_opener;

    if (is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"))
        spawn_detached(opener, (char *[]){ opener, copy, NULL }, SPAWN_NULL, SPAWN_NULL,
                       &no_opener);
    free(copy);
}
