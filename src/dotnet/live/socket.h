/* Finds and reaches the diagnostics socket of a .NET process, in whatever namespaces it is. */
#ifndef PROWL_DOTNET_LIVE_SOCKET_H
#define PROWL_DOTNET_LIVE_SOCKET_H

#include <sys/types.h>

#include "util/error.h"

/* A descriptor that stands for the socket's file, or -1. */
int socket_find(pid_t pid, Error *err);

/* A connection that does not block, or -1 with errno. */
int socket_connect(int place);

#endif
