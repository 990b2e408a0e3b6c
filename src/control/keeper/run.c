#include "control/keeper/run.h"

#include <sys/ioctl.h>
#include <sys/socket.h>

#include "control/keeper/backlog.h"
#include "control/keeper/keeper.h"
#include "control/keeper/wire.h"
#include "control/launch/address.h"
#include "control/launch/processes.h"
#include "control/launch/spawn.h"
#include "control/session/file.h"
#include "record/agent/protocol.h"

enum { PACKETS_AT_ONCE = 16, SEND_PATIENCE_SECONDS = 1 };

/* A session goes to the keeper as INI text, in one packet; this fits a line as well. */
enum { LONGEST_SESSION = 60000 };

struct Run {
    int socket;
    Session session;
    RunStatus status;
    StringList notices;
    Backlog output[LIMIT_TARGETS];
    bool opens_browser;
    PacketBuffer buffer;
};

static bool start_keeper(Run *run, Slice session, int input, const char *prowl, Error *err)
{
    char name[] = "prowl", argument[] = KEEPER_ARGUMENT;
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_errno(err, "cannot make a socket");
    run->socket = ends[0];
    run->opens_browser = true;

    bool started = (wire_send(run->socket, (Packet){ WIRE_SESSION, WIRE_VERSION, session }) ||
                    fail_errno(err, "cannot hand the session over")) &&
                   spawn_detached(prowl, (char *[]){ name, argument, NULL }, input, ends[1], err);
    close(ends[1]);
    return started;
}

static char *find_keeper(const Session *session)
{
    bool is_plain = session->attach && !session->when.count && !session->record.lookback &&
                    !session->max_log && !session->record.modes && !session->record.trace &&
                    !session->record.rate && !settings_ask_for_events(&session->record);

    return is_plain ? process_keeper((pid_t)session->attach) : NULL;
}

bool run_would_take_up(const Session *session)
{
    char *folder = find_keeper(session);
    bool found = folder != NULL;

    free(folder);
    return found;
}

static bool take_up_keeper(Run *run, const char *folder, Error *err)
{
    run->socket = wire_connect(folder);
    return run->socket >= 0 || fail_errno(err, "cannot reach the keeper in %s", folder);
}

static bool check_length(Slice session, Error *err)
{
    return session.length <= LONGEST_SESSION ||
           fail(err,
                "with a screen, the command and its settings may take %d bytes; put the "
                "command in a script, or use prowl record",
                LONGEST_SESSION);
}

static bool connect_keeper(Run *run, const Session *session, const char *prowl, Error *err)
{
    char *keeper = find_keeper(session);
    int input = session->shares_input ? SPAWN_INHERIT : SPAWN_NULL;
    Session anchored = *session;
    Text text = { 0 };

    anchored.folder = session_resolve(session, NULL);
    session_print(&anchored, &text);

    bool connected = check_length(text_slice(&text), err) &&
                     session_parse(&run->session, text_slice(&text), err) &&
                     (keeper ? take_up_keeper(run, keeper, err)
                             : start_keeper(run, text_slice(&text), input, prowl, err));
    array_free(&text);
    free(anchored.folder);
    free(keeper);
    return connected;
}

Run *run_start(const Session *session, const char *prowl, Error *err)
{
    struct timeval patience = { .tv_sec = SEND_PATIENCE_SECONDS };
    Run *run = xcalloc(1, sizeof *run);

    run->socket = -1;
    run->status.since = clock_now();
    if (!session_check(session, err) || !connect_keeper(run, session, prowl, err)) {
        run_free(run);
        return NULL;
    }
    setsockopt(run->socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    return run;
}

void run_free(Run *run)
{
    if (!run)
        return;
    if (run->socket >= 0)
        close(run->socket);
    for (size_t i = 0; i < LENGTH(run->output); i++)
        array_free(&run->output[i].bytes);
    strings_free(&run->notices);
    session_clear(&run->session);
    free(run);
}

static void lose_keeper(Run *run, Slice why)
{
    close(run->socket);
    run->socket = -1;
    if (run_is_over(&run->status))
        return;
    run->status.state = RUN_FAILED;
    run->status.switching = run->status.stopping = false;
    fail(&run->status.problem, "%.*s", (int)why.length, why.data);
}

static void take_session(Run *run, Packet packet)
{
    Session session = { 0 };
    Error err;

    if (packet.number != WIRE_VERSION) {
        lose_keeper(run, slice_of("another version of prowl started this program; attach with it"));
    } else if (session_parse(&session, packet.body, &err)) {
        session_clear(&run->session);
        run->session = session;
    }
}

static void take_status(Run *run, Slice body)
{
    if (body.length == sizeof run->status)
        memcpy(&run->status, body.data, body.length);
    if (run->opens_browser && run->status.address[0]) {
        run->opens_browser = false;
        open_browser(run->status.address);
    }
}

static void take_notice(Run *run, Slice body)
{
    char *notice = xstrndup(body.data, body.length);

    strings_add(&run->notices, notice);
    free(notice);
}

/* True if it bears on the status. */
static bool take_packet(Run *run, Packet packet)
{
    if (packet.kind == WIRE_SESSION)
        take_session(run, packet);
    else if (packet.kind == WIRE_REFUSAL)
        lose_keeper(run, packet.body);
    else if (packet.kind == WIRE_STATUS)
        take_status(run, packet.body);
    else if (packet.kind == WIRE_NOTICE)
        take_notice(run, packet.body);
    else if (packet.kind == WIRE_OUTPUT && packet.number < LIMIT_TARGETS)
        backlog_add(&run->output[packet.number], packet.body);
    return packet.kind != WIRE_NOTICE && packet.kind != WIRE_OUTPUT;
}

bool run_update(Run *run)
{
    bool changed = false;

    for (int i = 0; i < PACKETS_AT_ONCE && run->socket >= 0; i++) {
        Packet packet;
        Reception reception = wire_receive(run->socket, &run->buffer, &packet);

        if (reception == WIRE_EMPTY)
            break;
        if (reception == WIRE_CLOSED)
            packet = (Packet){ WIRE_REFUSAL, 0, slice_of("prowl's keeper process was killed") };
        changed |= take_packet(run, packet);
    }
    return changed;
}

int run_descriptor(const Run *run)
{
    return run->socket;
}

const RunStatus *run_status(const Run *run)
{
    return &run->status;
}

const Session *run_session(const Run *run)
{
    return &run->session;
}

char *run_take_notice(Run *run)
{
    StringList *notices = &run->notices;

    if (notices->count == 0)
        return NULL;

    char *first = notices->items[0];
    memmove(notices->items, notices->items + 1, notices->count-- * sizeof *notices->items);
    return first;
}

Slice run_take_output(Run *run, size_t target)
{
    Slice unread = backlog_unread(&run->output[target]);

    run->output[target].taken += unread.length;
    return unread;
}

void run_send_keys(Run *run, size_t target, Slice bytes)
{
    for (; bytes.length; bytes = slice_tail(bytes, WIRE_LONGEST_BODY))
        wire_send(run->socket,
                  (Packet){ WIRE_KEYS, (uint32_t)target, slice_head(bytes, WIRE_LONGEST_BODY) });
}

void run_resize(Run *run, uint16_t columns, uint16_t rows)
{
    struct winsize size = { .ws_row = rows, .ws_col = columns };

    wire_send(run->socket, (Packet){ WIRE_RESIZE, 0, { (const char *)&size, sizeof size } });
}

void run_order(Run *run, Order order)
{
    wire_send(run->socket, (Packet){ .kind = WIRE_ORDER, .number = order_payload(order) });
}

void run_keep_slow(Run *run, const char *wish)
{
    wire_send(run->socket, (Packet){ .kind = WIRE_SLOW, .body = slice_of(wish) });
}

void run_restart(Run *run)
{
    wire_send(run->socket, (Packet){ .kind = WIRE_RESTART });
}
