#include "record/dotnet/sessions.h"

#include <poll.h>
#include <unistd.h>

#include "dotnet/live/command.h"
#include "dotnet/live/socket.h"
#include "record/leftovers.h"
#include "util/process.h"

/* Each session has one. */
#define SENDING_THREAD ".NET EventPipe"

enum { PATIENCE_MS = 1000 };

void sessions_note(const Recorder *recorder, DotnetProcess *process)
{
    LinkSessions sessions = link_sessions(process->link);

    if (memcmp(&sessions, &process->noted, sizeof sessions) == 0)
        return;
    process->noted = sessions;
    leftovers_note(recorder, process->pid, (Slice){ (const char *)&sessions, sizeof sessions });
}

/* An id is an address, which another tool's session may have got since. */
static bool has_newer_session(const Leftover *leftover)
{
    TidList threads = process_threads(leftover->pid);
    bool found = false;

    for (size_t i = 0; i < threads.count && !found; i++) {
        ThreadName name = thread_name(threads.items[i]);

        found = slice_starts(slice_of(name.text), SENDING_THREAD) &&
                !predates_leftover(threads.items[i], leftover);
    }
    array_free(&threads);
    return found;
}

static void stop_session(int place, uint64_t id)
{
    int fd = command_stop_trace(place, id);

    if (fd < 0)
        return;
    poll(&(struct pollfd){ fd, POLLIN, 0 }, 1, PATIENCE_MS);
    close(fd);
}

void sessions_clear_up(const Leftover *leftover)
{
    LinkSessions sessions;
    Error no_socket;

    if (leftover->note.length != sizeof sessions || !predates_leftover(leftover->pid, leftover) ||
        has_newer_session(leftover))
        return;

    int place = socket_find(leftover->pid, &no_socket);

    if (place < 0)
        return;
    memcpy(&sessions, leftover->note.data, sizeof sessions);
    for (size_t i = 0; i < LENGTH(sessions.ids); i++)
        if (sessions.ids[i])
            stop_session(place, sessions.ids[i]);
    close(place);
}
