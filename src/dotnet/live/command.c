#include "dotnet/live/command.h"

#include <sys/socket.h>
#include <unistd.h>

#include "dotnet/live/socket.h"
#include "dotnet/wide.h"

#define MAGIC "DOTNET_IPC_V1"

enum { HEADER_BYTES = sizeof MAGIC + 6 };

/* A set, and above it a command of that set. */
enum {
    STOP_TRACE = 0x0102,
    START_TRACE = 0x0302,
    START_TRACE_WITH_CHOICE = 0x0402,
    ADD_STARTUP_HOOK = 0x0704,
    ACCEPTED = 0x00ff
};

static void add_number(Text *out, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        array_push(out, (char)(value >> 8 * i));
}

static void add_string(Text *out, const char *text)
{
    Text wide = { 0 };

    if (text)
        text_add_wide(&wide, text);
    add_number(out, wide.count / 2, 4);
    text_add(out, text_slice(&wide));
    array_free(&wide);
}

/* Frees the payload. A new connection always has room for a message this short. */
static int send_command(int place, uint16_t command, Text *payload)
{
    Text message = { 0 };
    int fd = socket_connect(place);

    text_add(&message, (Slice){ MAGIC, sizeof MAGIC });
    add_number(&message, HEADER_BYTES + payload->count, 2);
    add_number(&message, command, 4);
    text_add(&message, text_slice(payload));
    if (fd >= 0 && send(fd, message.items, message.count, MSG_NOSIGNAL) != (ssize_t)message.count) {
        close(fd);
        fd = -1;
    }
    array_free(&message);
    array_free(payload);
    return fd;
}

int command_start_trace(int place, const TraceRequest *request)
{
    enum { FORMAT_NETTRACE = 1, LEVEL_VERBOSE = 5 }; /* method loads need that level */
    Text payload = { 0 };

    add_number(&payload, request->buffer_megabytes, 4);
    add_number(&payload, FORMAT_NETTRACE, 4);
    add_number(&payload, request->rundown, 1);
    if (request->without_stacks)
        add_number(&payload, false, 1);
    add_number(&payload, request->provider_count, 4);
    for (size_t i = 0; i < request->provider_count; i++) {
        add_number(&payload, request->providers[i].keywords, 8);
        add_number(&payload, LEVEL_VERBOSE, 4);
        add_string(&payload, request->providers[i].name);
        add_string(&payload, request->providers[i].arguments);
    }
    return send_command(place, request->without_stacks ? START_TRACE_WITH_CHOICE : START_TRACE,
                        &payload);
}

int command_stop_trace(int place, uint64_t session)
{
    Text payload = { 0 };

    add_number(&payload, session, 8);
    return send_command(place, STOP_TRACE, &payload);
}

int command_add_startup_hook(int place, const char *assembly)
{
    Text payload = { 0 };

    add_string(&payload, assembly);
    return send_command(place, ADD_STARTUP_HOOK, &payload);
}

CommandReply command_reply(Slice received)
{
    Cursor in = cursor_over(received);
    bool is_reply = slice_is(cursor_string(&in), MAGIC);
    size_t length = cursor_fixed(&in, 2);
    bool accepted = (cursor_fixed(&in, 4) & 0xffff) == ACCEPTED;

    length = MAX(length, HEADER_BYTES);
    if (received.length < length)
        return (CommandReply){ 0 };
    return (CommandReply){ length, is_reply && accepted,
                           cursor_fixed(&in, MIN(length - HEADER_BYTES, 8)) };
}
