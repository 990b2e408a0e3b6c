/* The commands of the diagnostics socket. Each takes a connection of its own. */
#ifndef PROWL_DOTNET_LIVE_COMMAND_H
#define PROWL_DOTNET_LIVE_COMMAND_H

#include "util/text.h"

typedef struct {
    const char *name;
    uint64_t keywords;
    const char *arguments; /* may be NULL */
} Provider;

enum { MOST_PROVIDERS = 5 };

typedef struct {
    uint32_t buffer_megabytes; /* the most that may wait in the program; it is taken as needed */
    bool rundown;              /* whether to list all code at the end */
    bool without_stacks;       /* from .NET 9 on */
    Provider providers[MOST_PROVIDERS];
    size_t provider_count;
} TraceRequest;

/* Each gives the connection on which the reply will come, or -1. `place` is from socket_find. */
int command_start_trace(int place, const TraceRequest *request);
int command_stop_trace(int place, uint64_t session);

/* Has StartupHook.Initialize of this assembly run before Main. */
int command_add_startup_hook(int place, const char *assembly);

typedef struct {
    size_t length; /* 0 if it has not all come yet */
    bool accepted;
    uint64_t value; /* a session's id, or why it was refused */
} CommandReply;

CommandReply command_reply(Slice received);

#endif
