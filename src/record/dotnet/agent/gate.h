/*
 * A .NET process stops at the gate, a socket in the run folder, so that prowl can start a trace
 * before its first managed code. It says why it has come, and goes on when the connection closes,
 * which the kernel sees to if prowl dies. The runtime's own way to wait would hang for ever then.
 */
#ifndef PROWL_RECORD_DOTNET_AGENT_GATE_H
#define PROWL_RECORD_DOTNET_AGENT_GATE_H

#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

#define DOTNET_AGENT_FILE "libprowl-dotnet.so"
#define DOTNET_PROFILER_FILE "libprowl-dotnet-profiler.so"
#define DOTNET_RECORDER "dotnet"
#define DOTNET_EXIT_HOOK_FILE "prowl-exit.dll"

typedef enum { GATE_STARTING = 's', GATE_EXITING = 'e' } GateReason;

/* `folder` is open. Its path may be longer than an address can hold. */
static inline struct sockaddr_un gate_address(int folder)
{
    struct sockaddr_un address = { .sun_family = AF_UNIX };

    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/dotnet", folder);
    return address;
}

#endif
