#include "control/keeper/keeper.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "control/keeper/pty.h"
#include "control/keeper/wire.h"
#include "control/session/file.h"
#include "control/supervisor/signals.h"
#include "control/supervisor/supervisor.h"
#include "record/agent/protocol.h"

#define BUSY "another prowl is showing this program; leave it there first, with q and then l"

enum { POLL_SIGNALS, POLL_CLIENT, POLL_LISTENER, POLL_PTYS };
enum { OUTPUT_PACKET_BYTES = 32 << 10, START_PATIENCE_MS = 10000 };

/* The prowl that is connected, and what it has been told. */
typedef struct {
    int socket; /* -1 if there is none */
    bool is_greeted, is_behind;
    size_t warnings;
    RunStatus status;
} Client;

typedef struct {
    Session session;
    Supervisor *supervisor;
    Pty ptys[LIMIT_TARGETS];
    int terminals[LIMIT_TARGETS];
    size_t pty_count;
    int signals, listener;
    Client client;
    size_t turn; /* whose output goes next */
    bool restarts, is_dismissed;
    PacketBuffer buffer;
} Keeper;

static void close_socket(int *socket)
{
    if (*socket >= 0)
        close(*socket);
    *socket = -1;
}

static bool is_over(const Keeper *keeper)
{
    return run_is_over(supervisor_status(keeper->supervisor));
}

static void start_run(Keeper *keeper)
{
    supervisor_free(keeper->supervisor);
    keeper->supervisor = supervisor_new(&keeper->session, keeper->terminals);
    keeper->restarts = false;
    keeper->client.warnings = 0;

    const char *folder = supervisor_run_folder(keeper->supervisor);
    close_socket(&keeper->listener);
    keeper->listener = folder ? wire_listen(folder) : -1;
}

/* A log that was named is not written over: the next ones go beside it, with names of their own. */
static void restart(Keeper *keeper)
{
    Session *session = &keeper->session;
    const char *log = supervisor_status(keeper->supervisor)->log;
    struct stat file;

    if (session->output && stat(log, &file) == 0 && S_ISREG(file.st_mode)) {
        free(session->output);
        free(session->reports);
        session->output = NULL;
        session->reports = xstrndup(log, MAX(slice_find_last(slice_of(log), '/'), 1));
    }
    for (size_t i = 0; i < keeper->pty_count; i++)
        pty_reset(&keeper->ptys[i]);
    lseek(STDIN_FILENO, 0, SEEK_SET);
    start_run(keeper);
}

static void connect_client(Keeper *keeper, int socket)
{
    fcntl(socket, F_SETFL, O_NONBLOCK);
    keeper->client = (Client){ .socket = socket };
    for (size_t i = 0; i < keeper->pty_count; i++)
        keeper->ptys[i].output.taken = 0;
}

static void accept_client(Keeper *keeper)
{
    int socket = accept4(keeper->listener, NULL, NULL, SOCK_CLOEXEC);

    if (socket < 0)
        return;
    if (keeper->client.socket < 0) {
        connect_client(keeper, socket);
        return;
    }
    wire_send(socket, (Packet){ WIRE_REFUSAL, 0, slice_of(BUSY) });
    close(socket);
}

static void pass_on(Keeper *keeper, Order order)
{
    keeper->restarts &= order.kind != ORDER_STOP && order.kind != ORDER_HANG_UP;
    keeper->session.keep |= order.kind == ORDER_LEAVE; /* for the runs after this one */
    supervisor_order(keeper->supervisor, order);
}

static void lose_client(Keeper *keeper)
{
    close_socket(&keeper->client.socket);
    pass_on(keeper, (Order){ ORDER_HANG_UP, 0 });
}

static void resize(Keeper *keeper, Slice body)
{
    struct winsize size;

    if (body.length != sizeof size)
        return;
    memcpy(&size, body.data, sizeof size);
    for (size_t i = 0; i < keeper->pty_count; i++)
        ioctl(keeper->ptys[i].master, TIOCSWINSZ, &size);
}

static void keep_slow(Keeper *keeper, Slice body)
{
    char *wish = xstrndup(body.data, body.length);

    if (supervisor_keep_slow(keeper->supervisor, wish))
        strings_add(&keeper->session.record.slow, wish);
    free(wish);
}

static void obey(Keeper *keeper, Packet packet)
{
    switch (packet.kind) {
    case WIRE_KEYS:
        if (packet.number < keeper->pty_count)
            backlog_add(&keeper->ptys[packet.number].keys, packet.body);
        break;
    case WIRE_RESIZE:
        resize(keeper, packet.body);
        break;
    case WIRE_ORDER:
        pass_on(keeper, order_of(packet.number));
        break;
    case WIRE_SLOW:
        keep_slow(keeper, packet.body);
        break;
    case WIRE_RESTART:
        pass_on(keeper, (Order){ ORDER_STOP, SIGTERM });
        keeper->restarts = true;
        break;
    default:
        break;
    }
}

static void hear_client(Keeper *keeper)
{
    Packet packet;
    Reception reception;

    while ((reception = wire_receive(keeper->client.socket, &keeper->buffer, &packet)) ==
           WIRE_RECEIVED)
        obey(keeper, packet);
    if (reception == WIRE_CLOSED)
        lose_client(keeper);
}

/* The tell_ functions fail while the socket is full, and take up where they left off. */

static bool tell_session(Keeper *keeper)
{
    Client *client = &keeper->client;
    Text text = { 0 };

    if (client->is_greeted)
        return true;
    session_print(&keeper->session, &text);
    client->is_greeted =
        wire_send(client->socket, (Packet){ WIRE_SESSION, WIRE_VERSION, text_slice(&text) });
    array_free(&text);
    return client->is_greeted;
}

static bool tell_warnings(Keeper *keeper)
{
    const StringList *warnings = supervisor_warnings(keeper->supervisor);
    Client *client = &keeper->client;

    for (; client->warnings < warnings->count; client->warnings++)
        if (!wire_send(client->socket,
                       (Packet){ WIRE_NOTICE, 0, slice_of(warnings->items[client->warnings]) }))
            return false;
    return true;
}

static bool tell_status(Keeper *keeper)
{
    Client *client = &keeper->client;
    Slice status = { (const char *)supervisor_status(keeper->supervisor), sizeof(RunStatus) };

    if (slice_equal(status, (Slice){ (const char *)&client->status, sizeof(RunStatus) }))
        return true;
    if (!wire_send(client->socket, (Packet){ WIRE_STATUS, 0, status }))
        return false;
    memcpy(&client->status, status.data, status.length);
    return true;
}

/* A packet for each target in turn, so that one that floods does not silence the others. */
static bool tell_output(Keeper *keeper)
{
    for (size_t quiet = 0; quiet < keeper->pty_count; keeper->turn++) {
        uint32_t target = (uint32_t)(keeper->turn % keeper->pty_count);
        Backlog *output = &keeper->ptys[target].output;
        Slice part = slice_head(backlog_unread(output), OUTPUT_PACKET_BYTES);

        if (part.length && !wire_send(keeper->client.socket, (Packet){ WIRE_OUTPUT, target, part }))
            return false;
        output->taken += part.length;
        quiet = part.length ? 0 : quiet + 1;
    }
    return true;
}

/* The status goes ahead of a flood of output, but the end is told last. */
static bool tell_client(Keeper *keeper)
{
    return tell_session(keeper) && tell_warnings(keeper) &&
           (is_over(keeper) || tell_status(keeper)) && tell_output(keeper) && tell_status(keeper);
}

static void step(Keeper *keeper)
{
    Client *client = &keeper->client;
    bool was_over = is_over(keeper);
    struct pollfd fds[POLL_PTYS + LIMIT_TARGETS] = {
        [POLL_SIGNALS] = { keeper->signals, POLLIN, 0 },
        [POLL_CLIENT] = { client->socket, client->is_behind ? POLLIN | POLLOUT : POLLIN, 0 },
        [POLL_LISTENER] = { keeper->listener, POLLIN, 0 },
    };

    for (size_t i = 0; i < keeper->pty_count; i++)
        fds[POLL_PTYS + i] = pty_descriptor(&keeper->ptys[i]);
    supervisor_step(keeper->supervisor, fds, POLL_PTYS + keeper->pty_count);

    for (size_t i = 0; i < keeper->pty_count; i++)
        if (fds[POLL_PTYS + i].revents || was_over != is_over(keeper))
            pty_work(&keeper->ptys[i]);
    for (Order order; fds[POLL_SIGNALS].revents && signals_take(keeper->signals, &order);) {
        keeper->is_dismissed |= order.kind == ORDER_STOP;
        supervisor_order(keeper->supervisor, order);
    }
    if (client->socket >= 0 && (fds[POLL_CLIENT].revents || fds[POLL_LISTENER].revents))
        hear_client(keeper);
    if (fds[POLL_LISTENER].revents)
        accept_client(keeper);
    if (keeper->restarts && !keeper->is_dismissed && is_over(keeper))
        restart(keeper);
    client->is_behind = client->socket >= 0 && !tell_client(keeper);
}

static bool receive_session(Keeper *keeper, int socket, Error *err)
{
    Packet packet;

    poll(&(struct pollfd){ socket, POLLIN, 0 }, 1, START_PATIENCE_MS);
    if (wire_receive(socket, &keeper->buffer, &packet) != WIRE_RECEIVED ||
        packet.kind != WIRE_SESSION || packet.number != WIRE_VERSION)
        return fail(err, KEEPER_ARGUMENT " is for prowl's own use");
    return session_parse(&keeper->session, packet.body, err);
}

/* Commands need a pty to print to even if there is no target. */
static bool open_ptys(Keeper *keeper, Error *err)
{
    for (; keeper->pty_count < MAX(keeper->session.targets.count, 1); keeper->pty_count++) {
        if (!pty_open(&keeper->ptys[keeper->pty_count], err))
            return false;
        keeper->terminals[keeper->pty_count] = keeper->ptys[keeper->pty_count].slave;
    }
    return true;
}

static void keeper_free(Keeper *keeper)
{
    supervisor_free(keeper->supervisor);
    for (size_t i = 0; i < keeper->pty_count; i++)
        pty_close(&keeper->ptys[i]);
    close_socket(&keeper->client.socket);
    close_socket(&keeper->listener);
    close_socket(&keeper->signals);
    session_clear(&keeper->session);
    free(keeper);
}

bool keeper_serve(int socket, Error *err)
{
    Keeper *keeper = xcalloc(1, sizeof *keeper);

    prctl(PR_SET_NAME, "prowl-keeper");
    keeper->listener = -1;
    keeper->signals = signals_open(err);

    bool is_ready =
        keeper->signals >= 0 && receive_session(keeper, socket, err) && open_ptys(keeper, err);
    if (is_ready) {
        connect_client(keeper, socket);
        start_run(keeper);
        while (!is_over(keeper) || (keeper->client.socket >= 0 && !keeper->is_dismissed))
            step(keeper);
    } else {
        keeper->client.socket = -1;
        wire_send(socket, (Packet){ WIRE_REFUSAL, 0, slice_of(err->message) });
    }
    keeper_free(keeper);
    return is_ready;
}
