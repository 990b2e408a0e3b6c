/* Tells .NET's programs, files and processes from others. */
#ifndef PROWL_RECORD_DOTNET_HOSTS_H
#define PROWL_RECORD_DOTNET_HOSTS_H

#include <sys/types.h>

#include "util/text.h"

/* `dotnet` itself, or the launcher that a build makes. */
bool is_dotnet_host(const char *program);

/* A native library of the runtime, or one that it brings along. */
bool is_runtime_library(Slice path);

/* Also true of a program that embeds the runtime. */
bool runs_dotnet(pid_t pid);

typedef enum {
    USE_PROGRAM,
    USE_SDK_PROGRAM, /* one that lies in the SDK, such as its compiler */
    USE_SDK_RUNNER,  /* `dotnet run`, `test` or `watch` */
    USE_SDK_COMMAND, /* `dotnet build` and the rest */
} HostUse;

/* What a host does with these arguments, which start at the zeroth. */
HostUse host_use(const char *program, const StringList *arguments);

/* At most the first quarter of a megabyte; empty unless it is a plain file. The caller frees it. */
Text file_start(const char *path);

#endif
