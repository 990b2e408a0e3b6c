/* The runtime loads this as a profiler. It waits at the gate, and then declines to be one. */
#include "record/dotnet/agent/gate.h"

#include <poll.h>

#include "record/agent/linkage.h"
#include "record/agent/protocol.h"

#define CLASS_NOT_AVAILABLE 0x80040111U

/* In case prowl is stopped. A large heap takes long to dump. */
#define START_PATIENCE (5 * SECOND)
#define EXIT_PATIENCE (60 * SECOND)

EXPORTED uint32_t DllGetClassObject(const void *class, const void *interface, void **object);
EXPORTED void prowl_before_exit(void);

static int connect_to_gate(void)
{
    const char *run_folder = getenv(ENV_RUN_FOLDER);
    int folder = run_folder && protocol_folder_is_ours(run_folder)
                     ? open(run_folder, O_PATH | O_DIRECTORY | O_CLOEXEC)
                     : -1;

    if (folder < 0)
        return -1;

    struct sockaddr_un address = gate_address(folder);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd >= 0 && connect(fd, (struct sockaddr *)&address, sizeof address) != 0) {
        close(fd);
        fd = -1;
    }
    close(folder);
    return fd;
}

static void wait_at_gate(GateReason reason, int64_t patience)
{
    int programs_errno = errno;
    struct pollfd gate = { connect_to_gate(), POLLIN, 0 };
    int64_t deadline = clock_now() + patience;

    if (gate.fd >= 0 && send(gate.fd, &(char){ (char)reason }, 1, MSG_NOSIGNAL) == 1)
        for (int64_t left = patience; left > 0; left = deadline - clock_now())
            if (poll(&gate, 1, (int)(left / MILLISECOND)) >= 0 || errno != EINTR)
                break;
    if (gate.fd >= 0)
        close(gate.fd);
    errno = programs_errno;
}

uint32_t DllGetClassObject(const void *class, const void *interface, void **object)
{
    (void)class, (void)interface;
    *object = NULL;
    wait_at_gate(GATE_STARTING, START_PATIENCE);
    return CLASS_NOT_AVAILABLE;
}

void prowl_before_exit(void)
{
    wait_at_gate(GATE_EXITING, EXIT_PATIENCE);
}
